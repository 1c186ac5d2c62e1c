"""Word classes learned from the English Web Treebank's text, scored against its tags."""

import statistics
from functools import partial

from gensim.models import Word2Vec
from sklearn.cluster import KMeans

from benchmarks.harness import Result, best_time
from paradigmlib import Corpus, Partition, datasets
from paradigmlib.partitions.learning import agreement, learn_categories
from paradigmlib.partitions.learning.baselines import brown_clusters

CATEGORIES = 17


def run(small: bool) -> list[Result]:
    """Three seeds with the defaults, then one run of each baseline on the same text."""
    corpus = datasets.treebank("english", ["dev"] if small else None)
    if small:
        corpus = corpus.select(range(400))
    learn_categories([["cats", "eat", "rats"]], 2, mu=None)  # compiles the inner loops

    seconds, scores = [], []
    for seed in (0,) if small else (0, 1, 2):
        took, partition = best_time(partial(learn_categories, corpus, CATEGORIES, seed=seed), 1)
        seconds.append(took)
        scores.append(agreement(partition, corpus))

    baselines = {"k-means on word2vec": agreement(word2vec_clusters(corpus), corpus)}
    baselines["Brown clusters"] = agreement(brown_clusters(corpus, CATEGORIES), corpus)

    results = []
    for i, (measure, target) in enumerate([("many-to-one", 68.0), ("V-measure", 58.0)]):
        ours = [100 * score[i] for score in scores]
        others = ", ".join(f"{name} {100 * score[i]:.1f}" for name, score in baselines.items())
        results.append(
            Result(
                f"Learned categories against UPOS: {measure}",
                statistics.mean(ours),
                "%",
                at_least=None if small else target,
                detail=f"{corpus.n_tokens:,} tokens, {CATEGORIES} categories; by seed "
                f"{', '.join(f'{value:.1f}' for value in ours)}; {others}",
            )
        )
    detail = f"by seed {', '.join(f'{took:.0f}' for took in seconds)} s, on one core"
    slowest = Result("Learning categories: slowest run", max(seconds), "s", None, 120, detail)
    return [*results, slowest]


def word2vec_clusters(corpus: Corpus) -> Partition:
    """k-means on the unit vectors of gensim's CBOW. A narrow window favours parts of speech."""
    vectors = Word2Vec(
        list(corpus), vector_size=50, window=1, min_count=1, epochs=20, seed=0, workers=1
    ).wv
    # Words weigh by damped frequency, or the many rare ones would take all the centres.
    weights = [vectors.get_vecattr(word, "count") ** 0.75 for word in vectors.index_to_key]
    k_means = KMeans(CATEGORIES, random_state=0)
    labels = k_means.fit_predict(vectors.get_normed_vectors(), sample_weight=weights)
    return Partition.from_labels(dict(zip(vectors.index_to_key, labels.tolist(), strict=True)))
