"""Plots, notebook displays and exports, in one style across the book."""

from paradigmlib.figures.display import show
from paradigmlib.figures.style import COLOURS, PALETTE, use_style

__all__ = ["COLOURS", "PALETTE", "show", "use_style"]
