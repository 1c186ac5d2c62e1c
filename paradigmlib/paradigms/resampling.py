"""Intervals for means over slots, which respect that the words of a sentence go together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paradigmlib.paradigms.sets import check_count


def bootstrap(
    slots: pd.DataFrame,
    columns: str | Sequence[str],
    by: str | None = None,
    *,
    resamples: int = 1_000,
    level: float = 0.95,
    seed: int = 0,
) -> pd.DataFrame:
    """Means over slots, with intervals from drawing whole sentences with replacement.

    The model and its threshold are held fixed, so this is the uncertainty that comes from the
    choice of test sentences alone.

    Parameters
    ----------
    slots
        A table from `evaluate`, or any with a column `sentence`. Missing values are skipped.
    columns
        What to average, such as "covered".
    by
        A column to break the means down by, such as "group".

    Returns
    -------
    pandas.DataFrame
        `mean`, its standard `error`, and the percentile interval from `low` to `high`. There is a
        row for each of `columns`, or for each value of `by`, or for each pair if `columns` is a
        list. With fewer than two sentences, only the mean is given.
    """
    names = [columns] if isinstance(columns, str) else list(columns)
    missing = [name for name in ["sentence", *names, by] if name is not None and name not in slots]
    if missing:
        raise ValueError(
            f"The table has no column {missing[0]!r}. It has: {', '.join(map(str, slots))}."
        )
    if not 0 < level < 1:
        raise ValueError(f"level must be above 0 and below 1, such as 0.95, not {level}.")
    check_count("resamples", resamples)

    def intervals(part: pd.DataFrame) -> pd.DataFrame:
        rows = [_interval(part[name], part["sentence"], resamples, level, seed) for name in names]
        return pd.DataFrame(rows, index=names, columns=["mean", "error", "low", "high"])

    if by is None:
        return intervals(slots)
    table = pd.concat({key: intervals(part) for key, part in slots.groupby(by, observed=True)})
    return table.droplevel(1).rename_axis(by) if isinstance(columns, str) else table


def _interval(
    values: pd.Series, sentences: pd.Series, resamples: int, level: float, seed: int
) -> list[float]:
    totals = values.astype(float).groupby(sentences.to_numpy()).agg(["sum", "count"]).to_numpy()
    sums, counts = totals[totals[:, 1] > 0].T
    if len(sums) < 2:
        return [sums[0] / counts[0] if len(sums) else np.nan, np.nan, np.nan, np.nan]
    rng = np.random.default_rng(seed)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(resamples))
    means = np.array([sums[drawn].sum() / counts[drawn].sum() for drawn in draws])
    low, high = np.quantile(means, [(1 - level) / 2, (1 + level) / 2])
    return [sums.sum() / counts.sum(), means.std(), low, high]
