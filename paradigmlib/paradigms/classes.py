"""Word classes: which a word can have, how probable each is in a slot, and which share a threshold.

Grammar chooses a slot's class, and context chooses among its members. A class's probability in a
slot is the sum over words of p(word | context) p(class | word).
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from paradigmlib.corpus import Corpus, Vocabulary
from paradigmlib.models import LanguageModel
from paradigmlib.paradigms.thresholds import best_columns

TagCounts = Mapping[tuple[str, str], int]

FITTING_SHARE = 0.1  # a word fits a slot if so much of its use is in the slot's classes
FEWEST_SLOTS = 40  # for a threshold of their own
_COMMON = 1 / 500  # a word that fills this share of all slots is far easier than its class
_VOTERS = 100
_MOST_CLASSES = 100  # a set of morphological tags may have a thousand

_UNIVERSAL = {
    "ADJ": "adjective",
    "ADP": "adposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}
_PENN_TAGS = {
    "singular noun": "NN",
    "plural noun": "NNS",
    "name": "NNP NNPS",
    "plain verb": "VB",
    "present verb without -s": "VBP",
    "present verb with -s": "VBZ",
    "past verb": "VBD",
    "past participle": "VBN",
    "verb in -ing": "VBG",
    "modal verb": "MD",
    "adjective": "JJ",
    "comparative adjective": "JJR",
    "superlative adjective": "JJS",
    "adverb": "RB RBR RBS",
    "particle": "RP",
    "preposition": "IN",
    "infinitive to": "TO",
    "determiner": "DT PDT",
    "pronoun": "PRP EX",
    "possessive pronoun": "PRP$",
    "possessive ending": "POS",
    "wh-word": "WDT WP WP$ WRB",
    "conjunction": "CC",
    "number": "CD",
    "interjection": "UH",
    "punctuation": ". , : `` '' \" ( ) -LRB- -RRB- HYPH NFP",
    "other": "ADD AFX FW GW LS SYM XX $ #",
}
_ENGLISH = _UNIVERSAL | {tag: name for name, tags in _PENN_TAGS.items() for tag in tags.split()}


def class_name(tag: str, language: str = "en") -> str:
    """Plain words for a universal tag, or for a Penn tag of English. Any other tag is its own name.

    >>> class_name("NNS"), class_name("VERB", "fi"), class_name("NN", "de")
    ('plural noun', 'verb', 'NN')
    """
    return (_ENGLISH if language == "en" else _UNIVERSAL).get(tag, tag)


def count_tags(corpus: Corpus) -> Counter[tuple[str, str]]:
    """How often a corpus gives each word each tag. It is empty if the corpus has no tags."""
    pairs = zip(chain.from_iterable(corpus), chain.from_iterable(corpus.tags or []), strict=False)
    return Counter(pair for pair in pairs if pair[1] != "_")  # CoNLL-U's mark for a missing tag


class WordClasses:
    """How often each word of a vocabulary has each class.

    Attributes
    ----------
    names : list of str
        The classes, commonest first.
    counts, shares : numpy.ndarray
        Shape (V, classes): the uses of each word, and p(class | word). A word that no tagged text
        has is all zeros. Row 0 is for the words outside the vocabulary.
    """

    def __init__(self, names: Sequence[str], counts: np.ndarray) -> None:
        self.names, self.counts = list(names), counts
        self.uses = counts.sum(axis=1)
        self.shares = np.divide(counts, self.uses.clip(1)[:, None], dtype=np.float32)

    @classmethod
    def from_tags(cls, model: LanguageModel, tags: TagCounts) -> "WordClasses":
        """Spell tagged words as a model does. *Walking* may take the classes of *walking*."""
        words, settings = model.vocabulary, model.preprocessing
        table = pd.DataFrame(
            {
                "column": words.encode(w if w in words else settings.normalise(w) for w, _ in tags),
                "class": [class_name(tag, settings.language) for _, tag in tags],
                "count": list(tags.values()),
            }
        )
        if settings.lowercase:  # a few pages on Apple should not make *apple* a name
            plain = {word for word, _ in tags if word.islower()}
            table.loc[[w not in plain and w.lower() in plain for w, _ in tags], "count"] //= 8
        names = table.groupby("class")["count"].sum().nlargest(_MOST_CLASSES).index
        table = table[table["class"].isin(names)]
        counts = np.zeros((len(words), len(names)), dtype=np.int32)
        cells = table["column"], names.get_indexer(pd.Index(table["class"]))
        np.add.at(counts, cells, table["count"])
        lowered = words.encode(word.lower() for word in words)
        unmet = ~counts.any(axis=1) & (lowered > 0)
        counts[unmet] = counts[lowered[unmet]]
        return cls(names.tolist(), counts)

    def probabilities(self, log_probs: np.ndarray) -> np.ndarray:
        """The probability of each class in one slot or several, among the words that have one."""
        mass = np.exp(log_probs) @ self.shares
        return mass / mass.sum(axis=-1, keepdims=True).clip(1e-30)

    @cached_property
    def pronouns(self) -> np.ndarray:
        """Which words are mostly pronouns. Rivals such as *we* and *you* share a slot thinly."""
        return self.shares @ np.isin(self.names, ["pronoun", "possessive pronoun"]) > 0.5

    @cached_property
    def prepositions(self) -> np.ndarray:
        """Which words are prepositions and little else, unlike *like*, *that* and *to*."""
        return self.shares @ np.isin(self.names, ["preposition", "adposition"]) > 0.75

    def likeliest(self, columns: np.ndarray, log_probs: np.ndarray) -> np.ndarray:
        """The class of some words in a slot: *walk* is a noun after *a*. None for no class.

        The slot's hundred likeliest words vote on its class, almost as equals. If each voted by its
        probability, a likely *close* would make itself an adjective in *Please ___ the window*.
        """
        voters = best_columns(log_probs, _VOTERS)
        votes = np.exp(log_probs[voters].astype(float) / 4) @ self.shares[voters]
        best = (self.shares[columns] * votes.clip(1e-30) ** 3).argmax(axis=1)
        return np.array([*self.names, None])[np.where(self.uses[columns] > 0, best, -1)]


def common_words(vocabulary: Vocabulary, corpus: Corpus) -> list[int]:
    """The columns of the words that fill enough of a corpus's slots to be judged apart."""
    common = corpus.counts() >= max(FEWEST_SLOTS, _COMMON * corpus.n_tokens)
    return vocabulary.columns(corpus)[common].tolist()


def class_bands(
    vocabulary: Vocabulary, slots: pd.DataFrame, classes: WordClasses | None, generous: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Name the band of words that share a threshold, for each column and each calibration slot.

    A word with slots enough is a band of its own. With tags, the others go by their commonest
    class, common words apart. With none they are halved by frequency, which in any language parts
    most function words from most content words. Bands with few slots are pooled. Generous sets
    judge no preposition alone: *of* would need a probability of 0.9.
    """
    column, size = slots["column"].to_numpy(), len(vocabulary)
    alone = np.bincount(column, minlength=size) >= max(FEWEST_SLOTS, _COMMON * len(column))
    alone[0] = False
    if classes is None:
        others = column[~alone[column] & (column > 0)]
        rare = np.arange(size) > (np.median(others) if len(others) else 0)
        rare[0] = True
        of_words = np.where(rare, "rare words", "other words").astype(object)
    else:
        of_words = np.array(classes.names, dtype=object)[classes.counts.argmax(axis=1)]
        common = np.isin(np.arange(size), slots.attrs.get("common", []))
        of_words[common] = "common " + of_words[common]
        of_words[classes.uses == 0] = "rare words"
        if generous:
            strict = pd.Index(of_words).isin(of_words[common & classes.prepositions])
            of_words[strict & ~classes.prepositions] = "common words"
            of_words[common & classes.pronouns] = "common pronoun"
            alone &= ~classes.prepositions
    of_words[alone] = [repr(vocabulary[i]) for i in np.flatnonzero(alone).tolist()]
    of_slots = of_words[column]
    if classes is not None:
        # Common words are easy: pooled with the other small bands, they would set their bar.
        sizes = pd.Series(of_slots).value_counts().reindex(of_words, fill_value=0)
        of_words[common & (sizes.to_numpy() < FEWEST_SLOTS)] = "common words"
        of_slots = of_words[column]
        # A word that only its own slot has tagged stands for those that no text has tagged.
        of_slots[classes.uses[column] <= 1] = "rare words"
        of_slots[column == 0] = slots["class"].astype(object).fillna("rare words")[column == 0]
        if generous and np.sum(of_slots == "rare words") < FEWEST_SLOTS:  # most are nouns
            noun = "singular noun" if "singular noun" in classes.names else "noun"
            of_words[of_words == "rare words"] = of_slots[of_slots == "rare words"] = noun

    bands = slots["score"].groupby(of_slots).agg(["size", "median"])
    own, rest = bands[bands["size"] >= FEWEST_SLOTS], "the rest"
    if len(own) and len(slots) - own["size"].sum() < FEWEST_SLOTS:
        rest = str(own["median"].idxmin())  # too few even so: they join the hardest band
    of_words[~pd.Index(of_words).isin(own.index)] = rest
    of_slots[~pd.Index(of_slots).isin(own.index)] = rest
    return of_words, of_slots
