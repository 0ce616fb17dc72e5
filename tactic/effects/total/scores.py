"""How near the answers from a method's probabilities come to an instance's known effects."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.instance import Instance, KnownEffect
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.mixture import TAIL, Interval
from tactic.effects.total.question import Question, outcome_values
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge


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
    unit = float(np.nanstd(outcome_values(table, question.outcome)))
    try:
        found = estimate_effect(table, scores, knowledge, question, rng).contrasts[0].effect
    except InputError:
        return ScoredEffect(known.value / unit, Interval(0.0, 0.0, 0.0), refused=True)
    return ScoredEffect(known.value / unit, Interval(*(value / unit for value in found)), refused=False)


def effect_metrics(instance: Instance, scores: Floats, rng: np.random.Generator) -> dict[str, float]:
    """Score the answers that a method's (d, d) `scores` lead to. docs/effects.md defines the metrics."""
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
    return {name: float(value) for name, value in metrics.items()}
