"""The resolution of a figure that is meant for a paper."""

from tactic.outputs.drawing.figure import Picture

PRINT_DPI = 300
_MOST_PIXELS = 8e6


def for_print(picture: Picture) -> Picture:
    """Give `picture` the resolution that journals ask for, or as much of it as its size allows."""
    width, height = picture.get_size_inches()
    picture.set_dpi(min(PRINT_DPI, (_MOST_PIXELS / (width * height)) ** 0.5))
    return picture
