"""Is a grouping of words syntactic or topical? The measures, baselines, intervals and a reading."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse, stats

from paradigmlib._checks import require_type, require_whole
from paradigmlib.corpus import Corpus
from paradigmlib.corpus.numbering import neighbours, places
from paradigmlib.partitions.measures import count_cube, count_entropy, cube_information
from paradigmlib.partitions.partition import Partition, refuse_blank_words, shares_of
from paradigmlib.partitions.sequences import Label, encode, first_few, require

__all__ = ["Diagnosis", "diagnose"]

_MOST_CATEGORIES, _MOST_TOPICS = 100, 12
_LEAST_TOKENS, _LEAST_SENTENCES, _LEAST_NAMED = 1_000, 50, 50
_LEAST_DOCUMENTS = 20  # to resample by document unasked
_PASSAGE = 20  # sentences
_FIRST_BAND, _BAND_GROWTH = 8, 1.5  # words of like frequency, by rank
_MU = 0.5  # Bailly and Gábor's line between syntactic splits and others
_MINOR = 0.1  # order is a side effect of a topical grouping if it is under this share of topic
_TOPICAL = 3  # the ratio of topic to neighbours above which a split of a word class is topical
_TOPICAL_FEW = 2  # the same for a few words, whose set phrases add to what neighbours tell
_CLASSES = 12  # learned from the text, as the full partition in which a grouping is judged
_MEASURES = ["information", "order-free", "order", "topic", "neighbours", "coherence"]
_VOICE = 12  # tokens of each word in the measure of coherence
_FEW_WORDS = 20
_EXAMPLE = "{'noun': ['cats', 'rats'], 'verb': ['eat', 'fear']}"
_OPENINGS = {
    "inconclusive": "The evidence is too thin for a verdict.",
    "syntactic": "This grouping is syntactic.",
    "topical": "This grouping is topical.",
    "mixed": "This grouping mixes syntax and topic.",
    "neither": "This text gives no evidence that the grouping is either syntactic or topical.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What `diagnose` found.

    Attributes
    ----------
    verdict
        "syntactic", "topical", "mixed", "neither", "inconclusive" (too few words in the
        grouping) or "too little text".
    reading
        The verdict and its reasons, in plain language.
    table
        In nats per 3-gram. The rows are `information` (I_L); its two parts, `order-free` (I_L̄)
        and `order`; `topic`, three times the mutual information between a word's category and its
        context; `neighbours`, three times that between its category and the word class of a word
        next to it, among words of like frequency; and `coherence`, the same on at most 12 tokens
        of each word, so that no frequent word speaks for its category, less its value when each
        sentence is jumbled. The columns are the `observed` value; its mean once the categories are
        `shuffled` among the tokens of words of like frequency; the `excess` of the first over the
        second, with a 95% interval from `low` to `high`, which takes the word classes as given;
        and the excess that `random` groupings pass one time in forty. With too little text, all
        but `observed` are NaN.
    partition
        The grouping as it was tested, over all the words of the text.
    context
        What stood for topics: "groups", "documents" or "passages".
    by
        What was resampled: "sentence" or "document".
    share
        The share of the tokens that the grouping names.
    missing
        The words of the grouping that the text lacks.
    """

    verdict: str
    reading: str
    table: pd.DataFrame
    partition: Partition
    context: str
    by: str
    share: float
    missing: tuple[str, ...]

    def __repr__(self) -> str:
        return f"{self.reading}\n\n{self.table.round(4)}"


def diagnose(
    corpus: Corpus,
    grouping: Partition | Mapping[Label, Iterable[str]],
    *,
    by: str | None = None,
    resamples: int = 100,
    seed: int = 0,
) -> Diagnosis:
    """Ask whether a grouping of words tells of their order, of their topic, of both or of neither.

    One class against all other words has almost no order of its own. So the grouping is judged
    within a full partition: up to twelve word classes, which `learn_categories` finds in the text.
    It tells of order if the words of a category have like classes as neighbours, or if its own
    categories follow one another in an order.

    A measure counts if its interval is above the value for shuffled text, and it beats random
    groupings, which give the same categories to other words of like frequency. Topic must also be
    over half of what the grouping says about neighbours (Bailly and Gábor's μ = 0.5), since genres
    differ a little in every part of speech. A grouping that tells of order alone is syntactic.

    The words of a subject are mostly nouns, and have the neighbours of nouns. So a grouping that
    tells of topic is taken as a split of the word classes. It is topical if, overall or among words
    of one class, it says over three times as much about topic as about neighbours (twice, for
    a few words), and if the order of its own categories is under a tenth of its topic. Otherwise
    it is mixed.

    A grouping of a few words can fail against random ones however good it is: those of like
    frequency to *the* are other function words, each as orderly. If such a failure would decide
    the verdict, and the grouping has under 20 words in effect (the exponential of the entropy of
    their frequencies), the verdict is "inconclusive".

    Parameters
    ----------
    corpus
        Other text than any from which the grouping was derived. Its groups stand for topics. If
        it has only one, its documents do; or passages of 20 sentences, if there is one document
        or they are shorter than that. The time taken grows with tokens times `resamples`.
    grouping
        A partition, or each category's words. The words that it leaves out make one more
        category. A word in several categories has one drawn for each occurrence, by its shares.
    by
        Whether intervals come from resampling by "sentence" or by "document". The default is by
        document if there are 20 or more, and two in every group.
    resamples, seed
        The number of shuffles, of random groupings and of resamples.

    Examples
    --------
    >>> corpus = Corpus.from_sentences([["cats", "eat", "rats"], ["rats", "fear", "cats"]])
    >>> diagnose(corpus, {"verb": ["eat", "fear"]}).verdict
    'too little text'
    """
    require_type(Corpus, corpus)
    require_whole(40, resamples=resamples)
    given, corpus = corpus, corpus.select(corpus.lengths > 0)
    if corpus.n_tokens < 3:
        raise ValueError("The text has fewer than three words, so there is nothing to measure.")
    words, tokens, lengths = encode(corpus)
    partition, named, missing = _complete(grouping, words, corpus)
    shares, k, counts = partition._rows_for(words), len(partition.categories), np.bincount(tokens)
    context, contexts = _contexts(corpus)
    by, units, strata = _units(corpus, by, grouped=context == "groups")
    units = np.repeat(units, lengths)
    classes = _word_classes(given, seed)._rows_for(words).indices[tokens].astype(np.int64)
    bands = _bands(counts)
    random = np.random.default_rng(seed)
    heard = pd.Series(random.random(len(tokens))).groupby(tokens).rank() <= _VOICE
    jumbled = np.lexsort((random.random(len(tokens)), places(lengths)[0]))
    mates = neighbours(classes[jumbled], lengths, _CLASSES)[:, np.argsort(jumbled)]
    sides = neighbours(classes, lengths, _CLASSES)  # a sentence's edge is one more class
    around = np.vstack([np.repeat(contexts, lengths), sides, mates, bands[tokens], heard])

    categories = _categorise(shares, tokens, random)
    table = pd.DataFrame(
        {"observed": _measure(categories, around, k)}, index=pd.Index(_MEASURES, name="measure")
    ).reindex(columns=["observed", "shuffled", "excess", "low", "high", "random"])
    occurrences = int(counts[named].sum())
    share = occurrences / len(tokens)
    if len(tokens) < _LEAST_TOKENS or len(corpus) < _LEAST_SENTENCES or occurrences < _LEAST_NAMED:
        verdict = "too little text"
        reading = (
            f"There is too little text to tell: {len(tokens):,} tokens in {len(corpus):,} "
            f"sentences, of which the grouping names {occurrences:,} tokens. A verdict needs at "
            f"least {_LEAST_TOKENS:,}, {_LEAST_SENTENCES} and {_LEAST_NAMED}."
        )
    else:
        shuffles, arbitraries, halves = np.empty((3, resamples, len(table)))
        for i in range(resamples):
            swapped, kept = _dealt(bands, random)[tokens], _half(strata, random)[units]
            arbitraries[i] = _measure(_categorise(shares, swapped, random), around, k)
            shuffles[i] = _measure(categories[_dealt(bands[tokens], random)], around, k)
            halves[i] = _measure(categories[kept], around[:, kept], k)
        freedom = min(resamples - 1, len(strata) - len(set(strata.tolist())))
        margin = stats.t.ppf(0.975, freedom) * halves.std(axis=0, ddof=1)
        table["shuffled"] = chance = shuffles.mean(axis=0)
        table["excess"] = table["observed"] - chance
        table["low"], table["high"] = table["excess"] - margin, table["excess"] + margin
        table["random"] = np.quantile(arbitraries, 0.975, axis=0, method="higher") - chance
        within = _within(classes, categories, around, random)
        verdict, reading = _read(table, within, np.exp(count_entropy(counts[named])))
        if context != "groups":
            reading += f" The text has no groups to compare, so its {context} stand for topics."
    if share < 0.995:
        reading += f" The grouping names {share:.1%} of the tokens; the rest count as one category."
    return Diagnosis(
        verdict, reading + _lacks(missing), table, partition, context, by, share, missing
    )


def _complete(
    grouping: Partition | Mapping[Label, Iterable[str]], words: tuple[str, ...], corpus: Corpus
) -> tuple[Partition, np.ndarray, tuple[str, ...]]:
    """The grouping over all of `words`; which of them it names; and the words that they lack."""
    given = grouping.groups if isinstance(grouping, Partition) else grouping
    if not isinstance(given, Mapping) or not all(isinstance(m, Iterable) for m in given.values()):
        raise TypeError(f"A grouping is a Partition, or each category's words, as in {_EXAMPLE}.")
    place, normalise = {word: i for i, word in enumerate(words)}, corpus.preprocessing.normalise
    entries, lacking = [], []
    for category, members in given.items():
        typed = shares_of(members)
        refuse_blank_words(typed)
        spelt = {w if w in place else normalise(str(w)): share for w, share in typed.items()}
        found = sorted(spelt.keys() & place.keys(), key=place.__getitem__)
        entries += [(word, category, spelt[word]) for word in found if spelt[word]]
        lacking += [word for word in spelt if word not in place]
    named, missing = {word for word, *_ in entries}, tuple(dict.fromkeys(lacking))
    advice = f"Give each category's words, as in {_EXAMPLE}"
    if not named:
        raise ValueError(f"No word of the grouping is in the text.{_lacks(missing)} {advice}.")
    rest = "other"
    while rest in given:
        rest += "*"
    entries += [(word, rest, 1) for word in words if word not in named]
    partition = Partition._from_entries(entries, counts=True)
    if len(partition.categories) < 2:
        raise ValueError("The grouping has all the words in one category, which says nothing.")
    require(
        len(partition.categories),
        _MOST_CATEGORIES,
        what="This grouping",
        unit="categories",
        advice=f"{advice}, and merge small categories.",
    )
    return partition, np.array([word in named for word in words]), missing


def _lacks(missing: tuple[str, ...]) -> str:
    return f" The text lacks {first_few(missing)}." if missing else ""


def _contexts(corpus: Corpus) -> tuple[str, np.ndarray]:
    """What stands for topics, and each sentence's number under it."""
    choices = (("groups", corpus.groups, 2), ("documents", corpus.documents, _PASSAGE))
    for name, labels, least in choices:
        codes, distinct = pd.factorize(labels)
        if len(distinct) > 1 and len(corpus) >= least * len(distinct):
            return name, codes
    return "passages", np.arange(len(corpus)) // _PASSAGE


def _units(corpus: Corpus, by: str | None, *, grouped: bool) -> tuple[str, np.ndarray, np.ndarray]:
    """What is resampled, each sentence's unit, and each unit's group."""
    if by not in (None, "sentence", "document"):
        raise ValueError(f"by={by!r} is unknown. Use 'sentence' or 'document'.")
    groups, documents = pd.factorize(corpus.groups)[0], pd.factorize(corpus.documents)[0]
    if not grouped:
        groups[:] = 0
    strata = groups[np.unique(documents, return_index=True)[1]]
    possible = np.bincount(strata, minlength=groups.max() + 1).min() >= 2
    if by == "document" and not possible:
        raise ValueError(
            "Resampling by document needs two documents or more in every group. Use by='sentence'."
        )
    if by == "document" or (by is None and possible and len(strata) >= _LEAST_DOCUMENTS):
        return "document", documents, strata
    return "sentence", np.arange(len(corpus)), groups


@lru_cache(maxsize=2)
def _word_classes(corpus: Corpus, seed: int) -> Partition:
    """The full partition. It is kept, as one text is often asked about many groupings."""
    from paradigmlib.partitions.learning import learn_categories  # brings in numba, which is slow

    size = min(_CLASSES, corpus.report.types)
    topics = Partition.by_group(corpus) if 1 < len(corpus.report.groups) <= _MOST_TOPICS else None
    with warnings.catch_warnings(action="ignore"):  # fewer classes will do
        return learn_categories(corpus, size, seed=seed, context=topics)


def _measure(categories: np.ndarray, around: np.ndarray, k: int) -> np.ndarray:
    """A column of the table, from each token's category (0 to k - 1) and its column of `around`.

    That holds its context; the classes on either side of it, as written and in a jumbled sentence;
    its band of frequency; and whether it is one of the few tokens that speak for its word.
    """
    context, *sides, band, heard = around
    cube = count_cube(np.lib.stride_tricks.sliding_window_view(categories, 3).T, (k, k, k))
    whole, order_free = cube_information(cube), cube_information(cube, shuffled=True)
    topic = _shared(categories, context, np.zeros_like(band))
    beside = np.mean([_shared(categories, side, band) for side in sides[:2]])
    few = np.flatnonzero(heard)
    told = [_shared(categories[few], side[few], band[few]) for side in sides]
    measures = np.array([whole, order_free, whole - order_free, topic, beside]).clip(min=0)
    return np.append(measures, np.mean(told[:2]) - np.mean(told[2:]))


def _shared(first: np.ndarray, second: np.ndarray, given: np.ndarray) -> float:
    """The mutual information of two labels of the tokens, given a third; tripled, for a 3-gram."""
    shape = (given.max() + 1, first.max() + 1, second.max() + 1)
    table = count_cube([given, first, second], shape)
    apart = count_entropy(table.sum(axis=1)) + count_entropy(table.sum(axis=2))
    return 3 * (apart - count_entropy(table) - count_entropy(table.sum(axis=(1, 2))))


def _within(
    classes: np.ndarray, categories: np.ndarray, around: np.ndarray, random: np.random.Generator
) -> tuple[float, float]:
    """The excess of topic and of neighbours among the tokens of one word class."""
    draws = [categories, *(categories[_dealt(classes, random)] for _ in range(20))]
    observed, *chance = np.array([[_shared(c, row, classes) for row in around[:3]] for c in draws])
    topic, before, after = observed - np.mean(chance, axis=0)
    return topic, (before + after) / 2


def _categorise(
    shares: sparse.csr_array, tokens: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """A category for each token, drawn from its word's row of `shares`."""
    categories = shares.indices[shares.indptr[:-1]].astype(np.int64)[tokens]
    divided = np.flatnonzero((np.diff(shares.indptr) > 1)[tokens])
    words = tokens[divided]
    # Rows sum to 1, so row w occupies the stretch from w to w + 1 of the running total.
    entries = np.searchsorted(np.cumsum(shares.data), words + random.random(len(words)))
    entries = entries.clip(shares.indptr[words], shares.indptr[words + 1] - 1)
    categories[divided] = shares.indices[entries]
    return categories


def _bands(counts: np.ndarray) -> np.ndarray:
    """Each word's band of like frequency, within which a random grouping swaps it."""
    edges = [_FIRST_BAND]
    while edges[-1] * _BAND_GROWTH < len(counts):
        edges.append(int(edges[-1] * _BAND_GROWTH))
    return np.searchsorted(edges[:-1], stats.rankdata(-counts, "ordinal"))


def _dealt(labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A random permutation that moves each item only to the place of one with the same label."""
    small, order = labels.astype(np.int8), random.permutation(len(labels))  # bytes sort fastest
    dealt = np.empty_like(order)
    dealt[np.argsort(small, kind="stable")] = order[np.argsort(small[order], kind="stable")]
    return dealt


def _half(strata: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A mask that keeps half of the units of each stratum.

    An estimate varies between such halves as much as it would between whole new samples. A
    bootstrap would repeat units, and a repeated passage looks like structure to an entropy.
    """
    order = np.lexsort((random.random(len(strata)), strata))
    kept = np.zeros(len(strata), dtype=bool)
    kept[order[random.integers(2) :: 2]] = True
    return kept


def _read(table: pd.DataFrame, within: tuple[float, float], words: float) -> tuple[str, str]:
    """The verdict and its reasons, for a grouping that rests on so many words in effect."""
    excess = table["excess"]
    real, rare = table["low"] > 0, excess > table["random"]
    strong = real & rare
    major = excess["topic"] > _MU * excess["neighbours"]
    line = _TOPICAL_FEW if words < _FEW_WORDS else _TOPICAL
    leans = within[0] > line * within[1] or excess["topic"] > line * excess["neighbours"]
    by_topic = leans and excess["order"] < _MINOR * excess["topic"]

    def judged(counts: pd.Series) -> str:
        if counts["topic"] and major:
            return "topical" if by_topic else "mixed"
        return "syntactic" if counts["coherence"] or counts["order"] else "neither"

    # Any few words have habits of their own, so a few that fail to beat random ones prove nothing.
    thin = words < _FEW_WORDS and judged(strong) != judged(real | rare)
    verdict = "inconclusive" if thin else judged(strong)
    sentences = [_OPENINGS[verdict]]
    order = "order" if strong["order"] and not strong["coherence"] else "coherence"
    for name, subject in ((order, "word order"), ("topic", "topic")):
        value, low, high = table[["excess", "low", "high"]].loc[[name]].to_numpy(float)[0]
        digits = min(6, max(2, math.ceil(-math.log10(max(high - value, 1e-6))) + 1))
        amount = f"{value:z.{digits}f} nats, 95% interval {low:z.{digits}f} to {high:z.{digits}f}"
        if strong[name]:
            finding = f"more about {subject} than random groupings do ({amount})"
        elif real[name]:
            finding = f"something about {subject} ({amount}), but random groupings can say as much"
        else:
            finding = f"nothing about {subject} that chance cannot explain ({amount})"
        sentences.append(f"It says {finding}.")
    if strong["topic"] and not major:
        sentences.append(
            "Topic is a side effect: it is under half of what the grouping says about its "
            "neighbours, which is as much as Bailly and Gábor allow a syntactic split."
        )
    elif verdict in ("topical", "mixed"):
        sentences.append(
            f"Among words of one class, it says {within[0]:z.2g} nats about topic and "
            f"{within[1]:z.2g} about their neighbours."
        )
    if thin:
        sentences.append(
            f"Weighed by frequency, it rests on about {words:.0f} words. Any few words have habits "
            "of their own, so the comparison with random groupings is weak, and more text will "
            "not mend that. Add more words to each category."
        )
    return verdict, " ".join(sentences)
