"""Where the small label of a line goes, so that it is plain which line it belongs to."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from tactic.arrays import Floats

LABEL_SIZE = 7.5
_CELL = 6.0
"""The drawing is divided into squares of this side, in which the lines that pass are counted."""
_OFFSETS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4]) / 8
"""How far from the middle of its line a label may stand, as shares of the line, with the best first."""
_LABEL_WEIGHT = 10
_END_ROOM = 36.0
"""So much of a line, half at either end, is kept clear of its box and its arrowhead."""


def label_places(lines: Sequence[Floats], labels: Sequence[str]) -> dict[int, Floats]:
    """Find the (2,) point on each line with a label at which fewest other lines and labels are near.

    The result is by the line's number. Each line is (points, 2).
    """
    if not any(labels):
        return {}
    lengths = [np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum()) for line in lines]
    passed = [
        set(_cells(_along(line, length, np.arange(0, length[-1], _CELL / 2))))
        for line, length in zip(lines, lengths, strict=True)
    ]
    crowd, places = Counter(cell for cells in passed for cell in cells), {}
    for number in (number for number, label in enumerate(labels) if label):
        length = lengths[number][-1]
        points = _along(lines[number], lengths[number], length / 2 + _OFFSETS * max(length - _END_ROOM, 0))
        blocks = [list(product((x - 1, x, x + 1), (y - 1, y, y + 1))) for x, y in _cells(points)]
        best = np.argmin([sum(crowd[cell] - (cell in passed[number]) for cell in block) for block in blocks])
        places[number] = points[best]
        crowd.update(dict.fromkeys(blocks[best], _LABEL_WEIGHT))
    return places


def _along(line: Floats, length: Floats, distances: Floats) -> Floats:
    return np.column_stack([np.interp(distances, length, coordinates) for coordinates in line.T])


def _cells(points: Floats) -> list[tuple[int, int]]:
    return [(x, y) for x, y in (points // _CELL).astype(int).tolist()]
