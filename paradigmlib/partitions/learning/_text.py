"""A corpus as numbers: its words, its running text and its counted 3-grams."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# Three word numbers must fit one 64-bit integer.
_MOST_WORDS = 2_000_000


@dataclass(frozen=True)
class Text:
    """Words by falling frequency, and the text with a boundary mark around each sentence.

    The mark is word number `len(words)`.
    """

    words: list[str]
    stream: Ints

    @classmethod
    def read(cls, corpus: Iterable[Sequence[str]]) -> "Text":
        """Number the words of a corpus, or of any sentences given as lists of words."""
        numbers: dict[str, int] = {}
        stream = [-1]
        for sentence in corpus:
            if isinstance(sentence, str):
                raise TypeError(
                    "Each sentence must be a list of words, not a string: "
                    'write [["cats", "eat", "rats"], ...], or use read_corpus.'
                )
            if len(sentence):
                stream.extend([numbers.setdefault(word, len(numbers)) for word in sentence])
                stream.append(-1)
        if not numbers:
            raise ValueError("The corpus has no words to learn from.")
        if len(numbers) > _MOST_WORDS:
            raise ValueError(
                f"The corpus has {len(numbers):,} different words, and the limit is "
                f"{_MOST_WORDS:,}. Learn from a sample of its sentences."
            )
        first_seen = np.array(stream)
        order = np.argsort(-np.bincount(first_seen[first_seen >= 0]), kind="stable")
        ranks = np.append(np.argsort(order), len(numbers))
        words = list(numbers)
        return cls([words[i] for i in order], ranks[first_seen])

    @cached_property
    def counts(self) -> Ints:
        """How often each word occurs."""
        return np.bincount(self.stream)[:-1]

    @cached_property
    def trigrams(self) -> tuple[Ints, Ints]:
        """The different 3-grams, one a row, and how often each occurs."""
        size = len(self.words) + 1
        codes = (self.stream[:-2] * size + self.stream[1:-1]) * size + self.stream[2:]
        codes, counts = np.unique(codes, return_counts=True)
        return np.stack([codes // size**2, codes // size % size, codes % size], axis=1), counts

    def shuffled(self, random: np.random.Generator) -> "Text":
        """The same tokens in random order: a sample of the unigram language."""
        return Text(self.words, random.permutation(self.stream))

    def with_boundary(self, rows: Floats) -> Floats:
        """Add a row for the boundary mark that says nothing: the average over tokens."""
        return np.vstack([rows, np.average(rows, axis=0, weights=self.counts)])
