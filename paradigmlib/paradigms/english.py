"""The English model that comes with the package. Its card is `models/english/README.md`."""

from functools import cache
from pathlib import Path

from paradigmlib.models import load_model
from paradigmlib.paradigms.conformal import ConformalSets, load_calibration

FOLDER = Path(__file__).parent.parent / "models" / "english"


def english_sets(coverage: float = 0.8) -> ConformalSets:
    """Paradigms from the bundled English model, which needs no network and no training.

    It is a "deep" model of Simple English Wikipedia, 33 old novels and Tatoeba's everyday
    sentences, and has their vocabulary and their prejudices. The coverage holds for each word class
    in short everyday sentences, where a word that the model cannot say is a miss. For other text,
    pass `english_sets().model` to `calibrate`.

    Examples
    --------
    >>> english_sets().paradigm("She opened the ___ and went into the room.")["word"][0]
    'door'
    """
    return _stored().recalibrated(coverage, generous=True)


@cache
def _stored() -> ConformalSets:
    model = load_model(FOLDER / "model.safetensors")
    return load_calibration(FOLDER / "calibration.safetensors", model)
