"""The speed of a training step, against plain PyTorch and against the machine itself."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from torch.nn import functional

from benchmarks._baselines import PlainStep
from benchmarks._text import DTYPE, Task
from benchmarks.harness import Result, best_time, peak_memory
from paradigmlib.models._batches import Batch
from paradigmlib.models._exact_loss import ExactLoss
from paradigmlib.models._steps import ExactStep, SampledStep


def run(small: bool) -> list[Result]:
    task = Task.of(small)
    words, width, dim = len(task.vocabulary), task.settings.width, task.settings.dim
    batches = task.batches(count=8 if small else 600)
    plain = tokens_a_second(PlainStep(task.network()), batches[:7], warm_up=1)
    step = SampledStep(task.network(), DTYPE, task.vocabulary.counts)
    sampled = tokens_a_second(step, batches, warm_up=len(batches) // 6)
    del step
    exact = tokens_a_second(ExactStep(task.network(), DTYPE), batches[:26], warm_up=2)
    # Forward and backward, the weights of the projection, output, key and value layers.
    useful, peak = exact * 6 * (words * width + width * dim + 2 * dim**2), product_rate(small)
    few, few_tokens = peak_memory(exact_step, small, 100)
    many, many_tokens = peak_memory(exact_step, small, 800)
    dense = (many_tokens - few_tokens) * words * 4 / 1e9
    return [
        Result(
            "Sampled loss, against plain PyTorch",
            sampled / plain,
            "times",
            at_least=75,
            detail=f"{sampled:,.0f} tokens a second in {str(DTYPE)[6:]}, against {plain:,.0f}",
        ),
        Result(
            "Exact loss, against the matrix-product rate",
            100 * useful / peak,
            "%",
            at_least=70,
            detail=f"{exact:,.0f} tokens a second: {useful / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s",
        ),
        Result(
            "Exact loss: extra memory for a batch 8 times as large",
            many - few,
            "GB",
            detail=f"{few:.2f} GB at {few_tokens:,} tokens and {many:.2f} GB at {many_tokens:,}; "
            f"one float32 array of scores would grow by {dense:.1f} GB",
        ),
        *against_linear_cross_entropy(task, batches[0]),
    ]


def tokens_a_second(step: Callable[[Batch], object], batches: list[Batch], warm_up: int) -> float:
    for batch in batches[:warm_up]:
        step(batch)
    began = time.perf_counter()
    for batch in batches[warm_up:]:
        step(batch)
    return sum(len(batch.words) for batch in batches[warm_up:]) / (time.perf_counter() - began)


def product_rate(small: bool) -> float:
    """The best rate of floating-point operations over square products of three sizes."""
    rates = []
    for size in (256,) if small else (1024, 2048, 4096):
        a, b = torch.randn(2, size, size).to(DTYPE)
        seconds, _ = best_time(partial(torch.mm, a, b.T, out=torch.empty_like(a)), repeats=5)
        rates.append(2 * size**3 / seconds)
    return max(rates)


def exact_step(small: bool, sentences: int) -> int:
    task = Task.of(small)
    task.settings = replace(task.settings, batch_size=sentences)
    (batch,) = task.batches(count=1)
    ExactStep(task.network(), DTYPE)(batch)
    return len(batch.words)


def against_linear_cross_entropy(task: Task, batch: Batch) -> list[Result]:
    """The loss and its gradients alone, against the chunked loss that torch 2.13 added."""
    if not hasattr(functional, "linear_cross_entropy"):
        return []
    projection, targets = task.network().projection, torch.from_numpy(batch.words)
    o = torch.randn(len(targets), projection.shape[1], dtype=DTYPE, requires_grad=True)
    exact, options = ExactLoss(projection, DTYPE), torch.nn.LinearCrossEntropyOptions()

    def chunked() -> torch.Tensor:
        return functional.linear_cross_entropy(o, projection.to(DTYPE), targets, options=options)

    ours, _ = best_time(lambda: torch.autograd.grad(exact(o, projection, targets), [o, projection]))
    theirs, _ = best_time(lambda: torch.autograd.grad(chunked(), [o, projection]), repeats=2)
    work = "Exact loss alone, against chunked `F.linear_cross_entropy`"
    return [Result(work, theirs / ours, "times", detail=f"{ours:.2f} s against {theirs:.2f} s")]
