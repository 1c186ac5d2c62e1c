"""Sentences and words by NLTK, with no downloaded model.

Each of the two steps has a literal form, and a fast form that gives the same result and calls
NLTK only where there is something to decide.
"""

import re
from collections import Counter
from functools import cache
from typing import Any

_EVERYWHERE = "dr prof etc ca cf e.g i.e vs st mr mrs ms"
_ABBREVIATIONS = {
    "en": """messrs mme mlle esq jr sr rev hon capt col gen lt lieut sgt maj gov sen pres mt ft ave
        inc ltd co corp bros dept approx viz vol vols pp ch fig figs al op a.m p.m u.s u.s.a u.k u.n
        d.c b.c a.d b.c.e c.e ph.d m.d m.p b.a m.a p.s n.b jan feb aug sept oct nov dec""",
    "de": "z.b bzw d.h u.a usw vgl nr hr fr evtl ggf bzgl inkl sog jh",
    "es": "sr sra srta dra ud uds pág núm p.ej",
    "fi": "esim mm ns ym yms jne ks vrt tms ts klo nk huom",
    "fr": "mm mme mlle p.ex av apr env chap",
    "tr": "doç yrd vb bkz örn sn av cad sok",
}
BEFORE_NUMBERS = ("no", "nos", "p", "c")  # abbreviations only as in "No. 5"
# Capitalised after an abbreviation or an initial, these words begin a sentence.
_STARTERS = """the he she it they we you this that these those there then but and in on at if when
    what how however his her their its after as for many most some"""

_OPENERS = "\"'(["
_CLOSERS = "\"')]}"
OTHER_STOPS = re.compile(r"(?<=[。！？।॥؟۔։።])(?![。！？\"'」』）]) ?")
_OTHER_PUNCTUATION = re.compile("[。！？।॥؟۔։።，、،¿¡]")
_AFTER_WORD_AND_STOP = re.compile(r"(?<=[a-z]{2}\.) (?=\w)")
_STOP = re.compile(r"[.?!]")
_TITLE = re.compile(
    rf"(?<!\S)(?:Mrs?|Ms|Dr)\. (?!(?i:{'|'.join(_STARTERS.split())})\b)(?=[\w\ue000])"
)
_GOES_ON = re.compile(r"""["')\]}]*[,;:.?!]|'s\b""")
_ACRONYM = re.compile(r"\b(?:[^\W\d]\.){2,}$")
_BRACKETED_WORD = re.compile(r"<(\w+)>")
_SIMPLE_CHUNK = re.compile(  # opener, word, number or blank, clitic, closer, mark, closer
    r"""(["(]?)([^\W_]+(?:[-/][^\W_]+)*|[0-9]+(?:[.,:][0-9]+)+|\ue000)"""
    r"""('(?:s|m|d|ll|re|ve)|n't|)([")]?)([,;:?!.]?)([")]?)"""
)
_MARKS = re.compile(r"""(?:--|\.\.\.|'s|[,;:?!.$%&"()-])|["()][,;:?!.]|[,;:?!.][")]""")
_CONTRACTED = re.compile("cannot|gimme|gonna|gotta|lemme|wanna", re.IGNORECASE)


@cache
def abbreviations(language: str) -> frozenset[str]:
    """Common abbreviations, in lower case and without their last stop."""
    return frozenset(f"{_EVERYWHERE} {_ABBREVIATIONS.get(language, '')}".split())


@cache
def _punkt(language: str) -> Any:
    # Fixed parameters, not ones trained on the corpus: ten lines split as ten million do.
    from nltk.tokenize import punkt

    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(abbreviations(language))
    parameters.collocations = {(word, "##number##") for word in BEFORE_NUMBERS}
    starters = _STARTERS.split() if language == "en" else []
    # Punkt's own defaultdict would gain an entry for each word looked up.
    parameters.ortho_context = Counter(dict.fromkeys(starters, punkt._ORTHO_MID_LC))
    return punkt.PunktSentenceTokenizer(parameters)


def split_sentences(paragraph: str, language: str) -> list[str]:
    """Split a paragraph, whose words are separated by single spaces, with Punkt."""
    sentences: list[str] = []
    for part in [paragraph] if paragraph.isascii() else OTHER_STOPS.split(paragraph):
        last = None
        for start, end in _punkt(language).span_tokenize(part):
            sentence, previous = part[start:end], sentences[-1][-12:] if sentences else ""
            if start == last and _GOES_ON.match(sentence):  # '"Why?", she asked'; "the E.U.'s"
                if previous[-1] == "." and not _ACRONYM.search(previous):
                    sentences[-1] = sentences[-1][:-1] + " ."
                sentences[-1] += sentence
            elif start != last and _runs_on(previous, sentence):
                sentences[-1] += " " + sentence
            else:
                sentences.append(sentence)
            last = end
    return sentences


def _runs_on(previous: str, sentence: str) -> bool:
    """Whether Punkt has cut as it wrongly does '"Why?" she said', 'the E.U. has' or 'Mr. Oak?"'."""
    if sentence[0].islower() and (previous[-2:-1] in ("?", "!") or _ACRONYM.search(previous)):
        return True
    title = _TITLE.match(f"{previous.rpartition(' ')[2].lstrip(_OPENERS)} {sentence[:12]}")
    return title is not None


def split_sentences_fast(paragraph: str, language: str) -> list[str]:
    """Give the result of `split_sentences`, cutting at once after an ordinary word and a stop."""
    doubtful = abbreviations(language).union(BEFORE_NUMBERS)  # a stop may not end the sentence
    sentences: list[str] = []
    pending = ""
    pieces = _AFTER_WORD_AND_STOP.split(paragraph)
    for left, piece in zip(range(len(pieces) - 1, -1, -1), pieces, strict=True):
        word = piece[piece.rfind(" ") + 1 : -1]
        if left and (not word.isalpha() or word.lower() in doubtful):
            pending += piece + " "
            continue
        piece, pending = pending + piece, ""
        bare = piece.rstrip(_CLOSERS)
        doubt = _STOP.search(bare[:-1]) and _STOP.search(_TITLE.sub("", bare)[:-1])
        if doubt or (not piece.isascii() and OTHER_STOPS.search(piece)):
            sentences += split_sentences(piece, language)
        elif piece:
            sentences.append(piece)
    return sentences


def split_words(sentence: str) -> list[str]:
    """Split a sentence with NLTK's word tokeniser.

    Opening and closing double quotes are both written ``"``, and ``<unk>`` stays one word.
    """
    from nltk.tokenize import NLTKWordTokenizer

    sentence = _OTHER_PUNCTUATION.sub(r" \g<0> ", sentence)
    sentence = _BRACKETED_WORD.sub(" \ue001\\1\ue002 ", sentence)
    return [_respell(word) for word in NLTKWordTokenizer().tokenize(sentence)]


def _respell(word: str) -> str:
    if word in ("``", "''"):
        return '"'
    return f"<{word[1:-1]}>" if word[0] == "\ue001" and word[-1] == "\ue002" else word


def split_chunks(sentence: str) -> tuple[list[str], str]:
    """Cut a sentence at spaces into chunks that can be tokenised alone, and its ending.

    NLTK's rules look no further than a space, except the one that detaches the last full stop.
    So the ending is the last chunk, with those before it if only quotes and brackets follow.
    """
    chunks = sentence.split()
    last = len(chunks) - 1
    while last and not chunks[last].strip(_CLOSERS + ">"):
        last -= 1
    return chunks[:last], " ".join(chunks[last:])


def chunk_words(chunk: str, *, final: bool) -> list[str]:
    """Give the words that `split_words` finds in one part from `split_chunks`."""
    simple = _SIMPLE_CHUNK.fullmatch(chunk)
    if simple and not _CONTRACTED.search(chunk):
        opener, word, clitic, closer, mark, last = simple.groups()
        if mark == "." and not final and not closer:  # NLTK takes it for an abbreviation
            word, clitic, mark = f"{word}{clitic}.", "", ""
        return [part for part in (opener, word, clitic, closer, mark, last) if part]
    if _MARKS.fullmatch(chunk):
        return list(chunk) if len(chunk) == 2 and chunk not in ("--", "'s") else [chunk]
    return split_words(f"x {chunk}")[1:] if final else split_words(f"x {chunk} x")[1:-1]
