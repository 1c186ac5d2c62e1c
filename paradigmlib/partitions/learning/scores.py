"""How well categories agree with the parts of speech of a tagged text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd
from scipy.stats import entropy

from paradigmlib.partitions.partition import Partition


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
    partition: Partition,
    corpus: Iterable[Sequence[str]],
    tags: Iterable[Sequence[str]] | None = None,
) -> Agreement:
    """Score a partition against tags, giving each word its most probable category.

    Parameters
    ----------
    partition
        It must have every word of the corpus.
    corpus
        A corpus, or sentences as lists of words.
    tags
        A tag for each word of each sentence; by default the corpus's own.
    """
    tags = getattr(corpus, "tags", None) if tags is None else tags
    if tags is None:
        raise ValueError("The corpus has no tags. Read it from CoNLL-U, or pass tags=.")
    sentences, tags = list(corpus), list(tags)
    if not any(sentences) or list(map(len, sentences)) != list(map(len, tags)):
        raise ValueError("There must be at least one word, and exactly one tag for each word.")
    pairs = Counter(
        pair
        for words, marks in zip(sentences, tags, strict=True)
        for pair in zip(words, marks, strict=True)
    )
    category = partition.table.idxmax(axis=1).to_dict()
    if missing := sorted({word for word, _ in pairs} - category.keys()):
        raise ValueError(f"The partition lacks {len(missing)} words, such as {missing[:5]}.")
    counts = pd.crosstab(
        pd.factorize(pd.Series([category[word] for word, _ in pairs]))[0],
        pd.Series([tag for _, tag in pairs]),
        values=pd.Series(list(pairs.values())),
        aggfunc="sum",
    )
    joint = counts.fillna(0).to_numpy()
    apart = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1))
    v_measure = 2 * (apart - entropy(joint.ravel())) / apart if apart else 1.0
    return Agreement(float(joint.max(axis=1).sum() / joint.sum()), float(v_measure))
