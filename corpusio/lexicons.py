"""Words and their parts of speech, from a table, a treebank, kaikki.org's JSON Lines or DBnary."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from corpusio import formats
from corpusio.delimited import is_our_export
from corpusio.documents import Options, Source
from corpusio.files import File, is_hidden, members
from corpusio.progress import progress
from corpusio.tables import ITEM, Table, json_records, table_rows

Pairs = Iterator[tuple[str, str]]

FORMATS = ("table", "conllu", "kaikki", "dbnary")
_AS_LEXICON = {"conllu": "conllu", "jsonl": "kaikki", formats.JSON: "kaikki", "Turtle": "dbnary"}
_WORD_NAMES = "word, words, form, word form, token, term, headword, entry, lemma"
_TAG_NAMES = "pos, upos, part of speech, parts of speech, pos tag, tag, tags, word class"
_TAG_SEPARATOR = re.compile(rf"\s*[|,;\n{ITEM}]\s*")
_NO_PART_OF_SPEECH = ("hard-redirect", "soft-redirect", "unknown")  # in kaikki's field for one


def read_pairs(
    stored: File,
    format: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    word_column: str | None = None,
    tag_column: str | None = None,
) -> Pairs:
    """Yield each word of a file or archive with each of its tags. See `read_lexicon`."""
    for file in members(stored, alone=True):
        if file is not stored and (file.describes_others or is_hidden(file.name)):
            continue
        source = Source(file, encoding, options=Options(tag_column=tag_column or "upos"))
        found = formats.detect(source)
        kind = format or _AS_LEXICON.get(found)
        if kind == "dbnary":
            from corpusio.dbnary import dbnary_pairs  # rdflib is slow to import

            yield from dbnary_pairs(source, language)
        elif kind == "conllu":
            sentences = formats.conllu.sentences(source)
            yield from (pair for s in sentences for pair in s.tokens if pair[1].strip("_"))
        elif kind == "kaikki" and not (word_column or tag_column):
            yield from _kaikki_pairs(source, language)
        else:
            table = "jsonl" if kind == "kaikki" else found
            yield from _table_pairs(source, table, word_column, tag_column)


def _table_pairs(source: Source, kind: str, word: str | None, tag: str | None) -> Pairs:
    """Each word with each of its tags. `Noun` and `noun.` become the commonest such spelling."""
    names = {
        "word": [word] if word else _WORD_NAMES.split(", "),
        "tag": [tag] if tag else [*_TAG_NAMES.split(", "), "category", "class"],
    }
    table = Table(source, table_rows(source, kind), list(names.values()), _is_entry)
    found = {role: table.named(names[role]) for role in names}
    if all(found.values()):
        chosen = {role: table.column(table.header[found[role][0]]) for role in names}
    elif table.headless and not (word or tag):
        chosen = {"word": 0, "tag": 1}
    else:
        raise ValueError(
            f"Found no columns {word or 'word'!r} and {tag or 'pos'!r} in {source.file.label}. "
            f"{table.listing} Name them with word_column= and tag_column=, or add a header row."
        )
    separator = re.compile(r"\|") if is_our_export(source) else _TAG_SEPARATOR  # as in "big, small"
    pairs = [
        (row["word"], part)
        for _, row in table.records(chosen)
        if row["word"] and row["tag"]
        # A cell of separators alone is a tag: the Penn Treebank has one spelt ",".
        for part in list(filter(None, separator.split(row["tag"]))) or [row["tag"]]
    ]
    commonest: dict[str, str] = {}
    counts = Counter(part for _, part in pairs).most_common()
    spelling = {part: commonest.setdefault(_folded(part), part) for part, _ in counts}
    return ((entry, spelling[part]) for entry, part in pairs)


def _is_entry(first: list[str], body: list[list[str]]) -> bool:
    """Tell a first row from a header: it has two cells, and its tag recurs."""
    later = {tag for cells in body for tag in _TAG_SEPARATOR.split(cells[-1])}
    return len(first) == 2 and not later.isdisjoint(_TAG_SEPARATOR.split(first[1]))


def _folded(label: str) -> str:
    """A tag or language code without what typing varies: case, width, spaces, a final stop."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".") or label


def _kaikki_pairs(source: Source, language: str | None) -> Pairs:
    """The `word` and `pos` of each record in one language, but for redirects."""
    first = None
    for number, record in progress(json_records(source), desc=source.file.name, unit=" entries"):
        word, pos, code = (record.get(key) for key in ("word", "pos", "lang_code"))
        if word is None or not pos or pos in _NO_PART_OF_SPEECH:
            continue
        tags = pos if isinstance(pos, list) else [pos]
        if not all(isinstance(value, str) for value in (word, code or "", *tags)):
            raise source.error(number, "word, pos and lang_code must be text.")
        code = code and _folded(code)
        first = first or code
        if code and language is None and code != first:
            raise source.error(
                number,
                f"the file has several languages ({first}, {code}, and "
                f"perhaps more). Choose one, as in language={first!r}.",
            )
        if word.strip() and (not code or language in (None, code)):
            yield from ((word.strip(), tag.strip()) for tag in tags)
