"""What fills the blank of a frame, such as "a * of ___", and how groups differ in their words."""

import warnings
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
import scipy  # which loads each of its parts when it is first used
from numpy.typing import ArrayLike

from paradigmlib._checks import require_choice, require_type, require_whole
from paradigmlib.corpus.patterns import Item, explain_absence, find, item, parse
from paradigmlib.corpus.sentences import Corpus

LEAST_DOCUMENTS = 5
MOST_ROWS = 1_000_000  # a larger comparison has no rows for the words that a group lacks


def fillers(
    corpus: Corpus, frame: str | Sequence[str], *, by: str | None = None, at_least: int = 0
) -> pd.DataFrame:
    """Count the words that a corpus attests in the blank of a frame.

    Parameters
    ----------
    frame
        Words around one blank, matched anywhere within a sentence. ``*`` is any one word,
        ``open*`` or ``*ing`` any word of that shape, and ``a|an`` either word. In a corpus with
        tags, ``[VERB]`` is any word with that tag, and ``___[ADJ]`` a blank that has one.
    by
        "group" compares each of `corpus.groups` with all the others.
    at_least
        If the frame occurs less often, as whole sentences mostly do, use the rarest part of it that
        occurs this often, with up to three words on each side of the blank. Failing that, use the
        commonest part.

    Returns
    -------
    pandas.DataFrame
        `word`, `count`, `log_dice` and `log_likelihood`, the commonest first. logDice (Rychlý,
        2008) is 14 for a word and a frame that never occur apart, and 1 less for each halving of
        their overlap. The log-likelihood ratio, G², sets the word's share of the blanks against
        its share of all other tokens, and is large whether it is drawn to the frame or avoids it.
        `attrs["frame"]` has the words that were sought, and `attrs["occurrences"]` counts them.

        By group, there is a row for each word in each `group` that has the frame, with those
        measures within the group, and the columns that `keywords` adds.

    Examples
    --------
    >>> corpus = Corpus.from_sentences([["old", "cats", "eat", "rats"], ["dogs", "eat", "rats"]])
    >>> fillers(corpus, "* eat|fear ___").round(1).to_numpy().tolist()
    [['rats', 2, 14.0, 8.4]]
    """
    require_type(Corpus, corpus)
    require_choice("grouping", by, [None, "group"])
    require_whole(0, at_least=at_least)
    items, slot = parse(corpus, frame)
    if at_least and len(items) > 1 and len(find(corpus, items, slot)[0]) < at_least:
        items, slot = _shortened(corpus, items, slot, at_least)
    sentences, positions = find(corpus, items, slot)
    if not len(sentences):
        explain_absence(corpus, items)
    found = corpus.tokens[corpus.starts[sentences] + positions]
    if by is None:
        codes, counts = np.unique(found, return_counts=True)
        table = _associated(pd.DataFrame({"word": codes, "count": counts}), corpus)
        table = _spelt(table, corpus).sort_values(
            ["count", "log_dice", "word"], ascending=[False, False, True], ignore_index=True
        )
    else:
        table, labels = _compared(corpus, sentences, found), corpus._columns["groups"].codes
        parts = [_associated(t, corpus.select(labels == g)) for g, t in table.groupby("group")]
        table = _in_order(pd.concat(parts or [_associated(table, corpus)]), corpus)
    table.attrs = {"frame": [each.text for each in items], "occurrences": len(found)}
    return table


def keywords(corpus: Corpus) -> pd.DataFrame:
    """Compare each group's use of each word with the other groups', with the document as the unit.

    Returns
    -------
    pandas.DataFrame
        A row for each `word` in each `group`, the commonest word first: its `count`; the usual
        `log_likelihood` ratio of keyness, which takes tokens as independent and so is no test; the
        `documents` that have it; its `share` of the group's words; `log_ratio`, log2 of that share
        over the other groups', with 0.5 added to each count; `p`, from a t-test over documents;
        and `p_adjusted`, by Benjamini and Hochberg's method over the words that five documents
        have, or a quarter of them; for other words it is 1. One document cannot show how documents
        vary, so a group of one has no `p`. Past a million rows, those with no count are left out.
    """
    require_type(Corpus, corpus)
    sentences, positions = find(corpus, [item(corpus, "*")], 0)
    table = _compared(corpus, sentences, corpus.tokens[corpus.starts[sentences] + positions])
    word, group = (table.groupby(key)["count"].transform("sum") for key in ("word", "group"))
    table.insert(3, "log_likelihood", _log_likelihood(table["count"], group, word, len(sentences)))
    return _in_order(table, corpus)


def _shortened(corpus: Corpus, items: list[Item], slot: int, least: int) -> tuple[list[Item], int]:
    sides = product(range(min(3, slot) + 1), range(min(4, len(items) - slot)))
    parts = [(items[slot - left : slot + right + 1], left) for left, right in sides][1:]
    counts = [len(find(corpus, *part)[0]) for part in parts]
    # One that occurs often enough, or else nearly so; then the rarest; then the longest.
    ranks = [(-min(n, least), n, -len(part[0])) for n, part in zip(counts, parts, strict=True)]
    return parts[ranks.index(min(ranks))]


def _associated(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Put the measures of association after the count. logDice is NaN where the two never meet."""
    table, count, anywhere = table.copy(), table["count"], corpus.counts()[table["word"]]
    dice = 14 + np.log2(2 * count.where(count > 0) / (count.sum() + anywhere))
    ratio = _log_likelihood(count, count.sum(), anywhere, corpus.n_tokens)
    table.insert(list(table).index("count") + 1, "log_dice", dice)
    table.insert(list(table).index("count") + 2, "log_likelihood", ratio)
    return table


def _log_likelihood(both: ArrayLike, one: ArrayLike, other: ArrayLike, total: int) -> np.ndarray:
    """G² of the table in which `both` of `total` tokens have two properties together."""
    both, one, other = (np.asarray(n, dtype=float) for n in (both, one, other))
    observed = np.array([[both, one - both], [other - both, total - one - other + both]])
    expected = observed.sum(1, keepdims=True) * observed.sum(0, keepdims=True) / max(total, 1)
    return 2 * scipy.special.rel_entr(observed, expected).sum((0, 1))


def _spelt(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    words = np.array(corpus.types, dtype=object)[table["word"]]
    return table.assign(word=pd.Series(words, table.index, dtype=str))


def _in_order(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Name a comparison's words and groups, and put the commonest word first."""
    # Text is slow to sort, so each word and group is sorted once, and the rows then by number.
    totals = table.groupby("word").agg({"word": "first", "count": "sum"}).rename_axis(None)
    words = _spelt(totals, corpus).sort_values(["count", "word"], ascending=[False, True])["word"]
    groups = pd.Series(corpus._columns["groups"].names).sort_values()
    word = words.index.get_indexer(pd.Index(table["word"]))
    group = groups.index.get_indexer(pd.Index(table["group"]))
    table = table.assign(word=words.array[word], group=groups.array[group])
    return table.iloc[np.argsort(word * len(groups) + group)].reset_index(drop=True)


def _compared(corpus: Corpus, sentences: np.ndarray, words: np.ndarray) -> pd.DataFrame:
    """Set each group against the rest: occurrence i is of `words[i]`, in `sentences[i]`."""
    labels = pd.DataFrame({n: corpus._columns[f"{n}s"].codes for n in ("group", "document")})
    _check_groups(corpus, labels.groupby("group")["document"].nunique())
    units = labels.iloc[sentences]  # a document that has two groups is a unit in each
    y = units.assign(word=words).groupby(["group", "document", "word"]).size().astype(float)
    n = y.groupby(["group", "document"]).transform("sum")
    sizes = units.groupby(["group", "document"]).size().astype(float)

    # The test needs only sums over the documents of each side: y is a word's count there, of n.
    cells = pd.DataFrame({"y": y, "y/root": y / n**0.5, "yy/n": y * y / n, "documents": 1})
    cells = cells.groupby(["word", "group"]).sum()
    groups = (
        pd.DataFrame({"n": sizes, "nn": sizes**2, "root": sizes**0.5, "m": 1})
        .groupby("group")
        .sum()
    )
    totals = cells.groupby("word").sum()
    if len(totals) * len(groups) <= MOST_ROWS:
        cells = cells.reindex(
            pd.MultiIndex.from_product([totals.index, groups.index]), fill_value=0
        )
    own = cells.join(groups, on="group")
    rest = cells[[]].join(totals, on="word").assign(**groups.sum()) - own

    # A word that few documents have could never pass, and would only raise the bar for others.
    p, common = _t_test(own, rest), totals["documents"] >= min(len(sizes) // 4, LEAST_DOCUMENTS)
    tested = p[common[p.index.get_level_values("word")].to_numpy()].dropna()
    tests = common.sum() * (groups["m"] > 1).sum()  # with those whose rows were left out
    adjusted = scipy.stats.false_discovery_control(tested) * tests / max(len(tested), 1)
    smoothed = [(side["y"] + 0.5) / (side["n"].where(side["n"] > 0) + 1) for side in (own, rest)]
    columns = {
        "count": own["y"].astype(int),
        "documents": own["documents"],
        "share": own["y"] / own["n"],
        "log_ratio": np.log2(smoothed[0] / smoothed[1]),
        "p": p,
        "p_adjusted": pd.Series(adjusted, tested.index)
        .reindex(p.index)
        .fillna(np.ceil(p))
        .clip(upper=1),
    }
    return pd.DataFrame(columns).reset_index()


def _check_groups(corpus: Corpus, documents: pd.Series) -> None:
    if len(documents) < 2:
        raise ValueError(
            "The corpus has only one group, so there is nothing to compare. Put each group's "
            "files in a subfolder, or name a table's group_column."
        )
    if single := [corpus._columns["groups"].names[g] for g in documents.index[documents == 1]]:
        warnings.warn(
            f"{len(single):,} of the groups, such as {single[0]!r}, have one document each. One "
            "document cannot show how documents vary, so their differences are not tested. Give "
            "each text a file of its own, or name a table's document_column.",
            stacklevel=4,
        )


def _t_test(*sides: pd.DataFrame) -> pd.Series:
    """Test a word's mean share on two sides, with each document weighted by the root of its size.

    The variance is the larger of two: that which each side's own documents show, as in Welch's
    test, and that which is expected if all documents vary alike. The first alone would trust a few
    documents that happen to agree, and the second alone a word that one document repeats.
    """
    y, n, nn, root, m, weighted, squares = (
        np.array([side[key] for side in sides], dtype=float)
        for key in ("y", "n", "nn", "root", "m", "y/root", "yy/n")
    )  # each is (2, rows)
    with np.errstate(all="ignore"):
        mean, effective = weighted / root, root**2 / n  # the effective number of documents
        shown = (squares - 2 * mean * y + mean**2 * n) / n / (effective - 1)
        share, free = y.sum(0) / n.sum(0), m.sum(0) - 2
        binomial = share * (1 - share)
        # The variance of documents' true shares, by the analysis of variance.
        between = ((squares - y**2 / n).sum(0) - binomial * free) / ((n - nn / n).sum(0) - free)
        between = np.where(between > 0, np.minimum(between, binomial), 0)
        expected = (between + (binomial - between) * m / n) / effective
        t = np.abs(mean[0] - mean[1]) / np.sqrt(np.maximum(shown.sum(0), expected.sum(0)))
        freedom = expected.sum(0) ** 2 / (expected**2 / (effective - 1)).sum(0)
        # A difference counts only if the plain shares, which the table shows, have it too.
        agreed = (mean[0] - mean[1]) * (y[0] / n[0] - y[1] / n[1]) > 0
        p = np.where(agreed, 2 * scipy.special.stdtr(freedom, -t), 1)
    return pd.Series(np.where((m > 1).all(0), p, np.nan), sides[0].index)
