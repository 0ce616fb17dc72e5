"""Fold a long, thin drawing into rows that run back and forth, so that it fits a page at a legible size."""

from collections.abc import Callable

import numpy as np

from tactic.arrays import Floats

_WIDEST = 1200.0
_THINNEST = 6.0
"""A drawing is folded if it is wider than _WIDEST and more than this many times as wide as it is tall."""
_ROW_GAP = 30.0


def fold(gaps: Floats, width: float, height: float) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Give each x at which a line needs a point to turn smoothly, and the map of (points, 2) to the page.

    `gaps` is (layers - 1, 2): where each stretch without a box begins and ends. Some become the turns.
    """
    rows = int(np.ceil(width / max(800.0, np.sqrt(2 * width * (height + _ROW_GAP)))))
    if width < max(_WIDEST, _THINNEST * height) or rows < 2:
        return np.empty(0), lambda points: points
    turns = gaps[np.unique(np.abs(gaps[:, :1] - width * np.arange(1, rows) / rows).argmin(axis=0))]
    starts, ends = np.append(0, turns[:, 1]), np.append(turns[:, 0], width)
    next_starts = np.append(turns[:, 1], np.inf)
    heading = (-1.0) ** np.arange(len(starts))
    origins = np.cumsum(heading * (ends - starts)) - heading * (ends - starts)

    def place(points: Floats) -> Floats:
        x, y = points.T
        row = np.searchsorted(starts, x, side="right").clip(1) - 1
        angle = np.pi * ((x - ends[row]) / (next_starts[row] - ends[row])).clip(0, 1)
        # Every other row is upside down, so that parallel edges do not cross in a turn.
        radius = np.where(heading[row] > 0, height - y, y) + _ROW_GAP / 2
        along = np.minimum(x, ends[row]) - starts[row] + 0.6 * radius * np.sin(angle)
        down = (row + 1) * (height + _ROW_GAP) - _ROW_GAP / 2 - radius * np.cos(angle)
        return np.column_stack([origins[row] + heading[row] * along, down])

    return np.linspace(turns[:, 0], turns[:, 1], 25).ravel(), place
