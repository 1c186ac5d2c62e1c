"""Weighted sequences of one length, held as the rows of an integer array."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import entr


class Block(NamedTuple):
    """Distinct sequences of one length in dictionary order, each with a positive weight."""

    rows: np.ndarray  # (m, n) indices into a vocabulary
    weights: np.ndarray  # (m,)


def row_codes(rows: np.ndarray) -> np.ndarray:
    """Give each row one integer, so that codes compare and sort as the rows do."""
    codes = np.zeros(len(rows), dtype=np.int64)
    bound = 1
    for column in rows.T:
        base = int(column.max(initial=0)) + 1
        if bound * base >= 2**62:  # renumber what we have before the next digit overflows
            distinct, codes = np.unique(codes, return_inverse=True)
            bound = len(distinct)
        codes = codes * base + column
        bound *= base
    return codes


def row_ids(rows: np.ndarray) -> np.ndarray:
    """Number the distinct rows 0, 1, ... in dictionary order."""
    codes = row_codes(rows)
    span = int(codes.max(initial=0)) + 1
    if span > 8 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    used = np.zeros(span, dtype=bool)  # few possible codes: tick them off, with no sorting
    used[codes] = True
    return (np.cumsum(used) - 1)[codes]


def collect(rows: np.ndarray, weights: np.ndarray) -> Block:
    """Add up the weights of equal rows, and drop the rows that weigh nothing."""
    ids = row_ids(rows)
    totals = np.bincount(ids, weights)
    example = np.empty(len(totals), dtype=np.int64)
    example[ids] = np.arange(len(ids))
    keep = totals > 0
    return Block(rows[example[keep]].astype(np.int32, copy=False), totals[keep])


def log_arrangements(bags: np.ndarray) -> np.ndarray:
    """Log of the number of distinct orders of each row. Each row must be sorted."""
    result = np.full(len(bags), math.lgamma(bags.shape[1] + 1))
    run = np.ones(len(bags))
    for j in range(1, bags.shape[1]):
        run = np.where(bags[:, j] == bags[:, j - 1], run + 1, 1)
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


def shannon(probabilities: np.ndarray) -> float:
    """Entropy in nats."""
    return float(entr(probabilities).sum())
