"""Run the paper's baselines on its data sets, and print their AUROC beside its Table 2.

    python scripts/baseline_study.py > results/baselines/table.md

Jobs that are already in the store are not run again.
"""

import contextlib
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean, stdev
from typing import cast

import tactic
from tactic.cli.main import main as command
from tactic.data.streams import method_rng
from tactic.graphs.dag import parents_of
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.harness.job import Job
from tactic.harness.planning import plan
from tactic.methods.seeds import seed_graph
from tactic.methods.tactic import Tactic

STORE = Path(__file__).parents[1] / "results" / "baselines"
SEEDS = "graph=er,sf seed=range(10)"
SETS = {
    "RFF_G": f"mechanism=rff noise=gaussian {SEEDS}",
    "Linear_U": f"mechanism=linear noise=uniform {SEEDS}",
    "Chebyshev_G": f"mechanism=chebyshev noise=gaussian {SEEDS}",
    "Sachs": "data=sachs",
    "SynTReN 7": "data=syntren",
}
PAPER_AUROC = {
    "pc": ("61.1 (4.9)", "60.9 (4.7)", "59.8 (6.6)", "67.1", "58.1"),
    "ges": ("66.0 (10.6)", "69.0 (10.8)", "59.6 (5.9)", "61.8", "36.8"),
    "notears": ("80.5 (4.0)", "82.0 (4.6)", "52.2 (3.5)", "61.8", "49.8"),
    "resit": ("54.3 (5.4)", "54.1 (5.2)", "49.8 (4.7)", "62.3", "64.6"),
    "score": ("86.9 (3.2)", "82.2 (18.7)", "69.2 (7.6)", "64.9", "41.0"),
    "nogam": ("87.6 (2.9)", "79.2 (18.6)", "72.3 (6.4)", "64.9", "41.0"),
}
PAPER_AD = ("-363.0", "-220.5", "-308.0")


def main() -> int:
    for overrides in SETS.values():
        sweep = [
            f"method={','.join(PAPER_AUROC)}",
            *overrides.split(),
            f"store='{STORE}'",
            "wandb.mode=disabled",
        ]
        with contextlib.redirect_stdout(sys.stderr):
            if status := command(["run", "-m", *sweep]):
                return status
    auroc = 100 * tactic.load_results(STORE).set_index("key")["auroc"]
    print_row("AUROC", "", *SETS)
    print_row(*["---"] * (len(SETS) + 2))
    for name, published in PAPER_AUROC.items():
        sweeps = [plan([f"method={name}", *line.split()], multirun=True).jobs for line in SETS.values()]
        print_row(f"`{name}`", "ours", *(summarise(auroc[job.key] for job in jobs) for jobs in sweeps))
        print_row("", "paper", *published)
    simulated = sweeps[: len(PAPER_AD)]
    print()
    print_row("AD", *list(SETS)[: len(PAPER_AD)])
    print_row(*["---"] * (len(PAPER_AD) + 1))
    method = cast(Tactic, build_method(compose(["method=tactic"])))
    measured = [[alignments(method, job) for job in jobs] for jobs in simulated]
    for index, graphs in enumerate(("true graph", "searched graphs")):
        print_row(f"Ours, {graphs}", *(summarise(pair[index] for pair in family) for family in measured))
    print_row("Paper's Table 8, searched graphs", *PAPER_AD)
    return 0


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


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    sys.exit(main())
