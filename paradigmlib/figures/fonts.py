"""Fonts for the letters that matplotlib's own font lacks."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

__all__ = ["add_fonts"]


def add_fonts(figure: Figure) -> str:
    """Let each text of a figure fall back on an installed font that has its letters.

    Returns
    -------
    str
        The letters that no installed font has.
    """
    with ignoring_missing_glyphs():
        figure.draw_without_rendering()  # tick labels are made only now
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        letters = {letter for letter in text.get_text() if letter.isprintable()}
        letters -= _letters(font_manager.findfont(text.get_fontproperties()))
        for font in sorted(font_manager.fontManager.ttflist, key=_name) if letters else ():
            placeholder = "lastresort" in font.name.lower().replace(" ", "")
            if letters and not placeholder and (found := letters & _letters(font.fname)):
                if font.name not in text.get_fontfamily():
                    text.set_fontfamily([*text.get_fontfamily(), font.name])
                letters -= found
        lacking |= letters
    return "".join(sorted(lacking))


@contextmanager
def ignoring_missing_glyphs() -> Iterator[None]:
    """Silence matplotlib's warning for each letter that it cannot draw."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _name(font: font_manager.FontEntry) -> tuple[str, str]:
    return font.name, font.fname


@cache
def _letters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, font_manager.get_font(path).get_charmap()))
    except (OSError, RuntimeError):  # a font that has been removed, or cannot be read
        return frozenset()
