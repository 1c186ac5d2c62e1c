"""A trained attention network, behind the protocol. Scoring is always exact, in float32."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import torch

from paradigmlib.corpus import Preprocessing, Vocabulary
from paradigmlib.models._base import Model, Positions, flat_rows, require_words
from paradigmlib.models._devices import memory_advice, send
from paradigmlib.models._network import Layout, Network
from paradigmlib.models._settings import MAX_LENGTH, Settings


class AttentionModel(Model):
    """Mickus's position-aware or position-agnostic model.

    A sentence of more than 128 words is scored in equal parts of at most that length.

    Attributes
    ----------
    network
        The PyTorch module that holds the weights.
    """

    def __init__(
        self, vocabulary: Vocabulary, preprocessing: Preprocessing, network: Network
    ) -> None:
        super().__init__(vocabulary, preprocessing, asdict(network.settings))
        self.network = network

    @torch.inference_mode()
    def slot_log_probs(
        self, sentences: Sequence[Sequence[str]], positions: Positions
    ) -> np.ndarray:
        with memory_advice():
            o = self.network(*self._embed(sentences))
            o = o[send(flat_rows(sentences, positions), o.device)]
            return (o @ self.network.projection.T).log_softmax(dim=1).cpu().numpy()

    @torch.inference_mode()
    def attention(self, words: Sequence[str]) -> np.ndarray:
        """The weight that each slot (row) gives to each word of its context (column)."""
        require_words(words)
        if len(words) > MAX_LENGTH:
            raise ValueError(f"Attention spans at most {MAX_LENGTH} words, not {len(words)}.")
        weights, _ = self.network.attend(*self._embed([words]))
        return weights[0, : len(words), : len(words)].cpu().numpy()

    def _embed(self, sentences: Sequence[Sequence[str]]) -> tuple[torch.Tensor, Layout]:
        parts = [
            part
            for words in sentences
            for part in np.array_split(self.vocabulary.encode(words), -(-len(words) // MAX_LENGTH))
        ]
        device = self.network.embeddings.device
        layout = Layout.of(np.array([len(part) for part in parts]), device)
        return self.network.embeddings[send(np.concatenate(parts), device)], layout

    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}

    @classmethod
    def _restore(
        cls,
        vocabulary: Vocabulary,
        preprocessing: Preprocessing,
        settings: dict[str, Any],
        arrays: dict[str, np.ndarray],
    ) -> Self:
        network = Network(len(vocabulary), Settings(**settings))
        weights = {name: torch.from_numpy(array) for name, array in arrays.items()}
        network.load_state_dict(weights, assign=True)
        return cls(vocabulary, preprocessing, network)
