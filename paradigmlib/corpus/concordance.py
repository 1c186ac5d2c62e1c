"""Concordance lines: a word as writers used it, with the words on either side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradigmlib._checks import require_whole
from paradigmlib.corpus.patterns import follow, occurrences, parse
from paradigmlib.corpus.sentences import Corpus


def concordance(
    corpus: Corpus,
    word: str | Sequence[str],
    *,
    n: int | None = 10,
    width: int = 6,
    like: str | Sequence[str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find a word or a frame in a corpus, and show it in its sentences.

    Parameters
    ----------
    word
        One word, a wildcard such as ``open*``, or a frame such as ``a * of ___``, whose fillers are
        shown: see `fillers`. A spelling that the corpus lacks is normalised as the corpus was.
    n, seed
        How many lines to draw at random; None gives all.
    width
        The most words to show on each side. A line never leaves its sentence.
    like
        A query or frame. The lines that share the longest run of words with it, next to the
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
    require_whole(1, n=1 if n is None else n, width=width)
    sentences, positions = occurrences(corpus, word)
    shared = np.zeros(len(sentences), dtype=np.int64)
    if like is not None:
        items, slot = parse(corpus, like)
        at, after = corpus.starts[sentences] + positions, corpus.lengths[sentences] - positions - 1
        shared += follow(corpus, items[:slot][::-1], at, positions, -1)
        shared += follow(corpus, items[slot + 1 :], at, after, 1)
    chosen = np.lexsort((np.random.default_rng(seed).random(len(shared)), -shared))[:n]
    chosen = chosen[np.lexsort((chosen, -shared[chosen]))]

    hits = corpus.select(sentences[chosen])
    places = zip(hits, positions[chosen].tolist(), strict=True)
    lines = [(" ".join(s[:i][-width:]), s[i], " ".join(s[i + 1 :][:width])) for s, i in places]
    table = pd.DataFrame(lines, columns=["left", "word", "right"], dtype=str)
    table = table.assign(group=hits.groups, document=hits.documents, sentence=sentences[chosen])
    table.attrs["occurrences"] = len(sentences)
    return table
