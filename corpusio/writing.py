"""Annotated sentences as CoNLL-U, and tables as CSV or LaTeX."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from urllib.parse import quote

import pandas as pd
from conllu import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELDS

Column = Sequence[Sequence[str]]  # a value for each word of each sentence

_PREAMBLE = r"""% Needs \usepackage{booktabs}, and \usepackage[T1]{fontenc} under pdfLaTeX.
% For a script other than Latin, use LuaLaTeX or XeLaTeX with a font that has them.
"""


def conllu_text(**columns: Column) -> str:
    """CoNLL-U with the named columns filled, each from a list of values for each sentence.

    `form` is needed. Empty sentences are left out. The format allows a space only in a form or a
    lemma, so elsewhere it becomes an underscore.

    Examples
    --------
    >>> conllu_text(form=[["Cats"]], xpos=[["plural noun"]]).splitlines()[2].split()[:5]
    ['1', 'Cats', '_', '_', 'plural_noun']
    """
    blocks = []
    filled = (
        sentence for sentence in zip(*columns.values(), strict=True) if any(map(len, sentence))
    )
    for number, sentence in enumerate(filled, start=1):
        tokens = [
            Token(dict.fromkeys(DEFAULT_FIELDS), id=i, **dict(map(_cell, columns, values)))
            for i, values in enumerate(zip(*sentence, strict=True), start=1)
        ]
        about = Metadata(sent_id=str(number), text=" ".join(token["form"] for token in tokens))
        blocks.append(TokenList(tokens, about).serialize())
    return "".join(blocks)


def with_classes(columns: Mapping[str, Column], classes: Column) -> dict[str, Column]:
    """CoNLL-U columns with a class for each word: as its XPOS or, if that is taken, in its MISC."""
    if {*chain(*columns.get("xpos", []))} <= {"_"}:
        return {**columns, "xpos": classes}
    misc = columns.get("misc") or [["_"] * len(names) for names in classes]
    return {**columns, "misc": [[*map(_noted, *pair)] for pair in zip(misc, classes, strict=True)]}


def _noted(misc: str, name: str) -> str:
    others = [note for note in misc.split("|") if note != "_" and not note.startswith("Class=")]
    return "|".join([*others, "Class=" + re.sub(r"[%|=\s]", lambda sign: quote(sign[0]), name)])


def _cell(column: str, value: str) -> tuple[str, str]:
    return column, (" " if column in ("form", "lemma") else "_").join(value.split()) or "_"


def csv_text(table: pd.DataFrame) -> str:
    """One header row, full precision, and an apostrophe before text that looks like a formula."""
    formula = re.compile(r"\A(?='*\s*[=+\-@].)", re.DOTALL)
    table = _flat(table, lambda text: formula.sub("'", text))
    names = table.columns.to_frame().astype(str).to_numpy()
    header = [formula.sub("'", " ".join(filter(None, parts))) for parts in names]
    return "\N{BOM}" + table.to_csv(
        header=header, index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )


def latex_text(table: pd.DataFrame) -> str:
    """A `tabular` with booktabs rules, and numbers to four significant figures."""
    table = _flat(table, lambda text: " ".join(text.split())).rename(columns=str)
    with pd.option_context("styler.render.max_elements", table.size + 1):  # or it drops rows
        text = table.to_latex(
            index=False, escape=True, na_rep="", float_format=_number, multicolumn_format="c"
        )
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text)
    # Empty braces keep [ and * from being options of the \\ above, and -- or ?` from being joined.
    return _PREAMBLE + re.sub(r"(?=[\[*`])|(?<=([-',<>]))(?=\1)", "{}", text)


def _flat(table: pd.DataFrame, written: Callable[[str], str]) -> pd.DataFrame:
    """Turn the index into columns, unless it only counts rows, and all but numbers into text."""
    if table.index.names != [None] or not pd.api.types.is_integer_dtype(table.index):
        names = ["" if name is None else str(name) for name in table.index.names]
        table = table.reset_index(names=names, col_level=-1, allow_duplicates=True)
    return table.astype(object).map(
        lambda x: x if pd.api.types.is_integer(x) or pd.api.types.is_float(x) else written(str(x)),
        na_action="ignore",
    )


def _number(value: float) -> str:
    text = f"{value:.0f}" if abs(value) >= 1_000 else f"{value:.4g}"
    return "$" + re.sub(r"e-0*(\d+)", r" \\times 10^{-\1}", text).replace("inf", r"\infty") + "$"
