"""The incremental construction: split categories, move words, and dissolve the least useful.

With n the number of 3-grams, the score that the search climbs is, in nats,

    n I_L(P)  -  (3 n / μ) I(category; topic)  +  log prior(P).

The first term is exact. The second stands in for I_L(P; P*) by taking the three places of a
3-gram one at a time, which makes it cheap to update. The prior is over different words, not
tokens, so it decides for rare words and hardly touches frequent ones. A split must also pass
the μ test, on the exact measures. The inner loop, at the end, is compiled by numba.
"""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from scipy import sparse
from scipy.special import entr

from paradigmlib.partitions.learning.text import ENDINGS, Text, spelling_features
from paradigmlib.partitions.sequences import row_ids

# The prior: its weights for a word's shape and endings, and its liking for large categories.
_FEATURE_WEIGHTS = (4.0, *[1.5] * len(ENDINGS))
_OPENNESS = 4.0
_CONCENTRATION = 30.0
# Temperatures, in nats, of successive passes over the words.
_SPLITTING = (4.0, 2.0, 1.0, 0.0, 0.0)
_SETTLING = (2.0, 0.0)
_FINISHING = (3.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0)
_CYCLES = 2
# A split is tried at least twice, and more often where the category or the vocabulary is small.
_WORDS_TRIED, _MOST_TRIES = 1000, 12
_PATIENCE = 3
# With more categories than this, a split gets few tries, only the least useful are weighed again
# each time that one must go, and words do not settle in between.
_FEW = 30
_BAND = 8  # words of like frequency
_N_LOG_N = np.arange(2.0**17) * np.log(np.arange(2.0**17).clip(min=1))


class Evidence(NamedTuple):
    """What is known of each word. None of it changes during a search."""

    starts: np.ndarray  # word w is in grams[starts[w]:starts[w + 1]]
    grams: np.ndarray  # rows of three words and a count
    mass: np.ndarray  # places that each word fills in all 3-grams
    topics: np.ndarray  # (words, topics): that mass shared out by the contextual partition
    autonomy: float  # 1 / μ
    features: np.ndarray  # (words, features): value numbers, no two features sharing one
    pseudocounts: np.ndarray  # per value; those of a feature sum to `_CONCENTRATION`
    openness: float


def gather_evidence(
    text: Text, topics: np.ndarray | None, mu: float | None, spelling: bool
) -> Evidence:
    """Index the 3-grams by word, and lay out the other terms of the score."""
    (grams, counts), size = text.trigrams, len(text.words)
    places = (grams.ravel(), np.arange(len(grams)).repeat(3))
    by_word = sparse.csr_array((counts.repeat(3).astype(np.int64), places))
    mass = by_word.sum(axis=1)
    rows = np.ones((size + 1, 1)) if topics is None else text.with_boundary(topics)

    features, pseudocounts = np.empty((size, 0), np.int64), np.empty(0)
    for values in spelling_features(text.words) if spelling else []:
        features = np.column_stack([features, values + len(pseudocounts)])
        pseudocounts = np.append(pseudocounts, _CONCENTRATION * np.bincount(values) / size)
    return Evidence(
        starts=by_word.indptr.astype(np.int64),
        grams=np.column_stack([grams, counts]).astype(np.int32, order="C")[by_word.indices],
        mass=mass,
        topics=np.ascontiguousarray(rows * mass[:, None]),
        autonomy=0.0 if topics is None or mu is None else 1 / mu,
        features=np.ascontiguousarray(features),
        pseudocounts=pseudocounts,
        openness=_OPENNESS if spelling else 0.0,
    )


class Tallies(NamedTuple):
    """A hard partition and its counts by category. The last category is the boundary mark's."""

    labels: np.ndarray
    trigrams: np.ndarray  # the flattened cube of category 3-grams
    mass: np.ndarray
    topics: np.ndarray  # (categories, topics)
    sizes: np.ndarray  # different words
    features: np.ndarray  # (values, categories)
    pooled: np.ndarray  # zeros, in which `exchange` counts the patterns of one word


class Assignment:
    """A category for each word, numbered below `capacity`, and the counts that score it.

    `score` is what all moves so far have gained.
    """

    def __init__(self, text: Text, evidence: Evidence, labels: np.ndarray, capacity: int) -> None:
        self.evidence, self.capacity, self.score = evidence, capacity, 0.0
        marked, width = np.append(labels, capacity), capacity + 1
        cells = (evidence.features * width + labels[:, None]).ravel()
        cube = np.zeros((width,) * 3, np.int32)
        np.add.at(cube, tuple(marked[text.trigrams.rows.T]), text.trigrams.weights.astype(np.int32))
        self.tallies = Tallies(
            labels=marked,
            trigrams=cube.ravel(),
            mass=np.bincount(marked, evidence.mass, width).astype(np.int64),
            topics=np.stack([np.bincount(marked, t, width) for t in evidence.topics.T], axis=1),
            sizes=np.bincount(labels, minlength=width),
            features=np.bincount(cells, None, len(evidence.pseudocounts) * width).reshape(
                -1, width
            ),
            pooled=np.zeros(3 * (width + 1) ** 2, np.int32),
        )

    @property
    def labels(self) -> np.ndarray:
        """The category of each word. It changes in place as words move."""
        return self.tallies.labels[:-1]

    def members(self, category: int) -> np.ndarray:
        """The words of a category, the most frequent first."""
        return np.flatnonzero(self.labels == category)

    def move(self, words: np.ndarray, targets: list[int], noise: np.ndarray | float = 0.0) -> float:
        """Give each word its best category among `targets`, and return the gain in score."""
        noise = np.full((len(words), len(targets)), noise)
        gain = exchange(words, np.array(targets), noise, self.evidence, self.tallies, _N_LOG_N)
        self.score += gain
        return gain


class Gauge:
    """Measures what a split adds to I_L(P) and to I_L(P; P*), for hard partitions of one text.

    Both plug-in estimates are biased upwards, the more so the more categories there are. From
    the first we take its value on the shuffled tokens. From the second we take its value when
    words of like frequency swap their rows of P*.
    """

    def __init__(self, text: Text, topics: np.ndarray | None, random: np.random.Generator) -> None:
        self._text, self._shuffled, self._contexts = text, text.shuffled(random), []
        self._plain = np.ones((len(text.words) + 1, 1))
        if topics is not None:
            bands = np.arange(len(topics)) // _BAND  # words are in order of frequency
            swapped = topics[np.lexsort((random.random(len(topics)), bands))]
            self._contexts = [text.with_boundary(topics), text.with_boundary(swapped)]

    def __call__(self, labels: np.ndarray, leaving: np.ndarray) -> tuple[float, float]:
        """Both corrected gains, in nats, if some words leave their category for a new one."""
        # Each measure is a sum of entropies, and all but one are common to it and its baseline.
        (chance,) = _added_entropy(self._shuffled, labels, leaving, [self._plain])
        real, *joint = _added_entropy(self._text, labels, leaving, [self._plain, *self._contexts])
        return chance - real, joint[1] - joint[0] if joint else 0.0


def _added_entropy(
    text: Text, labels: np.ndarray, leaving: np.ndarray, contexts: list[np.ndarray]
) -> list[float]:
    """What a split adds to the entropy of the 3-grams, under its product with each context."""
    (grams, counts), k = text.trigrams, labels.max() + 1
    before, after = np.append(labels, k), np.append(labels, k)
    after[leaving] = k + 1
    inside = before == labels[leaving[0]]  # no 3-gram without such a word changes its cell
    near = np.flatnonzero(inside[grams[:, 0]] | inside[grams[:, 1]] | inside[grams[:, 2]])
    grams, shares = grams[near], counts[near] / counts.sum()
    old, new = row_ids(before[grams]), row_ids(after[grams])
    return [
        product_entropy(new, grams, shares, rows) - product_entropy(old, grams, shares, rows)
        for rows in contexts
    ]


def product_entropy(
    cells: np.ndarray, grams: np.ndarray, shares: np.ndarray, rows: np.ndarray
) -> float:
    """The entropy of 3-grams under the product of a hard and a probabilistic partition.

    `cells` numbers each 3-gram's hard categories, and `rows` gives the probabilistic ones. Those of
    the first two words are taken a pair at a time, so that the whole table is never held.
    """
    by_cell = sparse.csc_array((shares, cells, np.arange(len(cells) + 1)))
    last, entropy = rows[grams[:, 2]], 0.0
    for first, second in product(rows.T, repeat=2):
        by_cell.data = shares * first[grams[:, 0]] * second[grams[:, 1]]
        entropy += entr(by_cell @ last).sum()
    return entropy


class Search:
    """Grows a tree of up to `n_categories` categories from a single one.

    Attributes
    ----------
    paths
        For each category in use, the turns that lead to it from the root, such as "011".
    splits
        Every split that was put to the μ test, in order: the most frequent words of each side,
        the gains in information and in mutual information, their ratio, and whether it passed.
    """

    def __init__(
        self,
        text: Text,
        n_categories: int,
        topics: np.ndarray | None,
        mu: float | None,
        *,
        spelling: bool,
        seed: int,
    ) -> None:
        self._text, self._wanted, self._mu = text, n_categories, mu
        self._random = np.random.default_rng(seed)
        self._gauge = Gauge(text, topics, self._random)
        capacity = min(math.ceil(1.5 * n_categories), n_categories + 10)  # a surplus to dissolve
        evidence = gather_evidence(text, topics, mu, spelling)
        self.state = Assignment(text, evidence, np.zeros(len(text.words), np.int64), capacity)
        self.paths = {0: ""}
        self.splits: list[tuple[Any, ...]] = []

    def run(self, moves: bool) -> None:
        """Reach the categories, or as many as pass the test; without `moves`, by splits alone."""
        if not moves:
            return self._grow(self._wanted, ())
        outcomes = []
        for _ in range(_CYCLES):
            self._grow(self.state.capacity, _SETTLING)
            self._dissolve()
            self._settle(_FINISHING)
            found = (len(self.paths), round(self.state.score, 3))  # the first wins a tie
            outcomes.append((found, dict(self.paths), self.state.labels.copy()))
        _, self.paths, labels = max(outcomes, key=lambda outcome: outcome[0])
        self.state = Assignment(self._text, self.state.evidence, labels, self.state.capacity)

    def _grow(self, limit: int, settling: tuple[float, ...]) -> None:
        """In rounds, propose a split of each category and keep the best few that pass."""
        failures = 0
        while len(self.paths) < limit and failures < _PATIENCE:
            before = len(self.paths)
            goal = min(limit, before + max(1, before // 3))
            proposals = [self._propose(c) for c in self.paths if self.state.tallies.sizes[c] > 1]
            for _, category, leaving in sorted(proposals, key=lambda proposal: -proposal[0]):
                if len(self.paths) < goal:
                    self._test(category, leaving)
            failures = failures + 1 if len(self.paths) == before else 0
            self._settle(settling)

    def _propose(self, category: int) -> tuple[float, int, np.ndarray]:
        """The best split that a few random starts find: its gain, and the words that leave."""
        words, sides = self.state.members(category), [category, self._unused()]
        state, best = self.state, (-math.inf, category, words[1:])
        most = max(_MOST_TRIES, _WORDS_TRIED // len(state.labels)) if len(self.paths) <= _FEW else 3
        for _ in range(int(np.clip(_WORDS_TRIED // len(words), 2, most))):
            leaving = self._random.permutation(words)[: len(words) // 2]
            gain = state.move(leaving, sides[1:])
            for temperature in _SPLITTING:
                gain += self._draw(words, sides, temperature)
            if gain > best[0]:
                best = (gain, category, words[state.labels[words] != state.labels[words[0]]])
            state.move(words[state.labels[words] != category], [category])  # it was only a trial
        return best

    def _test(self, category: int, leaving: np.ndarray) -> None:
        """Make the split if it passes the μ test."""
        gained, leaked = self._gauge(self.state.labels, leaving)
        accepted = self._mu is None or bool(gained > 0 and leaked <= self._mu * gained)
        sides = (np.setdiff1d(self.state.members(category), leaving), leaving)
        measures = (gained, leaked, leaked / gained if gained > 0 else math.nan)
        self.splits.append((*(self._text.spell(s[:5]) for s in sides), *measures, accepted))
        if accepted:
            self.state.move(leaving, [new := self._unused()])
            self.paths |= {category: self.paths[category] + "0", new: self.paths[category] + "1"}

    def _dissolve(self) -> None:
        """Share out the words of each surplus category, the least missed first, and prune it."""

        def without(category: int, *, trial: bool = True) -> float:
            words = self.state.members(category)
            gain = self.state.move(words, [c for c in self.paths if c != category])
            if trial:
                self.state.move(words, [category])
            return gain

        weakest = list(self.paths)
        while len(self.paths) > self._wanted:
            category, *others = sorted(weakest, key=without, reverse=True)
            without(category, trial=False)
            parent, weakest = self.paths.pop(category)[:-1], others[:_FEW]
            for other, path in self.paths.items():
                if path.startswith(parent):
                    self.paths[other] = parent + path[len(parent) + 1 :]
            self._settle((0.0,) if len(self.paths) <= _FEW else ())

    def _settle(self, temperatures: tuple[float, ...]) -> None:
        for temperature in temperatures:
            self._draw(np.arange(len(self.state.labels)), list(self.paths), temperature)

    def _draw(self, words: np.ndarray, targets: list[int], temperature: float) -> float:
        """Move words with Gumbel noise, which turns taking the best category into drawing one."""
        shape = (len(words), len(targets))
        noise = self._random.gumbel(scale=temperature, size=shape) if temperature else 0.0
        return self.state.move(words, targets, noise)

    def _unused(self) -> int:
        return min(set(range(self.state.capacity)) - set(self.paths))


@njit(cache=True, nogil=True)
def exchange(
    words: np.ndarray,
    targets: np.ndarray,
    noise: np.ndarray,
    known: Evidence,
    now: Tallies,
    n_log_n: np.ndarray,
) -> float:
    """Move each word in turn to its best category among `targets`; return the total gain.

    `noise`, of shape (words, targets), is added to the gains before choosing. A category that
    is a target is never emptied.
    """
    labels, cube, pooled, grams = now.labels, now.trigrams, now.pooled, known.grams
    width = now.mass.size
    # A word's 3-grams are pooled into patterns, in which the word itself is left open.
    # In category k, pattern i falls in cell base[i] + step[i] * k of the cube.
    # Its key is the first place of the word, and what stands in the other two.
    scratch = np.empty((4, pooled.size), np.int32)
    keys, amounts, base, step = scratch[0], scratch[1], scratch[2], scratch[3]
    total = 0.0
    for row, word in enumerate(words):
        old = labels[word]
        may_stay = old in targets
        if may_stay and now.sizes[old] == 1:
            continue
        patterns = 0
        for gram in range(known.starts[word], known.starts[word + 1]):
            first = 0 if grams[gram, 0] == word else 1 if grams[gram, 1] == word else 2
            key, fixed, moving = first, 0, 0
            for place in range(3):
                other = grams[gram, place]
                own = other == word
                if place != first:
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
                gain += _FEATURE_WEIGHTS[feature] * np.log(alike / (size + _CONCENTRATION))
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
