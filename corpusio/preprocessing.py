"""How text becomes words, as plain data that corpora, models and queries share."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import Any, Self

from corpusio import languages, segmenting
from corpusio.documents import Document

Tokenizer = Callable[[str], Iterable[str]]

BLANK = "___"
"""How the slot of a query is written."""

MEMO_ENTRIES = 200_000  # chunks of text whose words are remembered

BLANKS = re.compile(r"[_＿]{2,}|\[mask\]|<mask>", re.IGNORECASE)
SLOT = "\ue000"  # a private-use character, which passes through the tokeniser as one word
_EXAMPLE = "'The cat saw ___ dog.' or ['the', 'cat', 'saw', '___', 'dog', '.']"

_TYPOGRAPHY = {
    **dict.fromkeys("“”„‟«»‹›", '"'),
    **dict.fromkeys("‘’‚‛", "'"),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),  # invisible
    **dict.fromkeys("—―", "--"),
    "…": "...",
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
_LOOKALIKES = re.compile(r"[ﬀ-ﬆĲĳ]|(?<=[^\W\d])[´`′](?=[^\W\d])|ʼ(?=(?:s|t|d|m|ll|re|ve)\b)")
_SPACED_ELLIPSIS = re.compile(r"\.(?: \.){2,}")
_INSIDE_GUILLEMETS = re.compile(r"(?<![^\s(\['’:—-])([«‹])\s++|(?<!\s)\s++([»›])(?![\w«‹])")
_LOOSE_QUOTE = re.compile(r' "(?<=\w\. ")(?= |$)')  # a pattern is fastest if a sign opens it
_DIALOGUE = re.compile(r"-(?:(?<=^-)|(?<=[.?!] -))(?=([^\W\d_]))")
_DASH_BEFORE_TITLE = re.compile(r"""--(?=["'(]?[A-Z][a-z]{0,5}\.)""")  # which hides it from Punkt
_CLITIC = re.compile(r"(?<!\w)[^\W\d]+'|(?:-t)?-[^\W\d]+\b")
_STORED = ("lowercase", "strip_accents", "language", "tokenizer", "min_length", "max_length")
_LEARNED = ("contractions", "rarely_split")
_LONGEST_JOIN = 6  # the most pieces into which our rules may cut a word that a corpus keeps whole
_DOTLESS = ("tr", "tur", "turkish", "az", "aze", "azerbaijani")


@dataclass(frozen=True)
class Preprocessing:
    """The settings that turn text into words.

    Parameters
    ----------
    lowercase
        Whether to lower-case, by the rules of `language`.
    strip_accents
        Whether to normalise to NFKD and remove combining marks, as Mickus (2024) does. This
        damages most languages other than English. Otherwise text is normalised to NFC.
    language
        An ISO 639 code or name: "fr", "fra" and "French" are all stored as "fr". "und"
        is a language that could not be identified.
    tokenizer
        "auto" for the rules of `language`; "nltk" for those of English, which is what "auto"
        becomes in English; "whitespace" for text that is already tokenised; or "custom" to record
        that the user's own function made the words.
    min_length, max_length
        Shorter sentences are dropped, and longer ones truncated. By default all are kept whole.
    contractions
        The forms that a treebank or transcript splits otherwise than our rules do, such as
        ``{"du": ["de", "le"], "don't": ["don't"]}``. Reading finds them, so that a query is split
        as the sentences are.
    function
        The custom tokeniser. No file stores it, and without it queries must be lists of words.
    rules
        The edition of the word rules. 1 is that of `PAPER` and of stored files that name none. It
        cuts addresses and hashtags, and uses NLTK where 2 uses ICU.
    rarely_split
        The parts of forms that a treebank splits less often than not, such as French *des*.

    Examples
    --------
    >>> Preprocessing().query("The cat saw ___, didn’t it?")
    (['the', 'cat', 'saw', '___', ',', 'did', "n't", 'it', '?'], 3)
    >>> Preprocessing(language="French").tokenize("« L’aimez-vous ? » dit-il.")
    ['"', "l'", 'aimez', '-vous', '?', '"', 'dit', '-il', '.']
    """

    lowercase: bool = True
    strip_accents: bool = False
    language: str = "en"
    tokenizer: str = "auto"
    min_length: int = 1
    max_length: int | None = None
    contractions: Mapping[str, Sequence[str]] = field(
        default_factory=dict, compare=False, repr=False
    )
    function: Tokenizer | None = field(default=None, compare=False, repr=False)
    rules: int = 2
    rarely_split: Mapping[str, Sequence[str]] = field(
        default_factory=dict, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        if self.tokenizer not in ("auto", "nltk", "whitespace", "custom"):
            raise ValueError(
                f"Unknown tokenizer {self.tokenizer!r}. Use 'auto', 'nltk' or 'whitespace', "
                "or give read_corpus a function from a sentence to its words."
            )
        if self.min_length < 1 or (
            self.max_length is not None and self.max_length < self.min_length
        ):
            raise ValueError(
                "Sentence lengths need 1 <= min_length <= max_length; "
                f"got {self.min_length} and {self.max_length}."
            )
        if self.rules not in (1, 2):
            raise ValueError(f"The word rules are 1 or 2, not {self.rules!r}. Upgrade paradigmlib.")
        object.__setattr__(self, "language", languages.language_code(self.language))
        if (self.language, self.tokenizer) == ("en", "auto"):
            object.__setattr__(self, "tokenizer", "nltk")

    def to_dict(self) -> dict[str, Any]:
        """Return the settings as JSON-ready data."""
        settings = {name: getattr(self, name) for name in _STORED}
        settings |= {name: dict(getattr(self, name)) for name in _LEARNED if getattr(self, name)}
        return settings | ({"rules": self.rules} if self.rules > 1 else {})

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Self:
        """Rebuild the settings that `to_dict` gave."""
        unknown = sorted(set(settings) - {*_STORED, *_LEARNED, "rules"})
        if unknown:
            raise ValueError(f"Unknown preprocessing settings {unknown}. Upgrade paradigmlib.")
        # The language is kept as it was stored, when any name was accepted.
        rebuilt = cls(**{"tokenizer": "nltk", "rules": 1, **settings, "language": "en"})
        for name in {"language", "tokenizer"} & set(settings):
            object.__setattr__(rebuilt, name, settings[name])
        return rebuilt

    def _with(self, tokenizer: Tokenizer | str | None, **changes: Any) -> Self:
        """These settings with the changes that are not None. A new language brings its rules."""
        given = {name: value for name, value in changes.items() if value is not None}
        if callable(tokenizer):
            given |= {"tokenizer": "custom", "function": tokenizer}
        elif tokenizer is not None:
            given |= {"tokenizer": tokenizer, "function": None}
        elif "language" in given and (self.language, self.tokenizer) == ("en", "nltk"):
            given["tokenizer"] = "auto"
        if "language" in given and languages.language_code(given["language"]) != self.language:
            given["rules"] = Preprocessing.rules
        return replace(self, **given) if given else self

    def normalise(self, word: str) -> str:
        """Spell one word as a corpus with these settings does."""
        return self._fold_case(self._clean(word)).strip() or word

    def tokenize(self, text: str) -> list[str]:
        """Split text into normalised words, with nothing dropped or truncated."""
        return [part for form in self.forms(text) for part in self.contractions.get(form, [form])]

    def forms(self, text: str) -> list[str]:
        """Split text into normalised words as they are written: a treebank's *du* is one."""
        if self.tokenizer == "custom" and self.function is None:
            raise ValueError(
                "This corpus was split into words by a custom tokeniser, which is not stored. "
                "Give a list of words, such as ['the', 'cat', 'saw', '___', 'dog', '.']."
            )
        if self.tokenizer == "whitespace":
            return [self.normalise(word) for word in text.split()]
        words: list[str] = []
        for sentence in self._sentences(self._paragraph(text)):
            if self.tokenizer == "custom":  # which never sees a blank
                for part in filter(str.strip, re.split(f" ?({SLOT}) ?", sentence)):
                    words += [part] if part == SLOT else map(self.normalise, self._custom(part))
            else:
                chunks, ending = self._chunks(sentence)
                for index, chunk in enumerate([*chunks, ending]):
                    words += self._rejoined(self._with_clitics(chunk, final=index == len(chunks)))
        return words

    def query(self, text_or_words: str | Sequence[str]) -> tuple[list[str], int]:
        """Parse a sentence with one blank, written ``___`` or ``[MASK]``.

        Returns
        -------
        words
            The normalised words, with ``___`` in the slot.
        slot
            The position of the blank.
        """
        if isinstance(text_or_words, str):
            words = self.tokenize(BLANKS.sub(f" {SLOT} ", text_or_words))
        elif all(isinstance(word, str) for word in text_or_words):
            words = [SLOT if BLANKS.fullmatch(w) else self.normalise(w) for w in text_or_words]
        else:
            raise TypeError(f"A query is a string or a list of strings, such as {_EXAMPLE}.")
        blanks = words.count(SLOT)
        if blanks != 1 or len(words) == 1:
            fault = {0: "has no blank", 1: "is a blank alone"}.get(blanks, f"has {blanks} blanks")
            raise ValueError(
                f"The query {text_or_words!r} {fault}. "
                f"Write one blank among other words, as in {_EXAMPLE}."
            )
        slot = words.index(SLOT)
        words[slot] = BLANK
        return words, slot

    def _clean(self, text: str) -> str:
        """Normalise Unicode and typography. Case stays, since it helps to find sentences."""
        if text.isascii() and "`" not in text:
            return text
        if self.rules > 1:
            text = _LOOKALIKES.sub(_plain, text)
        if self.strip_accents:
            text = unicodedata.normalize("NFKD", text)
            text = re.sub(
                r"[^\x00-\u02ff]", lambda m: "" if unicodedata.combining(m[0]) else m[0], text
            )
        text = _TYPOGRAPHIC.sub(lambda match: _TYPOGRAPHY[match[0]], text)
        return text if self.strip_accents else unicodedata.normalize("NFC", text)

    def _paragraph(self, text: str) -> str:
        """Clean text for segmenting. NLTK misreads a spaced ellipsis, and a stop before a dash."""
        if not text.isascii():
            text = _INSIDE_GUILLEMETS.sub(r"\1\2", text)
        text = " ".join(self._clean(text).split())
        if self.rules > 1:
            text = _DASH_BEFORE_TITLE.sub("-- ", text).replace("``", '"').replace("''", '"')
        text = _LOOSE_QUOTE.sub('"', text)
        text = _DIALOGUE.sub(lambda dash: "-" if dash[1].islower() else "- ", text)
        return _SPACED_ELLIPSIS.sub("...", text).replace(".--", ". --")

    def _sentences(self, paragraph: str) -> list[str]:
        if self.tokenizer == "nltk" or self.language == "en":
            return segmenting.split_sentences_fast(paragraph, self.language)
        return languages.split_sentences(paragraph, self.language, self.rules)

    def _chunks(self, sentence: str) -> tuple[list[str], str]:
        """Cut a sentence into parts that `_words` can split alone, the last of them apart."""
        if self.tokenizer == "auto":
            sentence = languages.spaced(sentence, self.language, self.rules)
        return segmenting.split_chunks(sentence)

    def _words(self, chunk: str, *, final: bool) -> list[str]:
        language = self.language if self.tokenizer == "auto" else "en"
        words = languages.chunk_words(chunk, language, self.rules, final=final)
        return list(map(self._fold_case, words))

    def _with_clitics(self, chunk: str, *, final: bool) -> list[str]:
        """Split a chunk. A treebank read with no language teaches English rules its l' and -il."""
        if self.tokenizer == "nltk":
            for clitic in _CLITIC.finditer(chunk):
                if (word := self._fold_case(clitic[0])) in self.contractions:
                    before, after = chunk[: clitic.start()], chunk[clitic.end() :]
                    rest = self._with_clitics(after, final=final) if after else []
                    return [*(self._words(before, final=False) if before else []), word, *rest]
        return self._words(chunk, final=final)

    def _rejoined(self, words: list[str]) -> list[str]:
        """Join the pieces of each form that the corpus has its own way with."""
        if self.rules > 1 and self.contractions:
            for start in range(len(words)):
                for end in range(min(start + _LONGEST_JOIN, len(words)), start + 1, -1):
                    if (form := "".join(words[start:end])) in self.contractions:
                        words[start:end] = [form]
                        break
        return words

    def _custom(self, sentence: str) -> list[str]:
        result = self.function and self.function(sentence)
        if isinstance(result, Iterable) and not isinstance(result, str):
            words = list(result)
            if all(isinstance(word, str) for word in words):
                # With no plain space in any word, none can be spelt like the unknown token.
                return ["\u00a0".join(word.split()) for word in words if word.strip()]
        raise TypeError(f"The tokenizer must return a list of strings; it returned {result!r:.80}.")

    def _fold_case(self, word: str) -> str:
        if not self.lowercase:
            return word
        if self.language in _DOTLESS and not self.strip_accents:
            word = word.replace("I", "ı").replace("İ", "i")
        word = word.lower()
        return word if self.strip_accents else unicodedata.normalize("NFC", word)


def _plain(lookalike: re.Match[str]) -> str:
    """A ligature's letters, or the apostrophe for which an accent was typed."""
    return "'" if lookalike[0] in "´`′ʼ" else unicodedata.normalize("NFKC", lookalike[0])


PAPER = Preprocessing(strip_accents=True, min_length=2, max_length=128, rules=1)
"""The settings of Mickus (2024), Appendix A: lower case, NFKD, no accents, 128 words at most."""


class Encoder:
    """Splits documents into sentences, each packed as the int32 numbers of its words in `types`.

    The same chunks of text between spaces come again and again, so each is split only once.
    """

    def __init__(self, settings: Preprocessing) -> None:
        types: dict[str, int] = {}
        self.settings, self.types = settings, types

        def pack(words: Iterable[str]) -> bytes:
            return array("i", [types.setdefault(word, len(types)) for word in words]).tobytes()

        remembered = lru_cache(MEMO_ENTRIES)
        self._inner = remembered(lambda chunk: pack(settings._words(chunk, final=False)))
        self._ending = remembered(lambda chunk: pack(settings._words(chunk, final=True)))
        self._whole = remembered(lambda word: pack([settings.normalise(word)]))
        self._given: Counter[str] = Counter()
        self._contractions: Counter[tuple[str, tuple[str, ...]]] = Counter()

    def sentences(self, document: Document) -> Iterator[bytes]:
        """The sentences of one document."""
        settings, lines = self.settings, filter(str.strip, document.text.split("\n"))
        texts = (
            text
            for line in filter(None, map(settings._paragraph, lines))
            for text in ([line] if document.segmented else settings._sentences(line))
        )
        retokenise = settings.function is not None and document.text and document.tags is None
        if document.words is not None and not retokenise:
            sentences: Iterable[Sequence[str]] = document.words
            if document.tags is not None or settings.rules > 1:
                self._given.update(chain.from_iterable(document.words))
                self._contractions.update(document.contractions)
        elif settings.tokenizer == "whitespace":
            sentences = map(str.split, lines)
        elif settings.function is not None:
            sentences = map(settings._custom, texts)
        else:
            return (
                b"".join(map(self._inner, chunks)) + self._ending(ending)
                for chunks, ending in map(settings._chunks, texts)
            )
        return (b"".join(map(self._whole, words)) for words in sentences)

    def query_settings(self) -> Preprocessing:
        """The settings under which a query is split as the sentences so far were.

        Each written form gets the analysis that a treebank or transcript most often gives it.
        """
        if self._ending.cache_info().misses:  # we have split some text ourselves
            languages.require_segmented(self.types, self.settings.language)
        analyses: Counter[tuple[str, tuple[str, ...]]] = Counter()
        unsplit = (((word, (word,)), count) for word, count in self._given.items())
        for (form, parts), count in chain(self._contractions.items(), unsplit):
            analyses[self.settings.normalise(form), tuple(map(self.settings.normalise, parts))] += (
                count
            )
        usual = {form: list(parts) for (form, parts), _ in reversed(analyses.most_common())}
        table = {f: parts for f, parts in usual.items() if parts != [f] or _CLITIC.fullmatch(f)}
        rare = {}
        if self.settings.rules > 1 and self.settings.tokenizer in ("auto", "nltk"):
            rare = {f: list(parts) for f, parts in analyses if parts != (f,) and usual[f] == [f]}
            for form in usual.keys() - table.keys():  # don't, where it is commoner than n't
                counts = [analyses[w, (w,)] for w in self.settings._words(form, final=False)]
                if len(counts) > 1 and analyses[form, (form,)] > min(counts):
                    table[form] = [form]
        learned = {"contractions": table, "rarely_split": rare}
        return self.settings._with(None, **{name: t or None for name, t in learned.items()})
