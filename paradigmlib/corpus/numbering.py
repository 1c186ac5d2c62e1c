"""Words as numbers, and sentences laid end to end in arrays that may be larger than memory."""

import hashlib
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

BLOCK_TOKENS = 1 << 18  # a pass over a corpus holds this many at a time
MAPPED_FROM = 1 << 20  # shorter arrays are held in memory, and keep no file open


def numbering() -> defaultdict[Any, int]:
    """A table that gives each word or label the next number when it is first looked up."""
    return defaultdict(count().__next__)


def number(items: Iterable[Any]) -> tuple[list[Any], NDArray[np.int32]]:
    """The distinct items in order of first appearance, and the index of each item among them."""
    table = numbering()
    codes = np.fromiter(map(table.__getitem__, items), dtype=np.int32)
    return list(table), codes


def offsets(lengths: ArrayLike) -> NDArray[np.int64]:
    """Where each sentence starts when they are laid end to end."""
    return np.cumsum(lengths, dtype=np.int64) - np.asarray(lengths)


def places(lengths: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The sentence of each token, and its position there, both from 0."""
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    return sentence, np.arange(len(sentence)) - offsets(lengths)[sentence]


def neighbours(words: NDArray[Any], lengths: NDArray[Any], edge: int) -> NDArray[Any]:
    """Shape (2, words): the word before and the word after each, or `edge` if there is none."""
    sides, ends = np.stack([np.roll(words, 1), np.roll(words, -1)]), np.cumsum(lengths[lengths > 0])
    sides[0, ends - lengths[lengths > 0]] = sides[1, ends - 1] = edge
    return sides


def blocks(
    starts: NDArray[np.int64], lengths: NDArray[np.int32]
) -> Iterator[tuple[slice, NDArray[np.int64], NDArray[np.int64]]]:
    """Yield runs of sentences, with the array index and sentence position of each token."""
    run = slice(0, 0)
    while run.stop < len(lengths):
        ends = np.cumsum(lengths[run.stop : run.stop + BLOCK_TOKENS // 8], dtype=np.int64)
        run = slice(run.stop, run.stop + max(1, int(np.sum(ends <= BLOCK_TOKENS))))
        sentence, positions = places(lengths[run])
        yield run, starts[run][sentence] + positions, positions


def mapped(file: IO[bytes]) -> NDArray[np.int32]:
    """The little-endian integers of an open file. The array outlives it."""
    size = file.seek(0, os.SEEK_END) // 4
    file.seek(0)
    if size < MAPPED_FROM:
        return np.fromfile(file, dtype="<i4")
    return np.memmap(file, dtype="<i4", mode="r+" if file.writable() else "r", shape=size)


@dataclass(eq=False)
class Coded:
    """Many strings, as integer codes into a table of the distinct ones."""

    names: Sequence[str]
    codes: NDArray[np.int32]
    cased: Callable[[], Any] | None = None  # reads a corpus's words again, with their capitals

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A 64-bit hash of each name, the same on every machine."""
        hashes = (hashlib.blake2b(n.encode(errors="replace"), digest_size=8) for n in self.names)
        return np.fromiter((int.from_bytes(h.digest(), "little") for h in hashes), np.uint64)

    def strings(self) -> NDArray[Any]:
        return np.array(self.names, dtype=object)[self.codes]

    def sentence_hashes(
        self, starts: NDArray[np.int64], lengths: NDArray[np.int32]
    ) -> NDArray[np.uint64]:
        """Hash each sentence to 64 bits, from its spellings and their order."""
        hashes = np.zeros(len(lengths), dtype=np.uint64)
        for run, indices, positions in blocks(starts, lengths):
            mixed = self.hashes[self.codes[indices]]
            mixed += positions.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
            for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
                mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)  # SplitMix64
            np.add.at(hashes[run], np.repeat(np.arange(len(lengths[run])), lengths[run]), mixed)
        return hashes


def join(parts: Iterable[tuple[Coded, Iterable[Any]]]) -> Coded:
    """Copy the codes at each part's blocks of indices, under one table of the names in use."""
    table = numbering()
    with tempfile.TemporaryFile() as file:
        for part, index_blocks in parts:
            recoded = np.full(len(part.names), -1, dtype="<i4")
            for indices in index_blocks:
                codes = part.codes[indices]
                new = np.unique(codes[recoded[codes] < 0])
                recoded[new] = [table[part.names[i]] for i in new.tolist()]
                file.write(recoded[codes].data)
        return Coded(list(table), mapped(file))
