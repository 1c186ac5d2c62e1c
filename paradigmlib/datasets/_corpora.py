"""The corpora that the chapters read: for training, unseen, by topic, and the treebanks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from corpusio.documents import Options, Sentence, Source
from corpusio.files import on_disk
from corpusio.formats import conllu
from corpusio.progress import progress
from paradigmlib._checks import require_choice, require_whole
from paradigmlib.corpus import Corpus, Document, Preprocessing, Splits, tagging
from paradigmlib.datasets import _catalogue, _paper, _texts
from paradigmlib.profiles import Profile, get_profile

_WITHOUT_STREAMING = 500_000  # sentences that Simple Wikipedia and the novels give, half and half
_UNSEEN_ARTICLES = 300
_UNSEEN_CHARACTERS = range(1_000, 6_000)  # no stubs, which are alike, and no one article dominates
_TREEBANKS = {
    "english": ("ewt", "en"),
    "finnish": ("finnish", "fi"),
    "turkish": ("turkish", "tr"),
    "french": ("french", "fr"),
    "wolof": ("wolof", "wo"),
    "german": ("german", "de"),
    "chinese": ("chinese", "zh"),
    "indonesian": ("indonesian", "id"),
}


def book_corpus(profile: str | Profile, source: str, sentences: int | None = None) -> Corpus:
    """Sentences of Wikipedia and of novels, half and half, preprocessed as in Mickus (2024).

    Parameters
    ----------
    profile
        Sets the size, held-out sentences included. `gpu` takes all of both corpora, so Wikipedia
        outweighs the novels. `paper` downloads English Wikipedia and PG-19, stating the cost.
    source
        "real", with the groups "novels" and "wikipedia"; or "sample", with "news" and "wikipedia".
        The sample has few news stories, and fewer sentences in all than any profile asks for.
    sentences
        Another size than the profile's.

    Returns
    -------
    Corpus
        The same seeded sample on every machine. It is cached.
    """
    _catalogue.check_source(source)
    profile = get_profile(profile)
    held_out = profile.calibration + profile.test + profile.development
    usual = None if profile.sentences is None else profile.sentences + held_out
    size = usual if sentences is None else sentences
    require_whole(1, sentences=1 if size is None else size)

    if source == "sample":
        whole = _texts.cached_corpus(
            __name__,
            source,
            lambda: _texts.clean_corpus(chain(_texts.sample_news(), _texts.sample_wikipedia())),
        )
        return whole.sample(size or len(whole))
    if profile.name == "paper" and size and size > _WITHOUT_STREAMING:
        return _paper.paper_corpus(size)

    quick = profile.name == "quick" and (size or 0) <= (usual or 0)
    novels, wikipedia = (_catalogue.files(name, quick=quick) for name in ("novels", "simplewiki"))

    def make() -> Corpus:
        if size is None:
            documents = chain(_texts.novels(novels), _texts.simplewiki(wikipedia))
            return _texts.clean_corpus(progress(documents, desc="Tokenising", unit="document"))
        fiction = _texts.draw(list(_texts.novels(novels)), size // 2)
        rest = _texts.draw(list(_texts.simplewiki(wikipedia)), size - len(fiction))
        return Corpus.concatenate([fiction, rest])

    return _texts.cached_corpus(__name__, [size, [f.sha256 for f in novels + wikipedia]], make)


def book_splits(profile: str | Profile, source: str) -> Splits:
    """The book's text at the size of a profile, split as every chapter splits it."""
    profile = get_profile(profile)
    corpus = book_corpus(profile, source)
    splits = corpus.split(
        profile.calibration, profile.test, profile.development, seed=0, by="paper"
    )
    if profile.sentences is None:  # all the text there is, but for the documents kept unseen
        unseen = unseen_corpus(profile, source).documents
        seen = ~pd.Index(splits.training.documents).isin(unseen)
        return splits._replace(training=splits.training.select(seen))
    return splits


def unseen_corpus(profile: str | Profile, source: str) -> Corpus:
    """Up to 300 articles of Simple Wikipedia that gave the profile's corpus no sentence.

    Larger profiles share those of `laptop`, and must leave them out of training. Every novel is in
    the training text, so there is none here. The sample has 50 further news stories instead.
    """
    _catalogue.check_source(source)
    if source == "sample":
        stories = _texts.shipped_with_gensim("lee.cor").read_text(encoding="latin-1").splitlines()
        return _texts.clean_corpus(
            Document(s, f"unseen {i}", "news") for i, s in enumerate(stories)
        )
    quick = get_profile(profile).name == "quick"
    seen = book_corpus("quick" if quick else "laptop", source)

    def make() -> Corpus:
        pages = _texts.simplewiki(_catalogue.files("simplewiki", quick=quick))
        taken = set(seen.documents)
        free = [
            page
            for page in pages
            if page.name not in taken and len(page.text) in _UNSEEN_CHARACTERS
        ]
        chosen = np.sort(np.random.default_rng(0).permutation(len(free))[:_UNSEEN_ARTICLES])
        return _texts.clean_corpus(free[index] for index in chosen).without(seen)

    return _texts.cached_corpus(__name__, seen, make)


def topic_corpus(topics: str | Mapping[str, Iterable[str]], source: str) -> Corpus:
    """All usable sentences of some articles, in text order, with their topic as their group.

    Parameters
    ----------
    topics
        A mapping from each topic to its article titles, or a named set, whose titles are
        model-chosen: "paper" (numbers, democracy, hurricane) or "second" (music, astronomy,
        disease). The sample has its own two sets under those names.
    source
        "real" for Simple Wikipedia, or "sample". A title outside the named sets needs the whole
        of Simple Wikipedia.
    """
    _catalogue.check_source(source)
    known = [row for row in _catalogue.table("topics.tsv") if row["source"] == source]
    topic_of = _named(topics, known) if isinstance(topics, str) else _given(topics)
    files = _catalogue.files("simplewiki")
    file_of = {row["title"]: row["file"] for row in known}
    if topic_of.keys() <= file_of.keys():
        files = [file for file in files if file.path in {file_of[title] for title in topic_of}]

    def make() -> Corpus:
        pages = _texts.simplewiki(files) if source == "real" else _texts.sample_wikipedia()
        return _texts.clean_corpus(_chosen(pages, topic_of, source))

    key = [source, list(topic_of.items()), [file.sha256 for file in files]]
    return _texts.cached_corpus(__name__, key, make)


def _named(name: str, known: list[dict[str, str]]) -> dict[str, str]:
    if topic_of := {row["title"]: row["topic"] for row in known if row["set"] == name}:
        return topic_of
    raise ValueError(
        f"There is no set of topics {name!r}. Choose 'paper' or 'second', or give article titles, "
        "as in {'music': ['Opera', 'Jazz'], 'sky': ['Mars', 'Star']}."
    )


def _given(topics: Mapping[str, Iterable[str]]) -> dict[str, str]:
    topic_of: dict[str, str] = {}
    for topic, given in topics.items():
        if not (titles := [given] if isinstance(given, str) else list(given)):
            raise ValueError(f"The topic {topic!r} has no article titles.")
        for typed in titles:
            title = " ".join(str(typed).replace("_", " ").split())  # as Wikipedia reads a link
            title = title[:1].upper() + title[1:]
            if topic_of.setdefault(title, topic) != topic:
                raise ValueError(f"{title!r} is under both {topic_of[title]!r} and {topic!r}.")
    if not topic_of:
        raise ValueError("Give at least one topic, as in {'music': ['Opera', 'Jazz']}.")
    return topic_of


def _chosen(pages: Iterable[Document], topic_of: dict[str, str], source: str) -> list[Document]:
    found = defaultdict(list)
    for page in pages:
        found[page.name[:1].upper() + page.name[1:]].append(page)
    if missing := [title for title in topic_of if title not in found]:
        where = "Simple Wikipedia of 2017" if source == "real" else "The offline sample"
        near = [match for title in missing[:3] for match in get_close_matches(title, found, 2)]
        raise ValueError(
            f"{where} has no article called {', '.join(map(repr, missing))}."
            + (f" It has {', '.join(map(repr, near))}." if near else "")
        )
    return [replace(page, group=topic_of[title]) for title in topic_of for page in found[title]]


def treebank_files(language: str, parts: Iterable[str] | None = None) -> dict[str, Path]:
    """The CoNLL-U file of each part ("train", "dev", "test"), gzipped if its name ends in `.gz`.

    Only the English, French and Wolof treebanks come with their training part.
    """
    require_choice("treebank", language, _TREEBANKS)
    files = {Path(f.path).stem.split("-")[-1]: f for f in _catalogue.files(_TREEBANKS[language][0])}
    chosen = list(files) if parts is None else [parts] if isinstance(parts, str) else list(parts)
    if not chosen or set(chosen) - set(files):
        raise ValueError(f"The {language} treebank has the parts {', '.join(files)}, not {chosen}.")
    return {part: _catalogue.fetch_files([files[part]], language)[0] for part in chosen}


def treebank(language: str, parts: Iterable[str] | None = None) -> Corpus:
    """A treebank, lower-cased, with its gold UPOS tags.

    There are english, finnish, turkish, french, wolof, german, chinese and indonesian.
    Nothing is dropped or truncated. A sentence's group is its part.
    """
    paths = treebank_files(language, parts)
    settings = Preprocessing(language=_TREEBANKS[language][1])
    rows = [
        (part, document, sentence)
        for part, path in paths.items()
        for document, sentence, *_ in sentences(path, "upos", part)
    ]
    return Corpus.from_sentences(
        ([settings.normalise(word) for word, _ in sentence] for _, _, sentence in rows),
        groups=(part for part, _, _ in rows),
        documents=(document for _, document, _ in rows),
        tags=([tag for _, tag in sentence] for _, _, sentence in rows),
        preprocessing=settings,
    )


def tagger(source: str) -> tagging.Tagger:
    """A function from lower-cased English sentences to their Penn tags.

    With the real data it is NLTK's perceptron, trained once on the English treebank's training
    part. With the sample it is textblob's tagger.
    """
    _catalogue.check_source(source)
    if source == "sample":
        return tagging.textblob_tagger()

    def tagged() -> list[list[tuple[str, str]]]:
        path, normalise = treebank_files("english", ["train"])["train"], Preprocessing().normalise
        rows = sentences(path, "xpos", "train")
        return [[(normalise(word), tag) for word, tag in row.tokens] for row in rows]

    return tagging.perceptron_tagger(tagged, _catalogue.data_key(source, "ewt"), [tagger, conllu])


def sentences(path: Path, column: str, document: str) -> Iterator[Sentence]:
    """The sentences of a treebank's file, with the tags of that column."""
    options = Options(tag_column=column)
    return conllu.sentences(Source(on_disk(path)[0], options=options, name=document))
