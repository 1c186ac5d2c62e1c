import math

import pytest
from pytest import approx

from paradigmlib import Corpus
from paradigmlib.partitions import Language, Partition, TooLargeError, entropy


def test_a_language_is_a_set_and_a_distribution():
    language = Language.from_sentences([["a", "b"], "a b", "b a a", ["b"]])
    assert dict(language.items()) == {("b",): 0.25, ("a", "b"): 0.5, ("b", "a", "a"): 0.25}
    assert language.support == {("b",), ("a", "b"), ("b", "a", "a")}
    assert (len(language), language.lengths) == (3, (1, 2, 3))
    assert "a b" in language
    assert not any(s in language for s in ["b a", "a z", "a b a b", ""])
    assert language.frequencies.to_dict() == {"a": 0.5, "b": 0.5}


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_ngrams_run_across_sentences(n):
    stream = list("abcabda")
    grams = [tuple(stream[i : i + n]) for i in range(8 - n)]
    expected = {gram: grams.count(gram) / len(grams) for gram in grams}
    assert dict(Language.from_ngrams(["a b c", "a b", "d a"], n).items()) == approx(expected)


def test_a_selection_of_a_corpus_gives_what_its_lists_give():
    sentences = [["nan", "b"], ["c", "d", "e"], ["None", "nan", "b"]]
    corpus = Corpus.from_sentences(sentences).select([2, 0])
    for build in (Language.from_sentences, Language.from_ngrams):
        ours, plain = build(corpus), build([sentences[2], sentences[0]])
        assert dict(ours.items()) == dict(plain.items())
        assert ours.vocabulary == ("None", "nan", "b")


@pytest.mark.parametrize("kind", ["shuffled", "unigram"])
def test_shuffled_and_unigram_are_the_literal_ones(case, literal, kind):
    expected = getattr(literal, kind)(case.probabilities)
    language = getattr(case.language, kind)()
    assert dict(language.items()) == approx(expected)
    assert {s: language.probability(s) for s in expected} == approx(expected)
    assert entropy(language) == approx(literal.entropy(expected))
    assert dict(language.shuffled().items()) == approx(expected)


def test_a_long_sentence_is_shuffled_without_listing_its_orders():
    shuffled = Language.from_sentences([range(30)]).shuffled()
    assert entropy(shuffled) == approx(math.lgamma(31))
    assert range(29, -1, -1) in shuffled
    assert "about 10^32 sequences" in shuffled._repr_html_()
    with pytest.raises(TooLargeError, match=r"about 10\^32 sequences; the limit is 20,000,000"):
        list(shuffled)


def test_a_very_long_sentence_is_still_in_its_shuffled_language():
    assert range(300) in Language.from_sentences([range(300)]).shuffled()


def test_words_are_text_in_a_notebook():
    language = Language.from_sentences([["<script>", "=1+1"]])
    for shown in (language, Partition.total(language.vocabulary)):
        assert "&lt;script&gt;" in shown._repr_html_()
        assert "<script>" not in shown._repr_html_()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Language.from_sentences([]), "no words"),
        (lambda: Language.from_sentences(["a", ""]), "Sentence 2 is empty"),
        (lambda: Language.from_sentences("cats eat rats"), "not one string"),
        (lambda: Language.from_ngrams(["a b"], 3), "2 words: too few for 3-grams"),
        (lambda: Language.from_ngrams(["a b"], 0), "1 or more"),
        (lambda: Language.from_probabilities({"a": 0.5, "b": 0.2}), "sum to 0.7"),
        (lambda: Language.from_probabilities({"a": 1.5, "b": -0.5}), "smallest is -0.5"),
    ],
)
def test_bad_input_is_explained(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()
