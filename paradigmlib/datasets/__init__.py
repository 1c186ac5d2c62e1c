"""The book's named data sets: finding or downloading them, and the corpora made from them.

Wherever a function takes a `source`, it is "real" or "sample", as `resolve` returns it.
"""

from corpusio.downloads import DataUnavailableError
from paradigmlib.datasets._catalogue import available, catalogue, data_key, fetch, resolve
from paradigmlib.datasets._corpora import (
    book_corpus,
    book_splits,
    tagger,
    topic_corpus,
    treebank,
    treebank_files,
    unseen_corpus,
)
from paradigmlib.datasets._everyday import (
    STOCK_NAMES,
    cloze_norms,
    everyday,
    tatoeba,
)

__all__ = [
    "STOCK_NAMES",
    "DataUnavailableError",
    "available",
    "book_corpus",
    "book_splits",
    "catalogue",
    "cloze_norms",
    "data_key",
    "everyday",
    "fetch",
    "resolve",
    "tagger",
    "tatoeba",
    "topic_corpus",
    "treebank",
    "treebank_files",
    "unseen_corpus",
]
