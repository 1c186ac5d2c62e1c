"""Penn Treebank tags for lower-cased English, from taggers that need no download."""

import json
import random
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from paradigmlib.cache import cached_folder

Tagger = Callable[[Iterable[list[str]]], list[list[str]]]

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' \" ( ) -LRB- -RRB- HYPH NFP",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_UNIVERSAL = {penn: tag for tag, penns in _PENN_TAGS.items() for penn in penns.split()}
_PLAIN_QUOTES = {"``": '"', "''": '"'}


def universal(penn_tag: str) -> str:
    """The universal part of speech (UPOS) nearest to a Penn tag, or "X".

    Penn tags do not tell *be* and *have* from other verbs, nor subordinating conjunctions from
    prepositions, so those come out as VERB and ADP.

    >>> universal("NNS")
    'NOUN'
    """
    return _UNIVERSAL.get(penn_tag, "X")


def perceptron_tagger(tagged: Callable[[], list[Any]], key: Any, code: Iterable[Any]) -> Tagger:
    """NLTK's perceptron, trained on the sentences of (word, tag) that `tagged` gives.

    It is cached, under the `key` and `code` that identify those sentences.
    """
    from nltk.tag.perceptron import PerceptronTagger

    def train(folder: Path) -> None:
        sentences, perceptron, state = tagged(), PerceptronTagger(load=False), random.getstate()
        random.seed(0)  # NLTK shuffles with the global generator
        try:
            perceptron.train(sentences, nr_iter=3)
        finally:
            random.setstate(state)
        (folder / "tagger.json").write_text(json.dumps(perceptron.encode_json_obj()))

    stored = cached_folder("taggers", key, train, [__name__, "nltk", *code]) / "tagger.json"
    return _over_sentences(PerceptronTagger.decode_json_obj(json.loads(stored.read_bytes())).tag)


def textblob_tagger() -> Tagger:
    """textblob's tagger, which gives each word its usual tag in Brill's lexicon."""
    from textblob.en import parser

    usual = {word: tags[0] for word, tags in brill_lexicon().items()}
    return _over_sentences(lambda words: parser.find_tags(words, lexicon=usual))


@cache
def brill_lexicon() -> dict[str, list[str]]:
    """Each word of textblob's lexicon, lower-cased, with the tags of all its capitalisations.

    The first tag is that of the lower-case spelling, if there is one.
    """
    from textblob.en import lexicon

    tags: dict[str, list[str]] = {"i": ["PRP"]}  # the one word whose capital is its usual form
    for word, tag in sorted(lexicon.items(), key=lambda item: item[0] != item[0].lower()):
        tags.setdefault(word.lower(), []).extend(tag.split("|"))
    return tags


def _over_sentences(tag_one: Callable[[list[str]], Any]) -> Tagger:
    def tag(sentences: Iterable[list[str]]) -> list[list[str]]:
        plain = ([_PLAIN_QUOTES.get(word, word) for word in words] for words in sentences)
        return [[tag for _, tag in tag_one(words)] for words in plain]

    return tag
