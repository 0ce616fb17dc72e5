"""The earlier values of a series' columns, and the rows for which those are really known."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.table import Table
from tactic.tables.timeline import Timeline

SHORTEST_RUN, RUN_FOR_MEMORY = 3, 5
"""A subject needs so many rows to show a delay, and so many to tell a column's memory from its own level."""
_USUAL_MAX_LAG, _ROWS_PER_LAG, _RUN_PER_LAG = 20, 15, 4
_FEW_LOST = 0.1
_FEWEST_ROWS, _LEAST_SHARE = 40, 0.15
"""Rows are given up for an exact earlier value only while so many, and this share of them, remain."""


class Term(NamedTuple):
    """A term is a column as it stood `lag` steps earlier."""

    column: int
    lag: int


def usual_max_lag(table: Table) -> int:
    """Return the longest delay to consider where no method has chosen one."""
    if table.max_lag is not None:
        return max(table.max_lag, 1)
    affordable = min(table.n // _ROWS_PER_LAG, Timeline.of(table).run_length // _RUN_PER_LAG)
    return int(np.clip(affordable, 1, _USUAL_MAX_LAG))


class EarlierValues:
    """Looks up the earlier values of a table's columns."""

    def __init__(self, table: Table) -> None:
        self.table, self.timeline = table, Timeline.of(table)
        self._seen = ~table.missing
        self._earlier: dict[int, Ints] = {0: np.arange(table.n)}

    @cached_property
    def filled(self) -> Floats:
        """The (n, d) values, with the latest value of its run in each gap, or else a middling one."""
        values, seen = self.table.values, self._seen
        if seen.all():
            return values
        latest = np.maximum.accumulate(np.where(seen, np.arange(len(values))[:, None], -1), axis=0)
        middling = np.nan_to_num(np.sort(values, axis=0)[seen.sum(axis=0) // 2, np.arange(self.table.d)])
        in_run = latest >= self.timeline.starts[:, None]
        return np.where(in_run, np.take_along_axis(values, latest, axis=0), middling)

    def earlier(self, lag: int) -> Ints:
        """Return the row whose values stood `lag` steps before each row."""
        if lag not in self._earlier:
            self._earlier[lag] = self.timeline.before(lag)
        return self._earlier[lag]

    def on_time(self, lag: int) -> Bools:
        """Mark the rows that have a row `lag` steps before them, to the nearest step."""
        steps = self.timeline.steps
        return np.abs(steps - steps[self.earlier(lag)] - lag) <= 0.5

    def known(self, term: Term) -> Bools:
        """Mark the rows for which the `term` was measured, and is no older value standing in for it."""
        return self.on_time(term.lag) & self._seen[self.earlier(term.lag), term.column]

    def targets(self, column: int) -> Bools:
        """Mark the rows in which a column was measured, has a past, and was not acted on."""
        return self._seen[:, column] & self.timeline.has_past(1) & ~self._acted_on[:, column]

    def narrowed(
        self, rows: Bools, terms: Iterable[Term], least_share: float = _LEAST_SHARE
    ) -> tuple[Bools, bool]:
        """Keep those of `rows` that know each of `terms` in turn, and say whether all could be had.

        An older value in the place of a cause would weaken its effect, and leave dependences unexplained.
        """
        least, exact = max(min(_FEWEST_ROWS, rows.sum() / 2), least_share * rows.sum()), True
        for term in terms:
            fewer = rows & self.known(term)
            if fewer.sum() >= least:
                rows = fewer
            else:
                exact = False
        return rows, exact

    def followed(self, column: int, choose: Callable[[Ints], list[Term]]) -> list[Term]:
        """Have `choose` list the terms that a column follows in some rows, the clearest first.

        Where older values stand in, further lags help by making up for them. So if many rows lack one of the
        terms, the choice is made again in the rows that have them.
        """
        rows = self.targets(column)
        terms = choose(np.flatnonzero(rows))
        exact, _ = self.narrowed(rows, terms, 2 * _LEAST_SHARE)
        return terms if exact.sum() >= (1 - _FEW_LOST) * rows.sum() else choose(np.flatnonzero(exact))

    def unrolled(self, features: Floats, rows: Ints, max_lag: int) -> Floats:
        """Return (rows, m * (max_lag + 1)): each of the (n, m) `features` at each lag from 0, in turn."""
        earlier = np.column_stack([self.earlier(lag)[rows] for lag in range(max_lag + 1)])
        return np.hstack([feature[earlier] for feature in features.T])

    @cached_property
    def _acted_on(self) -> Bools:
        return self.table.acted_on
