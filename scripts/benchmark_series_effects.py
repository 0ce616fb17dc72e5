"""Measure how well effects are estimated, and graphs checked, in linear series and panels.

    python scripts/benchmark_series_effects.py [TABLES]

It runs on validation seeds, with the true graph in place of a discovery, and writes
results/effects/series_effects.csv and results/effects/series_checks.csv.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from tactic.arrays import Floats
from tactic.datasets.streams import instance_rng
from tactic.effects.checks.review import Review
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.question import Question
from tactic.effects.total.series.response import estimate_response
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.tables.table import Table, Time

STORED = Path(__file__).resolve().parents[1] / "results" / "effects"
TABLES, COLUMNS, LONGEST, WARM_UP = 25, 6, 5, 60
CAUSE, MEDIATOR, OUTCOME, CONFOUNDER = range(4)


@dataclass(frozen=True)
class Kind:
    """In every kind of table, the cause acts directly and through a mediator, and is confounded."""

    subjects: int = 1
    steps: int = 500
    delays: bool = True
    feedback: bool = False
    seasons: bool = False
    walks: tuple[int, ...] = ()
    kept: float = 1.0


KINDS = {
    "Memory": Kind(),
    "Feedback": Kind(feedback=True),
    "Trends and seasons": Kind(seasons=True),
    "The cause is a random walk": Kind(walks=(CAUSE, 4, 5)),
    "The outcome is a random walk": Kind(walks=(OUTCOME, 4, 5)),
    "A fifth of the dates missing": Kind(steps=625, kept=0.8),
    "40 subjects, 12 steps": Kind(subjects=40, steps=12),
    "40 subjects, no delays": Kind(subjects=40, steps=8, delays=False),
}


def draw_weights(kind: Kind, rng: np.random.Generator) -> Floats:
    """Draw stable (lags, source, target) weights. In a series, the cause's direct edge is delayed."""
    longest = LONGEST if kind.subjects == 1 else 2
    edges = [
        (CAUSE, OUTCOME),
        (CAUSE, MEDIATOR),
        (MEDIATOR, OUTCOME),
        (CONFOUNDER, CAUSE),
        (CONFOUNDER, OUTCOME),
        (4, 5),
    ]
    while True:
        weights = np.zeros((longest + 1, COLUMNS, COLUMNS))
        for edge in [*edges, (OUTCOME, CAUSE)] if kind.feedback else edges:
            lag = rng.integers(1 if {*edge} == {CAUSE, OUTCOME} else 0, longest + 1) if kind.delays else 0
            weights[lag, *edge] = (
                rng.choice([-1, 1]) * rng.uniform(0.3, 0.7) * (edge != (4, 5) or not kind.walks)
            )
        if kind.delays:
            weights[1] += np.diag(rng.uniform(0.2, 0.7, COLUMNS))
        weights[1, kind.walks, kind.walks] = 1
        companion = np.eye(longest * COLUMNS, k=COLUMNS)
        companion[:, :COLUMNS] = weights[1:].reshape(-1, COLUMNS) @ np.linalg.inv(
            np.eye(COLUMNS) - weights[0]
        )
        if not kind.feedback or np.abs(np.linalg.eigvals(companion)).max() < 0.97:
            return weights


def run(weights: Floats, pushes: Floats) -> Floats:
    """Run the equations on the (..., steps, columns) `pushes`, from rest."""
    at_once, values = np.linalg.inv(np.eye(COLUMNS) - weights[0]), np.zeros(pushes.shape)
    for step in range(pushes.shape[-2]):
        carried = sum(
            values[..., step - lag, :] @ weights[lag] for lag in range(1, min(len(weights), step + 1))
        )
        values[..., step, :] = (pushes[..., step, :] + carried) @ at_once
    return values


def draw_table(kind: Kind, weights: Floats, rng: np.random.Generator) -> Table:
    """Draw the rows. A subject's levels share a part, so that they would pass for links."""
    pushes = rng.normal(size=(kind.subjects, WARM_UP + kind.steps, COLUMNS))
    if kind.subjects > 1:
        pushes += rng.normal(size=(kind.subjects, 1, 1)) + rng.normal(size=(kind.subjects, 1, COLUMNS))
    values, steps = run(weights, pushes)[:, WARM_UP:], np.arange(float(kind.steps))[:, None]
    if kind.seasons:
        values += rng.uniform(2, 6, COLUMNS) * (steps / kind.steps) ** rng.integers(1, 3, COLUMNS)
        values += rng.uniform(1, 2, COLUMNS) * np.sin(2 * np.pi * steps / 12 + rng.uniform(0, 2, COLUMNS))
    subjects = np.repeat(np.arange(kind.subjects), kind.steps) if kind.subjects > 1 else None
    table = replace(
        Table.unnamed(values.reshape(-1, COLUMNS)),
        time=Time(np.tile(steps[:, 0], kind.subjects)),
        subjects=subjects,
    )
    return table.select_rows(rng.random(table.n) < kind.kept)


def measure(kind: Kind, seed: int) -> dict[str, float]:
    """Ask for the effect of a rise of 1, check the true graph, and check it less the cause's direct edge."""
    rng = instance_rng("validation", seed)
    weights = draw_weights(kind, rng)
    table, knowledge = draw_table(kind, weights, rng), Knowledge.none(COLUMNS)
    graph = weights.any(axis=0) & ~np.eye(COLUMNS, dtype=bool)
    lags, max_lag = np.abs(weights).argmax(axis=0) * graph, 20 if kind.subjects == 1 else 3
    delays = Delays(lags, 1.0 * (graph & graph.T), np.zeros((COLUMNS, COLUMNS, max_lag + 1)))
    middle = float(np.median(table.values[:, CAUSE]))
    question = Question.check(table, knowledge, "x0", "x2", (middle - 0.5, middle + 0.5))
    held = weights * (np.arange(COLUMNS) != CAUSE)
    truth = run(held, np.tile(np.eye(COLUMNS)[CAUSE], (400, 1)))[:, OUTCOME]
    found = {}
    if kind.delays:
        answer = estimate_response(table, 1.0 * graph, delays, knowledge, question, rng)
        assert answer.response is not None
        _, low, high = answer.response.effects[0].T
        found["steps_covered"] = np.mean((low <= truth[: len(low)]) & (truth[: len(low)] <= high))
        found["no_end"] = not answer.response.settles
        truth = truth if answer.response.settles else truth[: len(low)]
    else:
        answer = estimate_effect(table, 1.0 * graph, knowledge, question, rng)
    effect = answer.contrasts[0].effect
    found |= {
        "covered": effect.low <= truth[-1] <= effect.high,
        "error": abs(effect.estimate - truth[-1]),
        "width": effect.width,
        "size": abs(truth[-1]),
    }

    def review(edges: np.ndarray, with_lags: bool) -> Review:
        if not kind.delays:
            return Review.of(table, edges, np.zeros(edges.shape))
        stated = {(a, b): [lags[a, b]] for a, b in np.argwhere(edges).tolist()} if with_lags else {}
        return Review.of_series(table, edges, stated, np.zeros(edges.shape), delays)

    found["rejected"] = review(graph, with_lags=True).rejected
    found["rejected_without_lags"] = review(graph, with_lags=False).rejected
    wrong = graph.copy()
    wrong[CAUSE, OUTCOME], wrong[CONFOUNDER, 5] = False, True
    lacking = review(wrong, with_lags=False)
    named = [(one.a, one.b, one.lag) for one in lacking.violations]
    found["named"] = (CAUSE, OUTCOME, lags[CAUSE, OUTCOME]) in named
    [false_edge] = (edge for edge in lacking.edges if (edge.link.a, edge.link.b) == (CONFOUNDER, 5))
    return found | {"false_edge_seen": false_edge.verdict != "unseen"}


def main(tables: int) -> None:
    """Measure each kind of table, and store and print the results."""
    rows = [
        {"tables": name, **measure(kind, place * TABLES + seed)}
        for place, (name, kind) in enumerate(KINDS.items())
        for seed in range(tables)
    ]
    by_kind = pd.DataFrame(rows).set_index("tables").astype(float).groupby("tables", sort=False)
    effects = (
        by_kind[["covered", "no_end"]].sum().astype(int).join(by_kind[["size", "error", "width"]].median())
    )
    effects["steps_covered"] = 100 * by_kind["steps_covered"].mean()
    checks = by_kind[["rejected", "rejected_without_lags", "named", "false_edge_seen"]].sum().astype(int)
    for name, results in (("series_effects", effects), ("series_checks", checks)):
        results.insert(0, "count", tables)
        results.round(3).to_csv(STORED / f"{name}.csv")
        print(results.round(2).to_string())


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else TABLES)
