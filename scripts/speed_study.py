"""Draw docs/images/speed.png: accuracy against time, for every method.

Jobs that are already in the store are not run again.
"""

import shutil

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
    "TACTIC, small AVICI": "method=tactic",
}
BLUE, GREY = "#1f63a8", "#555555"


def measure(d: int) -> pd.DataFrame:
    """Four validation instances of each family. Compiling is left out: it is paid once."""
    parts = []
    for family in FAMILIES.values():
        instances = f"{family} data.d={d} split=validation seed=range(4) timeout={TIMEOUT}"
        parts += [sweep(STORE, f"{method} {instances}").assign(label=label) for label, method in OURS.items()]
        # Or NOTEARS would find its answer among TACTIC's seeds, and take no time.
        shutil.rmtree(STORE / "stages", ignore_errors=True)
        parts.append(
            sweep(STORE, f"method={BASELINES},flop {instances}").assign(label=lambda jobs: jobs["method"])
        )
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
        xscale="log", xlim=(0.007, 300), ylim=(42, 104), xlabel="Seconds on one core (0.01 or less at 0.01)"
    )
    axes.set_title(title, fontsize=10)


def main() -> None:
    figure = Figure((7, 4.6), layout="constrained")
    axes = figure.subplots()
    scatter(axes, measure(10), 10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_ylabel("AUROC")
    figure.savefig(IMAGES / "speed.png", dpi=130)


if __name__ == "__main__":
    main()
