import itertools
import math

import numpy as np
import pytest
from pytest import approx

from paradigmlib.partitions import (
    Language,
    MarkovModel,
    Partition,
    all_partitions,
    entropy,
    gamma_threshold,
    information,
    lower_hull,
    mu_threshold,
    mutual_information,
    score,
    solve_contextual,
    solve_syntactic,
)


@pytest.fixture
def candidates(named):
    return {name: partition for name, partition in named.items() if name != "P3"}


def test_the_hulls_of_figures_1_and_2(five, candidates):
    scores = score(five, candidates, candidates["P_B"])
    assert list(lower_hull(scores, "order").index) == ["P_nul", "P_B", "P1", "P_tot"]
    assert list(lower_hull(scores, "mutual").index) == ["P_nul", "P2", "P_tot"]


def test_the_hull_of_all_partitions(five, named):
    everything = all_partitions(five.vocabulary)
    scores = score(five, everything, named["P_B"])
    first, second = (
        [everything[i] for i in lower_hull(scores, c).index] for c in ("order", "mutual")
    )
    assert named["P_B"] in first and named["P1"] not in first and named["P2"] not in second
    roles = Partition.from_groups(
        {1: "cats mathematicians doctors", 2: "rats fear theorems wounds", 3: "eat prove heal"}
    )
    assert mu_threshold(five, roles, against=named["P_B"]) < mu_threshold(
        five, named["P2"], against=named["P_B"]
    )


def test_scoring_all_at_once_is_scoring_each(case):
    everything = all_partitions(sorted(case.language.vocabulary))[::4]
    against = [case.first, case.second]
    fast, slow = (score(case.language, c, against) for c in (everything, list(everything)))
    assert fast.to_numpy() == approx(slow.to_numpy(), abs=1e-10)


@pytest.mark.parametrize("cost", ["order", "mutual"])
def test_each_corner_of_the_hull_wins_over_its_range(case, cost):
    scores = score(case.language, all_partitions(case.language.vocabulary), case.first)
    hull = lower_hull(scores, cost)
    for name, corner in hull.iterrows():
        for slope in np.linspace(corner["from"], min(corner["to"], corner["from"] + 1), 3):
            objective = scores[cost] - slope * scores["information"]
            assert objective[name] == approx(objective.min(), abs=1e-8)


def test_the_programs_switch_at_their_thresholds(five, candidates):
    gamma = gamma_threshold(five, candidates["P1"], candidates["P_B"])
    assert gamma == approx(0.219722 / (1.799092 - 1.000805), abs=1e-5)
    assert list(solve_contextual(five, candidates, 0)) == ["P_nul", "P_B"]
    assert list(solve_contextual(five, candidates, gamma - 1e-4)) == ["P_B"]
    assert list(solve_contextual(five, candidates, gamma + 1e-4)) == ["P1"]

    mu = mu_threshold(five, candidates["P2"], against=candidates["P_B"])
    assert mu == approx(0.050534 / 1.518633, abs=1e-5)
    assert list(solve_syntactic(five, candidates, mu - 1e-4, gamma=0.1)) == ["P_nul"]
    assert list(solve_syntactic(five, candidates, mu + 1e-4, gamma=0.1)) == ["P2"]
    assert gamma_threshold(five, candidates["P2"], candidates["P2"]) == math.inf


def test_bad_requests_are_explained(five, candidates):
    with pytest.raises(ValueError, match="one of gamma= and against="):
        solve_syntactic(five, candidates, 0.5)
    with pytest.raises(ValueError, match="gamma must be"):
        solve_contextual(five, candidates, -1)
    with pytest.raises(ValueError, match="more informative one first"):
        gamma_threshold(five, candidates["P_B"], candidates["P1"])
    with pytest.raises(ValueError, match="against="):
        lower_hull(score(five, candidates), "mutual")
    with pytest.raises(ValueError, match="needs a model"):
        information(five, candidates["P1"], held_out=five)


def test_a_model_of_order_0_finds_no_information(case):
    assert information(case.language, case.first, model=MarkovModel(0)) == approx(0, abs=1e-12)


def test_a_full_positional_model_gives_the_plain_measures(case):
    model = MarkovModel(case.language.length - 1, positional=True)
    fitted, plain = (
        score(case.language, [case.first], case.second, model=m) for m in (model, None)
    )
    assert fitted.to_numpy() == approx(plain.to_numpy(), abs=1e-10)


def test_a_bigram_model_is_the_literal_one(case, literal):
    patterns = literal.project(case.probabilities, case.first)
    k = len(case.first.categories)
    start, steps = np.zeros(k), np.zeros((k, k))
    for pattern, p in patterns.items():
        start[pattern[0]] += p
        for pair in itertools.pairwise(pattern):
            steps[pair] += p

    def likelihood(pattern):
        pairs = itertools.pairwise(pattern)
        return start[pattern[0]] * math.prod(steps[a, b] / steps[a].sum() for a, b in pairs)

    expected = -sum(p * math.log(likelihood(pattern)) for pattern, p in patterns.items())
    assert entropy(case.language, case.first, model=MarkovModel(1)) == approx(expected)
    assert expected >= entropy(case.language, case.first) - 1e-12


def test_the_shortcut_for_unigram_languages_is_the_long_way_round(case):
    unigram = case.first.project(case.language).unigram()
    model = MarkovModel(1, smoothing=0.1)
    listed = Language(unigram.vocabulary, unigram._listed())
    assert model.cross_entropy(unigram, unigram) == approx(model.cross_entropy(listed, listed))


def test_held_out_scoring_by_hand():
    training, held_out = Language.from_sentences(["a b"]), Language.from_sentences(["a a"])
    loss = entropy(training, model=MarkovModel(1, smoothing=0.2), held_out=held_out)
    assert loss == approx(-math.log((0.8 + 0.2 * 0.5) * (0.2 * 0.5)))
    with pytest.raises(ValueError, match=r"\[a a\].*smoothing"):
        entropy(training, model=MarkovModel(1), held_out=held_out)


def test_held_out_scoring_finds_no_information_in_noise():
    rng = np.random.default_rng(0)
    training, held_out = (Language.from_ngrams([rng.integers(0, 30, 1500).tolist()]) for _ in "ab")
    total, model = Partition.total(range(30)), MarkovModel(1, smoothing=0.1)
    assert information(training, total, model=model) > 0.3
    assert information(training, total, model=model, held_out=held_out) < 0


def test_any_object_with_cross_entropy_is_a_model(five, named):
    class Uniform:
        def cross_entropy(self, training, scored):
            return scored.length * math.log(len(training.vocabulary))

    assert entropy(five, named["P1"], model=Uniform()) == approx(3 * math.log(3))
    assert mutual_information(five, named["P1"], named["P2"], model=Uniform()) == approx(0)
