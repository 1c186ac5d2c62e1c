"""What the sampled loss learns from the same tokens, and whether its optimiser is the cause.

Three runs from the same weights on the same batches, scored by the exact float32 loss on 600 test
sentences. One seed.
"""

from collections.abc import Callable

from benchmarks._baselines import held_out_loss
from benchmarks._text import DTYPE, Task
from benchmarks.harness import Result
from paradigmlib.models.steps import ExactStep, SampledStep, Step


def run(small: bool) -> list[Result]:
    task = Task.of(small)
    batches, test = task.batches(count=5 if small else 200), task.batches("test")
    counts, tokens = task.vocabulary.counts, sum(len(batch.words) for batch in batches)
    ways: dict[tuple[str, str], Callable[[], Step]] = {
        ("exact", "dense"): lambda: ExactStep(task.network(), DTYPE),
        ("sampled", "dense"): lambda: SampledStep(task.network(), DTYPE, counts, by_row=()),
        ("sampled", "row-sparse"): lambda: SampledStep(task.network(), DTYPE, counts),
    }
    results = []
    for (loss, adamw), make in ways.items():
        step = make()
        for batch in task.batches(count=len(batches)):
            step(batch)
        nats = held_out_loss(step, test)
        del step
        work = f"Held-out exact loss after training with the {loss} loss and {adamw} AdamW"
        results.append(Result(work, nats, "nats", detail=f"{tokens:,} tokens"))
    excess = 100 * (results[-1].value / results[0].value - 1)
    return [
        Result("Sampled training's held-out loss, above exact's", excess, "%", at_most=2),
        *results,
    ]
