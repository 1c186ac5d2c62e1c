"""Information and mutual information: speed against dit, and memory on a million tokens.

dit has no sparse projection, and a dense table of words cubed fits in memory only for a few
hundred words. So its side projects the observed 3-grams with dictionaries, skipping zero shares,
and hands dit the table of categories. The detail says how much of the time is dit's own.
"""

import math
import time
from collections import Counter, defaultdict
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import Result, best_time, peak_memory
from paradigmlib import Language, Partition, datasets, information, mutual_information


def run(small: bool) -> list[Result]:
    return [_against_dit(small), _memory(small)]


def _ours(tokens: list[str], syntax: Partition, topics: Partition) -> tuple[float, float]:
    language = Language.from_ngrams([tokens], 3)
    return information(language, syntax), mutual_information(language, syntax, topics)


def _theirs(
    tokens: list[str], shares: dict[str, list[tuple[tuple[str, str], float]]]
) -> tuple[tuple[float, float], float]:
    """The same two numbers, and the seconds spent inside dit."""
    import dit

    joint: dict[tuple[str, ...], float] = defaultdict(float)
    for (a, b, c), count in Counter(zip(tokens, tokens[1:], tokens[2:], strict=False)).items():
        for first, p in shares[a]:
            for second, q in shares[b]:
                start, weight = first + second, p * q * count / (len(tokens) - 2)
                for third, r in shares[c]:
                    joint[start + third] += weight * r

    began = time.perf_counter()
    table = dit.Distribution(list(joint), list(joint.values()))
    tags, topics = [0, 2, 4], [1, 3, 5]
    pooled: dict[tuple[str, ...], float] = defaultdict(float)
    for position in tags:
        for outcome, p in table.marginal([position]).zipped():
            pooled[outcome] += p / 3
    chance = 3 * dit.shannon.entropy(dit.Distribution(dict(pooled)))
    bits = (
        chance - dit.shannon.entropy(table, tags),
        dit.shannon.mutual_information(table, tags, topics),
    )
    return (bits[0] * math.log(2), bits[1] * math.log(2)), time.perf_counter() - began


def _against_dit(small: bool) -> Result:
    import dit  # noqa: F401  (seconds to import, which must not be timed)

    treebank = datasets.treebank("english")
    syntax = Partition.by_tag(treebank)
    topics = Partition.by_group(treebank, np.arange(len(treebank)) * 3 // len(treebank))
    shares = defaultdict(list)
    for name, members in (syntax * topics).groups.items():
        for word, share in members.items():
            shares[word].append((tuple(name.split("·")), share))
    text = [word for sentence in treebank for word in sentence]

    # Time grows about as the text does, so each run predicts the size of the next.
    size, limit = 100, 2 if small else 60
    seconds, (expected, inside) = best_time(partial(_theirs, text[:size], shares), 1)
    while seconds < 0.6 * limit and size < len(text):
        larger = min(len(text), int(size * min(12, 0.95 * limit / seconds)))
        taken, outcome = best_time(partial(_theirs, text[:larger], shares), 1)
        if taken > limit:
            break
        size, seconds, (expected, inside) = larger, taken, outcome

    ours, found = best_time(partial(_ours, text[:size], syntax, topics))
    np.testing.assert_allclose(found, expected, atol=1e-4)
    return Result(
        "Information and mutual information, against a plain projection and dit",
        seconds / ours,
        "times",
        at_least=100,
        detail=f"{size:,} tokens of EWT, {len(syntax.categories)} tags × 3 parts of the text: "
        f"{ours:.3f} s against {seconds:.1f} s, of which {inside:.1f} s is inside dit.",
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
