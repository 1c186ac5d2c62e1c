"""Treebanks in CoNLL-U and CoNLL-U Plus, as words with their tags and their other columns."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from conllu import parser

from corpusio.documents import NO_GROUP, Sentence, Source

LOOKS = r"(?m)\A#\s*global\.columns|\A(?=[#1])(?s:.*?)^1\t([^\t\n]*\t){8}[^\t\n]*\t?$"

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=\s*(.*\S)?|\s*=\s*(.*\S)|\s*$)")
_COMMENT = re.compile(r"#\s*(?:meta::|newdoc\s+)?([^=]*[^=\s])\s*=\s*(.*\S)")
_TAGS = ("upos", "xpos", "class")  # a learned class is in XPOS, or is Class= in MISC

Word = dict[str, str]


def sentences(source: Source) -> Iterator[Sentence]:
    """Yield each sentence's syntactic words, with the tags and labels that the options name."""
    options = source.options
    spelling, tag = (options.word_column or "form").lower(), options.tag_column.lower()
    group, name = ((c or "").lower() for c in (options.group_column, options.document_column))
    no_value, no_comment = {spelling, tag} - {"form", "upos"}, {group, name} - {""}
    tags = "" if tag == "upos" else tag  # by default, the first of _TAGS that a word has
    for about, words, ranges in _blocks(source):
        tags = tags or next((t for t in _TAGS if any(_value(word, t) for word in words)), "")
        no_value = {key for key in no_value if not any(_value(word, key) for word in words)}
        no_comment -= about.keys()
        spelt = [_value(word, spelling) or word["form"] for word in words]
        labels = [_value(word, tags) or "_" if tags else "" for word in words]
        yield Sentence(
            about.get(name, about["newdoc"]),
            list(zip(spelt, labels, strict=True)),
            [(form, tuple(spelt[parts])) for form, parts in ranges],
            about.get(group, NO_GROUP) if group else "",
            {key: [word.get(key, "_") for word in words] for key in parser.DEFAULT_FIELDS[1:]},
        )
    if missing := [f"word has a value for {key!r}" for key in sorted(no_value)] + [
        f"sentence has a comment '# {key} = ...'" for key in sorted(no_comment)
    ]:
        raise ValueError(f"In {source.file.label}, no {', and no '.join(missing)}.")


def _value(word: Word, name: str) -> str:
    """What a word has in a column, or else for a feature of that name. Nothing, if that is _."""
    if name in word:
        return "" if word[name] == "_" else word[name]
    features = f"|{word.get('feats', '')}|{word.get('misc', '')}"
    found = re.search(rf"(?i)\|{re.escape(name)}=([^|]*)", features)
    return unquote(found[1]) if found else ""


def _blocks(source: Source) -> Iterator[tuple[dict[str, str], list[Word], list[tuple[str, slice]]]]:
    """Each sentence's comments, words and ranges. A comment holds until the next ``# newdoc``."""
    declared = re.match(r"#\s*global\.columns\s*=(.*)", source.start)
    columns = declared[1].lower().split() if declared else parser.DEFAULT_FIELDS
    if "form" not in columns:
        raise source.error(1, f"no column 'form'. Its columns are {', '.join(columns)}.")
    only_id = {"id": parser.DEFAULT_FIELD_PARSERS["id"]}  # the other columns stay as written
    about, found, withheld = {"newdoc": source.name}, False, 0
    words: list[Word] = []
    ranges: list[tuple[str, slice]] = []
    for number, line in enumerate(chain(source.lines(), [""]), start=1):
        if not line.strip() or (line[0] == "#" and columns[0] != "form") or line[:2] == "# ":
            if len(words) > 1 and all(word["form"] == "_" for word in words):
                withheld += 1
            elif words:
                found = True
                yield about, words, ranges
            words, ranges = [], []
            if new := _NEW_DOCUMENT.match(line):
                about = {"newdoc": new[1] or new[2] or f"{source.name}:{number}"}
            elif comment := _COMMENT.match(line):
                about[comment[1].lower()] = comment[2]
            continue
        if (width := line.rstrip().count("\t") + 1) != len(columns):
            raise source.error(
                number,
                f"a CoNLL-U word has {len(columns)} columns separated by tabs, "
                f"but this has {width}",
            )
        try:  # the library would take two spaces in a word for a tab
            word = parser.parse_line(re.sub("  +", " ", line.rstrip()) + "\t", columns, only_id)
        except (parser.ParseException, ValueError) as error:
            raise source.error(number, str(error)[:200]) from error
        place = word.get("id", len(words) + 1)
        if isinstance(place, tuple):  # a range such as 3-4, or an empty node 8.1
            ranges += [(word["form"], slice(len(words), place[2]))] * (place[1] == "-")
        elif place != len(words) + 1:
            raise source.error(
                number, f"expected word number {len(words) + 1}, not {place}. Is a line missing?"
            )
        elif not word["form"].strip():
            raise source.error(number, "the word's form is empty")
        else:
            words.append({key: value for key, value in word.items() if key != "id"})
    source.log.dropped["sentence whose words are withheld"] += withheld
    if withheld and not found:
        raise ValueError(
            f"The words of {source.file.label} are withheld: each is written _. The treebank's "
            "README should say how to get its text and merge it in."
        )
