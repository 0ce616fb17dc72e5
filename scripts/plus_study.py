"""Score TACTIC+ on everything that docs/results.md reports, and print that page.

    python scripts/plus_study.py CASES > docs/results.md

Jobs that are already in the store are not run again.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from real_study import PARTS, Study
from study import RESULTS, SIMULATED, paired, print_table, sweep

from tactic.datasets.simulated.stress import DEVELOPMENT, SEALED
from tactic.evaluation.classification import calibration_error

PLUS = "method=tactic_plus"
SETS = SIMULATED | {
    "SynTReN, ten sets": "data=syntren data.number=range(1,11)",
    "Sachs, 19 edges": "data=sachs seed=range(5)",
}
PAPER = {
    "Paper's TACTIC": ("91.8", "86.3", "83.0", "80.1 (one set)", "78.9"),
}
HALVES = {
    name: f"data=stress data.family={','.join(family.__name__ for family in half)} seed=range(8)"
    for name, half in (("development", DEVELOPMENT), ("sealed", SEALED))
}
BASELINES = "cam,score,nogam,resit,direct_lingam,boss,ges,pc,notears,r2_sort,var_sort,spearman,random,empty"
STAGES = {
    "Prior alone (`effort=fast`)": "stage.prior.auroc",
    "Search alone": "stage.search.auroc",
    "Both (the default)": "auroc",
}
INTRODUCTION = """# Results of TACTIC+

`python scripts/plus_study.py CASES > docs/results.md` writes this page from the records in `results/`, made
at the default effort on two CPU cores. Rates are in percent, as [defined](metrics.md).
Settings were chosen on validation seeds and the development cases. Test seeds, the sealed stress families,
Sachs, SynTReN and the Tübingen pairs were scored once these weights were frozen. Sachs and SynTReN are not
untouched: earlier versions were scored on them, and the simulators owe something to how those failed.
"""
METRICS = {"auroc": 100, "auprc": 100, "graph_f1": 100, "shd": 1}


def accuracy(sets: dict[str, pd.DataFrame]) -> None:
    def row(name: str, metric: str) -> list[str]:
        columns = [METRICS[metric] * jobs[metric] for jobs in sets.values()]
        return [name, *(f"{values.mean():.1f} ({values.std():.1f})" for values in columns)]

    print(
        "## The paper's data sets\n\n"
        "Mean (standard deviation), over all d x d cells as in the paper, whose rows are AUROC. The three "
        "families have 20 test instances of 10 columns and 200 rows. **The prior was trained on them**, "
        "among others, in [our reconstruction](datasets.md#calibration). "
        "The five Sachs runs share one table.\n"
    )
    published = [[name, *values] for name, values in PAPER.items()]
    others = [row("AUPRC", "auprc"), row("F1 of the DAG", "graph_f1"), row("SHD of the DAG", "shd")]
    print_table(["", *sets], [*published, row("**TACTIC+, AUROC**", "auroc"), *others])


def ablation(sets: dict[str, pd.DataFrame]) -> None:
    print("## Ablation\n\nAUROC, then paired differences with 95% bootstrap intervals.\n")
    rows = [
        [name, *(f"{100 * jobs[key].mean():.1f}" for jobs in sets.values())] for name, key in STAGES.items()
    ]
    gains = (paired(100 * (jobs["auroc"] - jobs["stage.prior.auroc"])) for jobs in sets.values())
    print_table(["", *sets], [*rows, ["Adding the search", *gains]])
    half = HALVES["development"].replace("range(8)", "range(4)")
    tuned = sweep(RESULTS, f"{PLUS} effort.until=adaptation {half}")
    gain = paired(100 * (tuned["auroc"] - tuned["stage.combined.auroc"]))
    print(f"Adding the fine-tuning gives {gain} on {len(tuned)} stress tables (development half).\n")


def stress(halves: dict[str, pd.DataFrame]) -> None:
    print(
        "## The stress suite\n\n"
        "Means over 8 test instances of each [family](tactic-plus.md#test-data); some have cousins in "
        "pretraining. Most baselines give only 0 or 1, which lowers their AUROC; F1 is fairer to them.\n"
    )
    jobs = [
        pd.concat([ours, sweep(RESULTS, f"method={BASELINES} {HALVES[half]}")])
        for half, ours in halves.items()
    ]
    rates = ["auroc", "graph_f1"]
    means = pd.concat([100 * half.groupby("method", sort=False)[rates].mean() for half in jobs], axis=1)
    print_table(["", *(f"{metric}, {half}" for half in halves for metric in ("AUROC", "F1"))], _rows(means))


def _rows(frame: pd.DataFrame) -> Iterator[list[str]]:
    return ([f"`{name}`", *(f"{value:.1f}" for value in row)] for name, row in frame.iterrows())


def trust() -> None:
    def validation(overrides: str) -> pd.DataFrame:
        return sweep(RESULTS, f"{PLUS} split=validation {overrides}")

    print("## Calibration and false edges, on validation seeds\n")
    broad = validation("data=broad seed=range(40)")
    scores, truth = (np.stack(broad[key])[:, ~np.eye(10, dtype=bool)].ravel() for key in ("scores", "truth"))
    rows = [["Calibration error, all pairs of 40 `broad` tables", f"{calibration_error(scores, truth):.3f}"]]
    empty = validation("data=independent data.family=gaussian,skewed,heavy_tailed,counts seed=range(10)")
    for family, edges in empty.groupby("data.family")["false_edges"].mean().items():
        rows.append([f"Edges among ten independent columns, `{family}`, mean of 10", f"{edges:.2f}"])
    pairs = validation("mechanism=linear noise=gaussian data.d=2 graph=sf seed=range(30)")
    scores, truth = np.stack(pairs["scores"]), np.stack(pairs["truth"])
    both = f"{scores[truth].mean():.2f}, {scores[truth.transpose(0, 2, 1)].mean():.2f}"
    print_table(
        ["", "Measured"], [*rows, ["Linear Gaussian pair: true and reverse direction, mean of 30", both]]
    )


def main() -> None:
    print(INTRODUCTION)
    plot = RESULTS.parent / "docs" / "images" / "reliability.png"
    for part in PARTS.values():
        part(Study(RESULTS, Path(sys.argv[1]), None, plot, details=False))
    sets = {name: sweep(RESULTS, f"{PLUS} {overrides}") for name, overrides in SETS.items()}
    halves = {name: sweep(RESULTS, f"{PLUS} {overrides}") for name, overrides in HALVES.items()}
    accuracy(sets)
    stress(halves)
    ablation(sets | {f"Stress, {name}": jobs for name, jobs in halves.items()})
    trust()


if __name__ == "__main__":
    main()
