"""The plot of each method's accuracy against its time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from tactic.studies.printing.style import BLUE, GREY, figure_files

SHORTEST = 0.01
"""Shorter times are drawn at this many seconds."""
LINE_HEIGHT, LETTER_WIDTH = 1.7, 0.045
"""A label is this many points of AUROC high, and each of its letters this many powers of ten wide."""


@dataclass(frozen=True)
class Point:
    """A point is one method's mean time and accuracy."""

    label: str
    seconds: float
    auroc: float
    is_ours: bool


def speed_plot(points: Sequence[Point]) -> dict[str, bytes]:
    """Draw the points with their labels, which move up until they are clear of the others."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        places = {point: math.log10(max(point.seconds, SHORTEST)) for point in points}
        taken = [(place, place, point.auroc) for point, place in places.items()]
        for point in sorted(points, key=lambda point: point.auroc):
            left, height = places[point] + 0.07, point.auroc
            right = left + LETTER_WIDTH * len(point.label)
            while any(a <= right and left <= b and abs(y - height) < LINE_HEIGHT for a, b, y in taken):
                height += LINE_HEIGHT / 4
            taken.append((left, right, height))
            colour, at = BLUE if point.is_ours else GREY, (10 ** places[point], point.auroc)
            line = {"arrowstyle": "-", "color": colour, "linewidth": 0.4, "relpos": (0, 0.5), "shrinkA": 0}
            axes.plot(*at, "o", color=colour, markersize=4, clip_on=False)
            axes.annotate(point.label, at, (10**left, height), color=colour, va="center", arrowprops=line)
        lowest = max(0, min(50, *(point.auroc for point in points)) - 5)
        axes.set(xscale="log", ylim=(lowest, 100), ylabel="AUROC (%)")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.set_xlim(0.7 * SHORTEST, 10 ** max(right for _, right, _ in taken))
        axes.set_xlabel(f"Seconds on one core (shorter times are drawn at {SHORTEST:g})")

    return figure_files(4.2, draw)
