"""From a table, its edge probabilities and a question to the answer."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats
from tactic.effects.labelled_levels import levels_of
from tactic.effects.total import experiment
from tactic.effects.total.answer import Answer, Contrast, Curve
from tactic.effects.total.columns import relevant_columns, restating_columns
from tactic.effects.total.doubts import greatest_doubts, robustness_value
from tactic.effects.total.estimators import CurveEstimator, LevelEstimator
from tactic.effects.total.mixture import Interval, estimates_of_draws, mixture_interval
from tactic.effects.total.orders import Orders
from tactic.effects.total.question import Question
from tactic.effects.total.regression import AdditiveFits, Estimates, unadjusted
from tactic.effects.total.sample import Sample, UsableRows
from tactic.graphs.knowledge import Knowledge
from tactic.tables.names import counted, listed, quoted
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table

_ON_PATH, _SURELY_ADJUSTED = 0.1, 0.95
"""The shares of graphs from which a column may pass the effect on, and from which it surely does not."""
_FITTED_CELLS, _MOST_FITS = 200_000, 4
_CONTRADICTION = 2.5
"""An experiment contradicts the other rows if it lies this many of its standard errors from them."""
_NARROWER = 0.7
"""Its plainer regression is also preferred if its interval is at most this part of the other's."""


def estimate_effect(
    table: Table,
    probabilities: Floats,
    knowledge: Knowledge,
    question: Question,
    rng: np.random.Generator,
    confounded: Floats | None = None,
) -> Answer:
    """Answer `question`, given the (d, d) probabilities of edges and perhaps of hidden common causes."""
    columns = relevant_columns(table, probabilities, question.cause, question.outcome)
    notes = []
    if len(columns) < table.d:
        notes.append(
            f"Of the {table.d:,} columns, the {len(columns)} most closely tied to the cause and the outcome "
            "were considered."
        )
    restating = restating_columns(table.select(columns), probabilities[np.ix_(columns, columns)])
    if restating.any():
        names = listed(quoted(table.names[column]) for column in columns[restating])
        notes.append(f"Left alone as restating the cause or the outcome: {names}.")
    columns = columns[~restating]
    orders = Orders.draw(probabilities[np.ix_(columns, columns)], knowledge.select(columns), rng)
    rows = UsableRows.of(table.select(columns), question, orders.between.mean(axis=0) > _ON_PATH, rng)
    adjusted = orders.adjusted[orders.typical]
    if gaps := int(rows.table.missing[:, adjusted].sum()):
        notes.append(f"Filled {counted(gaps, 'gap')} in the adjusted columns from similar rows.")
    # The fits are small, so threads would spend their time waiting for each other.
    with threadpool_limits(1):
        fits = _Fits.of(rows, question, orders, rng)
    doubts = greatest_doubts(orders, fits.draws.values[:, 0], float(fits.draws.errors[orders.typical, 0]))
    return Answer(
        question,
        table.names,
        _outcome_levels(rows),
        tuple(fits.contrast(place) for place in range(len(question.ends))),
        None if question.by_level else fits.curve(),
        orders.chance,
        orders.known,
        columns,
        adjusted_shares=orders.adjusted.mean(axis=0),
        adjusted=tuple(columns[adjusted].tolist()),
        consequences=tuple(columns[2:][~adjusted[2:]].tolist()),
        edge_shares=orders.graphs.mean(axis=0),
        doubts=tuple(
            replace(doubt, source=int(columns[doubt.source]), target=int(columns[doubt.target]))
            for doubt in doubts
        ),
        robustness=fits.robustness,
        confounded=None if confounded is None else float(confounded[question.cause, question.outcome]),
        cause_values=rows.table.values[:, 0].copy(),
        acted_on_rows=int(rows.table.acted_on[:, 0].sum()),
        serial=is_serial(table.select(columns)),
        notes=(*rows.notes, *notes),
    )


def _outcome_levels(rows: UsableRows) -> tuple[str, ...]:
    """Return the labels of an outcome that is counted in steps of 1 between its levels."""
    table, levels = rows.table, levels_of(rows.table, 1)
    if levels is None or not np.array_equal(rows.outcome, table.values[:, 1]):
        return ()
    return levels.labels if table.names[1] in table.levels or levels.values.tolist() == [0, 1] else ()


@dataclass(frozen=True, eq=False)
class _Fits:
    """The estimates for one question, in the outcome's units."""

    estimator: LevelEstimator | CurveEstimator
    chance: float
    draws: Estimates
    """(draws, values), for the graphs with the cause first."""
    unadjusted: Estimates
    experimental: Estimates | None
    robustness: float

    @classmethod
    def of(cls, rows: UsableRows, question: Question, orders: Orders, rng: np.random.Generator) -> "_Fits":
        sample, *other_completions = rows.samples(rng)
        typical, names = orders.adjusted[orders.typical], rows.table.names
        estimator = (LevelEstimator if question.by_level else CurveEstimator)(
            sample, question, typical, names, rng
        )
        quick = AdditiveFits(sample, estimator.cause)
        most_fits = int(np.clip(_FITTED_CELLS // rows.table.values.size, 2, _MOST_FITS))
        draws = estimates_of_draws(
            orders.adjusted, orders.typical, estimator.typical, quick, estimator, most_fits
        )
        if other_completions:
            others = [AdditiveFits(other, estimator.cause)(typical).values for other in other_completions]
            draws = _across_completions(draws, np.array([quick(typical).values, *others]))
        unit = rows.outcome.std()

        def scaled(estimates: Estimates) -> Estimates:
            return Estimates(unit * estimates.values, unit * estimates.errors)

        experimental = _experimental(sample, estimator, orders.adjusted.mean(axis=0) >= _SURELY_ADJUSTED)
        return cls(
            estimator,
            orders.chance,
            scaled(draws),
            scaled(unadjusted(sample, estimator.cause)),
            experimental and scaled(experimental),
            robustness_value(
                float(draws.values[:, 0].mean()), quick(typical).errors[0], quick.degrees_of_freedom(typical)
            ),
        )

    def contrast(self, place: int) -> Contrast:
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
        places = np.unique(self.estimator.values, return_index=True)[1]
        if self.experimental is not None and self.contrast(0).from_experiment:
            effects = [_normal_interval(self.experimental, place) for place in places]
        else:
            effects = [self._mixed(place, self.chance) for place in places]
        if_first, plain = self.draws.values.mean(axis=0), self.unadjusted.values
        return Curve(self.estimator.values[places], np.array(effects), if_first[places], plain[places])

    def _mixed(self, place: int, chance: float) -> Interval:
        return mixture_interval(self.draws.values[:, place], self.draws.errors[:, place], chance)


def _normal_interval(estimates: Estimates, place: int) -> Interval:
    return mixture_interval(estimates.values[[place]], estimates.errors[[place]])


def _across_completions(draws: Estimates, quick: Floats) -> Estimates:
    """Apply Rubin's rules to estimates from the first completion, given quick ones from each of them."""
    between = (1 + 1 / len(quick)) * quick.var(axis=0, ddof=1)
    return Estimates(draws.values + quick.mean(axis=0) - quick[0], np.sqrt(draws.errors**2 + between))


def _experimental(
    sample: Sample, estimator: LevelEstimator | CurveEstimator, adjusted: Bools
) -> Estimates | None:
    if sample.acted_on.sum() < experiment.LEAST_ROWS:
        return None
    return experiment.experimental_estimates(sample, adjusted, estimator.cause, estimator.question.by_level)
