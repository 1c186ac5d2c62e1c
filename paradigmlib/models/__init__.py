"""Models of p(t | c): the probability of each word t in the slot that a context c leaves open."""

from paradigmlib.models._entry import load_model, train, train_cached
from paradigmlib.models._frequency import FrequencyModel
from paradigmlib.models._protocol import Block, LanguageModel, stream

__all__ = [
    "Block",
    "FrequencyModel",
    "LanguageModel",
    "load_model",
    "stream",
    "train",
    "train_cached",
]
