"""The colours and line widths that the picture, the report and the DOT file share."""

INK, FAINT = "#1f2933", "#66727f"
# Okabe and Ito's blue and vermilion can be told apart with any colour vision.
SIGN_COLOURS = {"positive": "#0072b2", "negative": "#d55e00", "mixed": "#8a5fb0", "none": FAINT}


def line_width(probability: float) -> float:
    return 0.5 + 1.6 * probability**2
