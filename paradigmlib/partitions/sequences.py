"""Sequences of words as rows of numbers: how to count them, and how to project them.

This is the arithmetic under `Language` and `Partition`. Any request that is too large for it is
refused before work begins.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from paradigmlib.corpus import Corpus
from paradigmlib.corpus.numbering import number, places

#: A word or the name of a category: a string as a rule, but anything hashable will do.
Label: TypeAlias = Any
#: A sentence is a sequence of words, or a string with spaces between them.
Sentence: TypeAlias = str | Sequence[Label]

#: The most sequences that are written out one by one, or cells in a table of them.
SEQUENCES = 20_000_000
_OPERATIONS = 200_000_000_000  # multiplications in one projection, a few minutes' work
_CHUNK = 4_000_000  # numbers held at once by `_contract`, unless its result is far larger
_SORT_COST = 60  # a sequence written out and sorted costs about this many multiplications


class TooLargeError(ValueError):
    """A request that is too large to compute. The message gives its size and the limit."""


def require(size: float, limit: int, *, what: str, unit: str, advice: str) -> None:
    """Raise `TooLargeError` if `size` is over `limit`."""
    if size > limit:
        raise TooLargeError(f"{what} needs {spell(size)} {unit}; the limit is {limit:,}. {advice}")


def spell(size: float) -> str:
    """Write a size in full, or as a power of ten if it is astronomical."""
    if size < 10**15:
        return f"{round(size):,}"
    return "more than 10^308" if size == math.inf else f"about 10^{round(math.log10(size))}"


def first_few(labels: Iterable[Label], count: int = 5) -> str:
    """Name the first few labels in an error message."""
    names = [repr(label) for label in labels]
    rest = f" and {len(names) - count:,} more" if len(names) > count else ""
    return ", ".join(names[:count]) + rest


def spoken(sequence: Iterable[Label]) -> str:
    """A sequence of words or categories as one line of text."""
    return " ".join(str(label) for label in sequence)


def words_of(sentence: Sentence) -> tuple[Label, ...]:
    """The words of one sentence."""
    return tuple(sentence.split() if isinstance(sentence, str) else sentence)


class Encoded(NamedTuple):
    """Sentences laid end to end."""

    words: tuple[Label, ...]  # in order of first appearance
    tokens: np.ndarray  # indices into `words`
    lengths: np.ndarray  # one per sentence


def encode(sentences: Iterable[Sentence]) -> Encoded:
    """Number the words of the sentences."""
    if isinstance(sentences, str):
        raise TypeError(
            "Expected a corpus or a list of sentences, not one string. "
            'Write ["cats eat rats"], or read a file with read_corpus.'
        )
    if isinstance(sentences, Corpus):
        lengths = np.asarray(sentences.lengths, dtype=np.int64)
        sentence, position = places(lengths)
        tokens, used = pd.factorize(sentences.tokens[sentences.starts[sentence] + position])
        words = [sentences.types[i] for i in used.tolist()]
    else:
        rows = [words_of(sentence) for sentence in sentences]
        words, tokens = number(chain.from_iterable(rows))
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
    if not words:
        raise ValueError("There are no words here. Give at least one sentence with a word in it.")
    return Encoded(tuple(words), tokens.astype(np.int32), lengths)


class Block(NamedTuple):
    """Distinct sequences of one length in dictionary order, each with a positive weight."""

    rows: np.ndarray  # (m, n) indices into a vocabulary
    weights: np.ndarray  # (m,)


def row_ids(rows: np.ndarray) -> np.ndarray:
    """Number the distinct rows 0, 1, ... in dictionary order."""
    codes = np.zeros(len(rows), dtype=np.int64)
    for column in rows.T:  # a row is read as the digits of one number
        base = int(column.max(initial=0)) + 1
        if codes.max(initial=0) >= 2**62 // base:  # renumber before the next digit overflows
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * base + column
    if codes.max(initial=0) > 8 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return np.cumsum(np.bincount(codes) > 0)[codes] - 1  # few possible codes need no sorting


def collect(rows: np.ndarray, weights: np.ndarray) -> Block:
    """Add up the weights of equal rows, and drop the rows that weigh nothing."""
    ids = row_ids(rows)
    totals = np.bincount(ids, weights)
    example = np.empty(len(totals), dtype=np.int64)
    example[ids] = np.arange(len(ids))
    keep = totals > 0
    return Block(rows[example[keep]].astype(np.int32, copy=False), totals[keep])


def ngrams(tokens: np.ndarray, n: int) -> Block:
    """The distinct n-grams of a running text, and how often each occurs."""
    windows = np.lib.stride_tricks.sliding_window_view(tokens, n)
    return collect(windows, np.ones(len(windows)))


def look_up(rows: np.ndarray, weights: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each row of `wanted`, the total weight of the `rows` that equal it."""
    ids = row_ids(np.concatenate([rows, wanted]))
    return np.bincount(ids[: len(rows)], weights, ids.max() + 1)[ids[len(rows) :]]


def log_arrangements(bags: np.ndarray) -> np.ndarray:
    """Log of the number of distinct orders of each sequence. The last axis must be sorted."""
    result = np.full(bags.shape[:-1], math.lgamma(bags.shape[-1] + 1))
    run = np.ones(bags.shape[:-1])
    for j in range(1, bags.shape[-1]):
        run = np.where(bags[..., j] == bags[..., j - 1], run + 1, 1)
        result -= np.log(run)
    return result


def arrangements(bags: Block) -> Block:
    """List every distinct order of each bag, sharing the bag's weight equally among them."""
    rows, weights = bags
    for start in range(rows.shape[1] - 1):
        # Draw the word for position `start` from those not yet placed, which stay sorted.
        left = rows.shape[1] - start
        drawn = [
            rows[:, [*range(start), j, *range(start, j), *range(j + 1, rows.shape[1])]]
            for j in range(start, start + left)
        ]
        rows, weights = collect(np.concatenate(drawn), np.tile(weights / left, left))
    return Block(rows, weights)


def project(block: Block, matrix: sparse.csr_array) -> Block:
    """Definition 6: project by `matrix`, whose row for each word is its shares in the categories.

    Neither route builds a table of words to the power n. `_expand` writes out the category
    sequences of each sequence, which suits hard and nearly hard partitions however many categories
    they have. `_contract` fills the table of categories to the power n, which suits soft ones.
    """
    (m, n), k = block.rows.shape, matrix.shape[1]
    if matrix.nnz == matrix.shape[0]:
        return collect(matrix.indices[block.rows], block.weights)

    choices = np.diff(matrix.indptr).astype(float).take(block.rows.T)  # (n, m)
    with np.errstate(over="ignore"):
        terms = choices.prod(axis=0).sum()
        widths = float(k) ** np.arange(n, -1, -1)
        operations = ((choices + 1) * _new_prefixes(block.rows).T).sum(axis=1) @ widths[1:]
    if terms <= SEQUENCES and (k**n > SEQUENCES or _SORT_COST * terms < operations + widths[0]):
        return _expand(block, matrix)
    what = f"Projecting {m:,} sequences of length {n} on to {k:,} categories"
    advice = "Use fewer categories, shorter n-grams, or partition.hard()."
    require(k**n, SEQUENCES, what=what, unit=f"cells ({k:,}^{n})", advice=advice)
    require(operations + widths[0], _OPERATIONS, what=what, unit="operations", advice=advice)
    return _contract(block, matrix)


def _expand(block: Block, matrix: sparse.csr_array) -> Block:
    rows, weights = block
    for j in range(rows.shape[1]):
        choices = matrix[rows[:, j]].tocoo()
        rows, weights = rows[choices.row], weights[choices.row] * choices.data
        rows[:, j] = choices.col
    return collect(rows, weights)


def _new_prefixes(rows: np.ndarray) -> np.ndarray:
    """Whether each row differs from the one above in its first 1, 2, ..., n words."""
    return np.logical_or.accumulate(np.diff(rows, axis=0, prepend=-1) != 0, axis=1)


def _contract(block: Block, matrix: sparse.csr_array) -> Block:
    (m, n), k = block.rows.shape, matrix.shape[1]
    widths = k ** np.arange(n - 1, -1, -1)
    held = k + _new_prefixes(block.rows) @ widths.astype(float)
    cuts = np.flatnonzero(np.diff(np.cumsum(held) // max(_CHUNK, k**n // 4))) + 1
    table = np.zeros(k**n)
    for start, stop in pairwise([0, *cuts, m]):
        table += _contract_chunk(block.rows[start:stop], block.weights[start:stop], matrix)
    cells = np.flatnonzero(table).astype(np.int32)
    return Block(cells[:, None] // widths.astype(np.int32) % k, table[cells])


def _contract_chunk(rows: np.ndarray, weights: np.ndarray, matrix: sparse.csr_array) -> np.ndarray:
    """Replace words by categories from the right, merging the rows that share what is left."""
    k = matrix.shape[1]
    new = _new_prefixes(rows)
    state = weights[:, None]  # (distinct word prefixes, category suffixes)
    for j in reversed(range(rows.shape[1])):
        prefixes = np.flatnonzero(new[:, j])
        parent = np.cumsum(new[prefixes, j - 1]) - 1 if j else np.zeros(len(prefixes), dtype=int)
        choices = matrix[rows[prefixes, j]]
        target = np.repeat(parent * k, np.diff(choices.indptr)) + choices.indices
        parents = int(parent[-1]) + 1
        step = sparse.csc_array(
            (choices.data, target, choices.indptr), shape=(parents * k, len(prefixes))
        )
        state = (step @ state).reshape(parents, -1)
    return state[0]
