"""The network: downloads that are checked and retried, and a quick test of whether it is there."""

import multiprocessing
import os
import tarfile
import time
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter, Retry

from corpusio.drafts import draft_folder
from corpusio.progress import progress

with warnings.catch_warnings():  # in a notebook, pooch asks for widgets for a bar that we replace
    warnings.filterwarnings("ignore", "IProgress not found")
    import pooch

# urllib3 asks again after an answer that may pass; pooch, after a bad transfer or checksum.
_RETRIES = 2
_AFTER_REFUSAL = Retry(
    _RETRIES,
    connect=0,
    read=0,
    status_forcelist=[408, 429, *range(500, 600)],
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
)
_TIMEOUT = (5, 30)  # seconds to connect, and seconds of silence during a transfer
_PROBE_SECONDS = 4.0
_REMEMBER_SECONDS = 30 * 60  # longer than a run of the whole book at `quick`


class DataUnavailableError(OSError):
    """A data set is neither on this machine nor to be had from the network."""


def offline() -> bool:
    """Whether the user has forbidden downloads."""
    return os.environ.get("PARADIGMLIB_OFFLINE", "").lower() not in ("", "0", "false", "no")


def download(url: str, target: Path, sha256: str | None) -> Path:
    """Put `url` at `target`, whole and with the right checksum, or else leave nothing there."""
    pooch.get_logger().setLevel("WARNING")  # it would print paths into notebooks
    name = target.name
    store = pooch.Pooch(target.parent, "", {name: sha256}, {name: url}, retry_if_failed=_RETRIES)
    try:
        return Path(store.fetch(name, downloader=_transfer))
    except (requests.RequestException, ValueError) as error:
        causes = {
            requests.exceptions.ChunkedEncodingError: "the transfer was cut off",
            ValueError: f"what arrived did not have the SHA-256 checksum {sha256}",
        }
        cause = causes.get(type(error), f"the connection failed ({type(error).__name__})")
        raise _failure(url, cause) from None


@contextmanager
def archive(url: str, scratch: Path) -> Iterator[Iterator[tuple[str, tarfile.TarInfo, Any]]]:
    """Download a commit's archive, and lend its files: the path in the commit, header and stream.

    GitHub's archives have no stable bytes, so the caller checks what it takes from one.
    """
    with draft_folder(scratch) as draft:
        path = download(url, draft / "archive.tar.gz", None)
        try:
            with tarfile.open(path, "r|gz") as tar:
                yield ((m.name.partition("/")[2], m, tar.extractfile(m)) for m in tar if m.isfile())
        except (tarfile.TarError, zlib.error, EOFError, ValueError, KeyError) as error:
            raise _failure(url, f"what arrived is not the expected archive ({error})") from error


def reachable(url: str, note: Path) -> bool:
    """Whether `url` answers within seconds, if only to refuse.

    Silence is remembered in the file `note`, so that only one program waits.
    """
    if offline() or (note.exists() and time.time() - note.stat().st_mtime < _REMEMBER_SECONDS):
        return False
    try:
        with ThreadPool(1) as pool:  # looking up a host's name is not subject to requests' timeout
            pool.apply_async(requests.head, [url], {"timeout": _PROBE_SECONDS}).get(_PROBE_SECONDS)
    except (requests.RequestException, multiprocessing.TimeoutError):
        note.touch()
        return False
    return True


def _transfer(url: str, scratch: str, _pooch: Any) -> None:
    """One attempt. pooch makes another after any error of requests, but not after ours."""
    if offline():
        raise DataUnavailableError(
            f"{url} is not on this machine, and PARADIGMLIB_OFFLINE forbids downloads. "
            "Unset it, or point PARADIGMLIB_DATA at a folder that holds the data."
        )
    with requests.Session() as session, open(scratch, "wb") as out:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_AFTER_REFUSAL))
        response = session.get(url, stream=True, timeout=_TIMEOUT)
        if not response.ok:
            raise _failure(url, f"the server answered {response.status_code} ({response.reason})")
        blocks = response.iter_content(1_000_000)
        out.writelines(progress(blocks, desc=url.rpartition("/")[2][-40:], unit=" MB"))


def _failure(url: str, cause: str) -> DataUnavailableError:
    return DataUnavailableError(
        f"Could not download {url}: {cause}. Nothing of it was kept. Try again later, point "
        "PARADIGMLIB_DATA at a folder that holds the data, or run a chapter with data='sample'."
    )
