"""The paper's Figure 2, and the training curves behind it."""

import math
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from tactic.arrays import Floats
from tactic.studies.printing.style import BLUE, GREEN, GREY, ORANGE, PINK, RED, figure_files

COLOURS = (BLUE, GREEN, ORANGE, RED, PINK)
SHADE = "0.9"
CHANCE = 50
CURVES_A_ROW = 7


@dataclass(frozen=True, eq=False)
class ShiftPanel:
    """A shift panel holds one backbone's AUROC for each training and test setting."""

    title: str
    means: Floats
    """This has the shape (trainings, test settings), with NaN where nothing was run."""
    deviations: Floats
    underfit: Sequence[bool]


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve holds the losses of one training, by epoch."""

    epochs: Floats
    training: Floats
    validation: Floats


def shift_figure(
    panels: Sequence[ShiftPanel], trainings: Sequence[str], settings: Sequence[str], bar: float
) -> dict[str, bytes]:
    """Draw the bars of each panel. A setting underfits if its validation AUROC is below `bar`."""
    ends = [values for panel in panels for values in (panel.means, panel.means - panel.deviations)]
    floor = max(0, 5 * math.floor((np.nanmin([CHANCE, *np.ravel(ends)]) - 1) / 5))

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(panels), squeeze=False).flat
        for letter, axes, panel in zip(string.ascii_lowercase, grid, panels, strict=False):
            _bars(axes, panel, settings, floor)
            axes.set_title(f"({letter}) {panel.title}")
        keys = [Patch(color=colour, label=name) for colour, name in zip(COLOURS, trainings, strict=False)]
        figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))
        if any(any(panel.underfit) for panel in panels):
            reason = (
                f"Grey: the model underfits this setting (below {bar:g} AUROC on validation instances, "
                "without a shift), so no conclusion rests on it."
            )
            figure.legend(handles=[Patch(color=SHADE, label=reason)], loc="outside lower center")

    return figure_files(0.5 + 2.0 * len(panels), draw)


def _bars(axes: Axes, panel: ShiftPanel, settings: Sequence[str], floor: float) -> None:
    """The bars rise from chance, which is the zero of an AUROC."""
    width, places = 0.8 / len(panel.means), np.arange(len(settings))
    for index, (means, deviations) in enumerate(zip(panel.means, panel.deviations, strict=True)):
        at = places - 0.4 + (index + 0.5) * width
        axes.bar(at, means - CHANCE, 0.92 * width, CHANCE, color=COLOURS[index % len(COLOURS)], zorder=2)
        axes.errorbar(at, means, deviations, fmt="none", ecolor="black", elinewidth=0.6, zorder=3)
        for place in at[np.isnan(means)]:
            axes.text(place, CHANCE + 1, "not run", rotation=90, ha="center", va="bottom", color=GREY, size=6)
    for place in places[list(panel.underfit)]:
        axes.axvspan(place - 0.46, place + 0.46, color=SHADE, linewidth=0, zorder=0)
    axes.axhline(CHANCE, color=GREY, linewidth=0.6, zorder=2)
    axes.set(ylim=(floor, 100), xlim=(-0.5, len(settings) - 0.5), ylabel="AUROC (%)")
    axes.set_xticks(places, settings)
    axes.tick_params(axis="x", length=0)
    axes.grid(axis="y", color="0.88", linewidth=0.5, zorder=1)


def curves_figure(panels: Mapping[str, Mapping[str, Curve]]) -> dict[str, bytes]:
    """Draw each backbone's training curves, which are given by the name of their training set."""
    rows = [max(1, math.ceil(len(curves) / CURVES_A_ROW)) for curves in panels.values()]

    def draw(figure: Figure) -> None:
        parts = figure.subfigures(len(panels), squeeze=False, height_ratios=rows)[:, 0]
        for part, count, (title, curves) in zip(parts, rows, panels.items(), strict=True):
            part.suptitle(title if curves else f"{title}: not run", x=0.01, ha="left", size=8)
            grid = part.subplots(count, CURVES_A_ROW, squeeze=False).ravel()
            for axes, (name, curve) in zip(grid, curves.items(), strict=False):
                axes.plot(curve.epochs, curve.training, color=ORANGE, linewidth=0.9, label="training")
                axes.plot(curve.epochs, curve.validation, color=BLUE, linewidth=0.9, label="validation")
                kept = curve.validation.argmin()
                axes.plot(curve.epochs[kept], curve.validation[kept], "k.", markersize=3, label="lowest")
                axes.set_title(name, size=6)
                axes.tick_params(labelsize=5.5, pad=1, length=2)
                axes.xaxis.set_major_locator(MaxNLocator(3, integer=True))
                axes.yaxis.set_major_locator(MaxNLocator(3))
            for axes in grid[len(curves) :]:
                axes.set_axis_off()
            if curves:
                part.supxlabel("Epoch", size=7)
                part.supylabel("Loss", size=7)
                grid[-1].legend(
                    *grid[0].get_legend_handles_labels(), loc="center", fontsize=6, handlelength=1
                )

    return figure_files(1.2 * sum(rows), draw)
