"""Score TACTIC+ on the paper's sets, the stress suite and validation simulations, and print the tables.

    python scripts/plus_study.py > docs/results.md

Jobs that are already in the store are not run again.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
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
    "Best in the paper's Table 2": ("97.8", "86.3", "83.0", "80.1 (one set)", "78.9"),
}
HALVES = {
    name: f"data=stress data.family={','.join(family.__name__ for family in half)} seed=range(8)"
    for name, half in (("development", DEVELOPMENT), ("sealed", SEALED))
}
BASELINES = "cam,score,nogam,resit,direct_lingam,boss,ges,pc,notears,r2_sort,var_sort,spearman,random,empty"
STAGES = {
    "Prior alone (`effort=fast`)": "stage.prior.auroc",
    "Search alone": "stage.search.auroc",
    "Adapted network alone": "stage.adapted.auroc",
    "Prior and search": "stage.combined.auroc",
    "The whole": "auroc",
}
GAINS = {
    "Search alone, over the prior": ("stage.search.auroc", "stage.prior.auroc"),
    "Adapted alone, over the prior": ("stage.adapted.auroc", "stage.prior.auroc"),
    "Adding the search": ("stage.combined.auroc", "stage.prior.auroc"),
    "Then adding the fine-tuning": ("auroc", "stage.combined.auroc"),
    "The whole, over the prior": ("auroc", "stage.prior.auroc"),
}
INTRODUCTION = """# Results of TACTIC+

`python scripts/plus_study.py > docs/results.md` writes this page from the records in
`results/`, made at the default effort on an Intel Xeon at 2.0 GHz. AUROC and AUPRC are in
percent, over all d x d cells, as in the paper. Simulated tables have 10 columns and 200 rows, and come from
test seeds: 20 for each of the paper's families, and 8 for each family of the
[stress suite](tactic-plus.md#test-data).

- **The prior was trained on the paper's three families**, among others, so those columns are in distribution.
  The generators are [our reconstruction](datasets.md#calibration) of the paper's.
- One version of the method has been scored on the test seeds, the sealed half, Sachs and SynTReN, once
  frozen. Its design drew on a prototype's results on Sachs and SynTReN, so those two are not untouched.
- **On Sachs, the only real measurements here, TACTIC+ is far below the paper's figure**, and no better than
  the [classical baselines](baselines.md#beside-the-paper). On SynTReN, the search lowers the prior's AUROC.
- **Fine-tuning adds nothing measurable** to the prior and the search. The gain at test time is the search's.
- The five Sachs runs share one table, so their spread and intervals show only the method's own randomness.
- Most baselines give only 0 or 1, which lowers their AUROC and AUPRC. F1 and SHD compare like with like.
"""
METRICS = {"auroc": 100, "auprc": 100, "graph_f1": 100, "shd": 1}


def accuracy(sets: dict[str, pd.DataFrame]) -> None:
    def row(name: str, metric: str) -> list[str]:
        columns = [METRICS[metric] * jobs[metric] for jobs in sets.values()]
        return [name, *(f"{values.mean():.1f} ({values.std():.1f})" for values in columns)]

    print("## The paper's data sets\n\nMean (standard deviation). The paper's rows are AUROC.\n")
    published = [[name, *values] for name, values in PAPER.items()]
    others = [row("AUPRC", "auprc"), row("F1 of the DAG", "graph_f1"), row("SHD of the DAG", "shd")]
    print_table(["", *sets], [*published, row("**TACTIC+, AUROC**", "auroc"), *others])


def ablation(sets: dict[str, pd.DataFrame]) -> None:
    print("## Ablation\n\nAUROC, then paired differences with 95% bootstrap intervals.\n")
    rows = [
        [name, *(f"{100 * jobs[key].mean():.1f}" for jobs in sets.values())] for name, key in STAGES.items()
    ]
    for name, (more, less) in GAINS.items():
        rows.append([name, *(paired(100 * (jobs[more] - jobs[less])) for jobs in sets.values())])
    print_table(["", *sets], rows)


def stress(halves: dict[str, pd.DataFrame]) -> None:
    print("## The stress suite\n\nMeans. F1 and SHD are of the chosen graph.\n")
    jobs = [
        pd.concat([ours, sweep(RESULTS, f"method={BASELINES} {HALVES[half]}")])
        for half, ours in halves.items()
    ]
    means = pd.concat(
        [half.groupby("method", sort=False)[list(METRICS)].mean() * METRICS for half in jobs], axis=1
    )
    header = [f"{metric}, {half}" for half in halves for metric in ("AUROC", "AUPRC", "F1", "SHD")]
    print_table(["", *header], _rows(means))
    by_family = pd.concat(jobs).pivot_table("auroc", "method", "data.family", sort=False)
    print_table(["AUROC", *by_family.columns], _rows(100 * by_family))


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
    sets = {name: sweep(RESULTS, f"{PLUS} {overrides}") for name, overrides in SETS.items()}
    halves = {name: sweep(RESULTS, f"{PLUS} {overrides}") for name, overrides in HALVES.items()}
    accuracy(sets)
    stress(halves)
    ablation(sets | {f"Stress, {name}": jobs for name, jobs in halves.items()})
    trust()


if __name__ == "__main__":
    main()
