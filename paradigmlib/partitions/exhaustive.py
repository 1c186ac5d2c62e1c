"""Every hard partition of a small vocabulary, tested and measured all at once.

`labels` is always an array (partitions, words) of category numbers, and `patterns` an array
(partitions, sequences, positions) of what they make of a language's sequences.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.special import entr, xlogy

from paradigmlib._checks import require_choice
from paradigmlib.corpus.numbering import places
from paradigmlib.partitions.language import Language
from paradigmlib.partitions.partition import Partition, product, side_by_side
from paradigmlib.partitions.sequences import (
    Block,
    Label,
    log_arrangements,
    require,
    row_ids,
)

#: "set" is Definitions 3 to 5, which ask only what occurs; "probabilistic" is 8 to 10.
Form: TypeAlias = Literal["set", "probabilistic"]

TOLERANCE = 1e-9  # relative: two probabilities this close are equal
_MOST_WORDS = 12  # which have 4,213,597 partitions
_STEPS = 2_000_000_000  # partitions times words of the language, in one search
_CHUNK = 2_000_000  # category labels held at once


@dataclass(frozen=True, eq=False, repr=False)
class HardPartitions(Sequence[Partition]):
    """A long list of hard partitions of the same words, each made only when asked for."""

    _words: tuple[Label, ...]
    _labels: np.ndarray

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return replace(self, _labels=self._labels[index])
        categories = (self._labels[index] + 1).tolist()
        return Partition.from_labels(dict(zip(self._words, categories, strict=True)))

    def __repr__(self) -> str:
        return f"<{len(self):,} hard partitions of {len(self._words)} words>"


def all_partitions(words: Iterable[Label]) -> Sequence[Partition]:
    """Every hard partition of up to 12 words, from P_nul to P_tot.

    `score` and the two programs work through the result all at once, which is far quicker than
    a loop over it.

    Examples
    --------
    >>> list(all_partitions(["cats", "rats"]))
    [{cats, rats}, {cats} {rats}]
    """
    words = tuple(dict.fromkeys(words))
    return HardPartitions(words, _all_labels(len(words)))


def contextual_partitions(
    language: Language, *, form: Form = "probabilistic", finest: bool = False
) -> Sequence[Partition]:
    """Every hard partition that is contextual (Definition 3 or 8).

    With `finest`, only those that no splitting of categories leaves contextual. All the
    others come from these by merging categories.
    """
    labels = _all_labels(len(language.vocabulary))
    for rows, weights in language._listed().values():
        labels = labels[_each(_contextual, labels, rows, weights, as_sets(form))]
    return HardPartitions(language.vocabulary, _finest(labels) if finest else labels)


def syntactic_partitions(
    language: Language,
    against: Partition | Iterable[Partition] | None = None,
    *,
    form: Form = "probabilistic",
) -> Sequence[Partition]:
    """Every hard partition that is syntactic (Definition 5 or 10). See `is_syntactic`."""
    labels = _all_labels(len(language.vocabulary))
    for other in opponents(language, against, form):
        for block in language._listed().values():
            rows, theirs, weights = _beside(block, language, other)
            labels = labels[_each(_independent, labels, rows, theirs, weights, as_sets(form))]
    return HardPartitions(language.vocabulary, labels)


def measure_all(
    language: Language, candidates: HardPartitions, others: list[Partition]
) -> list[np.ndarray]:
    """For each candidate: I_L, the same for the shuffled language, and I_L(P; P*) for `others`."""
    columns = Partition.total(candidates._words)._rows_for(language.vocabulary).indices
    labels = candidates._labels[:, columns]
    block, words = language._listed()[language.length], np.arange(labels.shape[1])[:, None]
    chance = language.length * _each(_entropy, labels, words, language._frequencies)
    measures = [chance - _each(h, labels, *block) for h in (_entropy, _shuffled_entropy)]
    measures += [_each(_mutual, labels, *_beside(block, language, other)) for other in others]
    return [values.clip(min=0) for values in measures]


def opponents(
    language: Language, against: Partition | Iterable[Partition] | None, form: Form
) -> Sequence[Partition]:
    """The partitions that a syntactic one must be independent of."""
    if against is None:
        # Whatever is independent of a partition is independent of any merging of it.
        return contextual_partitions(language, form=form, finest=True)
    return listed(against)


def listed(against: Partition | Iterable[Partition]) -> list[Partition]:
    """One partition, or several, as a list."""
    others = [against] if isinstance(against, Partition) else list(against)
    if not others or not all(isinstance(other, Partition) for other in others):
        raise ValueError("against must be a Partition, or a list of one or more.")
    return others


def as_sets(form: Form) -> bool:
    """Whether `form` names the set form of the definitions."""
    require_choice("form", form, ("set", "probabilistic"))
    return form == "set"


def _all_labels(n: int) -> np.ndarray:
    if n == 0:
        raise ValueError("A partition needs at least one word.")
    require(
        n,
        _MOST_WORDS,
        what="Trying every partition of this vocabulary",
        unit="words",
        advice="For more, name the partitions to compare (against= in is_syntactic), "
        "or use learn_categories.",
    )
    labels = np.zeros((1, 1), dtype=np.int8)
    for _ in range(n - 1):  # the next word joins a category, or starts a new one
        parent, choice = places(labels.max(axis=1).astype(np.int64) + 2)
        labels = np.column_stack([labels[parent], choice.astype(np.int8)])
    return labels


def _finest(labels: np.ndarray) -> np.ndarray:
    """The rows that are no mere merging of another row's categories."""
    labels = labels[np.argsort(-labels.max(axis=1), kind="stable")]
    kept = []
    while len(labels):
        kept.append(labels[0])
        _, first, category = np.unique(labels[0], return_index=True, return_inverse=True)
        labels = labels[(labels[:, first[category]] != labels).any(axis=1)]
    return np.array(kept)


def _each(
    measure: Callable[..., np.ndarray], labels: np.ndarray, rows: np.ndarray, *arguments: Any
) -> np.ndarray:
    """A measure or a test of the patterns that each partition makes of `rows`."""
    require(
        len(labels) * rows.size,
        _STEPS,
        what=f"Trying {len(labels):,} partitions on {len(rows):,} sequences",
        unit="steps",
        advice="Use fewer words or fewer sequences.",
    )
    step = max(1, _CHUNK // rows.size)
    chunks = np.split(labels, range(step, len(labels), step))
    return np.concatenate([measure(chunk[:, rows], *arguments) for chunk in chunks])


def _beside(
    block: Block, language: Language, other: Partition
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word sequence with the number of each pattern of `other`, and their probability."""
    both = product(Partition.total(language.vocabulary), other, language.vocabulary)
    rows, theirs, weights = side_by_side(block, both)
    return rows, row_ids(theirs), weights


def _mass(
    patterns: np.ndarray, weights: np.ndarray | float, theirs: np.ndarray | int = 0
) -> np.ndarray:
    """For each partition and sequence, the weight of all with its pattern and its `theirs`."""
    partition = np.arange(len(patterns), dtype=np.int32)[:, None]
    *keys, spread = np.broadcast_arrays(partition, *np.moveaxis(patterns, 2, 0), theirs, weights)
    ids = row_ids(np.reshape(keys, (len(keys), -1)).T)
    return np.bincount(ids, spread.ravel())[ids].reshape(spread.shape)


def _entropy(patterns: np.ndarray, weights: np.ndarray, theirs: np.ndarray | int = 0) -> np.ndarray:
    return -xlogy(weights, _mass(patterns, weights, theirs)).sum(axis=1)


def _shuffled_entropy(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
    bags = np.sort(patterns)
    return _entropy(bags, weights) + log_arrangements(bags) @ weights


def _mutual(patterns: np.ndarray, theirs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    apart = _entropy(patterns, weights) + entr(np.bincount(theirs, weights)).sum()
    return apart - _entropy(patterns, weights, theirs)


def _contextual(patterns: np.ndarray, weights: np.ndarray, only_support: bool) -> np.ndarray:
    """Whether each pattern has an equal share of the weight of all its orders."""
    if only_support:  # each distinct pattern counts once
        weights = 1 / _mass(patterns, 1)
    bags = np.sort(patterns)
    share = np.log(_mass(patterns, weights) / _mass(bags, weights))
    return (np.abs(share + log_arrangements(bags)) < TOLERANCE).all(axis=1)


def _independent(
    patterns: np.ndarray, theirs: np.ndarray, weights: np.ndarray, only_support: bool
) -> np.ndarray:
    """Whether each pattern meets all of `theirs`, or does so as often as chance would have it."""
    if only_support:
        met = _mass(patterns, 1 / _mass(patterns, 1, theirs))
        return (met.round() == theirs.max() + 1).all(axis=1)
    expected = _mass(patterns, weights) * np.bincount(theirs, weights)[theirs]
    joint = _mass(patterns, weights, theirs)
    return np.isclose(joint, expected, rtol=TOLERANCE, atol=0).all(axis=1)
