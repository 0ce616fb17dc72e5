"""Everything that is known about a user's graph against their table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats
from tactic.effects.checks.implied import Implications
from tactic.effects.checks.independence import Dependence, Tester
from tactic.effects.checks.shifts import Shift, find_shifts
from tactic.effects.checks.unexplained import LEVEL, violations
from tactic.effects.checks.verdicts import EdgeVerdict, edge_verdicts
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
        hidden = edges[table.d :, : table.d].astype(np.float64)
        pairs = tuple((a, b) for a, b in np.argwhere(np.triu(hidden.T @ hidden, 1)).tolist())
        warnings = _warnings(test, edges, implications)
        return cls(
            table.names,
            test.table.n,
            implications,
            tuple(verdicts),
            tuple(shifts),
            table.environments is not None,
            pairs,
            tuple(warnings),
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


def _warnings(tester: Tester, edges: Bools, implications: Implications) -> list[str]:
    warnings, names = [], list(map(quoted, tester.table.names))
    if tester.past is not None:
        warnings.append(
            "The rows seem to follow each other in time, so each test also holds the row before fixed. "
            "Links that act only with a delay are not tested."
        )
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
        warnings.append(f"Too few complete rows to test {counted(len(untested), 'pair')}: {pairs}.")
    return warnings
