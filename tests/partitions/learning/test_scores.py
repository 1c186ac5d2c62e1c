from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from paradigmlib import Corpus, Partition
from paradigmlib.figures.category_tree import plot_tree
from paradigmlib.partitions.learning import agreement
from paradigmlib.partitions.learning.baselines import brown_clusters


def test_agreement_by_hand():
    corpus = Corpus.from_sentences([["a", "b", "c", "c"]], tags=[["X", "X", "X", "Y"]])
    scores = agreement(Partition.from_groups({1: "a b", 2: "c"}), corpus)
    tag_entropy = 2 * np.log(2) - 0.75 * np.log(3)
    mutual = tag_entropy - np.log(2) / 2
    assert scores == pytest.approx((0.75, 2 * mutual / (tag_entropy + np.log(2))))


def test_agreement_names_what_is_missing():
    partition = Partition.null(["a"])
    with pytest.raises(ValueError, match="no tags"):
        agreement(partition, [["a"]])
    with pytest.raises(ValueError, match="one tag for each word"):
        agreement(partition, [["a"]], [["X", "Y"]])
    with pytest.raises(ValueError, match="'b'"):
        agreement(partition, [["a", "b"]], [["X", "Y"]])


@pytest.mark.parametrize("seed", range(3))
def test_brown_clusters_are_those_of_the_literal_algorithm(seed):
    random = np.random.default_rng(seed)
    weights = random.dirichlet(np.ones(12))
    sentences = [random.choice(list("abcdefghijkl"), 8, p=weights).tolist() for _ in range(60)]
    counts = Counter(word for sentence in sentences for word in sentence)
    bigrams = [pair for sentence in sentences for pair in pairwise(["#", *sentence, "#"])]

    def quality(classes):
        of = {word: group for group in [*classes, "#"] for word in group}
        size = {group: sum(counts[word] for word in group) for group in classes} | {"#": 60}
        pairs = Counter((of[a], of[b]) for a, b in bigrams if a in of and b in of)
        return sum(n * np.log(n / size[a] / size[b]) for (a, b), n in pairs.items())

    classes = set()
    for word, _ in counts.most_common():
        classes.add(word)
        if len(classes) > 4:
            mergers = (classes - {a, b} | {a + b} for a, b in combinations(sorted(classes), 2))
            classes = max(mergers, key=quality)
    assert brown_clusters(sentences, 4) == Partition.from_groups({c: list(c) for c in classes})


def test_the_tree_lists_its_leaves_in_order():
    figure = plot_tree({"$ 5 $": "11", "the": "0", "of": "10"})
    figure.canvas.draw()
    assert [text.get_text() for text in figure.axes[0].texts] == ["the", "of", "$ 5 $"]
