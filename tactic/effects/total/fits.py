"""The estimates for one question under all the drawn graphs, and their intervals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtrit

from tactic.arrays import Bools, Floats
from tactic.effects.labelled_levels import levels_of
from tactic.effects.total import experiment
from tactic.effects.total.answer import Contrast, Curve
from tactic.effects.total.doubts import robustness_value
from tactic.effects.total.estimators import Estimator, estimator_for
from tactic.effects.total.grouped import Design
from tactic.effects.total.mixture import TAIL, Interval, estimates_of_draws, mixture_interval
from tactic.effects.total.orders import Orders
from tactic.effects.total.question import Question
from tactic.effects.total.regression import AdditiveFits, Estimates, unadjusted
from tactic.effects.total.sample import Sample, UsableRows

_SURELY_ADJUSTED = 0.95
"""The share of graphs that must adjust for a column before an experiment's estimate does."""
_FITTED_CELLS, _MOST_FITS = 200_000, 4
_CONTRADICTION = 2.5
"""An experiment contradicts the other rows if it lies this many of its standard errors from them."""
_NARROWER = 0.7
"""Its plainer regression is also preferred if its interval is at most this part of the other's."""


@dataclass(frozen=True, eq=False)
class Fits:
    """The estimates for one question, in the outcome's units."""

    estimator: Estimator
    chance: float
    draws: Estimates
    """(draws, values), for the graphs with the cause first."""
    unadjusted: Estimates
    experimental: Estimates | None
    robustness: float
    limit: float
    """The largest possible effect, which is finite for an outcome with levels."""

    @classmethod
    def of(
        cls, rows: UsableRows, design: Design, question: Question, orders: Orders, rng: np.random.Generator
    ) -> Self:
        """Fit the typical graph's adjustment, and as many others as are needed."""
        sample, *other_completions = (design.arranged(one, question.by_level) for one in rows.samples(rng))
        typical, names = orders.adjusted[orders.typical], rows.table.names
        estimator = estimator_for(sample, question)(sample, question, typical, names, rng)
        quick = AdditiveFits(sample, estimator.cause)
        most_fits = int(np.clip(_FITTED_CELLS // rows.table.values.size, 2, _MOST_FITS))
        draws = estimates_of_draws(
            orders.adjusted, orders.typical, estimator.typical, quick, estimator, most_fits
        )
        if other_completions:
            others = [AdditiveFits(other, estimator.cause)(typical).values for other in other_completions]
            draws = _across_completions(draws, np.array([quick(typical).values, *others]))
        unit, freedom = rows.outcome.std(), quick.degrees_of_freedom(typical)
        # Errors that are themselves measured on few rows call for Student's wider intervals.
        widening = stdtrit(min(freedom, estimator.rows_compared - 1), TAIL) / ndtri(TAIL)

        def scaled(estimates: Estimates) -> Estimates:
            return Estimates(unit * estimates.values, unit * widening * estimates.errors)

        experimental = _experimental(sample, estimator, orders.adjusted.mean(axis=0) >= _SURELY_ADJUSTED)
        return cls(
            estimator,
            orders.chance,
            scaled(draws),
            scaled(unadjusted(sample, estimator.cause)),
            experimental and scaled(experimental),
            robustness_value(float(draws.values[:, 0].mean()), quick(typical).errors[0], freedom),
            limit=np.inf if levels_of(rows.table, 1) is None else float(np.ptp(rows.outcome)),
        )

    def contrast(self, place: int) -> Contrast:
        """Summarise the change to the question's end number `place`."""
        effect, experimental = self._mixed(place, self.chance), None
        contradicted = from_experiment = False
        if self.experimental is not None:
            experimental = _normal_interval(self.experimental, place)
            distance = abs(experimental.estimate - effect.estimate)
            contradicted = bool(distance > _CONTRADICTION * self.experimental.errors[place])
            from_experiment = contradicted or experimental.width < _NARROWER * effect.width
            effect = experimental if from_experiment else effect
        return Contrast(
            self.estimator.question.ends[place],
            self.estimator.question.among if from_experiment else self.estimator.populations[place],
            effect,
            if_first=self._mixed(place, 1.0),
            unadjusted=_normal_interval(self.unadjusted, place),
            experimental=experimental,
            contradicted=contradicted,
            from_experiment=from_experiment,
            comparable_share=self.estimator.comparable_shares[place],
        )

    def curve(self) -> Curve:
        """Summarise the changes to all the values of a cause that is a number."""
        places = np.unique(self.estimator.values, return_index=True)[1]
        if self.experimental is not None and self.contrast(0).from_experiment:
            effects = [_normal_interval(self.experimental, place) for place in places]
        else:
            effects = [self._mixed(place, self.chance) for place in places]
        if_first, plain = self.draws.values.mean(axis=0), self.unadjusted.values
        return Curve(self.estimator.values[places], np.array(effects), if_first[places], plain[places])

    def _mixed(self, place: int, chance: float) -> Interval:
        mixed = mixture_interval(self.draws.values[:, place], self.draws.errors[:, place], chance)
        return Interval(*np.clip(mixed, -self.limit, self.limit).tolist())


def _normal_interval(estimates: Estimates, place: int) -> Interval:
    return mixture_interval(estimates.values[[place]], estimates.errors[[place]])


def _across_completions(draws: Estimates, quick: Floats) -> Estimates:
    """Apply Rubin's rules to estimates from the first completion, given quick ones from each of them."""
    between = (1 + 1 / len(quick)) * quick.var(axis=0, ddof=1)
    return Estimates(draws.values + quick.mean(axis=0) - quick[0], np.sqrt(draws.errors**2 + between))


def _experimental(sample: Sample, estimator: Estimator, adjusted: Bools) -> Estimates | None:
    if sample.acted_on.sum() < experiment.LEAST_ROWS:
        return None
    return experiment.experimental_estimates(sample, adjusted, estimator.cause, estimator.question.by_level)
