"""HTML and Markdown as the text that a browser would show, and XML as a stream of events."""

import html
import re
from collections.abc import Iterator
from itertools import chain
from xml.parsers import expat

from corpusio.documents import Documents, Source
from corpusio.tidying import BLOCKS

HTML = r"(?i:!doctype html|(html|head|body|div|h1|article|meta|p\b(?=(?s:.*)</p>))\b)"
# A heading, and one more sign.
MARKDOWN = r"(?ms)\A(?=.*^#{1,6} \w).*(^```|^#{2,6} \w|\w\]\(|\*\*\w)"

MAX_ENTITY_CHARACTERS = 250

Event = tuple[str, str, dict[str, str]]
"""The kind ("start", "end" or "text"), the tag or the characters, and a start tag's attributes."""

_LEFT_OUT = "title, script, style, noscript, nav, footer, select, button, pre, math, svg, rt, rp"
_BLOCKS = [*BLOCKS.split(), "section", "article", "header", "aside", "figcaption", "caption"]
_NOT_COMMONMARK = r"(?s)\A---\s.*?\n(---|\.\.\.)\s|\[\^\w+\]:?"  # front matter; notes' marks


def read_html(source: Source) -> Documents:
    return _shown(source, "\n".join(source.lines()))


def read_markdown(source: Source) -> Documents:
    from markdown_it import MarkdownIt

    text = re.sub(_NOT_COMMONMARK, "", "\n".join(source.lines()))
    return _shown(source, MarkdownIt().enable(["table", "strikethrough"]).render(text))


def _shown(source: Source, markup: str) -> Documents:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(markup, "html.parser")
    for element in page.select(f"{_LEFT_OUT}, sup.reference, [hidden]"):
        element.clear()
    for element in page.find_all(_BLOCKS):
        element.insert(0, "\0")
        element.append("\0")
    return source.running(" ".join(page.get_text().split()).split("\0"), source.options.layout)


def xml_events(source: Source) -> Iterator[Event]:
    """Parse a file, with no external entities and no unbounded expansion.

    An entity of a DTD that is not at hand is read as HTML's of that name.
    """
    parser = expat.ParserCreate()
    events: list[Event] = []

    def declare(name: str, _parameter: bool, value: str | None, *_: str | None) -> None:
        if value and ("&" in value or len(value) > MAX_ENTITY_CHARACTERS):
            raise source.error(
                parser.CurrentLineNumber,
                f"the XML entity {name!r} may hold {MAX_ENTITY_CHARACTERS} characters "
                "and no other entity.",
            )

    parser.buffer_text = True
    parser.EntityDeclHandler = declare
    parser.ExternalEntityRefHandler = lambda *_: 0  # which is an error
    parser.SkippedEntityHandler = lambda e, _: events.append(("text", html.unescape(f"&{e};"), {}))
    parser.StartElementHandler = lambda tag, has: events.append(("start", tag.split(":")[-1], has))
    parser.EndElementHandler = lambda tag: events.append(("end", tag.split(":")[-1], {}))
    parser.CharacterDataHandler = lambda data: events.append(("text", data, {}))
    try:
        for line in chain(source.lines(cut=True), [None]):
            parser.Parse("" if line is None else f"{line}\n", line is None)
            yield from events
            events.clear()
    except expat.ExpatError as error:
        raise ValueError(
            f"{source.file.label} is truncated or is not valid XML: {error}."
        ) from error
