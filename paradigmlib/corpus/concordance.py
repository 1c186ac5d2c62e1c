"""Concordance lines: a word as writers used it, with the words on either side."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from paradigmlib.corpus._arrays import blocks
from paradigmlib.corpus.sentences import Corpus

__all__ = ["concordance"]

_COLUMNS = ["left", "word", "right", "group", "document", "sentence"]


def concordance(
    corpus: Corpus,
    word: str,
    *,
    n: int | None = 10,
    width: int = 6,
    like: str | Sequence[str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find a word in a corpus, and show it in its sentences.

    Parameters
    ----------
    word
        One word. If the corpus lacks that spelling, it is normalised as the corpus was.
    n, seed
        How many lines to draw at random; None gives all.
    width
        The most words to show on each side. A line never leaves its sentence.
    like
        A query with a blank. The lines that share the longest run of words with it, next to the
        blank, are chosen first and come first. Otherwise lines are in the order of the text.

    Returns
    -------
    pandas.DataFrame
        `left`, `word`, `right`, `group`, `document`, and `sentence` (an index into `corpus`).
        `attrs["occurrences"]` counts the word in the whole corpus, and may be 0.

    Examples
    --------
    >>> corpus = Corpus.from_sentences([["cats", "eat", "rats"], ["rats", "fear", "cats"]])
    >>> concordance(corpus, "Cats", like="dogs fear ___").left.tolist()
    ['rats fear', '']
    """
    if not isinstance(corpus, Corpus):
        raise TypeError(
            f"concordance needs a Corpus first, not a {type(corpus).__name__}. "
            "Make one with read_corpus(path) or Corpus.from_sentences(lists_of_words)."
        )
    if not isinstance(word, str):
        raise TypeError(f"Give one word as a string, not a {type(word).__name__}.")
    for name, value in (("n", 1 if n is None else n), ("width", width)):
        if not isinstance(value, Integral) or value < 1:
            raise ValueError(f"{name} must be a whole number of 1 or more, not {value!r}.")
    codes = {spelling: code for code, spelling in enumerate(corpus.types)}
    word = word if word in codes else corpus.preprocessing.normalise(word)
    if word not in codes and len(word.split()) != 1:
        raise ValueError(f"Give one word, not {word!r}. For its neighbours, use like='the ___ of'.")

    sentences, positions = _find(corpus, codes.get(word, -1))
    shared = np.zeros(len(sentences), dtype=np.int64)
    if like is not None:
        words, slot = corpus.preprocessing.query(like)
        for step, side in ((-1, words[:slot][::-1]), (1, words[slot + 1 :])):
            alike = np.arange(len(sentences))
            for distance, neighbour in enumerate(side, start=1):
                at = positions + step * distance
                alike = alike[(at[alike] >= 0) & (at[alike] < corpus.lengths[sentences[alike]])]
                found = corpus.tokens[corpus.starts[sentences[alike]] + at[alike]]
                alike = alike[found == codes.get(neighbour, -1)]
                shared[alike] += 1
    chosen = np.lexsort((np.random.default_rng(seed).random(len(shared)), -shared))[:n]
    chosen = chosen[np.lexsort((chosen, -shared[chosen]))]

    hits = corpus.select(sentences[chosen])
    places = zip(hits, positions[chosen].tolist(), strict=True)
    lines = [(" ".join(s[:i][-width:]), word, " ".join(s[i + 1 :][:width])) for s, i in places]
    table = pd.DataFrame(lines, columns=_COLUMNS[:3], dtype=str)
    table = table.assign(group=hits.groups, document=hits.documents, sentence=sentences[chosen])
    table.attrs["occurrences"] = len(sentences)
    return table


def _find(corpus: Corpus, code: int) -> tuple[np.ndarray, np.ndarray]:
    """The sentence and the position of each occurrence of a type."""
    found = [np.empty((2, 0), dtype=np.int64)]
    for run, indices, positions in blocks(corpus.starts, corpus.lengths):
        hits = np.flatnonzero(corpus.tokens[indices] == code)
        within = np.searchsorted(np.cumsum(corpus.lengths[run]), hits, side="right")
        found.append(np.stack([run.start + within, positions[hits]]))
    sentences, positions = np.concatenate(found, axis=1)
    return sentences, positions
