"""Training with the exact loss: its speed against the machine's own, and its memory."""

from dataclasses import replace
from functools import partial

import torch

from benchmarks._text import DTYPE, Task
from benchmarks.harness import Result, best_time, peak_memory
from benchmarks.training import tokens_a_second
from paradigmlib.models._steps import ExactStep


def run(small: bool) -> list[Result]:
    task = Task.of(small)
    words, width, dim = len(task.vocabulary), task.settings.width, task.settings.dim
    batches = task.batches(count=26)
    exact = tokens_a_second(ExactStep(task.network(), DTYPE), batches, warm_up=2)
    # Forward and backward, the weights of the projection, output, key and value layers.
    useful, peak = exact * 6 * (words * width + width * dim + 2 * dim**2), product_rate(small)
    few, few_tokens = peak_memory(exact_step, small, 100)
    many, many_tokens = peak_memory(exact_step, small, 800)
    dense = (many_tokens - few_tokens) * words * 4 / 1e9
    return [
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
    ]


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
