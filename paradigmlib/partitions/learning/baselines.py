"""How to judge learned categories: against tags, and beside an established way of clustering."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from sklearn.metrics.cluster import contingency_matrix, v_measure_score

from paradigmlib.partitions.learning.tagger import Tagger
from paradigmlib.partitions.learning.text import Text
from paradigmlib.partitions.partition import Partition, tagged
from paradigmlib.partitions.sequences import encode


class Agreement(NamedTuple):
    """Two scores over tokens, each from 0 to 1.

    Attributes
    ----------
    many_to_one
        The accuracy when each category is read as its commonest tag.
    v_measure
        The mutual information of category and tag, over the mean of their entropies.
    """

    many_to_one: float
    v_measure: float


def agreement(
    partition: Partition | Tagger,
    corpus: Iterable[Sequence[str]],
    tags: Iterable[Sequence[str]] | None = None,
) -> Agreement:
    """Score a partition or a tagger against tags.

    Parameters
    ----------
    partition
        A partition gives each word its most probable category, and must have every word of the
        corpus. A tagger gives each token its own.
    corpus
        A corpus, or sentences as lists of words.
    tags
        A tag for each word of each sentence; by default the corpus's own.
    """
    sentences = list(corpus)
    text, gold = tagged(sentences, getattr(corpus, "tags", None) if tags is None else tags)
    if isinstance(partition, Tagger):
        found = encode(partition.tag(sentences)).tokens
    else:
        found = partition._rows_for(text.words).argmax(axis=1)[text.tokens]
    right = contingency_matrix(found, gold.tokens, sparse=True).max(axis=1).sum()
    return Agreement(float(right / len(found)), float(v_measure_score(gold.tokens, found)))


def brown_clusters(corpus: Iterable[Sequence[str]], n_categories: int = 17) -> Partition:
    """Brown clusters, which involve no random choice.

    Words join in order of frequency, each as a class of its own. Whenever that makes one class
    too many, the two are merged whose merger loses least information about neighbouring classes.
    The time grows with the vocabulary, and with the cube of `n_categories`.
    """
    text = Text.read(corpus)
    size, mark = len(text.words), n_categories + 1  # the boundary's class, which is never merged
    after = sparse.csr_array((np.ones(len(text.stream) - 1), (text.stream[:-1], text.stream[1:])))
    before = after.T.tocsr()
    labels = np.append(np.full(size, mark + 1), mark)  # mark + 1 is for words yet to join
    pairs, counts, new = np.zeros((mark + 1, mark + 1)), np.zeros(mark + 1), 0
    for word in range(size):
        labels[word], counts[new] = new, text.counts[word]
        for table, links in ((pairs, after), (pairs.T, before)):
            near = slice(links.indptr[word], links.indptr[word + 1])
            table[new] = np.bincount(labels[links.indices[near]], links.data[near], mark + 2)[:-1]
        if word < n_categories:
            new += 1
            continue
        kept, new = _best_merger(pairs, counts)
        labels[labels == new] = kept
        for table in (counts, pairs, pairs.T):  # type: ignore[assignment]
            table[kept] += table[new]
    names = np.unique(labels[:-1], return_inverse=True)[1] + 1
    return Partition.from_labels(dict(zip(text.words, names.tolist(), strict=True)))


def _best_merger(pairs: np.ndarray, counts: np.ndarray) -> tuple[int, int]:
    """The two classes, the last aside, whose merger leaves the most mutual information."""

    def joined(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b)

    i, j = np.triu_indices(len(pairs) - 1, 1)
    gain = (joined(pairs[i], pairs[j]) + joined(pairs.T[i], pairs.T[j])).sum(axis=1)
    # The four cells that the two classes share become one, which those sums get wrong.
    a, b, c, d = pairs[i, i], pairs[i, j], pairs[j, i], pairs[j, j]
    gain += joined(a + b, c + d) - joined(a, c) - joined(b, d)
    ends, both = pairs.sum(axis=0) + pairs.sum(axis=1), counts[i] + counts[j]
    gain += ends[i] * np.log(counts[i] / both) + ends[j] * np.log(counts[j] / both)
    return i[gain.argmax()], j[gain.argmax()]
