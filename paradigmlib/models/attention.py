"""Equations 2-10 of Mickus (2024), for every slot of several sentences in one pass.

Keys and values do not depend on the slot, so masking the diagonal of one attention matrix hides
each word from its own slot. Shapes: T tokens, B sentences, L the longest of them, d dimensions.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from paradigmlib.models.devices import send
from paradigmlib.models.neural import NeuralModel, Settings
from paradigmlib.models.protocol import MAX_LENGTH, require_words

_EMBEDDING_SCALE = 0.05  # small embeddings learn much faster than PyTorch's default of 1


class Layout(NamedTuple):
    """Where each token stands, when sentences are laid end to end with no padding."""

    position: Tensor  # (T,) in its sentence
    cell: Tensor  # (T,) in a grid of B x L
    lengths: Tensor  # (B,)
    longest: int

    def pad(self, rows: Tensor) -> Tensor:
        """(T, k) to (B, L, k), with zeros for padding."""
        grid = rows.new_zeros(len(self.lengths) * self.longest, rows.shape[1])
        return grid.index_copy_(0, self.cell, rows).view(len(self.lengths), self.longest, -1)


class Network(nn.Module):
    """The position-aware ("pos") or position-agnostic ("nopos") network."""

    tables = ("embeddings", "projection")  # of words: the first embeds, and the last scores
    prior = None  # a fixed score for each word

    def __init__(self, vocab_size: int, settings: Settings) -> None:
        super().__init__()
        d, self.settings = settings.dim, settings
        self.embeddings = nn.Parameter(torch.empty(vocab_size, d))
        # What a slot asks with: a vector for each position, or one default vector for all.
        self.slots = nn.Parameter(torch.empty(MAX_LENGTH if settings.kind == "pos" else 1, d))
        self.norm = nn.LayerNorm(d)
        self.query, self.key, self.value = (
            nn.Sequential(nn.Linear(d, d, bias=False), nn.LayerNorm(d, bias=shifted))
            for shifted in (True, False, True)  # a shift of every key would cancel in the softmax
        )
        self.out = nn.Linear(d, settings.width, bias=False)
        self.projection = nn.Parameter(torch.empty(vocab_size, settings.width))

    @torch.no_grad()
    def initialise(self, counts: np.ndarray) -> "Network":
        """Draw the starting weights from the seed, whatever torch's global random state.

        The paper leaves them unstated. Positions start as sinusoids and keys as queries, so that
        attention begins by favouring nearby words. Each row of the projection is shifted by its
        word's log count, which favours frequent words, since o is mostly positive. Both help the
        network to learn sooner.
        """
        generator = torch.Generator().manual_seed(self.settings.seed)
        self.embeddings.normal_(0, _EMBEDDING_SCALE, generator=generator)
        self.slots.normal_(0, _EMBEDDING_SCALE, generator=generator)
        linear = [layer.weight for layer in self.modules() if isinstance(layer, nn.Linear)]
        for weight in [*linear, self.projection]:
            bound = 1 / math.sqrt(weight.shape[1])
            weight.uniform_(-bound, bound, generator=generator)
        counts = np.maximum(counts, 1)
        prior = np.log(counts) - np.average(np.log(counts), weights=counts)
        self.projection.add_(torch.from_numpy(prior).float()[:, None] * 8 / self.settings.width)
        if self.settings.nearby_start:
            self.key.load_state_dict(self.query.state_dict(), strict=False)
        if self.settings.nearby_start and self.settings.kind == "pos":
            d = self.settings.dim
            angles = torch.arange(MAX_LENGTH)[:, None] * torch.linspace(0, math.pi / 2, -(-d // 2))
            waves = torch.cat([angles.sin(), angles.cos()], dim=1)[:, :d]
            self.slots.copy_(waves * math.sqrt(2) * _EMBEDDING_SCALE)
        return self

    def lay_out(self, lengths: np.ndarray, filler: int = 0) -> Layout:
        """For sentences of these lengths, then some filler tokens whose vectors mean nothing."""
        lengths, device = np.append(lengths, filler).astype(np.int64), self.embeddings.device
        longest = -(-int(lengths.max()) // 8) * 8  # few shapes, so compiled kernels are reused
        cell = np.flatnonzero(np.arange(longest) < lengths[:, None])
        return Layout(
            send(cell % longest, device), send(cell, device), send(lengths, device), longest
        )

    def attend(self, embedded: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        """From embeddings (T, d), the weights (B, slot, context word) and the values (T, d)."""
        slots = self.slots[: layout.longest]
        if self.settings.kind == "pos":
            embedded = embedded + slots.index_select(0, layout.position)
        x = gelu(self.norm(embedded))  # equations 8 and 10
        queries = self.query(gelu(slots)) / math.sqrt(self.settings.dim)  # 5 and 9: (L or 1, d)
        scores = layout.pad(self.key(x) @ queries.T).transpose(1, 2)  # 6: (B, L or 1, L)
        visible = self._visible(layout)  # (B, L, L)
        weights = torch.where(visible, scores.float(), -1e30).softmax(dim=2)
        return weights * visible, self.value(x)  # a slot with no context attends to nothing

    def forward(self, embedded: Tensor, layout: Layout, noise: object = None) -> Tensor:
        """From embeddings (T, d), the vector o of each slot, (T, width), before equation 2."""
        weights, values = self.attend(embedded, layout)
        h = (weights @ layout.pad(values)).flatten(0, 1).index_select(0, layout.cell)  # 4
        return gelu(self.out(gelu(h)))  # 3

    def _visible(self, layout: Layout) -> Tensor:
        position = torch.arange(layout.longest, device=layout.cell.device)
        offset = position - position[:, None]  # of the context word from the slot
        allowed = offset < 0 if self.settings.context == "left" else offset != 0
        if self.settings.window is not None:
            allowed &= offset.abs() <= self.settings.window
        return allowed & (position < layout.lengths[:, None, None])


class AttentionModel(NeuralModel):
    """Mickus's position-aware or position-agnostic model."""

    architecture = Network

    @torch.inference_mode()
    def attention(self, words: Sequence[str]) -> np.ndarray:
        """The weight that each slot (row) gives to each word of its context (column)."""
        require_words(words)
        if len(words) > MAX_LENGTH:
            raise ValueError(f"Attention spans at most {MAX_LENGTH} words, not {len(words)}.")
        embedded = self._embed(self.vocabulary.encode(words), np.array([len(words)]))
        weights, _ = self.network.attend(*embedded)
        return weights[0, : len(words), : len(words)].cpu().numpy()
