"""Tables: their rows as strings, their header below any title, and their columns by name.

They come as CSV, TSV, xlsx, JSON Lines, Parquet or a DataFrame. No word counts as missing.
"""

import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any

from corpusio.decoding import Text, printable
from corpusio.delimited import Row, delimited_rows
from corpusio.files import NothingToReadError

SAMPLE_ROWS = 200
MAX_SHEET_COLUMNS = 1024
ITEM = "\x1f"  # ASCII's unit separator: it ends each word of a list, and counts as a space

_TITLE_ROWS = 20  # at most, above the header
# A cell in the rows that Qualtrics and SurveyMonkey put between the header and the answers.
_UNDER_HEADER = re.compile(r'\{"ImportId".*|Start Date|Response ID|Open-Ended Response')


def key(name: str) -> str:
    """A name without what typing varies: case, width, spaces and punctuation."""
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", name).casefold()) or name


class Table:
    """Rows under a header, which is "column 1", "column 2" and so on where the file has none.

    Parameters
    ----------
    expected
        For each column that is needed, the names that it may have. A row with all is the header.
    is_data
        Whether the first full row, if it is no such header, is like the rows below it.
    """

    def __init__(
        self,
        text: Text,
        rows: Iterator[Row],
        expected: Sequence[Iterable[str]],
        is_data: Callable[[list[str], list[list[str]]], bool],
    ) -> None:
        sample = list(islice(rows, SAMPLE_ROWS))
        if len(sample) < 2:
            advice = "It needs a header and at least one row."
            raise NothingToReadError(text.file.label, "empty table", advice)
        start, certain = _find_header(sample, expected)
        text.log.dropped["title row above the header"] += start
        for _ in range(2):
            if sample[start + 2 :] and any(map(_UNDER_HEADER.fullmatch, sample[start + 1][1])):
                text.log.dropped["survey's row of questions or identifiers"] += 1
                del sample[start + 1]
        header, *body = (cells for _, cells in sample[start:])
        self.headless = not certain and is_data(header, body)
        if self.headless:
            body, header = [header, *body], [f"column {i + 1}" for i in range(len(header))]
            text.guess("no header row")
        self.text, self.header, self.keys = text, header, [key(name) for name in header]
        self.values = [[cells[i] for cells in body if i < len(cells)] for i in range(len(header))]
        self.used = [i for i, name in enumerate(header) if name or any(self.values[i])]
        self.listing = f"Its columns are {', '.join(repr(header[i][:80]) for i in self.used)}."
        self._rows = chain(sample[start + (not self.headless) :], rows)

    def named(self, names: Iterable[str]) -> list[int]:
        """The columns that have any of these names, in the order of the names."""
        return [i for name in names for i in self.used if self.keys[i] == key(name)]

    def column(self, name: str) -> int:
        """The one column of this name."""
        found = [i for i in self.used if self.header[i] == name] or self.named([name])
        if len(found) != 1:
            count = "several columns" if found else "no column"
            raise ValueError(f"{self.text.file.label} has {count} named {name!r}. {self.listing}")
        return found[0]

    def records(
        self, chosen: dict[str, int], faults: dict[int, str] | None = None
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield the number of each row's line, and its cells in the chosen columns.

        A row with too many cells is an error, or if `faults` is given, goes there and is empty.
        """
        for number, cells in self._rows:
            if any(cells[len(self.header) :]):
                fault = (
                    f"{len(cells)} cells under {len(self.header)} column names. "
                    "Put double quotes round any text that holds the separator."
                )
                if faults is None:
                    raise self.text.error(number, fault)
                faults[number], cells = fault, []
            if cells == self.header:
                self.text.log.dropped["repeated header"] += 1
            else:
                yield number, {role: "".join(cells[i : i + 1]) for role, i in chosen.items()}


def _find_header(sample: list[Row], expected: Sequence[Iterable[str]]) -> tuple[int, bool]:
    """Find the row that names the expected columns, or else the first full one, and say which."""
    if sample[0][0] == 0:
        return 0, True
    filled = [sum(map(bool, cells)) for _, cells in sample]
    usual = max(Counter(filled).items(), key=lambda item: item[::-1])[0]
    first_full = next(i for i, count in enumerate(filled) if count >= usual)
    wanted = [set(map(key, names)) for names in expected]
    found = {
        i: [not names.isdisjoint(map(key, cells)) for names in wanted]
        for i, (_, cells) in enumerate(sample[:_TITLE_ROWS])
        if usual == 1 or any(cells[1:])
    }
    named = [i for i in found if all(found[i])]
    nearly = min([first_full, *(i for i in found if any(found[i]))])  # as when one is misspelt
    return max(named, key=lambda i: (min(filled[i], usual), -i), default=nearly), bool(named)


def cell_text(value: Any) -> str:
    """Write a typed cell as text. A list of words stays one, and a record has no text."""
    if isinstance(value, str):  # JSON can hold half a character
        return printable(value.encode(errors="replace").decode()).strip()
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        items = [item for item in map(cell_text, value) if item]
        texts = 2 * sum(" " in item or ITEM in item for item in items) > len(items)
        return "\n\n".join(items) if texts else "".join(item + ITEM for item in items)
    if isinstance(value, bytes):
        return cell_text(value.decode(errors="replace"))
    if isinstance(value, dict) or is_blank(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def is_blank(value: Any) -> bool:
    """Whether a value is None or one of pandas' marks for an empty cell. No string is."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")


def refuse_blanks(what: str, entries: Iterable[tuple[Any, Any]]) -> None:
    """Refuse labels that are blank, and name what each was the label of."""
    if names := [repr(name) for name, label in entries if is_blank(label)]:
        raise ValueError(
            f"A blank (NaN or None) stands for {what} {', '.join(names[:5])}"
            f"{' and more' if names[5:] else ''}. Fill or drop those rows. pandas also reads "
            "words such as null and NA as blanks, unless it is given keep_default_na=False."
        )


def table_rows(text: Text, kind: str = "csv") -> Iterator[Row]:
    """Yield the rows that are not empty, titles and header included. A certain header is row 0.

    `kind` is "xlsx", "jsonl" or "parquet". Any other is read as text between separators.
    """
    typed = {"xlsx": _sheet_rows, "parquet": _parquet_rows, "jsonl": _record_rows}
    usual = "\t" if kind in ("tsv", "vertical") else ","
    rows = typed[kind](text) if kind in typed else delimited_rows(text, usual)
    return (row for row in rows if any(row[1]))


def frame_rows(frame: Any) -> Iterator[Row]:
    """The same for a DataFrame."""
    values = chain([tuple(frame.columns)], frame.itertuples(index=False, name=None))
    rows = enumerate([cell_text(value) for value in row] for row in values)
    return (row for row in rows if any(row[1]))


def json_records(text: Text) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object of a JSON Lines file, with the number of its line."""
    for number, line in enumerate(text.lines(), start=1):
        if line.strip():
            try:
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError) as error:
                record = getattr(error, "msg", "too long or too deeply nested")
            if not isinstance(record, dict):
                raise text.error(
                    number,
                    f"not a JSON object ({record!s:.60}). "
                    'Each line must be one: {"text": "Cats eat rats."}.',
                )
            yield number, record


def _record_rows(text: Text) -> Iterator[Row]:
    """Read JSON Lines as a table whose columns are the keys of the first records."""
    remaining = json_records(text)
    sample = list(islice(remaining, SAMPLE_ROWS))
    keys = list(dict.fromkeys(key for _, record in sample for key in record))
    yield 0, keys
    for number, record in chain(sample, remaining):
        try:
            yield number, [cell_text(record.get(key)) for key in keys]
        except RecursionError:
            raise text.error(number, "its lists are nested too deeply.") from None


def _sheet_rows(text: Text) -> Iterator[Row]:
    """Read the visible sheet with the most text at its top, as far right as that text goes."""
    import openpyxl

    def rows(sheet: Any, width: int) -> Iterator[Row]:
        cells = sheet.iter_rows(max_col=width, max_row=1 << 20, values_only=True)  # Excel's last
        for number, values in enumerate(cells, start=1):
            if values.count(None) < len(values):
                texts = ("" if value is None else cell_text(value) for value in values)
                yield number, [cell.replace("_x000D_", "") for cell in texts]

    def measured(sheet: Any) -> tuple[bool, int, int]:
        top = islice(rows(sheet, MAX_SHEET_COLUMNS), SAMPLE_ROWS)
        filled = {(n, i): len(cell) for n, cells in top for i, cell in enumerate(cells) if cell}
        width = max((i + 1 for _, i in filled), default=1)
        return sheet.sheet_state == "visible", sum(filled.values()), width

    with text.file.seekable() as stream, text.file.blamed():
        with zipfile.ZipFile(stream) as archive:
            text.file.check_expansion(sum(entry.file_size for entry in archive.infolist()))
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sizes = {sheet: measured(sheet) for sheet in book.worksheets}
        sheet = max(sizes, key=lambda sheet: sizes[sheet][:2])
        if len(sizes) > 1:
            text.guess(f"only the fullest sheet, {sheet.title!r}")
        yield from rows(sheet, sizes[sheet][2])


def _parquet_rows(text: Text) -> Iterator[Row]:
    import pyarrow.parquet

    with text.file.seekable() as stream, text.file.blamed():
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        sizes = [1, *(group.total_byte_size for group in groups)]
        text.file.check_expansion(sum(sizes))
        # A value is stored once however often it recurs, so each row may be as large as its
        # whole group. Batches are sized for that, and all are measured before any is used.
        rows = max(1, min(256, text.file.allowance // max(sizes)))
        for size in accumulate(batch.nbytes for batch in table.iter_batches(rows)):
            text.file.check_expansion(size)
        yield 0, list(table.schema_arrow.names)
        columns = ([c.to_pylist() for c in batch.columns] for batch in table.iter_batches(rows))
        values = chain.from_iterable(zip(*batch, strict=True) for batch in columns)
        yield from enumerate(([cell_text(value) for value in row] for row in values), start=1)
