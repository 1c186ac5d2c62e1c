"""What every ready-made English calibration is made from: sentences, and the classes of words."""

import csv
import re
from collections import Counter, defaultdict
from functools import cache

import pandas as pd
from textblob.en import lexicon as brill

from paradigmlib import Corpus, datasets, read_corpus
from paradigmlib.paradigms import count_tags
from paradigmlib.paradigms.classes import class_name

Counts = Counter[tuple[str, str]]

_AUTOMATIC = ("tatoeba", "cloze", "fiction")  # the sources that have no gold tags
_PENN = {tag for tag in [*brill.values(), "ADD", "AFX"] if class_name(tag) != tag}  # no NN|JJ
_RARE = 20  # uses in the treebank and Brill's lexicon, below which a word's tags are chancy
_WEIGHT = 8  # uses that Tatoeba adds to such a word, at most
_READ = 16  # sentences of Tatoeba that are tagged for it
_FORMS = [  # an ending, and the tags that each part of speech has with it, the likeliest first
    ("ing$", {"Verb": "VBG", "Noun": "NN", "Adjective": "JJ"}),
    ("[^e]ed$", {"Verb": "VBN VBD", "Adjective": "JJ"}),
    ("[^isu]s$", {"Noun": "NNS", "Verb": "VBZ"}),
    ("ly$", {"Adverb": "RB", "Adjective": "JJ", "Noun": "NN"}),
    ("(ous|ic|al|ive|ble|ful|less|ish)$", {"Adjective": "JJ", "Noun": "NN", "Verb": "VB VBP"}),
    ("", {"Noun": "NN", "Adjective": "JJ", "Verb": "VB VBP", "Adverb": "RB"}),
]


@cache
def wiktionary() -> dict[str, list[str]]:
    """The Penn tags that a word's parts of speech and its ending allow."""
    rows = pd.read_table(datasets.fetch("wiktionary")[0], quoting=csv.QUOTE_NONE, na_filter=False)
    entries, allowed = dict(rows.to_numpy()), {}
    for word, headings in entries.items():
        form = next(form for ending, form in _FORMS if re.search(ending, word))
        inflects = any(w in entries for w in (f"{word}s", f"{word}es", f"{word[:-1]}ies"))
        if form.get("Verb") == "VB VBP" and not inflects:  # such as *overslept*
            form = form | {"Verb": "VBN VBD"}
        allowed[word] = " ".join(form[h] for h in form if h in headings.split("|")).split()
    return allowed


@cache
def listed() -> Counts:
    """The tags of the treebank's training part, and of Brill's lexicon.

    An entry there adds two, or one if it has a capital, which it may owe to starting a sentence.
    """
    path = datasets.treebank_files("english")["train"]
    counts = count_tags(read_corpus(path, tag_column="xpos", lowercase=False))
    counts.update({(word, tag): 1 + word.islower() for word, tag in brill.items() if tag in _PENN})
    return counts


def by_word(counts: Counts) -> defaultdict[str, Counter[str]]:
    words: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in counts.items():
        words[word][tag] = count
    return words


@cache
def possible(word: str) -> set[str]:
    """The tags that a guess may have. A past form such as *fell* gets no rare noun's."""
    known = {tag for tag in _PENN if (word, tag) in listed()}
    if known & {"VBD", "VBN"} and not known & {"VB", "VBP", "NN"}:
        return known | {"VBD", "VBN"}
    return known | set(wiktionary().get(word, []))


def tatoeba_tags() -> Counts:
    """The perceptron's possible guesses for the rare words of Tatoeba's training sentences."""
    known, met = by_word(listed()), Counter[str]()
    text, chosen = datasets.tatoeba(lowercase=False), []
    for words in text.select(text.groups == "training"):
        rare = [w for w in words[1:] if known[w].total() < _RARE and met[w] < _READ]
        met.update(rare)
        chosen += [words] * bool(rare)
    counts = Counts()
    guessed = datasets.tagger("real")([word.lower() for word in words] for words in chosen)
    for words, tags in zip(chosen, guessed, strict=True):
        for before, word, tag in zip(words, words[1:], tags[1:], strict=False):
            if word not in met:
                continue
            if word.istitle() and before[-1].isalnum() and not known[word]:
                counts[word, "NNP"] += 1
            elif word.islower() and tag in possible(word):
                counts[word, tag] += 1
    return counts


@cache
def tag_counts() -> Counts:
    """How often each word has each tag: as listed, then in Tatoeba, and else by Wiktionary."""
    counts = listed().copy()
    for word, tags in by_word(tatoeba_tags()).items():
        for tag, count in tags.items():
            if (share := count / tags.total()) >= 0.2:  # the perceptron errs
                counts[word, tag] += min(count, round(_WEIGHT * share))
    known = {word.lower() for word, _ in counts}
    counts.update((w, tags[0]) for w, tags in wiktionary().items() if tags and w not in known)
    counts.update((str(number), "CD") for number in range(2_100))
    return counts


@cache
def material() -> tuple[Corpus, Counts]:
    """The calibration sentences, and the `tag_counts` that they do not hold themselves.

    An automatic tag that its word cannot have gives way to the word's commonest.
    """
    text, known = datasets.everyday("calibration"), by_word(tag_counts())

    def checked(word: str, tag: str) -> str:
        wrong = word.islower() and known[word] and tag not in possible(word)
        return known[word].most_common(1)[0][0] if wrong else tag

    tags = [
        list(map(checked, words, tags)) if group in _AUTOMATIC else tags
        for words, tags, group in zip(text, text.tags or [], text.groups, strict=True)
    ]
    labels = text.groups, text.documents, tags
    text = Corpus.from_sentences(text, *labels, preprocessing=text.preprocessing)
    return text, tag_counts() - count_tags(text)
