"""The attention model as a competent user of PyTorch would train it, with the full softmax or the
adaptive one."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, gelu

from paradigmlib.models.attention import Network
from paradigmlib.models.steps import Batch, Step


class OrdinaryStep:
    """The full softmax on padded batches, with autocast, fused AdamW and no scores for padding.

    It shares no training code with the library, only the starting weights.
    """

    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        self.network, self.dtype = network, dtype
        self.adamw = torch.optim.AdamW(network.parameters(), 0.001, weight_decay=0.01, fused=True)

    def __call__(self, batch: Batch) -> Tensor:
        with torch.autocast("cpu", self.dtype, enabled=self.dtype != torch.float32):
            loss = self.loss(batch)
        self.adamw.zero_grad()
        loss.backward()
        self.adamw.step()
        return loss.detach()

    def loss(self, batch: Batch) -> Tensor:
        net = self.network
        sentences = list(torch.from_numpy(batch.words).split(batch.lengths.tolist()))
        words = nn.utils.rnn.pad_sequence(sentences, batch_first=True, padding_value=-1)
        positions = net.slots[: words.shape[1]]
        x = gelu(net.norm(embedding(words.clamp(min=0), net.embeddings) + positions))
        scores = net.query(gelu(positions)) @ net.key(x).mT / x.shape[2] ** 0.5
        hidden = (words < 0)[:, None] | torch.eye(words.shape[1], dtype=torch.bool)
        h = (scores.masked_fill(hidden, -torch.inf).softmax(2) @ net.value(x))[words >= 0]
        return cross_entropy(gelu(net.out(gelu(h))) @ net.projection.T, words[words >= 0])


class AdaptiveStep(Step):
    """PyTorch's adaptive softmax on our network. It has every other advantage of the sampled
    step: the same precision, no padding, fused AdamW, row-sparse embeddings, and a head that
    starts by favouring frequent words."""

    def __init__(
        self,
        network: Network,
        dtype: torch.dtype,
        counts: np.ndarray,
        cutoffs: list[int],
        divisor: float,
    ) -> None:
        words, width = network.projection.shape
        del network.projection
        torch.manual_seed(network.settings.seed)
        self.head = nn.AdaptiveLogSoftmaxWithLoss(width, words, cutoffs, divisor)
        totals = np.maximum(np.r_[counts[: cutoffs[0]], np.add.reduceat(counts, cutoffs)], 1)
        prior = np.log(totals) - np.average(np.log(totals), weights=totals)
        self.head.head.weight.detach().add_(torch.from_numpy(prior).float()[:, None] * 8 / width)
        network.add_module("head", self.head)
        super().__init__(network, dtype, by_row=("embeddings",))

    def loss(self, batch: Batch) -> Tensor:
        o = self.slot_vectors(batch)
        targets = torch.from_numpy(np.pad(batch.words, (0, len(o) - len(batch.words))))
        return -self.head(o, targets).output[: len(batch.words)].float().mean()


@torch.no_grad()
def held_out_loss(step: Step, batches: list[Batch]) -> float:
    """The exact loss in float32, in nats for each known word."""
    network, losses = step.network, []
    for batch in batches:
        words = torch.from_numpy(batch.words)
        o = network(network.embeddings[words], network.lay_out(batch.lengths))
        if isinstance(step, AdaptiveStep):
            losses.append(-step.head(o, words).output[words > 0])
        else:
            losses.append(
                cross_entropy(o @ network.projection.T, words, reduction="none")[words > 0]
            )
    return torch.cat(losses).mean().item()
