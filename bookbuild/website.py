"""Build the site with Jupyter Book, strictly, from notebooks that have their outputs."""

import base64
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from bookbuild import downloads, exercises, finishing, sentence_box
from bookbuild import notebook as nb
from bookbuild.book import Book, BookError, chapter_number
from paradigmlib.figures.sentence_box import sentence_box as box

_JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
_LIST = ".paradigmlib-files"
_FIGURE = re.compile(r"<!-- first figure of chapter (\w+) -->")
_BOX = re.compile(r"<!-- sentence box: (.+) -->")
_PROMPTS = {"code_prompt_show": "Show the solution", "code_prompt_hide": "Hide the solution"}
_LINKS = """

<p class="chapter-links"><a href="../_sources/notebooks/{}" download>Download notebook</a>
<a href="../book/get-the-book.html">Get the book</a> <a href="../book/glossary.html">Glossary</a>
</p>
"""


def main() -> None:
    """`paradigmlib build`: build the site from the stored outputs."""
    print(f"Site: {build(Book.find())}")


def build(book: Book, executed: Iterable[Path] = ()) -> Path:
    """Build ``_build/html``, and return its first page. A failed build keeps the last site.

    Parameters
    ----------
    executed
        Notebooks that take the place of the stored chapters of the same name.
    """
    site = destination(book)
    ran = {path.name: path for path in executed}
    chapters = {path.name: ran.get(path.name, path) for path in book.chapters()}
    # Sphinx reports a broken reference only the first time, so every build starts from nothing.
    with tempfile.TemporaryDirectory(prefix="paradigmlib-") as scratch:
        source = Path(scratch)
        book.copy(source)
        for path in (source / "book").glob("*.md"):
            _fill_in(book, path)
        for name, path in chapters.items():
            nb.write(_as_page(book, path), source / "notebooks" / name)

        options = ["--all", "--warningiserror", "--keep-going", "--quiet"]
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-c", _JUPYTER_BOOK, "build", scratch, *options],
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            # Sphinx's warnings come first; the traceback after them only says that there were some.
            log = nb.without_colour(done.stderr).replace(scratch, ".")
            warnings, _, traceback = log.partition("Traceback")
            raise BookError(f"The site did not build:\n{warnings.strip() or traceback}")
        built = source / "_build" / "html"
        for name, path in chapters.items():  # Sphinx would offer the pages made from them
            notebook = exercises.for_reader(exercises.as_written(path))
            nb.write(notebook, built / "_sources" / "notebooks" / name)
        finishing.finish(built, book.pages())
        if downloads.PAGE in book.pages():
            downloads.write(book, built / "downloads")
        sentence_box.write(built)
        _install(built, site)
    return site / "index.html"


def _fill_in(book: Book, page: Path) -> None:
    """Give a prose page the wheel's name, its sentence box, and the stored figures it shows."""

    def image(marker: re.Match[str]) -> str:
        (chapter,) = book.chapters([marker[1]])
        figure = next(filter(nb.alt_text, nb.outputs(nb.read(chapter))), None)
        if figure is None:
            raise BookError(f"{page.name} shows a figure of {chapter.name}, which has none stored.")
        file = page.with_name(f"{chapter.stem}.png")
        file.write_bytes(base64.b64decode(figure.data["image/png"]))
        return f"![{nb.alt_text(figure)}]({file.name})"

    text = page.read_text(encoding="utf-8").replace("{wheel}", downloads.WHEEL)
    text = _BOX.sub(lambda marker: str(box(marker[1]).data), text)
    nb.write_text(_FIGURE.sub(image, text), page)


def _as_page(book: Book, path: Path) -> NotebookNode:
    """Number the title, let computed prose read as prose, and give the figures their alt text."""
    notebook = exercises.as_written(path)
    first, links = notebook.cells[0], _LINKS.format(path.name) * (downloads.PAGE in book.pages())
    if first.cell_type == "markdown":
        first.source = re.sub(r"\A# (.*)", rf"# {chapter_number(path)}. \1{links}", first.source)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.source = nb.without_title(cell.source)
        for setting in nb.records(notebook, "setting") if nb.tagged(cell, "parameters") else ():
            ran = f'profile = "{setting["profile"]}"'
            cell.source = re.sub(r'(?m)^profile = "\w+"', ran, cell.source)
        cell.metadata["mystnb"] = dict(_PROMPTS) if nb.tagged(cell, "solution") else {}
        cell.metadata["tags"] = [tag] if (tag := nb.hiding(cell)) else []
    notebook.cells = [piece for cell in notebook.cells for piece in _with_alt_text(cell)]
    return notebook


def _with_alt_text(cell: NotebookNode) -> Iterator[NotebookNode]:
    """MyST-NB reads alt text from the cell, so each figure after the first gets its own cell."""
    if cell.cell_type == "code":
        pending, cell.outputs = cell.outputs, []
        for output in pending:
            if alt := nb.alt_text(output):
                if "image" in cell.metadata.mystnb:
                    yield cell
                    tags = sorted({*cell.metadata.tags, "remove-input"} - {"hide-input"})
                    cell = new_code_cell("# continued", metadata={"tags": tags, "mystnb": {}})
                cell.metadata.mystnb["image"] = {"alt": alt}
            cell.outputs.append(output)
    yield cell


def destination(book: Book) -> Path:
    """``_build/html``, unless it holds something other than a site of this book."""
    site = book.output / "html"
    if site.is_file() or (any(site.glob("*")) and not (site / _LIST).is_file()):
        raise BookError(
            f"{site} holds files that paradigmlib did not make, and is left as it is. "
            "Move it, or give the command from another folder."
        )
    return site


def _install(built: Path, site: Path) -> None:
    """Replace the files that the last build listed, and keep whatever has been put beside them."""
    listed = site / _LIST
    last = listed.read_text("utf-8").split("\n") if listed.exists() else []
    for name in _files(site) & set(last):
        (site / name).unlink()
    nb.write_text("\n".join(sorted(_files(built))), listed)
    shutil.copytree(built, site, dirs_exist_ok=True)


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
