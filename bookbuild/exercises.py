"""A chapter's cells away from the site, where a reader answers the exercises.

In the book's sources a solution is code, so that every run tests it. In a download it is folded
text under a cell for the reader's answer, so that "Run all" checks the reader and not the book.
"""

import base64
import re
import textwrap
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from bookbuild import notebook as nb

_LOCAL_LINK = re.compile(r"\[([^\[\]]+)\]\(([^():#\s]+\.(?:md|ipynb))(?:#[^)]*)?\)")
_ALERT = re.compile(r'<div class="alert[^"]*">\s*(.*?)\s*</div>', re.DOTALL)
_FOLDED = "# @title Code that you need only run\n"  # Colab folds a cell under such a line
_SOLUTION = "<details><summary>Solution</summary>\n\n````python\n{}\n````\n\n</details>"
_FENCED = re.compile(r"^````python\n(.*)\n````$", re.DOTALL | re.MULTILINE)
_CHECKED = re.compile(r"""\bcheck\(\s*["'](\w+)""")
_SEALED = """\
# @title Run this cell to check your answer
# The test is encoded, because it would give the answer away.
import base64

exec(base64.b64decode("{}"))"""


def as_written(path: Path) -> NotebookNode:
    """Read a chapter as the book has it, even from a download: its solutions are code again."""
    notebook = nb.read(path)
    notebook.cells = [cell for cell in notebook.cells if not nb.tagged(cell, "answer")]
    for cell in notebook.cells:
        cell.source = cell.source.removeprefix(_FOLDED)
        if nb.tagged(cell, "solution") and (code := _FENCED.search(cell.source)):
            cell.update(cell_type="code", source=code[1], outputs=[], execution_count=None)
    return notebook


def portable(notebook: NotebookNode, beside: Collection[str] = ()) -> NotebookNode:
    """Fit a notebook to Jupyter and Colab, in place.

    Only links to the notebooks `beside` it stay, boxes become quotations, and the code that the
    site keeps out of sight is folded.
    """
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            text = _LOCAL_LINK.sub(lambda m: m[0] if m[2] in beside else m[1], cell.source)
            cell.source = _ALERT.sub(lambda m: textwrap.indent(m[1], "> ", bool), text)
        elif nb.tagged(cell, "solution"):
            cell.source = nb.without_title(cell.source)
            cell.metadata = NotebookNode(tags=cell.metadata.tags)
        elif nb.hiding(cell):
            cell.source = _FOLDED * (not cell.source.startswith("# @title")) + cell.source
            cell.metadata.update(cellView="form", jupyter={"source_hidden": True})
    return notebook


def for_reader(notebook: NotebookNode, beside: Collection[str] = ()) -> NotebookNode:
    """Make a chapter `portable`, with a cell for each answer and its solution as folded text."""
    cells = []
    for position, cell in enumerate(portable(notebook, beside).cells):
        if nb.tagged(cell, "check"):
            cell.outputs, cell.execution_count = [], None
        if nb.tagged(cell, "solution"):
            cells.append(_answer(notebook.cells[position:]))
            text = _SOLUTION.format(cell.source)
            cell = new_markdown_cell(text, id=cell.id, metadata=cell.metadata)
        cells.append(cell)
    notebook.cells = cells
    return notebook


def for_students(notebook: NotebookNode) -> NotebookNode:
    """Put a cell for the answer in place of each solution, and seal the checks."""
    for position, cell in enumerate(notebook.cells):
        if nb.tagged(cell, "solution"):
            notebook.cells[position] = _answer(notebook.cells[position:])
        elif nb.tagged(cell, "check"):
            cell.source = _SEALED.format(base64.b64encode(cell.source.encode()).decode())
    return notebook


def _answer(cells: list[NotebookNode]) -> NotebookNode:
    """For the solution that opens `cells`: a blank for each name checked before the next one."""
    own = takewhile(lambda cell: not nb.tagged(cell, "solution"), cells[1:])
    names = _CHECKED.findall("\n".join(cell.source for cell in own if nb.tagged(cell, "check")))
    source = "\n".join(["# Your answer", *(f"{name} = ..." for name in dict.fromkeys(names))])
    return new_code_cell(source, id=f"answer-{cells[0].id}"[:64], metadata={"tags": ["answer"]})
