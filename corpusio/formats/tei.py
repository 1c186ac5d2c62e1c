"""TEI and the British National Corpus's XML: the text of the body, with the tags of its words."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from corpusio.documents import Documents, Sentence, Source, cut_at_stops
from corpusio.formats.markup import xml_events
from corpusio.tidying import BREAK, HYPHENS, mended, rewritten

_LEFT_OUT = re.compile(  # by parent and name: what editors add, and readings that they set aside
    r".*/(teiHeader|cesHeader|front|back|facsimile|standOff|note|fw|del|speaker|stage|figure|desc"
    r"|formula|linkGrp|spanGrp|interpGrp|fs|wit|witDetail|castList|surplus|am|metamark|rt)"
    r"|choice/(sic|orig|abbr)"
)
_ALTERNATIVES = ("app", "choice")  # of which the first that is not left out is read
_BLOCK = re.compile(r"s|p|u|ab|lg|sp|head|item|cell|div\d?|body|[ws]?text|opener|closer|signed")
_TAGS = ("pos", "c5", "type", "ana")  # the BNC's pos is coarse, and its c5 is fine

# What an element's start puts in running text: a space, a line's end (\1), a line's end within a
# word (\2), or a space if that is all that would keep two words apart (\3).
_APART = """w num name rs persName placeName orgName forename surname roleName date time measure
    title foreign term q quote said label salute dateline note stage pause vocal kinesic incident
    event shift"""
_MARKS = {
    **dict.fromkeys(("gap", "space", "addrLine"), " "),
    **dict.fromkeys(("l", "lb", "pb", "cb"), "\1"),
    **dict.fromkeys(_APART.split(), "\3"),
}
_UNMARKED = [
    (r"\s+", " "),
    (rf"(?<=\w)[{HYPHENS}=][ \x01\x03]*\x02[ \x01-\x03]*", f"¬{BREAK}"),
    (r" ?\x02[ \x01-\x03]*", ""),
    (rf"(?<=\w)([{HYPHENS}]) ?\x01[ \x01\x03]*", rf"\1{BREAK}"),
    (r"[ \x01]+|(?<=[\w.,;:!?])\x03+(?=\w)", " "),
    (r"\x03", ""),
]
_LOOSE_WORD = r"[^\s.,;:!?\"“”«»()]+(?:[.,:]\d+)*|\S"


def read(source: Source) -> Documents:
    """A paragraph is read word by word if most of its words are marked, else as running text."""
    for marked, blocks in groupby(_blocks(source), lambda block: not isinstance(block, str)):
        if marked:
            yield from source.tagged(chain.from_iterable(blocks))  # type: ignore[arg-type]
        else:
            yield from source.running(blocks, source.options.layout)  # type: ignore[arg-type]


def _blocks(source: Source) -> Iterator[str | list[Sentence]]:
    wanted = (source.options.tag_column.replace("xpos", "c5"), *_TAGS)
    spelling = (source.options.word_column or "").replace("lemma", "lemma hw").split()
    path, chosen, spelt = [""], set[int](), not spelling  # the depths at which a reading is chosen
    left_out = word = 0  # the depth of the element that is being skipped, and of the open word
    pieces: list[tuple[list[str], str | None]] = []  # a word and its tag, or loose text and None
    for kind, value, attributes in xml_events(source):
        if kind == "text":
            if not left_out and path[-1] not in (*_ALTERNATIVES, "subst"):  # where it is layout
                _add(pieces, value, word)
            continue
        if not left_out and not word and _BLOCK.fullmatch(value):
            found = _block([("".join(texts), tag) for texts, tag in pieces], value == "s")
            if value == "head" and kind == "end" and "<w " in source.start:  # it may have no tags
                source.log.dropped["heading with no tags"] += any(isinstance(b, str) for b in found)
                found = [block for block in found if not isinstance(block, str)]
            yield from found
            pieces = []
        if kind == "end":
            left_out, word = (depth * (depth < len(path)) for depth in (left_out, word))
            chosen.discard(len(path))
            path.pop()
            continue
        path.append(value)
        if left_out:
            continue
        _add(pieces, "\2" if attributes.get("break") == "no" else _MARKS.get(value, ""), word)
        if len(path) - 1 in chosen or _LEFT_OUT.fullmatch("/".join(path[-2:])):
            left_out = len(path)
            source.log.dropped["header, note or other addition to a text"] += 1
        elif path[-2] in (*_ALTERNATIVES, "rdgGrp"):
            chosen.add(len(path) - 1)
        if value in ("w", "c", "pc") and not word and not left_out:
            given = [attributes[name] for name in spelling if attributes.get(name)][:1]
            word, left_out, spelt = len(path), len(path) * len(given), spelt or bool(given)
            pieces.append((given, next((attributes[a] for a in wanted if a in attributes), "")))
    if not spelt:
        raise ValueError(f"No word in {source.file.label} has the attribute {spelling[0]!r}.")


def _add(pieces: list[tuple[list[str], str | None]], text: str, word: int) -> None:
    """Add text to the open word, or else to the loose text since the last word."""
    if not word and (not pieces or pieces[-1][1] is not None):
        pieces.append(([], None))
    pieces[-1][0].append(text)


def _block(pieces: list[tuple[str, str | None]], sentence: bool) -> list[str | list[Sentence]]:
    if any(tag is not None for _, tag in pieces):
        texts = ((_plain(text.replace("\3", " " * (tag is None))), tag) for text, tag in pieces)
        tokens = [
            (word, tag)
            for text, tag in texts
            for word in (re.findall(_LOOSE_WORD, text) if tag is None else [text])
            if word
        ]
        marked = [tag is not None for word, tag in tokens if re.search(r"\w", word)]
        if 2 * sum(marked) >= len(marked):
            pairs = [(word, tag or "") for word, tag in tokens]
            found = [Sentence("", pairs)] if sentence else list(cut_at_stops(pairs))
            return [found] if pairs else []
    text = "".join(text for text, _ in pieces)
    return [rewritten(text, _UNMARKED)] if text.strip(" \t\n\1\2\3") else []


def _plain(text: str) -> str:
    return text if text.isalnum() else mended(rewritten(text, _UNMARKED)).strip()
