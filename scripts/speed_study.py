"""Draw docs/images/scaling.png from the stored benchmark, and accuracy against time for every method.

Jobs that are already in the store are not run again.
"""

import json

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from plus_study import BASELINES
from study import FAMILIES, RESULTS, sweep

STORE = RESULTS / "speed"
IMAGES = RESULTS.parent / "docs" / "images"
TIMEOUT = 120
OURS = {
    "TACTIC+": "method=tactic_plus",
    "TACTIC+, fast": "method=tactic_plus effort=fast",
    "TACTIC, pair": "method=tactic backbone=pair",
    "TACTIC, small AVICI": "method=tactic backbone=avici backbone.heads=2",
}
BLUE, GREY = "#1f63a8", "#555555"


def measure(d: int) -> pd.DataFrame:
    """One validation instance of each family. Compiling is left out: it is paid once."""
    parts = []
    for family in FAMILIES.values():
        instance = f"{family} data.d={d} split=validation timeout={TIMEOUT}"
        parts += [sweep(STORE, f"{method} {instance}").assign(label=label) for label, method in OURS.items()]
        parts.append(sweep(STORE, f"method={BASELINES} {instance}").assign(label=lambda jobs: jobs["method"]))
    jobs = pd.concat(parts)
    jobs["time"] = jobs["seconds.total"] - jobs["seconds.compile"].fillna(0)
    return jobs.groupby("label")[["time", "auroc"]].agg(lambda values: values.mean(skipna=False))


def scatter(axes: Axes, means: pd.DataFrame, d: int) -> None:
    done = means.dropna().sort_values("auroc")
    times, scores = np.maximum(done["time"].to_numpy(), 0.01), 100 * done["auroc"].to_numpy()
    heights = scores.copy()
    for i, label in enumerate(done.index):
        near = np.abs(np.log10(times[:i] / times[i])) < 0.9
        heights[i] = max(scores[i], heights[:i][near].max(initial=0) + 1.9)
        colour = BLUE if label in OURS else GREY
        axes.plot(times[i], scores[i], "o", color=colour, markersize=5)
        line = {"arrowstyle": "-", "color": colour, "linewidth": 0.4}
        crowded = (
            (np.abs(scores - scores[i]) < 2.5)
            & (times > times[i])
            & (times < 2 * times[i])
            & (times[i] > 0.1)
        )
        leftwards = crowded.any() and len(label) < 5
        place = (times[i] * 1.3, heights[i]) if not leftwards else (times[i] * 0.8, heights[i])
        axes.annotate(
            label,
            (times[i], scores[i]),
            place,
            color=colour,
            fontsize=8,
            va="center",
            ha="right" if leftwards else "left",
            arrowprops=line,
        )
    late = "; ".join(means.index.difference(done.index))
    title = f"d={d}, n=200" + (f"\nover {TIMEOUT} s: {late}" if late else "")
    axes.set(
        xscale="log", xlim=(0.007, 2000), ylim=(42, 104), xlabel="Seconds on one core (0.01 or less at 0.01)"
    )
    axes.set_title(title, fontsize=10)


def scaling(left: Axes, right: Axes) -> None:
    runs = json.loads((RESULTS / "benchmark" / "benchmark.json").read_text())["discover"]
    lines = {"first": "default, first run at that width", "default": "default", "fast": "effort=fast"}
    for kind, label in lines.items():
        points = [(row[kind]["d"], row[kind]["seconds"]) for row in runs["by_width"]]
        left.plot(*zip(*points, strict=True), "o-", label=label)
    left.set(xlabel="Columns (200 rows)", ylabel="Seconds, whole process")
    left.legend(frameon=False, loc="lower center", ncols=3, fontsize=8)
    right.plot(
        *zip(*[(run["n"], run["seconds"]) for run in runs["by_length"]], strict=True), "o-", color="C1"
    )
    right.set(xlabel="Rows (20 columns)", xscale="log", ylim=0)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    figures = {
        name: Figure((10, height), layout="constrained")
        for name, height in (("speed", 4.6), ("scaling", 3.4))
    }
    speed, sizes = (figure.subplots(1, 2, sharey=True) for figure in figures.values())
    for axes, d in zip(speed, (10, 30), strict=True):
        scatter(axes, measure(d), d)
    speed[0].set_ylabel("AUROC")
    scaling(*sizes)
    for name, figure in figures.items():
        for axes in figure.axes:
            axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(IMAGES / f"{name}.png", dpi=130)


if __name__ == "__main__":
    main()
