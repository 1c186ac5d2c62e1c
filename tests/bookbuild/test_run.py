import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from bookbuild import notebook as nb
from bookbuild import runner, stored, website
from bookbuild.book import BookError
from paradigmlib.cli import main


def sources(book):
    files = [path for path in book.root.rglob("*") if path.is_file()]
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in files if "_build" not in p.parts}


@pytest.mark.parametrize(
    ("arguments", "listed"),
    [
        (["run", "07"], "01_one, 02_two"),
        (["run", "-p", "sise", "3"], "cache_dir, data, divisor, label, profile, size"),
        (["run", "2", "-p", "size", "3"], "cache_dir, data, divisor, profile."),
        (["run", "-p", "profile", "fast"], "quick, laptop, gpu, paper"),
        (["run", "-p", "size", "3", "--store"], "cannot go with -p size"),
        (["data", "novel"], "novels"),
    ],
)
def test_a_wrong_name_is_refused_before_anything_runs(book, capsys, arguments, listed):
    assert main(arguments) == 1
    assert listed in capsys.readouterr().err
    assert not book.output.exists()


def test_without_the_books_tools_help_works_and_run_says_what_to_install():
    program = "import sys; sys.modules['papermill'] = None; from paradigmlib.cli import main; "
    done = subprocess.run(
        [sys.executable, "-c", program + "assert main(['run']) == 1; main(['--help'])"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "papermill is not installed" in done.stderr and "students" in done.stdout


def test_data_lists_the_named_sets(capsys):
    assert main(["data"]) == 0
    assert "simplewiki" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["2", "02", "two", "Two", "02_two", "notebooks/12_two.ipynb"])
def test_ways_to_name_a_chapter(book, name):
    assert [path.stem for path in book.chapters([name])] == ["02_two"]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("size", "3", 3),
        ("size", "false", False),
        ("label", "1984", "1984"),
        ("label", "no", "no"),
        ("label", "1,2", "1,2"),
        ("label", "none", "none"),
        ("label", "None", None),
        ("label", "my texts/a.csv", "my texts/a.csv"),
        ("label", '{"Music": ["Jazz"]}', {"Music": ["Jazz"]}),
    ],
)
def test_a_parameter_reaches_only_the_chapters_that_have_it(book, name, text, value):
    assert list(runner.assign(book.chapters(), {name: text}).values()) == [{name: value}, {}]


def test_failures_are_reported_and_the_sources_are_untouched(book, edit, capsys):
    edit("1", "size = 2", "size = 3")
    before = sources(book)
    assert main(["run", "-p", "divisor", "0"]) == 1
    out, err = capsys.readouterr()
    assert "A solution fails its check" in out
    assert "ZeroDivisionError" in out
    assert "skipped Finnish: It needs a treebank." in out
    assert "Failed: 01_one, 02_two" in err
    assert not (book.output / "html").exists()
    assert sources(book) == before


def test_the_same_results_rewrite_nothing(book, capsys):
    before = sources(book)
    assert main(["run", "1", "--profile", "laptop", "--store", "--no-build"]) == 0
    assert "outputs unchanged" in capsys.readouterr().out
    assert sources(book) == before


def test_the_summary_gives_a_chapters_warnings(book, edit, capsys):
    edit("2", "1 / divisor", "tell('Too little text.', warning=True)")
    assert main(["run", "2", "--no-build", "-p", "data", "sample"]) == 0
    assert (
        "ran with warnings, offline sample\n    Warning: Too little text."
        in capsys.readouterr().out
    )


def test_a_chapter_that_lacks_something_stops_once_and_is_skipped(book, edit, capsys, monkeypatch):
    lacking = 'with needing("a model"):\n    raise OSError("Go online.")'
    edit("1", "import matplotlib.pyplot as plt", lacking)
    monkeypatch.setattr(website, "build", lambda book, executed: f"from {executed}")
    assert main(["run", "1"]) == 0
    out = capsys.readouterr().out
    assert "skipped from where it stopped\n    It needs a model. Go online.\nTotal" in out
    assert "Site: from []" in out
    executed = nb.read(book.output / "executed" / "01_one.ipynb")
    *_, message, error = nb.outputs(executed)
    assert "Go online." in message.data["text/markdown"] and error.traceback == ["Stopped."]
    with pytest.raises(BookError, match="stopped before its end"):
        stored.store(executed, book.chapters()[0])


def test_stored_outputs_hold_nothing_of_the_run(ran):
    notebook = nb.read(ran.chapters()[0])
    streams = [output.text for output in nb.outputs(notebook) if output.output_type == "stream"]
    assert streams == ["UserWarning: too little text\n", "interpreter is ours: True\n"]
    for trace in ("papermill", "injected-parameters", "ipykernel_", " at 0x", "iopub"):
        assert trace not in ran.chapters()[0].read_text(encoding="utf-8")


def test_the_site_has_alt_text_and_hides_checks(ran):
    page = (ran.output / "html" / "notebooks" / "01_one.html").read_text(encoding="utf-8")
    assert 'alt="A rising line."' in page
    assert 'alt="A second line."' in page
    assert "<h1>1. One<" in page
    assert page.count("The word &lt;script&gt; costs $1 or $2.") == 1  # the prose, not its code
    assert "Times." not in page and "@title" not in page
    text = BeautifulSoup(page, "html.parser").get_text()
    assert 'profile = "laptop"' in text and "Show the solution" in text
    assert "factor = 21" in text  # whatever its tag, since later code uses it
    assert "colab.research" not in page  # there is no repository for it to open


def test_a_prose_page_borrows_a_stored_figure(book, ran):
    site = ran.output / "html"
    assert 'alt="A rising line."' in (site / "book" / "notes.html").read_text(encoding="utf-8")
    assert (site / "_images" / "01_one.png").read_bytes().startswith(b"\x89PNG")
    (book.root / "book" / "notes.md").write_text("# Notes\n\n<!-- first figure of chapter 2 -->\n")
    with pytest.raises(BookError, match=r"notes\.md shows a figure of 02_two"):
        website.build(book)


def test_a_broken_link_fails_the_build(book, edit):
    edit("1", "02_two.ipynb", "09_gone.ipynb")
    with pytest.raises(BookError, match="09_gone"):
        website.build(book)


@pytest.mark.parametrize("command", ["build", "run"])
def test_another_projects_html_folder_is_left_alone(book, capsys, command):
    theirs = book.output / "html" / "index.html"
    nb.write_text("My thesis", theirs)
    assert main([command]) == 1
    assert "did not make" in capsys.readouterr().err
    assert [path for path in book.output.rglob("*") if path.is_file()] == [theirs]
    assert theirs.read_text() == "My thesis"


def test_a_rebuild_removes_only_what_the_last_build_made(book, ran, tmp_path):
    site, built = book.output / "html", tmp_path / "built"
    shutil.copytree(ran.output / "html", site)
    nb.write_text("mine", site / "book" / "handout.txt")
    nb.write_text("new", built / "index.html")
    website._install(built, website.destination(book))
    assert (site / "book" / "handout.txt").read_text() == "mine"
    assert (site / "index.html").read_text() == "new"
    assert not (site / "book" / "notes.html").exists()


@pytest.mark.parametrize("text", ["2024", "1e5", "2023.10", "2023,2024"])
def test_a_folder_named_by_a_number_stays_a_name(checkout, text):
    given = {"path": text, "output": text, "word": text, "epochs": "3"}
    (values,) = runner.assign(checkout.chapters(["your_own_corpus"]), given).values()
    assert values == given | {"epochs": 3}
