"""The four sizes at which the book runs. The code path is the same for all."""

from dataclasses import dataclass
from typing import TypeVar

import psutil

from paradigmlib._checks import require_choice

T = TypeVar("T")


@dataclass(frozen=True)
class Profile:
    """How much text, how large a model and how many runs.

    Attributes
    ----------
    sentences
        Training sentences, or None for all there are.
    calibration, test, development
        Held-out sentences.
    """

    name: str
    sentences: int | None
    vocab_size: int
    dim: int
    epochs: int
    seeds: tuple[int, ...]
    calibration: int
    test: int
    development: int

    @property
    def memory(self) -> float:
        """About the most bytes that a step takes, from the slopes in docs/training.md."""
        libraries, network = 1.3e9, 16 * self.vocab_size * 3 * self.dim
        return libraries + network + 260 * (self.sentences or 1_400_000)

    def require_memory(self) -> None:
        """Refuse now a run that this machine would kill after hours of training."""
        if self.memory > (there := psutil.virtual_memory().total):
            raise ValueError(
                f"The {self.name} profile needs about {self.memory / 1e9:.1f} GB of memory, and "
                f"this machine has {there / 1e9:.1f}. Choose a smaller profile."
            )

    def pick(self, *, quick: T, laptop: T, gpu: T | None = None) -> T:
        """Choose a value by profile. `gpu` is for `paper` too, and falls back on `laptop`."""
        return {"quick": quick, "laptop": laptop}.get(self.name, laptop if gpu is None else gpu)


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("quick", 26_000, 8_000, 128, 2, (0,), 600, 800, 100),
        Profile("laptop", 250_000, 30_000, 256, 1, (0, 1, 2), 2_000, 3_000, 200),
        Profile("gpu", None, 100_000, 256, 1, (0,), 2_000, 3_000, 200),
        Profile("paper", 20_000_000, 100_000, 256, 1, (0, 1, 2), 2_000, 20_000, 200),
    )
}


def get_profile(name: str | Profile) -> Profile:
    """Return the profile of that name."""
    if isinstance(name, Profile):
        return name
    require_choice("profile", name, PROFILES)
    return PROFILES[name]
