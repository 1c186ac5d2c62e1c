"""Sets calibrated by word class, on a language whose nouns are much harder than its other words."""

import re

import numpy as np
import pandas as pd
import pytest

from paradigmlib import Corpus, calibrate, english_sets, evaluate, train
from paradigmlib.paradigms import count_tags, load_calibration
from paradigmlib.paradigms.english import FOLDER
from paradigmlib.paradigms.slots import read_blanks

ZIPF = 1 / np.arange(1, 301) / np.sum(1 / np.arange(1, 301))


def text(n, seed, tagged=True):
    """Such as *This noun3 is adj0 .* and *These noun7s are adj2 .*"""
    random, sentences, tags = np.random.default_rng(seed), [], []
    for plural, noun, adjective in zip(
        random.random(n) < 0.5,
        random.choice(300, n, p=ZIPF),
        random.integers(9, size=n),
        strict=True,
    ):
        start = f"these noun{noun}s are" if plural else f"this noun{noun} is"
        sentences.append(f"{start} adj{adjective} .".split())
        tags.append(["DT", *(["NNS", "VBP"] if plural else ["NN", "VBZ"]), "JJ", "."])
    return Corpus.from_sentences(sentences, tags=tags if tagged else None)


@pytest.fixture(scope="module")
def model():
    return train(text(4000, 0), "counts")


@pytest.fixture(scope="module")
def sets(model):
    return calibrate(model, text(1500, 1), tag_counts=count_tags(text(4000, 0)))


def nouns_covered(sets, **options):
    return evaluate(sets, text(2000, 2), tags=["NN", "NNS"], **options)["covered"].mean()


@pytest.mark.parametrize("method", ["lac", "aps"])
@pytest.mark.parametrize("tagged", [True, False])
def test_nouns_are_covered_as_promised(model, method, tagged):
    sets = calibrate(model, text(1500, 1, tagged), method=method)
    assert 0.76 < nouns_covered(sets) < 0.9  # above 0.8, since counts often tie
    assert nouns_covered(sets.recalibrated(by=None)) < 0.7


def test_a_word_that_cannot_be_said_counts_as_a_miss():
    model = train(text(4000, 0), "counts", vocab_size=380)
    lenient, strict = (calibrate(model, text(1500, 1), count_unknown=c) for c in (False, True))
    assert nouns_covered(lenient, count_unknown=True) < 0.79
    assert 0.8 < nouns_covered(strict, count_unknown=True) < 0.88  # a common noun always ties
    assert "it lacks" in lenient.promise and "counts as a miss" in strict.promise


def test_the_promise_names_a_class_that_cannot_be_made_up_for():
    model = train(text(4000, 0), "counts", vocab_size=60)
    sets = calibrate(model, text(1500, 1), count_unknown=True)
    promise = sets.paradigm("These ___ are adj1.").attrs["promise"]
    assert re.search(r"5\d% of the class 'plural noun'", promise)
    assert nouns_covered(sets, count_unknown=True) < 0.7 < 0.8 < nouns_covered(sets) < 0.95


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize("n", [2, 9, 17, 45])
def test_a_small_calibration_pools_its_classes(model, n, tagged):
    sets = calibrate(model, text(n, 1, tagged))
    assert np.isfinite(list(sets.thresholds.values())).all()
    assert evaluate(sets, text(100, 2))["covered"].mean() > 0.6


def test_classes_are_summed_probabilities(sets):
    table, row = sets.classes("These ___ are adj1."), sets.model.log_probs(text(1, 0)[0])[1]
    assert table["class"][table["member"]].tolist() == ["plural noun"]
    assert table["examples"][0].startswith("noun0s, noun1s")
    table = sets.classes([text(1, 0)[0][0], "___", *text(1, 0)[0][2:]]).set_index("class")
    plural = [word.startswith("noun") and word.endswith("s") for word in sets.model.vocabulary]
    assert table["probability"]["plural noun"] == pytest.approx(np.exp(row[plural]).sum(), abs=0.02)
    with pytest.raises(ValueError, match="corpus with tags"):
        calibrate(sets.model, text(100, 1, tagged=False)).classes("This ___ is adj1.")


def test_an_improbable_word_may_fit(sets):
    with pytest.warns(UserWarning, match="'wug'"):
        table = sets.recalibrated(0.5).score(
            "These ___ are adj1.", ["noun0s", "noun90s", "noun0", "wug"]
        )
    assert list(table) == ["word", "probability", "surprisal", "rank", "member", "fits"]
    assert table["member"].tolist() == [True, False, False, pd.NA]
    assert table["fits"].tolist() == [True, True, False, pd.NA]
    assert table["rank"][0] == 1 and table.iloc[3, 1:].isna().all()
    assert np.allclose(2 ** -table["surprisal"][:3], table["probability"][:3])


def test_a_long_paradigm_is_whole_but_displayed_in_short(sets):
    paradigm = sets.paradigm("This ___ is adj1.")
    assert len(paradigm) > 20 and paradigm["class"][0] == "singular noun"
    assert paradigm.by_class()["size"].sum() == len(paradigm)
    for shown in (repr(paradigm), paradigm._repr_html_()):
        assert "noun0, noun1" in shown and f"{len(paradigm)} words" in shown
        assert f"{paradigm['word'].iloc[-1]}," not in shown
    assert type(paradigm.head(30)) is pd.DataFrame


@pytest.mark.parametrize("tagged", [True, False])
def test_a_word_that_is_usually_certain_is_kept_where_it_is_only_likely(tagged, tmp_path):
    sentences = [s.split() for s in ["such a pity"] * 90 + ["read a book"] * 2]
    sentences += [["read", "my", "book"]] * 6
    tags = [["X", "DET", "NOUN"]] * len(sentences)
    corpus = Corpus.from_sentences(sentences * 9, tags=tags * 9 if tagged else None)
    sets = calibrate(train(corpus, "counts"), corpus)
    exact = sets.recalibrated(generous=False)
    for rule, expected in [(sets, ["my", "a"]), (exact, ["my"])]:
        rule.save(tmp_path / "sets")
        for each in (rule, load_calibration(tmp_path / "sets", rule.model).recalibrated(0.79)):
            assert each.paradigm("read ___ book")["word"].tolist() == expected


@pytest.mark.parametrize(
    ("query", "inside", "outside"),
    [
        ("He bought ___ book yesterday.", "a the this that his my", "an he"),
        ("___ like pizza.", "i we they you", "he me"),
        ("We walked ___ the park.", "into to through in", "of"),
        ("They ___ dogs.", "like have", "of"),
        ("Please give ___ the key.", "me us him her them", "he she"),
        ("She ate ___ apple.", "an the", "a"),
        ("I like ___ songs.", "these your", "this"),
        ("The keys ___ on the table.", "are were", "is was"),
        ("He bought ___ book yesterday.", "one", "thirty 500"),
    ],
)
def test_ready_made_sets_hold_the_small_words_that_fit(query, inside, outside):
    members = set(english_sets().paradigm(query)["word"])
    assert members >= set(inside.split()) and members.isdisjoint(outside.split())


def test_an_earlier_calibration_still_makes_up_for_unknown_numbers():
    now = english_sets()
    stored = load_calibration(FOLDER / "calibration.safetensors", now.model)
    assert not stored.generous
    assert stored.thresholds["number"] == pytest.approx(-12.2, abs=0.05)
    assert now.thresholds["number"] > -10


def test_no_coverage_is_left_without_a_word(sets):
    assert sets.recalibrated(0.01).paradigm("Is this ___ these")["word"].str.isalnum().any()


def test_a_last_blank_gets_its_full_stop():
    model = train(
        Corpus.from_sentences([s.split() for s in ["we eat .", "we eat fish ."] * 9]), "counts"
    )
    typed, listed = read_blanks(model, ["We eat ___", ["we", "eat", "___"]])
    assert model.vocabulary[typed.log_probs.argmax()] == "fish"
    assert model.vocabulary[listed.log_probs.argmax()] == "."


def test_half_a_contraction_is_not_offered():
    corpus = Corpus.from_sentences([s.split() for s in ["i ca n't go", "i can go"] * 20])
    sets = calibrate(train(corpus, "counts"), corpus, 0.95)
    assert sets.paradigm("I ___n't go")["word"].tolist() == ["can"]


def test_capitals_are_read_as_the_model_reads_them(sets):
    plain = text(200, 1)
    cased = Corpus.from_sentences(([s[0].title(), *s[1:]] for s in plain), tags=plain.tags)
    assert calibrate(sets.model, cased).thresholds == calibrate(sets.model, plain).thresholds


def test_classes_are_stored(sets, tmp_path):
    sets.save(tmp_path / "sets")
    loaded = load_calibration(tmp_path / "sets", sets.model)
    assert (loaded.thresholds, loaded.class_threshold) == (sets.thresholds, sets.class_threshold)
    for ask in ("paradigm", "classes"):
        pd.testing.assert_frame_equal(*(getattr(s, ask)("This ___ is") for s in (loaded, sets)))


def test_tags_that_the_corpus_lacks_are_refused(sets):
    with pytest.raises(ValueError, match=r"\['NOUN'\].*'NNS'"):
        evaluate(sets, text(9, 2), tags=["NOUN"])
    with pytest.raises(ValueError, match="has none"):
        calibrate(sets.model, text(9, 2, tagged=False), tag_counts=count_tags(text(9, 2)))
