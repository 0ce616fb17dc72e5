"""Means with their intervals: curves with bands over a number, and points with bars over anything else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tactic.studies.printing.style import BLUE, GREEN, GREY, ORANGE, PINK, RED, figure_files
from tactic.studies.statistics import Measurement

COLOURS, MARKERS = (BLUE, ORANGE, GREEN, RED, PINK, GREY), "osD^vPX"
PANELS_A_ROW, KEYS_A_ROW, MOST_TICKS = 2, 4, 12
# Places that span this factor get a logarithmic axis.
LOGARITHMIC_SPAN = 8
# The characters that fit side by side under a figure.
LETTERS_A_ROW = 100


@dataclass(frozen=True, eq=False)
class IntervalPanel:
    quantity: str
    series: Mapping[str, Sequence[Measurement]]
    """By label, a measurement for each place. The label of a lone series may be empty."""
    is_difference: bool = False
    title: str = ""


def interval_plot(
    panels: Sequence[IntervalPanel],
    axis: str,
    labels: Sequence[str],
    numbers: Sequence[float] | None = None,
    in_one_row: bool = False,
) -> dict[str, bytes]:
    """Draw the panels over the places that `labels` name: as curves, if their rising `numbers` are given.

    Panels `in_one_row` share their vertical axis.
    """
    names = dict.fromkeys(name for panel in panels for name in panel.series)
    styles = {
        name: {"color": COLOURS[i % len(COLOURS)], "marker": MARKERS[i % len(MARKERS)], "markersize": 3.5}
        for i, name in enumerate(names)
    }
    columns = len(panels) if in_one_row else min(len(panels), PANELS_A_ROW)
    rows = -(-len(panels) // columns)
    crowded = len(labels) * (max(map(len, labels)) + 2) * columns > LETTERS_A_ROW

    def draw(figure: Figure) -> None:
        for index, panel in enumerate(panels, start=1):
            first = figure.axes[0] if in_one_row and figure.axes else None
            axes = figure.add_subplot(rows, columns, index, sharey=first)
            if numbers is None:
                _points(axes, panel, labels, styles)
            else:
                _curves(axes, panel, labels, numbers, styles)
            if crowded:
                for label in axes.get_xticklabels():
                    label.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
            if panel.is_difference:
                axes.axhline(0, color=GREY, linewidth=0.6, zorder=1)
            axes.set(xlabel=axis, ylabel=panel.quantity, title=panel.title, axisbelow=True)
            axes.grid(axis="y", color="0.9", linewidth=0.5)
            if in_one_row:
                axes.label_outer()
        if any(names):
            keys = [Line2D([], [], linewidth=0, **style) for style in styles.values()]  # type: ignore[arg-type]
            fitting = max(1, LETTERS_A_ROW // (max(map(len, names)) + 4))
            figure.legend(keys, list(names), loc="outside upper center", ncols=min(KEYS_A_ROW, fitting))

    label_inches = 0.045 * max(map(len, labels)) * crowded
    return figure_files((2.5 + label_inches) * rows + 0.17 * -(-len(names) // KEYS_A_ROW), draw)


def _points(axes: Axes, panel: IntervalPanel, labels: Sequence[str], styles: Mapping[str, dict]) -> None:
    places, step = np.arange(len(labels)), 0.6 / len(panel.series)
    for index, (name, cells) in enumerate(panel.series.items()):
        at = places + (index - (len(panel.series) - 1) / 2) * step
        axes.vlines(
            at, *np.transpose([cell.interval for cell in cells]), color=styles[name]["color"], linewidth=1
        )
        axes.plot(at, [cell.mean for cell in cells], linewidth=0, **styles[name])
    axes.set_xticks(places, labels)
    axes.set_xlim(-0.5, len(labels) - 0.5)


def _curves(
    axes: Axes,
    panel: IntervalPanel,
    labels: Sequence[str],
    numbers: Sequence[float],
    styles: Mapping[str, dict],
) -> None:
    for name, cells in panel.series.items():
        low, high = np.transpose([cell.interval for cell in cells])
        axes.fill_between(numbers, low, high, color=styles[name]["color"], alpha=0.15, linewidth=0)
        # A place between two gaps has no band.
        axes.vlines(numbers, low, high, color=styles[name]["color"], alpha=0.3, linewidth=0.6)
        axes.plot(numbers, [cell.mean for cell in cells], linewidth=1, **styles[name])
    gaps = np.diff(numbers)
    if 0 < LOGARITHMIC_SPAN * numbers[0] <= numbers[-1] and gaps[-1] > 2 * gaps[0]:
        axes.set_xscale("log")
    if len(numbers) <= MOST_TICKS:
        axes.set_xticks(numbers, labels)
        axes.minorticks_off()
