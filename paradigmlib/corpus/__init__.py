"""Corpora: sentences, their vocabulary and their splits. `corpusio` turns files into words."""

from corpusio.documents import Document
from corpusio.preprocessing import BLANK, PAPER, Preprocessing
from corpusio.reading import read_documents
from corpusio.report import Report
from paradigmlib.corpus.reading import build_corpus, read_corpus
from paradigmlib.corpus.sentences import Corpus, Splits
from paradigmlib.corpus.vocabulary import UNKNOWN, Vocabulary

__all__ = [
    "BLANK",
    "PAPER",
    "UNKNOWN",
    "Corpus",
    "Document",
    "Preprocessing",
    "Report",
    "Splits",
    "Vocabulary",
    "build_corpus",
    "read_corpus",
    "read_documents",
]
