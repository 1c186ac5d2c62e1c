"""Results that chapters share, keyed by their data, their settings and the code that made them.

Everything here can be deleted at any time: what is missing or damaged is computed again.
"""

import ast
import hashlib
import inspect
import json
import os
import shutil
import tempfile
import textwrap
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import platformdirs

from corpusio.drafts import checksum, checksums, draft_folder, place, replacing

if TYPE_CHECKING:
    import pandas as pd

_CONTENTS = ".checksums.json"


def cache_dir() -> Path:
    """The cache folder: `$PARADIGMLIB_CACHE`, or else the system's usual place."""
    chosen = os.environ.get("PARADIGMLIB_CACHE")
    return place(chosen) if chosen else platformdirs.user_cache_path("paradigmlib")


def set_cache_dir(path: str | os.PathLike[str] | None) -> None:
    """Move the cache, for this process and those it starts. None changes nothing."""
    if path:
        os.environ["PARADIGMLIB_CACHE"] = str(place(path).resolve())


def writable(name: str) -> Path:
    """A subfolder of the cache or, if that is read-only, one that lasts for this process."""
    with suppress(OSError), draft_folder(cache_dir() / name):
        return cache_dir() / name
    (folder := Path(_stand_in(cache_dir()).name, name)).mkdir(parents=True, exist_ok=True)
    return folder


def cached_folder(
    name: str, key: Any, build: Callable[[Path], object], code: Iterable[Any] = ()
) -> Path:
    """Return the folder that `build` fills, calling it only on a miss.

    Parameters
    ----------
    name
        The kind of result, which names a subfolder of the cache.
    key
        Plain data that identifies the inputs and settings. A corpus, a model or anything else
        with a `fingerprint` stands for that.
    build
        Writes its files into the empty folder it is given. If it fails, nothing is kept.
    code
        Functions, modules, packages or dotted module names. A change in their code, though not
        in their comments or docstrings, is a miss. The name of an installed library, such as
        "nltk", stands for its version.
    """
    entry = digest(key, code)
    if _is_whole(folder := cache_dir() / name / entry):
        return folder
    if _is_whole(folder := writable(name) / entry):
        return folder
    with draft_folder(folder.parent) as draft:
        build(draft)
        (draft / _CONTENTS).write_text(json.dumps(checksums(draft)), encoding="utf-8")
        if folder.exists() and not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
        try:
            draft.rename(folder)
        except OSError:
            if not _is_whole(folder):  # if it is, another process finished first
                raise
    return folder


def cached_table(
    name: str, key: Any, compute: Callable[[], "pd.DataFrame"], code: Iterable[Any] = ()
) -> "pd.DataFrame":
    """Return the table that `compute` gives, calling it only on a miss. See `cached_folder`."""
    import pandas as pd

    folder = cached_folder(name, key, lambda to: compute().to_parquet(to / "table.parquet"), code)
    return pd.read_parquet(folder / "table.parquet")


def export(path: str | os.PathLike[str], content: bytes) -> None:
    """Write a file that the user may go on to correct, and which must then never be replaced.

    The cache notes the checksum of each export. Only a file that still has one of those, or that is
    empty, is written over.
    """
    target, exported = Path(path).expanduser(), writable("exported")
    (exported / hashlib.sha256(content).hexdigest()).touch()
    if target.is_file() and target.stat().st_size and not (exported / checksum(target)).exists():
        raise FileExistsError(
            f"{target} exists, and has been changed since paradigmlib wrote it, or comes from "
            "elsewhere. It is left as it is. Choose another name, or delete it first."
        )
    with replacing(target) as scratch:
        scratch.write_bytes(content)


def digest(key: Any, code: Iterable[Any] = ()) -> str:
    """The name of the entry that `cached_folder` keeps for this key and code."""
    described = json.dumps([key, list(map(_code_digest, code))], sort_keys=True, default=_meaning)
    return hashlib.sha256(described.encode()).hexdigest()[:24]


def _meaning(value: Any) -> Any:
    """What identifies an object or a NumPy value, whatever its type."""
    if hasattr(value, "fingerprint"):
        return value.fingerprint
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be part of a cache key. Give plain data.")


def _is_whole(folder: Path) -> bool:
    try:
        recorded = json.loads((folder / _CONTENTS).read_bytes())
        return recorded.items() <= checksums(folder).items()
    except (OSError, ValueError):
        return False


@cache
def _stand_in(root: Path) -> tempfile.TemporaryDirectory[str]:
    warnings.warn(
        f"The cache {root} cannot be written to, so new results will not be kept. "
        "Set PARADIGMLIB_CACHE to another folder.",
        stacklevel=1,
    )
    return tempfile.TemporaryDirectory(prefix="paradigmlib-", ignore_cleanup_errors=True)


@cache
def _code_digest(part: Any) -> str:
    if isinstance(part, str) and part != __package__:
        with suppress(PackageNotFoundError):
            return version(part)
    if isinstance(part, str) or inspect.ismodule(part):
        spec = find_spec(part) if isinstance(part, str) else part.__spec__
        if spec is None or spec.origin is None:
            raise ValueError(f"Cannot find the source of the module {part!r}.")
        origin = Path(spec.origin)
        files = sorted(origin.parent.rglob("*.py")) if spec.submodule_search_locations else [origin]
        sources = [file.read_text(encoding="utf-8") for file in files]
    else:
        try:
            sources = [textwrap.dedent(inspect.getsource(part))]
        except OSError:  # typed at a prompt: its results cannot be known again in another run
            return uuid4().hex
    return hashlib.sha256("\n".join(map(_bare_code, sources)).encode()).hexdigest()


def _bare_code(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body[0] = ast.Pass()
    return ast.unparse(tree)
