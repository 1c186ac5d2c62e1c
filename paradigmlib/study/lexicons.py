"""The two lexicons against which the book checks parts of speech."""

import csv
from pathlib import Path

import pandas as pd

from paradigmlib import datasets
from paradigmlib.cache import cached_folder
from paradigmlib.corpus import PAPER, tagging
from paradigmlib.paradigms.lexicon import Lexicon

_STRICT_SHARE = 0.1

# DBnary's names for Wiktionary's headings, as in the paper's Table 3. Other headings get none.
_AS_HEADED = """Noun Verb Adjective Adverb Article Determiner Pronoun Conjunction Preposition
    Postposition Particle Interjection Symbol Prefix Suffix Infix Numeral"""
_FROM_HEADING = {heading: heading.lower() for heading in _AS_HEADED.split()} | {
    "Proper noun": "properNoun",
    "Number": "numeral",
    "Phrase": "phraseologicalUnit",
}
_FROM_UNIVERSAL = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "verb",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "properNoun",
    "SYM": "symbol",
    "VERB": "verb",
}


def book_lexicons(source: str) -> dict[str, Lexicon]:
    """The "lenient" lexicon, with DBnary's names for tags, and the "strict" one, with UPOS.

    With the "real" source, the lenient one has every part of speech that Wiktionary lists for a
    word, and the strict one those that make up a tenth of its uses in the English treebank. With
    the "sample" both are automatic: the tags that textblob gives any capitalisation of the word,
    and the one that it gives the word itself. Only the strict lexicons have punctuation.
    """

    def build(folder: Path) -> None:
        for name, lexicon in (_real() if source == "real" else _automatic()).items():
            lexicon.normalised(PAPER).save(folder / name)

    key = datasets.data_key(source, "wiktionary", "ewt")
    code = [__name__, Lexicon, type(PAPER), tagging, "textblob", "paradigmlib.datasets._corpora"]
    folder = cached_folder("lexicons", key, build, code)
    return {name: Lexicon.load(folder / name) for name in ("lenient", "strict")}


def _real() -> dict[str, Lexicon]:
    rows = pd.read_table(datasets.fetch("wiktionary")[0], quoting=csv.QUOTE_NONE, na_filter=False)
    entries = {
        word: [_FROM_HEADING[heading] for heading in tags.split("|") if heading in _FROM_HEADING]
        for word, tags in rows.to_numpy()
    }
    treebank = datasets.treebank("english")
    return {
        "lenient": Lexicon(entries, "Wiktionary"),
        "strict": Lexicon.from_corpus(treebank, min_share=_STRICT_SHARE, name="EWT treebank"),
    }


def _automatic() -> dict[str, Lexicon]:
    entries = {w: list(map(tagging.universal, tags)) for w, tags in tagging.brill_lexicon().items()}
    lenient = {
        word: [_FROM_UNIVERSAL[tag] for tag in tags if tag in _FROM_UNIVERSAL]
        for word, tags in entries.items()
    }
    return {
        "lenient": Lexicon(lenient, "textblob (automatic, any capitalisation)"),
        "strict": Lexicon({w: tags[0] for w, tags in entries.items()}, "textblob (automatic)"),
    }
