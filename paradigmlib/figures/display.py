"""Show a figure in a notebook as a small PNG that carries its alt text."""

import base64
import io

import matplotlib.pyplot as plt
from IPython.display import publish_display_data
from matplotlib.figure import Figure
from PIL import Image

_SCREEN_DPI = 96
_SHARPNESS = 1.6  # stored pixels for each pixel of the page


def show(figure: Figure, *, alt: str) -> None:
    """Display a figure and close it.

    The picture has a white ground, so that it reads the same in a dark theme, and 256 colours,
    which makes it about a third of the size of matplotlib's own PNG.

    Parameters
    ----------
    figure
        A matplotlib figure.
    alt
        What the figure shows, for a reader who cannot see it.
    """
    if not isinstance(figure, Figure):
        raise TypeError(
            f"show() takes a matplotlib Figure, not {type(figure).__name__}; "
            "for a set of axes, pass axes.figure"
        )
    alt = " ".join(alt.split())
    if not alt:
        raise ValueError("alt is empty: say in a sentence what the figure shows")
    drawn, stored = io.BytesIO(), io.BytesIO()
    dpi = _SCREEN_DPI * _SHARPNESS
    figure.savefig(drawn, format="png", dpi=dpi, bbox_inches="tight", facecolor="white")
    plt.close(figure)
    image = Image.open(drawn).convert("RGB")
    # Maximum coverage keeps the white ground and the colours of small marks.
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        stored, format="png", optimize=True
    )
    publish_display_data(
        {"image/png": base64.b64encode(stored.getvalue()).decode(), "text/plain": f"Figure: {alt}"},
        {"image/png": {"alt": alt, "width": round(image.width / _SHARPNESS)}},
    )
