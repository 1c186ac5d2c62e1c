"""The shipped English calibrations of pretrained models, on everyday sentences that they never met.

One word of the class is hidden in each sentence that has one. A word that the model cannot say is a
miss. A clitic such as *'s* is no blank, here or in the calibrations. With 400 blanks, a coverage is
known to about four points either way. A source that is left out is judged on its own calibration
slots, by the thresholds of the others.
"""

import numpy as np
import pandas as pd

from benchmarks.harness import Result
from paradigmlib import datasets, evaluate, pretrained_sets
from paradigmlib.paradigms import ConformalSets
from paradigmlib.paradigms.classes import class_name

MODELS = ["FacebookAI/roberta-base", "albert/albert-base-v2", "google-bert/bert-base-uncased"]
CLASSES = {
    "nouns": ["NN", "NNS"],
    "verbs": ["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"],
    "adjectives": ["JJ", "JJR", "JJS"],
    "prepositions": ["IN"],
}


def left_out(sets: ConformalSets, tags: list[str]) -> pd.Series:
    """The percentage of each source's calibration slots with these tags that the others cover."""
    scores, held = sets.scores, {}
    for source, own in scores[scores["class"].isin(list(map(class_name, tags)))].groupby("group"):
        others = scores[scores["group"] != source]
        rule = ConformalSets(sets.model, others, by=sets.by, word_classes=sets.word_classes)
        cutoffs = np.array([*rule.thresholds.values(), np.inf])[rule.bands]
        held[source] = 100 * np.mean(own["score"] >= cutoffs[own["column"]])
    return pd.Series(held)


def run(small: bool) -> list[Result]:
    test, results = datasets.everyday("test"), []
    for name in MODELS[:1] if small else MODELS:
        sets = pretrained_sets(name)
        assert isinstance(sets, ConformalSets), f"{name} has no calibration"
        for kind, tags in CLASSES.items():
            having = test.select(np.array([bool({*tags} & {*own}) for own in test.tags or []]))
            text = having.sample(10 if small else 400)
            slots = evaluate(sets, text, slots_per_sentence=1, tags=tags, count_unknown=True)
            slots = slots[~slots["word"].str.startswith("'")]
            detail = f"{len(slots)} blanks; median size {slots['set_size'].median():,.0f}"
            work = f"Coverage of {kind} by `pretrained_sets({name!r})`, at a promised 80%"
            results.append(Result(work, 100 * slots["covered"].mean(), "%", 76, 84, detail))
            held = left_out(sets, tags)
            detail = ", ".join(f"{source} {share:.0f}" for source, share in held.items())
            work = f"Coverage of {kind} by {name} in the worst source, left out of the calibration"
            results.append(Result(work, held.min(), "%", at_least=72, detail=detail))
    return results
