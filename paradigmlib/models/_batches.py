"""Training batches. Each is a function of the seed and its number alone, so a run can resume."""

from typing import NamedTuple

import numpy as np

from paradigmlib.corpus import Corpus, Vocabulary
from paradigmlib.models._settings import MAX_LENGTH, Settings


class Batch(NamedTuple):
    words: np.ndarray  # the sentences' vocabulary columns, end to end
    lengths: np.ndarray
    random: np.random.Generator  # for whatever this step draws


class Batches:
    """All the batches of a run, read on demand from the corpus's token array."""

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, settings: Settings) -> None:
        usable = np.asarray(corpus.lengths) >= 2  # a word alone has no context
        self._starts = corpus.starts[usable]
        self._lengths = np.minimum(corpus.lengths[usable], MAX_LENGTH).astype(np.int64)
        self._tokens = np.asarray(corpus.tokens)
        self._columns = np.asarray(vocabulary.columns(corpus), dtype=np.int64)
        self._settings = settings
        self._per_epoch = -(-len(self._starts) // settings.batch_size)
        self._epoch, self._order = -1, np.arange(0)
        self.n_tokens = int(self._lengths.sum()) * settings.epochs

    def __len__(self) -> int:
        return self._per_epoch * self._settings.epochs

    def __getitem__(self, step: int) -> Batch:
        seed, size = self._settings.seed, self._settings.batch_size
        epoch, index = divmod(step, self._per_epoch)
        if epoch != self._epoch:
            shuffler = np.random.default_rng([seed, 0, epoch])
            self._epoch, self._order = epoch, shuffler.permutation(len(self._starts))
        chosen = self._order[index * size : (index + 1) * size]
        lengths = self._lengths[chosen]
        shift = np.repeat(self._starts[chosen] - (np.cumsum(lengths) - lengths), lengths)
        words = self._columns[self._tokens[np.arange(len(shift)) + shift]]
        return Batch(words, lengths, np.random.default_rng([seed, 1, step]))
