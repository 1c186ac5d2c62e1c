"""Tests and entropies of many hard partitions at once.

`labels` is always an array (partitions, words) of category numbers, with the words in the order
of the language's vocabulary.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import entr

from paradigmlib.partitions import _limits, _tables
from paradigmlib.partitions._projection import project
from paradigmlib.partitions._rows import Block, log_arrangements, row_ids, shannon
from paradigmlib.partitions.language import Language
from paradigmlib.partitions.partition import Partition

_CHUNK = 2_000_000  # category labels held at once
TOLERANCE = 1e-9  # relative: two probabilities this close are equal


def information(language: Language, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """I_L and the same for the shuffled language."""
    rows, weights = language._listed()[language.length]

    def work(labels: np.ndarray) -> np.ndarray:
        shares = (np.where(labels == c, language._frequencies, 0) for c in range(labels.max() + 1))
        unigram = language.length * sum(entr(share.sum(axis=1)) for share in shares)
        bags = np.sort(labels[:, rows], axis=2)
        shuffled = _entropy(_ids(bags), weights) + _log_orders(bags) @ weights
        plain = _entropy(_ids(labels[:, rows]), weights)
        return np.column_stack([unigram - plain, unigram - shuffled])

    both = _in_chunks(work, labels, rows).clip(min=0)
    return both[:, 0], both[:, 1]


def mutual_information(language: Language, labels: np.ndarray, other: Partition) -> np.ndarray:
    """I_L(P; other)."""
    rows, theirs, weights = _beside(language._listed()[language.length], language, other)
    their_entropy = shannon(np.bincount(theirs, weights))

    def work(labels: np.ndarray) -> np.ndarray:
        ours = _ids(labels[:, rows])
        return _entropy(ours, weights) + their_entropy - _entropy(_pairs(ours, theirs), weights)

    return _in_chunks(work, labels, rows).clip(min=0)


def contextual(language: Language, labels: np.ndarray, *, as_sets: bool) -> np.ndarray:
    """The rows of `labels` that are contextual."""
    for block in language._listed().values():
        labels = labels[_contextual(block, labels, as_sets)]
    return labels


def independent(
    language: Language, labels: np.ndarray, other: Partition, *, as_sets: bool
) -> np.ndarray:
    """The rows of `labels` that are independent of `other`."""
    for block in language._listed().values():
        labels = labels[_independent(*_beside(block, language, other), labels, as_sets)]
    return labels


def finest(labels: np.ndarray) -> np.ndarray:
    """The rows that are no mere merging of another row's categories."""
    labels = labels[np.argsort(-labels.max(axis=1), kind="stable")]
    kept = []
    while len(labels):
        kept.append(labels[0])
        _, first, category = np.unique(labels[0], return_index=True, return_inverse=True)
        labels = labels[(labels[:, first[category]] != labels).any(axis=1)]
    return np.array(kept)


def _contextual(block: Block, labels: np.ndarray, as_sets: bool) -> np.ndarray:
    def work(labels: np.ndarray) -> np.ndarray:
        sequences = labels[:, block.rows]
        bags, ids = np.sort(sequences, axis=2), _ids(sequences)
        weights = _once(ids) if as_sets else block.weights
        share = np.log(_mass(ids, weights) / _mass(_ids(bags), weights))
        return (np.abs(share + _log_orders(bags)) < TOLERANCE).all(axis=1)

    return _in_chunks(work, labels, block.rows)


def _independent(
    rows: np.ndarray, theirs: np.ndarray, weights: np.ndarray, labels: np.ndarray, as_sets: bool
) -> np.ndarray:
    def work(labels: np.ndarray) -> np.ndarray:
        ours = _ids(labels[:, rows])
        pairs = _pairs(ours, theirs)
        if as_sets:
            return _once(pairs).sum(1).round() == _once(ours).sum(1).round() * (theirs.max() + 1)
        expected = _mass(ours, weights) * np.bincount(theirs, weights)[theirs]
        return np.isclose(_mass(pairs, weights), expected, rtol=TOLERANCE, atol=0).all(axis=1)

    return _in_chunks(work, labels, rows)


def _beside(
    block: Block, language: Language, other: Partition
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word sequence with each of its sequences under `other`, and their joint probability."""
    words = sparse.eye_array(len(language.vocabulary), format="csr")
    rows, weights = project(
        block, _tables.row_products(words, other._rows_for(language.vocabulary))
    )
    ours, theirs = np.divmod(rows, len(other.categories))
    return ours, row_ids(theirs), weights / weights.sum()


def _in_chunks(
    work: Callable[[np.ndarray], np.ndarray], labels: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    _limits.require(
        len(labels) * rows.size,
        _limits.SEARCH_STEPS,
        what=f"Trying {len(labels):,} partitions on {len(rows):,} sequences",
        unit="steps",
        advice="Use fewer words or fewer sequences.",
    )
    step = max(1, _CHUNK // rows.size)
    return np.concatenate([work(labels[i : i + step]) for i in range(0, len(labels), step)])


def _ids(sequences: np.ndarray) -> np.ndarray:
    """Number the sequences (partitions, m, n) so that no two partitions share a number."""
    count, m, n = sequences.shape
    owner = np.repeat(np.arange(count, dtype=np.int32), m)
    return row_ids(np.column_stack([owner, sequences.reshape(-1, n)])).reshape(count, m)


def _pairs(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return row_ids(np.column_stack([ours.ravel(), np.tile(theirs, len(ours))])).reshape(ours.shape)


def _mass(ids: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each sequence, the total weight of those with the same number."""
    return np.bincount(ids.ravel(), np.broadcast_to(weights, ids.shape).ravel())[ids]


def _once(ids: np.ndarray) -> np.ndarray:
    """Weights under which each distinct sequence counts once."""
    return 1 / _mass(ids, np.ones(1))


def _entropy(ids: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return -np.log(_mass(ids, weights)) @ weights


def _log_orders(bags: np.ndarray) -> np.ndarray:
    return log_arrangements(bags.reshape(-1, bags.shape[2])).reshape(bags.shape[:2])
