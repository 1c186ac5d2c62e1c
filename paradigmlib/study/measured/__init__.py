"""Figures from experiments too long for a chapter, as `python -m benchmarks --store` left them."""

from pathlib import Path

import pandas as pd


def stored_benchmark(name: str) -> pd.DataFrame:
    """The table that the benchmark of that name measured, for a chapter to plot."""
    return pd.read_csv(Path(__file__).with_name(f"{name}.csv"))
