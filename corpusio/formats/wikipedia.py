"""Wikipedia's articles, from WikiExtractor's <doc> elements or JSON Lines, or from a dump."""

import html
import re
from collections.abc import Iterator

from corpusio.documents import Document, Documents, Source
from corpusio.formats.markup import xml_events
from corpusio.segmenting import split_sentences_fast
from corpusio.tables import cell_text, json_records

EXTRACTED = (  # a vertical file may open in the same way
    r'\A<doc id="[^"]*"[^>\n]* title=".*">\s*\n(?!<[ps]\b|.*\t)|\A\{.{0,200}"url": "[^"]*\?curid='
)
MAX_PAGE_CHARACTERS = 1 << 24  # MediaWiki's own limit is 2 MB

_DOC_START = re.compile(r'<doc id="[^"]*"[^>]*? title="(.*)">\s*$')
_NOT_ARTICLE = re.compile(
    r"(Category|Wikipedia|MediaWiki|Help|File|Image|User|Template|Module|Portal|Draft|Talk)"
    r"( talk)?:"
)
_LINE_BREAK = re.compile(r"</?br\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|__[A-Z]+__")
_PLACEHOLDER = re.compile(r"(formula|codice)_\d")
_TABLE_SCRAP = re.compile(r"\||^!|\b(colspan|rowspan|style|align|bgcolor)=")
_EMPTY_BRACKETS = re.compile(r" ?\([ ,;]*\)")

_HOLE = "\ue003"  # a private-use character, where a template, a formula or code stood
_NOT_PROSE = "math|chem|ce|code|pre|source|syntaxhighlight|gallery|timeline|score|graph|imagemap"
_EXTENSION = re.compile(rf"<({_NOT_PROSE}|hiero|mapframe)\b[^<>]*>(?:(?!<\1\b).)*?</\1>", re.S)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_TEMPLATE = re.compile(r"\{\{(?:[^{}]|\{(?!\{)|\}(?!\}))*+\}\}")
_TABLE = re.compile(r"^:*\{\|.*?(^ *\|\}|\Z)", re.DOTALL | re.MULTILINE)
_LINK = re.compile(
    r"\[\[:?([^\[\]:|]{1,40}):([^\[\]|]*)(?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])*+\]\]"
)
_PICTURE = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|og[gv]|webm)\s*$", re.IGNORECASE)
# Holes that leave their sentence whole: a note after a word, a box between sentences, and brackets.
_HARMLESS = re.compile(
    rf"(?<=[^\s(\"“{_HOLE}]){_HOLE}++(?!\w)|(?:^|(?<=[.?!。]))(?: ?{_HOLE})++(?= ?(?:$|[^ a-z,(]))"
    rf"| ?\([^(){_HOLE}]*{_HOLE}[^()]*\)"
)


def read_extracted(source: Source) -> Documents:
    """Wikipedia's articles as WikiExtractor writes them, in <doc> elements or as JSON Lines."""
    records = (
        (cell_text(record.get("title")), cell_text(record.get("text")).split("\n"))
        for _, record in json_records(source)
    )
    for title, page in records if source.start.startswith("{") else _elements(source):
        repeated = bool(page) and html.unescape(page[0]).strip() == html.unescape(title).strip()
        yield from article(source, html.unescape(title), page[repeated:])


def article(source: Source, title: str, lines: list[str]) -> list[Document]:
    """Clean a page of leftover markup and of sentences with a hole. It may leave no document."""
    dropped = source.log.dropped
    if _NOT_ARTICLE.match(title):
        dropped["page that is not an article"] += 1
        return []
    text = re.sub(r"&#?\w{1,40};", lambda match: html.unescape(match[0]), "\n".join(lines))
    kept = []
    for line in _EMPTY_BRACKETS.sub("", _TAG.sub("", _LINE_BREAK.sub("\n", text))).split("\n"):
        if ("|" in line or "=" in line or line[:1] == "!") and _TABLE_SCRAP.search(line):
            dropped["line of a table"] += 1
        elif "_" in line and _PLACEHOLDER.search(line):
            sentences = split_sentences_fast(" ".join(line.split()), source.options.language)
            whole = [sentence for sentence in sentences if not _PLACEHOLDER.search(sentence)]
            dropped["sentence with a formula, code or template"] += len(sentences) - len(whole)
            kept += whole
        elif line.strip():
            kept.append(line)
    dropped["empty page"] += not kept
    return [Document("\n".join(kept), title, source.group)] if kept else []


def _elements(source: Source) -> Iterator[tuple[str, list[str]]]:
    lines = enumerate(source.lines(), start=1)
    for number, opening in (pair for pair in lines if pair[1].strip()):
        if not (start := _DOC_START.match(opening)):
            raise source.error(number, "text outside any <doc> element.")
        page, size = [], 0
        for number, line in lines:
            if line.rstrip() == "</doc>":
                break
            if (size := size + len(line) + 1) > MAX_PAGE_CHARACTERS:
                raise source.error(
                    number,
                    f"the page {start[1]!r} is over the limit of {MAX_PAGE_CHARACTERS:,} "
                    "characters. Is its </doc> missing?",
                )
            page.append(line)
        else:
            raise source.error(number, f"truncated, as {start[1]!r} has no </doc>.")
        yield start[1], page


def read_dump(source: Source) -> Documents:
    """The prose of the articles in a MediaWiki XML dump, in any language."""
    not_prose = {"file", "image", "category"}  # the dump adds its own language's names
    page: dict[str, str] = {}
    content: list[str] = []
    for kind, value, attributes in xml_events(source):
        if kind == "start":
            content, key = [], attributes.get("key")
        elif kind == "text":
            content.append(value)
        elif value == "namespace" and key in ("6", "14"):
            not_prose.add("".join(content).lower())
        elif value != "page":
            page[value] = "".join(content)  # of several revisions, the last stays
        else:
            if page.get("ns", "0") != "0":
                source.log.dropped["page that is not an article"] += 1
            elif "redirect" in page or page.get("text", "")[:9].upper() == "#REDIRECT":
                source.log.dropped["redirect"] += 1
            else:
                lines = _prose(page.get("text", ""), not_prose)
                prose = [line for line in lines if not line.startswith(tuple("=*#:;{}"))]
                source.log.dropped["heading or list item"] += len(lines) - len(prose)
                yield from article(source, page.get("title", ""), prose)
            page = {}


def _prose(markup: str, not_prose: set[str]) -> list[str]:
    """Strip a page of markup, and mark each hole in a sentence as WikiExtractor would."""
    from gensim.corpora.wikicorpus import filter_wiki

    def link(match: re.Match[str]) -> str:
        language = re.fullmatch("[a-z]{2,3}(-[a-z]+)*", match[1]) and "|" not in match[0]
        hidden = match[1].strip().lower() in not_prose or _PICTURE.search(match[2]) or language
        return "" if hidden else match[0]

    markup = _EXTENSION.sub(_HOLE, _COMMENT.sub("", markup))
    for _ in range(10):  # templates nest
        markup = _TEMPLATE.sub(_HOLE, markup)
    text = re.sub("'{2,}", "", filter_wiki(_TABLE.sub("", _LINK.sub(link, markup))))
    return [_HARMLESS.sub("", line).replace(_HOLE, " formula_0") for line in text.split("\n")]
