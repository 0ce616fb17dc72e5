"""Score TACTIC+ and its peers on real tables and on held-out simulations, and print the tables.

    python scripts/real_study.py --cases FOLDER [--only plus|baselines] [--plot FILE] [PART ...]

Jobs that are already in the store are not run again. FOLDER holds the development cases (docs/datasets.md).
"""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from study import LEFT_OUT, RESULTS, paired, print_table, sweep

from tactic.datasets.real.tuebingen import PAIRS
from tactic.datasets.simulated.stress import DEVELOPMENT
from tactic.evaluation.by_source import reliability, score_by_source, weighted_direction_accuracy
from tactic.harness.composing import quoted

PLUS = "tactic_plus"
TIMEOUT = 60
"""Seconds for a baseline's job. TACTIC+ has no limit."""
SEEDS = "data.n=500 seed=range(20)"
WRAPPED = SEEDS.replace("data.", "data.source.")
RATES = {"AUROC": "auroc_offdiag", "F1": "graph_f1"}
SCORES = ["AUROC", "F1", "Direction right", "Bits", "True above 0.9 (edges)", "Unanswered"]


@dataclass(frozen=True)
class Study:
    store: Path
    cases: Path | None
    only: str | None
    plot: Path | None
    details: bool

    def jobs(self, peers: str, overrides: str, *more: str) -> pd.DataFrame:
        """The jobs of TACTIC+, then of its `peers`, which may refuse a table or run out of time."""
        frames = [] if self.only == "baselines" else [sweep(self.store, f"method={PLUS} {overrides}", *more)]
        if self.only != "plus":
            line = f"method={peers} timeout={TIMEOUT} {overrides}"
            frames.append(sweep(self.store, line, *more, refusals=True))
        return pd.concat(frames)

    def on_cases(self, peers: str, names: str, overrides: str = "") -> pd.DataFrame:
        if self.cases is None:
            raise SystemExit("give the folder of the development cases as --cases")
        line = f"data=cases data.name=glob({names}) {overrides}"
        return self.jobs(peers, line, f"data.path={quoted(str(self.cases))}")


def cases(study: Study) -> None:
    jobs = study.on_cases("spearman,boss,flop,direct_lingam,cam,pc", "*")
    shipped = jobs[jobs["method"] == PLUS]
    if len(shipped):
        left_out = pd.read_csv(LEFT_OUT).query("method == 'combiner'").assign(method=PLUS)
        jobs = pd.concat([left_out, jobs.replace({"method": {PLUS: f"{PLUS}, as shipped"}})])
    scores = score_by_source(jobs)
    answered = jobs.groupby("data.name").filter(lambda case: (case["status"] == "finished").all())
    common = score_by_source(answered).xs("mean", level=1)
    print(
        f"## Development cases\n\nMeans over {len(scores.index.unique(1)) - 1} sources of real, semi-real "
        "and third-party simulated tables. The first row leaves each source out of the calibration in turn; "
        "as shipped, it is fitted on all. The simulator was designed with these cases in view. "
        "A table that a "
        "method refuses is unanswered, and scores as no edges. So is one on which a baseline was stopped, "
        f"after {TIMEOUT} s or more on a shared core. The last column keeps the "
        f"{answered['data.name'].nunique()} of {jobs['data.name'].nunique()} cases that all answered.\n"
    )
    rows = [
        [f"`{name}`", *_scores(row), _rates(common.loc[name])]
        for name, row in scores.xs("mean", level=1).iterrows()
    ]
    print_table(["", *SCORES, "AUROC / F1, all answered"], rows)
    if len(shipped):
        print(
            "A source with one edge above 0.9 weighs as much there as any other. Pooled over all sources, "
            f"{left_out['sure_true_edges'].sum() / left_out['sure_edges'].sum():.1%} of the first row's "
            "such edges are true.\n"
        )
    if study.plot and len(shipped):
        _plot_reliability(shipped, study.plot)
        print(
            f"![How often edges and links are true, by probability, as shipped](images/{study.plot.name})\n"
        )
    for name in scores.index.unique(0):
        if name == PLUS or study.details:
            rows = [[key, *_scores(row)] for key, row in scores.loc[name].drop("mean").iterrows()]
            print_table([f"`{name}`", *SCORES], rows)


def categories(study: Study) -> None:
    jobs = study.on_cases("pc,pc_chi_square,ges,ges_bdeu", "bnlearn__*")
    # Each case is made a source of its own.
    scores = score_by_source(jobs.assign(**{"data.name": jobs["data.name"].str.removeprefix("bnlearn__")}))
    print(f"## The bnlearn cases\n\nA star marks a refusal or a stop after {TIMEOUT} s: no edges.\n")
    stars = scores["unfinished"].map(lambda count: "*" * bool(count))
    _print_grid("AUROC / F1", scores.apply(_rates, axis=1) + stars)


def knockouts(study: Study) -> None:
    jobs = study.on_cases("gies", "dream4__knockouts*", "data.environments=false,true")
    print("## DREAM4 knock-outs\n\nMeans over five networks.\n")
    _print_change(jobs, "data.environments", {False: "pooled", True: "with environments"}, "data.name")


def simulations(study: Study) -> None:
    print("## Categories, gaps and experiments, simulated\n\nMeans over 20 test seeds, with 10 columns.\n")
    mixed = _finished(study.jobs("pc_chi_square,ges_bdeu,flop,cam", f"data=mixed {SEEDS}"))
    _print_means("Mixed types, 500 rows", mixed, RATES)

    families = ",".join(family.__name__ for family in DEVELOPMENT)
    line = f"data=gaps data.share=0,0.25 data.source.family={families} {WRAPPED}"
    gaps = _finished(study.jobs("pc_missing,flop", line))
    print("The stress suite's development half, 500 rows, whole and with a quarter of its cells missing:\n")
    _print_change(gaps, "data.share", {0: "whole", 0.25: "with gaps"}, "data.source.family", "seed")

    independent = {
        "A quarter of the cells missing": "data=gaps data@data.source=independent",
        "Two batches, named": "data=batches",
        "Two batches, hidden": "data=batches data.environments=false",
    }
    links = {
        title: _by_method(_finished(study.jobs("pc_missing,flop", f"{line} {WRAPPED}")))[
            "skeleton_shd"
        ].mean()
        for title, line in independent.items()
    }
    _print_grid("Links among independent columns", pd.concat(links).swaplevel().map("{:.2f}".format))

    experiments = _finished(study.jobs("gies", f"data=interventions data.kind=hard,soft,off_target {SEEDS}"))
    experiments["found"] = [(job.scores[job.truth] > 0.7).mean() for job in experiments.itertuples()]
    print("Linear Gaussian, 500 observational rows and 60 for an intervention on each column:\n")
    means = _by_method(experiments, "data.kind")[[*RATES.values(), "found"]].mean()
    cells = means.apply(lambda row: " / ".join(map(_percent, row)), axis=1)
    _print_grid("AUROC / F1 / true edges above 0.7", cells)


def hidden(study: Study) -> None:
    jobs = _finished(study.jobs("fci", f"data=confounded {SEEDS}"))
    print("## Hidden causes\n\nMeans over 20 test seeds, with 10 columns, 500 rows and 3 hidden causes.\n")
    _print_means("", jobs, {"AUROC of `confounded`": "confounded_auroc"} | RATES)


def tuebingen(study: Study) -> None:
    jobs = study.jobs("direct_lingam,cam,resit", f"data=tuebingen data.number=range(1,{PAIRS + 1})")
    print(f"## Tübingen pairs\n\nAll {PAIRS} of two columns. A tie, or no edge, counts half.\n")
    rows = [[f"`{name}`", _percent(share)] for name, share in weighted_direction_accuracy(jobs).items()]
    print_table(["", "Direction right, weighted"], rows)


def sachs(study: Study) -> None:
    jobs = _finished(
        study.jobs("spearman,gies,flop,pc,cam", "data=sachs_conditions data.environments=false,true")
    )
    print("## Sachs with its nine conditions\n")
    jobs["data.environments"] = jobs["data.environments"].map({False: "Pooled", True: "With conditions"})
    _print_grid("AUROC / F1", jobs.set_index(["method", "data.environments"]).apply(_rates, axis=1))


def _finished(jobs: pd.DataFrame) -> pd.DataFrame:
    """For a table that has no place to say that a job is unanswered."""
    for _, job in jobs[jobs["status"] != "finished"].iterrows():
        raise SystemExit(f"method={job['method']} data={job['data']} seed={job['seed']}: {job['cause']}")
    return jobs


def _by_method(jobs: pd.DataFrame, *more: str) -> pd.api.typing.DataFrameGroupBy:
    return jobs.groupby(["method", *more], sort=False)


def _percent(share: float) -> str:
    return "-" if pd.isna(share) else f"{100 * share:.1f}"


def _rates(row: pd.Series) -> str:
    return " / ".join(_percent(row[metric]) for metric in RATES.values())


def _scores(row: pd.Series) -> list[str]:
    return [
        *(_percent(row[metric]) for metric in (*RATES.values(), "direction_accuracy")),
        "-" if pd.isna(row["direction_bits"]) else f"{row['direction_bits']:.2f}",
        f"{_percent(row['sure_precision'])} ({row['sure_edges']:.0f})",
        f"{row['unfinished']:.0f}",
    ]


def _print_grid(title: str, cells: pd.Series) -> None:
    """`cells` is indexed by method, which makes the columns, and by row."""
    methods, rows = cells.index.unique(0), cells.index.unique(1)
    header = [title, *(f"`{name}`" for name in methods)]
    print_table(header, ([row, *(cells[name, row] for name in methods)] for row in rows))


def _print_means(title: str, jobs: pd.DataFrame, metrics: Mapping[str, str]) -> None:
    means = _by_method(jobs)[list(metrics.values())].mean()
    print_table([title, *metrics], ([f"`{name}`", *map(_percent, row)] for name, row in means.iterrows()))


def _print_change(jobs: pd.DataFrame, setting: str, labels: Mapping[float, str], *instance: str) -> None:
    """Each method under two values of `setting`, and the difference on the same instances."""
    rows = []
    for name, own in _finished(jobs).groupby("method", sort=False):
        sides = [
            own[own[setting] == value].set_index(list(instance))[list(RATES.values())] for value in labels
        ]
        change = paired(100 * (sides[1] - sides[0])["auroc_offdiag"])
        rows.append([f"`{name}`", *(_rates(side.mean()) for side in sides), change])
    titles = [f"AUROC / F1, {label}" for label in labels.values()]
    print_table(["", *titles, "Change of AUROC [95% interval]"], rows)


def _plot_reliability(jobs: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    for axes, links in zip(figure.subplots(1, 2), (False, True), strict=True):
        curve = reliability(jobs, links)
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
        axes.plot(curve["probability"], curve["true"], marker="o")
        for probability, true, count in curve[["probability", "true", "count"]].itertuples(index=False):
            axes.annotate(count, (probability, true), (0, 7), textcoords="offset points", ha="center", size=8)
        title = "Links, in either direction" if links else "Directed edges"
        axes.set(title=f"{title} (with counts)", xlabel="Probability", ylabel="Share that is true")
    figure.savefig(path, dpi=120)


PARTS: dict[str, Callable[[Study], None]] = {
    part.__name__: part for part in (cases, categories, knockouts, simulations, hidden, tuebingen, sachs)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--cases", type=Path, metavar="FOLDER")
    parser.add_argument("--only", choices=["plus", "baselines"], help="run and print these alone")
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the reliability of TACTIC+ on the cases"
    )
    parser.add_argument("--details", action="store_true", help="print each baseline's scores by source too")
    parser.add_argument("--store", type=Path, default=RESULTS)
    options = vars(parser.parse_args())
    parts = options.pop("parts") or list(PARTS)
    for name in set(parts) - PARTS.keys():
        parser.error(f"there is no part {name!r}: choose from {', '.join(PARTS)}")
    for name in parts:
        PARTS[name](Study(**options))


if __name__ == "__main__":
    main()
