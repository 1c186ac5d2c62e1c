"""Cross-entropy over the whole vocabulary, in tiles that stay in the processor's cache.

It equals `cross_entropy(o @ projection.T, targets, reduction="sum")`, which would hold several
arrays of tokens x vocabulary. Here, memory is bounded however many tokens there are.
"""

from typing import Any

import torch
from torch import Tensor

_HELD_CELLS = 2**27  # the most scores held at once: 256 MB in half precision
_TILE_WORDS = {"cpu": 2048, "gpu": 32_768}


class ExactLoss:
    """The summed loss. It keeps its working memory, as allocating it anew would cost a fifth."""

    def __init__(self, projection: Tensor, dtype: torch.dtype) -> None:
        words = len(projection)
        self.rows = max(1, min(_HELD_CELLS // words, 8192))
        self.tile = _TILE_WORDS["cpu" if projection.device.type == "cpu" else "gpu"]
        self.scores = projection.new_empty(self.rows * words, dtype=dtype)
        self.weights = torch.empty_like(projection, dtype=dtype, requires_grad=False)
        self.gradient = torch.empty_like(projection, requires_grad=False)

    def __call__(self, o: Tensor, projection: Tensor, targets: Tensor, weight: float = 1) -> Tensor:
        """The summed loss times `weight`. Use its gradients before calling this again."""
        if o.is_cpu and self.weights.dtype != torch.float16:
            # Weighting the narrow side spares a pass over the gradient; float16 would underflow.
            return _WithGradients.apply(o, projection, targets, weight, self)
        return weight * _WithGradients.apply(o, projection, targets, 1, self)

    def _loss_and_gradients(
        self, o: Tensor, projection: Tensor, targets: Tensor, weight: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        self.weights.copy_(projection)
        o = o.to(self.weights.dtype)
        parts = [
            self._normaliser(rows, weight, first=index == 0)
            for index, rows in enumerate(o.chunk(-(-len(o) // self.rows)))
        ]
        log_z, expected = (torch.cat(column) for column in zip(*parts, strict=True))
        o, attested = o.float(), self.weights[targets].float()
        self.gradient.index_add_(0, targets, o, alpha=-weight)
        loss = (log_z - (o * attested).sum(1)).sum()
        return weight * loss, expected - weight * attested, self.gradient.detach()

    def _normaliser(self, o: Tensor, weight: float, first: bool) -> tuple[Tensor, Tensor]:
        """Each row's log Z and its gradient for o; the one for the projection is accumulated."""
        tiles, peaks, sums = [], [], []
        weight_tiles = self.weights.split(self.tile)
        stores = self.scores[: len(o) * len(self.weights)].split(len(o) * self.tile)
        for weights, store in zip(weight_tiles, stores, strict=True):
            scores = torch.mm(o, weights.T, out=store.view(len(o), -1))
            peaks.append(scores.amax(dim=1, keepdim=True))
            tiles.append(scores.sub_(peaks[-1]).exp_())
            sums.append(scores.sum(dim=1, keepdim=True))
        peak = torch.stack(peaks).float()  # (tiles, rows, 1)
        log_z = (peak + torch.stack(sums).float().log()).logsumexp(dim=0)
        # A tile times its share is a tile of probabilities. Scaling the narrow side is cheaper.
        shares = weight * (peak - log_z).exp()
        expected = torch.zeros_like(o, dtype=torch.float32)
        gradients = self.gradient.split(self.tile)
        for tile, share, weights, gradient in zip(
            tiles, shares, weight_tiles, gradients, strict=True
        ):
            expected.addcmul_(tile @ weights, share)
            (gradient.copy_ if first else gradient.add_)(tile.T @ (o * share.to(o.dtype)))
        return log_z.squeeze(1), expected


class _WithGradients(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, o: Tensor, projection: Tensor, targets: Tensor, weight: float, work: ExactLoss
    ) -> Tensor:
        with torch.autocast(o.device.type, enabled=False):
            loss, *ctx.gradients = work._loss_and_gradients(o, projection, targets, weight)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        for_o, for_projection = ctx.gradients
        del ctx.gradients  # so that autograd adopts the buffer and does not copy it
        if not scale.is_cpu or scale != 1:
            for_o.mul_(scale)
            for_projection.mul_(scale)
        return for_o, for_projection, None, None, None
