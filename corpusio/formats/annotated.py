"""Words with tags: word/TAG as in the Brown corpus, bracketed trees, and one word a line.

The last is the vertical format of Corpus Workbench, TreeTagger and CoNLL-2003.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby

from corpusio.documents import Sentence, Source, cut_at_stops, respell
from corpusio.tidying import unescaped

_TOKEN = {mark: re.compile(rf"(?!.*://)(.+){mark}([^\d/_][^/_]{{0,19}})") for mark in "/_"}
_CHUNKING = re.compile(r"[\[\]]|={3,}|</?s>")

_NO_WORD = ("-NONE-", "CODE", "ID")
_TRACE = re.compile(r"\*[A-Za-z]*\*(-\d+)?|\*-\d+")
_NAME = r"[^\s()]+"  # of a node or a leaf, in which a backslash escapes nothing

_ELEMENT = re.compile(
    r"<(?!unk>)[/?!]?([\w-]+)(\s[^\t]*)?/?>\s*$|(-DOCSTART-)|# [^\t]*[a-z=][^\t]*$"
)
_ID = re.compile(r'\s(?:xml:)?id="([^"]*)"')
_EVIDENCE = re.compile(r"(?m)^(-DOCSTART-|<s[ >]|(\d+\s)?[.?!。](\s|$))|\s[BI]-\w+$|\t.*\n\n.+\t")
_PROSE = re.compile(r" .* |\w{2}[。！？，]")
_NO_LEMMA = ("", "_", "<unknown>", "@card@", "@ord@")
_HEADER = ("word", "words", "token", "tokens", "form")


def looks_tagged(start: str) -> bool:
    tokens = _tokens(start[:2000])
    return " " in start.strip() and _marked(tokens)[0] >= 0.7 * max(len(tokens), 2)


def tagged_sentences(source: Source) -> Iterator[Sentence]:
    """A line is a sentence, but in the Penn Treebank's files, which give each chunk a line."""
    pattern = _TOKEN[_marked(_tokens(source.start))[1]]

    def pair(token: str) -> tuple[str, str]:
        found = pattern.fullmatch(token)
        return (found[1].replace("\\/", "/"), found[2]) if found else (token, "")

    lines = (map(pair, _tokens(line)) for line in source.lines(cut=True))
    if re.search(r"(?m)^\[ ", source.start) or source.options.layout in ("wrapped", "paragraphs"):
        return cut_at_stops(chain.from_iterable(lines))
    return (Sentence("", [(respell(w), tag) for w, tag in line]) for line in lines)


def _tokens(text: str) -> list[str]:
    return [token for token in text.split() if not _CHUNKING.fullmatch(token)]


def _marked(tokens: list[str]) -> tuple[int, str]:
    """How many tokens have the commoner of the two marks, and which that is."""
    return max((sum(bool(_TOKEN[m].fullmatch(t)) for t in tokens), m) for m in _TOKEN)


def looks_like_trees(start: str) -> bool:
    """Whether a file opens with a node in a node, and most of what follows opens or closes one."""
    pieces = re.sub(r"(?m)^\*x\*.*", "", start).split()
    nodes = sum(piece[0] == "(" or piece[-1] == ")" for piece in pieces)
    return bool(re.match(r"\([^\s()]* ?\(", " ".join(pieces[:2]))) and nodes >= 0.7 * len(pieces)


def tree_sentences(source: Source) -> Iterator[Sentence]:
    """Gather lines until their brackets balance, and have NLTK read the trees in them."""
    from nltk import Tree

    pending, depth = [], 0
    for number, line in enumerate(source.lines(), start=1):
        pending.append("" if line.startswith("*x*") else line)  # the Penn Treebank's copyright
        depth += pending[-1].count("(") - pending[-1].count(")")
        if depth > 0:
            continue
        try:
            top = Tree.fromstring(f"(top {' '.join(pending)})", "()", None, None, _NAME, _NAME)
            trees = [tree.pos() for tree in top]
        except (ValueError, AttributeError, RecursionError) as error:
            fault = "a word or bracket stands outside any tree, or a tree is nested too deeply."
            raise source.error(number, fault) from error
        for leaves in trees:
            words = [(w, tag) for w, tag in leaves if not (tag in _NO_WORD or _TRACE.fullmatch(w))]
            yield Sentence("", [(respell(word.replace("\\/", "/")), tag) for word, tag in words])
        pending = []
    if pending:
        raise source.error(number + 1 - len(pending), "the tree that opens here is never closed.")


def looks_vertical(start: str) -> bool:
    """Whether lines have the same number of short fields, and something shows sentences to end."""
    rows = _rows(start)
    widths = Counter(len(row) for row in rows if not any(map(_PROSE.search, row)))
    regular = len(rows) > 1 and max(widths.values(), default=0) >= 0.9 * len(rows)
    return regular and bool(_EVIDENCE.search(start)) and not {*rows[0]} & {"text", "sentence"}


def vertical_sentences(source: Source) -> Iterator[Sentence]:
    """One word a line, with its tags beside it: Corpus Workbench, TreeTagger and CoNLL-2003."""
    sample = _rows(source.start) or [[""]]
    word = int(all(row[0].isdigit() for row in sample))  # the words may be numbered
    options, width = source.options, len(sample[-1])
    alike = Counter(
        column
        for row in sample
        for column in range(word + 1, len(row))
        if row[column].lower()[:2] in ("_", row[word].lower()[:2])
    )
    lemmas = [i for i in alike if 2 * alike[i] > len(sample)]
    columns = {str(i + 1): i for i in range(width)} | {"": word, "form": word}
    columns |= [("lemma", i) for i in lemmas if any(r[i : i + 1] != ["_"] for r in sample)][:1]
    if (spelling := columns.get((options.word_column or "").lower())) is None:
        raise source.error(
            1, f"no word_column {options.word_column!r}. Give one from 1 to {width}."
        )
    if options.tag_column.isdecimal():
        tag = int(options.tag_column) - 1
    else:
        tag = next(i for i in range(word + 1, 999_999) if i not in lemmas)
        source.guess(f"tags in column {tag + 1}" if tag < width else "no tags")
    marked = re.search(r"(?m)^<s[ >]|^[^<\n].*\n\s*\n[^<\n]", source.start)

    def tokens() -> Iterator[tuple[tuple[int, str], tuple[str, str]]]:
        """Each word and its tag, after the line at which its run began and its document."""
        began, title, tabs = 0, "", "\t" in source.start
        for number, line in enumerate(source.lines(), start=1):
            element, cells = _ELEMENT.match(line), _cells(line, tabs)
            header = number == 1 and cells[0].lower() in _HEADER
            if element and (element[3] or element[1] in ("text", "doc")):
                title = (_ID.findall(line) or [f"{source.name}:{number}"])[0]
            if not line.strip() or (element and element[1] in (None, "s", "p", "u", "head")):
                began = number
            elif not element and not header:
                if not "".join(cells[word : word + 1]):
                    raise source.error(number, f"there is no word in column {word + 1}.")
                form = "".join(cells[spelling : spelling + 1])
                form = cells[word] if form in _NO_LEMMA else form
                pair = unescaped(form) if "&" in form else form, "".join(cells[tag : tag + 1])
                yield (began, title), pair

    for (_, title), run in groupby(tokens(), lambda token: token[0]):
        pairs = (pair for _, pair in run)
        if marked:
            yield Sentence(title, [(respell(w), label) for w, label in pairs])
        else:
            yield from cut_at_stops(pairs, title)


def _cells(line: str, tabs: bool) -> list[str]:
    return [cell.strip() for cell in line.split("\t" if tabs else None)] or [""]


def _rows(start: str) -> list[list[str]]:
    lines = (line for line in start.split("\n") if line.strip() and not _ELEMENT.match(line))
    return [_cells(line, "\t" in start) for line in lines]
