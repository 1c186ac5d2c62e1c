"""Running text in any layout, Project Gutenberg's books, and lists of one sentence a line."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise, takewhile

from corpusio.documents import (
    FINISHED,
    LAYOUTS,
    PART_CHARACTERS,
    Documents,
    Source,
    batches,
    cut_at_stops,
    paragraphs,
)
from corpusio.tidying import BREAK, rewritten

_INNER_STOP = re.compile(r"\w{4}[.?!][\"'”’»)]* +[\"'“‘«(]?\w")
_SPACED_STOP = re.compile(r"\w{3} [.?!] \w")
_PAGES = [  # as a PDF's text has them: their numbers, and their ends within a sentence
    (r"(?m)^ *\d+ *\n+(?=\f)|(?<=\f) *\d+ *\n+", ""),
    (r"(?<=[\w,-])\n+\f+\n*(?=[a-zß-ÿ])", "\n"),
]

GUTENBERG = r"(?im)^\*\*\* ?START OF (THE|THIS) PROJECT GUTENBERG|\*THE SMALL PRINT!"

_START = re.compile(r"\*\*\* ?START OF (THE|THIS) PROJECT GUTENBERG", re.IGNORECASE)
_OLD_START = re.compile(r"\*+END[* ]+THE SMALL PRINT", re.IGNORECASE)
_END = re.compile(r"(\*\*\* ?)?END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_CREDIT = re.compile(r"(produced|e-?text prepared|transcribed|this e-?(text|book) was) ", re.I)
_ILLUSTRATION = re.compile(r"\[Illustration[^\]]{0,500}\]")

_ROW = r"([^\t\n]+\t\d+\t[^\t\n]*(\n+|\Z))"
KAUCHAK = rf"\A(?=(?s:.*)\w [.?!](\n|\Z))({_ROW}{{5}}|{_ROW}++\Z)"  # tokenised, unlike a transcript


def detect_layout(lines: list[str]) -> str:
    """Tell the layout of a text from its first lines."""
    lines = [line.rstrip() for line in lines]
    filled = [line for line in lines if line]
    if not filled:
        return "paragraphs"
    several = sum(bool(_INNER_STOP.search(line)) for line in filled)
    spaced = sum(bool(re.search(r" [.?!]( [\"')`]+)*$", line)) for line in filled)
    if spaced >= 0.8 * len(filled) and not several and any(" ." in line for line in filled):
        return "tokenised"
    # A wrapped line stops in mid-sentence, where the next word would not have fitted.
    width = sorted(map(len, filled))[len(filled) * 9 // 10]
    pairs = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after]
    unfinished = [(line, word) for line, word in pairs if not FINISHED.search(line)]
    running_on = sum(
        len(line) + len(word) >= 0.75 * width and not word[0].isupper() for line, word in unfinished
    )
    stops = several + sum(bool(FINISHED.search(line)) for line in filled)
    if width <= 200 and stops >= len(filled) / 10 and running_on > len(unfinished) / 3:
        return "wrapped"
    return "paragraphs" if several > len(filled) / 10 else "sentences"


def read_text(source: Source) -> Documents:
    """Read plain text. Lines only detected as sentences are still split, in case one holds two."""
    lines, layout = source.lines(cut=True), source.options.layout
    if "\f" in source.start:
        lines = iter(rewritten("\n".join(lines), _PAGES).split("\n"))
    if layout is None:
        sample = next(batches(islice(lines, 2000), PART_CHARACTERS // 2), [])
        detected = detect_layout(sample)
        source.guess(f"layout '{detected}': {LAYOUTS[detected]}")
        lines, layout = chain(sample, lines), None if detected == "sentences" else detected
        if (
            layout == "tokenised"
            and len(_SPACED_STOP.findall("\n".join(sample))) > len(sample) / 10
        ):
            cut = (s for line in lines for s in cut_at_stops((word, "") for word in line.split()))
            lines = (" ".join(word for word, _ in sentence.tokens) for sentence in cut)
    return source.running(paragraphs(lines) if layout == "wrapped" else lines, layout)


def read_gutenberg(source: Source) -> Documents:
    lines = takewhile(lambda line: not _END.match(line), source.lines(cut=True))
    head, layout = list(islice(lines, 500)), source.options.layout
    marked = (i for mark in (_START, _OLD_START) for i, line in enumerate(head) if mark.match(line))
    start = next(marked, -1)
    if 0 <= start < len(head) - 1 and "***" not in head[start][3:] and "***" in head[start + 1]:
        start += 1  # a long title
    source.log.dropped["Project Gutenberg header and licence"] += start >= 0
    body = chain(head[start + 1 :], lines)

    def prose() -> Iterator[str]:
        for index, text in enumerate(paragraphs(body) if layout in (None, "wrapped") else body):
            cleaned = _ILLUSTRATION.sub(" ", text.replace(BREAK, "")).replace("_", "")
            if re.search(r"\w", cleaned) and not (index < 2 and _CREDIT.match(cleaned)):
                yield cleaned
            elif text.strip():
                source.log.dropped["credit, illustration or row of stars"] += 1

    return source.running(prose(), layout, tidy=False)  # its proofreaders have done that


def looks_numbered(start: str) -> bool:
    numbered = len(re.findall(r"(?m)^\d+\t[^\t\n]+\s*$", start))
    return numbered > max(1, 0.6 * len(re.findall(r"\S.*", start)))


def read_leipzig(source: Source) -> Documents:
    lines = (re.sub(r"^\d+\t", "", line) for line in source.lines())
    return source.running(lines, source.options.layout or "sentences")


def read_kauchak(source: Source) -> Documents:
    """The sentences are tokenised. The archive's two files, simple and normal, are groups."""
    group = source.group if source.file.path.parent.parts else source.file.path.stem
    for title, article in groupby(_rows(source), key=lambda row: row[1]):
        lines = (row[2] for row in article)
        yield from source.running(lines, "tokenised", title, group, tidy=False)


def _rows(source: Source) -> Iterator[re.Match[str]]:
    for number, line in enumerate(source.lines(), start=1):
        if row := re.fullmatch(r"([^\t]+)\t\d+\t([^\t]*)", line):
            yield row
        elif line.strip():
            raise source.error(
                number, "expected a title, a paragraph number and a sentence, separated by tabs."
            )
