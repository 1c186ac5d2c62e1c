"""How text becomes words, as plain data that corpora, models and queries share."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from paradigmlib.corpus._segmenting import split_sentences, split_words

BLANK = "___"
"""How the slot of a query is written."""

_BLANKS = re.compile(r"_{2,}|\[mask\]|<mask>", re.IGNORECASE)
_SLOT = "\ue000"  # a private-use character, which passes through the tokeniser as one word
_EXAMPLE = "'The cat saw ___ dog.' or ['the', 'cat', 'saw', '___', 'dog', '.']"

_TYPOGRAPHY = {
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‘’‚‛", "'"),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),  # invisible
    **dict.fromkeys("—―", "--"),
    "…": "...",
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
_SPACED_ELLIPSIS = re.compile(r"\.(?: \.){2,}")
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
        A language code such as "en" or "tr". It chooses the case rules and the abbreviations.
    tokenizer
        "nltk"; "whitespace" for text that is already tokenised; or "custom" to record that the
        user's own function made the words, after which queries must be lists of words.
    min_length, max_length
        Shorter sentences are dropped, and longer ones truncated. None sets no maximum.

    Examples
    --------
    >>> Preprocessing().query("The cat saw ___, didn’t it?")
    (['the', 'cat', 'saw', '___', ',', 'did', "n't", 'it', '?'], 3)
    """

    lowercase: bool = True
    strip_accents: bool = False
    language: str = "en"
    tokenizer: str = "nltk"
    min_length: int = 2
    max_length: int | None = 128

    def __post_init__(self) -> None:
        if self.tokenizer not in ("nltk", "whitespace", "custom"):
            raise ValueError(
                f"Unknown tokenizer {self.tokenizer!r}. Use 'nltk' or 'whitespace', "
                "or give read_corpus a function from a sentence to its words."
            )
        if self.min_length < 1 or (
            self.max_length is not None and self.max_length < self.min_length
        ):
            raise ValueError(
                "Sentence lengths need 1 <= min_length <= max_length; "
                f"got {self.min_length} and {self.max_length}."
            )
        object.__setattr__(self, "language", re.split("[-_]", self.language.lower())[0])

    def to_dict(self) -> dict[str, Any]:
        """Return the settings as JSON-ready data."""
        return asdict(self)

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Preprocessing:
        """Rebuild the settings that `to_dict` gave."""
        unknown = sorted(set(settings) - {field.name for field in fields(cls)})
        if unknown:
            raise ValueError(f"Unknown preprocessing settings {unknown}. Upgrade paradigmlib.")
        return cls(**settings)

    def normalise(self, word: str) -> str:
        """Spell one word as a corpus with these settings does."""
        return self._fold_case(self._clean(word)).strip() or word

    def tokenize(self, text: str) -> list[str]:
        """Split text into normalised words, with nothing dropped or truncated."""
        if self.tokenizer == "custom":
            raise ValueError(
                "This corpus was split into words by a custom tokeniser, which is not stored. "
                "Give a list of words, such as ['the', 'cat', 'saw', '___', 'dog', '.']."
            )
        if self.tokenizer == "whitespace":
            return [self.normalise(word) for word in text.split()]
        sentences = split_sentences(self._paragraph(text), self.language)
        return [self._fold_case(word) for sentence in sentences for word in split_words(sentence)]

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
            words = self.tokenize(_BLANKS.sub(f" {_SLOT} ", text_or_words))
        elif all(isinstance(word, str) for word in text_or_words):
            words = [_SLOT if _BLANKS.fullmatch(w) else self.normalise(w) for w in text_or_words]
        else:
            raise TypeError(f"A query is a string or a list of strings, such as {_EXAMPLE}.")
        blanks = words.count(_SLOT)
        if blanks != 1 or len(words) == 1:
            fault = {0: "has no blank", 1: "is a blank alone"}.get(blanks, f"has {blanks} blanks")
            raise ValueError(
                f"The query {text_or_words!r} {fault}. "
                f"Write one blank among other words, as in {_EXAMPLE}."
            )
        slot = words.index(_SLOT)
        words[slot] = BLANK
        return words, slot

    def _clean(self, text: str) -> str:
        """Normalise Unicode and typography. Case stays, since it helps to find sentences."""
        if text.isascii():
            return text
        if self.strip_accents:
            text = unicodedata.normalize("NFKD", text)
            text = re.sub(r"[^\x00-\u02ff]", _unless_combining, text)
        text = _TYPOGRAPHIC.sub(lambda match: _TYPOGRAPHY[match[0]], text)
        return text if self.strip_accents else unicodedata.normalize("NFC", text)

    def _paragraph(self, text: str) -> str:
        """Clean text for segmenting. NLTK misreads a spaced ellipsis, and a stop before a dash."""
        text = " ".join(self._clean(text).split())
        if ". ." in text:
            text = _SPACED_ELLIPSIS.sub("...", text)
        return text.replace(".--", ". --")

    def _fold_case(self, word: str) -> str:
        if not self.lowercase:
            return word
        if self.language in _DOTLESS and not self.strip_accents:
            word = word.replace("I", "ı").replace("İ", "i")
        word = word.lower()
        return word if self.strip_accents else unicodedata.normalize("NFC", word)


def _unless_combining(match: re.Match[str]) -> str:
    return "" if unicodedata.combining(match[0]) else match[0]


PAPER = Preprocessing(strip_accents=True)
"""The settings of Mickus (2024), Appendix A: lower case, NFKD, no accents, 128 words at most."""
