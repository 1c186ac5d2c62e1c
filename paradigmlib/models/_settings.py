"""The settings of an attention model and of its training. Defaults are Mickus's Appendix A."""

from dataclasses import dataclass

MAX_LENGTH = 128


@dataclass(frozen=True)
class Settings:
    """See `train`, which checks and documents them."""

    kind: str
    seed: int = 0
    dim: int = 256
    width: int = 512
    context: str = "both"
    window: int | None = None
    epochs: int = 1
    batch_size: int = 50
    learning_rate: float = 0.001
    loss: str = "sampled"
    negatives: int = 512
