"""Choosing the sentences of samples and of held-out sets."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

TRAINING, LEFT_OUT = 0, -1  # the held-out sets are numbered from 1
LEAST_TRAINING_SHARE = 0.1


def held_out_sizes(asked: Mapping[str, float], total: int) -> list[int]:
    """Turn counts and fractions into counts, and refuse those that leave too little."""
    sizes: list[int] = []
    for name, size in asked.items():
        if isinstance(size, Integral) and size >= 0:
            sizes.append(int(size))
        elif isinstance(size, Real) and 0 <= size < 1:
            sizes.append(max(round(size * total), int(size > 0)))
        else:
            raise ValueError(
                f"{name}={size!r} is neither a count of sentences, such as 2000, "
                "nor a fraction below 1, such as 0.05."
            )
    check_training(total - sum(sizes), total, "Ask for smaller sets, such as test=0.05.")
    return sizes


def check_training(left: int, total: int, advice: str) -> None:
    if left < max(1, LEAST_TRAINING_SHARE * total):
        raise ValueError(
            f"This split leaves too little to train on: {max(left, 0):,} of {total:,} sentences, "
            f"where at least {LEAST_TRAINING_SHARE:.0%} are needed. {advice}"
        )


def even_shares(total: int, limits: NDArray[Any]) -> NDArray[np.int64]:
    """Share `total` as evenly as the limits allow."""
    shares = np.zeros(len(limits), dtype=np.int64)
    for done, group in enumerate(np.argsort(limits, kind="stable").tolist()):
        shares[group] = min(limits[group], total // (len(limits) - done))
        total -= shares[group]
    return shares


def first_of_each(order: NDArray[Any], groups: NDArray[Any], shares: NDArray[Any]) -> NDArray[Any]:
    """Take each group's share from the front of `order`; the result is sorted by group."""
    codes = groups[order]
    order = order[np.argsort(codes, kind="stable")]
    sizes = np.bincount(codes, minlength=len(shares))
    firsts = np.cumsum(sizes) - sizes
    return np.concatenate([order[i : i + n] for i, n in zip(firsts, shares, strict=True)])


def by_sentence(
    hashes: NDArray[np.uint64],
    groups: NDArray[np.int32],
    sizes: list[int],
    rng: np.random.Generator,
) -> NDArray[np.int8]:
    """Give each sentence a set. Held-out sets have exact sizes and the same mix of groups.

    Sentences that occur once are held out first, so copies normally all stay in training.
    """
    parts = np.full(len(hashes), TRAINING, dtype=np.int8)
    wanted = sum(sizes)
    if not wanted:
        return parts
    distinct, copies = np.unique(hashes, return_index=True, return_counts=True)[1:]
    check_training(
        len(distinct) - wanted,
        len(distinct),
        "Copies of a sentence count once, as no two sets may share one. Ask for smaller sets.",
    )
    order = np.concatenate([rng.permutation(distinct[m]) for m in (copies == 1, copies > 1)])
    available = np.bincount(groups[order])
    # A small group keeps half of its sentences for training, unless every group gives more.
    limits = np.ceil(available * max(0.5, wanted / len(order))).astype(np.int64)
    chosen = first_of_each(order, groups, even_shares(wanted, limits))
    chosen = rng.permutation(chosen)
    chosen = chosen[np.argsort(groups[chosen], kind="stable")]
    # Deal the sets out at even intervals along the groups.
    turns = np.concatenate([(np.arange(size) + 0.5) / max(size, 1) for size in sizes])
    labels = np.repeat(np.arange(1, len(sizes) + 1), sizes)[np.argsort(turns, kind="stable")]
    if np.any(copies[np.isin(distinct, chosen, kind="table")] > 1):
        parts[np.isin(hashes, hashes[chosen])] = LEFT_OUT
    parts[chosen] = labels
    return parts


def by_document(
    hashes: NDArray[np.uint64],
    groups: NDArray[np.int32],
    documents: NDArray[np.int32],
    sizes: list[int],
    rng: np.random.Generator,
) -> NDArray[np.int8]:
    """Give each sentence a set. Held-out sets take whole documents, from each group in turn."""
    _, firsts, inverse, lengths = np.unique(
        documents, return_index=True, return_inverse=True, return_counts=True
    )
    order = rng.permutation(len(firsts))
    codes = groups[firsts][order]
    per_group = np.bincount(codes)
    turn = np.empty(len(order), dtype=np.int64)
    turn[np.argsort(codes, kind="stable")] = np.arange(len(order))
    turn -= (np.cumsum(per_group) - per_group)[codes]
    order = order[np.lexsort((turn, turn == per_group[codes] - 1))]  # a group's last goes last

    document_parts = np.full(len(order), TRAINING, dtype=np.int8)
    for part, size in enumerate(sizes, start=1):
        count = int(np.searchsorted(np.cumsum(lengths[order]), size)) + 1 if size else 0
        document_parts[order[:count]] = part
        order = order[count:]
    parts = document_parts[inverse]
    advice = f"There are too few documents ({len(firsts):,}) to hold out. Use by='sentence'."
    check_training(int(np.sum(parts == TRAINING)), len(parts), advice)
    for part, size in enumerate(sizes, start=1):
        own = np.flatnonzero(parts == part)
        parts[own[np.isin(hashes[own], hashes[(parts >= 0) & (parts < part)])]] = LEFT_OUT
        if size and not np.any(parts == part):
            raise ValueError("The held-out documents only repeat others. Remove the copies.")
    return parts
