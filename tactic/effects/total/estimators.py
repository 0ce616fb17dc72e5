"""The estimators for levels and for numbers, in one shape: each is called with the columns to adjust for.

Each first fits the typical graph's adjustment, which decides whose effect can be estimated at all.
"""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.effects.total.dose_response import DoseResponse
from tactic.effects.total.grouped import MANY_GROUPS
from tactic.effects.total.levels import LevelModels, Population, affordable_repeats
from tactic.effects.total.question import LEAST_ROWS_OF_LEVEL, Question
from tactic.effects.total.regression import CURVE_PENALTY, VAGUE, CauseTerms, Estimates, robust_ridge
from tactic.effects.total.sample import Sample
from tactic.errors import InputError
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import standardise

ENOUGH_COMPARABLE = 0.5
"""A population's effect is estimated if at least this share of its rows could have had either level."""
_NONE_COMPARABLE = 0.02
_DETERMINED = 1e-3
_CURVE_POINTS = 41
_GROUPS_FOR_CURVE = 20
_FREE = 1e-6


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
        self.values = _curve_values(sample, question)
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


class RegressionEstimator:
    """Fits one additive regression: within subjects, or to the means of too few groups for the learners."""

    def __init__(
        self,
        sample: Sample,
        question: Question,
        typical: Bools,
        names: Sequence[str],
        rng: np.random.Generator,
    ) -> None:
        self.sample, self.question = sample, question
        ends = np.array([end.value for end in question.ends])
        self.values = ends if question.by_level else _curve_values(sample, question)
        self.cause = self._cause_terms()
        self.comparable_shares = [1.0] * len(ends)
        self.populations: list[Population] = [question.among] * len(ends)
        terms, penalties = self._terms(typical)
        if sample.of_groups and sample.n < terms.shape[1] + 3:
            raise InputError(
                f"the means of {counted(sample.n, 'group')} are too few to compare so many levels of "
                f"{quoted(names[0])}; merge some levels, or declare it ordinal"
            )
        # These are the weights by which the first estimate depends on each row's outcome.
        asked = np.append(self.cause.changes[0], np.zeros(terms.shape[1] - self.cause.rows.shape[1]))
        solved = np.linalg.solve(terms.T @ terms + np.diag(penalties), asked)
        if (asked @ solved) * _DETERMINED**2 * sample.n > asked @ asked:
            raise _determined(sample, names, typical)
        self.rows_compared: float = sample.n
        if sample.background is not None:
            shares = sample.background.unit_sums((terms @ solved) ** 2)
            self.rows_compared = max(shares.sum() ** 2 / (shares @ shares), 2)
        self.typical = self(typical)

    def __call__(self, adjusted: Bools) -> Estimates:
        """Estimate each change with the marked columns adjusted for."""
        (terms, penalties), outcome = self._terms(adjusted), self.sample.outcome
        if (background := self.sample.background) is not None:
            outcome = background.remove(outcome[:, None])[:, 0]
            return self.cause.estimates(*robust_ridge(terms, outcome, penalties, background.units))
        # So few means cannot show how their noise varies, so it is taken to be the same in all.
        inverse = np.linalg.inv(terms.T @ terms + np.diag(penalties))
        weights = inverse @ terms.T @ outcome
        noise = np.square(outcome - terms @ weights).sum() / max(len(terms) - terms.shape[1] - 1, 1)
        return self.cause.estimates(weights, noise * inverse)

    def _cause_terms(self) -> CauseTerms:
        """Use the levels or a curve, or a straight line if the groups are too few for those."""
        cause, start, question = self.sample.cause, self.question.start.value, self.question
        is_few = self.sample.of_groups and self.sample.n < _GROUPS_FOR_CURVE
        if not question.by_level and not is_few:
            return CauseTerms.by_curve(cause, start, self.values)
        has_levels = question.by_level and np.isin([start, *self.values], cause).all()
        if has_levels and (question.unordered or self.sample.n >= 2 * len(np.unique(cause))):
            return CauseTerms.by_level(cause, start, self.values)
        return CauseTerms(standardise(cause[:, None]), (self.values[:, None] - start) / cause.std())

    def _terms(self, adjusted: Bools) -> tuple[Floats, Floats]:
        """Return the centred terms of the cause and of the `adjusted` columns, and their penalties."""
        blocks, background = [self.cause.rows, *self.sample.adjusting(adjusted)], self.sample.background
        blocks = [
            block - block.mean(axis=0) if background is None else background.remove(block) for block in blocks
        ]
        blocks[1:] = [standardise(block[:, block.var(axis=0) > _FREE]) for block in blocks[1:]]
        widths = [block.shape[1] for block in blocks]
        return np.hstack(blocks), np.repeat([_FREE, VAGUE, CURVE_PENALTY], widths)


Estimator = LevelEstimator | CurveEstimator | RegressionEstimator


def estimator_for(sample: Sample, question: Question) -> type[Estimator]:
    """Choose the kind of estimator that suits the rows and the cause."""
    if sample.background is not None or (sample.of_groups and sample.n < MANY_GROUPS):
        return RegressionEstimator
    if not question.by_level:
        return CurveEstimator
    fewest = min((sample.cause == one.value).sum() for one in (question.start, *question.ends))
    return LevelEstimator if fewest >= LEAST_ROWS_OF_LEVEL else RegressionEstimator


def _curve_values(sample: Sample, question: Question) -> Floats:
    """Return the question's end and start, and then points over the cause's usual range."""
    start, end = question.start.value, question.ends[0].value
    shown = [*np.quantile(sample.cause, [0.01, 0.99]), start, end]
    return np.array([end, start, *np.linspace(min(shown), max(shown), _CURVE_POINTS)])


def _determined(sample: Sample, names: Sequence[str], adjusted: Bools) -> InputError:
    earlier = [quoted(names[column]) for column in np.flatnonzero(adjusted).tolist()]
    advice = "exclude any column that it was computed from"
    if sample.background is not None:
        earlier.insert(0, "the subject and the time")
        advice += ", or give --time none if time does nothing else"
    elif sample.environments.straight.size:
        earlier.insert(0, "the environment")
        advice += ", and list any condition that sets it under `interventions` in your knowledge"
    return InputError(
        f"{quoted(names[0])} is fixed by what comes before it ({listed(earlier)}), so no rows that are "
        f"otherwise alike differ in it, and its effect cannot be estimated; {advice}"
    )
