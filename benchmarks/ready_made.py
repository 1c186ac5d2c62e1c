"""The shipped English calibrations of pretrained models, on everyday sentences that they never met.

One word of the class is hidden in each sentence that has one. A word that the model cannot say is a
miss. An auxiliary or a clitic such as *'s* is no blank. A source that is left out of the
calibration is judged on its test sentences, and on its own calibration sentences where those are
too few. With 200 blanks, a source's coverage has a standard error of three points.
"""

import numpy as np
import pandas as pd

from benchmarks.everyday import AUXILIARIES, KINDS, listed, without
from benchmarks.harness import Result
from paradigmlib import Corpus, datasets, evaluate, pretrained_sets
from paradigmlib.paradigms import ConformalSets

MODELS = ["FacebookAI/roberta-base", "albert/albert-base-v2", "google-bert/bert-base-uncased"]


def by_kind(corpus: Corpus) -> Corpus:
    """The same sentences, with each word that may be a blank tagged by its kind."""
    kinds = {tag: kind for kind, tags in KINDS.items() for tag in tags.split()}

    def kind(word: str, tag: str) -> str:
        return "-" if word.lower() in AUXILIARIES or word.startswith("'") else kinds.get(tag, "-")

    tags = [list(map(kind, *pair)) for pair in zip(corpus, corpus.tags or [], strict=True)]
    return Corpus.from_sentences(
        corpus, corpus.groups, corpus.documents, tags, preprocessing=corpus.preprocessing
    )


def blanks(sets: ConformalSets, test: Corpus, spare: Corpus, kind: str, n: int) -> pd.DataFrame:
    """Up to `n` blanks of each source, judged with and without that source in the calibration."""
    text, parts = Corpus.concatenate([test, spare]), []
    having = np.array([kind in tags for tags in text.tags or []])
    order = np.random.default_rng(0).permutation(np.flatnonzero(having))
    order = order[np.argsort(order >= len(test), kind="stable")]
    for source in dict.fromkeys(text.groups):
        chosen = np.sort(order[text.groups[order] == source][:n])
        also = {"left_out": without(sets, source)}
        slots = evaluate(
            sets,
            text.select(chosen),
            also=also,
            slots_per_sentence=1,
            tags=[kind],
            count_unknown=True,
        )
        parts.append(slots.assign(test=chosen[slots["sentence"]] < len(test)))
    return pd.concat(parts)


def run(small: bool) -> list[Result]:
    test, spare = (by_kind(datasets.everyday(part)) for part in ("test", "calibration"))
    results = []
    for name in MODELS[:1] if small else MODELS:
        sets = pretrained_sets(name)
        assert isinstance(sets, ConformalSets), f"{name} has no calibration"
        for kind in KINDS:
            slots = blanks(sets, test, spare, kind, 2 if small else 200)
            new = slots[slots["test"]]
            detail = f"{len(new):,} blanks; median size {new['set_size'].median():,.0f}"
            work = f"Coverage of {kind} by `pretrained_sets({name!r})`, at a promised 80%"
            results.append(Result(work, 100 * new["covered"].mean(), "%", 76, 84, detail))
            held = 100 * slots.groupby("group")["covered_left_out"].mean()
            work = f"Coverage of {kind} by {name} in the worst source, left out of the calibration"
            results.append(Result(work, held.min(), "%", at_least=72, detail=listed(held, ".0f")))
    return results
