"""Rebuilds the bundled English model: `python -m scripts.bundled FOLDER`.

A `deep` model first reads the book's text, and then a mixture that leans to everyday life.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from paradigmlib import datasets, models
from paradigmlib.corpus import Corpus
from scripts.calibrations import bundled_sets

# The widest network whose file, with its calibration, stays under 10 MB.
_FIRST = {"vocab_size": 30_000, "dim": 240, "epochs": 2}
_SECOND = {"vocab_size": 28_000, "epochs": 1, "learning_rate": 0.002}


def training_text() -> Corpus:
    """All of Simple Wikipedia and the novels, less every sentence on which a chapter scores."""
    profiles = ("quick", "laptop", "gpu")
    scored = [part for profile in profiles for part in datasets.book_splits(profile, "real")[1:]]
    scored += [datasets.book_corpus("gpu", "sample"), datasets.unseen_corpus("quick", "sample")]
    whole = [datasets.unseen_corpus(profile, "real") for profile in profiles]
    whole += [datasets.topic_corpus(topics, "real") for topics in ("paper", "second")]
    text = datasets.book_corpus("gpu", "real")
    kept = ~pd.Index(text.documents).isin({name for part in whole for name in part.documents})
    return text.select(kept).without(*scored, *whole)


def everyday_mixture(books: Corpus, tatoeba: Corpus) -> Corpus:
    """Tatoeba's training sentences, three times if they name none of its stock characters, and a
    third of the books' sentences: the more their words are Tatoeba's, the likelier."""
    held_out = tatoeba.select(tatoeba.groups != "training")
    everyday, books = tatoeba.without(held_out), books.without(held_out)
    stock = np.isin(np.array(everyday.types), datasets.STOCK_NAMES)
    plain = everyday.select(~np.logical_or.reduceat(stock[everyday.tokens], everyday.starts))
    there = dict(zip(everyday.types, everyday.counts(), strict=True))
    ratio = np.log(
        (np.array([there.get(word, 0) for word in books.types]) + 1) / (books.counts() + 1)
    )
    # A sentence's sum runs on through any that were left out after it. The weights depend on that.
    likeness = np.add.reduceat(ratio[books.tokens], books.starts) / books.lengths
    chance = (likeness.argsort(kind="stable").argsort() / len(books)) ** 2
    books = books.select(np.random.default_rng(0).random(len(books)) < chance)
    return Corpus.concatenate([everyday, plain, plain, books])


def rebuild(folder: Path) -> None:
    """Train, round and calibrate the model, and write its two files. A stopped run resumes."""
    books, tatoeba = training_text(), datasets.tatoeba()
    development = datasets.book_splits("laptop", "real").development
    first = models.quantise(models.train_cached(books, "deep", development=development, **_FIRST))
    development = tatoeba.select(tatoeba.groups == "development")[:500]
    mixture = everyday_mixture(books, tatoeba)
    second = models.train_cached(mixture, "deep", start=first, development=development, **_SECOND)
    model = models.quantise(second)
    model.save(folder / "model.safetensors")
    bundled_sets(model).save(folder / "calibration.safetensors")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=rebuild.__doc__)
    parser.add_argument("folder", type=Path, help="the package's own is paradigmlib/models/english")
    rebuild(parser.parse_args().folder)
