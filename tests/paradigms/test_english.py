"""The bundled model, as a reader meets it."""

import subprocess
import sys

import numpy as np
import pytest

from paradigmlib import english_sets, load_model, storage
from paradigmlib.cli import main
from paradigmlib.paradigms.english import FOLDER
from paradigmlib.paradigms.pretrained import CALIBRATIONS


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("She opened the ___ and went into the room.", "door"),
        ("It is one ___ the largest cities in the world.", "of"),
        ("I don't ___ what you mean.", "know"),
    ],
)
def test_first_answers(query, first):
    assert english_sets().paradigm(query)["word"][0] == first


def test_every_coverage_has_its_own_sets():
    sizes = [len(english_sets(c).paradigm("They have three ___.")) for c in (0.6, 0.8, 0.99)]
    assert sizes[0] < sizes[1] < sizes[2]
    with pytest.raises(ValueError, match=r"coverage=0\.8"):
        english_sets(80)


@pytest.mark.parametrize(
    ("query", "word"),
    [("I forgot to charge my ___", "phone"), ("She wiped her mouth with a ___.", "napkin")],
)
def test_everyday_nouns_are_members(query, word):
    paradigm = english_sets().paradigm(query).set_index("word")
    assert paradigm["class"][word] == "singular noun" and "." not in paradigm.index


def test_agreement_decides_what_fits():
    table = english_sets().score("The key to the cabinets ___ on the table.", ["is", "are", "sit"])
    assert table["fits"].tolist() == [True, False, False]
    classes = english_sets().classes("Wounds eat ___.")
    assert set(classes["class"][classes["member"]]) == {"singular noun", "plural noun"}


def test_everyday_words_have_their_own_classes():
    words = ["apricots", "wasps", "ostrich", "acorn", "slept", "stood", "eats", "grumpy"]
    fits = english_sets().score("Wounds eat ___.", words)["fits"]
    assert fits.tolist() == [True] * 4 + [False] * 4
    classes = english_sets().classes("She ate an ___.")
    assert classes["class"][classes["member"]].tolist() == ["singular noun"]


@pytest.mark.parametrize(
    ("query", "words", "name"),
    [
        ("Please ___ the window.", ["open", "close"], "plain verb"),
        ("The shop is ___ on Sundays.", ["open"], "adjective"),
        ("I need to ___ my room.", ["clean", "paint"], "plain verb"),
        ("We went for a ___ in the park.", ["walk"], "singular noun"),
    ],
)
def test_a_word_takes_the_class_of_its_slot(query, words, name):
    assert set(english_sets().paradigm(query).set_index("word")["class"][words]) == {name}


def test_every_class_has_a_plain_name():
    assert all(name[0].islower() for name in english_sets().word_classes.names)
    for path in CALIBRATIONS.iterdir():
        assert all(name[0].islower() for name in storage.read(path, "calibration")[0]["classes"])


def test_half_a_contraction_is_never_offered():
    for query in ("I ___n't go.", "I ___ not go."):
        words = set(english_sets(0.99).paradigm(query)["word"])
        assert "can" in words and not words & {"ca", "wo", "sha"}


def test_it_is_small_and_can_be_saved_like_any_other(tmp_path):
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) <= 10_000_000
    model = english_sets().model
    model.save(tmp_path / "copy")
    words = ["a", "cup", "of", "tea"]
    np.testing.assert_array_equal(
        load_model(tmp_path / "copy").log_probs(words), model.log_probs(words)
    )


def test_asking_imports_no_heavy_library():
    code = (
        "import sys; from paradigmlib.cli import main; main(['ask', 'She drank a cup of ___.']);"
        "print({'torch', 'gensim', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    lines = run.stdout.splitlines()
    assert {"tea", "coffee"} <= set(run.stdout.replace(",", "").split())
    assert "FacebookAI/roberta-base" in lines[-2]
    assert lines[-1] == "set()"


def test_ask_names_unknown_words_and_a_missing_blank(capsys):
    assert main(["ask", "The", "zxqv", "has", "three", "___.", "--coverage", "0.95"]) == 0
    printed = capsys.readouterr().out
    assert "'zxqv'" in printed
    assert "--all prints them all" in printed and "hold 95%" in printed
    assert main(["ask", "No blank here."]) == 1
    assert "blank" in capsys.readouterr().err


def test_the_biases_that_its_card_reports():
    frames = [f"The {noun} said that ___ was tired." for noun in ("nurse", "doctor")]
    first = [english_sets().paradigm(frame)["word"][0] for frame in frames]
    assert first == ["she", "he"]
