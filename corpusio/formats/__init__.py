"""The table of formats: how each is recognised, and what reads it."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from corpusio.documents import Documents, Sentence, Source
from corpusio.formats import annotated, conllu, markup, plain, speech, tabular, tei, wikipedia


class Format(NamedTuple):
    """A reader, the suffixes that call for it, and a pattern or test for the start of a file."""

    read: Callable[[Source], Documents]
    suffixes: str = ""
    looks: str | Callable[[str], bool] = "(?!)"


def _tagged(sentences: Callable[[Source], Iterable[Sentence]]) -> Callable[[Source], Documents]:
    """The reader of a format whose sentences are already split into words."""
    return lambda source: source.tagged(sentences(source))


_ROOT = r"(?s)\A(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<"

FORMATS = {  # the first that fits a file is taken
    "parquet": Format(partial(tabular.read, kind="parquet"), ".parquet"),
    "xlsx": Format(partial(tabular.read, kind="xlsx"), ".xlsx"),
    "wikiextractor": Format(wikipedia.read_extracted, "", wikipedia.EXTRACTED),
    "mediawiki": Format(wikipedia.read_dump, "", rf"{_ROOT}mediawiki\b"),
    "tei": Format(tei.read, ".tei", rf"{_ROOT}(tei:)?(TEI|teiCorpus|bncDoc|cesDoc)\b"),
    "markdown": Format(markup.read_markdown, ".md .markdown .rmd .qmd"),
    "csv": Format(partial(tabular.read, kind="csv"), ".csv"),
    "jsonl": Format(
        partial(tabular.read, kind="jsonl"), ".jsonl .ndjson", r'\A\{ ?".*(\}\s*\n|\Z)'
    ),
    "conllu": Format(_tagged(conllu.sentences), ".conllu .conllup .cupt", conllu.LOOKS),
    "chat": Format(_tagged(speech.utterances), ".cha", speech.CHAT),
    "subtitles": Format(speech.read_subtitles, ".srt .vtt .sbv", speech.SUBTITLES),
    "elan": Format(speech.read_elan, "", speech.ELAN),
    "trees": Format(
        _tagged(annotated.tree_sentences), ".mrg .psd .ptb", annotated.looks_like_trees
    ),
    "vertical": Format(
        _tagged(annotated.vertical_sentences),
        ".vrt .vert .conll .iob .bio",
        annotated.looks_vertical,
    ),
    "html": Format(markup.read_html, ".html .htm .xhtml", _ROOT + markup.HTML),
    "tsv": Format(partial(tabular.read, kind="tsv"), ".tsv .tab", tabular.NAMED_IN_FIRST_LINE),
    "gutenberg": Format(plain.read_gutenberg, "", plain.GUTENBERG),
    "kauchak": Format(plain.read_kauchak, "", plain.KAUCHAK),
    "leipzig": Format(plain.read_leipzig, "", plain.looks_numbered),
    "tagged": Format(_tagged(annotated.tagged_sentences), ".pos", annotated.looks_tagged),
    "transcript": Format(speech.read_transcript),
    "text": Format(plain.read_text, ".txt .text .tok .utf8"),
}
_LIKELY: dict[str, Callable[[str], object]] = {  # weaker signs, for a file that fits nothing else
    "markdown": re.compile(markup.MARKDOWN).match,
    "transcript": speech.looks_like_transcript,
    "tsv": tabular.looks_tabbed,
}
# What is read in a folder unasked. Markdown and HTML are more often notes on a corpus than in it.
SUFFIXES = {"", ".xml", ".json"}.union(
    *(form.suffixes.split() for name, form in FORMATS.items() if name not in ("markdown", "html"))
)

_TABLES = "csv tsv xlsx jsonl parquet"
TAKEN_BY = {  # the formats that can use each option
    "text_column": f"{_TABLES} elan",
    "group_column": f"{_TABLES} conllu chat subtitles elan transcript",
    "document_column": f"{_TABLES} conllu",
    "tag_column": f"{_TABLES} conllu vertical tei",
    "word_column": "conllu vertical tei",
    "layout": f"{_TABLES} text gutenberg leipzig tagged tei html markdown subtitles elan "
    "transcript",
}

JSON = "JSON, not JSON Lines"
_TURTLE = r"(?i)\A(#.*\n|\s)*+@?(prefix\s+[\w-]*:|base)\s*<"
_NOT_READ = {  # read as text, these would give their markup as words
    r"\A%PDF-": "a PDF",
    r"\A\{\\rtf": "an RTF file",
    rf"{_ROOT}ANNOTATION_DOCUMENT": "an ELAN file",
    rf"{_ROOT}(FoLiA|tmx|alpino_ds|basic-transcription|Trans|CHAT)\b": "XML of the kind {}",
    r"\A<\?xml|\A<(?!([abisu]|em|strong|span|br)\b)(?s:.*)</[\w:]+>": "XML that is not TEI",
    r'\A(\[\s*[\[{]?\s*"[^"]*"\s*[:,\]]|\{\s*")': JSON,
    r'\AFile type = "ooTextFile': "a Praat TextGrid",
    r"\A\[Script Info\]": "SubStation Alpha subtitles",
    r"(?m)^ *\\(documentclass\b|(begin|chapter|(sub)*section)\*?\{)": "LaTeX",
    r"\A\\(_sh|id|ref) |(?m:^\\tx |(^\\\w+[ \t].*\n+){3})": "Toolbox interlinear text",
    r"\A\{\d+\}\{\d+\}": "MicroDVD subtitles",
    r"\A(From \S+ .*\n)?(?=([\w-]+: .*\n([ \t].*\n)*){3})(?s:.*)(?im:^Message-ID: )": "e-mail",
    r"(?ms)\A(?=.*\[\[\w[^\[\]\n]*\]\]).*('''\w|\{\{\w|^==|<ref\b)": "wiki markup, not a dump",
    r"(?m)^#BOS \d": "a treebank in NEGRA's export format",
    r"\A#begin document": "CoNLL-2012",
    r"(?m)^# ::snt ": "Abstract Meaning Representation",
}


def detect(source: Source) -> str:
    """Tell a file's format: one of `FORMATS`, or the name of one that holds no corpus we read."""
    file, head = source.file, source.file.head(4)
    if head == b"PAR1" or file.suffix == ".parquet":
        return "parquet"
    if head == b"PK\x03\x04" and file.suffix in (".xlsx", ".xlsm", ".xls", ".csv"):
        return "xlsx"
    if file.suffix == ".tex":
        return "LaTeX"
    if file.suffix == ".ttl" or re.match(_TURTLE, source.start):
        return "Turtle"
    ruled_out = {
        "text": True,
        "vertical": source.options.text_column,
        "elan": file.suffix == ".tsv",
        "jsonl": file.suffix == ".json" and not re.match(r".*\n\s*\{", source.start),
    }
    for name, (_, suffixes, looks) in FORMATS.items():
        fits = re.search(looks, source.start) if isinstance(looks, str) else looks(source.start)
        if not ruled_out.get(name) and (fits or file.suffix in suffixes.split()):
            return name
    for pattern, kind in _NOT_READ.items():
        if found := re.search(pattern, source.start):
            return kind.format(*found.groups())
    return next((name for name, looks in _LIKELY.items() if looks(source.start)), "text")
