"""The two baselines, which only count: words alone, and words between two neighbours."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from paradigmlib.corpus import Corpus, Preprocessing, Vocabulary
from paradigmlib.corpus.numbering import BLOCK_TOKENS, blocks, neighbours
from paradigmlib.models.protocol import Model, Positions, Sentences, windows


class FrequencyModel(Model):
    """Gives every slot the same distribution: each word's share of the training text.

    A word that was never seen counts as seen once, so that no probability is zero.
    """

    def __init__(self, vocabulary: Vocabulary, preprocessing: Preprocessing, *_: object) -> None:
        super().__init__(vocabulary, preprocessing, {"kind": "frequency"})

    def slot_log_probs(self, sentences: Sentences, positions: Positions) -> np.ndarray:
        counts = np.maximum(self.vocabulary.counts, 1)
        row = np.log(counts / counts.sum()).astype(np.float32)
        return np.tile(row, (sum(map(len, positions)), 1))


class CountsModel(Model):
    """A table of the words seen between each pair of neighbours, smoothed as Kneser and Ney do.

    It backs off to what the two neighbours say apart, p(t | left) p(t | right) / p(t), and each of
    those to p(t). The tables backed off to count a word once for each frame that it was seen in.
    """

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary) -> Self:
        """Count the corpus. A frame and its word, (left, right, word), are kept as one number."""
        columns, edge = vocabulary.columns(corpus), len(vocabulary)

        def seen() -> Iterator[np.ndarray]:
            for run, indices, _ in blocks(corpus.starts, corpus.lengths):
                words = columns[corpus.tokens[indices]]
                left, right = neighbours(words, corpus.lengths[run], edge)
                yield np.ravel_multi_index((left, right, words), (edge + 1,) * 3)

        frames, tallies = _tally(seen())
        arrays = {"frames": frames, "tallies": tallies}
        return cls(vocabulary, corpus.preprocessing, {"kind": "counts"}, arrays)

    @cached_property
    def _tables(self) -> tuple[np.ndarray, "_Table", "_Table", "_Table"]:
        """p(t), and the counts of words by left neighbour, by right neighbour and by both."""
        frames, base = self._learned["frames"], len(self.vocabulary) + 1
        parts = np.split(frames, range(BLOCK_TOKENS, len(frames), BLOCK_TOKENS))
        by_left = _Table(*_tally(part // base**2 * base + part % base for part in parts), base)
        by_right = _Table(*_tally(part % base**2 for part in parts), base)
        spread = np.bincount(by_left.keys % base, by_left.counts, minlength=base - 1) + 1
        by_both = _Table(frames, self._learned["tallies"], base)
        return (spread / spread.sum()).astype(np.float32), by_left, by_right, by_both

    def slot_log_probs(self, sentences: Sentences, positions: Positions) -> np.ndarray:
        overall, by_left, by_right, by_both = self._tables
        words, lengths, rows = windows(self.vocabulary, sentences, positions)
        edge = len(self.vocabulary)
        scores = np.empty((len(rows), len(overall)), dtype=np.float32)
        frames = neighbours(words, lengths, edge)[:, rows].T
        for row, (left, right) in zip(scores, frames, strict=True):
            apart = by_left.smooth(left, overall) * by_right.smooth(right, overall) / overall
            np.log(by_both.smooth(left * (edge + 1) + right, apart / apart.sum()), out=row)
        return scores


class _Table:
    """Counts of words by context. The sorted `keys` are context x `base` + word."""

    def __init__(self, keys: np.ndarray, counts: np.ndarray, base: int) -> None:
        self.keys, self.counts, self._base = keys, counts, base
        # Chen and Goodman's discounts for counts of 1, 2, and 3 or more.
        n = np.array([np.count_nonzero(counts == count) + 1 for count in (1, 2, 3, 4)])
        k = np.arange(1, 4)
        discounts = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
        self._discounts = np.clip(discounts, 0.1, 0.95 * k)

    def smooth(self, context: int, fallback: np.ndarray) -> np.ndarray:
        """A context's counts less their discounts, and what is left shared out by `fallback`."""
        seen = slice(*self.keys.searchsorted([context * self._base, (context + 1) * self._base]))
        counts = self.counts[seen]
        kept = (counts - self._discounts.take(counts - 1, mode="clip")) / counts.sum()
        smoothed = np.float32(1 - kept.sum()) * fallback
        smoothed[self.keys[seen] - context * self._base] += kept.astype(np.float32)
        return smoothed


def _tally(parts: Iterator[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct numbers in order, and their counts, in memory that only new numbers add to."""
    keys, counts = np.zeros((2, 0), dtype=np.int64)
    # Each merge copies the table, so it waits for more blocks as the table grows.
    while some := list(islice(parts, 1 + len(keys) // (8 * BLOCK_TOKENS))):
        found, times = np.unique(np.concatenate(some), return_counts=True)
        at = keys.searchsorted(found)
        new = at == keys.searchsorted(found, side="right")
        counts[at[~new]] += times[~new]
        keys = np.insert(keys, at[new], found[new])
        counts = np.insert(counts, at[new], times[new])
    return keys, counts
