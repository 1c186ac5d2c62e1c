"""The sentence box, on a page of its own that Chromium opens from a disk with no network."""

import copy
import json
import shutil
import warnings
from pathlib import Path

import pytest
import torch
from playwright.sync_api import expect

from bookbuild import sentence_box as build
from paradigmlib import english_sets, paradigms
from paradigmlib.figures.sentence_box import sentence_box

STATIC = Path(__file__).resolve().parents[2] / "_static"
FIRST = 'I forgot to "charge" my ___ & keys.'
SENTENCES = [
    "I forgot to charge my ___.",
    "We had soup for ___",
    "I'm sorry, I ___n't come tomorrow.",
    "___ didn’t like Mr. Oak’s café, (or so) they said…",
    '"Why?" – asked the ___ — It cost $3.50 in the U.S. -- e.g. at No. 5!',
    "The zzyzx cannot [MASK] the dogs' well-known <b>bowl</b> [SEP] 猫",
    "He left at 5 p.m. The J. Smith of the E.U.'s court was « très » (___)",
]
ASK = """async ([name, questions]) => {
    const ask = await paradigmlib.loadModel(name);
    return JSON.stringify(await Promise.all(questions.map((question) => ask(...question))));
}"""
WAIT = {"timeout": 90_000}  # for a busy machine


def make_site(folder):
    shutil.copytree(STATIC, folder / "_static")
    scripts = sorted(path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.js"))
    head = "".join(f'<script src="_static/{script}"></script>' for script in scripts)
    head += '<meta charset="utf-8"><link rel="stylesheet" href="_static/sentence-box/box.css">'
    page = folder / "index.html"
    page.write_text(f"<!doctype html>{head}{sentence_box(FIRST).data}", encoding="utf-8")
    build.write(folder)
    return page


@pytest.fixture(scope="module")
def albert():
    try:
        return paradigms.pretrained_sets(build.ALBERT, device="cpu")
    except OSError as error:
        pytest.skip(f"needs ALBERT: {error}")


@pytest.fixture(scope="module")
def whole(albert, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paradigms, "pretrained_sets", lambda *_, **__: albert)
        return make_site(tmp_path_factory.mktemp("whole"))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """The page as it is built with no network."""

    def unreachable(*_, **__):
        raise ConnectionError("The hub cannot be reached.")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paradigms, "pretrained_sets", unreachable)
        return make_site(tmp_path_factory.mktemp("plain"))


@pytest.fixture
def tab(browser):
    with browser.new_context(offline=True, viewport={"width": 375, "height": 667}) as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
        assert errors == []


def answers(tab, page, name):
    """Each sentence at a low and a high coverage, with the page's answer."""
    questions = [(sentence, percent) for sentence in SENTENCES for percent in (23, 90)]
    tab.goto(page.as_uri())
    found = json.loads(tab.evaluate(ASK, [name, questions]))
    return [(*question, answer) for question, answer in zip(questions, found, strict=True)]


def members(answer):
    return {word: (p, group["name"]) for group in answer["groups"] for word, p in group["members"]}


def assert_same(answer, sets, sentence):
    with warnings.catch_warnings(action="ignore"):  # of unknown words
        expected, classes = sets.paradigm(sentence), sets.classes(sentence)
    found = members(answer)
    shared = expected[expected["word"].isin(found)]
    assert len(shared) >= 0.995 * max(len(found), len(expected), 1)  # some lie on the cut-off
    probabilities, names = zip(*(found[word] for word in shared["word"]), strict=True)
    assert list(probabilities) == pytest.approx(shared["probability"].tolist(), rel=2e-3)
    assert (shared["class"].fillna("unclassified") == list(names)).mean() >= 0.995
    assert answer["fitting"] == classes["class"][classes["member"]].tolist()
    assert not {"ca", "wo", "sha"} & {*found, *answer["outside"]}


def test_the_bundled_models_probabilities_and_sets_are_the_librarys(tab, plain):
    for sentence, percent, answer in answers(tab, plain, "book"):
        assert_same(answer, english_sets(percent / 100), sentence)
        words, _ = english_sets().model.preprocessing.query(sentence)
        assert tab.evaluate("(text) => paradigmlib.tokenize(text)", sentence) == words


def test_albert_offers_no_artefact(albert):
    query = "Can you open ___ window?"
    assert "evalle" in paradigms.top_k(albert.model, 5).paradigm(query)["word"].tolist()
    assert "evalle" not in albert.paradigm(query)["word"].tolist()
    assert not albert.classes(query)["examples"].str.contains("evalle").any()


def test_a_word_with_no_class_is_judged_as_a_noun(albert):
    found = albert.paradigm("I forgot to charge my ___.").set_index("word")["class"]
    assert found.isna()["smartphone"]


def test_alberts_probabilities_and_sets_are_the_librarys(tab, whole, albert):
    rounded = copy.copy(albert)
    rounded.model = copy.copy(albert.model)
    rounded.model.network = copy.deepcopy(albert.model.network)
    for weight in rounded.model.network.parameters():
        if weight.ndim == 2:
            blocks = weight.data.view(-1, build.BLOCK)
            scale = blocks.abs().amax(dim=1, keepdim=True) / 127
            blocks.copy_(torch.round(blocks / scale) * scale)

    for typed, percent, answer in answers(tab, whole, "albert"):
        sentence = typed.replace("’", "'")
        assert_same(answer, rounded.recalibrated(percent / 100), sentence)
        if percent == 90:  # and the rounding itself moves little of the probability
            found, exact = members(answer), albert.recalibrated(0.9).paradigm(sentence)
            moved = sum(abs(found.get(word, [0])[0] - p) for word, p, _ in exact.to_numpy()) / 2
            assert moved < 0.1


def test_albert_is_the_default_loads_on_first_use_and_can_be_switched(tab, whole):
    loaded = []
    tab.on("request", lambda request: "/models/" in request.url and loaded.append(request))
    tab.goto(whole.as_uri())
    field, summary = tab.get_by_label("Your sentence"), tab.locator(".sb-summary")
    expect(field).to_have_value(FIRST)
    expect(summary).to_contain_text("ALBERT gives")
    assert not loaded

    field.fill("I forgot to charge my ___.")
    expect(tab.locator("progress")).to_be_visible()
    expect(tab.locator(".sb-members")).to_contain_text("batteries", **WAIT)
    expect(summary).to_contain_text("ALBERT gives")
    expect(tab.locator("progress")).to_be_hidden()

    tab.get_by_role("button", name="The book’s model").click()
    size = len(english_sets().paradigm("I forgot to charge my ___."))
    expect(summary).to_contain_text(f"book’s model gives a paradigm of {size:,} words", **WAIT)
    tab.get_by_text("Copy a link").click()
    tab.reload()
    expect(summary).to_contain_text("book’s model gives", **WAIT)


@pytest.mark.parametrize(
    "damage",
    ["paradigmlib.packed = { ...PACKED, albert: { file: ['gone'] } }", "PACKED.albert = {}"],
    ids=["a file is missing", "the worker fails"],
)
def test_where_albert_cannot_load_the_bundled_model_answers_and_says_so(tab, whole, damage):
    tab.goto(whole.as_uri())
    tab.evaluate("paradigmlib.loadScript('_static/sentence-box/models/index.js')")
    tab.evaluate(damage.replace("PACKED", "paradigmlib.packed"))
    tab.get_by_label("Your sentence").press("Enter")
    expect(tab.locator(".sb-summary")).to_contain_text("book’s model gives", **WAIT)
    expect(tab.locator(".sb-notice")).to_contain_text("ALBERT could not be loaded")


def test_without_npms_packages_the_build_says_so(albert, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(paradigms, "pretrained_sets", lambda *_, **__: albert)
    monkeypatch.setattr(build, "_FROM_NPM", ["nothing that the cache holds"])
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "empty"))
    assert 'data-model="book"' in make_site(tmp_path).read_text("utf-8")
    assert "only the book's own model. npm could not fetch" in capsys.readouterr().err


def test_built_with_no_network_it_says_so_and_its_stored_answer_is_the_live_one(tab, plain):
    tab.goto(plain.as_uri())
    expect(tab.locator(".sb-notice")).to_contain_text("built without ALBERT")
    expect(tab.get_by_role("button", name="ALBERT")).to_be_disabled()
    stored = tab.text_content(".sb-summary"), tab.text_content(".sb-members")
    tab.get_by_label("Your sentence").press("Enter")
    expect(tab.locator(".sb-notes")).to_contain_text("Classes that fit", **WAIT)
    assert (tab.text_content(".sb-summary"), tab.text_content(".sb-members")) == stored

    tab.get_by_role("button", name="Show all").click()
    expect(tab.locator(".sb-members")).not_to_have_text(stored[1])
    listed = tab.text_content(".sb-members")
    assert all(word in listed for word in english_sets().paradigm(FIRST)["word"])
    tab.get_by_role("button", name="Show fewer").click()
    expect(tab.locator(".sb-members")).to_have_text(stored[1])


def test_only_the_reader_puts_words_into_the_sentence(tab, plain):
    tab.goto(plain.as_uri())
    field, notes = tab.get_by_label("Your sentence"), tab.locator(".sb-notes")

    def tap(word):
        tab.locator(".sb-words").get_by_role("button", name=word, exact=True).click()

    field.fill("I can't clean <img src=x> the Oven.")
    expect(tab.locator(".sb-summary")).to_contain_text("no blank")
    tap("can't")
    expect(field).to_have_value("I ___n't clean <img src=x> the Oven.")
    expect(notes).to_contain_text("the hidden word, “can”", **WAIT)
    tap("Oven")
    expect(field).to_have_value("I can't clean <img src=x> the ___.")

    tab.get_by_text("Copy a link").click()
    tab.reload()
    expect(notes).to_contain_text("the hidden word, “oven”", **WAIT)
    assert tab.locator(".sentence-box img").count() == 0

    field.fill("I walk my ___ every day.")
    expect(notes).not_to_contain_text("hidden word")
    tap("day")
    expect(field).to_have_value("I walk my ___ every day.")
    choice = tab.locator(".sb-choices button").nth(1)
    word = choice.text_content()
    choice.click()
    expect(field).to_have_value(f"I walk my {word} every ___.")
    tap("___")
    expect(field).to_have_value(f"I walk my {word} every day.")
