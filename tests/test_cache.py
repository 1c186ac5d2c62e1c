import importlib

import pandas as pd
import pytest

from paradigmlib import cache
from paradigmlib.profiles import get_profile


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARADIGMLIB_CACHE", str(tmp_path / "cache"))


def test_a_table_is_computed_once_for_each_key():
    calls = []

    def compute():
        calls.append(1)
        return pd.DataFrame({"word": ["nan", "null"], "count": [1, 2]})

    tables = [cache.cached_table("words", key, compute) for key in ("a", "a", "b")]
    assert len(calls) == 2
    assert tables[1]["word"].tolist() == ["nan", "null"]


def test_a_failed_build_leaves_nothing():
    def build(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.cached_folder("things", 1, build)
    assert not list((cache.cache_dir() / "things").iterdir())


def test_code_counts_towards_the_key_but_its_comments_do_not(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    sources = {
        "one": '"""A."""\nx = 1',
        "two": '"""B."""\nx = 1  # one',
        "three": '"""A."""\nx = 2',
    }
    for name, source in sources.items():
        (tmp_path / f"maker_{name}.py").write_text(source)
    importlib.invalidate_caches()
    one, two, three = (cache.cached_folder("x", 0, print, [f"maker_{name}"]) for name in sources)
    assert one == two != three


def test_a_misspelt_profile_lists_the_valid_ones():
    with pytest.raises(ValueError, match="quick, laptop, gpu, paper"):
        get_profile("labtop")
