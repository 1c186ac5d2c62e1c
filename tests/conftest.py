"""No test downloads a data set, draws on a screen or writes to the user's usual cache."""

import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _sandbox(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        cache = os.environ.get("PARADIGMLIB_CACHE") or str(tmp_path_factory.mktemp("cache"))
        patch.setenv("PARADIGMLIB_CACHE", cache)
        patch.setenv("PARADIGMLIB_OFFLINE", "1")
        patch.setenv("PARADIGMLIB_PROGRESS", "0")
        patch.setenv("MPLBACKEND", "Agg")
        yield


@pytest.fixture(autouse=True)
def _same_cache_afterwards(monkeypatch):
    """Undo a test's call of `set_cache_dir`."""
    monkeypatch.setenv("PARADIGMLIB_CACHE", os.environ["PARADIGMLIB_CACHE"])
