"""The named data sets: what each is, whom to credit, and how its files are found.

They are looked for in `$PARADIGMLIB_DATA`, then in the cache, then on the network.
"""

import csv
import gzip
import hashlib
import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import pandas as pd

from corpusio.downloads import (
    DataUnavailableError,
    archive,
    download,
    offline,
    reachable,
)
from corpusio.drafts import replacing
from corpusio.progress import progress
from paradigmlib._checks import require_choice
from paradigmlib.cache import cache_dir, writable
from paradigmlib.profiles import Profile, get_profile

DESCRIPTIONS = {
    "simplewiki": "Simple English Wikipedia, February 2017 (its contributors; CC BY-SA 3.0)",
    "topics": "The files of simplewiki that hold the book's topic articles",
    "novels": "33 English novels of 1811-1922 (Project Gutenberg; public domain)",
    "ewt": "UD English EWT treebank (Silveira and others; CC BY-SA 4.0)",
    "finnish": "UD Finnish TDT, dev and test (University of Turku; CC BY-SA 4.0)",
    "turkish": "UD Turkish BOUN, dev and test (TABILAB, Bogazici University; CC BY-SA 4.0)",
    "french": "UD French Sequoia (Candito, Seddah, Perrier and Guillaume; LGPL-LR)",
    "wolof": "UD Wolof WTB (Dione; CC BY-SA 4.0)",
    "german": "UD German GSD, dev and test (McDonald, Zeman and others; CC BY-SA 4.0)",
    "chinese": "UD Chinese GSD, dev and test (McDonald, Zeman, Shen and Qi; CC BY-SA 4.0)",
    "indonesian": "UD Indonesian GSD, dev and test (McDonald, Zeman and others; CC BY-SA 4.0)",
    "wiktionary": "English words and their parts of speech (Wiktionary's editors; CC BY-SA)",
    "cloze": "People's endings for 3,085 English sentences (Peelle and others 2020; MIT)",
    "blimp": "BLiMP's 67,000 English minimal pairs (Warstadt and others 2020; CC BY 4.0)",
    "tatoeba": "222,189 short everyday English sentences (Tatoeba's contributors; CC BY 2.0 FR)",
}

# The `quick` profile reads every n-th file. Wikipedia's pages are in order of age, so a run of
# neighbouring files would be no fair sample.
_QUICK_STEP = {"simplewiki": 17, "novels": 5}

# GitHub limits requests for single files, so more than this many of one commit come as its archive.
_SINGLY = 10
_RAW = re.compile(r"https://raw\.githubusercontent\.com/([^/]+/[^/]+)/(\w{40})/(.+)")
_ARCHIVE = r"https://github.com/\1/archive/\2.tar.gz"


class File(NamedTuple):
    """One file of a data set. `path` is relative to the data folder; `size` is in bytes."""

    path: str
    size: int
    sha256: str
    url: str


def files(name: str, *, quick: bool = False) -> list[File]:
    """The files of a data set, or with `quick` those that the `quick` profile reads."""
    require_choice("data set", name, DESCRIPTIONS)
    if name == "topics":
        holding = {row["file"] for row in table("topics.tsv")}
        return [file for file in files("simplewiki") if file.path in holding]
    found = [
        File(row["path"], int(row["bytes"]), row["sha256"], row["url"])
        for row in table("files.tsv")
        if row["dataset"] == name
    ]
    step = _QUICK_STEP.get(name, 1) if quick else 1
    return found[step // 2 :: step]


def data_key(source: str, *names: str) -> list[str]:
    """What identifies these data sets, from the "real" source or the "sample", in a cache key."""
    check_source(source)
    return [source, *(file.sha256 for name in names for file in files(name))]


def check_source(source: str) -> None:
    require_choice("source", source, ("real", "sample"))


@cache
def table(name: str) -> list[dict[str, str]]:
    """The rows of one of the tables beside this module."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def resolve(profile: str | Profile, data: str = "auto", needs: Iterable[str] = ()) -> str:
    """Decide between the real data and the offline sample. Nothing is downloaded yet.

    Parameters
    ----------
    profile
        Only `quick` ever falls back on the sample.
    data
        "real" or "sample" pins the choice; "auto" takes the real data unless they are absent and
        the network is silent. A server that refuses them is an error, when they are fetched.
    needs
        Names of data sets.

    Returns
    -------
    str
        "real" or "sample".
    """
    require_choice("kind of data", data, ("auto", "real", "sample"))
    quick = get_profile(profile).name == "quick"
    absent = {name: _absent(files(name, quick=quick)) for name in needs}
    lacking = [name for name in absent if absent[name]]
    if data == "sample":
        return "sample"
    if lacking and quick and data == "auto":
        return "real" if reachable(absent[lacking[0]][0].url, _silence()) else "sample"
    if lacking and offline():
        raise DataUnavailableError(
            f"This needs data that are not on this machine ({', '.join(lacking)}), and "
            "PARADIGMLIB_OFFLINE forbids downloads. Unset it, point PARADIGMLIB_DATA at a folder "
            "that holds them, or choose the offline sample with data='sample'."
        )
    return "real"


def available(name: str) -> bool:
    """Whether a data set is on this machine, or can be downloaded now."""
    absent = _absent(files(name))
    return not absent or reachable(absent[0].url, _silence())


def fetch(name: str, profile: str | Profile | None = None) -> list[Path]:
    """Return the checked files of a data set, downloading those that are missing.

    Parameters
    ----------
    name
        One of the data sets that `catalogue` lists.
    profile
        With "quick", only the files that this profile reads.

    Returns
    -------
    list of Path
        A file whose name ends in `.gz` is the upstream file, compressed.
    """
    quick = profile is not None and get_profile(profile).name == "quick"
    return fetch_files(files(name, quick=quick), name)


def catalogue() -> pd.DataFrame:
    """A row for each data set: name, files, megabytes, state and description."""
    rows = []
    for name, description in DESCRIPTIONS.items():
        own = files(name)
        present = len(own) - len(_absent(own))
        state = {0: "absent", len(own): "present"}.get(present, f"{present} files present")
        rows.append((name, len(own), round(sum(f.size for f in own) / 1e6, 1), state, description))
    return pd.DataFrame(rows, columns=["name", "files", "megabytes", "state", "description"])


def fetch_files(chosen: Sequence[File], label: str) -> list[Path]:
    """The path of a good copy of each file."""
    paths = {file: _good_copy(file) for file in chosen}
    wanted = [file for file in chosen if paths[file] is None]
    for url, count in Counter(_RAW.sub(_ARCHIVE, file.url) for file in wanted).items():
        if count > _SINGLY:
            _unpack(url)
    for file in progress(wanted, desc=f"Downloading {label}", unit="file"):
        if label == "wiktionary" and not _keep(file, _wiktionary_table(file.url)):
            raise DataUnavailableError(
                f"The table derived from {file.url} does not have the SHA-256 checksum "
                f"{file.sha256}, so it was not kept."
            )
        paths[file] = download(file.url, writable("data") / file.path, file.sha256)  # if not there
        _silence().unlink(missing_ok=True)
    return [path for path in paths.values() if path]


def _unpack(url: str) -> None:
    """Keep every registered file that a commit's archive holds, so that it is fetched only once."""
    every = (file for name in DESCRIPTIONS for file in files(name))
    held = {unquote(_RAW.sub(r"\3", f.url)): f for f in every if _RAW.sub(_ARCHIVE, f.url) == url}
    with archive(url, writable("data")) as members:
        for name, header, stream in members:
            if name in held and header.size == held[name].size:
                _keep(held[name], stream.read())


def _wiktionary_table(url: str) -> bytes:
    """For each word of the archive's `api/*/*.json`, the sorted union of its parts of speech."""
    headings: dict[str, set[str]] = {}
    with archive(url, writable("data")) as members:
        pages = (page for name, _, page in members if PurePosixPath(name).match("api/*/*.json"))
        for page in pages:
            for word, entry in json.load(page).items():
                headings.setdefault(word, set()).update(
                    part["partOfSpeech"].strip()
                    for etymology in entry["etymologies"]
                    for part in etymology["partsOfSpeech"]
                )
    rows = [
        f"{word}\t{'|'.join(sorted(tags))}\n"
        for word in sorted(headings)
        if (tags := headings[word] - {""})
    ]
    return "".join(["word\tpos\n", *rows]).encode()


def _keep(file: File, content: bytes) -> bool:
    """Put `content` in the cache as `file`, if it has that file's checksum."""
    if good := hashlib.sha256(content).hexdigest() == file.sha256:
        with replacing(writable("data") / file.path) as scratch:
            scratch.write_bytes(content)
    return good


def _copies(file: File) -> list[Path]:
    folders = filter(None, [os.environ.get("PARADIGMLIB_DATA"), cache_dir() / "data"])
    names = (file.path, f"{file.path}.gz")
    return [p for f in folders for name in names if (p := Path(f, name).expanduser()).is_file()]


def _absent(chosen: Iterable[File]) -> list[File]:
    return [file for file in chosen if not _copies(file)]


def _good_copy(file: File) -> Path | None:
    for path in _copies(file):
        opener = gzip.open if path.suffix == ".gz" else open
        with suppress(gzip.BadGzipFile, zlib.error, EOFError), opener(path, "rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() == file.sha256:
                return path
        if not path.is_relative_to(cache_dir() / "data"):  # the user's folder is never written to
            raise DataUnavailableError(
                f"{path}, under PARADIGMLIB_DATA, does not have the SHA-256 checksum "
                f"{file.sha256}. Replace it from {file.url}, or move it away."
            )
    return None


def _silence() -> Path:
    """The file that records that the network did not answer."""
    return writable("") / "network-unreachable"
