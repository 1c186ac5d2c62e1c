"""Documents; what every reader is given; and the two ways in which it makes them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from typing import NamedTuple

from corpusio.decoding import Text
from corpusio.tidying import BREAK, HYPHENS, mended, without_markup

DEFAULT_LABEL = "all"
NO_GROUP = "(no group)"
PART_CHARACTERS = 1 << 21  # a longer text becomes several parts of one document
PART_SENTENCES = 5000
MAX_UNMARKED_WORDS = 10_000  # a sentence with no end in sight is cut here

LAYOUTS = {
    "wrapped": "hard-wrapped, with blank lines between paragraphs",
    "sentences": "one sentence a line",
    "paragraphs": "one paragraph a line",
    "tokenised": "one sentence a line, already split into words",
}
FINISHED = re.compile(r"[.?!…。！？।][\"'”’»)\] ]*$")

_TREEBANK_WORDS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_STOP = re.compile("[.?!。？！।]+")
_CLOSER = re.compile(r"[.?!。？！'’”»」)\]]+|-RRB-")


@dataclass(frozen=True)
class Document:
    """A text, or a part of one: parts with the same name and group are one document.

    Parameters
    ----------
    text
        One paragraph a line. No sentence runs across a line break.
    name, group
        The labels that its sentences get.
    segmented
        Whether each line is known to be one sentence.
    words, tags
        Sentences that are already split into words, which replace `text`, and a tag for each word.
    contractions
        Each written form that `words` has in parts, such as ``("du", ("de", "le"))``.
    annotations
        What else the file says of each of `words`, under the name of its column in CoNLL-U.
    """

    text: str
    name: str = DEFAULT_LABEL
    group: str = DEFAULT_LABEL
    segmented: bool = False
    words: Sequence[Sequence[str]] | None = None
    tags: Sequence[Sequence[str]] | None = None
    contractions: Sequence[tuple[str, tuple[str, ...]]] = ()
    annotations: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)


Documents = Iterator[Document]


class Sentence(NamedTuple):
    """Words, each with its tag, and the written forms that stand for several: du for de le."""

    document: str
    tokens: Sequence[tuple[str, str]]
    contractions: Sequence[tuple[str, tuple[str, ...]]] = ()
    group: str = ""
    annotations: Mapping[str, Sequence[str]] = {}


@dataclass(frozen=True)
class Options:
    """The choices of `read_corpus` that concern files. None leaves one to be guessed."""

    format: str | None = None
    encoding: str | None = None
    layout: str | None = None
    pattern: str | None = None
    text_column: str | None = None
    group_column: str | None = None
    document_column: str | None = None
    tag_column: str = "upos"
    group: str | None = None
    language: str = "en"
    word_column: str | None = None


@dataclass
class Source(Text):
    """A file to read. `name` and `group` label whatever has no labels of its own."""

    options: Options = field(default_factory=Options)
    name: str = DEFAULT_LABEL
    group: str = DEFAULT_LABEL

    def running(
        self,
        lines: Iterable[str],
        layout: str | None,
        name: str = "",
        group: str = "",
        *,
        tidy: bool = True,
    ) -> Documents:
        """Gather lines, each a paragraph or a sentence, into documents of bounded size.

        With `tidy`, broken words are mended, and stray markup goes unless the format is "text".
        """
        most = PART_CHARACTERS // 16 if layout == "tokenised" else PART_CHARACTERS
        segmented = layout in ("sentences", "tokenised")
        for text in map("\n".join, batches(filter(str.strip, lines), most)):
            if tidy:
                text = mended(text if self.options.format == "text" else without_markup(text))
            split = ([*map(respell, row.split())] for row in text.split("\n") if row.strip())
            words = list(split) if layout == "tokenised" else None
            yield Document(text, name or self.name, group or self.group, segmented, words)

    def tagged(self, sentences: Iterable[Sentence]) -> Documents:
        """Gather sentences of words into documents. An empty tag is one that the file lacks."""
        filled = (sentence for sentence in sentences if sentence.tokens)
        for (name, group), run in groupby(filled, lambda s: (s.document, s.group)):
            while part := list(islice(run, PART_SENTENCES)):
                words = [[word for word, _ in sentence.tokens] for sentence in part]
                tags = [[tag or "_" for _, tag in sentence.tokens] for sentence in part]
                yield Document(
                    "\n".join(map(" ".join, words)),
                    name or self.name,
                    group or self.group,
                    segmented=True,
                    words=words,
                    tags=tags if any(tag for s in part for _, tag in s.tokens) else None,
                    contractions=[pair for sentence in part for pair in sentence.contractions],
                    annotations={"form": words}
                    | {key: [s.annotations[key] for s in part] for key in part[0].annotations},
                )


def batches(lines: Iterable[str], characters: int) -> Iterator[list[str]]:
    """Gather lines into lists, each of which ends with the line that takes it past a size."""
    pending, size = [], 0
    for line in lines:
        pending.append(line)
        size += len(line)
        if size > characters:
            yield pending
            pending, size = [], 0
    if pending:
        yield pending


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Join hard-wrapped lines. A hyphen at the end of one is marked, for `mended` to judge."""
    pending, size = [], 0
    for line in chain(map(str.strip, lines), [""]):
        if line:
            hyphenated = line[-1] in HYPHENS and line[-2:-1].isalpha()
            pending.append(line + (BREAK if hyphenated else " "))
            size += len(line)
        full = size > PART_CHARACTERS * (0.5 if size > 1e5 and FINISHED.search(line) else 1)
        if pending and (full or not line):
            yield "".join(pending).rstrip(f" {BREAK}")
            pending, size = [], 0


def respell(word: str) -> str:
    """Undo the Penn Treebank's spelling of quotes and brackets."""
    return _TREEBANK_WORDS.get(word, word)


def cut_at_stops(tokens: Iterable[tuple[str, str]], name: str = "") -> Iterator[Sentence]:
    """Find the sentences of words in a file that marks none: after a stop and what closes it."""
    pending: list[tuple[str, str]] = []
    stop = ""
    for word, tag in tokens:
        if _CLOSER.fullmatch(word) or (
            stop and word == '"' and sum(w == '"' for w, _ in pending) % 2
        ):
            stop = word if _STOP.fullmatch(word) else stop
        else:  # "Why?" she asked.
            if stop == "." or (stop and not word[0].islower()) or len(pending) > MAX_UNMARKED_WORDS:
                yield Sentence(name, pending)
                pending = []
            stop = word if _STOP.fullmatch(word) else ""
        pending.append((respell(word), tag))
    yield Sentence(name, pending)
