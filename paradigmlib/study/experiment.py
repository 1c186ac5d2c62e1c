"""Mickus's experiment at the size of a profile: the splits, models and scores that chapters share.

Each is computed when it is first asked for, and read from the cache after that.
"""

import math
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import pandas as pd

from paradigmlib import cache, datasets, models
from paradigmlib.corpus import Corpus, Splits
from paradigmlib.datasets import book_splits
from paradigmlib.paradigms import (
    ConformalSets,
    Lexicon,
    calibrate,
    english_sets,
    evaluate,
    load_calibration,
)
from paradigmlib.paradigms.thresholds import frequency_bands
from paradigmlib.profiles import Profile
from paradigmlib.study.lexicons import book_lexicons

if TYPE_CHECKING:
    from paradigmlib.chapter import ChapterRun

_SCORING = {
    "models": "attention counts deep neural protocol quantised word2vec",
    "paradigms": "conformal evaluation slots thresholds",
}
_CODE = [f"paradigmlib.{part}.{name}" for part in _SCORING for name in _SCORING[part].split()]
_LADDER_SENTENCES = 250_000
_PERCENTAGES = (50, 60, 70, 80, 90, 95)


class Study:
    """The models of chapters 2-4, their calibrations at 80% and their scores on the test set.

    Parameters
    ----------
    setting
        What `paradigmlib.chapter.start` returned.
    device
        Where to train: "cpu", "cuda", "mps", or None for the best at hand. The `paper` profile
        runs on a CPU only if told to here.

    Attributes
    ----------
    names
        The models: position-aware, position-agnostic, word2vec, and word2vec with word frequency.
    seeds
        One for each training run of each of those.
    others
        Further models, each with one run: the baselines "frequency" and "counts"; "w2v-fair", with
        five times the epochs and a prior that allows for subsampling; our "deep"; and the "bundled"
        English model, which has its own training text.
    """

    names = ("pos", "nopos", "w2v", "w2v+prior")
    others = ("frequency", "counts", "w2v-fair", "deep", "bundled")

    def __init__(self, setting: "ChapterRun", device: str | None = None) -> None:
        self._profile, self._source, self._device = setting.profile, setting.source, device
        self.seeds = self._profile.seeds
        # All the models of a study do not fit a laptop's memory at once: keep those in use.
        self._models: WeakValueDictionary[tuple[str, int], Any] = WeakValueDictionary()
        if self._profile.name == "paper" and device is None and not _has_accelerator():
            raise RuntimeError(
                "The paper profile trains nine models on 20 million sentences each, and this "
                'machine has no GPU. Choose profile = "laptop", or set device = "cpu" to run it '
                "here all the same."
            )

    @cached_property
    def splits(self) -> Splits:
        """Training, calibration, test and development sentences, the same for every model."""
        self._profile.require_memory()
        return book_splits(self._profile, self._source)

    @cached_property
    def unseen(self) -> Corpus:
        """Whole documents, none of which gave a sentence to any model's training text."""
        return datasets.unseen_corpus(self._profile, self._source)

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        """The "lenient" and the "strict" lexicon of parts of speech."""
        return book_lexicons(self._source)

    def ladder(self) -> tuple["Study", str]:
        """A study for the rungs that share a text, and the name of our model with more text.

        Up to `laptop`'s size, they are this study and "bundled". Past it, the bundled model has
        read no more than "deep", so the rungs read an even share of the text and "deep" all of it.
        """
        training = self.splits.training
        every = math.ceil(len(training) / _LADDER_SENTENCES)
        if every == 1:
            return self, "bundled"
        rungs = copy(self)
        rungs.splits = self.splits._replace(training=training[::every])
        rungs._models = WeakValueDictionary()
        return rungs, "deep"

    @property
    def scale(self) -> str:
        """How much text lies behind the results, in words."""
        runs = "one seed" if len(self.seeds) == 1 else f"{len(self.seeds)} seeds"
        return (
            f"{len(self.splits.training):,} training sentences, "
            f"{len(self.splits.test):,} test sentences, {runs}"
        )

    def model(self, name: str, seed: int = 0) -> Any:
        """A trained model. Training keeps checkpoints in the cache, and resumes from them."""
        if name not in (names := self.names + self.others):
            raise ValueError(f"There is no model {name!r}. Choose from: {', '.join(names)}.")
        model = self._models.get((name, seed))
        if model is None:
            model = self._models[name, seed] = self._load(name, seed)
        return model

    def sets(self, name: str, seed: int = 0) -> ConformalSets:
        """A model's pooled least-ambiguous sets at 80% coverage."""
        model, corpus = self.model(name, seed), self.splits.calibration
        folder = cache.cached_folder(
            "calibrations",
            [model.fingerprint, corpus.fingerprint],
            lambda to: calibrate(model, corpus, coverage=0.8, by=None).save(to / "calibration"),
            _CODE,
        )
        return load_calibration(folder / "calibration", model)

    def slots(self, name: str, seed: int = 0) -> pd.DataFrame:
        """What `evaluate` gives for `sets(name, seed)` on the test set, with both lexicons.

        The same pass adds `band`, the attested word's band of frequency rank, and the columns
        `covered_<x>` and `set_size_<x>` for other calibrations: x is `by_group`, `by_frequency`,
        or a coverage of 50, 60, 70, 80, 90 or 95 per cent.
        """
        sets, test = self.sets(name, seed), self.splits.test
        key = [
            self.model(name, seed).fingerprint,
            [self.splits.calibration.fingerprint, test.fingerprint, _PERCENTAGES],
            {label: lexicon.fingerprint for label, lexicon in self.lexicons.items()},
        ]
        return cache.cached_table(
            "slots", key, lambda: self._evaluate(sets), [*_CODE, Study._evaluate]
        )

    def runs(
        self,
        measure: Callable[[pd.DataFrame], pd.Series | pd.DataFrame] | None = None,
        names: Iterable[str] | None = None,
    ) -> Any:
        """The slots of every run, or what `measure` makes of them, stacked by model and seed."""
        results = {}
        for name in names or self.names:
            for seed in self.seeds if name in self.names else self.seeds[:1]:
                slots = self.slots(name, seed)
                results[name, seed] = slots if measure is None else measure(slots)
        return pd.concat(results, names=["model", "seed"])

    def _load(self, name: str, seed: int) -> Any:
        if name == "bundled":
            return english_sets().model
        if name == "w2v+prior":
            return self.model("w2v", seed).with_prior()
        kind, text = name.removesuffix("-fair"), self.splits.training
        options = training_options(self._profile, kind, self.splits) | {"seed": seed}
        if name == "w2v-fair":
            fair = models.train_cached(text, kind, **options | {"epochs": 5 * options["epochs"]})
            return fair.with_prior(subsampling=True)  # type: ignore[attr-defined]
        return models.train_cached(text, kind, device=self._device, **options)

    def _evaluate(self, sets: ConformalSets) -> pd.DataFrame:
        others = {f"by_{by}": sets.recalibrated(by=by) for by in ("group", "frequency")}
        others |= {str(percent): sets.recalibrated(percent / 100) for percent in _PERCENTAGES}
        table = evaluate(sets, self.splits.test, self.lexicons, also=others)
        vocabulary = sets.model.vocabulary
        bands = frequency_bands(len(vocabulary))
        edges = [band.start for band in bands.values()] + [len(vocabulary)]
        columns = vocabulary.encode(table["word"].tolist())
        table["band"] = pd.cut(columns, edges, right=False, labels=list(bands))
        return table


def training_options(profile: Profile, kind: str, splits: Splits) -> dict[str, Any]:
    """The arguments with which the book trains a kind of model."""
    return {
        "vocab_size": profile.vocab_size,
        "dim": None if kind == "w2v" else profile.dim,
        "epochs": profile.epochs,
        "development": splits.development,
        # Half precision rounds differently on each machine, and a class should agree.
        "precision": "float32" if profile.name == "quick" else "auto",
    }


def verdict(checks: Iterable[object]) -> str:
    """A claim "replicates" if it passes all its checks, and holds "in part" if it passes some."""
    passed = [bool(check) for check in checks]
    return "does not replicate" if not any(passed) else "replicates" if all(passed) else "in part"


def _has_accelerator() -> bool:
    import torch

    return torch.cuda.is_available() or torch.backends.mps.is_available()
