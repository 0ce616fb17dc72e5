"""The shortest line between two points that passes behind no box."""

import numpy as np

from tactic.arrays import Bools, Floats

_CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
_TURN = 12.0
"""A line begins to bend this many points before a corner."""
_ALONG = np.linspace(0, 1, 7)[:, None]
_QUADRATIC = np.hstack([(1 - _ALONG) ** 2, 2 * _ALONG * (1 - _ALONG), _ALONG**2])


def crossed(starts: Floats, ends: Floats, centres: Floats, halves: Floats) -> Bools:
    """Say which boxes each segment runs through. One that only touches a box's outline does not.

    `starts` and `ends` are (..., 2), `centres` and the `halves` of the sizes are (boxes, 2), and the result
    is (..., boxes). A segment misses a box if the x axis, the y axis or its own normal separates them.
    """
    reach_x, reach_y = np.moveaxis(ends - starts, -1, 0)[..., None] / 2
    middle_x, middle_y = np.moveaxis(ends + starts, -1, 0)[..., None] / 2
    x, y, (half_x, half_y) = middle_x - centres[:, 0], middle_y - centres[:, 1], halves.T - 1e-6
    overlaps = (abs(x) < abs(reach_x) + half_x) & (abs(y) < abs(reach_y) + half_y)
    return overlaps & (abs(x * reach_y - y * reach_x) < half_x * abs(reach_y) + half_y * abs(reach_x))


def detour(start: Floats, end: Floats, centres: Floats, halves: Floats) -> Floats:
    """Find the (points, 2) corners of the shortest line from `start` to `end` that stays outside the boxes.

    Most boxes are far from the line, so each is taken into account only once a line has run through it.
    """
    heeded, line = np.zeros(len(centres), dtype=bool), np.array([start, end])
    while (met := crossed(line[:-1], line[1:], centres, halves).any(axis=0) & ~heeded).any():
        heeded |= met
        line = _shortest(start, end, centres[heeded], halves[heeded])
    return line


def _shortest(start: Floats, end: Floats, centres: Floats, halves: Floats) -> Floats:
    """Run Bellman and Ford's search over the boxes' corners. If there is no way round, go straight."""
    points = np.vstack([start, end, (centres[:, None] + halves[:, None] * _CORNERS).reshape(-1, 2)])
    blocked = crossed(points[:, None], points[None], centres, halves).any(axis=-1)
    lengths = np.where(blocked, np.inf, np.linalg.norm(points[:, None] - points[None], axis=-1))
    distance, before = np.append(0, np.full(len(points) - 1, np.inf)), np.zeros(len(points), dtype=int)
    while (better := (through := distance[:, None] + lengths).min(axis=0) < distance - 1e-6).any():
        distance[better], before[better] = through.min(axis=0)[better], through.argmin(axis=0)[better]
    path = [1]
    while path[-1]:
        path.append(before[path[-1]])
    return points[path[::-1]]


def rounded(line: Floats) -> Floats:
    """Replace each corner of a line by a short curve."""
    pieces = [line[:1]]
    for before, corner, after in zip(line, line[1:], line[2:], strict=False):
        first, last = (
            corner + (other - corner) * min(0.5, _TURN / max(np.hypot(*(other - corner)), 1e-9))
            for other in (before, after)
        )
        pieces.append(_QUADRATIC @ np.array([first, corner, last]))
    return np.vstack([*pieces, line[-1:]])
