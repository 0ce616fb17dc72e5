"""The figure of repair under shift: each network's AUROC before and after test-time training."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tactic.studies.printing.shift_figure import CHANCE
from tactic.studies.printing.style import BLUE, GREY, figure_files
from tactic.studies.statistics import Measurement

BEFORE, AFTER, WIDTH = "0.75", BLUE, 0.4


@dataclass(frozen=True, eq=False)
class RepairPanel:
    """A repair panel holds one pretrained network's scores on each family of test data."""

    title: str
    before: Sequence[Measurement]
    after: Sequence[Measurement]
    seen: str
    """This names the family that the network was pretrained on."""


def repair_figure(panels: Sequence[RepairPanel], families: Sequence[str]) -> dict[str, bytes]:
    """Draw a pair of bars for each network and family. They rise from chance, the zero of an AUROC."""
    means = [cell.mean for panel in panels for cell in (*panel.before, *panel.after)]
    floor = np.nanmin([CHANCE, *means])

    def draw(figure: Figure) -> None:
        grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, panel in zip(grid, panels, strict=True):
            _bars(axes, panel, families)
        grid[0].set(ylim=(floor, 100), ylabel="AUROC (50 is chance)")
        keys = [
            Patch(color=BEFORE, label="Before test-time training"),
            Patch(color=AFTER, label="After test-time training"),
        ]
        figure.legend(handles=keys, loc="outside upper center", ncols=2, fontsize=8.5)
        figure.supxlabel("Family of the test data. Lines are 95% intervals.", size=7.5)

    return figure_files(2.9, draw)


def _bars(axes: Axes, panel: RepairPanel, families: Sequence[str]) -> None:
    for place, (before, after) in enumerate(zip(panel.before, panel.after, strict=True)):
        if not (before.runs and after.runs):
            axes.text(place, CHANCE + 1, "not run", ha="center", color=GREY)
            continue
        for cell, colour, ink, side in ((before, BEFORE, "black", -1), (after, AFTER, "white", 1)):
            at = place + side * WIDTH / 2
            axes.bar(at, cell.mean - CHANCE, WIDTH, CHANCE, color=colour, zorder=2)
            axes.vlines(at, *cell.interval, color="black", linewidth=0.6, zorder=3)
            axes.text(at, CHANCE + 0.6, f"{cell.mean:.0f}", ha="center", va="bottom", color=ink, size=7)
        top = np.nanmax([before.mean, after.mean, before.interval[1], after.interval[1]])
        gain = f"{after.minus(before).mean:+z.1f}"
        axes.text(place, min(top, 100) + 0.7, gain, ha="center", va="bottom", weight="bold")
    labels = [f"{name}\n({'seen' if name == panel.seen else 'new'})" for name in families]
    axes.set_xticks(range(len(families)), labels)
    axes.set_xlim(-0.55, len(families) - 0.45)
    axes.set_title(panel.title, pad=13, loc="center")
    axes.tick_params(axis="x", length=0)
    axes.grid(axis="y", color="0.9", linewidth=0.5, zorder=1)
