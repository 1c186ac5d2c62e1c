"""Information and mutual information: speed against dit, and memory on a million tokens.

dit alone holds a dense table of words cubed, and projects only hard partitions. A second baseline
has neither limit: it projects the observed 3-grams with dictionaries, skipping zero shares, and
hands dit the table of categories.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Result, best_time, peak_memory
from paradigmlib import Language, Partition, datasets, information, mutual_information

Outcome = tuple[str, ...]
Shares = dict[str, list[tuple[Outcome, float]]]  # each word's (tag, topic) pairs, with its shares
Projection = Callable[[Counter[Outcome], Shares], Any]
_DENSE_CELLS = 10**9  # 8 GB of float64


def run(small: bool) -> list[Result]:
    import dit  # noqa: F401  (seconds to import, which must not be timed)

    treebank = datasets.treebank("english")
    syntax = Partition.by_tag(treebank)
    topics = Partition.by_group(treebank, np.arange(len(treebank)) * 3 // len(treebank))
    text = [word for sentence in treebank for word in sentence]
    limit = 1 if small else 60
    return [
        _race("dit alone", _dit_alone, text, syntax.hard(), topics.hard(), limit, growth=1.15),
        _race("a plain projection and dit", _plain, text, syntax, topics, limit, growth=12),
        _memory(small),
    ]


def _ours(tokens: list[str], syntax: Partition, topics: Partition) -> tuple[float, float]:
    language = Language.from_ngrams([tokens], 3)
    return information(language, syntax), mutual_information(language, syntax, topics)


def _dit_alone(trigrams: Counter[Outcome], shares: Shares) -> Any:
    import dit

    words = dit.Distribution(list(trigrams), [n / trigrams.total() for n in trigrams.values()])
    return dit.modify_outcomes(words, lambda gram: sum((shares[word][0][0] for word in gram), ()))


def _plain(trigrams: Counter[Outcome], shares: Shares) -> Any:
    import dit

    joint: dict[Outcome, float] = defaultdict(float)
    total = trigrams.total()
    for (a, b, c), count in trigrams.items():
        for first, p in shares[a]:
            for second, q in shares[b]:
                start, weight = first + second, p * q * count / total
                for third, r in shares[c]:
                    joint[start + third] += weight * r
    return dit.Distribution(list(joint), list(joint.values()))


def _theirs(tokens: list[str], project: Projection, shares: Shares) -> tuple[float, float]:
    """The same two numbers from dit, given a way to its table of tags and topics."""
    import dit

    table = project(Counter(zip(tokens, tokens[1:], tokens[2:], strict=False)), shares)
    tags, topics = [0, 2, 4], [1, 3, 5]
    pooled: dict[Outcome, float] = defaultdict(float)
    for position in tags:
        for outcome, p in table.marginal([position]).zipped():
            pooled[outcome] += p / 3
    chance = 3 * dit.shannon.entropy(dit.Distribution(dict(pooled)))
    return (
        math.log(2) * (chance - dit.shannon.entropy(table, tags)),
        math.log(2) * dit.shannon.mutual_information(table, tags, topics),
    )


def _race(
    name: str,
    project: Projection,
    text: list[str],
    syntax: Partition,
    topics: Partition,
    limit: float,
    growth: float,
) -> Result:
    """Compare on ever more text, until the baseline nears `limit` seconds or its memory limit."""
    shares: Shares = defaultdict(list)
    for category, members in (syntax * topics).groups.items():
        for word, share in members.items():
            shares[word].append((tuple(category.split("·")), share))

    size = 100
    seconds, expected = best_time(partial(_theirs, text[:size], project, shares), 1)
    while seconds < 0.6 * limit and size < len(text):
        larger = min(len(text), int(size * min(growth, 0.95 * limit / seconds)))
        if project is _dit_alone and len(set(text[:larger])) ** 3 > _DENSE_CELLS:
            break
        taken, outcome = best_time(partial(_theirs, text[:larger], project, shares), 1)
        if taken > limit:
            break
        size, seconds, expected = larger, taken, outcome

    ours, found = best_time(partial(_ours, text[:size], syntax, topics))
    np.testing.assert_allclose(found, expected, atol=1e-4)
    return Result(
        f"Information and mutual information, against {name}",
        seconds / ours,
        "times",
        at_least=100,
        detail=f"{size:,} tokens and {len(set(text[:size])):,} words of EWT, in "
        f"{'hard' if syntax.is_hard else 'soft'} tags × 3 parts of the text: "
        f"{ours:.3f} s against {seconds:.1f} s.",
    )


def _wholly_soft(profile: str, tokens: int) -> tuple[int, int, float]:
    """The costliest case: every word has a share in every category."""
    corpus = datasets.book_corpus(profile, "real")
    corpus = corpus.sample(math.ceil(1.03 * len(corpus) * tokens / corpus.n_tokens), seed=0)
    began = time.perf_counter()
    language = Language.from_ngrams(corpus, 3)
    words, rng = language.vocabulary, np.random.default_rng(0)
    syntax, topics = (
        Partition(pd.DataFrame(rng.dirichlet(np.ones(k), len(words)), words)) for k in (17, 3)
    )
    information(language, syntax)
    mutual_information(language, syntax, topics)
    return corpus.n_tokens, len(words), time.perf_counter() - began


def _memory(small: bool) -> Result:
    profile, wanted = ("quick", 20_000) if small else ("laptop", 1_000_000)
    datasets.book_corpus(profile, "real")  # fills the cache outside the measured process
    peak, (tokens, words, seconds) = peak_memory(_wholly_soft, profile, wanted)
    return Result(
        "Peak memory of information and mutual information, 17 × 3 soft categories",
        peak,
        "GB",
        at_most=2,
        detail=f"3-grams of {tokens:,} tokens and {words:,} words, in {seconds:.1f} s.",
    )
