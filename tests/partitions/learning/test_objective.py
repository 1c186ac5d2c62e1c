"""The fast counts of the search against the literal definitions."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln, xlogy

from paradigmlib import Language, Partition, information, mutual_information
from paradigmlib.partitions import entropy
from paradigmlib.partitions.learning.categories import _soft_cube
from paradigmlib.partitions.learning.search import (
    _CONCENTRATION,
    _FEATURE_WEIGHTS,
    Assignment,
    Gauge,
    _added_entropy,
    gather_evidence,
    product_entropy,
)
from paradigmlib.partitions.learning.text import Text
from paradigmlib.partitions.measures import cube_information

WORDS = ["a", "cats", "rats", "eating", "seeing", "42", "?", "well-fed", "päivä"]


def random_case(seed):
    """So few words that they often repeat within a 3-gram, the hard case for a move."""
    random = np.random.default_rng(seed)
    sentences = [random.choice(WORDS, random.integers(1, 9)).tolist() for _ in range(40)]
    text = Text.read(sentences)
    labels = random.permutation(np.arange(len(text.words)) % 3)
    return random, sentences, text, labels, random.dirichlet(np.ones(2), len(text.words))


def marked_language(text):
    words = [*text.words, "#"]
    return words, Language.from_ngrams([[words[i] for i in text.stream]], 3)


def score(state):
    """The score of the search, up to a constant, written out from the counts."""
    known, now = state.evidence, state.tallies
    spread, topics = xlogy(now.mass, now.mass).sum(), now.topics.clip(min=0)
    total = xlogy(now.trigrams, now.trigrams).sum() - spread
    total -= known.autonomy * (xlogy(topics, topics).sum() - spread)
    prior = known.pseudocounts[:, None]
    by_value = (gammaln(now.features + prior) - gammaln(prior)).sum(axis=1)
    by_size = (gammaln(now.sizes + _CONCENTRATION) - gammaln(_CONCENTRATION)).sum()
    for values, weight in zip(known.features.T, _FEATURE_WEIGHTS, strict=False):
        total += weight * (by_value[values.min() : values.max() + 1].sum() - by_size)
    return total + known.openness * gammaln(now.sizes + 1).sum()


@pytest.mark.parametrize("seed", range(5))
def test_moves_change_the_score_by_what_they_report(seed):
    random, _, text, labels, topics = random_case(seed)
    state = Assignment(text, gather_evidence(text, topics, 0.5, True), labels, 4)
    words, first = np.arange(len(labels)), score(state)
    for targets, noise in [([0, 1, 2, 3], 30), ([0, 1, 2], 0), ([3], 0)]:
        before = score(state)
        gain = state.move(words, targets, noise * random.random((len(words), len(targets))))
        afresh = Assignment(text, state.evidence, state.labels.copy(), 4)
        assert score(afresh) - before == pytest.approx(gain, abs=1e-6)
        assert score(afresh) - first == pytest.approx(state.score, abs=1e-6)
        for kept, counted in zip(state.tallies, afresh.tallies, strict=True):
            np.testing.assert_allclose(kept, counted, atol=1e-8)


def test_counts_beyond_the_table_of_logarithms():
    text = Text.read([["a", "b", "c"] * 150_000])
    state = Assignment(text, gather_evidence(text, None, None, False), np.array([0, 0, 1]), 3)
    before = score(state)
    assert state.move(np.arange(3), [0, 1, 2]) == pytest.approx(score(state) - before)
    assert len(set(state.labels)) == 3


@pytest.mark.parametrize("seed", range(5))
def test_the_bare_score_is_the_papers_information(seed):
    _, _, text, labels, _ = random_case(seed)
    words, language = marked_language(text)
    partition = Partition.from_labels(dict(zip(words, [*labels.tolist(), 3], strict=True)))
    n = len(text.stream) - 2
    bare = score(Assignment(text, gather_evidence(text, None, None, False), labels, 3))
    constant = 3 * np.log(3 * n) - np.log(n)
    assert bare / n + constant == pytest.approx(information(language, partition))


@pytest.mark.parametrize("seed", range(5))
def test_product_entropy_gives_the_papers_mutual_information(seed):
    _, _, text, labels, topics = random_case(seed)
    words, language = marked_language(text)
    labels, rows = np.append(labels, 3), text.with_boundary(topics)
    grams, counts = text.trigrams

    def joint(labels, rows):
        codes = labels[grams] @ np.array([16, 4, 1])
        return product_entropy(codes, grams, counts / counts.sum(), rows)

    fast = joint(labels, np.ones((len(words), 1))) + joint(0 * labels, rows) - joint(labels, rows)
    hard = Partition.from_labels(dict(zip(words, labels.tolist(), strict=True)))
    soft = Partition(pd.DataFrame(rows, index=words))
    assert fast == pytest.approx(mutual_information(language, hard, soft))


def test_context_is_scored_by_the_papers_informations():
    _, sentences, text, _, topics = random_case(0)
    language = Language.from_sentences([s[i : i + 3] for s in sentences for i in range(len(s) - 2)])
    soft = Partition(pd.DataFrame(topics, index=text.words))
    expected = information(language, soft), information(language.shuffled(), soft)
    cube = _soft_cube(text, topics)
    assert (cube_information(cube), cube_information(cube, shuffled=True)) == pytest.approx(
        expected
    )


def test_the_gauge_sees_topic_and_is_not_fooled_by_chance(planted):
    random = np.random.default_rng(0)
    text = Text.read(planted.sentences)
    topic = np.array([planted.topics.get(word, 3) for word in text.words])
    rows = np.vstack([np.eye(3), np.full(3, 1 / 3)])[topic]
    classes = pd.factorize(np.array([planted.classes[word] for word in text.words]))[0]
    nouns = classes == np.bincount(classes).argmax()
    gained, leaked = Gauge(text, rows, random)(classes, np.flatnonzero(nouns & (topic == 0)))
    assert leaked > abs(gained)

    words = np.arange(len(text.words))
    corrected, _ = Gauge(text.shuffled(random), None, random)(words % 4, words[::8])
    assert abs(corrected) < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_the_entropy_that_a_split_adds_needs_only_its_own_3_grams(seed):
    _, _, text, labels, topics = random_case(seed)
    words, language = marked_language(text)
    rows, leaving = text.with_boundary(topics), np.flatnonzero(labels == 0)[:1]
    before = Partition.from_labels(dict(zip(words, [*labels.tolist(), 3], strict=True)))
    after = before * Partition.from_labels({w: w == words[leaving[0]] for w in words})
    soft = Partition(pd.DataFrame(rows, index=words))
    literal = entropy(language, after * soft) - entropy(language, before * soft)
    assert _added_entropy(text, labels, leaving, [rows]) == pytest.approx([literal])
