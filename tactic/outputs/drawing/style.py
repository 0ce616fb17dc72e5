"""The colours and line widths that the picture, the report and the DOT file share."""

INK, FAINT = "#1f2933", "#66727f"
BOX_FILL, BOX_EDGE = "#f1f4f8", "#8794a3"
HIDDEN_FILL, HIDDEN_EDGE = "#fff3d6", "#c98a00"
# Okabe and Ito's blue, vermilion and green can be told apart with any colour vision.
SIGN_COLOURS = {
    "positive": "#0072b2",
    "negative": "#d55e00",
    "mixed": "#8a5fb0",
    "categorical": "#008a65",
    "none": FAINT,
}
SIGN_WORDS = {
    "positive": "raises",
    "negative": "lowers",
    "mixed": "raises and lowers",
    "categorical": "differs by level",
    "none": "no effect seen",
}


def line_width(probability: float) -> float:
    """Give the width of an edge's line, in points."""
    return 0.5 + 1.6 * probability**2
