"""Execute chapters with papermill, each in a fresh kernel of the running interpreter."""

import ast
import logging
import os
import sys
import time
from numbers import Number
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from bookbuild import exercises, results, stored, tutorials, website
from bookbuild import notebook as nb
from bookbuild.book import Book, BookError
from paradigmlib.profiles import get_profile

# Parameters that leave a chapter's experiment as its prose describes it.
_NEUTRAL = {"profile", "data", "cache_dir", "device"}
_WORDS = {"true": True, "false": False, "none": None}
# Parameters that default to None and name a file or a word, which may be all digits.
_NAMING = {"path", "cache_dir", "output", "lexicon", "grouping", "word", "frame", "encoding"}


def main(
    chapters: list[str], profile: str, parameter: list[tuple[str, str]], store: bool, no_build: bool
) -> None:
    """`paradigmlib run`: run chapters into ``_build/executed``. A failure stops no other."""
    book, given = Book.find(), {"profile": profile} | dict(parameter)
    get_profile(given["profile"])
    if not no_build:
        website.destination(book)  # refuse now, and not after the chapters have run
    assigned, changed = assign(_notebooks(book, chapters), given), sorted(given.keys() - _NEUTRAL)
    if store:
        book.require_checkout("--store")
        book.chapters(chapters)  # a tutorial stores nothing
        if changed:
            raise BookError(
                f"--store keeps the outputs of a chapter as it is written, so it cannot go with "
                f"-p {changed[0]}. Change the default in the notebook, or leave out --store."
            )

    folder, width = book.output / "executed", max(len(path.stem) for path in assigned)
    lines, whole, failed, doubted, began = [], [], [], [], time.monotonic()
    for path, values in assigned.items():
        print(f"Running {path.stem}", flush=True)
        started, executed = time.monotonic(), folder / path.name
        try:
            notebook = execute(path, executed, values)
            state = _state(notebook)
            if store:
                state += ", outputs " + ("stored" if stored.store(notebook, path) else "unchanged")
            if nb.records(notebook, "unsupported") and not changed:
                doubted.append(path.stem)
            if not nb.records(notebook, "stopped"):  # else the site keeps its stored outputs
                whole.append(executed)
        except BookError as error:
            print(f"{error}\nThe executed notebook is {executed}", flush=True)
            failed.append(path.stem)
            state = "FAILED"
        lines.append(f"{path.stem:<{width}}  {_since(started)}  {state}")
        lines += [f"    {remark}" for remark in remarks(nb.read(executed))]
    print("", *lines, f"{'Total':<{width}}  {_since(began)}", sep="\n")
    print(f"Executed notebooks: {folder}")

    if store:
        results.main()
    if failed:
        raise BookError(f"Failed: {', '.join(failed)}. The errors are above.")
    if not no_build:
        print(f"Site: {website.build(book, whole)}")
    if doubted:
        raise BookError(f"This run does not bear out the text of {', '.join(doubted)}: see above.")


def _notebooks(book: Book, names: list[str]) -> list[Path]:
    """The chapters with those names, or all of them, and then the solved tutorials."""
    folder = book.output / "tutorials"
    made = {name: folder / f"{name}.ipynb" for name in tutorials.plans(book) if name in names}
    others = [name for name in names if name not in made]
    chapters = book.chapters(others) if others or not made else []
    for name, path in made.items():
        nb.write(tutorials.solved(book, name), path)
    return [*chapters, *made.values()]


class _ThisInterpreter(AsyncKernelManager):
    """Ignores the machine's "python3" kernel, which may belong to another environment."""

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(
            argv=[
                *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
                "--IPKernelApp.log_level=CRITICAL",  # it logs its own shutdown as an error
            ],
            language="python",
            env={
                "PARADIGMLIB_PROGRESS": os.environ.get("PARADIGMLIB_PROGRESS", "0"),
                "HF_HUB_DISABLE_PROGRESS_BARS": "1",
                "MPLBACKEND": "module://matplotlib_inline.backend_inline",
                "PYTHONHASHSEED": "0",  # sets then print in the same order on every run
            },
        )


def execute(source: Path, target: Path, values: dict[str, Any]) -> NotebookNode:
    """Run a chapter into `target`, and return it cleaned. A failed cell or check is an error."""
    target.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # we report failures ourselves
    try:
        papermill.execute_notebook(
            exercises.as_written(source),
            # papermill reads braces in a path as a template.
            str(target).replace("{", "{{").replace("}", "}}"),
            parameters=values,
            kernel_name="python3",
            language="python",
            kernel_manager_class=_ThisInterpreter,
            progress_bar=sys.stderr.isatty(),
            request_save_on_cell_execute=False,
            record_timing=False,
            store_widget_state=False,
            start_timeout=300,
            stderr_file=sys.stderr,
        )
    except papermill.PapermillExecutionError as error:
        raise BookError(nb.without_colour("\n".join(error.traceback))) from None
    except DeadKernelError:
        raise BookError(
            "The kernel died, most often for want of memory. Try a smaller profile."
        ) from None
    notebook = nb.read(target)
    pending = any(cell.metadata.papermill.status == "pending" for cell in notebook.cells)
    if pending and not nb.records(notebook, "stopped"):
        raise KeyboardInterrupt  # papermill swallows Ctrl-C and returns a half-run notebook
    stored.clean(notebook)
    nb.write(notebook, target)
    failed = [c["message"] for c in nb.records(notebook, "check") if not c["passed"]]
    if failed and values.keys() <= _NEUTRAL:  # an exercise need not suit a reader's own files
        raise BookError("A solution fails its check. " + " ".join(failed))
    return notebook


def remarks(notebook: NotebookNode) -> list[str]:
    """Each skipped part and unmet claim of a run, and all that it told its reader."""
    return [
        *nb.records(notebook, "stopped"),
        *(f"skipped {s['part']}: {s['reason']}" for s in nb.records(notebook, "skipped")),
        *(f"does not show that {claim}" for claim in nb.records(notebook, "unsupported")),
        *("Warning: " * told["warning"] + told["text"] for told in nb.records(notebook, "told")),
    ]


def _state(notebook: NotebookNode) -> str:
    if nb.records(notebook, "stopped"):
        return "skipped from where it stopped" if nb.records(notebook, "setting") else "skipped"
    warned = any(told["warning"] for told in nb.records(notebook, "told"))
    sample = any(setting["source"] == "sample" for setting in nb.records(notebook, "setting"))
    return ("ran with warnings" if warned else "ok") + ", offline sample" * sample


def _since(start: float) -> str:
    minutes, rest = divmod(round(time.monotonic() - start), 60)
    return f"{minutes:3d} min {rest:02d} s"


def assign(chapters: list[Path], given: dict[str, str]) -> dict[Path, dict[str, Any]]:
    """Give each chapter its own parameters, as values. papermill only warns of a misspelt one."""
    defaults = {path: _defaults(path) for path in chapters}
    known = sorted({name for names in defaults.values() for name in names})
    for name in given:
        if name not in known:
            where = chapters[0].stem if len(chapters) == 1 else "these chapters"
            raise BookError(
                f"There is no parameter {name!r} in {where}. Choose from: {', '.join(known)}."
            )
    return {
        path: {name: _value(name, text, own[name]) for name, text in given.items() if name in own}
        for path, own in defaults.items()
    }


def _defaults(path: Path) -> dict[str, ast.expr | None]:
    defaults: dict[str, ast.expr | None] = {}
    for cell in nb.code_cells(nb.read(path)):
        for node in nb.parse(cell).body if nb.tagged(cell, "parameters") else ():
            if isinstance(node, ast.Assign):
                defaults |= {ast.unparse(target): node.value for target in node.targets}
            elif isinstance(node, ast.AnnAssign):
                defaults[ast.unparse(node.target)] = node.value
    return defaults


def _value(name: str, text: str, default: ast.expr | None) -> Any:
    """A Python literal if it is one, else text. A number stays text where text is expected."""
    try:
        value = _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
    wants_text = isinstance(default, ast.Constant) and isinstance(default.value, str)
    if isinstance(value, Number | tuple) and (wants_text or name in _NAMING):  # "2024", "1,2"
        return text
    return text if wants_text and text == "none" else value
