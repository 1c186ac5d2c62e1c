"""The bundled model on the blanks that people ask about: a content word of an everyday sentence.

A word that the model cannot say is a miss. Each sentence gives one blank of each kind, if it can.
"""

import pandas as pd

from benchmarks.harness import Result
from paradigmlib import Corpus, datasets, english_sets, evaluate, read_corpus
from paradigmlib.paradigms import ConformalSets
from paradigmlib.paradigms.slots import read_blanks

KINDS = {
    "nouns": "NN NNS",
    "verbs": "VB VBD VBG VBN VBP VBZ",
    "adjectives": "JJ JJR JJS",
    "prepositions": "IN",
}
_KIND_OF = {tag: kind for kind, tags in KINDS.items() for tag in tags.split()}
_BE = "be am is are was were been being 'm 's 're ai"
AUXILIARIES = f"{_BE} have has had 've 'd do does did".split()
_READ = ("tatoeba", "fiction")  # the model has read other sentences of these sources
_IRREGULAR = {"is": "are", "are": "is", "am": "is", "has": "have", "have": "has"}


def blanks(sets: ConformalSets, corpus: Corpus, **also: ConformalSets) -> pd.DataFrame:
    """Every noun, full verb, adjective and preposition of a corpus, scored, in random order."""
    slots = evaluate(sets, corpus, also=also, tags=_KIND_OF, count_unknown=True)
    slots = slots[~slots["word"].isin(AUXILIARIES)]
    return slots.assign(kind=slots["tag"].map(_KIND_OF)).sample(frac=1, random_state=0)


def without(sets: ConformalSets, source: str) -> ConformalSets:
    """The same sets, calibrated on the other sources alone."""
    scores = sets.scores[sets.scores["group"] != source]
    return ConformalSets(sets.model, scores, by=sets.by, word_classes=sets.word_classes)


def true_size(sets: ConformalSets, corpus: Corpus, content: pd.DataFrame) -> float:
    """The median set of the one threshold that holds 80% of these very blanks."""
    exact = ConformalSets(sets.model, pd.DataFrame({"score": content["log_probability"]}))
    places = content[["group", "sentence", "position"]].itertuples(index=False)
    queries = []
    for group, sentence, position in places:
        queries.append(corpus.select(corpus.groups == group)[sentence])
        queries[-1][position] = "___"
    found = (read_blanks(sets.model, queries[i : i + 200]) for i in range(0, len(queries), 200))
    return pd.Series([exact.members(b.log_probs).sum() for part in found for b in part]).median()


def other_number(verb: str, tag: str) -> str | None:
    """*eats* for *eat*, and *eat* for *eats*. None for a clitic."""
    if verb in _IRREGULAR or not verb.isalpha():
        return _IRREGULAR.get(verb)
    hissing = ("ss", "sh", "ch", "x", "zz", "o")
    if tag == "VBZ":
        if verb.endswith("ies") and len(verb) > 4:
            return verb[:-3] + "y"
        return verb[:-2] if verb.endswith("es") and verb[:-2].endswith(hissing) else verb[:-1]
    if verb.endswith("y") and verb[-2:-1] not in "aeou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(hissing) else "s")


def agreement(sets: ConformalSets, treebank: Corpus) -> pd.DataFrame:
    """For each present-tense verb: whether it `fits` while its other number does not."""
    queries, pairs = [], []
    for words, tags in zip(treebank, treebank.tags or [], strict=True):
        for i, (verb, tag) in enumerate(zip(words, tags, strict=True)):
            if tag in ("VBZ", "VBP") and (other := other_number(verb, tag)):
                queries.append([*words[:i], "___", *words[i + 1 :]])
                pairs.append([verb, other])
    scored = sets.score_blanks(read_blanks(sets.model, queries), pairs)
    flags = scored[["fits", "member"]].fillna(False).to_numpy(bool)
    table = pd.DataFrame(flags[::2] & ~flags[1::2], columns=["fits", "member"])
    return table.assign(verb=[verb for verb, _ in pairs])


def measure(sets: ConformalSets, corpus: Corpus) -> list[Result]:
    """Guesses, sizes and coverage, also with each source left out of the calibration."""
    parts = []
    for source in dict.fromkeys(corpus.groups):
        own = corpus.select(corpus.groups == source)
        parts.append(blanks(sets, own, left_out=without(sets, source)))
    slots = pd.concat(parts, ignore_index=True)
    content = slots[slots["kind"] != "prepositions"].drop_duplicates(["group", "sentence"])
    new = content[~content["group"].isin(_READ)]
    results = []
    for work, rank, target in [("first guess", 1, None), ("top ten", 10, 0.3)]:
        shares = (content["rank"] <= rank).groupby(content["group"]).mean()
        results.append(
            Result(
                f"Content words of the treebank and the cloze norms in its {work}",
                float((new["rank"] <= rank).mean()),
                "",
                at_least=target,
                detail=f"{len(new):,} blanks. By source: {listed(shares, '.3f')}",
            )
        )
    size, detail = true_size(sets, corpus, new), f"Its own sets: {new['set_size'].median():,.0f}"
    work = "Median set that truly holds 80% of them"
    results.append(Result(work, size, "words", at_most=700, detail=detail))
    for kind, some in slots.drop_duplicates(["group", "sentence", "kind"]).groupby("kind"):
        held, left_out = (
            100 * some[c].groupby(some["group"]).mean() for c in ("covered", "covered_left_out")
        )
        size = some["set_size"].median()
        detail = f"{len(some):,} blanks, median {size:,.0f} words; {listed(held, '.0f')}"
        results += [
            Result(
                f"Coverage of {kind}, the mean of the sources", held.mean(), "%", 76, 84, detail
            ),
            Result(
                f"Coverage of {kind} in the worst source, left out of the calibration",
                left_out.min(),
                "%",
                at_least=72,
                detail=listed(left_out, ".0f"),
            ),
        ]
    return results


def listed(values: pd.Series, form: str) -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in values.items())


def run(small: bool) -> list[Result]:
    sets, step = english_sets(), 10 if small else 1
    treebank = read_corpus(datasets.treebank_files("english", "test")["test"], tag_column="xpos")
    verbs = agreement(sets, treebank[::step])
    full = verbs[~verbs["verb"].isin(AUXILIARIES)]
    separated = Result(
        "Present-tense verbs of the treebank that fit, while their other number does not",
        100 * verbs["fits"].mean(),
        "%",
        at_least=75,
        detail=f"{len(verbs):,} verbs; {full['fits'].mean():.0%} without be, have and do. "
        f"The set of words parts {verbs['member'].mean():.0%}",
    )
    corpus = datasets.everyday("test", "quick" if small else "laptop")
    return [*measure(sets, corpus[::step]), separated]
