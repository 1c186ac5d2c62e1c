"""No test downloads a data set, draws on a screen or writes to the user's usual cache."""

import os
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from scipy.special import log_softmax

from paradigmlib.corpus import UNKNOWN, Corpus, Preprocessing, Vocabulary, read_corpus

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "repeatable",
    derandomize=True,
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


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


@pytest.fixture(scope="session")
def real_file():
    """Finds a file of the real data, plain as it is downloaded or gzipped, or skips the test."""

    def find(name):
        plain = Path(os.environ.get("PARADIGMLIB_DATA") or "absent", name).expanduser()
        found = [path for path in (plain, Path(f"{plain}.gz")) if path.is_file()]
        return found[0] if found else pytest.skip(f"needs {name} in $PARADIGMLIB_DATA")

    return find


@pytest.fixture
def write(tmp_path, tmp_path_factory, monkeypatch):
    """Write text or bytes under a name, and return the path. The test gets an empty cache."""
    monkeypatch.setenv("PARADIGMLIB_CACHE", str(tmp_path_factory.mktemp("cache")))

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Read content as a file, and return its sentences as strings."""

    def read(content, name="text.txt", **options):
        return [" ".join(words) for words in read_corpus(write(name, content), **options)]

    return read


def _vocabulary(n_words):
    words = [UNKNOWN, *(f"w{i}" for i in range(1, n_words + 1))]
    return Vocabulary(words, np.arange(len(words), 0, -1))


class BigramModel:
    """A user's model, with the bare protocol: a slot's row depends on the word before it."""

    def __init__(self, table):
        self.table = np.asarray(table, dtype=np.float32)
        self.vocabulary = _vocabulary(self.table.shape[1] - 1)
        self.preprocessing = Preprocessing()
        self.fingerprint = str(zlib.crc32(self.table.tobytes()))

    def log_probs(self, words):
        return self.table[[0, *self.vocabulary.encode(words)[:-1]]]

    def generate(self, n_sentences, seed, heat=1.0, group="text"):
        """Sentences drawn from the model itself, or from a flatter one if `heat` is above 1."""
        rng = np.random.default_rng(seed)
        columns = np.zeros((n_sentences, 7), dtype=int)
        for position in range(1, 7):
            rows = self.table[columns[:, position - 1]] / heat
            columns[:, position] = (rows + rng.gumbel(size=rows.shape)).argmax(axis=1)
        sentences = [
            [self.vocabulary[c] if c else "unheard" for c in row[1 : rng.integers(3, 8)]]
            for row in columns.tolist()
        ]
        return Corpus.from_sentences(sentences, groups=[group] * n_sentences)


@pytest.fixture(scope="session")
def bigram_model():
    """Makes a random model; `ties` rounds its scores so that many are equal."""

    def make(n_words=400, seed=0, ties=False):
        rng = np.random.default_rng(seed)
        size = n_words + 1
        logits = 1.5 * rng.normal(size=(size, size)) - np.log(np.r_[10, 1:size])
        table = log_softmax(logits, axis=1)
        return BigramModel(table.round() if ties else table)

    return make


@pytest.fixture(scope="session")
def constant_model():
    """Makes a model that gives every slot the same probabilities, the unknown token's first."""

    def make(probabilities):
        with np.errstate(divide="ignore"):
            return BigramModel(np.tile(np.log(probabilities), (len(probabilities), 1)))

    return make


@pytest.fixture(scope="session")
def bigram_sets(bigram_model):
    from paradigmlib import calibrate

    model = bigram_model()
    return calibrate(model, model.generate(300, seed=1), by=None)
