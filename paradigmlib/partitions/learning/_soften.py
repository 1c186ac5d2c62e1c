"""From a hard partition to a probabilistic one, in which a word may have several uses."""

import numpy as np
from scipy import sparse

from paradigmlib.partitions.learning._text import Floats, Ints, Text

_ROUNDS = 20
_LOYALTY = 2.0  # imagined tokens that keep a rare word in its hard category


def soften(text: Text, labels: Ints) -> Floats:
    """For each word, the mixture of categories that best explains the frames it occurs in.

    A frame is the pair of categories to the left and right. Each category keeps the
    distribution over frames that the hard partition gives it, and each word's weights are
    fitted by expectation-maximisation.
    """
    size, width = len(labels), labels.max() + 1
    grams, counts = text.trigrams
    marked = np.append(labels, width)
    frames = marked[grams[:, 0]] * (width + 1) + marked[grams[:, 2]]
    seen = sparse.csr_array((counts.astype(float), (grams[:, 1], frames)))[:size].tocoo()
    hard = np.eye(width)[labels]
    typical = seen.T @ hard  # (frames, categories)
    typical /= typical.sum(axis=0)

    rows = (hard + 1 / width) / 2
    for _ in range(_ROUNDS):
        expected = sum(rows[seen.row, c] * typical[seen.col, c] for c in range(width))
        surprise = sparse.csr_array((seen.data / expected, (seen.row, seen.col)), seen.shape)
        rows = rows * (surprise @ typical) + _LOYALTY * hard
        rows /= rows.sum(axis=1, keepdims=True)
    return rows
