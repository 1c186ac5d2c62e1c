"""The paper's toy corpus, random languages, and the definitions written out literally."""

import itertools
import math
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from paradigmlib.partitions import Language, Partition

FOUR = ["cats eat rats", "rats fear cats", "mathematicians prove theorems", "doctors heal wounds"]
FIVE = [*FOUR, "doctors heal fear"]


@pytest.fixture(scope="session")
def four():
    return Language.from_sentences(FOUR)


@pytest.fixture(scope="session")
def five():
    return Language.from_sentences(FIVE)


@pytest.fixture(scope="session")
def named(five):
    words = {word[0]: word for word in five.vocabulary}

    def by_initials(**groups):  # a capital is half a word
        return Partition.from_groups(
            {
                name: {words[x.lower()]: 0.5 if x.isupper() else 1 for x in letters}
                for name, letters in groups.items()
            }
        )

    return {
        "P_nul": Partition.null(five.vocabulary),
        "P1": by_initials(Animals="cref", Science="mpt", Medicine="dhw"),
        "P2": by_initials(Noun="crmtdw", Verb="efph"),
        "P3": by_initials(Subject="md", Object="tw", Either="cr", Verb="efph"),
        "P_A": by_initials(a="cerF", b="mpt", c="dhwF"),
        "P_B": by_initials(a="cerfdhw", b="mpt"),
        "P_C": by_initials(a="crmtdwF", b="ephF"),
        "P_D": by_initials(a="crmtdw", b="eph", c="f"),
        "P_sent": Partition.by_sentence(FIVE),
        "P_posi": Partition.by_position(FIVE),
        "P_tot": Partition.total(five.vocabulary),
    }


@pytest.fixture(params=range(24))
def case(request):
    """A random language of 2- to 4-grams and two partitions, from hard to wholly soft."""
    rng = np.random.default_rng(request.param)
    words = list("abcde"[: rng.integers(2, 6)])
    n = 2 + request.param % 3
    sentences = list(dict.fromkeys(tuple(rng.choice(words, n).tolist()) for _ in range(14)))
    probabilities = dict(zip(sentences, rng.dirichlet(np.ones(len(sentences))), strict=True))

    def partition():
        table = rng.random((len(words), rng.integers(2, 4)))
        table[table < np.minimum(rng.choice([0, 0.5, 1]), table.max(axis=1, keepdims=True))] = 0
        return Partition.from_counts(pd.DataFrame(table, index=words))

    return SimpleNamespace(
        probabilities=probabilities,
        language=Language.from_probabilities(probabilities),
        first=partition(),
        second=partition(),
    )


class Literal:
    """Each definition as a loop over a dictionary from sequences to probabilities."""

    @staticmethod
    def project(language, *partitions):
        """With several partitions, a pattern holds a tuple of categories for each word."""
        rows = [partition.table.to_dict("index") for partition in partitions]
        result = defaultdict(float)
        for sentence, p in language.items():
            options = [
                [
                    (names if len(rows) > 1 else names[0], share)
                    for names in itertools.product(*(row[word] for row in rows))
                    if (share := math.prod(r[word][c] for r, c in zip(rows, names, strict=True)))
                ]
                for word in sentence
            ]
            for choice in itertools.product(*options):
                result[tuple(c for c, _ in choice)] += p * math.prod(s for _, s in choice)
        return dict(result)

    @staticmethod
    def shuffled(language):
        result = defaultdict(float)
        for sentence, p in language.items():
            for order in itertools.permutations(sentence):
                result[order] += p / math.factorial(len(sentence))
        return dict(result)

    @staticmethod
    def unigram(language):
        frequency = defaultdict(float)
        for sentence, p in language.items():
            for word in sentence:
                frequency[word] += p / len(sentence)
        sequences = itertools.product(frequency, repeat=len(sentence))
        return {s: math.prod(frequency[word] for word in s) for s in sequences}

    @staticmethod
    def entropy(language):
        return -sum(p * math.log(p) for p in language.values())


@pytest.fixture(scope="session")
def literal():
    return Literal
