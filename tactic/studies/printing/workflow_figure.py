"""The paper's Figure 3, with the arrays of a real run in place of its sketches."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch

from tactic.arrays import Bools
from tactic.harness.record import Record, graph_of
from tactic.studies.printing.style import BLUE, GREY, ORANGE, RED, figure_files

FOUND, FALSE, MISSED = BLUE, RED, "0.8"
SCATTERS = 3


def workflow_figure(run: Record, description: str) -> dict[str, bytes]:
    """Draw the search, the training set and the prediction of one run."""

    def draw(figure: Figure) -> None:
        top, middle, bottom = figure.subfigures(
            3, height_ratios=[1, 0.8, 1.05], hspace=0.03, squeeze=False
        ).flat
        _search(top, run, description)
        _training_set(middle, run)
        _learning(bottom, run)

    return figure_files(5.6, draw)


def missing_figure(reason: str) -> dict[str, bytes]:
    """Draw a figure that only says why the real one is missing."""

    def draw(figure: Figure) -> None:
        figure.text(0.5, 0.5, textwrap.fill(f"Not run. {reason}", 100), ha="center", va="center")

    return figure_files(1.0, draw)


def _search(part: SubFigure, run: Record, description: str) -> None:
    seed, trace, key = part.subplots(1, 3, width_ratios=[1, 2.5, 0.9], gridspec_kw={"wspace": 0.07})
    _graph(seed, np.array(run.stages["seed"]), run)
    auroc = run.stage_metrics["seed"]["auroc"]
    seed.set(title=f"(a) Seed: AUROC {100 * auroc:.1f}", xlabel="Effect", ylabel="Cause")
    steps, refine = len(run.exhibits["score"]), run.settings["method"]["refine"]
    trace.plot(np.arange(1, steps + 1), run.exhibits["score"], color=GREY, linewidth=0.7)
    if refine["selection"] == "last" and refine["chains"] == 1:
        label, first = f"The K = {refine['graphs']} training graphs", max(steps - refine["graphs"], 0)
        trace.axvspan(first, steps, color=ORANGE, alpha=0.3, linewidth=0, label=label)
        trace.legend(loc="lower center")
    title = (
        "(b) Stochastic refinement" if refine["chains"] == 1 else "(b) Stochastic refinement: the first chain"
    )
    trace.set(title=title, xlabel="Step", ylabel="Score", xlim=(-steps / 100, steps))
    names = {FOUND: "True edge", FALSE: "False edge", MISSED: "Missed edge"}
    handles = [Patch(color=colour, label=name) for colour, name in names.items()]
    key.legend(handles=handles, loc="center", title=description, alignment="left")
    key.set_axis_off()


def _training_set(part: SubFigure, run: Record) -> None:
    graphs, observed, generated = (np.array(run.exhibits[key]) for key in ("graphs", "observed", "generated"))
    left, right = part.subfigures(1, 2, width_ratios=[1, 1.25], squeeze=False).flat
    left.suptitle("(c) Three of the training graphs", x=0.02, ha="left", size=8)
    for axes, graph in zip(left.subplots(1, len(graphs)), graphs, strict=True):
        _graph(axes, graph, run)
        axes.set_xlabel(f"{graph.sum():.0f} edges")
    right.suptitle("(d) Data generated from the third", x=0.02, ha="left", size=8)
    # The most dependent pairs of the table, whatever the graph makes of them.
    strength = np.triu(np.abs(np.corrcoef(observed.T)), 1)
    pairs = zip(*np.unravel_index(np.argsort(-strength, axis=None), strength.shape), strict=True)
    for axes, (i, j) in zip(grid := right.subplots(1, SCATTERS), pairs, strict=False):
        for values, colour, name in ((generated, ORANGE, "Generated"), (observed, "black", "Observed")):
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


def _learning(part: SubFigure, run: Record) -> None:
    loss, prediction, truth = part.subplots(1, 3, width_ratios=[1.7, 1.15, 1], gridspec_kw={"wspace": 0.07})
    curve = run.traces.get("loss", {"steps": [], "chains": [[]]})
    loss.plot(np.add(curve["steps"], 1), curve["chains"][0], color=GREY, linewidth=0.9)
    loss.set(title="(e) Training on the generated data", xlabel="Step", ylabel="Loss")
    image = prediction.imshow(run.scores, cmap="Blues", vmin=0, vmax=1)
    part.colorbar(
        image, cax=prediction.inset_axes((1.04, 0, 0.05, 1)), ticks=[0, 0.5, 1], label="Probability"
    )
    edges, auroc = graph_of(run.truth), run.metrics["auroc"]
    prediction.scatter(*np.nonzero(edges)[::-1], s=7, color="white", edgecolors="black", linewidths=0.5)
    _frame(prediction, len(run.truth))
    prediction.set(title=f"(f) Prediction: AUROC {100 * auroc:.1f}", xlabel="Dots mark the true edges")
    _graph(truth, edges, run)
    truth.set(title="(g) The true graph", xlabel=f"{edges.sum()} edges")


def _graph(axes: Axes, graph: Bools, run: Record) -> None:
    colours = ListedColormap(["white", MISSED, FALSE, FOUND])
    axes.imshow(2 * graph + graph_of(run.truth), cmap=colours, vmin=0, vmax=3)
    _frame(axes, len(graph))


def _frame(axes: Axes, d: int) -> None:
    edges = np.arange(1, d) - 0.5
    axes.hlines(edges, -0.5, d - 0.5, color="0.9", linewidth=0.4)
    axes.vlines(edges, -0.5, d - 0.5, color="0.9", linewidth=0.4)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
