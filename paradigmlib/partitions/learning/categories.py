"""Learn partitions from unlabelled text: a contextual one, then syntactic ones apart from it."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import cluster, exceptions, preprocessing
from sklearn.utils.extmath import randomized_svd

from paradigmlib._checks import require_type
from paradigmlib.partitions.learning.search import Search
from paradigmlib.partitions.learning.text import Text, scaled, soften
from paradigmlib.partitions.measures import cube_information
from paradigmlib.partitions.partition import Partition

_MOST_CATEGORIES = 500  # the search holds a table of their cube
_MOST_TOPICS = 12
_REACHES = (0, 2, 8)  # sentences on each side that count as a sentence's surroundings
_RESTARTS = 3
_GAMMA = 0.3


@dataclass(frozen=True)
class Categories:
    """Learned categories, with the history of their construction.

    Attributes
    ----------
    partition
        The categories in the order of the tree, each named by its most frequent words.
    paths
        The tree: for each category, the turns that lead to it from the root, such as "011".
        Words go on moving after a split, so it is a genealogy of categories, not of words.
    splits
        A row for each split that was tested: the first words of each side (`left`, `right`),
        the corrected gains in `information` and `mutual_information`, their `ratio`, and
        whether it was `accepted`. An accepted split may have been undone later.
    """

    partition: Partition
    paths: dict[str, str]
    splits: pd.DataFrame


def learn_categories(
    corpus: Iterable[Sequence[str]],
    n_categories: int = 17,
    *,
    seed: int = 0,
    hard: bool = True,
    mu: float | None = 0.5,
    context: Partition | None = None,
    spelling: bool = True,
    search: bool = True,
) -> Partition:
    """Find word categories that tell much about word order and little about topic.

    Starting from one category, the best splits are made if they pass the μ test on 3-grams.
    Words then move to whichever category suits them, and surplus categories are dissolved.

    Parameters
    ----------
    corpus
        A corpus, or sentences as lists of words. Its groups and tags are not used.
    n_categories
        How many to find. If no further split passes the test, there are fewer, with a warning.
    seed
        Fixes the result.
    hard
        If false, each word gets a distribution over the categories.
    mu
        The most that a split may add to the mutual information with the context, for each nat
        of information that it gains. None drops the autonomy of syntax: any split passes.
    context
        The contextual partition to stay independent of. By default `learn_context` finds one.
    spelling
        Whether rare words lean towards large categories of words that look like them.
    search
        If false, a word stays on the side that each split gave it, and nothing is dissolved.

    Returns
    -------
    Partition
        Every word of the corpus, in categories named by their most frequent words.

    Examples
    --------
    >>> text = "cats eat rats|rats fear cats|mathematicians prove theorems|doctors heal wounds"
    >>> syntax = learn_categories([sentence.split() for sentence in text.split("|")], 2)
    >>> list(syntax.table.columns)
    ['cats rats mathematicians', 'eat fear prove']
    """
    return grow_categories(
        corpus,
        n_categories,
        seed=seed,
        hard=hard,
        mu=mu,
        context=context,
        spelling=spelling,
        search=search,
    ).partition


def grow_categories(
    corpus: Iterable[Sequence[str]],
    n_categories: int = 17,
    *,
    seed: int = 0,
    hard: bool = True,
    mu: float | None = 0.5,
    context: Partition | None = None,
    spelling: bool = True,
    search: bool = True,
) -> Categories:
    """Do as `learn_categories` does, and return the tree and the tested splits as well."""
    _require_count("n_categories", n_categories, _MOST_CATEGORIES)
    if mu is not None and not mu > 0:
        raise ValueError(f"mu must be above 0, such as 0.5, or None for no test, not {mu!r}.")
    text = Text.read(corpus)
    if n_categories > len(text.words):
        raise ValueError(
            f"Cannot make {n_categories} categories of {len(text.words)} different words."
        )
    if context is None:
        topics = None if mu is None else _find_topics(text, seed)
    else:
        require_type(Partition, context)
        _require_count("The context's number of categories", len(context.categories), _MOST_TOPICS)
        topics = context._rows_for(text.words).toarray()

    tree = Search(text, n_categories, topics, mu, spelling=spelling, seed=seed)
    tree.run(moves=search)
    if len(tree.paths) < n_categories:
        warnings.warn(
            f"Found {len(tree.paths)} of the {n_categories} categories: no further split passes "
            f"the test at mu={mu}. Use more text or a larger mu, or mu=None to accept any split.",
            stacklevel=2,
        )

    order = sorted(tree.paths, key=tree.paths.__getitem__)
    paths = {text.spell(tree.state.members(c)[:3]): tree.paths[c] for c in order}
    labels = pd.Index(order).get_indexer(pd.Index(tree.state.labels)).astype(np.int64)
    rows = np.eye(len(order))[labels] if hard else soften(text, labels)[0]
    splits = pd.DataFrame(
        tree.splits,
        columns=["left", "right", "information", "mutual_information", "ratio", "accepted"],
    )
    return Categories(Partition(pd.DataFrame(rows, text.words, list(paths))), paths, splits)


def learn_context(
    corpus: Iterable[Sequence[str]], n_topics: int = 3, *, gamma: float = _GAMMA, seed: int = 0
) -> Partition:
    """Find a partition that says which words keep company, and little about their order.

    Each candidate groups the sentences by their vocabulary and that of their neighbours, then
    gives every word its relative frequency in the groups, as Bailly and Gábor do with known
    topics. The candidate that best solves their program (1) on 3-grams is returned.

    Parameters
    ----------
    corpus
        A corpus, or sentences as lists of words. Keeping them in the order of the text helps.
    n_topics
        The number of contextual categories.
    gamma
        The share of a partition's information that may be about order, between 0 and 1. Even
        true topics tell a little about order, through function words that belong to none, so
        a very small value prefers a partition that says nothing.
    seed
        Fixes the result.

    Returns
    -------
    Partition
        Probabilistic, with categories "topic 1", "topic 2" and so on.
    """
    _require_count("n_topics", n_topics, _MOST_TOPICS)
    if not 0 <= gamma <= 1:
        raise ValueError(f"gamma must be between 0 and 1, such as 0.3, not {gamma!r}.")
    text, names = Text.read(corpus), [f"topic {i + 1}" for i in range(n_topics)]
    return Partition(pd.DataFrame(_find_topics(text, seed, n_topics, gamma), text.words, names))


def _find_topics(text: Text, seed: int, n_topics: int = 3, gamma: float = _GAMMA) -> np.ndarray:
    """The rows, one a word, of the candidate that minimises (1 - γ) I_L - I_L̄."""

    def cost(rows: np.ndarray) -> float:
        cube = _soft_cube(text, rows)
        return (1 - gamma) * cube_information(cube) - cube_information(cube, shuffled=True)

    return min(_candidates(text, n_topics, np.random.default_rng(seed)), key=cost)


def _soft_cube(text: Text, rows: np.ndarray) -> np.ndarray:
    """The 3-grams within sentences, counted by the categories of a probabilistic partition."""
    grams, counts = text.trigrams
    inside = (grams < len(rows)).all(axis=1)
    first, second, third = (rows[column] for column in grams[inside].T)
    return np.stack([(second * share[:, None]).T @ third for share in first.T * counts[inside]])


def _candidates(text: Text, n_topics: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Each word's shares in groups of sentences whose surroundings have a like vocabulary."""
    is_word = text.stream < len(text.words)
    sentence = np.cumsum(~is_word)[is_word] - 1
    counts = sparse.csr_array((np.ones(len(sentence)), (sentence, text.stream[is_word])))
    n, present = counts.shape[0], counts.sign()
    weighted = present @ sparse.diags_array(np.log((n + 1) / present.sum(axis=0)))
    for reach in _REACHES:
        if reach and 2 * reach * n_topics >= n:
            break
        offsets = range(-reach, reach + 1)
        near = sparse.diags_array([1.0] * len(offsets), offsets=offsets, shape=(n, n))
        seeds = random.integers(2**31, size=_RESTARTS).tolist()
        passages, sizes, _ = randomized_svd(
            preprocessing.normalize(near @ weighted), n_topics, random_state=seeds[0]
        )
        for seed in seeds:
            k_means = cluster.KMeans(min(n_topics, n), random_state=seed)
            with warnings.catch_warnings(action="ignore", category=exceptions.ConvergenceWarning):
                groups = k_means.fit_predict(preprocessing.normalize(passages * sizes))
            yield scaled(counts.T @ np.eye(n_topics)[groups])


def _require_count(name: str, value: int, most: int) -> None:
    if not isinstance(value, int | np.integer) or not 1 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}.")
