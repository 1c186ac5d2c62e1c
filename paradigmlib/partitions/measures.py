"""Entropy, information and mutual information (Definitions 11 and 12, and section 4.4)."""

from dataclasses import dataclass
from itertools import permutations
from typing import Protocol

import numpy as np
from scipy.special import entr

from paradigmlib._checks import require_type, require_whole
from paradigmlib.partitions.language import Language, _Unigram
from paradigmlib.partitions.partition import Partition, product
from paradigmlib.partitions.sequences import Block, Label, look_up, spoken


class SequenceModel(Protocol):
    """A class of models whose best fit stands in for entropy, such as `MarkovModel`."""

    def cross_entropy(self, training: Language, scored: Language) -> float:
        """Fit a model to `training`; return its mean negative log-likelihood on `scored`.

        Both are languages over the same `vocabulary` of categories, and of the same length.
        The result is in nats per sequence.
        """


def entropy(
    language: Language,
    partition: Partition | None = None,
    *,
    model: SequenceModel | None = None,
    held_out: Language | None = None,
) -> float:
    """H(π(L)): the entropy of a language's category sequences, in nats.

    Parameters
    ----------
    language : Language
    partition : Partition, optional
        Without one, the entropy is that of the language itself.
    model : SequenceModel, optional
        Use the negative log-likelihood of the best such model in place of entropy.
    held_out : Language, optional
        Fit the model on `language`, but score it on this one.
    """
    if partition is None and held_out is not None:
        partition = Partition.total(_words(language, held_out))
    if partition is not None:
        language = partition.project(language)
        held_out = None if held_out is None else partition.project(held_out)
    if held_out is None:
        return language._entropy() if model is None else model.cross_entropy(language, language)
    if model is None:
        raise ValueError(
            "Held-out scoring needs a model, such as model=MarkovModel(1, smoothing=0.01)."
        )
    if held_out.length != language.length:
        raise ValueError(
            f"The held-out sequences have length {held_out.length}, and the training ones "
            f"{language.length}. Build both languages with the same n."
        )
    return model.cross_entropy(language, held_out)


def information(
    language: Language,
    partition: Partition,
    *,
    model: SequenceModel | None = None,
    held_out: Language | None = None,
) -> float:
    """I_L(P): how far the category sequences are from independent draws, in nats.

    This is the entropy of the projected unigram language less that of the projected language.
    Pass ``language.shuffled()`` for the part that does not depend on word order.

    Parameters
    ----------
    language : Language
        Its sequences must all have one length.
    partition : Partition
    model, held_out
        As for `entropy`. With either, the result is an estimate and may be negative.

    Examples
    --------
    >>> language = Language.from_sentences(["cats eat rats", "rats fear cats"])
    >>> syntax = Partition.from_groups({"Noun": "cats rats", "Verb": "eat fear"})
    >>> round(information(language, syntax), 6)
    1.909543
    """
    _check(language, partition)
    chance = None if held_out is None else held_out.unigram()
    baseline = entropy(language.unigram(), partition, model=model, held_out=chance)
    difference = baseline - entropy(language, partition, model=model, held_out=held_out)
    return difference if model is not None else max(0.0, difference)  # rounding can give -1e-16


def mutual_information(
    language: Language,
    first: Partition,
    second: Partition,
    *,
    model: SequenceModel | None = None,
    held_out: Language | None = None,
) -> float:
    """I_L(P; P′): what one partition's sequence tells about the other's, in nats.

    Parameters
    ----------
    language : Language
        Its sequences must all have one length.
    first, second : Partition
    model, held_out
        As for `entropy`. With either, the result is an estimate and may be negative.
    """
    _check(language, first, second)
    both = product(first, second, _words(language, held_out))
    # The product comes first: if anything is refused as too large, it is.
    joint, *parts = (
        entropy(language, p, model=model, held_out=held_out) for p in (both, first, second)
    )
    return sum(parts) - joint if model is not None else max(0.0, sum(parts) - joint)


def _words(language: Language, held_out: Language | None) -> tuple[Label, ...]:
    unseen = () if held_out is None else held_out.vocabulary
    return tuple(dict.fromkeys(language.vocabulary + unseen))


def _check(language: Language, *partitions: Partition) -> None:
    require_type(Language, language)
    require_type(Partition, *partitions)
    _ = language.length  # refuses mixed lengths


@dataclass(frozen=True)
class MarkovModel:
    """Each category depends on the `order` categories before it.

    Pass one as ``model=`` to `information` and its kin. The first positions of a sequence, which
    have fewer categories before them, get tables of their own.

    Parameters
    ----------
    order : int
        0 draws categories independently; 1 is a bigram model.
    positional : bool
        Fit a table for each position, rather than one for all. With ``order = n - 1`` this can
        be any language of n-grams, and its negative log-likelihood is the entropy.
    smoothing : float
        The weight given to the categories' overall frequencies (which give the same weight to a
        uniform choice). At 0 the fit is the maximum-likelihood one; held-out text needs more.
    """

    order: int = 1
    positional: bool = False
    smoothing: float = 0.0

    def __post_init__(self) -> None:
        require_whole(0, order=self.order)
        if not 0 <= self.smoothing < 1:
            raise ValueError(f"smoothing must be from 0 up to but not 1, not {self.smoothing!r}.")

    def cross_entropy(self, training: Language, scored: Language) -> float:
        """Fit to `training`; return the mean negative log-likelihood of `scored`, in nats."""
        n = training.length
        if scored.vocabulary != training.vocabulary or scored.length != n:
            raise ValueError(
                "Both languages must have the same symbols and length. "
                "Project them by the same partition."
            )
        if isinstance(training, _Unigram) and isinstance(scored, _Unigram):
            # Independent draws are their own best fit at any order, and need no listing.
            return n * self._loss(training._blocks[1], scored._blocks[1], training)

        fit, test = training._listed()[n], scored._listed()[n]
        own = n if self.positional else min(self.order, n)
        tables = [[j] for j in range(own)] + ([list(range(own, n))] if own < n else [])
        return sum(
            self._loss(self._windows(fit, positions), self._windows(test, positions), training)
            for positions in tables
        )

    def _windows(self, block: Block, positions: list[int]) -> Block:
        """The category at each of the positions, with its history."""
        rows = [block.rows[:, max(0, j - self.order) : j + 1] for j in positions]
        return Block(np.concatenate(rows), np.tile(block.weights, len(positions)))

    def _loss(self, fit: Block, test: Block, training: Language) -> float:
        event = look_up(fit.rows, fit.weights, test.rows)
        history = look_up(fit.rows[:, :-1], fit.weights, test.rows[:, :-1])
        weight, overall = self.smoothing, training._frequencies[test.rows[:, -1]]
        backoff = (1 - weight) * overall + weight / len(training.vocabulary)
        seen = np.divide(event, history, out=backoff.copy(), where=history > 0)
        probability = (1 - weight) * seen + weight * backoff
        if not probability.all():
            unseen = spoken(training._spell(test.rows[probability.argmin()]))
            raise ValueError(
                f"The held-out text has [{unseen}], which the fitted model rules out. "
                f"Use MarkovModel({self.order}, smoothing=0.01)."
            )
        return float(-test.weights @ np.log(probability))


# The same measures from a cube that counts 3-grams of categories. The diagnosis and the search
# take them thousands of times, and cannot afford to build a language for each.


def count_cube(labels: np.ndarray | list[np.ndarray], shape: tuple[int, int, int]) -> np.ndarray:
    """How often each combination of three labels occurs. Each is numbered below its `shape`."""
    cells = (labels[0] * shape[1] + labels[1]) * shape[2] + labels[2]
    return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)


def cube_information(cube: np.ndarray, *, shuffled: bool = False) -> float:
    """I_L in nats, or the same for the shuffled language."""
    if shuffled:
        cube = np.mean([cube.transpose(order) for order in permutations(range(3))], axis=0)
    unigrams = cube.sum(axis=(0, 1)) + cube.sum(axis=(0, 2)) + cube.sum(axis=(1, 2))
    return 3 * count_entropy(unigrams) - count_entropy(cube)


def count_entropy(counts: np.ndarray) -> float:
    """The entropy of counts of any shape, in nats; 0 if there are none."""
    seen = counts[counts > 0]
    return float(entr(seen / seen.sum()).sum())
