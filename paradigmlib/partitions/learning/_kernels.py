"""The two inner loops, compiled by numba: moving words, and the entropy of a product."""

from typing import NamedTuple

import numpy as np
from numba import njit

from paradigmlib.partitions.learning._text import Floats, Ints

_COUNTS = np.arange(1 << 17, dtype=np.float64)
N_LOG_N: Floats = _COUNTS * np.log(_COUNTS.clip(min=1))


class Evidence(NamedTuple):
    """What is known of each word. None of it changes during a search."""

    starts: Ints  # word w is in grams[starts[w]:starts[w + 1]]
    grams: np.ndarray  # rows of three words and a count
    mass: Ints  # places that each word fills in all 3-grams
    topics: Floats  # (words, topics): that mass shared out by the contextual partition
    autonomy: float  # 1 / μ
    features: Ints  # (words, features): value numbers, no two features sharing one
    feature_weights: Floats
    pseudocounts: Floats  # per value; those of a feature sum to `concentration`
    concentration: float
    openness: float  # weight of the preference for categories with many words


class Tallies(NamedTuple):
    """A hard partition and its counts by category. The last category is the boundary mark's."""

    labels: Ints
    trigrams: Ints  # the flattened cube of category 3-grams
    mass: Ints
    topics: Floats  # (categories, topics)
    sizes: Ints  # different words
    features: Ints  # (values, categories)


@njit(cache=True, nogil=True)
def exchange(
    words: Ints, targets: Ints, noise: Floats, known: Evidence, now: Tallies, n_log_n: Floats
) -> float:
    """Move each word in turn to its best category among `targets`; return the total gain.

    `noise`, of shape (words, targets), is added to the gains before choosing. A category that
    is a target is never emptied.
    """
    labels, cube, grams = now.labels, now.trigrams, known.grams
    width = now.mass.size
    # A word's 3-grams are pooled into patterns, in which the word itself is left open.
    # In category k, pattern i falls in cell base[i] + step[i] * k of the cube.
    pooled = np.zeros((width + 1) ** 3, np.int64)
    most = 3 * (width + 1) ** 2
    keys, amounts = np.empty(most, np.int64), np.empty(most, np.int64)
    base, step = np.empty(most, np.int64), np.empty(most, np.int64)
    total = 0.0
    for row, word in enumerate(words):
        old = labels[word]
        may_stay = old in targets
        if may_stay and now.sizes[old] == 1:
            continue
        patterns = 0
        for gram in range(known.starts[word], known.starts[word + 1]):
            key, fixed, moving = 0, 0, 0
            for place in range(3):
                other = grams[gram, place]
                own = other == word
                key = key * (width + 1) + (width if own else labels[other])
                fixed = fixed * width + (0 if own else labels[other])
                moving = moving * width + own
            if pooled[key] == 0:
                keys[patterns], base[patterns], step[patterns] = key, fixed, moving
                patterns += 1
            pooled[key] += grams[gram, 3]
        for i in range(patterns):
            amounts[i], pooled[keys[i]] = pooled[keys[i]], 0
            cube[base[i] + step[i] * old] -= amounts[i]
        _count(word, old, -1, known, now)

        best, best_gain, best_noisy, old_gain = old, 0.0, -np.inf, 0.0
        for column in range(targets.size + (not may_stay)):
            category = targets[column] if column < targets.size else old
            gain = 0.0
            for i in range(patterns):  # added one by one, as two patterns may share a cell
                cell = base[i] + step[i] * category
                before = cube[cell]
                cube[cell] = after = before + amounts[i]
                if after < n_log_n.size:
                    gain += n_log_n[after] - n_log_n[before]
                else:
                    gain += _growth(before, amounts[i])
            for i in range(patterns):
                cube[base[i] + step[i] * category] -= amounts[i]

            spread = _growth(now.mass[category], known.mass[word])
            gain -= spread
            if known.autonomy:
                for topic in range(known.topics.shape[1]):
                    spread -= _growth(now.topics[category, topic], known.topics[word, topic])
                gain += known.autonomy * spread
            size = now.sizes[category]
            for feature in range(known.features.shape[1]):
                value = known.features[word, feature]
                alike = now.features[value, category] + known.pseudocounts[value]
                gain += known.feature_weights[feature] * np.log(
                    alike / (size + known.concentration)
                )
            gain += known.openness * np.log(size + 1)

            if category == old:
                old_gain = gain
            if column < targets.size and gain + noise[row, column] > best_noisy:
                best, best_gain, best_noisy = category, gain, gain + noise[row, column]

        for i in range(patterns):
            cube[base[i] + step[i] * best] += amounts[i]
        _count(word, best, 1, known, now)
        labels[word] = best
        total += best_gain - old_gain
    return total


@njit(cache=True, nogil=True)
def _growth(count: float, added: float) -> float:
    """How much n log n grows when `added` joins `count`."""
    grown = (count + added) * np.log(count + added) if count + added > 0 else 0.0
    return grown - count * np.log(count) if count > 0 else grown


@njit(cache=True, inline="always")
def _count(word: int, category: int, sign: int, known: Evidence, now: Tallies) -> None:
    now.mass[category] += sign * known.mass[word]
    now.sizes[category] += sign
    for topic in range(known.topics.shape[1]):
        now.topics[category, topic] += sign * known.topics[word, topic]
    for feature in range(known.features.shape[1]):
        now.features[known.features[word, feature], category] += sign


@njit(cache=True, nogil=True)
def product_entropy(codes: Ints, order: Ints, grams: Ints, shares: Floats, rows: Floats) -> float:
    """The entropy of 3-grams under the product of a hard and a probabilistic partition.

    `codes` numbers each 3-gram's hard categories and `order` sorts them, so only one cube of
    the probabilistic categories, given by `rows`, is held at a time.
    """
    width = rows.shape[1]
    cube = np.zeros(width**3)
    entropy = 0.0
    for i, gram in enumerate(order):
        first, second, third = grams[gram, 0], grams[gram, 1], grams[gram, 2]
        for a in range(width):
            for b in range(width):
                share = shares[gram] * rows[first, a] * rows[second, b]
                if share > 0:
                    for c in range(width):
                        cube[(a * width + b) * width + c] += share * rows[third, c]
        if i + 1 == order.size or codes[order[i + 1]] != codes[gram]:
            for cell in range(cube.size):
                if cube[cell] > 0:
                    entropy -= cube[cell] * np.log(cube[cell])
                    cube[cell] = 0.0
    return entropy
