"""One step of training a network: the optimiser, then the sampled loss and the exact one.

Everything whose size depends on the data is worked out on the host with numpy, so a step
never has to wait for a GPU.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn.functional import cross_entropy, linear, pad

from paradigmlib.models.devices import lstm_precision, send

# On a CPU, each new shape of a matrix product compiles a kernel, which costs more than using it.
_ROUND = 32
_MOMENTS = ("exp_avg", "exp_avg_sq")


class Batch(NamedTuple):
    words: np.ndarray  # the sentences' vocabulary columns, end to end
    lengths: np.ndarray
    random: np.random.Generator  # for whatever this step draws


def processes() -> tuple[int, int]:
    """This process's rank and the number of processes: (0, 1) unless under `torchrun`."""
    if distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return 0, 1


class RowAdamW:
    """PyTorch's fused AdamW, in which borrowed rows stand in for the tables named `by_row`.

    A row that a step does not borrow is left alone: no momentum and no weight decay.
    In float16, the loss is scaled, and a step whose gradients overflow is skipped. The settings
    are the paper's unless `tuned`: then the gradient is clipped to a length of 1, the moments
    forget sooner, weights decay faster, and the words' table learns at three times the rate.
    """

    def __init__(
        self,
        module: nn.Module,
        by_row: Collection[str],
        learning_rate: float,
        scaled: bool,
        tuned: bool = False,
    ) -> None:
        self._weights, self._by_row, self._clip = dict(module.named_parameters()), by_row, tuned
        self.state = {
            name: {"step": value.new_zeros(()), **{m: torch.zeros_like(value) for m in _MOMENTS}}
            for name, value in self._weights.items()
        }
        dense = {name: value for name, value in self._weights.items() if name not in by_row}
        table = [value for name, value in dense.items() if name == "embeddings"]
        rest = [value for name, value in dense.items() if name != "embeddings"]
        self._adamw = torch.optim.AdamW(
            [{"params": rest}, {"params": table}],  # borrowed rows join the second group
            betas=(0.85, 0.99) if tuned else (0.9, 0.999),
            weight_decay=0.03 if tuned else 0.01,
            fused=True,
        )
        self._adamw.state.update({value: self.state[name] for name, value in dense.items()})
        self._rates = learning_rate, learning_rate * (3 if tuned else 1)
        self._borrowed: list[tuple[str, Tensor]] = []
        on_cuda = next(module.parameters()).is_cuda
        self.scaler = torch.amp.GradScaler("cuda" if on_cuda else "cpu", enabled=scaled)

    def rows(self, name: str, indices: Tensor) -> Tensor:
        """Distinct rows of a table, to compute a loss with. The next step updates them."""
        if name not in self._by_row:
            return self._weights[name].index_select(0, indices)
        rows = self._weights[name].detach().index_select(0, indices).requires_grad_()
        moments = {m: self.state[name][m].index_select(0, indices) for m in _MOMENTS}
        self._adamw.param_groups[1]["params"].append(rows)
        self._adamw.state[rows] = {"step": self.state[name]["step"], **moments}
        self._borrowed.append((name, indices))
        return rows

    def step(self, loss: Tensor, pace: float = 1) -> None:
        """Update the weights at `pace` times the learning rate, and put borrowed rows back."""
        self.scaler.scale(loss).backward()
        for group, rate in zip(self._adamw.param_groups, self._rates, strict=True):
            group["lr"] = rate * pace
        if self._clip:
            self.scaler.unscale_(self._adamw)
            nn.utils.clip_grad_norm_(self._adamw.state, 1.0)
        self.scaler.step(self._adamw)
        self.scaler.update()
        self._adamw.zero_grad()
        while self._borrowed:
            name, indices = self._borrowed.pop()
            rows = self._adamw.param_groups[1]["params"].pop()
            self._weights[name].detach().index_put_((indices,), rows.detach())
            moments = self._adamw.state.pop(rows)
            for m in _MOMENTS:
                self.state[name][m].index_put_((indices,), moments[m])


class Step:
    """Updates the network from a batch, and returns the mean loss without waiting for it."""

    def __init__(self, network: Any, dtype: torch.dtype, by_row: tuple[str, ...]) -> None:
        self.network, self.dtype, self.device = network, dtype, network.embeddings.device
        rate, deep = network.settings.learning_rate, network.settings.kind == "deep"
        self.optimiser = RowAdamW(network, by_row, rate, dtype == torch.float16, tuned=deep)
        self._run = nn.parallel.DistributedDataParallel(network) if processes()[1] > 1 else network

    def __call__(self, batch: Batch, pace: float = 1) -> Tensor:
        with lstm_precision(self.dtype):
            with torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32):
                loss = self.loss(batch)
            self.optimiser.step(loss, pace)
        return loss.detach()

    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def slot_vectors(self, batch: Batch) -> Tensor:
        """The vector o of each token, then those of a filler sentence that rounds their number."""
        words, *rest = self._inputs(batch)
        return self._run(self._borrow("embeddings", words), *rest)

    def _inputs(self, batch: Batch) -> tuple[np.ndarray, Any, torch.Generator | None]:
        """The words to embed, filler included; their layout; and the source of dropout's noise."""
        words, noise, filler = batch.words, None, -len(batch.words) % _ROUND
        if self.network.settings.dropout:
            noise = torch.Generator(self.device).manual_seed(int(batch.random.integers(2**62)))
            # Some words are read as unknown, so that the model learns to read unknown ones.
            words = words * (batch.random.random(len(words)) >= self.network.settings.dropout / 4)
        return np.pad(words, (0, filler)), self.network.lay_out(batch.lengths, filler), noise

    def _borrow(self, table: str, words: np.ndarray) -> Tensor:
        distinct, which = np.unique(words, return_inverse=True)
        rows = self.optimiser.rows(table, send(distinct, self.device))
        return rows.index_select(0, send(which, self.device))


# The sampled loss


class SampledStep(Step):
    """The softmax over the batch's own words and some negatives, with row-sparse AdamW."""

    def __init__(
        self,
        network: Any,
        dtype: torch.dtype,
        counts: np.ndarray,
        by_row: tuple[str, ...] | None = None,
    ) -> None:
        super().__init__(network, dtype, network.tables if by_row is None else by_row)
        self.sampler = CandidateSampler(counts, network.settings.negatives)

    def loss(self, batch: Batch) -> Tensor:
        candidates, log_inclusion = self.sampler.draw(batch.words, batch.random)
        chosen, bias = send(candidates, self.device), send(-log_inclusion, self.device)
        if self.network.prior is None:
            rows, o = self.optimiser.rows("projection", chosen), self.slot_vectors(batch)
        else:  # one table does both jobs, and a step can borrow a row only once
            words, *rest = self._inputs(batch)
            both = self._borrow("embeddings", np.concatenate([candidates, words]))
            rows, embedded = both.split([len(candidates), len(words)])
            o, bias = self.network(embedded, *rest), bias + self.network.prior[chosen]
        filler = -len(candidates) % _ROUND
        rows = pad(rows.to(self.dtype), (0, 0, 0, filler))
        scores = linear(o, rows, pad(bias, (0, filler), value=-1e4))
        targets = np.searchsorted(candidates, batch.words)
        targets = np.pad(targets, (0, len(o) - len(targets)), constant_values=-1)
        return cross_entropy(scores, send(targets, self.device), ignore_index=-1)


class CandidateSampler:
    """Draws about `negatives` distinct words, each with a known probability of being included.

    Subtracting the log of that probability from each candidate's score makes the softmax over
    the candidates learn the same p(t | c) as the softmax over the whole vocabulary.
    """

    def __init__(self, counts: np.ndarray, negatives: int) -> None:
        counts = np.maximum(counts, 1)
        self.frequency = counts / counts.sum()
        self.inclusion = _capped(self.frequency**0.75, min(negatives, len(counts)))
        self._edges = np.cumsum(self.inclusion)

    def draw(
        self, attested: np.ndarray, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The sorted candidates for a batch's words, and the log probability of including each."""
        # Systematic sampling: evenly spaced points, on a line where each word has its share.
        points = np.arange(random.random(), self._edges[-1], 1.0)
        drawn = np.searchsorted(self._edges, points, side="right")
        candidates = np.union1d(attested, drawn.clip(max=len(self._edges) - 1))
        not_in_batch = (1 - self.frequency[candidates]) ** (len(attested) - 1)
        included = 1 - (1 - self.inclusion[candidates]) * not_in_batch
        return candidates, np.log(included).astype(np.float32)


def _capped(weights: np.ndarray, total: int) -> np.ndarray:
    """Probabilities that sum to `total`, in proportion to the weights but never above 1."""
    certain = np.zeros(len(weights), dtype=bool)
    while not certain.all():
        shares = weights * (total - certain.sum()) / weights[~certain].sum()
        if not (shares[~certain] >= 1).any():
            return np.where(certain, 1.0, shares)
        certain |= shares >= 1
    return np.ones(len(weights))


# The exact loss


class ExactStep(Step):
    """The paper's loss and optimiser. Under `torchrun`, each process takes a share of the batch."""

    def __init__(self, network: Any, dtype: torch.dtype) -> None:
        super().__init__(network, dtype, by_row=())
        self.exact = ExactLoss(self._projection(), dtype)

    def loss(self, batch: Batch) -> Tensor:
        rank, size = processes()
        # A process with no sentence of a short last batch must still join in, with weight 0.
        weight = size / len(batch.words) if rank < len(batch.lengths) else 0.0
        mine = np.arange(len(batch.lengths)) % size == rank % len(batch.lengths)
        words = batch.words[np.repeat(mine, batch.lengths)]
        o = self.slot_vectors(Batch(words, batch.lengths[mine], batch.random))[: len(words)]
        projection = self._projection()
        o = pad(o, (0, projection.shape[1] - o.shape[1]), value=1)
        return self.exact(o, projection, send(words, self.device), weight)

    def _projection(self) -> Tensor:
        """The table that scores words. A prior is a last column, which meets a constant 1."""
        table, prior = self.network.get_parameter(self.network.tables[-1]), self.network.prior
        return table if prior is None else torch.cat([table, prior[:, None]], dim=1)


class ExactLoss:
    """Cross-entropy over the whole vocabulary, in tiles that stay in the processor's cache.

    It equals `cross_entropy(o @ projection.T, targets, reduction="sum")`, which would hold several
    arrays of tokens x vocabulary. This holds at most 2^27 scores, however many tokens there are,
    and keeps their memory between steps, as allocating it anew would cost a fifth.
    """

    def __init__(self, projection: Tensor, dtype: torch.dtype) -> None:
        self.rows = max(1, min(2**27 // len(projection), 8192) // 16) * 16  # tokens at a time
        self.tile = 2048 if projection.is_cpu else 32_768  # words at a time
        self.scores = projection.new_empty(self.rows * len(projection), dtype=dtype)
        self.gradient = torch.empty_like(projection)
        # The short cuts need float32's range, and a look at a value, which would stall a GPU.
        self.short_cuts = projection.is_cpu and dtype != torch.float16

    def __call__(self, o: Tensor, projection: Tensor, targets: Tensor, weight: float = 1) -> Tensor:
        """The summed loss times `weight`. Use its gradients before calling this again."""
        if self.short_cuts:  # weighting the narrow side spares a pass over the gradient
            return _WithGradients.apply(o, projection, targets, weight, self)
        return weight * _WithGradients.apply(o, projection, targets, 1, self)

    def normaliser(
        self, o: Tensor, projection: Tensor, weight: float, first: bool
    ) -> tuple[Tensor, Tensor]:
        """Each row's log Z and its gradient for o; the one for the projection is accumulated."""
        n = len(o)
        o = pad(o, (0, 0, 0, -n % 16))  # rows of zeros add nothing to the gradient
        stores = self.scores[: len(o) * len(projection)].split(len(o) * self.tile)
        tiles, weights = [store.view(len(o), -1) for store in stores], projection.split(self.tile)
        log_z, expected, shift = _exponentiate(o, weights, tiles, shifted=not self.short_cuts)
        if self.short_cuts and not log_z.abs().max() < 50:  # float32 holds exp(-87) to exp(88)
            log_z, expected, shift = _exponentiate(o, weights, tiles, shifted=True)
        # A tile times its share is a tile of probabilities. Scaling the narrow side is cheaper.
        scaled = (o * (weight * (shift - log_z).exp())).to(o.dtype)
        for tile, gradient in zip(tiles, self.gradient.split(self.tile), strict=True):
            (gradient.copy_ if first else gradient.add_)(tile.T @ scaled)
        return log_z[:n, 0], expected[:n]


def _exponentiate(
    o: Tensor, weights: tuple[Tensor, ...], tiles: list[Tensor], shifted: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """Fill each tile with exp(scores - shift); give log Z, the expected weights and the shift.

    The shift is a row's highest score, or else 0, which spares a pass and may overflow.
    """
    expected = torch.zeros_like(o, dtype=torch.float32)
    z, shift = expected.new_zeros(len(o), 1), o.new_zeros(len(o), 1)
    if shifted:
        weights = tuple(rows.to(o.dtype) for rows in weights)  # once for both passes
        filled = (torch.mm(o, rows.T, out=tile) for rows, tile in zip(weights, tiles, strict=True))
        shift = torch.stack([tile.amax(dim=1, keepdim=True) for tile in filled]).amax(dim=0)
    for rows, tile in zip(weights, tiles, strict=True):
        rows = rows.to(o.dtype)
        scores = tile.sub_(shift) if shifted else torch.mm(o, rows.T, out=tile)
        z += scores.exp_().sum(dim=1, keepdim=True)
        expected += scores @ rows
    return shift + z.log(), expected / z, shift


class _WithGradients(torch.autograd.Function):
    """Works out the gradients along with the loss, and hands them to autograd."""

    @staticmethod
    def forward(
        ctx: Any, o: Tensor, projection: Tensor, targets: Tensor, weight: float, work: ExactLoss
    ) -> Tensor:
        o = o.to(work.scores.dtype)
        with torch.autocast(o.device.type, enabled=False):
            parts = [
                work.normaliser(rows, projection, weight, first=index == 0)
                for index, rows in enumerate(o.chunk(-(-len(o) // work.rows)))
            ]
            log_z, expected = (torch.cat(column) for column in zip(*parts, strict=True))
            o, attested = o.float(), projection[targets].to(o.dtype).float()
            work.gradient.index_add_(0, targets, o, alpha=-weight)
            ctx.gradients = weight * (expected - attested), work.gradient.detach()
            return weight * (log_z - (o * attested).sum(1)).sum()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        for_o, for_projection = ctx.gradients
        del ctx.gradients  # so that autograd adopts the buffer and does not copy it
        if not scale.is_cpu or scale != 1:
            for_o.mul_(scale)
            for_projection.mul_(scale)
        return for_o, for_projection, None, None, None
