"""The small HTML tables that languages and partitions show in a notebook."""

from collections.abc import Iterable
from html import escape

SHOWN = 12  # rows of a table, and words in a row


def html_table(caption: str, header: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    """A two-column table, with every piece of text escaped."""

    def line(tag: str, cells: tuple[str, str]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
        return f"<tr>{inner}</tr>"

    return (
        f'<table class="dataframe"><caption style="text-align:left">{escape(caption)}</caption>'
        f"<thead>{line('th', header)}</thead>"
        f"<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
    )


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """'1 word', '2 words'."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
