"""Finding the files in folders and archives, and opening them whatever their compression."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, Any

from corpusio.drafts import place

MAX_EXPANSION = 250  # real text expands 3 to 30 times
EXPANSION_ALLOWANCE = 32 << 20  # bytes, below which any ratio is accepted

_CODECS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_COMPRESSED = re.compile(r"(\.(gz|bz2|xz))+$", re.IGNORECASE)
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}


class NothingToReadError(ValueError):
    """A file is not a corpus at all: an error for the file alone, and skipped in a folder."""

    def __init__(self, label: str, reason: str, advice: str) -> None:
        super().__init__(f"Cannot read {label}: {reason}. {advice}")
        self.reason = reason


@dataclass(frozen=True)
class File:
    """A file on disk or in an archive."""

    name: str  # relative to what the user named, with forward slashes
    label: str  # in full, for messages
    raw: Callable[[], IO[bytes]]
    stored: int  # bytes on disk

    @classmethod
    def at(cls, path: str | os.PathLike[str], name: str | None = None) -> "File":
        path = existing(path)
        return cls(
            _composed(name or path.name), inert(path), lambda: path.open("rb"), path.stat().st_size
        )

    @property
    def path(self) -> PurePosixPath:
        """The name without the suffix of its compression."""
        return PurePosixPath(_COMPRESSED.sub("", self.name))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def describes_others(self) -> bool:
        return self.path.stem.lower() in ("readme", "license", "licence", "copying")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Stream the decompressed bytes."""
        with ExitStack() as stack:
            stream: Any = stack.enter_context(self.raw())
            outer = None
            for _ in range(3):  # a download may be compressed twice
                guard = _Guard(stream, self, outer)
                stream, outer = io.BufferedReader(guard, 1 << 16), outer or guard
                head = stream.peek(10)
                codec = next((c for magic, c in _CODECS.items() if re.match(magic, head)), None)
                if codec is None:
                    break
                stream = stack.enter_context(codec(stream))
            yield stream

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Give the decompressed bytes for random access, through a temporary file if need be."""
        with self.raw() as stream:
            if isinstance(stream, io.BufferedReader) and stream.peek(4)[:4] == self.head(4):
                yield stream
                return
        with self.open() as stream, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy

    def checksum(self) -> str:
        """The SHA-256 checksum of the bytes as they are stored."""
        with self.raw() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @property
    def allowance(self) -> int:
        """The most bytes that the file may expand to."""
        return max(EXPANSION_ALLOWANCE, MAX_EXPANSION * self.stored)

    def check_expansion(self, size: int, consumed: int | None = None) -> None:
        """Refuse `size` bytes from the whole file, or from the part `consumed` so far."""
        if size > min(self.allowance, max(EXPANSION_ALLOWANCE, MAX_EXPANSION * (consumed or size))):
            raise ValueError(
                f"{self.label} expands to over {MAX_EXPANSION} times its size, which is the limit "
                "and far more than real text does. If it is genuine, save it uncompressed first."
            )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name the file in an error of a library that reads it, which may be of any type."""
        try:
            yield
        except Exception as error:
            if isinstance(error, ValueError) and self.label in str(error):
                raise
            raise ValueError(
                f"{self.label} is truncated, damaged or locked ({error}). "
                "Get a new copy, or unpack it."
            ) from error


@dataclass
class _Guard(io.RawIOBase):
    """Counts the bytes read from a stream, and names the file when it is damaged."""

    stream: IO[bytes]
    file: File
    outer: "_Guard | None"  # which counts the stored bytes that these came from
    size: int = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self.file.blamed():
            count = self.stream.readinto(buffer)  # type: ignore[attr-defined]
        self.size += count
        self.file.check_expansion(self.size, self.outer.size if self.outer else None)
        return count


def existing(path: str | os.PathLike[str]) -> Path:
    """A path that the user gave, which must name a file or a folder."""
    if not os.path.exists(found := place(path)):  # Path.exists fails on a text given as a name
        raise FileNotFoundError(f"There is no file or folder {str(found)[:200]!r}.")
    return found


def _composed(name: str) -> str:
    """Spell a file name in NFC, as macOS does not."""
    return unicodedata.normalize("NFC", inert(name).encode(errors="replace").decode())


def inert(text: object) -> str:
    """Replace the control characters that a terminal would obey, as in a name with escape codes."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", str(text))


def is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


def on_disk(path: Path) -> list[File]:
    """List a file, or the files under a folder in the order of their names."""
    if not path.is_dir():
        return [File.at(path)]
    files, seen = [], set()
    for root, folders, names in os.walk(path, followlinks=True):
        real = os.path.realpath(root)
        folders[:] = [] if real in seen else sorted(f for f in folders if not f.startswith("."))
        if real not in seen:
            paths = (Path(root, name) for name in names)
            files += [File.at(p, p.relative_to(path).as_posix()) for p in paths if p.is_file()]
        seen.add(real)
    return sorted(files, key=lambda file: file.name.split("/"))


def members(file: File, *, alone: bool) -> Iterator[File]:
    """Yield the files in a zip or tar archive, or else the file itself.

    Each is valid until the last has been asked for. Nothing is unpacked under its own name. Unless
    the archive is read `alone`, it counts as a folder, or as its file if it has just one.
    """
    head = file.head(512)
    zipped = head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    if not zipped and head[257:262] != b"ustar":
        yield file
        return
    # fsspec would hide the difference, but it takes time in the square of a tar's members.
    with file.seekable() as stream, file.blamed():
        entries: list[tuple[str, int, Any]]
        if zipped:
            zip_ = zipfile.ZipFile(stream)
            listed = sorted(zip_.infolist(), key=lambda entry: entry.filename.split("/"))
            entries = [
                (e.filename, e.file_size, partial(zip_.open, e)) for e in listed if not e.is_dir()
            ]
        else:
            tar = tarfile.TarFile(fileobj=stream)
            entries = [(e.name, e.size, partial(tar.extractfile, e)) for e in tar if e.isfile()]
        file.check_expansion(sum(size for _, size, _ in entries))
        if zipped and any(name in _OFFICE_MEMBERS for name, _, _ in entries):
            yield file
            return
        # Members are named from below the folder that holds them all.
        visible = [PurePosixPath(name) for name, _, _ in entries if not is_hidden(name)]
        levels = zip(*(path.parent.parts for path in visible), strict=False)
        root = list(takewhile(lambda level: len(set(level)) == 1, levels))
        base = file.path.parent if alone or len(visible) == 1 else file.path.with_suffix("")
        for name, _, raw in entries:
            parts = PurePosixPath(name).parts[0 if is_hidden(name) else len(root) :]
            inside = _composed(base.joinpath(*(part for part in parts if part != "/")).as_posix())
            yield File(inside, f"{inert(name)} in {file.label}", file.blamed()(raw), file.stored)
