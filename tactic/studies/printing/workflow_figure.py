"""The paper's Figure 3, with the arrays of a real run in place of its sketches."""

import textwrap
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch

from tactic.arrays import Bools, Floats
from tactic.studies.printing.style import BLUE, GREY, ORANGE, RED, figure_files

FOUND, FALSE, MISSED = BLUE, RED, "0.8"
SCATTERS = 3


@dataclass(frozen=True, eq=False)
class Workflow:
    description: str
    truth: Bools
    seed: Bools
    scores: Floats
    """The search's score after each step."""
    kept_steps: int
    """The last steps, whose graphs are the training graphs; 0 if those are chosen otherwise."""
    graphs: Bools
    """A few of the training graphs."""
    observed: Floats
    generated: Floats
    """The data set of the last of `graphs`."""
    loss: tuple[Floats, Floats]
    """Steps, and the training loss at each."""
    probabilities: Floats
    seed_auroc: float
    auroc: float


def workflow_figure(run: Workflow) -> dict[str, bytes]:
    def draw(figure: Figure) -> None:
        top, middle, bottom = figure.subfigures(
            3, height_ratios=[1, 0.8, 1.05], hspace=0.03, squeeze=False
        ).flat
        _search(top, run)
        _training_set(middle, run)
        _learning(bottom, run)

    return figure_files(5.6, draw)


def missing_figure(reason: str) -> dict[str, bytes]:
    def draw(figure: Figure) -> None:
        figure.text(0.5, 0.5, textwrap.fill(f"Not run. {reason}", 100), ha="center", va="center")

    return figure_files(1.0, draw)


def _search(part: SubFigure, run: Workflow) -> None:
    seed, trace, key = part.subplots(1, 3, width_ratios=[1, 2.5, 0.9], gridspec_kw={"wspace": 0.07})
    _graph(seed, run.seed, run.truth)
    seed.set(title=f"(a) Seed: AUROC {100 * run.seed_auroc:.1f}", xlabel="Effect", ylabel="Cause")
    steps = len(run.scores)
    trace.plot(np.arange(1, steps + 1), run.scores, color=GREY, linewidth=0.7)
    if run.kept_steps:
        label = f"The K = {run.kept_steps} training graphs"
        trace.axvspan(
            max(steps - run.kept_steps, 0), steps, color=ORANGE, alpha=0.3, linewidth=0, label=label
        )
        trace.legend(loc="lower center")
    trace.set(title="(b) Stochastic refinement", xlabel="Step", ylabel="Score", xlim=(-steps / 100, steps))
    names = {FOUND: "True edge", FALSE: "False edge", MISSED: "Missed edge"}
    handles = [Patch(color=colour, label=name) for colour, name in names.items()]
    key.legend(handles=handles, loc="center", title=run.description, alignment="left")
    key.set_axis_off()


def _training_set(part: SubFigure, run: Workflow) -> None:
    left, right = part.subfigures(1, 2, width_ratios=[1, 1.25], squeeze=False).flat
    left.suptitle("(c) Three of the training graphs", x=0.02, ha="left", size=8)
    for axes, graph in zip(left.subplots(1, len(run.graphs)), run.graphs, strict=True):
        _graph(axes, graph, run.truth)
        axes.set_xlabel(f"{graph.sum()} edges")
    right.suptitle("(d) Data generated from the third", x=0.02, ha="left", size=8)
    # The most dependent pairs of the table, whatever the graph makes of them.
    strength = np.triu(np.abs(np.corrcoef(run.observed.T)), 1)
    pairs = zip(*np.unravel_index(np.argsort(-strength, axis=None), strength.shape), strict=True)
    for axes, (i, j) in zip(grid := right.subplots(1, SCATTERS), pairs, strict=False):
        for values, colour, name in (
            (run.generated, ORANGE, "Generated"),
            (run.observed, "black", "Observed"),
        ):
            axes.scatter(values[:, i], values[:, j], s=3, color=colour, linewidths=0, alpha=0.75, label=name)
        axes.set(xticks=[], yticks=[], xlabel=f"x{i}", ylabel=f"x{j}", box_aspect=1)
    right.legend(
        *grid[0].get_legend_handles_labels(),
        loc="upper right",
        ncols=2,
        markerscale=2.5,
        borderpad=0,
        handletextpad=0,
        columnspacing=0.5,
    )


def _learning(part: SubFigure, run: Workflow) -> None:
    loss, prediction, truth = part.subplots(1, 3, width_ratios=[1.7, 1.15, 1], gridspec_kw={"wspace": 0.07})
    loss.plot(*run.loss, color=GREY, linewidth=0.9)
    loss.set(title="(e) Training on the generated data", xlabel="Step", ylabel="Loss")
    image = prediction.imshow(run.probabilities, cmap="Blues", vmin=0, vmax=1)
    part.colorbar(
        image, cax=prediction.inset_axes((1.04, 0, 0.05, 1)), ticks=[0, 0.5, 1], label="Probability"
    )
    prediction.scatter(*np.nonzero(run.truth)[::-1], s=7, color="white", edgecolors="black", linewidths=0.5)
    _frame(prediction, len(run.truth))
    prediction.set(title=f"(f) Prediction: AUROC {100 * run.auroc:.1f}", xlabel="Dots mark the true edges")
    _graph(truth, run.truth, run.truth)
    truth.set(title="(g) The true graph", xlabel=f"{run.truth.sum()} edges")


def _graph(axes: Axes, graph: Bools, truth: Bools) -> None:
    axes.imshow(2 * graph + truth, cmap=ListedColormap(["white", MISSED, FALSE, FOUND]), vmin=0, vmax=3)
    _frame(axes, len(graph))


def _frame(axes: Axes, d: int) -> None:
    edges = np.arange(1, d) - 0.5
    axes.hlines(edges, -0.5, d - 0.5, color="0.9", linewidth=0.4)
    axes.vlines(edges, -0.5, d - 0.5, color="0.9", linewidth=0.4)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
