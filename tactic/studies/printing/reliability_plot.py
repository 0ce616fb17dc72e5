"""The reliability plot: how often an edge is true, against the probability that it was given."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from tactic.evaluation.classification import CALIBRATION_BINS
from tactic.studies.printing.style import BLUE, GREY, figure_files


def reliability_plot(curves: Mapping[str, pd.DataFrame]) -> dict[str, bytes]:
    """Draw the curves of `tactic.evaluation.by_source.reliability` side by side, each under its title."""

    def draw(figure: Figure) -> None:
        grid = figure.subplots(1, len(curves), squeeze=False)[0]
        for axes, (title, curve) in zip(grid, curves.items(), strict=True):
            axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=0.8)
            axes.plot(curve["probability"], curve["true"], "o-", color=BLUE, markersize=3.5, clip_on=False)
            for index, count in curve["count"].items():
                axes.text(
                    (index + 0.5) / CALIBRATION_BINS, 1.01, str(count), ha="center", color=GREY, size=6.5
                )
            axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Probability", ylabel="Share that is true")
            axes.set_title(f"{title} (above: the number in each bin)", pad=13)

    return figure_files(3.3, draw)
