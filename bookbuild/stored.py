"""The outputs that are committed with each chapter: cleaned, stored, and checked for staleness."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from bookbuild import notebook as nb
from bookbuild import results
from bookbuild.book import Book, BookError

PROFILE = "laptop"
_LARGEST = 1_000_000  # bytes; every stored run adds this much to the repository
# "/some/path.py:12: UserWarning: text", then the indented line of source that raised it.
_WARNING = re.compile(r"^\S.*?:\d+: (\w*Warning: .*\n)(?:  \S.*\n)?", re.MULTILINE)
# Whatever a carriage return has overwritten, and then a last state of tqdm's bar.
_PROGRESS_BAR = re.compile(r"^.*\r(?:.*\[\d+:\d\d.*\] *\n?)?", re.MULTILINE)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}")
_STYLER_ID = re.compile(r"\bT_[0-9a-f]{5}(?![0-9a-f])")
# A number that rounds to zero, whose sign is noise.
_SIGNED_ZERO = re.compile(r"(?:^|(?<=[\s>(*|]))[-−](?=0\.0+(?![\d.]\d|\d)|0%)")


def check() -> None:
    """`paradigmlib check`: fail if stored outputs or generated pages are stale."""
    book = Book.find()
    lines = [
        f"{path.name}: {'; '.join(found)}. "
        f"Run: paradigmlib run {path.stem} --profile {PROFILE} --store"
        for path in book.chapters()
        if (found := problems(path))
    ]
    for path, text in results.generate(book).items():
        if not path.is_file() or path.read_text(encoding="utf-8") != text:
            lines.append(f"{path.name} disagrees with the stored outputs. Run: paradigmlib results")
    if lines:
        raise BookError("\n  ".join(["The book is not fit to publish:", *lines]))
    print("The stored outputs and the generated pages are current.")


def store(executed: NotebookNode, path: Path) -> bool:
    """Copy a run's outputs into the notebook as it now is. Return whether the file changed."""
    notebook = nb.read(path)
    if nb.code_hash(notebook) != nb.code_hash(executed):
        raise BookError(f"The code of {path.name} changed while it ran, so nothing was stored.")
    if nb.records(executed, "stopped"):
        raise BookError(f"{path.name} stopped before its end, so nothing was stored.")
    for cell, ran in zip(nb.code_cells(notebook), nb.code_cells(executed), strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    notebook.metadata["paradigmlib"] = {"format_version": 1, "code_hash": nb.code_hash(executed)}
    return nb.write(notebook, path)


def problems(path: Path) -> list[str]:
    """Each reason why a chapter's stored outputs should not be published."""
    notebook = nb.read(path)
    stamp, settings = notebook.metadata.get("paradigmlib"), nb.records(notebook, "setting")
    if not stamp or any(cell.execution_count is None for cell in nb.code_cells(notebook)):
        return ["it has no stored outputs, or has lost some"]
    profiles, outputs = {setting["profile"] for setting in settings}, list(nb.outputs(notebook))
    size = path.stat().st_size
    unseen = nb.undefined(cell for cell in nb.code_cells(notebook) if not nb.tagged(cell, "check"))
    faults = {
        "its code differs from the code that made its outputs": (
            stamp.get("code_hash") != nb.code_hash(notebook)
        ),
        "its outputs name no profile, because it does not call start()": not settings,
        f"its outputs come from the profile {' and '.join(sorted(profiles))}, not {PROFILE}": (
            profiles - {PROFILE}
        ),
        "its outputs come from the offline sample": any(s["source"] != "real" for s in settings),
        "its outputs hold an error": any(output.output_type == "error" for output in outputs),
        "a figure has no alt text, because it does not go through show()": (
            "" in map(nb.alt_text, outputs)
        ),
        f"its page does not define {', '.join(unseen)}": unseen,
        f"it takes {size:,} bytes, and the limit is {_LARGEST:,}": size > _LARGEST,
    }
    claims = [f"its run does not show that {c}" for c in nb.records(notebook, "unsupported")]
    return claims + [fault for fault, present in faults.items() if present]


def clean(notebook: NotebookNode) -> None:
    """Remove times, paths, progress bars, widgets, identifiers and signs of zero, in place."""
    notebook.metadata.pop("papermill", None)
    for cell in notebook.cells:
        cell.metadata.pop("papermill", None)
        if cell.cell_type == "code":
            cell.execution_count = None
    tables: dict[str, str] = {}
    for count, cell in enumerate(nb.code_cells(notebook), start=1):
        cell.execution_count = count
        cell.outputs = [out for out in _join_streams(cell.outputs) if _tidy(out, count, tables)]


def _join_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Where the kernel cuts printed text into outputs depends on timing. Warnings come first."""
    joined: list[NotebookNode] = []
    for output in sorted(outputs, key=lambda output: output.get("name") != "stderr"):
        if joined and output.output_type == "stream" and output.name == joined[-1].get("name"):
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def _tidy(output: NotebookNode, count: int, tables: dict[str, str]) -> bool:
    """Clean one output, and return whether anything is left to keep."""
    if output.output_type == "stream":
        if output.name == "stderr":
            text = _PROGRESS_BAR.sub("", output.text.replace("\r\n", "\n"))
            output.text = _WARNING.sub(r"\1", text).lstrip("\n")
        return bool(output.text.strip())
    if "execution_count" in output:
        output.execution_count = count
    data: dict[str, Any] = output.get("data", {})
    for kind in data.keys() & {"text/plain", "text/markdown", "text/html"}:
        text = _SIGNED_ZERO.sub("", _ADDRESS.sub("", data[kind]))
        data[kind] = _STYLER_ID.sub(lambda id: tables.setdefault(id[0], f"T_{len(tables)}"), text)
    return not any("jupyter.widget" in kind for kind in data)
