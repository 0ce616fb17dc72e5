"""From a series, its edge probabilities and a question to the response to a lasting change."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats
from tactic.effects.labelled_levels import levels_of
from tactic.effects.past import usual_max_lag
from tactic.effects.stretches import in_stretches
from tactic.effects.total.answer import Answer, Contrast, Response
from tactic.effects.total.columns import considered_columns
from tactic.effects.total.doubts import greatest_doubts, robustness_value
from tactic.effects.total.mixture import TAIL, Interval, mixture_interval
from tactic.effects.total.question import Question, outcome_levels, outcome_values
from tactic.effects.total.regression import CauseTerms, robust_ridge
from tactic.effects.total.series.equations import FEWEST_ROWS, Equation, causes_of
from tactic.effects.total.series.graphs import SeriesGraphs
from tactic.effects.total.series.paths import Paths
from tactic.effects.total.series.variables import Variables
from tactic.errors import InputError
from tactic.graphs.dag import reachability
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table

DRAWS = 400
_FEWEST_COLUMNS, _MOST_COLUMNS, _ROWS_PER_COLUMN = 4, 16, 15
_MOST_ROWS, _MOST_CELLS = 100_000, 4_000_000
"""The second bounds the rows times the columns times the lags."""
_RUN_STEPS, _RUN_PER_LAG = 200, 10
_FEWEST_SHOWN, _OPEN_ENDED_STEPS = 10, 20
_SETTLED_SHARE, _NEAR_END = 0.9, 0.01
_DETERMINED = 1e-6


def estimate_response(
    table: Table,
    probabilities: Floats,
    delays: Delays | None,
    knowledge: Knowledge,
    question: Question,
    rng: np.random.Generator,
) -> Answer:
    """Answer `question` of a series, given the (d, d) probabilities of edges at any lag."""
    room = int(np.clip(table.n // _ROWS_PER_COLUMN, _FEWEST_COLUMNS, _MOST_COLUMNS))
    columns, notes = considered_columns(table, probabilities, question, room)
    max_lag = usual_max_lag(table) if delays is None else max(delays.max_lag, 1)
    most_rows = min(_MOST_ROWS, _MOST_CELLS // (len(columns) * (max_lag + 1)))
    part = in_stretches(table.select(columns), most_rows, max_lag)
    if part.n < table.n:
        notes.append(f"Used {part.n:,} of the {table.n:,} rows, in stretches over the whole series.")
    _check_variation(part, question)
    variables = Variables.of(part, question, max_lag)
    _check_rows(variables)
    graphs = SeriesGraphs.draw(
        probabilities[np.ix_(columns, columns)],
        delays and delays.select(columns),
        knowledge.select(columns),
        DRAWS,
        rng,
    )
    with threadpool_limits(1):
        system = _System.fit(variables, graphs, rng)
        paths = [system.paths(change) for change in variables.changes]
    limit = np.inf if levels_of(part, 1) is None else float(np.ptp(_complete_pair(part)[1]))
    response, ends = _response(paths, bool(system.wandering()), max_lag, limit)
    effects = [Interval(*end) for end in ends.tolist()]
    plain = _unadjusted(variables, question)
    error = max(effects[0].width / (-2 * ndtri(TAIL)), 1e-12)
    of_draws = paths[0].end if response.settles else paths[0].steps[:, response.last_step]
    doubts = greatest_doubts(graphs.instant, 1.0, of_draws.clip(effects[0].low, effects[0].high), error / 2)
    held = 1 - system.moving.mean(axis=0)
    outcome_rows = system.equations[variables.outcome].rows
    response = replace(response, wandering=tuple(columns[system.wandering()].tolist()))
    if table.time is not None and table.time.unit:
        response = replace(response, step=float(table.time.step), unit=table.time.unit)
    return Answer(
        question,
        table.names,
        outcome_levels(part),
        tuple(
            Contrast(end, question.among, effect, if_first=effect, unadjusted=unadjusted)
            for end, effect, unadjusted in zip(question.ends, effects, plain, strict=True)
        ),
        curve=None,
        chance_first=1.0,
        order_known=False,
        columns=columns,
        adjusted_shares=held,
        adjusted=tuple(columns[held > 0.5].tolist()),
        consequences=tuple(columns[2:][held[2:] <= 0.5].tolist()),
        edge_shares=graphs.edges.mean(axis=0),
        doubts=tuple(doubt.among(columns) for doubt in doubts),
        robustness=robustness_value(effects[0].estimate, error, outcome_rows),
        cause_values=_complete_pair(part)[0],
        notes=(*_notes(variables, question, outcome_rows), *notes),
        cautions=tuple(system.cautions()),
        response=response,
    )


@dataclass(frozen=True, eq=False)
class _System:
    """The equations of all the columns but the cause, which is held at its value."""

    variables: Variables
    equations: dict[int, Equation]
    """By feature."""
    edges: Bools
    """(draws, d, d): the drawn edges, and those that the equations clearly show."""

    @classmethod
    def fit(cls, variables: Variables, graphs: SeriesGraphs, rng: np.random.Generator) -> Self:
        owner, units = variables.owner, variables.background.units[-1] + 1
        # Errors that are themselves measured on few units call for Student's wider intervals.
        luck = rng.normal(size=(DRAWS, units)) * np.sqrt(units / rng.chisquare(units - 1, (DRAWS, 1)))
        causes_of_cause = causes_of(variables, graphs)
        equations, edges = {}, np.zeros_like(graphs.edges)
        for feature in np.flatnonzero(variables.straight & (owner > 0)).tolist():
            if _varies(variables, feature):
                equations[feature] = Equation.fit(variables, feature, graphs, causes_of_cause, luck, rng)
                edges[:, :, owner[feature]] |= equations[feature].sources
        return cls(variables, equations, edges)

    @property
    def moving(self) -> Bools:
        """(draws, d): the cause, the outcome, and the columns that they lead to. The others stay put."""
        return _reached(self.edges, [0, 1])

    def paths(self, change: Floats) -> Paths:
        """Follow the outcome, in the user's units, after the (m,) `change` of the cause's features."""
        variables, moving = self.variables, self.moving
        features = [
            feature for feature in self.equations if self._on_paths[:, variables.owner[feature]].any()
        ]
        # The cause enters as one variable that rises by 1, whatever its features.
        weights = np.zeros((DRAWS, len(features) + 1, len(features) + 1, variables.max_lag + 1))
        for place, feature in enumerate(features, 1):
            own = self.equations[feature].weights * moving[:, variables.owner[feature], None, None]
            for column in self.wandering():
                # A random walk would add up even the sampling error of a feedback that is not there.
                if column != variables.owner[feature]:
                    own[:, variables.owner == column] *= self.edges[
                        :, column, variables.owner[feature], None, None
                    ]
            weights[:, place, 0], weights[:, place, 1:] = change @ own, own[:, features]
        steps = max(_RUN_STEPS, _RUN_PER_LAG * variables.max_lag)
        push = variables.outcome_unit * np.eye(len(features) + 1)[0]
        return Paths.of(weights, push, features.index(variables.outcome) + 1, steps)

    def wandering(self) -> list[int]:
        """List the columns that may be random walks, among the outcome and those that pass the change on.

        One that is fed back by others than the cause does not count, since they may bring it to rest.
        """
        owner, usual = self.variables.owner, self._on_paths.mean(axis=0) > 0.5
        fed_back = reachability((self.edges.mean(axis=0) > 0.5) & ~np.eye(len(usual), dtype=bool)).diagonal()
        wandering = {int(owner[at]) for at, one in self.equations.items() if one.wanders}
        return [column for column in sorted(wandering) if usual[column] and not fed_back[column]]

    def cautions(self) -> list[str]:
        """Say what the rows did not allow for."""
        usual, cautions = self._on_paths.mean(axis=0) > 0.5, []
        used = [one for at, one in self.equations.items() if usual[self.variables.owner[at]]]
        if not all(one.exact for one in used):
            cautions.append(
                "So many steps or cells are missing that older values stood in for some. That can make the "
                "response look weaker or later than it is."
            )
        if not all(one.corrected for one in used):
            cautions.append(
                "The subjects have too few rows to tell a column's memory from their own levels, so the "
                "later steps of the response may be too weak, and the interval does not allow for that."
            )
        return cautions

    @property
    def _on_paths(self) -> Bools:
        return self.moving & _reached(self.edges.transpose(0, 2, 1), [1])


def _reached(edges: Bools, starts: list[int]) -> Bools:
    """Mark, as (draws, d), the `starts` and the columns that they lead to."""
    reached = np.zeros(edges.shape[:2], dtype=bool)
    reached[:, starts] = True
    for _ in range(edges.shape[1]):
        reached |= (reached[:, :, None] & edges).any(axis=1)
    return reached


def _varies(variables: Variables, feature: int) -> bool:
    """Say whether a feature has enough rows, and in them some variation beside the background."""
    rows = variables.past.targets(int(variables.owner[feature]))
    if rows.sum() < FEWEST_ROWS:
        return False
    left = variables.background.select_rows(rows).remove(variables.features[rows][:, [feature]])
    return bool(left.var() > _DETERMINED**2)


def _check_variation(table: Table, question: Question) -> None:
    cause, outcome = _complete_pair(table)
    asked = [one.value for one in (question.start, *question.ends) if question.by_level]
    if len(cause) < FEWEST_ROWS or not (np.ptp(cause) and np.ptp(outcome) and np.isin(asked, cause).all()):
        x, y = map(quoted, table.names[:2])
        raise InputError(f"too few rows are left to estimate the effect of {x} on {y}; use a shorter series")


def _check_rows(variables: Variables) -> None:
    names = list(map(quoted, variables.past.table.names[:2]))
    if (rows := int(variables.past.targets(1).sum())) < FEWEST_ROWS:
        raise InputError(
            f"only {counted(rows, 'row')} have {names[1]} and a row before them, and a response needs "
            f"{FEWEST_ROWS}; give --time none to take the rows as independent"
        )
    for name, feature in zip(names, (0, variables.outcome), strict=True):
        if variables.background.remove(variables.features[:, [feature]]).var() < _DETERMINED:
            raise InputError(
                f"{name} is fixed by the time, so an effect cannot be told from a trend or a season; give "
                "--time none if time does nothing else"
            )
    if not _varies(variables, variables.outcome):
        raise InputError(f"{names[1]} does not vary in the rows that have a row before them")


def _response(paths: list[Paths], wanders: bool, max_lag: int, limit: float) -> tuple[Response, Floats]:
    """Summarise the paths until they are near their end, and return the (ends, 3) effects in the end too."""
    if wanders or any(one.settles.mean() < _SETTLED_SHARE for one in paths):
        last, every = max(_OPEN_ENDED_STEPS, 2 * max_lag), np.ones(DRAWS, dtype=bool)
        steps = np.array([_summary(one.steps[:, : last + 1], every, limit) for one in paths])
        return Response(steps, settles=False), steps[:, -1]
    steps = np.array([_summary(one.steps, one.settles, limit) for one in paths])
    ends = np.array([_summary(one.end[:, None], one.settles, limit) for one in paths])
    peaks = np.abs(steps[..., 0]).max(axis=1, keepdims=True)
    is_far = np.abs(steps - ends)[..., 0] > _NEAR_END * np.maximum(peaks, np.abs(ends).max(axis=2))
    last = np.flatnonzero(is_far.any(axis=0)).max(initial=0) + _FEWEST_SHOWN // 2
    return Response(steps[:, : max(last, _FEWEST_SHOWN) + 1], settles=True), ends[:, 0]


def _summary(draws: Floats, averaged: Bools, limit: float) -> Floats:
    """Turn (draws, k) into (k, 3): the mean of the `averaged` draws, and the interval of all.

    In the mean, a draw beyond the interval counts as its end.
    """
    low, high = np.quantile(draws, [TAIL, 1 - TAIL], axis=0)
    mean = draws[averaged].clip(low, high).mean(axis=0)
    return np.column_stack([mean, low, high]).clip(-limit, limit) + 0.0


def _complete_pair(table: Table) -> tuple[Floats, Floats]:
    """Return the cause, and the outcome in the user's units, in the rows that have both."""
    rows = ~table.missing[:, :2].any(axis=1)
    return table.values[rows, 0], outcome_values(table, 1)[rows]


def _unadjusted(variables: Variables, question: Question) -> list[Interval]:
    """Compare the outcome between rows with different values of the cause in the same step."""
    table = variables.past.table
    (cause, outcome), units = (
        _complete_pair(table),
        variables.background.units[~table.missing[:, :2].any(axis=1)],
    )
    expand = CauseTerms.by_level if question.by_level else CauseTerms.by_curve
    terms = expand(cause, question.start.value, np.array([end.value for end in question.ends]))
    found = terms.estimates(*robust_ridge(terms.rows, outcome, 1e-9, units))
    return [mixture_interval(value[None], error[None]) for value, error in zip(*found, strict=True)]


def _notes(variables: Variables, question: Question, rows: int) -> list[str]:
    table, background = variables.past.table, variables.background
    fixed = ["each column's own past"]
    if background.groups[-1]:
        fixed.append(f"the levels of the {background.groups[-1] + 1:,} subjects")
    if background.terms.size:
        fixed.append(
            "any trend, seasons and environments" if table.environments else "the trend and any seasons"
        )
    notes = [
        f"Allowed for: {listed(fixed)}. Lags of up to {counted(variables.max_lag, 'step')} were considered, "
        f"in the {rows:,} rows that have the earlier values which {quoted(table.names[1])} follows."
    ]
    if question.among == "treated":
        notes.append("The equations take the response to be the same among the treated as among all rows.")
    return notes
