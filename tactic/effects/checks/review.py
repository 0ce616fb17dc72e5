"""Everything that is known about a user's graph against their table."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats
from tactic.effects.checks.implied import Implications
from tactic.effects.checks.independence import LEVEL, Dependence, Tester
from tactic.effects.checks.series import Lags, SeriesTester
from tactic.effects.checks.shifts import Shift, find_shifts
from tactic.effects.checks.unexplained import violations
from tactic.effects.checks.verdicts import EdgeVerdict, edge_verdicts, series_verdicts
from tactic.effects.past import usual_max_lag
from tactic.effects.stretches import in_stretches
from tactic.graphs.delays import Delays
from tactic.graphs.hidden import among_measured
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table

MOST_ROWS = 20_000
"""More rows than this would only show dependences that are trifles."""


@dataclass(frozen=True, eq=False)
class Review:
    """The tests of a graph. Columns are numbered by their place in `names`."""

    names: tuple[str, ...]
    rows: int
    implications: Implications
    edges: tuple[EdgeVerdict, ...]
    shifts: tuple[Shift, ...]
    has_environments: bool
    hidden_pairs: tuple[tuple[int, int], ...]
    """The pairs of columns that the graph gives a hidden common cause."""
    warnings: tuple[str, ...]
    max_lag: int | None = None
    """The longest delay that was tested, if the rows were taken as a series."""

    @classmethod
    def of(cls, table: Table, edges: Bools, probabilities: Floats, skipped: Bools | None = None) -> Self:
        """Test the DAG `edges`, whose nodes after the table's columns are hidden causes.

        `probabilities` are a method's, for the directions. `skipped` marks (d, d) pairs not to be tested.
        """
        test, measured = Tester.of(table, MOST_ROWS), edges[: table.d, : table.d]
        with threadpool_limits(1):
            implications = Implications.of(
                test, edges, np.zeros_like(measured) if skipped is None else skipped
            )
            verdicts, shifts = edge_verdicts(test, measured, probabilities), find_shifts(test.table, edges)
        return cls._gathered(test.table, edges, implications, verdicts, shifts, [])

    @classmethod
    def of_series(
        cls,
        table: Table,
        edges: Bools,
        lags: Lags,
        probabilities: Floats,
        delays: Delays | None = None,
        skipped: Bools | None = None,
    ) -> Self:
        """Test a graph over time in the same way. `delays` are the method's, if it gives any."""
        measured = edges[: table.d, : table.d]
        lags = {edge: stated for edge, stated in lags.items() if max(edge) < table.d}
        max_lag = max(
            [usual_max_lag(table), 0 if delays is None else delays.max_lag, *map(max, lags.values())]
        )
        table = in_stretches(table, MOST_ROWS, max_lag)
        # A path through a hidden node is an edge at some lag.
        graph, _ = among_measured(edges, np.zeros((0, len(edges)), dtype=bool), table.d)
        feedback = np.zeros(measured.shape) if delays is None else delays.feedback
        with threadpool_limits(1):
            test = SeriesTester(table, graph, lags, max_lag)
            implications = Implications.of_series(
                test, edges, np.zeros_like(measured) if skipped is None else skipped
            )
            verdicts = series_verdicts(test, measured, probabilities, feedback)
            shifts = find_shifts(table, edges, series=True)
        review = cls._gathered(
            table, edges, implications, verdicts, shifts, _series_warnings(test, implications)
        )
        return replace(review, max_lag=test.max_lag)

    @classmethod
    def _gathered(
        cls,
        table: Table,
        edges: Bools,
        implications: Implications,
        verdicts: list[EdgeVerdict],
        shifts: list[Shift],
        warnings: list[str],
    ) -> Self:
        hidden = edges[table.d :, : table.d].astype(np.float64)
        return cls(
            table.names,
            table.n,
            implications,
            tuple(verdicts),
            tuple(shifts),
            table.environments is not None,
            tuple((a, b) for a, b in np.argwhere(np.triu(hidden.T @ hidden, 1)).tolist()),
            (*warnings, *_warnings(table, edges, implications)),
        )

    @property
    def violations(self) -> list[Dependence]:
        """The dependences that the graph says should not be there, strongest first."""
        return violations(self.implications.tests)

    @property
    def trifles(self) -> int:
        """The number of dependences that are beyond chance, but too weak to count."""
        return sum(test.p_value < LEVEL for test in self.implications.tests) - len(self.violations)

    @property
    def unexplained_shifts(self) -> list[Shift]:
        """The shifts that contradict the graph, given what each condition is known to act on."""
        return [shift for shift in self.shifts if shift.explanation == "unexplained"]

    @property
    def rejected(self) -> bool:
        """Whether the table contradicts the graph."""
        return bool(self.violations or self.unexplained_shifts)


def _series_warnings(test: SeriesTester, implications: Implications) -> list[str]:
    warnings, names = [], list(map(quoted, test.table.names))
    if implications.further_lags:
        further = listed(
            f"{names[one.a]} -> {names[one.b]} at lag {one.lag}" for one in implications.further_lags
        )
        warnings.append(
            f"Some edges also act at a lag that the graph does not give, which does not reject it: {further}."
        )
    if not test.is_exact:
        warnings.append(
            "So many steps or cells are missing that older values stood in for some. That can leave a "
            "dependence which the graph would explain."
        )
    return warnings


def _warnings(table: Table, edges: Bools, implications: Implications) -> list[str]:
    warnings, names = [], list(map(quoted, table.names))
    alone = np.flatnonzero(~(edges | edges.T)[: len(names)].any(axis=1))
    if len(alone):
        warnings.append(
            f"The graph has no edge for {listed(names[column] for column in alone)}, so it claims that "
            f"{'they are' if len(alone) > 1 else 'it is'} independent of all else. Exclude any column that "
            "the graph is not about."
        )
    if not implications.pairs:
        warnings.append("The graph implies no independence, so no dependence could contradict it.")
    if untested := [test for test in implications.tests if not test.tested]:
        pairs = listed((f"{names[test.a]} and {names[test.b]}" for test in untested), 3)
        warnings.append(f"Too few complete rows or groups to test {counted(len(untested), 'pair')}: {pairs}.")
    return warnings
