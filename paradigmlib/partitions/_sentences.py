"""Turn a corpus, or plain lists of words, into arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

#: A word or the name of a category: a string as a rule, but anything hashable will do.
Label: TypeAlias = Any
#: A sentence is a sequence of words, or a string with spaces between them.
Sentence: TypeAlias = str | Sequence[Label]


class Encoded(NamedTuple):
    """Sentences laid end to end."""

    words: tuple[Label, ...]  # in order of first appearance
    tokens: np.ndarray  # indices into `words`
    lengths: np.ndarray  # one per sentence

    def positions(self) -> np.ndarray:
        """The position of each token in its sentence, from 0."""
        starts = np.cumsum(self.lengths) - self.lengths
        return np.arange(len(self.tokens)) - np.repeat(starts, self.lengths)


def words_of(sentence: Sentence) -> tuple[Label, ...]:
    """The words of one sentence."""
    return tuple(sentence.split() if isinstance(sentence, str) else sentence)


def encode(sentences: Iterable[Sentence]) -> Encoded:
    """Number the words of the sentences."""
    if isinstance(sentences, str):
        raise TypeError(
            "Expected a corpus or a list of sentences, not one string. "
            'Write ["cats eat rats"], or read a file with read_corpus.'
        )
    corpus: Any = sentences
    if all(hasattr(corpus, name) for name in ("types", "tokens", "starts", "lengths")):
        lengths = np.asarray(corpus.lengths, dtype=np.int64)
        shift = np.repeat(corpus.starts - (np.cumsum(lengths) - lengths), lengths)
        tokens, used = pd.factorize(np.asarray(corpus.tokens[np.arange(len(shift)) + shift]))
        words = tuple(corpus.types[i] for i in used.tolist())
    else:
        rows = [words_of(sentence) for sentence in sentences]
        words = tuple(dict.fromkeys(chain.from_iterable(rows)))
        index = {word: i for i, word in enumerate(words)}
        tokens = np.fromiter(map(index.__getitem__, chain.from_iterable(rows)), dtype=np.int64)
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
    if not words:
        raise ValueError("There are no words here. Give at least one sentence with a word in it.")
    return Encoded(words, tokens.astype(np.int32), lengths)


def first_few(labels: Iterable[Label], count: int = 5) -> str:
    """Name the first few labels in an error message."""
    labels = list(labels)
    rest = f" and {len(labels) - count:,} more" if len(labels) > count else ""
    return ", ".join(repr(label) for label in islice(labels, count)) + rest


def spoken(sequence: Iterable[Label]) -> str:
    """A sequence of words or categories as one line of text."""
    return " ".join(str(label) for label in sequence)
