"""The two sides of the μ test, each less what chance alone would give."""

import numpy as np
from scipy.stats import entropy

from paradigmlib.partitions.learning._kernels import product_entropy
from paradigmlib.partitions.learning._text import Floats, Ints, Text

_BAND = 8


class Gauge:
    """Measures I_L(P) and I_L(P; P*) of hard partitions on one text.

    Both plug-in estimates are biased upwards, the more so the more categories there are. From
    the first we take its value on the shuffled tokens. From the second we take its value when
    words of like frequency swap their rows of P*.
    """

    def __init__(self, text: Text, topics: Floats | None, random: np.random.Generator) -> None:
        self._text, self._shuffled = text, text.shuffled(random)
        self._contexts: list[Floats] = []
        if topics is not None:
            bands = np.arange(len(topics)) // _BAND  # words are in order of frequency
            swapped = topics[np.lexsort((random.random(len(topics)), bands))]
            self._contexts = [text.with_boundary(topics), text.with_boundary(swapped)]
        nothing = np.zeros(len(text.trigrams[1]), np.int64)
        self._alone = self._product_entropies(nothing)

    def __call__(self, labels: Ints) -> Floats:
        """The corrected information, and the corrected mutual information with P*, in nats."""
        marked = np.append(labels, labels.max() + 1)
        gained = information(self._text, marked) - information(self._shuffled, marked)
        if not self._contexts:
            return np.array([gained, 0.0])
        # H(P) is common to the estimate and its baseline, and cancels.
        real, chance = self._alone - self._product_entropies(_codes(self._text, marked))
        return np.array([gained, real - chance])

    def _product_entropies(self, codes: Ints) -> Floats:
        grams, counts = self._text.trigrams
        order, shares = np.argsort(codes), counts / counts.sum()
        return np.array(
            [product_entropy(codes, order, grams, shares, rows) for rows in self._contexts]
        )


def information(text: Text, labels: Ints) -> float:
    """I_L of the 3-grams, given a category for each word and for the boundary mark."""
    grams, counts = text.trigrams
    unigrams = np.bincount(labels[grams].ravel(), counts.repeat(3))
    return float(3 * entropy(unigrams) - entropy(np.bincount(_codes(text, labels), counts)))


def _codes(text: Text, labels: Ints) -> Ints:
    width = labels.max() + 1
    return labels[text.trigrams[0]] @ np.array([width**2, width, 1])
