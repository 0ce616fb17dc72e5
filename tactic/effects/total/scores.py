"""How near the answers from a method's probabilities come to an instance's known effects."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance, KnownEffect
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.mixture import TAIL, Interval
from tactic.effects.total.question import Question, outcome_values
from tactic.errors import InputError
from tactic.graphs.dag import parents_of, reachability
from tactic.graphs.knowledge import Knowledge
from tactic.tables.table import Table


@dataclass(frozen=True)
class ScoredEffect:
    """One known effect and its estimate, both in standard deviations of the outcome."""

    truth: float
    found: Interval
    refused: bool
    """Whether the probabilities allowed no estimate, which then counts as 0 and as not covering."""

    @property
    def covers(self) -> bool:
        """Whether the interval holds the true value."""
        return not self.refused and self.found.low <= self.truth <= self.found.high


def score_effect(
    instance: Instance, scores: Floats, known: KnownEffect, rng: np.random.Generator
) -> ScoredEffect:
    """Estimate one of the instance's effects from the (d, d) `scores` and the instance's knowledge."""
    table, knowledge = instance.table, instance.knowledge or Knowledge.none(instance.table.d)
    question = Question.check(table, knowledge, known.cause, known.outcome, known.change, known.among)
    unit = _unit(table, known)
    try:
        found = estimate_effect(table, scores, knowledge, question, rng).contrasts[0].effect
    except InputError:
        return _zero(table, known, refused=True)
    return ScoredEffect(known.value / unit, Interval(*(value / unit for value in found)), refused=False)


def score_by_graph(
    instance: Instance, graph: Bools, known: KnownEffect, rng: np.random.Generator
) -> ScoredEffect:
    """Take `graph` as certain: adjust for the cause's parents, and answer 0 without a path to the outcome."""
    table = instance.table
    cause, outcome = table.names.index(known.cause), table.names.index(known.outcome)
    if not reachability(graph)[cause, outcome]:
        return _zero(table, known, refused=False)
    part = table.select(
        np.array([cause, outcome, *np.setdiff1d(parents_of(graph, cause), [outcome])], dtype=int)
    )
    certain = np.zeros((part.d, part.d), dtype=bool)
    certain[2:, 0] = certain[0, 1] = True
    return score_effect(Instance(part, certain), certain.astype(np.float64), known, rng)


def _zero(table: Table, known: KnownEffect, refused: bool) -> ScoredEffect:
    return ScoredEffect(known.value / _unit(table, known), Interval(0.0, 0.0, 0.0), refused)


def _unit(table: Table, known: KnownEffect) -> float:
    return float(np.nanstd(outcome_values(table, table.names.index(known.outcome))))


def effect_metrics(
    instance: Instance, scores: Floats, rng: np.random.Generator, graph: Bools | None = None
) -> dict[str, float]:
    """Score the answers from a method's `scores`, and from its chosen `graph` alone. See docs/effects.md."""
    scored = [score_effect(instance, scores, known, rng) for known in instance.effects]
    if not scored:
        return {}
    truth = np.array([one.truth for one in scored])
    estimate, low, high = np.transpose([one.found for one in scored])
    covers, nonzero = np.array([one.covers for one in scored]), truth != 0
    missed_by = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    metrics = {
        "effect_error": np.abs(estimate - truth).mean(),
        "effect_squared_error": np.square(estimate - truth).mean(),
        "effect_coverage": covers.mean(),
        "effect_interval_width": (high - low).mean(),
        "effect_interval_score": (high - low + missed_by / TAIL).mean(),
        "effects_refused": sum(one.refused for one in scored),
    }
    if nonzero.any():
        metrics["effect_coverage_nonzero"] = covers[nonzero].mean()
    if graph is not None:
        alone = [score_by_graph(instance, graph, known, rng).found.estimate for known in instance.effects]
        metrics["graph_effect_error"] = np.abs(alone - truth).mean()
        metrics["graph_effect_squared_error"] = np.square(alone - truth).mean()
    return {name: float(value) for name, value in metrics.items()}
