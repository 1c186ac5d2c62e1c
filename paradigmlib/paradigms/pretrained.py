"""A pretrained model's paradigms in one call."""

import os
import warnings
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from paradigmlib.corpus import Corpus, read_corpus
from paradigmlib.paradigms.conformal import calibrate, load_calibration
from paradigmlib.paradigms.sets import ParadigmSets, TopK
from paradigmlib.paradigms.slots import Blank, never_offered
from paradigmlib.paradigms.thresholds import exact_coverage

CALIBRATIONS = Path(__file__).parent.parent / "models" / "pretrained" / "calibrations"

_BEST = 20  # words, where there is no calibration
_SLOTS = 4_000  # of a user's corpus: a few minutes of one core


class _BestWords(TopK):
    promise = (
        "These are the likeliest words, and no coverage is promised: this model has no "
        "calibration for this language."
    )

    def members(self, log_probs: np.ndarray, group: Hashable = None) -> np.ndarray:
        rows = self._checked(log_probs).copy()
        rows[..., never_offered(self.model)] = -np.inf
        return super().members(rows, group)

    def score_blanks(
        self, blanks: Sequence[Blank], candidates: Sequence[Sequence[str]], group: Hashable = None
    ) -> pd.DataFrame:
        table = super().score_blanks(blanks, candidates, group)
        table.loc[:, ["member", "size"]] = pd.NA
        return table


def pretrained_sets(
    name: str | os.PathLike[str],
    coverage: float = 0.8,
    *,
    language: str | None = None,
    calibration: Corpus | str | os.PathLike[str] | None = None,
    device: str | None = None,
) -> ParadigmSets:
    """Paradigms from a Hugging Face model, in its own words and with its own capitals.

    Calibrations come with the package for "FacebookAI/roberta-base", "albert/albert-base-v2" and
    "google-bert/bert-base-uncased", on everyday English; and for "FacebookAI/xlm-roberta-base", in
    English, Chinese, Finnish, French, German, Indonesian, Turkish and Wolof. They are found by the
    model's weights, whatever its name. With no calibration, a paradigm is the twenty likeliest
    words, and `score` leaves `member` missing. `promise` says what the result guarantees.

    Parameters
    ----------
    name
        A masked or causal model on the hub, or a folder that holds one.
    coverage
        The share of blanks whose set should hold the word that was written there. A word that the
        model cannot say as one piece counts as a miss.
    language
        A code or a name, such as "fr" or "French". By default, that of `calibration`, or English.
    calibration
        Your own text to calibrate on, in place of what is shipped: a corpus, or files for
        `read_corpus`. About 4,000 of its slots are scored. Keep the result with `save`.
    device
        "cpu", "cuda" or "mps". By default, the fastest.
    """
    from paradigmlib.models.pretrained import load_pretrained

    exact_coverage(coverage)
    if calibration is None:
        model = load_pretrained(name, language=language or "en", device=device)
        file = f"*-{model.preprocessing.language}-{model.fingerprint[:12]}.safetensors"
        for path in CALIBRATIONS.glob(file):
            return load_calibration(path, model).recalibrated(coverage, generous=True)
        return _BestWords(model, _BEST)

    if not isinstance(calibration, Corpus):
        calibration = read_corpus(calibration, language=language, lowercase=False)
    settings = calibration.preprocessing
    model = load_pretrained(name, language=language or settings.language, device=device)
    if settings.lowercase and not model.preprocessing.lowercase:
        warnings.warn(
            "This model reads capitals, and the corpus has lost them, so its sets will be larger "
            "than they need be. Give the files themselves, or read them with lowercase=False.",
            stacklevel=2,
        )
    text, each = calibration.sample(_SLOTS), max(1, _SLOTS // max(1, len(calibration)))
    return calibrate(model, text, coverage, slots_per_sentence=each, count_unknown=True)
