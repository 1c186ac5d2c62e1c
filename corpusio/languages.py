"""Which language a text is in, and its sentences and words, by the rules that libraries hold.

CLD2 tells the language, and ISO 639 names it. Abbreviations and elision come from the Moses
tokeniser. A language with no rules of its own gets Unicode's, from ICU. The argument `rules` is
that of `Preprocessing`: stored corpora and models keep the edition that made them.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import Any

import regex

from corpusio import segmenting
from corpusio.documents import Document
from corpusio.report import Log

_ELIDING = frozenset(
    ["fr", "it", "ca", "oc", "co", "rm", "sc", "wa", "fro", "frm", "fur", "lij", "nap", "scn"]
)
_UNSPACED = frozenset(["zh", "cmn", "yue", "lzh", "ja", "th", "lo", "km", "my"])
UNSPACED_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef"

_CLD2_CODES = {"un": "und", "xx": "und", "bh": "und", "iw": "he", "jw": "jv"}
TELLING = 400_000  # characters from which the language is told
_PIECE = 1900  # characters judged at once; in more, CLD2 discards what is repetitive
_TOO_SHORT = 60  # characters
_ENGLISH = re.compile(r"\b(?:the|and|you)\b|\w(?:n['’]t|['’]s)\b", re.IGNORECASE)

_ELIDED = "Xelided"  # Moses keeps an apostrophe with its word only if a letter follows
# Too long for one word: of Chinese or Japanese; of Thai, Lao, Burmese or Khmer.
_CLAUSE = re.compile(r"[ぁ-ゖ一-鿿]{5}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{15}")
_END = re.compile(r"""(?<![.?!])([.?!]++["')\]}]*+) (?![,;:.?!)])(?=["'(\[ -]{0,6}(.?))""")
_LAST_WORD = {1: re.compile(r"[\w.°/-]*$"), 2: regex.compile(r"[\w.°/-]*$")}  # 2: with vowel signs
_OWN_STOPS = {"el": ";", "hy": ":", "bo": "།", "dz": "།"}  # which Unicode does not count as stops
_LAST_STOP = re.compile(r"""(?<!\.)\.(?=[ "')\]}]*$)""")
_OPENING_APOSTROPHE = re.compile(r"(?<!\w)'\w")
_PRONOUN = r"(?:-t)?-(?:je|tu|ils?|elles?|on|[nv]ous|ce|moi|toi|lui|leur|les?|la|y|en|[mt]'|là|ci)"
_CLITICS = re.compile(rf"({_PRONOUN})(?=(?:{_PRONOUN}){{0,2}}(?![\w-])|(?<=')\w)", re.IGNORECASE)
_WHOLE = [  # what Moses would cut, though it is one word
    r"<\w+>",
    r"\w{1,40}·\w+",
    r"\b(?:aujourd'hui|quelqu'une?|presqu'îles?|prud'hom\w+|c'est-à-dire|o'\w+)",
]
_UNCUT = regex.compile(  # in any language: a web address, an email address, a tag, an emoji
    rf"""((?:https?://|\bwww\.)[^\s"<>{UNSPACED_LETTERS}]+(?<=[\w/=])"""
    r"|(?a:(?<![\w.+-])\w[\w.+-]*+@[\w-]++(?:\.[\w-]++)+)"
    r"|(?<![\w&])[#@]\d*+\w+"
    r"|(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X)"
)
_NO_BREAK = regex.compile(  # where ICU cuts what is one word or mark
    rf"""(?<![{UNSPACED_LETTERS}][-/]?) (?![-/]?[{UNSPACED_LETTERS}]) (?:
        (?<=\w)-(?!-) | (?<=\w\.)-\w | (?<=(?<!-)-)\w     # arc-en-ciel, J.-P., talous-, -5
        | (?<=\w-?)/\w | (?<=\w-?/)\w )                   # km/h
    | (?<=\d):\d | (?<=\d:)\d | (?<=\d)'\w | (?<=\d')\w   # 10:30, 1996'da
    | (?<=\p{{L}})[²³°] | (?<=\w)\.(?![."'])              # km², z.B.
    | (?<=(?<!\S)')[stnkmr](?![\w'])                      # 's avonds
    | (?<=<)\w+> | (?<=<\w+)> | (?<=-)- | (?<=\.)\.       # <unk>, --, ...
    """,
    regex.VERBOSE,
)
_NO_CLITIC = re.compile(r"\b(?:rendez-vous|(?:ce\w{1,4}|ceux)-(?:ci|là)|ci-\w+)\b", re.IGNORECASE)


@cache
def language_code(name: str) -> str:
    """Return the shortest ISO 639 code of a language, given any of its codes or its name."""
    if name == "en":
        return name
    from iso639 import iter_langs

    wanted = str(name).strip().casefold()
    code = re.split("[-_]", wanted)[0]
    known = [(language.pt1 or language.pt3, language) for language in iter_langs()]
    for short, language in known:
        if short and code and code in (language.pt1, language.pt2b, language.pt3):
            return short
    # ISO qualifies some names, as in "Greek, Modern (1453-)". The shorter code is the usual sense.
    named = [
        (len(short), other.casefold() != wanted, short)
        for short, language in known
        for other in (language.name, *language.other_names())
        if short and wanted in (other.casefold(), re.split(r", | \(", other.casefold())[0])
    ]
    if not named:
        raise ValueError(
            f"{name!r} is no language that ISO 639 knows. Give a code, such as 'fr' or 'wol', or a "
            "name in English, such as 'French'. For a language that has no code, give 'mis'."
        )
    return min(named)[-1]


def language_name(code: str) -> str:
    """Return the English name of a language."""
    from iso639 import Lang

    return Lang(code).name


def _identify(text: str) -> Counter[str]:
    """Count the characters that seem to be in each language. "und" is any that CLD2 lacks."""
    from pycld2 import detect

    found: Counter[str] = Counter()
    for start in range(0, len(text), _PIECE * (1 + len(text) // (100 * _PIECE))):
        piece = text[start : start + _PIECE]
        letters = regex.sub(r"[^\w'’]+", " ", piece)  # CLD2 refuses control characters
        sure, _, ((_, code, *_), *_) = detect(letters, isPlainText=True, hintLanguage="en")
        code = code.partition("-")[0] if sure else "un"
        if code == "un" and (
            len(text) < _TOO_SHORT or 200 * len(_ENGLISH.findall(piece)) > len(piece)
        ):
            code = "en"  # a line, a list of names or a toy grammar
        found[_CLD2_CODES.get(code, code)] += len(piece)
    return found


def identified(
    documents: Iterable[Document], log: Log, characters: int = TELLING
) -> tuple[Iterable[Document], str]:
    """The same documents, and the language of their first characters, noted as a guess."""
    rest, first, text = iter(documents), [], ""
    while len(text) < characters and (document := next(rest, None)):
        first.append(document)
        text += (document.text or " ".join(chain.from_iterable(document.words or ()))) + "\n"
    found = _identify(text) or Counter(["en"])
    (language, _), *others = found.most_common()
    shares = {language_name(code): n / found.total() for code, n in others if code != "und"}
    mixed = "".join(f", with {share:.0%} {name}" for name, share in shares.items() if share > 0.2)
    guess = f"language '{language}': {language_name(language)}{mixed}"
    log.note(log.guessed, guess, "the start of the text")
    return chain(first, rest), language


@cache
def _abbreviations(language: str) -> dict[str, bool]:
    """Moses's abbreviations, and whether each is one only before a number."""
    from sacremoses.corpus import NonbreakingPrefixes

    lists = NonbreakingPrefixes()
    entries = lists.words(language) if language in lists.available_langs.values() else []
    return {entry.split()[0]: "#NUMERIC_ONLY#" in entry for entry in entries}


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesTokenizer

    return MosesTokenizer(language if language == "fr" else "it")  # the two that it lets elide


def split_sentences(paragraph: str, language: str, rules: int) -> list[str]:
    """Split a paragraph, whose words are separated by single spaces, at each likely end."""
    sentences = []
    for part in segmenting.OTHER_STOPS.split(paragraph):
        start, stops = 0, rf"[\p{{Sentence_Terminal}}{_OWN_STOPS.get(language, '')}](?<![.!])"
        for end in _END.finditer(part if rules == 1 else regex.sub(stops, "?", part)):
            before = part[max(start, end.start() - 20) : end.start()]
            # After a bare ? or !, a small letter goes on only with speech: "-- Viens ! dit-il."
            speech = part[start] in '-"¿¡' or (before.endswith(" ") and part[start].isupper())
            following = end[2] if speech or end[1][-1] not in "?!" else end[2].upper()
            if _is_end(_LAST_WORD[rules].findall(before)[0], end[1], following, language, rules):
                sentences.append(part[start : end.end(1)])
                start = end.end()
        sentences.append(part[start:])
    return [sentence for sentence in sentences if sentence]


def _is_end(word: str, mark: str, following: str, language: str, rules: int) -> bool:
    """Whether a mark ends the sentence, between a word and the first letter of the next."""
    if mark != ".":
        return not following.islower()
    if following.islower() and (len(word) == 1 or word.isdigit() or "." in word):
        return False
    numeric = _abbreviations(language).get(word)
    if numeric is not None and (following.isdigit() or not numeric):
        return False
    if rules > 1 and word == "ca" and following.isupper():  # no circa, but Wolof or Romanian
        return True
    initial = word.rpartition(".")[2].rpartition("-")[2]
    return not (
        (len(initial) == 1 and initial.isupper())
        or word.lower() in segmenting.abbreviations(language)
        or (following.isdigit() and word.lower() in segmenting.BEFORE_NUMBERS)
    )


def spaced(sentence: str, language: str, rules: int) -> str:
    """Make the decisions that look beyond a space, so that each chunk can be split alone."""
    if language in _UNSPACED and rules == 1:
        return " ".join(_unicode_pieces(sentence, language))
    if "'" not in sentence or _OPENING_APOSTROPHE.search(sentence):
        return sentence
    # An apostrophe that closes no quotation belongs to its word: l' homme, un po' di, ri ja'.
    if language in _ELIDING:
        return re.sub(r"(?<=[^\W\d])'(?= |$)", f"'{_ELIDED}", sentence)
    return sentence if rules == 1 else re.sub(r"(?<=[^\W\d])'(?!\w)", f"'{_ELIDED}", sentence)


class UnsegmentedError(ValueError):
    """The text has no spaces between its words, and its language was not given."""


def require_segmented(types: Collection[str], language: str) -> None:
    """Refuse a corpus whose text is mostly in "words" that are whole clauses."""
    clauses = [word for word in types if not word.isascii() and _CLAUSE.search(word)]
    if language not in _UNSPACED and sum(map(len, clauses)) > sum(map(len, types)) / 2:
        raise UnsegmentedError(
            f"This text has no spaces between its words, as in {clauses[0][:20]!r}. "
            "Give its language, such as language='zh', 'ja' or 'th'."
        )


def chunk_words(chunk: str, language: str, rules: int, *, final: bool) -> list[str]:
    """Split one chunk of a sentence that `spaced` has seen. Only the final one loses its stop."""
    *parts, last = [chunk] if rules == 1 or chunk.isalpha() else _UNCUT.split(chunk)
    words: list[str] = []
    for before, uncut in zip(parts[::2], parts[1::2], strict=True):
        words += [*_words(before, language, rules, final=True), uncut]
    return words + _words(last, language, rules, final=final)


def _words(chunk: str, language: str, rules: int, *, final: bool) -> list[str]:
    if not chunk:
        return []
    if language in _ELIDING and not chunk.isalpha():
        return _moses_words(chunk, language, final=final)
    if language == "en" or rules == 1:
        return segmenting.chunk_words(chunk, final=final)
    return _unicode_words(chunk, language, final=final)


def _unicode_pieces(text: str, language: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, language))


def _unicode_words(chunk: str, language: str, *, final: bool) -> list[str]:
    """ICU's words, but for a compound, a time or an abbreviation with its stop, which are whole."""
    chunk = _LAST_STOP.sub(" .", chunk) if final else chunk
    if language == "de":  # geht's is two words, where Dutch foto's is one
        chunk = re.sub(r"(?<=\w)'s\b", " 's", chunk)
    ends = accumulate(map(len, _unicode_pieces(chunk, language)), initial=0)
    cuts = [end for end in ends if not _NO_BREAK.match(chunk, end)]
    return " ".join(chunk[a:b] for a, b in pairwise(cuts)).replace(_ELIDED, "").split()


def _moses_words(chunk: str, language: str, *, final: bool) -> list[str]:
    chunk = chunk.replace("--", " -- ")
    if final:
        chunk = _LAST_STOP.sub(" .", chunk)
    if language == "fr" and not _NO_CLITIC.search(chunk):
        chunk = _CLITICS.sub(r" \1", chunk)
    words = _moses(language).tokenize(f"x {chunk} x", escape=False, protected_patterns=_WHOLE)
    return [word for word in words[1:-1] if word != _ELIDED]
