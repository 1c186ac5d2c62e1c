"""What can be seen in a word itself: the kinds of character it has, and how it ends."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from paradigmlib.partitions.learning._text import Ints

ENDINGS = (1, 2, 3)


def spelling_features(words: Sequence[str]) -> list[Ints]:
    """For the shape, then for each length of ending, a value number per word."""
    shapes = [_shape(word) for word in words]
    features = [shapes]
    for length in ENDINGS:
        features.append(
            [
                word[-length:] if "L" in shape and len(word) > length + 1 else ""
                for word, shape in zip(words, shapes, strict=True)
            ]
        )
    return [_numbered(values) for values in features]


def _shape(word: str) -> str:
    """Letters, letters with digits or with signs, a number, or signs alone, in any script."""
    kinds = {unicodedata.category(character)[0] for character in word}
    if "L" not in kinds:
        return "N" if "N" in kinds else "P"
    if kinds <= {"L", "M"}:
        return "L"
    return "LN" if "N" in kinds else "LP"


def _numbered(values: list[str]) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
