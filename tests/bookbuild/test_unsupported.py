import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from bookbuild.stored import clean
from paradigmlib.cli import main


def test_a_false_claim_fails_a_run_of_the_chapter_as_written(book, edit, capsys):
    edit("2", "1 / divisor", "claim('the divisor is large', divisor > 100)")
    assert main(["run", "2", "--no-build"]) == 1
    assert "does not show that the divisor is large\n" in capsys.readouterr().out
    edit("2", "divisor > 100)", "divisor > 100)\ncheck('divisor', lambda n: n > 100, hint='')")
    assert main(["run", "2", "--no-build", "-p", "divisor", "2"]) == 0


def test_a_claim_made_at_laptop_fails_only_the_published_run(book, edit, capsys):
    edit("2", "1 / divisor", "claim('the divisor is large', divisor > 100, on='laptop')")
    assert main(["run", "2", "--no-build"]) == 0
    assert main(["run", "2", "--no-build", "--profile", "laptop", "--store"]) == 1
    capsys.readouterr()
    assert main(["check"]) == 1
    assert "its run does not show that the divisor is large" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<td>-0.00 ± 0.01</td><td>-0%</td>", "<td>0.00 ± 0.01</td><td>0%</td>"),
        ("−0.0 or **-0.000**, or -0.0.", "0.0 or **0.000**, or 0.0."),
        ("-0.001, -0.0001, -0.05%, 1-0.0", "-0.001, -0.0001, -0.05%, 1-0.0"),
    ],
)
def test_a_rounded_zero_has_no_sign(text, cleaned):
    output = new_output("display_data", {"text/html": text, "text/markdown": text})
    notebook = new_notebook(cells=[new_code_cell("table", outputs=[output])])
    clean(notebook)
    assert set(notebook.cells[0].outputs[0].data.values()) == {cleaned}
