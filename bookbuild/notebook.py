"""Read and write chapters, and pick out their cells and what their outputs record."""

import ast
import builtins
import hashlib
import json
import re
import symtable
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from bookbuild.book import BookError
from corpusio.drafts import replacing

_HIDING = {"setup": "remove-cell", "check": "remove-cell", "solution": "hide-cell"}
_WORDING = {"say", "claim", "finding"}


def read(path: Path) -> NotebookNode:
    """Read a notebook."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise BookError(f"{path} is not a valid notebook: {error}") from error


def write(notebook: NotebookNode, path: Path) -> bool:
    """Write a notebook atomically, unless the file holds it already. Return whether it changed."""
    return write_text(nbformat.writes(notebook) + "\n", path)


def write_text(text: str, path: Path) -> bool:
    """Write text atomically, unless the file holds it already. Return whether it changed."""
    if path.is_file() and path.read_text(encoding="utf-8") == text:
        return False
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
    return True


def tagged(cell: NotebookNode, tag: str) -> bool:
    """Whether a cell has that tag."""
    return tag in cell.metadata.get("tags", ())


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The chapter's own code: neither the set-up cell nor the parameters that papermill adds."""
    return [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code"
        and cell.source.strip()
        and not (tagged(cell, "setup") or tagged(cell, "injected-parameters"))
    ]


def parse(cell: NotebookNode) -> ast.Module:
    """A code cell's syntax tree. IPython's magics are calls in it."""
    try:
        return ast.parse(TransformerManager().transform_cell(cell.source))
    except SyntaxError as error:
        raise BookError(f"A cell is not valid Python: {error.msg}, in {error.text!r}") from None


def hiding(cell: NotebookNode) -> str | None:
    """The tag by which Jupyter Book keeps a code cell out of the reader's way, if it should.

    Code leaves the page only if it just words results. Any other can be unfolded there.
    """
    tags = cell.metadata.get("tags", ())
    if roles := [tag for tag in tags if tag in _HIDING]:
        return _HIDING[roles[0]]
    calls = {ast.unparse(node).partition("(")[0] for node in parse(cell).body}
    if calls and calls <= _WORDING:
        return "remove-input"
    return "hide-input" if any(tag.startswith(("hide-", "remove-")) for tag in tags) else None


def without_title(source: str) -> str:
    """Code without the line that folds it on Colab."""
    return re.sub(r"\A# ?@title.*\n", "", source)


def undefined(cells: Iterable[NotebookNode]) -> list[str]:
    """The names that cells use before any of them defines them. A solution defines none."""
    known, missing = {*dir(builtins), "display", "get_ipython"}, set()
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        table = symtable.symtable(ast.unparse(parse(cell)), "cell", "exec")
        names = [symbol for symbol in _symbols(table) if symbol.is_global()]
        own = {name.get_name() for name in names if name.is_assigned() or name.is_imported()}
        missing |= {name.get_name() for name in names} - own - known
        if not any(tagged(cell, role) for role in _HIDING):
            known |= own
    return sorted(missing)


def _symbols(table: symtable.SymbolTable) -> list[symtable.Symbol]:
    return table.get_symbols() + [s for child in table.get_children() for s in _symbols(child)]


def code_hash(notebook: NotebookNode) -> str:
    """A digest of the chapter's own code. Prose does not count."""
    sources = json.dumps([cell.source for cell in code_cells(notebook)])
    return hashlib.sha256(sources.encode()).hexdigest()


def outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """Every output of every cell."""
    return (output for cell in notebook.cells for output in cell.get("outputs", ()))


def records(notebook: NotebookNode, kind: str) -> list[Any]:
    """What a run recorded: "setting", "stopped", "skipped", "told", "check" or "unsupported"."""
    left = (output.get("metadata", {}).get("paradigmlib", {}) for output in outputs(notebook))
    return [record[kind] for record in left if kind in record]


def alt_text(output: NotebookNode) -> str | None:
    """The alt text that `show` gave a figure; empty if it has none, and None for other outputs."""
    if "image/png" not in output.get("data", {}) or "text/html" in output.data:
        return None
    return output.metadata.get("image/png", {}).get("alt", "")


def without_colour(text: str) -> str:
    """Remove a terminal's colour codes."""
    return re.sub(r"\x1b\[[0-9;]*m", "", text)
