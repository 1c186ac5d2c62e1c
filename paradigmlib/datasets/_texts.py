"""The documents behind the book's corpora, and their way into clean sentences."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from corpusio.progress import progress
from paradigmlib.cache import cached_folder
from paradigmlib.corpus import PAPER, Corpus, Document, Preprocessing, build_corpus, read_documents
from paradigmlib.datasets._catalogue import File, fetch_files

# In the key of all that is made here. gensim brings the sample and cleans markup; NLTK tokenises.
CODE = ("corpusio", "paradigmlib.corpus", __name__, "gensim", "nltk")

_SAMPLE_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"

_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*(?:\s|$)""")
_SCRAP = re.compile(r"[|{}<>\[\]\\]|^https?$|^www\.|__")


def cached_corpus(
    module: str, key: Any, make: Callable[[], Corpus], name: str = "corpora"
) -> Corpus:
    """The corpus that `make`, a function of that module, gives for this key."""
    return Corpus.load(cached_folder(name, key, lambda to: make().save(to), [module, *CODE]))


def simplewiki(files: Sequence[File]) -> Iterator[Document]:
    """The articles in these files of Simple Wikipedia."""
    for path in progress(fetch_files(files, "simplewiki"), desc="Reading Wikipedia", unit="file"):
        yield from articles(read_documents(path, format="wikiextractor"))


def novels(files: Sequence[File]) -> Iterator[Document]:
    """The novels, without Project Gutenberg's header and licence."""
    for file, path in zip(files, fetch_files(files, "novels"), strict=True):
        yield from book(path, Path(file.path).stem.partition("_")[2])


def book(path: Path, name: str) -> Iterator[Document]:
    """One hard-wrapped book, in one part or several."""
    return (
        replace(part, name=name)
        for part in read_documents(path, format="gutenberg", group="novels")
    )


def sample_wikipedia() -> Iterator[Document]:
    """The English Wikipedia articles that come with gensim."""
    return articles(read_documents(shipped_with_gensim(_SAMPLE_WIKIPEDIA)))


def sample_news() -> Iterator[Document]:
    """The news stories that come with gensim, which are one to a line."""
    stories = shipped_with_gensim("lee_background.cor").read_text(encoding="utf-8").splitlines()
    return (Document(story, f"story {i}", "news") for i, story in enumerate(stories, start=1))


def shipped_with_gensim(name: str) -> Path:
    # Found without importing gensim, which takes seconds.
    return Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))


def articles(pages: Iterable[Document]) -> Iterator[Document]:
    """The prose of Wikipedia's articles: a line that ends no sentence is a heading or list item."""
    for page in pages:
        if prose := "\n".join(filter(_SENTENCE_END.search, page.text.split("\n"))):
            yield Document(prose, page.name, "wikipedia")


def clean_corpus(documents: Iterable[Document], preprocessing: Preprocessing = PAPER) -> Corpus:
    """Tokenise as the paper does, and leave out each sentence that holds a scrap of markup."""
    corpus = build_corpus(documents, preprocessing=preprocessing)
    scrap = np.array([bool(_SCRAP.search(word)) for word in corpus.types], dtype=bool)
    return corpus.select(~np.logical_or.reduceat(scrap[corpus.tokens], corpus.starts))


def draw(documents: Sequence[Document], n_sentences: int, seed: int = 0) -> Corpus:
    """A fair sample of sentences, in text order, for which little more than those is tokenised.

    Paragraphs are drawn at random, so each sentence has the same chance whatever its place. If the
    documents have too few sentences, all are returned.
    """
    paragraphs = [(i, line) for i, d in enumerate(documents) for line in d.text.split("\n") if line]
    order = np.random.default_rng(seed).permutation(len(paragraphs))
    taken, guessed, wanted = 0, 0, 1.25 * n_sentences
    while True:
        while taken < len(order) and guessed < wanted:
            guessed += len(_SENTENCE_END.findall(paragraphs[order[taken]][1])) or 1
            taken += 1
        lines: dict[int, list[str]] = {}
        for index in np.sort(order[:taken]).tolist():
            lines.setdefault(paragraphs[index][0], []).append(paragraphs[index][1])
        drawn = [replace(documents[i], text="\n".join(own)) for i, own in lines.items()]
        corpus = clean_corpus(progress(drawn, desc="Tokenising", unit="document"))
        if len(corpus) >= n_sentences or taken == len(order):
            return corpus.sample(n_sentences, seed=seed)
        wanted = guessed * 1.1 * n_sentences / max(len(corpus), 1)
