"""Tests of a graph over time, in which a cause may act after a delay and every column follows its own past.

A column is tested against another's earlier value given the causes of both, each at its own time. That is
the momentary conditional independence of Runge et al. (2019), which keeps its level in slow series.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.background import Background
from tactic.effects.checks.independence import LEAST_ROWS, LEVEL, Dependence, Tester, dependence_in
from tactic.effects.checks.screening import own_residuals, residual_correlations, strongest
from tactic.effects.lag_selection import choose_terms, clearest, own_odds
from tactic.effects.past import EarlierValues, Term
from tactic.effects.rows import sampled_rows
from tactic.effects.terms import plain_functions
from tactic.graphs.dag import reachability
from tactic.tables.table import Table, standardise

Lags = Mapping[tuple[int, int], Sequence[int]]
"""The lags of those edges that state theirs. The others act at some lag."""

_SCREENED_PRODUCTS = 3e9
"""In a wide table, fewer lags are screened, so that their correlations take about so many products."""
_CHOOSING_ROWS = 3000
_ROWS_PER_TERM = 10
"""With so many columns given, a test that took all the products that fit would lose much of its power."""
_MOST_UNSURE = 3
_SUSPICIOUS = 3.0
"""A pair is tested in full from this many standard errors, which is well below what a violation needs."""
_SCREENED_SHARE, _KEPT_SHARE = 0.5, 0.7
"""Screening keeps the first share of the rows, and a test the second for the sake of its source's causes."""


class SeriesTester:
    """Tests pairs of a series' columns at any lag, given what the (d, d) `graph` says that each follows."""

    def __init__(self, table: Table, graph: Bools, lags: Lags, max_lag: int) -> None:
        self.table, self.graph, self.lags = table, graph, lags
        self.max_lag = int(np.clip(_SCREENED_PRODUCTS // (table.d**2 * table.n), 1, max(max_lag, 1)))
        background = Background.of(table, series=True)
        assert background is not None
        self._background, self._past = background, EarlierValues(table)
        self.static = Tester(table, background)
        surely_instant = np.zeros_like(graph)
        for edge, stated in lags.items():
            surely_instant[edge] = 0 in stated
        self._instant = surely_instant | (graph & ~reachability(surely_instant).T)
        self._unsure = self._instant & ~surely_instant & reachability(self._instant).T

    def __call__(self, a: int, b: int, lag: int) -> Dependence:
        """Test whether `b` depends on `a` as it stood `lag` steps earlier.

        On a cycle, an edge that states no lag of 0 may or may not act within the step. Holding its source
        fixed could then make a dependence, so one counts only if it shows either way.
        """
        if self.static.between[[a, b]].any():
            given = np.flatnonzero(self.graph[:, a] | self.graph[:, b]).tolist()
            return self.static(a, b, [column for column in given if column not in (a, b)])
        earlier = [Term(column, lag + further) for column, further in self.causes[a]]
        terms = [
            term for term in dict.fromkeys([*self.causes[b], *earlier]) if term not in [(a, lag), (b, 0)]
        ]
        found = self._test(a, b, lag, terms)
        ends = [b] if lag else [a, b]
        unsure = [term for term in terms if not term.lag and self._unsure[term.column, ends].any()]
        for size in range(1, min(len(unsure), _MOST_UNSURE) + 1):
            for left_out in combinations(unsure[:_MOST_UNSURE], size):
                if found.p_value < LEVEL:
                    other = self._test(a, b, lag, [term for term in terms if term not in left_out])
                    found = max(found, other, key=lambda one: one.p_value)
        return found

    def implied(self, pairs: Bools) -> Bools:
        """Mark, as (d, d, lags), where the graph says that the ordered `pairs` are independent."""
        between = self.static.between
        delayed = pairs & ~self.graph & ~(between[:, None] | between[None, :])
        instant = np.triu(pairs & pairs.T & ~(self.graph | self.graph.T), 1)
        np.fill_diagonal(delayed, False)
        return np.dstack([instant, *[delayed] * self.max_lag])

    def most_suspicious(self, implied: Bools, most: int, least_strength: float = 0.0) -> list[list[int]]:
        """List at most `most` of the `implied` places as (a, b, lag), with one lag for each ordered pair."""
        bar, between = max(_SUSPICIOUS, least_strength * np.sqrt(self.table.n)), self.static.between
        # What varies only between subjects has no residuals within them, so only the test itself can tell.
        scores = np.where((between[:, None] | between[None, :])[:, :, None], bar, self._scores)
        scores = np.where(implied, scores, -1)
        highest = scores.max(axis=2)
        pairs = strongest(highest, highest >= 0, int(np.clip((highest >= bar).sum(), 1, most)))
        return [[a, b, int(scores[a, b].argmax())] for a, b in pairs]

    def likeliest_lag(self, source: int, target: int, besides: Sequence[int] = ()) -> int | None:
        """Return the lag at which the data show an edge most clearly, or None if they show it at none."""
        lags = [lag for column, lag in self.causes[target] if column == source and lag not in besides]
        return lags[0] if lags else None

    @cached_property
    def causes(self) -> list[list[Term]]:
        """For each column, the lags of itself and of its causes that it follows, the clearest first."""
        return [self._causes_of(column) for column in range(self.table.d)]

    @property
    def is_exact(self) -> bool:
        """Whether enough rows have all the earlier values that they follow, so that none is stood in for."""
        return all(
            self._past.narrowed(self._past.targets(at), self.causes[at])[1] for at in range(self.table.d)
        )

    def _causes_of(self, target: int) -> list[Term]:
        parents = np.flatnonzero(self.graph[:, target]).tolist()
        sure = [Term(parent, lag) for parent in parents for lag in self.lags.get((parent, target), ())]
        sure.append(Term(target, 1))
        if self._past.targets(target).sum() < LEAST_ROWS:
            return sure
        sources, lags = [target, *parents], self.max_lag + 1
        odds = np.full((len(sources), 2, lags), 1 / lags)
        odds[:, :, 0] *= self._instant[sources, target][:, None]
        odds[0, 0] = own_odds(self.max_lag)
        odds[:, 1] /= lags
        required = np.zeros(odds.shape, dtype=bool)
        for column, lag in sure:
            required[sources.index(column), 0, lag : lag + 1] = True
        features = np.hstack([self._functions[source] for source in sources])

        def choose(rows: Ints) -> list[Term]:
            rows = rows[sampled_rows(len(rows), _CHOOSING_ROWS)]
            terms = self._background.select_rows(rows).remove(
                self._past.unrolled(features, rows, self.max_lag)
            )
            evidence = choose_terms(
                terms, terms[:, 0], odds.reshape(1, -1, lags), required.reshape(1, -1, lags)
            )
            return [Term(sources[at], lag) for at, lag in clearest(evidence.reshape(odds.shape).max(axis=1))]

        return list(dict.fromkeys([*self._past.followed(target, choose), *sure]))

    @cached_property
    def _functions(self) -> list[Floats]:
        """Two functions of each column, by which its lags are chosen."""
        functions = []
        for column, unordered in zip(self._past.filled.T, self.table.unordered.tolist(), strict=True):
            plain = plain_functions(column, unordered)
            functions.append(np.hstack([plain, standardise(np.abs(plain))])[:, :2])
        return functions

    @cached_property
    def _scores(self) -> Floats:
        """(d, d, lags): in standard errors, how each column's residuals go with each other's later ones."""
        table, past = self.table, self._past
        residuals = np.zeros((2, table.d, table.n), dtype=np.float32)
        for column, causes in enumerate(self.causes):
            rows, _ = past.narrowed(past.targets(column), causes, _SCREENED_SHARE)
            part = self._unrolled([Term(column, 0), *causes])
            residuals[:, column] = own_residuals(part, rows, self._background) * np.sqrt(rows.sum())
        has_residual, scores = (residuals[0] != 0).astype(np.float32), []
        for lag in range(self.max_lag + 1):
            earlier, on_time = past.earlier(lag), past.on_time(lag)
            shared_rows = (has_residual[:, earlier] * on_time) @ has_residual.T
            products = residual_correlations(residuals[:, :, earlier] * on_time, residuals)
            scores.append(products / np.sqrt(np.maximum(shared_rows, 1)))
        return np.dstack(scores)

    def _test(self, a: int, b: int, lag: int, given: list[Term]) -> Dependence:
        past = self._past
        rows = past.targets(b) & past.known(Term(a, lag)) & ~self.table.acted_on[past.earlier(lag), a]
        # The test needs the causes of one of the two to be exact, and is safer with both.
        rows, _ = past.narrowed(rows, [term for term in given if term in self.causes[b]])
        rows, _ = past.narrowed(rows, given, _KEPT_SHARE)
        part = self._unrolled([Term(a, lag), Term(b, 0), *given]).select_rows(rows)
        columns = tuple(sorted({column for column, _ in given} - {a, b}))
        if part.n < LEAST_ROWS + 2 * len(given):
            return Dependence(a, b, columns, 0.0, 1.0, rows=0, lag=lag)
        strength, p_value = dependence_in(part, self._background.select_rows(rows), part.n // _ROWS_PER_TERM)
        return Dependence(a, b, columns, strength, p_value, part.n, lag)

    def _unrolled(self, terms: list[Term]) -> Table:
        """Return a table with a column for each term."""
        values = np.column_stack(
            [self._past.filled[self._past.earlier(lag), column] for column, lag in terms]
        )
        return replace(self.table.select(np.array([term.column for term in terms])), values=values)
