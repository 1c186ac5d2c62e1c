"""The projection of weighted word sequences on to category sequences (Definition 6).

Neither route builds a table of words to the power n. `_expand` writes out the category
sequences of each observed sequence, which suits hard and nearly hard partitions however many
categories they have. `_contract` fills the table of categories to the power n, which suits
soft ones.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from paradigmlib.partitions import _limits
from paradigmlib.partitions._rows import Block, collect

_CHUNK = 4_000_000  # numbers held at once by `_contract`, unless its result is far larger
_SORT_COST = 60  # a sequence written out and sorted costs about this many multiplications


def project(block: Block, matrix: sparse.csr_array) -> Block:
    """Project by `matrix`, whose row for each word is a distribution over categories."""
    (m, n), k = block.rows.shape, matrix.shape[1]
    if matrix.nnz == matrix.shape[0]:
        return collect(matrix.indices[block.rows], block.weights)

    choices = np.diff(matrix.indptr).astype(float).take(block.rows.T)  # (n, m)
    with np.errstate(over="ignore"):
        terms = float(choices.prod(axis=0).sum())
    what = f"Projecting {m:,} sequences of length {n} on to {k:,} categories"
    advice = "Use fewer categories, shorter n-grams, or partition.hard()."
    if k**n > _limits.CELLS:
        if terms <= _limits.SEQUENCES:
            return _expand(block, matrix)
        unit = f"cells ({k:,}^{n})"
        _limits.require(k**n, _limits.CELLS, what=what, unit=unit, advice=advice)

    new = _new_prefixes(block.rows)
    widths = float(k) ** np.arange(n - 1, -1, -1)
    operations = float(((choices + 1) * new.T).sum(axis=1) @ widths) + k**n
    if terms <= _limits.SEQUENCES and _SORT_COST * terms < operations:
        return _expand(block, matrix)
    _limits.require(operations, _limits.OPERATIONS, what=what, unit="operations", advice=advice)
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
    new = np.ones(rows.shape, dtype=bool)
    new[1:] = rows[1:] != rows[:-1]
    for j in range(1, rows.shape[1]):
        new[:, j] |= new[:, j - 1]
    return new


def _contract(block: Block, matrix: sparse.csr_array) -> Block:
    (m, n), k = block.rows.shape, matrix.shape[1]
    held = k + _new_prefixes(block.rows) @ float(k) ** np.arange(n - 1, -1, -1)
    cuts = np.flatnonzero(np.diff(np.cumsum(held) // max(_CHUNK, k**n // 4))) + 1
    table = np.zeros(k**n)
    for start, stop in pairwise([0, *cuts, m]):
        table += _contract_chunk(block.rows[start:stop], block.weights[start:stop], matrix)
    cells = np.flatnonzero(table)
    rows = np.empty((len(cells), n), dtype=np.int32)
    for j in range(n):
        rows[:, j] = cells // k ** (n - 1 - j) % k
    return Block(rows, table[cells])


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
