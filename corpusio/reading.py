"""From paths to documents: open each file, tell its format, and hand it to its reader."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from corpusio.documents import (
    DEFAULT_LABEL,
    LAYOUTS,
    Document,
    Documents,
    Options,
    Source,
)
from corpusio.files import File, NothingToReadError, existing, is_hidden, members, on_disk
from corpusio.formats import FORMATS, SUFFIXES, TAKEN_BY, detect, tabular
from corpusio.languages import language_code
from corpusio.progress import progress
from corpusio.report import Log
from corpusio.tables import Table, frame_rows, table_rows

Input = str | os.PathLike[str] | Iterable[Any]
"""A path, several paths, or a DataFrame."""

_FRAME = File("DataFrame", "the DataFrame", io.BytesIO, 0)
_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
_LEIPZIG_INDEX = re.compile(r".*\d[KM]-(words|sources|co_[ns]|inv_(so|w)|meta)")


def read_documents(
    source: Input,
    *,
    format: str | None = None,
    encoding: str | None = None,
    layout: str | None = None,
    pattern: str | None = None,
    text_column: str | None = None,
    group_column: str | None = None,
    document_column: str | None = None,
    tag_column: str = "upos",
    word_column: str | None = None,
    group: str | None = None,
    language: str = "en",
) -> Iterator[Document]:
    """Stream cleaned documents, to filter or relabel before `build_corpus`.

    The arguments are those of `read_corpus`. An article is named by its title, and a file by its
    path within `source`, without suffixes. A long text comes in several parts of the same name.
    """
    options = Options(
        format=format,
        encoding=encoding,
        layout=layout,
        pattern=pattern,
        text_column=text_column,
        group_column=group_column,
        document_column=document_column,
        tag_column=tag_column,
        word_column=word_column,
        group=group,
        language=language_code(language),
    )
    return documents_in(source, paths_of(source), options, Log())


def read_table(
    source: Any,
    columns: Sequence[str],
    *,
    encoding: str | None = None,
    faults: dict[int, str] | None = None,
) -> dict[int, dict[str, str]]:
    """Read a CSV, TSV, xlsx, JSON Lines or Parquet file, or a DataFrame, whose cells become text.

    Rows are keyed by the number of their line, and empty ones are left out. The header is the row
    that has all of `columns`, whatever their case or punctuation, and these keep the spelling
    given here. Any other column with no name of its own is called "column 3" or the like.
    Given `faults`, a row with too many cells is explained there and left empty, and is no error.
    """
    if hasattr(source, "columns"):
        text, rows = Source(_FRAME), frame_rows(source)
    else:
        text = Source(File.at(source), encoding)
        rows = table_rows(text, detect(text))
    table = Table(text, rows, [[name] for name in columns], lambda *_: False)
    asked = {table.column(name): name for name in columns}
    chosen: dict[str, int] = {}
    for i in table.used:
        name = asked.get(i, table.header[i])
        chosen[name if name and name not in chosen else f"column {i + 1}"] = i
    return dict(table.records(chosen, faults))


def paths_of(source: Input) -> list[Path]:
    """List what a source names: nothing, if it is a DataFrame."""
    if hasattr(source, "columns"):
        return []
    several = isinstance(source, Iterable) and not isinstance(source, str)
    names: list[Any] = list(source) if several else [source]  # type: ignore[arg-type]
    if not names or not all(isinstance(name, str | os.PathLike) and name != "" for name in names):
        raise TypeError(
            "Give a file, folder or archive, a list of them, or a DataFrame. "
            "For lists of words, use Corpus.from_sentences."
        )
    return [existing(name) for name in names]


def documents_in(source: Input, paths: list[Path], options: Options, log: Log) -> Documents:
    """Check the options at once, and then stream the documents of `paths` or of a DataFrame."""
    for name, choices in {"format": list(FORMATS), "layout": list(LAYOUTS)}.items():
        if (value := getattr(options, name)) and value not in choices:
            raise ValueError(f"There is no {name} {value!r}. Choose from: {', '.join(choices)}.")
    if paths:
        documents = _read_paths(paths, options, log)
    else:
        table = Source(_FRAME, log=log, options=options, name=_FRAME.name)
        documents = tabular.read_rows(table, frame_rows(source))
    return (replace(d, group=options.group) if options.group else d for d in documents)


def _read_paths(paths: list[Path], options: Options, log: Log) -> Documents:
    """Folders in a list are read as subfolders are. An option that no file could use is refused."""
    taken: Counter[tuple[str, str]] = Counter()
    for path in paths:
        folder = path.name if len(paths) > 1 and path.is_dir() else ""
        yield from _read_path(path, folder, options, log, taken)
    for name, formats in TAKEN_BY.items():
        value = getattr(options, name)
        if value not in (None, "upos", "tokenised") and not log.files.keys() & formats.split():
            raise ValueError(
                f"{name}={value!r} has no meaning for the format {' or '.join(log.files)}. Leave "
                f"it out, or name the format. It applies to: {', '.join(formats.split())}."
            )


def _read_path(
    path: Path, folder: str, options: Options, log: Log, taken: Counter[tuple[str, str]]
) -> Documents:
    """Among several files, those that are no corpus are skipped."""
    alone, before = not path.is_dir(), log.files.total()
    refusals: list[NothingToReadError] = []
    for stored in progress(on_disk(path), desc="Reading", unit=" files", disable=alone):
        opened = alone or (stored.suffix in _ARCHIVES and not is_hidden(stored.name))
        for file in members(stored, alone=alone) if opened else [stored]:
            try:
                if not (alone and file is stored):
                    _check_wanted(file, options.pattern)
                name, group = _labels(file)
                taken[folder, name] += 1  # two files of one name are two documents
                name += f" ({taken[folder, name]})" if taken[folder, name] > 1 else ""
                for d in _read_file(
                    Source(file, options.encoding, log, options, name, group), alone
                ):
                    label = folder if d.group == DEFAULT_LABEL else d.group
                    yield replace(d, name=f"{folder}/{d.name}", group=label) if folder else d
                log.read += [stored.name] * (stored.name not in log.read[-1:])
            except NothingToReadError as refusal:
                log.note(log.skipped, refusal.reason, file.name)
                refusals = sorted([*refusals, refusal], key=lambda r: "hidden" in r.reason)[:2]
    if log.files.total() == before:
        cause = refusals[0] if refusals else "It is empty."
        only = alone and len(refusals) == 1
        raise ValueError(str(cause) if only else f"Found nothing to read in {path}. {cause}")


def _read_file(source: Source, alone: bool) -> Documents:
    kind = source.options.format or detect(source)
    if kind not in FORMATS:
        advice = "Export its text, or pass format='text' to read it with its markup."
        raise NothingToReadError(source.file.label, kind, advice)
    if (
        alone
        and not source.options.format
        and kind in ("text", "transcript")
        and source.options.text_column
    ):
        kind = "csv"  # a table saved as .txt
    yield from FORMATS[kind].read(source)
    source.log.files[kind] += 1


def _check_wanted(file: File, pattern: str | None) -> None:
    """Refuse a file among others that is hidden, or that the pattern or its name rules out."""
    unwanted = {"hidden file": is_hidden(file.name)}
    if pattern is None:
        unwanted |= {
            "readme or licence": file.describes_others,
            "index of a Leipzig corpus": bool(_LEIPZIG_INDEX.fullmatch(file.path.stem)),
            f"{file.suffix} file": file.suffix not in SUFFIXES and not file.suffix[1:].isdigit(),
        }
    elif not (fnmatch(file.name, pattern) or fnmatch(file.path.name, pattern)):
        unwanted[f"name does not match {pattern!r}"] = True
    if reason := next(filter(unwanted.get, unwanted), None):
        advice = f"Choose files by name, as in pattern='*{file.suffix or '.txt'}'."
        raise NothingToReadError(file.label, reason, advice)


def _labels(file: File) -> tuple[str, str]:
    """A file's name as a document, and its group: its first folder, but not WikiExtractor's AA."""
    path = str(file.path)
    folders = re.sub(r"(?<![^/])[A-Z]{2}/(?=wiki_[0-9]+$)", "", path).split("/")[:-1]
    name = path[: len(path) - len(file.suffix)] if file.suffix in SUFFIXES else path
    return name, folders[0] if folders else DEFAULT_LABEL
