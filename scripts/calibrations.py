"""Rebuild the ready-made calibrations: `python -m scripts.calibrations [bundled] [NAME...]`.

All of them take about half an hour of one core, and need the named data and the hub.
"""

import sys
import zlib
from collections import Counter

import conllu
import fsspec
import numpy as np
import pandas as pd

from paradigmlib import datasets, load_model
from paradigmlib.corpus import Corpus, Preprocessing
from paradigmlib.models import LanguageModel
from paradigmlib.models.pretrained import PretrainedModel, load_pretrained
from paradigmlib.paradigms import ConformalSets, calibrate, count_tags
from paradigmlib.paradigms.english import FOLDER
from paradigmlib.paradigms.pretrained import CALIBRATIONS
from scripts import everyday

MULTILINGUAL = "FacebookAI/xlm-roberta-base"
SHARES = {  # of the English slots below
    "FacebookAI/roberta-base": 1.0,
    "albert/albert-base-v2": 1.0,
    "google-bert/bert-base-uncased": 1.0,
    MULTILINGUAL: 0.3,
}
TREEBANKS = ["french", "german", "finnish", "turkish", "indonesian", "chinese", "wolof"]

# A pretrained model reads a sentence afresh for each slot, so slots are drawn where people put
# blanks: so many of each source for the tags that match each pattern, and none for punctuation
# or for a part of a contraction.
PENN = {"NNS?": 300, "VB.?": 360, "JJ.?": 150, "IN": 130, "(?!HYPH|NFP)[A-Z]+\\$?": 200}
UNIVERSAL = {"NOUN": 300, "VERB": 200, "ADJ": 150, "ADP": 100, "(?!PUNCT).*": 150}
EASY = ["cloze", "newsgroup", "weblog"]  # half as many, or a new source would be under-covered
LONGEST = 20  # tokens, in a treebank's sentence


def drawn(corpus: Corpus, quotas: dict[str, int]) -> np.ndarray:
    """Pairs of sentence and position. A slot's lot is a hash of its text.

    Each sentence has the same chance for a pattern, however long: short ones are the harder.
    """
    rows = [
        (i, position, tag, zlib.crc32(f"{position} {' '.join(words)}"[::-1].encode()))
        for i, (words, tags) in enumerate(zip(corpus, corpus.tags or [], strict=True))
        for position, tag in enumerate(tags)
        if not words[position].startswith("'") and "n't" not in words[position : position + 2]
    ]
    slots = pd.DataFrame(rows, columns=["sentence", "position", "tag", "lot"]).sort_values("lot")
    chosen = []
    for seed, (pattern, quota) in enumerate(quotas.items()):
        matching = slots["tag"].str.fullmatch(pattern)
        once = slots.loc[matching, ["sentence", "position"]].drop_duplicates("sentence")
        once = once.sample(frac=1, random_state=seed)
        source = pd.Series(corpus.groups[once["sentence"]], once.index)
        wanted = np.where(source.isin(EASY), quota / 2, quota)
        chosen.append(once[source.groupby(source).cumcount() < wanted])
        slots = slots[~matching]
    return np.concatenate(chosen)


def as_written(language: str) -> Corpus:
    """A treebank with its capitals, and *du* or *zum* as one word, tagged as its first part is."""
    settings = Preprocessing(lowercase=False, language=language)
    sentences, tags = [], []
    for path in datasets.treebank_files(language).values():
        with fsspec.open(str(path), "rt", compression="infer", encoding="utf-8") as file:
            for tokens in conllu.parse_incr(file):
                words = {token["id"]: token for token in tokens if isinstance(token["id"], int)}
                for token in tokens.filter(id=lambda i: isinstance(i, tuple) and i[1] == "-"):
                    first, _, last = token["id"]
                    words[first]["form"] = token["form"]
                    words = {i: word for i, word in words.items() if not first < i <= last}
                sentences.append([settings.normalise(word["form"]) for word in words.values()])
                tags.append([word["upos"] for word in words.values()])
    return Corpus.from_sentences(sentences, tags=tags, preprocessing=settings)


def material(name: str, language: str) -> tuple[Corpus, np.ndarray, Counter[tuple[str, str]]]:
    """The sentences and slots to calibrate on, and the tags of words in other text."""
    if language == "english":
        corpus, tag_counts = everyday.material()
        quotas = {pattern: int(quota * SHARES[name]) for pattern, quota in PENN.items()}
        return corpus, drawn(corpus, quotas), tag_counts
    whole = as_written(language)
    short = (whole.lengths >= 4) & (whole.lengths <= LONGEST)
    corpus = whole.select(short)
    return corpus, drawn(corpus, UNIVERSAL), count_tags(whole.select(~short))


def bundled_sets(model: LanguageModel) -> ConformalSets:
    """Calibrate the bundled model. Each sentence weighs about the same."""
    corpus, tags = everyday.material()
    # Nobody blanks "!!!" or ":)", so the promise need not speak of them.
    odd = {w for w in corpus.types if w not in model.vocabulary and not any(map(str.isalnum, w))}
    corpus = corpus.select([odd.isdisjoint(words) for words in corpus])
    return calibrate(model, corpus, slots_per_sentence=6, tag_counts=tags, count_unknown=True)


def store(name: str, language: str, model: PretrainedModel) -> None:
    """Calibrate a model, and replace its file for that language."""
    corpus, slots, tag_counts = material(name, language)
    sets = calibrate(model, corpus, slots=slots, tag_counts=tag_counts, count_unknown=True)
    stem = f"{name.split('/')[-1]}-{model.preprocessing.language}"
    for earlier in CALIBRATIONS.glob(f"{stem}-*.safetensors"):
        earlier.unlink()
    sets.save(CALIBRATIONS / f"{stem}-{model.fingerprint[:12]}.safetensors")
    print(name, language, sets.promise, flush=True)


if __name__ == "__main__":
    names = sys.argv[1:] or ["bundled", *SHARES]
    if "bundled" in names:
        names.remove("bundled")
        sets = bundled_sets(load_model(FOLDER / "model.safetensors"))
        sets.save(FOLDER / "calibration.safetensors")
    for name in names:
        for language in ["english", *TREEBANKS * (name == MULTILINGUAL)]:
            store(name, language, load_pretrained(name, language=language))
