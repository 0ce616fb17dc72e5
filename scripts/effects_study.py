"""The figures of docs/effects.md: total effects and checks, on simulations and on cases with known effects.

    python scripts/effects_study.py simulated checks          # run these parts, and print every table
    python scripts/effects_study.py cases --cases FOLDER --dowhy PYTHON
    python scripts/effects_study.py                           # print the tables from the stored runs

Each part writes one row for each question or graph to results/effects/PART.csv. `--dowhy` is the Python of an
environment that has DoWhy. Tune with `--split validation --out FOLDER`, never on the test seeds.
"""

import argparse
import json
import logging
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

import tactic
from tactic.datasets.instance import DataSource, KnownEffect
from tactic.datasets.real.cases import Case, case_names
from tactic.datasets.simulated.interventions import Interventions
from tactic.datasets.simulated.known_effects import KnownEffects
from tactic.datasets.simulated.mixed import Mixed
from tactic.datasets.simulated.stress import SEALED, Stress
from tactic.datasets.streams import instance_rng
from tactic.effects.checks.review import Review
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.question import Question
from tactic.graphs.knowledge import Knowledge
from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table
from tactic.tables.table import Table

FAMILIES: tuple[Any, ...] = ("linear_gaussian", "linear", "curved", "interacting", "mixed")
STRONG = 0.3
"""An edge is strong from this partial correlation of ranks, given its target's other parents."""
Row = dict[str, Any]


def answered(frame: pd.DataFrame, result: tactic.Result, known: KnownEffect) -> Row:
    """Answer one question in full, without adjustment, and from the chosen graph alone."""
    effect = result.effect(known.cause, known.outcome, known.change, known.among)
    values = {
        "truth": known.value,
        "estimate": effect.estimate,
        "low": effect.interval[0],
        "high": effect.interval[1],
        "unadjusted": effect.unadjusted,
        "chosen_graph": from_chosen_graph(frame, result.to_networkx(), known),
    }
    return {"cause": known.cause, "outcome": known.outcome, **values, "sd": frame[known.outcome].std(ddof=0)}


def from_chosen_graph(frame: pd.DataFrame, graph: nx.DiGraph, known: KnownEffect) -> float:
    """Use the same estimator, adjusting for the cause's parents. Without a path the effect is 0."""
    if not nx.has_path(graph, known.cause, known.outcome):
        return 0.0
    parents = list(graph.predecessors(known.cause))
    table = read_table(
        frame, ReadOptions(columns=[known.cause, known.outcome, *parents]), ["categories"]
    ).table
    cause, outcome = table.names.index(known.cause), table.names.index(known.outcome)
    certain, knowledge = np.zeros((table.d, table.d)), Knowledge.none(table.d)
    certain[[table.names.index(parent) for parent in parents], cause] = certain[cause, outcome] = 1
    question = Question.check(table, knowledge, known.cause, known.outcome, known.change, known.among)
    answer = estimate_effect(table, certain, knowledge, question, np.random.default_rng(0))
    return answer.contrasts[0].effect.estimate


def simulated(arguments: argparse.Namespace) -> Iterator[Row]:
    """Ask the questions of `data=known_effects`, with no knowledge."""
    for seed in range(arguments.seeds):
        for family in FAMILIES:
            instance = KnownEffects(family)(instance_rng(arguments.split, seed))
            frame = pd.DataFrame(instance.table.values, columns=instance.table.names)
            result = tactic.discover(frame)
            for known in instance.effects:
                yield {"source": family, "instance": seed, **answered(frame, result, known)}


def cases(arguments: argparse.Namespace) -> Iterator[Row]:
    """Ask each case's questions as a user would, from its table and any knowledge file."""
    for name in case_names(arguments.cases):
        folder = arguments.cases / name
        frame, knowledge = pd.read_csv(folder / "data.csv"), folder / "knowledge.yaml"
        result = tactic.discover(frame, knowledge=knowledge if knowledge.exists() else None)
        effects = Case(arguments.cases, name)(np.random.default_rng(0)).effects
        with tempfile.NamedTemporaryFile("w", suffix=".gml") as graph:
            print(result.to_gml(), file=graph, flush=True)
            script = Path(__file__).with_name("effects_dowhy.py")
            printed = subprocess.check_output([arguments.dowhy, script, folder, graph.name], text=True)
        source, _, instance = name.partition("__")
        for known, dowhy in zip(effects, json.loads(printed), strict=True):
            yield {"source": source, "instance": instance, **answered(frame, result, known), "dowhy": dowhy}


def checks(arguments: argparse.Namespace) -> Iterator[Row]:
    """Check each true graph, and the same graph less one strong edge."""
    sources: dict[str, DataSource] = {family: KnownEffects(family, questions=1) for family in FAMILIES}
    sources["curved, 5,000 rows"] = KnownEffects("curved", n=5000, questions=1)
    sources["categories"], sources["experiments"] = Mixed(d=8, n=600), Interventions(d=8, n=600)
    if arguments.split == "test":
        sources |= {family.__name__: Stress(family.__name__, d=8, n=600) for family in SEALED}
    for seed in range(arguments.seeds):
        for name, source in sources.items():
            rng = instance_rng(arguments.split, seed)
            instance = source(rng)
            table, graph = instance.table, instance.truth.copy()
            row = {
                "source": name,
                "instance": seed,
                "rejected": Review.of(table, graph, 0.0 * graph).rejected,
            }
            strong = [edge for edge in np.argwhere(graph).tolist() if is_strong(table, graph, *edge)]
            if strong:
                deleted = strong[rng.integers(len(strong))]
                graph[tuple(deleted)] = False
                named = [{one.a, one.b} for one in Review.of(table, graph, 0.0 * graph).violations]
                row |= {"named": set(deleted) in named, "named_first": named[:1] == [set(deleted)]}
            yield row


def is_strong(table: Table, graph: np.ndarray, source: int, target: int) -> bool:
    """Judge an edge by a measure that the check itself does not use."""
    others = [parent for parent in np.flatnonzero(graph[:, target]) if parent != source]
    precision = np.linalg.pinv(pd.DataFrame(table.values[:, [source, target, *others]]).corr("spearman"))
    return bool(abs(precision[0, 1]) >= STRONG * np.sqrt(precision[0, 0] * precision[1, 1]))


def effect_figures(rows: pd.DataFrame, power: int) -> Row:
    """Summarise questions, with the mean error for a `power` of 1 and the RMSE for 2."""
    covers = (rows.low <= rows.truth) & (rows.truth <= rows.high)
    errors = {
        name: f"{(((rows[name] - rows.truth).abs() / rows.sd) ** power).mean() ** (1 / power):.3f}"
        for name in ("estimate", "chosen_graph", "dowhy", "unadjusted")
        if name in rows
    }
    coverage = {"covers": f"{covers.mean():.1%}", "covers_nonzero": f"{covers[rows.truth != 0].mean():.1%}"}
    return {
        "questions": len(rows),
        **errors,
        **coverage,
        "width": f"{((rows.high - rows.low) / rows.sd).mean():.2f}",
    }


def check_figures(rows: pd.DataFrame) -> Row:
    """Summarise graphs."""
    shares = {name: f"{rows[name].astype(float).mean():.1%}" for name in ("rejected", "named", "named_first")}
    return {"graphs": len(rows), "with_strong_edge": rows.named.count(), **shares}


def print_tables(folder: Path) -> None:
    """Print a table for each part that `folder` holds."""
    summaries = {
        "simulated": lambda rows: effect_figures(rows, power=2),
        "cases": lambda rows: effect_figures(rows, power=1),
        "checks": check_figures,
    }
    for part, summary in summaries.items():
        if (path := folder / f"{part}.csv").exists():
            rows = pd.read_csv(path)
            groups = [*rows.groupby("source", sort=False), ("all", rows)]
            print(
                part,
                pd.DataFrame({name: summary(group) for name, group in groups}).T.to_string(),
                "",
                sep="\n",
            )


def main() -> None:
    """Run the parts that were named, and print the tables."""
    parts = {part.__name__: part for part in (simulated, cases, checks)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--cases", type=Path, help="a folder of cases, each with an effects.csv")
    parser.add_argument("--dowhy", metavar="PYTHON")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).resolve().parents[1] / "results" / "effects"
    )
    arguments = parser.parse_args()
    if set(arguments.parts) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    if "cases" in arguments.parts and not (arguments.cases and arguments.dowhy):
        parser.error("the part `cases` needs --cases and --dowhy")
    logging.getLogger("tactic").setLevel(logging.ERROR)
    for part in arguments.parts:
        arguments.out.mkdir(parents=True, exist_ok=True)
        rows = pd.DataFrame(parts[part](arguments))
        rows.to_csv(arguments.out / f"{part}.csv", index=False, float_format="%.6g")
    print_tables(arguments.out)


if __name__ == "__main__":
    main()
