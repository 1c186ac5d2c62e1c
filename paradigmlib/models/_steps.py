"""One step of training, with the exact or the sampled loss.

Everything whose size depends on the data is worked out on the host with numpy, so a step
never has to wait for a GPU.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn.functional import cross_entropy, linear, pad

from paradigmlib.models._batches import Batch
from paradigmlib.models._devices import large_buffer, send
from paradigmlib.models._exact_loss import ExactLoss
from paradigmlib.models._network import Layout, Network
from paradigmlib.models._optimiser import RowAdamW
from paradigmlib.models._sampling import CandidateSampler

# On a CPU, each new shape of a matrix product compiles a kernel, which costs more than using it.
_ROUND = 32
IGNORED = -100


def processes() -> tuple[int, int]:
    """This process's rank and the number of processes: (0, 1) unless under `torchrun`."""
    if distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return 0, 1


class Step:
    """Updates the network from a batch, and returns the mean loss without waiting for it."""

    def __init__(self, network: Network, dtype: torch.dtype, by_row: tuple[str, ...]) -> None:
        self.network, self.dtype, self.device = network, dtype, network.embeddings.device
        rate = network.settings.learning_rate
        self.optimiser = RowAdamW(network, by_row, rate, scaled=dtype == torch.float16)

    def __call__(self, batch: Batch) -> Tensor:
        with torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32):
            loss = self.loss(batch)
        self.optimiser.step(loss)
        return loss.detach()

    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def slot_vectors(self, batch: Batch) -> Tensor:
        """The vector o of each token, then those of a filler sentence that rounds their number."""
        filler = -len(batch.words) % _ROUND
        distinct, which = np.unique(batch.words, return_inverse=True)
        rows = self.optimiser.rows("embeddings", send(distinct, self.device))
        embedded = rows.index_select(0, send(np.pad(which, (0, filler)), self.device))
        return self.network(embedded, Layout.of(np.append(batch.lengths, filler), self.device))


class SampledStep(Step):
    """The softmax over the batch's own words and some negatives, with row-sparse AdamW."""

    def __init__(
        self,
        network: Network,
        dtype: torch.dtype,
        counts: np.ndarray,
        by_row: tuple[str, ...] = ("embeddings", "projection"),
    ) -> None:
        super().__init__(network, dtype, by_row)
        self.sampler = CandidateSampler(counts, network.settings.negatives)

    def loss(self, batch: Batch) -> Tensor:
        candidates, log_inclusion = self.sampler.draw(batch.words, batch.random)
        rows = self.optimiser.rows("projection", send(candidates, self.device))
        filler = -len(candidates) % _ROUND
        correction = send(np.pad(-log_inclusion, (0, filler), constant_values=-1e4), self.device)
        o = self.slot_vectors(batch)
        scores = linear(o, pad(rows.to(self.dtype), (0, 0, 0, filler)), correction)
        targets = np.full(len(o), IGNORED)
        targets[: len(batch.words)] = np.searchsorted(candidates, batch.words)
        return cross_entropy(scores, send(targets, self.device), ignore_index=IGNORED)


class ExactStep(Step):
    """The paper's loss and optimiser. Under `torchrun`, each process takes a share of the batch."""

    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        super().__init__(network, dtype, by_row=())
        self.objective: nn.Module = _WeightedLoss(network, dtype)
        if processes()[1] > 1:
            self.objective = nn.parallel.DistributedDataParallel(self.objective)

    def loss(self, batch: Batch) -> Tensor:
        rank, size = processes()
        # A process with no sentence of a short last batch must still join in, with weight 0.
        weight = size / len(batch.words) if rank < len(batch.lengths) else 0.0
        mine = np.arange(len(batch.lengths)) % size == rank % len(batch.lengths)
        words = batch.words[np.repeat(mine, batch.lengths)]
        filler = -len(words) % _ROUND
        layout = Layout.of(np.append(batch.lengths[mine], filler), self.device)
        filled = send(np.pad(words, (0, filler)), self.device)
        return self.objective(filled, layout, len(words), weight)


class _WeightedLoss(nn.Module):
    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        super().__init__()
        self.network, self.exact = network, ExactLoss(network.projection, dtype)
        table = network.embeddings
        self.gradient = large_buffer(table.shape, table.dtype, table.device)

    def forward(self, words: Tensor, layout: Layout, n: int, weight: float) -> Tensor:
        """The loss of the first n words. The rest are a filler sentence."""
        o = self.network(_Lookup.apply(self.network.embeddings, words, self.gradient), layout)
        return self.exact(o[:n], self.network.projection, words[:n], weight)


class _Lookup(torch.autograd.Function):
    """`table[words]`, with its dense gradient written into memory that is kept between steps."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, words: Tensor, gradient: Tensor) -> Tensor:
        ctx.words, ctx.gradient = words, gradient
        return table.index_select(0, words)

    @staticmethod
    def backward(ctx: Any, rows: Tensor) -> tuple[Tensor, None, None]:
        return ctx.gradient.zero_().index_add_(0, ctx.words, rows).detach(), None, None
