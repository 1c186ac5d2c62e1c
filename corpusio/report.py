"""The account of what reading a corpus guessed, dropped and truncated."""

import html
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Self

from corpusio.files import inert

ENOUGH_TOKENS = 100_000
ENOUGH_GROUP_SENTENCES = 100
MARKUP = frozenset(
    ["nbsp", "href=", *(f"<{tag}>" for tag in ["p", "br", "b", "i", "em", "strong", "div", "li"])]
)


@dataclass
class Log:
    """What readers note as they go. The counters count by description."""

    files: Counter[str] = field(default_factory=Counter)
    guessed: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    truncated: int = 0
    kept: int = 0
    examples: dict[str, str] = field(default_factory=dict)  # the first file of each description
    read: list[str] = field(default_factory=list)  # the files on disk that gave any text

    def note(self, counter: Counter[str], description: str, file: str) -> None:
        """Count a guess or a skipped file, and remember the first file that it concerns."""
        counter[description] += 1
        self.examples.setdefault(description, file)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        counters = {key: Counter(data[key]) for key in ("files", "guessed", "skipped", "dropped")}
        values: dict[str, Any] = data | counters
        return cls(**values)

    def __add__(self, other: "Log") -> "Log":
        return Log(
            self.files + other.files,
            self.guessed + other.guessed,
            self.skipped + other.skipped,
            self.dropped + other.dropped,
            self.truncated + other.truncated,
            self.kept + other.kept,
            other.examples | self.examples,
            list(dict.fromkeys(self.read + other.read)),
        )


@dataclass(repr=False, kw_only=True)
class Report(Log):
    """What a corpus holds, and what reading it guessed, dropped and truncated.

    Attributes
    ----------
    sentences, tokens, types, documents
        The size of this corpus or selection.
    groups
        Its sentences by group.
    repeated
        Its sentences that are copies of an earlier one.
    markup
        Its words that look like HTML.
    files, guessed, skipped
        The files read by format, each guess with the number of files that it concerns, and the
        files skipped by reason. These and the rest describe the whole reading.
    dropped
        What was left out of the files that were read, by reason.
    truncated, kept
        The sentences cut to the maximum length, and all that were kept, those included.
    examples
        The first file that each entry of `guessed` and `skipped` concerns.
    read
        The names of the files that were read.
    """

    sentences: int
    tokens: int
    types: int
    documents: int
    groups: dict[str, int]
    repeated: int
    markup: list[str]

    @property
    def warnings(self) -> list[str]:
        """Reasons to distrust results from this corpus."""
        small = {g: n for g, n in self.groups.items() if n < ENOUGH_GROUP_SENTENCES}
        spellings: dict[str, list[str]] = {}
        for group in self.groups:
            key = unicodedata.normalize("NFKC", group).casefold().strip(" .")
            spellings.setdefault(key, []).append(repr(group))
        alike = [" and ".join(names) for names in spellings.values() if len(names) > 1][:5]
        applies = {
            f"{self.tokens:,} tokens are too little text to conclude anything. Below about "
            f"{ENOUGH_TOKENS:,}, a model knows few words, and knows them poorly.": (
                self.tokens < ENOUGH_TOKENS
            ),
            f"Groups of under {ENOUGH_GROUP_SENTENCES} sentences are too small to compare: "
            f"{_listed(small)}.": small and len(self.groups) > 1,
            **{f"The groups {a} look like one name, but are kept apart.": True for a in alike},
            "Most sentences have one word. Is this a list of words, or is `layout` wrong?": (
                self.tokens < 1.5 * self.sentences
            ),
            f"Some words look like HTML, such as {''.join(self.markup[:1])}. Remove it first.": (
                self.markup
            ),
            "Over a quarter of the sentences are copies. Is a file there twice?": (
                self.repeated > self.sentences / 4
            ),
            "Many sentences were truncated. Is `layout` or `tokenizer` wrong?": (
                self.truncated > self.kept / 4
            ),
        }
        return [warning for warning in applies if applies[warning]]

    def to_share(self) -> Self:
        """This report with no name of a file that was not read, such as a consent form's."""
        examples = {about: file for about, file in self.examples.items() if file in self.read}
        return replace(self, examples=examples)

    def _rows(self) -> list[tuple[str, str]]:
        def where(description: str, count: int) -> str:
            others = f" and {count - 1:,} more" if count > 1 else ""
            file = self.examples.get(description)
            return f"{description} ({file}{others})" if file else description

        rows = [
            ("Files read", _listed(self.files)),
            ("Sentences", f"{self.sentences:,}"),
            ("Tokens", f"{self.tokens:,}"),
            ("Distinct words", f"{self.types:,}"),
            ("Documents", f"{self.documents:,}"),
            ("Groups", _listed(self.groups)),
            *(("Guessed", where(*item)) for item in self.guessed.items()),
            *(("Skipped", f"{n:,} × {where(why, n)}") for why, n in self.skipped.items()),
            *(("Dropped", f"{n:,} × {why}") for why, n in self.dropped.items()),
            ("Truncated", f"{self.truncated:,} × sentence over the maximum length"),
            ("Repeated", f"{self.repeated:,} × copy of a sentence; no two splits share one"),
            *(("Warning", warning) for warning in self.warnings),
        ]
        return rows if self.files else rows[1:]

    def __repr__(self) -> str:
        return inert("\n".join(f"{label:<15}{text}" for label, text in self._rows()))

    def _repr_html_(self) -> str:
        left = 'style="text-align: left"'
        rows = "".join(
            f'<tr><th scope="row" {left}>{label}</th><td {left}>{html.escape(text)}</td></tr>'
            for label, text in self._rows()
        )
        return (
            f'<table class="dataframe tex2jax_ignore mathjax_ignore"><tbody>{rows}</tbody></table>'
        )


def _listed(counts: dict[str, int], most: int = 12) -> str:
    text = ", ".join(f"{name} ({count:,})" for name, count in list(counts.items())[:most])
    return text + (f" and {len(counts) - most:,} more" if len(counts) > most else "")
