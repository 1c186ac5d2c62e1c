"""Tables as CSV and LaTeX, in which every word stays text."""

import csv
import io
import re
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

_FORMULA = re.compile(r"'*\s*[=+\-@].", re.DOTALL)
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*"}  # after a line's \\, these would be its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
    }
)
_PREAMBLE = (
    "% Needs \\usepackage{booktabs}, and \\usepackage[T1]{fontenc} under pdfLaTeX.\n"
    "% For a script other than Latin, use LuaLaTeX or XeLaTeX with a font that has them."
)


def as_csv(table: pd.DataFrame) -> str:
    """One header row, full precision, and an apostrophe before text that looks like a formula."""
    headers, rows = _cells(table)
    header = [" ".join(filter(None, parts)) for parts in headers]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in [header, *rows]:
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
    return text.getvalue()


def as_latex(table: pd.DataFrame) -> str:
    """A `tabular` with booktabs rules, and numbers to four significant figures."""
    headers, rows = _cells(table)
    align = "".join(
        "r" if all(_is_number(row[j]) or row[j] == "" for row in rows) else "l"
        for j in range(len(headers))
    )
    lines = [_PREAMBLE, rf"\begin{{tabular}}{{{align}}}", r"\toprule"]
    for level in range(table.columns.nlevels - 1):
        spans = groupby(parts[: level + 1] for parts in headers)
        cells = (rf"\multicolumn{{{len(list(s))}}}{{c}}{{{_latex(top[-1])}}}" for top, s in spans)
        lines.append(" & ".join(cells) + r" \\")
    lines += [" & ".join(_latex(parts[-1]) for parts in headers) + r" \\", r"\midrule"]
    lines += [" & ".join(map(_latex, row)) + r" \\" for row in rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _cells(table: pd.DataFrame) -> tuple[list[tuple[str, ...]], list[list[Any]]]:
    """Each column's header, a part a level, and the rows. A bare row number is left out."""
    levels = table.columns.nlevels
    headers = [tuple(map(str, name)) if levels > 1 else (str(name),) for name in table.columns]
    columns = [column.tolist() for _, column in table.items()]
    index = table.index
    if index.names != [None] or not pd.api.types.is_integer_dtype(index):
        names = ["" if name is None else str(name) for name in index.names]
        headers = [("",) * (levels - 1) + (name,) for name in names] + headers
        columns = [index.get_level_values(i).tolist() for i in range(index.nlevels)] + columns
    return headers, [list(map(_plain, row)) for row in zip(*columns, strict=True)]


def _plain(cell: Any) -> Any:
    cell = cell.item() if isinstance(cell, np.generic) else cell
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    return cell if _is_number(cell) else str(cell)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _latex(cell: Any) -> str:
    if not _is_number(cell):
        text = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", cell).split()).translate(_LATEX)
        return re.sub(r"([-',])(?=\1)", r"\1{}", text)  # a doubled sign would be a ligature
    number = f"{cell:.0f}" if abs(cell) >= 1_000 else f"{cell:.4g}"
    number = re.sub(r"e-0*(\d+)", r" \\times 10^{-\1}", number).replace("inf", r"\infty")
    return f"${number}$"
