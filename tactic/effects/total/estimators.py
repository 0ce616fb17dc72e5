"""The estimators for levels and for numbers, in one shape: each is called with the columns to adjust for.

Each first fits the typical graph's adjustment, which decides whose effect can be estimated at all.
"""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Bools
from tactic.effects.total.dose_response import DoseResponse
from tactic.effects.total.levels import LevelModels, Population, affordable_repeats
from tactic.effects.total.question import Question
from tactic.effects.total.regression import CauseTerms, Estimates
from tactic.effects.total.sample import Sample
from tactic.errors import InputError
from tactic.tables.names import listed, quoted

ENOUGH_COMPARABLE = 0.5
"""A population's effect is estimated if at least this share of its rows could have had either level."""
_NONE_COMPARABLE = 0.02
_DETERMINED = 1e-3
_CURVE_POINTS = 41


class LevelEstimator:
    """Compares each of the question's ends with its start, among the rows for which that is possible."""

    def __init__(
        self,
        sample: Sample,
        question: Question,
        typical: Bools,
        names: Sequence[str],
        rng: np.random.Generator,
    ) -> None:
        self.sample, self.question, self._rng = sample, question, rng
        self.values = np.array([end.value for end in question.ends])
        self.cause = CauseTerms.by_level(sample.cause, question.start.value, self.values)
        self.rows_compared = min(
            int((sample.cause == one.value).sum()) for one in (question.start, *question.ends)
        )
        models = self._models(typical, affordable_repeats(sample))
        levels = range(1, len(self.values) + 1)
        self.comparable_shares = [models.comparable_share(level, question.among) for level in levels]
        self.populations = [self._population(models, level) for level in levels]
        if all(
            population == "overlap" and models.comparable_share(level, "all") < _NONE_COMPARABLE
            for level, population in enumerate(self.populations, 1)
        ):
            raise _determined(sample, names, typical)
        self.typical = models.estimates(self.populations)

    def __call__(self, adjusted: Bools) -> Estimates:
        """Estimate each comparison with the marked columns adjusted for."""
        return self._models(adjusted, 1).estimates(self.populations)

    def _models(self, adjusted: Bools, repeats: int) -> LevelModels:
        values = np.append(self.question.start.value, self.values)
        return LevelModels.fit(self.sample, adjusted, values, repeats, self._rng)

    def _population(self, models: LevelModels, level: int) -> Population:
        candidates: tuple[Population, ...] = (self.question.among, "treated")
        possible = (one for one in candidates if models.comparable_share(level, one) >= ENOUGH_COMPARABLE)
        return next(possible, "overlap")


class CurveEstimator:
    """Estimates the question's change, and then the curve over the cause's usual range."""

    def __init__(
        self,
        sample: Sample,
        question: Question,
        typical: Bools,
        names: Sequence[str],
        rng: np.random.Generator,
    ) -> None:
        self.sample, self.question, self._rng = sample, question, rng
        start, end = question.start.value, question.ends[0].value
        shown = [*np.quantile(sample.cause, [0.01, 0.99]), start, end]
        self.values = np.array([end, start, *np.linspace(min(shown), max(shown), _CURVE_POINTS)])
        self.cause = CauseTerms.by_curve(sample.cause, start, self.values)
        self.rows_compared = sample.n
        curve = DoseResponse.fit(sample, typical, self.cause, rng)
        if np.var(curve.cause - curve.expected_cause) < _DETERMINED**2 * np.var(curve.cause):
            raise _determined(sample, names, typical)
        self.comparable_shares = [curve.comparable_share(start, end)]
        self.populations: list[Population] = ["all"]
        self.typical = curve.estimates

    def __call__(self, adjusted: Bools) -> Estimates:
        """Estimate the curve with the marked columns adjusted for."""
        return DoseResponse.fit(self.sample, adjusted, self.cause, self._rng).estimates


def _determined(sample: Sample, names: Sequence[str], adjusted: Bools) -> InputError:
    earlier = [quoted(names[column]) for column in np.flatnonzero(adjusted).tolist()]
    advice = "exclude any column that it was computed from"
    if sample.environments.straight.size:
        earlier.insert(0, "the environment")
        advice += ", and list any condition that sets it under `interventions` in your knowledge"
    return InputError(
        f"{quoted(names[0])} is fixed by what comes before it ({listed(earlier)}), so no rows that are "
        f"otherwise alike differ in it, and its effect cannot be estimated; {advice}"
    )
