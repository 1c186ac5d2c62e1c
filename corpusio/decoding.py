"""Bytes to lines of text, in bounded memory, whatever the encoding and the line ends."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, islice

import chardet

from corpusio.files import EXPANSION_ALLOWANCE, File, NothingToReadError
from corpusio.report import Log

BLOCK_BYTES = 1 << 10
START_BYTES = 1 << 14
PIECE_CHARACTERS = 1 << 21  # running text is cut into lines of about this length
MAX_LINE_CHARACTERS = 1 << 24  # a line that cannot be cut

# What chardet chooses from. With all that it knows, it misjudges many more short texts.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp874
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 iso8859-2 iso8859-5 iso8859-7
    iso8859-15 mac-roman koi8-r cp866 gb18030 big5hkscs cp932 euc_jis_2004 cp949"""
_NOT_TEXT = {  # by a part of the media type that chardet gives
    "pdf": "a PDF",
    "image": "an image",
    "document": "a word-processor file",
    "/zip": "a word-processor file or a nested archive",
    "octet": "binary data, or an old Word or Excel file",
}
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff]")
_BINARY = re.compile("[\x00-\x08\x0e-\x14\x16-\x1a\x7f]")  # CHAT has \x15, and colours \x1b
_EXPORT = "Export it as plain text, CSV or xlsx."


@dataclass
class Text:
    """A file read as text. What is guessed about it goes in `log`."""

    file: File
    given_encoding: str | None = None
    log: Log = field(default_factory=Log)

    def error(self, line: int, fault: str) -> ValueError:
        return ValueError(f"{self.file.label}, line {line:,}: {fault}")

    def guess(self, description: str) -> None:
        self.log.note(self.log.guessed, description, self.file.name)

    @cached_property
    def encoding(self) -> str:
        """The encoding given, or else chardet's guess."""
        sample = _sample(self.file)
        if self.given_encoding:
            return self.given_encoding
        found = chardet.detect(sample, include_encodings=_ENCODINGS.split(), no_match_encoding=None)
        if not found["encoding"]:
            mime = found["mime_type"] or ""
            kind = next((kind for part, kind in _NOT_TEXT.items() if part in mime), mime)
            advice = f"{_EXPORT} If it is text, name its encoding with encoding=."
            raise NothingToReadError(self.file.label, f"{kind}, not text", advice)
        name = found["encoding"].lower()
        if not name.startswith(("ascii", "utf-8")):
            self.guess(f"encoding {name}")
        return name

    @cached_property
    def start(self) -> str:
        """The first lines, from which to tell the format. What is not text is refused."""
        head = self.file.head(START_BYTES)
        try:
            text = head.decode(self.encoding, errors="replace")
        except LookupError:
            raise ValueError(
                f"Unknown encoding {self.encoding!r}. Try 'utf-8' or 'cp1252'."
            ) from None
        if len(_BINARY.findall(text.rstrip("\x00\x1a"))) > max(2, len(text) / 50):
            raise NothingToReadError(self.file.label, "binary data, not text", _EXPORT)
        text = re.sub("\r\n?", "\n", printable(text)).lstrip()
        if len(head) == START_BYTES:
            return re.sub(r"\n.{0,4000}\Z", "", text)  # a long line stays, though it is cut
        if not text:
            raise NothingToReadError(self.file.label, "empty file", "Was it saved in full?")
        return text

    def lines(self, *, cut: bool = False) -> Iterator[str]:
        """Yield lines without their ends. With `cut`, very long ones are cut between sentences."""
        _ = self.start
        limit = PIECE_CHARACTERS if cut else MAX_LINE_CHARACTERS
        number, rest = 1, ""
        with self.file.open() as stream, io.TextIOWrapper(stream, self.encoding) as text:
            try:
                while line := rest + (piece := text.readline(limit)):
                    end = len(line) if len(piece) < limit or piece[-1] == "\n" else 0
                    if not (end := end or (cut and _last_break(line))):
                        fault = f"over {limit:,} characters with no {'space' if cut else 'break'}"
                        raise self.error(number, f"{fault}, which is the limit. Check its format.")
                    rest = line[end:]
                    yield printable(line[:end].removesuffix("\n"))
                    number += line[-1] == "\n"
            except UnicodeError as error:
                before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                raise self.error(
                    number + (before.count(b"\n") or before.count(b"\r")),
                    f"these bytes are not valid {self.encoding}. The file is damaged, mixes "
                    "encodings or has another one. Name it, as in encoding='cp1251', or save the "
                    "file as UTF-8.",
                ) from error


def printable(text: str) -> str:
    """Remove control characters and a terminal's colour codes."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def _sample(file: File) -> bytes:
    """Gather a file's first block and the first that go beyond ASCII, however late they come."""
    with file.open() as stream:
        blocks = iter(lambda: stream.read(BLOCK_BYTES), b"")
        sample = next(blocks, b"") + b"".join(islice(filterfalse(bytes.isascii, blocks), 31))  # type: ignore[arg-type]
        # Read on as far as a bomb may expand, so that one is refused before any slow work.
        next(islice(blocks, EXPANSION_ALLOWANCE // BLOCK_BYTES, None), None)
    # chardet would take CHAT's time marks, colour codes and DOS's end mark for binary data.
    return re.sub(rb"[\x15\x1a\x1b]", b" ", sample)


def _last_break(text: str) -> int:
    """Find the last likely end of a sentence, or else the last space; 0 if there is neither."""
    for pattern in (r"[a-z]{6}[.?!] (?=[A-Z])|[。।]", r"\w{5}[.?!] ", r"[.?!] ", r"\s|>"):
        if found := re.match(f"(?s:.*)(?:{pattern})", text):
            return found.end()
    return 0
