"""The model that ignores its context."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from paradigmlib.corpus import Preprocessing, Vocabulary
from paradigmlib.models._base import Model, Positions


class FrequencyModel(Model):
    """Gives every slot the same distribution: each word's share of the training text.

    A word that was never seen counts as seen once, so that no probability is zero.
    """

    def __init__(self, vocabulary: Vocabulary, preprocessing: Preprocessing) -> None:
        super().__init__(vocabulary, preprocessing, {"kind": "frequency"})
        counts = np.maximum(vocabulary.counts, 1)
        self._row = np.log(counts / counts.sum()).astype(np.float32)

    def slot_log_probs(
        self, sentences: Sequence[Sequence[str]], positions: Positions
    ) -> np.ndarray:
        return np.tile(self._row, (sum(map(len, positions)), 1))

    def _arrays(self) -> dict[str, np.ndarray]:
        return {}

    @classmethod
    def _restore(
        cls,
        vocabulary: Vocabulary,
        preprocessing: Preprocessing,
        settings: dict[str, Any],
        arrays: dict[str, np.ndarray],
    ) -> Self:
        return cls(vocabulary, preprocessing)
