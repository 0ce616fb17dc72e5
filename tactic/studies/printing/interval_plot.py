"""Means with their intervals: curves with bands over a number, and points with bars over anything else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tactic.studies.printing.style import BLUE, GREEN, GREY, ORANGE, PINK, RED, figure_files
from tactic.studies.statistics import Measurement

COLOURS, MARKERS = (BLUE, ORANGE, GREEN, RED, PINK, GREY), "osD^vPX"
DASHES = ("solid", "dashed", "dotted")
PANELS_A_ROW, KEYS_A_ROW, MOST_TICKS = 2, 4, 12
# Places that span this factor get a logarithmic axis.
LOGARITHMIC_SPAN = 8
# The characters that fit side by side under a figure.
LETTERS_A_ROW = 100


@dataclass(frozen=True, eq=False)
class IntervalPanel:
    """An interval panel holds the series that share one pair of axes."""

    quantity: str
    series: Mapping[str, Sequence[Measurement]]
    """Each label has a measurement for each place. The label of a lone series may be empty."""
    is_difference: bool = False
    title: str = ""
    in_percent: bool = False
    """The axis of a rate stays within 0 to 100, and that of a difference of rates within -100 to 100."""


def interval_plot(
    panels: Sequence[IntervalPanel],
    axis: str,
    labels: Sequence[str],
    numbers: Sequence[float] | None = None,
) -> dict[str, bytes]:
    """Draw the panels over the places that `labels` name: as curves, if their rising `numbers` are given."""
    names = dict.fromkeys(name for panel in panels for name in panel.series)
    styles = {
        name: {"color": COLOURS[i % len(COLOURS)], "marker": MARKERS[i % len(MARKERS)], "markersize": 3.5}
        for i, name in enumerate(names)
    }
    columns = min(len(panels), PANELS_A_ROW)
    rows = -(-len(panels) // columns)
    crowded = len(labels) * (max(map(len, labels)) + 2) * columns > LETTERS_A_ROW

    def draw(figure: Figure) -> None:
        for index, panel in enumerate(panels, start=1):
            axes = figure.add_subplot(rows, columns, index)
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
            if panel.in_percent:
                low, high = axes.get_ylim()
                axes.set_ylim(max(low, -100 if panel.is_difference else 0), min(high, 100))
        if any(names):
            _legend(figure, {name: style | {"linewidth": 0} for name, style in styles.items()})

    label_inches = 0.045 * max(map(len, labels)) if crowded else 0
    return figure_files((2.5 + label_inches) * rows + 0.17 * -(-len(names) // KEYS_A_ROW), draw)


def overlay_plot(panels: Mapping[tuple[str, str], Mapping[str, pd.Series]]) -> dict[str, bytes]:
    """Draw named curves over each other. Each panel is given by the labels of its two axes."""
    names = dict.fromkeys(name for curves in panels.values() for name in curves)
    styles: dict[str, dict] = {
        name: {"color": COLOURS[i % len(COLOURS)], "linestyle": DASHES[i // len(COLOURS) % len(DASHES)]}
        for i, name in enumerate(names)
    }

    def draw(figure: Figure) -> None:
        for index, ((along, quantity), curves) in enumerate(panels.items(), start=1):
            axes = figure.add_subplot(1, len(panels), index, xlabel=along, ylabel=quantity)
            for name, curve in curves.items():
                axes.plot(curve.index + 1, curve.to_numpy(), linewidth=1, **styles[name])
            axes.grid(axis="y", color="0.9", linewidth=0.5)
        _legend(figure, styles)

    return figure_files(2.5 + 0.17 * -(-len(names) // KEYS_A_ROW), draw)


def _legend(figure: Figure, styles: Mapping[str, dict]) -> None:
    keys = [Line2D([], [], **style) for style in styles.values()]
    fitting = max(1, LETTERS_A_ROW // (max(map(len, styles)) + 4))
    figure.legend(keys, list(styles), loc="outside upper center", ncols=min(KEYS_A_ROW, fitting))


def _points(axes: Axes, panel: IntervalPanel, labels: Sequence[str], styles: Mapping[str, dict]) -> None:
    places, step = np.arange(len(labels)), 0.6 / len(panel.series)
    for index, (name, cells) in enumerate(panel.series.items()):
        at = places + (index - (len(panel.series) - 1) / 2) * step
        axes.vlines(
            at, *np.transpose([cell.interval for cell in cells]), color=styles[name]["color"], linewidth=1
        )
        axes.plot(at, [cell.mean for cell in cells], linewidth=0, clip_on=False, **styles[name])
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
        axes.plot(numbers, [cell.mean for cell in cells], linewidth=1, clip_on=False, **styles[name])
    gaps = np.diff(numbers)
    if 0 < LOGARITHMIC_SPAN * numbers[0] <= numbers[-1] and gaps[-1] > 2 * gaps[0]:
        axes.set_xscale("log")
        # The default labels are formulas, which the figures' style shows as their source.
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
    if len(numbers) <= MOST_TICKS:
        axes.set_xticks(numbers, labels)
        axes.minorticks_off()
