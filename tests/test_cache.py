import errno
import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paradigmlib import Corpus, cache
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


def write_words(folder):
    (folder / "words.txt").write_text("cats eat rats")


DAMAGE = {
    "truncated": lambda folder: (folder / "words.txt").write_text("cats"),
    "zeroed": lambda folder: (folder / "words.txt").write_bytes(b"cats e" + bytes(7)),
    "file missing": lambda folder: (folder / "words.txt").unlink(),
    "emptied": lambda folder: [file.unlink() for file in folder.iterdir()],
    "all truncated": lambda folder: [file.write_text("") for file in folder.iterdir()],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_computed_again(damage):
    DAMAGE[damage](cache.cached_folder("things", 1, write_words))
    folder = cache.cached_folder("things", 1, write_words)
    assert (folder / "words.txt").read_text() == "cats eat rats"
    assert cache.cached_folder("things", 1, pytest.fail) == folder


def test_a_file_that_a_file_manager_adds_is_no_damage():
    folder = cache.cached_folder("things", 1, write_words)
    (folder / "Thumbs.db").touch()
    assert cache.cached_folder("things", 1, pytest.fail) == folder


def test_a_read_only_cache_gives_what_it_has_and_the_rest_is_computed(monkeypatch):
    kept = cache.cached_folder("things", 1, write_words)
    mkdir = Path.mkdir

    def refuse(path, *args, **options):  # permissions would not stop root
        if path.is_relative_to(cache.cache_dir()):
            raise OSError(errno.EROFS, "Read-only file system")
        mkdir(path, *args, **options)

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert cache.cached_folder("things", 1, pytest.fail) == kept
    with pytest.warns(UserWarning, match="cannot be written to.*PARADIGMLIB_CACHE"):
        folder = cache.cached_folder("things", 2, write_words)
    assert (folder / "words.txt").read_text() == "cats eat rats"
    assert cache.cached_folder("things", 2, pytest.fail) == folder


def test_the_process_that_finishes_second_takes_the_first_ones_entry():
    def build(folder):
        cache.cached_folder("things", 1, write_words)
        (folder / "words.txt").write_text("too late")

    assert (cache.cached_folder("things", 1, build) / "words.txt").read_text() == "cats eat rats"


def test_a_key_follows_what_its_parts_mean():
    first, second = (Corpus.from_sentences([["cats", "eat"]]) for _ in range(2))
    typed = cache.digest([first, {"seed": np.int64(1), "sizes": np.array([2, 3])}])
    assert typed == cache.digest((second, {"sizes": (2, 3), "seed": 1}))
    assert typed != cache.digest((second, {"sizes": (2, 3), "seed": 2}))
    with pytest.raises(TypeError, match="cache key"):
        cache.digest(object())


def test_a_library_counts_by_its_version(monkeypatch):
    monkeypatch.setattr(cache, "_code_digest", cache._code_digest.__wrapped__)
    before = cache.digest(0, ["nltk"])
    monkeypatch.setattr(cache, "version", lambda name: "3.9.1")
    assert cache.digest(0, ["nltk"]) != before


def test_a_function_with_no_source_is_never_taken_for_another():
    first, second = (eval(f"lambda: {n}") for n in (1, 2))
    assert (
        cache.digest("key", [first])
        == cache.digest("key", [first])
        != cache.digest("key", [second])
    )
