"""Results that chapters share, keyed by their data, their settings and the code that made them.

Everything here can be deleted at any time: it is computed again on a miss.
"""

import ast
import hashlib
import inspect
import json
import os
import shutil
import tempfile
import textwrap
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["cache_dir", "cached_folder", "cached_table", "set_cache_dir"]


def cache_dir() -> Path:
    """The cache folder: `$PARADIGMLIB_CACHE`, or else the system's usual place."""
    chosen = os.environ.get("PARADIGMLIB_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("paradigmlib")


def set_cache_dir(path: str | os.PathLike[str] | None) -> None:
    """Move the cache, for this process and those it starts. None changes nothing."""
    if path:
        os.environ["PARADIGMLIB_CACHE"] = str(Path(path).expanduser().resolve())


def cached_folder(
    name: str, key: Any, build: Callable[[Path], object], code: Iterable[Any] = ()
) -> Path:
    """Return the folder that `build` fills, calling it only on a miss.

    Parameters
    ----------
    name
        The kind of result, which names a subfolder of the cache.
    key
        Plain data that identifies the inputs and settings.
    build
        Writes its files into the empty folder it is given. If it fails, nothing is kept.
    code
        Functions, modules, packages or dotted module names. A change in their code, though not
        in their comments or docstrings, is a miss.
    """
    folder = cache_dir() / name / _digest(key, code)
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=folder.parent))
    try:
        build(scratch)
        try:
            scratch.rename(folder)
        except OSError:
            if not folder.is_dir():  # if it is there, another process finished first
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return folder


def cached_table(
    name: str, key: Any, compute: Callable[[], "pd.DataFrame"], code: Iterable[Any] = ()
) -> "pd.DataFrame":
    """Return the table that `compute` gives, calling it only on a miss. See `cached_folder`."""
    import pandas as pd

    folder = cached_folder(name, key, lambda to: compute().to_parquet(to / "table.parquet"), code)
    return pd.read_parquet(folder / "table.parquet")


def _digest(key: Any, code: Iterable[Any] = ()) -> str:
    described = json.dumps([key, [_code_digest(part) for part in code]], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:20]


@cache
def _code_digest(part: Any) -> str:
    if isinstance(part, str) or inspect.ismodule(part):
        spec = find_spec(part) if isinstance(part, str) else part.__spec__
        if spec is None or spec.origin is None:
            raise ValueError(f"Cannot find the source of the module {part!r}.")
        origin = Path(spec.origin)
        files = sorted(origin.parent.rglob("*.py")) if spec.submodule_search_locations else [origin]
        sources = [file.read_text(encoding="utf-8") for file in files]
    else:
        sources = [textwrap.dedent(inspect.getsource(part))]
    return hashlib.sha256("\n".join(map(_bare_code, sources)).encode()).hexdigest()


def _bare_code(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body[0] = ast.Pass()
    return ast.unparse(tree)
