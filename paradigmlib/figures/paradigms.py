"""A picture of several models' paradigms for one slot."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from paradigmlib.figures import COLOURS, PALETTE


def plot_paradigms(table: pd.DataFrame) -> Figure:
    """Draw what `compare_paradigms` returns, a panel a model.

    Each word is a dot at its probability, filled if the word is in the paradigm. A dashed line
    marks the cut-off, and the title gives the size of the whole paradigm.
    """
    names = list(table.columns.unique(0))
    size = (min(9.0, 2.0 + 2.4 * len(names)), 1.3 + 0.24 * len(table))
    figure, panels = plt.subplots(1, len(names), figsize=size, sharex=True, squeeze=False)
    for i, (name, axes) in enumerate(zip(names, panels[0], strict=True)):
        words = pd.DataFrame(table[name]).dropna(subset="word")
        colour = COLOURS.get(name, PALETTE[i % len(PALETTE)])
        rows, cutoff = np.arange(len(words)), words["cutoff"].to_numpy(dtype=float)
        fills = [colour if member else "white" for member in words["member"]]
        axes.scatter(words["probability"], rows, c=fills, edgecolors=colour, zorder=3)
        edges = np.column_stack([rows - 0.5, rows + 0.5]).ravel()
        axes.plot(np.where(cutoff > 0, cutoff, np.nan).repeat(2), edges, "--", c="#444444", lw=1)
        axes.set_yticks(rows, words["word"], parse_math=False)
        axes.set(xscale="log", ylim=(len(table) - 0.5, -0.5))
        axes.locator_params("x", numticks=3 if len(names) > 1 else 4)
        axes.minorticks_off()
        axes.xaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
        axes.tick_params(axis="y", length=0)
        axes.tick_params(axis="x", labelsize="small")
        axes.grid(axis="y")
        count = table.attrs["set_size"][name]
        title = f"{name}\n{count:,} word{'' if count == 1 else 's'}"
        axes.set_title(title, color=colour, fontweight="bold", parse_math=False)
    low, high = panels[0, 0].get_xlim()
    panels[0, 0].set_xlim(10 ** np.floor(np.log10(low)), max(high, 1.5))
    figure.supxlabel("Probability in the slot (log scale); dashed: the cut-off", fontsize="medium")
    return figure
