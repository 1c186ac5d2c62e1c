"""Tables as documents: which columns hold the text, the groups and the documents' names."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest

from corpusio.delimited import TEXT_NAMES, Row
from corpusio.documents import NO_GROUP, Documents, Sentence, Source, paragraphs
from corpusio.files import NothingToReadError
from corpusio.tables import ITEM, Table, key, table_rows

NAMED_IN_FIRST_LINE = r"(?i)\A(?=.*\t)(.*\t)?(text|sentence)[\t\n]"

_GROUP = ("group", "topic", "domain", "genre", "category", "label", "class", "author")
_DOCUMENT = ("document", "doc", "documentid", "docid", "title")


def looks_tabbed(start: str) -> bool:
    """Whether nearly all lines have the same number of cells, one of which is prose."""
    rows = [line.split("\t") for line in start.split("\n") if line.strip()]
    full = [row for row in rows if len(row) == len(rows[-1]) > 1 and row[0].strip()]
    prose = any(_is_prose(list(column)) for column in zip(*full, strict=True))
    return prose and len(full) >= max(3, 0.9 * len(rows))


def read(source: Source, kind: str) -> Documents:
    return read_rows(source, table_rows(source, kind))


def read_rows(source: Source, rows: Iterator[Row]) -> Documents:
    """Make a document of each row."""
    options, count = source.options, 0
    names = [options.text_column] if options.text_column else TEXT_NAMES
    table = Table(source, rows, [names], _is_data)
    for _, row in table.records(_choose(source, table)):
        if not row["text"].strip("`"):
            source.log.dropped["row with no text"] += 1
            continue
        count += 1
        name = _label(row.get("document", "")) or f"{source.name}:{count}"
        group = (_label(row["group"]) or NO_GROUP) if "group" in row else ""
        if ITEM in row["text"]:
            yield from source.tagged(_listed(name, group, row["text"], row.get("tag", "")))
        else:
            lines, wrapped = row["text"].splitlines(), options.layout in (None, "wrapped")
            texts = paragraphs(lines) if wrapped else lines
            yield from source.running(texts, options.layout, name, group)


def _label(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _is_prose(cells: list[str]) -> bool:
    spaces = [len(cell.split()) - 1 + 3 * cell.count("。") for cell in cells if cell]
    return bool(spaces) and sum(spaces) >= 2 * len(spaces)


def _is_data(first: list[str], body: list[list[str]]) -> bool:
    """Tell a first row from a header: it is like the rows below, and names no column."""
    keys = set(map(key, first))
    below = zip_longest(*(cells for cells in body if cells != first), fillvalue="")
    pairs = [(cell, list(column)) for cell, column in zip(first, below, strict=False) if cell]
    sentence = any(_is_prose([cell]) and cell[-1] in '.!"”' for cell in first)
    recurs = any(cell in column or (cell + "".join(column)).isdigit() for cell, column in pairs)
    named = keys & {"id", *_GROUP, *_DOCUMENT}
    new_label = any(len(set(column)) <= len(column) / 4 for _, column in pairs)
    prose = not (named or new_label) and any(" " in c and _is_prose(column) for c, column in pairs)
    return not keys & set(TEXT_NAMES) and (sentence or recurs or prose)


def _choose(source: Source, table: Table) -> dict[str, int]:
    """Give each role the column that the user named, or else the likeliest that is free."""
    given = {r: getattr(source.options, f"{r}_column") for r in ("text", "group", "document")}
    chosen = {role: table.column(name) for role, name in given.items() if name is not None}
    for role in [role for role in ("text", "tag", "group", "document") if role not in chosen]:
        free = {i: table.values[i] for i in table.used if i not in chosen.values()}
        if role == "text":
            found = _text_columns(table, free)
        elif role == "group":
            found = _group_columns(table, free)
        elif role == "tag":  # only a list of words has tags
            names = (source.options.tag_column, "pos", "pos_tags", "tags")
            listed = any(ITEM in cell for cell in table.values[chosen["text"]])
            found = [i for i in table.named(names) if i in free and listed]
        else:
            found = [i for i in table.named(_DOCUMENT) if i in free]
        if found:
            chosen[role] = found[0]
            source.guess(f"{role} column {table.header[found[0]]!r}")
    return chosen


def _text_columns(table: Table, free: dict[int, list[str]]) -> list[int]:
    named = [i for i in table.named(TEXT_NAMES) if i in free and not "".join(free[i]).isdigit()]
    tokens = [i for i in table.named(["tokens", "words"]) if i in free]
    prose = [i for i in free if _is_prose(free[i]) and table.keys[i] not in _GROUP + _DOCUMENT]
    found = named or tokens or prose or list(free)
    if len(found) != 1:
        raise NothingToReadError(
            table.text.file.label,
            "table whose text column is ambiguous",
            f"{table.listing} Choose one with text_column=.",
        )
    return found


def _group_columns(table: Table, free: dict[int, list[str]]) -> list[int]:
    """A column named as groups are, or the only other one if its values repeat."""
    named = [i for i in table.named(_GROUP) if i in free]
    only = [i for i in free if len(free) == 1 and table.keys[i] not in _DOCUMENT]
    repeating = [i for i in only if 1 < len(set(free[i])) <= len(free[i]) / 2]
    # With no header, a few labels need not repeat.
    labels = [i for i, v in free.items() if len(set(v)) < len(v) or all(map(str.isalpha, v))]
    return named or repeating or (labels if table.headless else [])


def _listed(name: str, group: str, words: str, tags: str) -> Iterator[Sentence]:
    """The sentences of a cell that is a list of words, or a list of such lists."""
    for forms, labels in zip_longest(words.split("\n\n"), tags.split("\n\n"), fillvalue=""):
        tokens, given = (re.findall(f"[^{ITEM}]+", items) for items in (forms, labels))
        given = given if len(given) == len(tokens) else [""] * len(tokens)
        yield Sentence(name, list(zip(tokens, given, strict=True)), group=group)
