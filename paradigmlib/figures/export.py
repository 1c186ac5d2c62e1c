"""Results to cite: tables, figures and models in one folder, with a record of what made them."""

import io
import json
import platform
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from importlib import metadata
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

import paradigmlib
from corpusio.drafts import check_folder, checksum, checksums, draft_folder
from corpusio.files import on_disk
from corpusio.writing import csv_text, latex_text
from paradigmlib.cache import export
from paradigmlib.figures.fonts import add_fonts

_PACKAGES = "chardet gensim matplotlib nltk numba numpy pandas scipy torch transformers"
_NAME = re.compile(r'[^\x00-\x1f./\\:*?"<>|][^\x00-\x1f/\\:*?"<>|]*')


def write_table(table: pd.DataFrame | pd.Series, path: str | PathLike[str]) -> None:
    """Write a table as ``.csv`` or ``.tex``, by the suffix of `path`.

    CSV is UTF-8 with the byte-order mark that Excel needs. Text that a spreadsheet would run as
    a formula, such as ``=1+1`` or ``-ing``, gets an apostrophe before it. In LaTeX, special
    characters are escaped and letters are left as they are. An unnamed row number is left out.
    An earlier export is replaced only if it has not been changed.
    """
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise TypeError(f"A table is a DataFrame or a Series, not a {type(table).__name__}.")
    text = {"csv": csv_text, "tex": latex_text}[_suffix(path, ("csv", "tex"))](pd.DataFrame(table))
    export(path, text.encode())


def write_figure(figure: Figure, path: str | PathLike[str]) -> None:
    """Write a figure as ``.svg`` or ``.pdf``, by the suffix of `path`.

    Its words stay text, which can be searched and edited. An SVG leaves fonts to its viewer, and
    so holds any script. A PDF embeds them, and a warning names letters that no font here has.
    """
    if not isinstance(figure, Figure):
        raise TypeError(f"Expected a matplotlib Figure, not a {type(figure).__name__}.")
    kind = _suffix(path, ("svg", "pdf"))
    lacking = add_fonts(figure)
    if lacking and kind == "pdf":
        warnings.warn(
            f"No installed font has {lacking[:20]!r}, so {Path(path).name} shows boxes instead. "
            "Use SVG, or install a font for that script, such as one of the Noto family.",
            stacklevel=2,
        )
    style = rc_context({"svg.fonttype": "none", "svg.hashsalt": "0", "pdf.fonttype": 42})
    undated = {"Date" if kind == "svg" else "CreationDate": None}
    with style, warnings.catch_warnings(), io.BytesIO() as drawn:
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(drawn, format=kind, bbox_inches="tight", metadata=undated)
        export(path, drawn.getvalue())


def export_results(
    folder: str | PathLike[str],
    *,
    tables: Mapping[str, pd.DataFrame | pd.Series] | None = None,
    figures: Mapping[str, Figure] | None = None,
    objects: Mapping[str, Any] | None = None,
    data: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    seeds: int | Iterable[int] = (),
) -> Path:
    """Write results into a new subfolder, ``run-1``, ``run-2`` and so on, and return its path.

    No earlier run is overwritten, and a run that fails leaves nothing. ``record.json`` holds the
    checksums of the data and of every file written, the settings, the seeds and the versions of
    Python and the packages. It names files without the folders above them.

    Parameters
    ----------
    tables, figures
        By name. Each table is written as CSV, and its first 1,000 rows as LaTeX too. Each figure
        is written as SVG and PDF.
    objects
        Models, calibrations, partitions or anything else with ``save(path)``, by file name.
    data
        The inputs, by name: the path of a file or folder, whose files each get a SHA-256, or
        anything with a `fingerprint`, such as a corpus or a lexicon. None is skipped. If a corpus
        here was read from the folder, the files that it skipped are not named.
    settings, seeds
        What else is needed to repeat the work.
    """
    tables, figures, objects = tables or {}, figures or {}, objects or {}
    files = [f"{name}.{kind}" for name in tables for kind in ("csv", "tex")]
    files += [f"{name}.{kind}" for name in figures for kind in ("svg", "pdf")]
    _check_names([*files, *map(str, objects), "record.json"])
    given = {name: source for name, source in (data or {}).items() if source is not None}
    read = {file for x in given.values() if hasattr(x, "report") for file in x.report.read}
    record = {
        "format_version": 1,
        "date": datetime.now(UTC).date().isoformat(),
        "data": {name: _identify(name, source, read) for name, source in given.items()},
        "settings": dict(settings or {}),
        "seeds": list(seeds) if isinstance(seeds, Iterable) else [seeds],
        "versions": _versions(),
    }
    parent = Path(folder).expanduser()
    check_folder(parent)
    with draft_folder(parent) as draft:
        for name, table in tables.items():
            write_table(table, draft / f"{name}.csv")
            write_table(table.head(1_000), draft / f"{name}.tex")
            if len(table) > 1_000:  # no page holds as many, and pandas is slow to write them
                with (draft / f"{name}.tex").open("a", encoding="utf-8") as file:
                    file.write(f"% The first 1,000 of {len(table):,} rows. The CSV has them all.\n")
        for name, kind in product(figures, ("svg", "pdf")):
            write_figure(figures[name], draft / f"{name}.{kind}")
        for name, item in objects.items():
            item.save(draft / name)
        record["files"] = checksums(draft)
        text = json.dumps(record, indent=2, ensure_ascii=False, default=_plain)
        (draft / "record.json").write_text(text + "\n", encoding="utf-8", errors="backslashreplace")
        runs = [int(p.name[4:]) for p in parent.glob("run-*") if p.name[4:].isdecimal()]
        return draft.rename(parent / f"run-{max(runs, default=0) + 1}")


def _suffix(path: str | PathLike[str], kinds: tuple[str, str]) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in kinds:
        raise ValueError(f"End the name {Path(path).name!r} with .{kinds[0]} or .{kinds[1]}.")
    return kind


def _check_names(names: list[str]) -> None:
    seen = set()
    for name in names:
        if not _NAME.fullmatch(name):
            raise ValueError(
                f'{name!r} cannot name a file. Leave out / \\ : * ? " < > | and a leading stop.'
            )
        if name.casefold() in seen:  # macOS and Windows ignore case
            raise ValueError(f"Two results would be written as {name!r}. Rename one.")
        seen.add(name.casefold())


def _identify(name: str, source: Any, read: set[str]) -> dict[str, Any]:
    if isinstance(source, str | PathLike):
        source = [source]
    if isinstance(source, list | tuple):
        paths = [Path(path).expanduser().resolve() for path in source]
        return {"sha256": [{"name": p.name, "files": _checksums(p, read)} for p in paths]}
    if not hasattr(source, "fingerprint"):
        raise TypeError(
            f"The data {name!r} is a {type(source).__name__}. Give a path, a corpus or a lexicon."
        )
    described = {"fingerprint": source.fingerprint}
    if hasattr(source, "report"):
        described |= {"preprocessing": source.preprocessing, "report": source.report.to_share()}
    return described


def _checksums(path: Path, read: set[str]) -> dict[str, str]:
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path} to take a checksum of.")
    if not path.is_dir():
        return {path.name: checksum(path)}
    files = [file for file in on_disk(path) if file.name in read]
    return {file.name: file.checksum() for file in files} or checksums(path)


def _versions() -> dict[str, str]:
    installed = [name for name in _PACKAGES.split() if any(metadata.distributions(name=name))]
    return {
        "paradigmlib": paradigmlib.__version__,
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in installed},
        "platform": f"{platform.system()} {platform.machine()}",
    }


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, PathLike):
        return Path(value).name
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if is_dataclass(value) and not isinstance(value, type):
        # asdict would garble a Counter.
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(
        f"A {type(value).__name__} cannot go into the record. Give settings as text, numbers, "
        "lists and dictionaries."
    )
