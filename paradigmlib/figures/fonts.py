"""Fonts for the letters that matplotlib's own font lacks."""

from functools import cache

from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text


def add_fonts(figure: Figure) -> str:
    """Let each text of a figure fall back on an installed font that has its letters.

    Returns
    -------
    str
        The letters that no installed font has.
    """
    for axis in figure.findobj(Axis):
        axis.get_ticklabels()  # they are made only when asked for
    installed = sorted(font_manager.fontManager.ttflist, key=lambda font: (font.name, font.fname))
    fonts = [font for font in installed if "lastresort" not in font.name.lower().replace(" ", "")]
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        letters = {letter for letter in text.get_text() if letter.isprintable()}
        letters -= _letters(font_manager.findfont(text.get_fontproperties()))
        for font in fonts:
            if letters and (found := letters & _letters(font.fname)):
                text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), font.name])))
                letters -= found
        lacking |= letters
    return "".join(sorted(lacking))


@cache
def _letters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, font_manager.get_font(path).get_charmap()))
    except (OSError, RuntimeError):  # a font that has been removed, or cannot be read
        return frozenset()
