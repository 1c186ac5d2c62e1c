"""The incremental construction: split categories, move words, and dissolve the least useful."""

import math
from dataclasses import dataclass

import numpy as np

from paradigmlib.partitions.learning._autonomy import Gauge
from paradigmlib.partitions.learning._objective import Assignment
from paradigmlib.partitions.learning._text import Ints

# Temperatures, in nats, of successive passes over the words.
_SPLITTING = (4.0, 2.0, 1.0, 0.0, 0.0)
_SETTLING = (2.0, 0.0)
_FINISHING = (3.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0)
_SURPLUS = 1.5
_CYCLES = 2
# A split is tried at least twice, and more often where the category or the vocabulary is small.
_WORDS_TRIED, _MOST_TRIES = 1000, 12
_PATIENCE = 3


@dataclass(frozen=True)
class Split:
    """A proposed split, by the most frequent words of each side, and its μ test."""

    left: Ints
    right: Ints
    information: float
    mutual_information: float
    accepted: bool


def capacity(n_categories: int) -> int:
    """How many categories the search may hold on the way to `n_categories`."""
    return min(math.ceil(_SURPLUS * n_categories), n_categories + 10)


class Search:
    """Grows a tree of categories from a single one.

    Attributes
    ----------
    paths
        For each category in use, the turns that lead to it from the root, such as "011".
    splits
        Every split that was put to the μ test, in order.
    """

    def __init__(
        self, state: Assignment, gauge: Gauge, mu: float | None, random: np.random.Generator
    ) -> None:
        self.state, self._gauge, self._mu, self._random = state, gauge, mu, random
        self.paths = {0: ""}
        self.splits: list[Split] = []

    def run(self, n_categories: int, moves: bool) -> None:
        """Reach `n_categories`, or as many as pass the test; without `moves`, by splits alone."""
        if not moves:
            self._grow(n_categories, settle=False)
            return
        best, best_rank = (self.state, self.paths), (0, -math.inf)
        for _ in range(_CYCLES):
            self._grow(self.state.capacity, settle=True)
            while len(self.paths) > n_categories:
                self._dissolve()
            self._settle(_FINISHING)
            rank = (len(self.paths), self.state.score())
            if rank > best_rank:
                best, best_rank = (self.state.copy(), dict(self.paths)), rank
        self.state, self.paths = best

    def _grow(self, limit: int, settle: bool) -> None:
        """In rounds, propose a split of each category and keep the best few that pass."""
        failures = 0
        while len(self.paths) < limit and failures < _PATIENCE:
            before = len(self.paths)
            goal = min(limit, before + max(1, before // 3))
            proposals = [self._propose(c) for c in self.paths if self.state.tallies.sizes[c] > 1]
            measured = self._gauge(self.state.labels)
            for _, category, leaving in sorted(proposals, key=lambda proposal: -proposal[0]):
                if len(self.paths) < goal:
                    measured = self._test(category, leaving, measured)
            failures = failures + 1 if len(self.paths) == before else 0
            if settle:
                self._settle(_SETTLING)

    def _propose(self, category: int) -> tuple[float, int, Ints]:
        """The best split that a few random starts find: its gain, and the words that leave."""
        words, sides = self.state.members(category), [category, self._unused()]
        best = (-math.inf, category, words[1:])
        most = max(_MOST_TRIES, _WORDS_TRIED // len(self.state.labels))
        for _ in range(int(np.clip(_WORDS_TRIED // len(words), 2, most))):
            trial = self.state.copy()
            leaving = self._random.permutation(words)[: len(words) // 2]
            gain = trial.move(leaving, sides[1:])
            for temperature in _SPLITTING:
                gain += trial.move(words, sides, self._noise(words, sides, temperature))
            if gain > best[0]:
                best = (gain, category, words[trial.labels[words] != trial.labels[words[0]]])
        return best

    def _test(self, category: int, leaving: Ints, measured: np.ndarray) -> np.ndarray:
        """Make the split if it passes the μ test. Return the measures of the outcome."""
        labels, new = self.state.labels.copy(), self._unused()
        labels[leaving] = new
        after = self._gauge(labels)
        gained, leaked = after - measured
        accepted = self._mu is None or bool(gained > 0 and leaked <= self._mu * gained)
        staying = np.flatnonzero(labels == category)
        self.splits.append(Split(staying[:5], leaving[:5], gained, leaked, accepted))
        if not accepted:
            return measured
        self.state.move(leaving, [new])
        path = self.paths[category]
        self.paths |= {category: path + "0", new: path + "1"}
        return after

    def _dissolve(self) -> None:
        """Share out the words of the category that is missed least, and prune its branch."""

        def without(state: Assignment, category: int) -> float:
            return state.move(state.members(category), [c for c in self.paths if c != category])

        category = max(self.paths, key=lambda c: without(self.state.copy(), c))
        without(self.state, category)
        parent = self.paths.pop(category)[:-1]
        for other, path in self.paths.items():
            if path.startswith(parent):
                self.paths[other] = parent + path[len(parent) + 1 :]
        self._settle((0.0,))

    def _settle(self, temperatures: tuple[float, ...]) -> None:
        words, targets = np.arange(len(self.state.labels)), list(self.paths)
        for temperature in temperatures:
            self.state.move(words, targets, self._noise(words, targets, temperature))

    def _noise(self, words: Ints, targets: list[int], temperature: float) -> np.ndarray | None:
        """Gumbel noise, which turns taking the best category into drawing one."""
        if not temperature:
            return None
        return self._random.gumbel(scale=temperature, size=(len(words), len(targets)))

    def _unused(self) -> int:
        return min(set(range(self.state.capacity)) - set(self.paths))
