"""Run the paper's baselines on its data sets, and print their AUROC beside its Table 2.

    python scripts/baseline_study.py

Jobs that are already in the store are not run again.
"""

from collections.abc import Iterable
from statistics import fmean, stdev
from typing import cast

from study import RESULTS, SIMULATED, print_table, sweep

from tactic.datasets.streams import method_rng
from tactic.graphs.dag import parents_of
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.harness.job import Job
from tactic.harness.planning import plan
from tactic.methods.seeds import seed_graph
from tactic.methods.tactic import Tactic

SETS = SIMULATED | {"Sachs": "data=sachs", "SynTReN 7": "data=syntren"}
PAPER_AUROC = {
    "pc": ("61.1 (4.9)", "60.9 (4.7)", "59.8 (6.6)", "67.1", "58.1"),
    "ges": ("66.0 (10.6)", "69.0 (10.8)", "59.6 (5.9)", "61.8", "36.8"),
    "notears": ("80.5 (4.0)", "82.0 (4.6)", "52.2 (3.5)", "61.8", "49.8"),
    "resit": ("54.3 (5.4)", "54.1 (5.2)", "49.8 (4.7)", "62.3", "64.6"),
    "score": ("86.9 (3.2)", "82.2 (18.7)", "69.2 (7.6)", "64.9", "41.0"),
    "nogam": ("87.6 (2.9)", "79.2 (18.6)", "72.3 (6.4)", "64.9", "41.0"),
}
PAPER_AD = ("-363.0", "-220.5", "-308.0")


def main() -> None:
    rows = []
    for name, published in PAPER_AUROC.items():
        ours = [summarise(100 * sweep(RESULTS, f"method={name} {line}")["auroc"]) for line in SETS.values()]
        rows += [[f"`{name}`", "ours", *ours], ["", "paper", *published]]
    print_table(["AUROC", "", *SETS], rows)

    method = cast(Tactic, build_method(compose(["method=tactic"])))
    simulated = [plan(line.split(), multirun=True).jobs for line in SIMULATED.values()]
    measured = [[alignments(method, job) for job in jobs] for jobs in simulated]
    rows = [
        [f"Ours, {graphs}", *(summarise(pair[index] for pair in family) for family in measured)]
        for index, graphs in enumerate(("true graph", "searched graphs"))
    ]
    print_table(["AD", *SIMULATED], [*rows, ["Paper's Table 8, searched graphs", *PAPER_AD]])


def alignments(method: Tactic, job: Job) -> tuple[float, float]:
    """The AD of the job's true graph, and the mean AD of the graphs that the paper's search ends with."""
    instance, rng = job.instance(), method_rng(job.split, job.seed)
    table, nothing = instance.table, Knowledge.none(instance.table.d)
    alignment = method.ad(method.fitter(table.values))
    seed, _ = seed_graph(method.seed_method, table, nothing, rng)
    true = fmean(alignment(node, parents_of(instance.truth, node)) for node in range(table.d))
    return true, method.refine(seed, alignment, nothing, rng).diagnostics["ad"]


def summarise(values: Iterable[float]) -> str:
    """The mean, truncated as the paper's are, and the standard deviation."""
    sample = list(values)
    return f"{int(round(10 * fmean(sample), 4)) / 10}" + (
        f" ({stdev(sample):.1f})" if len(sample) > 1 else ""
    )


if __name__ == "__main__":
    main()
