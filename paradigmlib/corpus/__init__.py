"""Files to sentences: readers, segmenting, vocabulary and splits."""

from paradigmlib.corpus.building import Document, build_corpus
from paradigmlib.corpus.preprocessing import BLANK, PAPER, Preprocessing
from paradigmlib.corpus.reading import read_corpus, read_documents
from paradigmlib.corpus.report import Report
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
