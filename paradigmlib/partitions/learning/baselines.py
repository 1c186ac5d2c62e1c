"""Two established ways of clustering words, as partitions, to compare ours with."""

import contextlib
import io
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.cluster.vq import kmeans2

from paradigmlib.partitions.partition import Partition

__all__ = ["brown_clusters", "word2vec_clusters"]


def brown_clusters(corpus: Iterable[Sequence[str]], n_categories: int = 17) -> Partition:
    """Brown clusters from the `brown-clustering` package. They involve no random choice."""
    try:
        from brown_clustering import BigramCorpus, BrownClustering
    except ImportError as error:
        raise ImportError("Brown clusters need: pip install brown-clustering") from error

    # The default adds 1 to every possible pair of words, which drowns a corpus of any size.
    counted = BigramCorpus([list(sentence) for sentence in corpus], alpha=1e-6)
    counted.bigram_propa = _PairProbabilities(counted)
    with contextlib.redirect_stderr(io.StringIO()):  # its progress bar has no switch
        clusters = BrownClustering(counted, m=n_categories).train()
    return Partition.from_groups(dict(enumerate(clusters, start=1)))


class _PairProbabilities:
    """The package's `bigram_propa`, from a word's attested neighbours and not from all words.

    Its own takes time quadratic in the vocabulary. This relies on how the package calls it: one
    side is a single word, and the list of a cluster only ever grows.
    """

    def __init__(self, counted: Any) -> None:
        self._alpha, self._total = counted.alpha, counted.n
        self._after: dict[str, dict[str, float]] = defaultdict(dict)
        self._before: dict[str, dict[str, float]] = defaultdict(dict)
        for (first, second), count in counted.bigrams.items():
            self._after[first][second] = self._before[second][first] = count - self._alpha
        self._sets: dict[str, set[str]] = defaultdict(set)

    def __call__(self, left: list[str], right: list[str]) -> float:
        if not left or not right:
            return 0.0
        near, cluster = (
            (self._after[left[0]], right) if len(left) == 1 else (self._before[right[0]], left)
        )
        members = self._sets[cluster[0]]
        members.update(cluster[len(members) :])
        attested = sum(count for word, count in near.items() if word in members)
        return float((attested + self._alpha * len(cluster)) / self._total)


def word2vec_clusters(
    corpus: Iterable[Sequence[str]], n_categories: int = 17, *, seed: int = 0, window: int = 1
) -> Partition:
    """k-means on the unit vectors of gensim's CBOW. A narrow window favours parts of speech."""
    from gensim.models import Word2Vec

    sentences = [list(sentence) for sentence in corpus]
    vectors = Word2Vec(
        sentences, vector_size=50, window=window, min_count=1, epochs=20, seed=seed, workers=1
    ).wv
    points = vectors.get_normed_vectors()
    # Words are drawn by damped frequency, or the many rare ones would take all the centres.
    counts = np.array([vectors.get_vecattr(word, "count") for word in vectors.index_to_key])
    random = np.random.default_rng(seed)
    tokens = random.choice(points, 20_000, p=counts**0.75 / (counts**0.75).sum())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        centres, _ = kmeans2(tokens, n_categories, iter=30, minit="++", seed=random)
    labels = (2 * points @ centres.T - (centres**2).sum(axis=1)).argmax(axis=1) + 1
    return Partition.from_labels(dict(zip(vectors.index_to_key, labels.tolist(), strict=True)))
