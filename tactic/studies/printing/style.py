"""The look that the figures share, and their files."""

import io
from collections.abc import Callable
from typing import TypeAlias

import matplotlib
from matplotlib.figure import Figure

Drawing: TypeAlias = Callable[[], dict[str, bytes]]
"""A drawing returns a figure's files by suffix. It holds only plain data, so any process can call it."""

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE, GREEN, ORANGE, RED, PINK, GREY = "#0072B2", "#009E73", "#E69F00", "#D55E00", "#CC79A7", "#555555"
WIDTH_INCHES = 7.0
_SETTINGS = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "text.parse_math": False,
}


def figure_files(height: float, draw: Callable[[Figure], None]) -> dict[str, bytes]:
    """Draw a figure, and return its PDF and PNG by suffix."""
    files = {}
    with matplotlib.rc_context(_SETTINGS):  # type: ignore[arg-type]
        figure = Figure((WIDTH_INCHES, height), layout="constrained")
        draw(figure)
        for suffix, metadata in (("pdf", {"CreationDate": None}), ("png", None)):
            figure.savefig(file := io.BytesIO(), format=suffix, dpi=200, metadata=metadata)
            files[suffix] = file.getvalue()
            # The layout is the larger part of the time, and the second format can keep the first one's.
            figure.set_layout_engine("none")
    return files
