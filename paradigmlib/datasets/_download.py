"""The network: downloads that are checked and retried, and a quick test of whether it is there."""

import logging
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paradigmlib.cache import cache_dir

_ATTEMPTS = 3
_PAUSE = 1.0  # seconds before the second attempt; the third waits twice as long
_TIMEOUT = (5, 30)  # seconds to connect, and seconds of silence during a transfer
_PROBE_SECONDS = 4.0
_REMEMBER_SECONDS = 30 * 60  # longer than a run of the whole book at `quick`


class DataUnavailableError(OSError):
    """A data set is neither on this machine nor to be had from the network."""


def offline() -> bool:
    """Whether the user has forbidden downloads."""
    return os.environ.get("PARADIGMLIB_OFFLINE", "").lower() not in ("", "0", "false", "no")


def download(
    url: str, target: Path, sha256: str | None, advance: Callable[[int], object] | None = None
) -> Path:
    """Put `url` at `target`, whole and with the right checksum, or else leave nothing there.

    `advance` is told of each block of bytes, and of minus their sum when an attempt fails.
    """
    if offline():
        raise DataUnavailableError(
            f"{target.name} is not on this machine, and PARADIGMLIB_OFFLINE forbids downloads. "
            "Unset it, or point PARADIGMLIB_DATA at a folder that holds the data."
        )
    import pooch
    import requests

    received = 0

    def transfer(address: str, scratch: str, _pooch: Any) -> None:
        nonlocal received
        with requests.get(address, stream=True, timeout=_TIMEOUT) as response:
            response.raise_for_status()
            with open(scratch, "wb") as out:
                for block in response.iter_content(1 << 16):
                    received += out.write(block)
                    if advance:
                        advance(len(block))

    pooch.get_logger().setLevel(logging.WARNING)  # it would print paths into notebooks
    for attempt in range(_ATTEMPTS):
        time.sleep(_PAUSE * attempt)
        try:
            pooch.retrieve(url, sha256, fname=target.name, path=target.parent, downloader=transfer)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 500
            cause = f"the server answered {status}"
            if status < 500 and status not in (408, 429):
                break
        except requests.exceptions.ChunkedEncodingError:
            cause = "the transfer was cut off"
        except requests.RequestException as error:
            cause = f"the connection failed ({type(error).__name__})"
        except ValueError:
            cause = f"what arrived did not have the SHA-256 checksum {sha256}"
        else:
            _failure_note().unlink(missing_ok=True)
            return target
        if advance:
            advance(-received)
        received = 0
    raise DataUnavailableError(
        f"Could not download {url} in {attempt + 1} attempt{'s' if attempt else ''}: {cause}. "
        f"Nothing of it was kept. Try again later, or fetch it yourself and put it at {target}."
    )


def reachable(url: str) -> bool:
    """Whether `url` answers within seconds. A failure is remembered, so only one chapter waits."""
    note = _failure_note()
    if offline() or (note.exists() and time.time() - note.stat().st_mtime < _REMEMBER_SECONDS):
        return False
    import requests

    answers: list[bool] = []

    def probe() -> None:
        try:
            answers.append(requests.head(url, timeout=_PROBE_SECONDS, allow_redirects=True).ok)
        except requests.RequestException:
            answers.append(False)

    # In a thread, because looking up a host's name is not subject to the timeout.
    thread = threading.Thread(target=probe, daemon=True)
    thread.start()
    thread.join(_PROBE_SECONDS)
    if any(answers):
        return True
    note.parent.mkdir(parents=True, exist_ok=True)
    note.touch()
    return False


def _failure_note() -> Path:
    return cache_dir() / "network-unreachable"
