"""Which columns each environment shifted, and whether a graph explains that."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tactic.arrays import Bools
from tactic.effects.background import FEWEST_SUBJECTS
from tactic.effects.checks.implied import as_networkx, separator
from tactic.effects.checks.independence import Dependence, Tester
from tactic.effects.checks.unexplained import corrected, is_clear
from tactic.graphs.dag import is_dag
from tactic.tables.table import Environments, Table, standardise
from tactic.tables.timeline import Timeline

Explanation = Literal["acted on", "passed on", "direct", "unexplained"]

_STRETCHES = 24
"""A series without enough subjects is cut into about this many stretches, whose means are compared."""

MEANINGS: dict[Explanation, str] = {
    "acted on": "your knowledge says that the condition acts on it",
    "passed on": "the shifts of its causes in the graph account for it",
    "direct": "its causes do not account for it, so the condition acts on it or the graph lacks a cause",
    "unexplained": "its causes do not account for it, and the condition is not said to act on it",
}


@dataclass(frozen=True)
class Shift:
    """A column whose distribution in one environment differs from that in the reference."""

    environment: str
    reference: str
    column: int
    difference: float | None
    """Of the means, in the reference's standard deviations. Categories have none."""
    explanation: Explanation
    strength: float
    p_value: float
    """Both are of the shift itself, or of what the graph leaves of it if that is clear."""


def find_shifts(table: Table, edges: Bools, series: bool = False) -> list[Shift]:
    """Compare each environment with the largest that acts on nothing. Later nodes of `edges` are hidden."""
    if (environments := table.environments) is None:
        return []
    sizes = np.bincount(environments.of_row, minlength=len(environments.labels))
    targets = environments.targets
    if targets is None:
        targets = np.zeros((len(sizes), table.d), dtype=bool)
    reference = int(np.lexsort([-sizes, targets.sum(axis=1), sizes == 0])[0])
    others = [other for other in np.flatnonzero(sizes).tolist() if other != reference]
    shifts = []
    for other in others:
        pair = _with_indicator(table, environments, other, reference)
        test = Tester.of(_in_stretches(pair) if series else pair, pair.n)
        acted_on = targets[other] | targets[reference]
        for column in range(table.d):
            whole = corrected(test(column, table.d, []), len(others) * table.d)
            left = None if acted_on[column] else _left_by_graph(test, edges, column, acted_on)
            left = left and corrected(left, len(others) * table.d)
            explanation: Explanation = "acted on" if acted_on[column] else "passed on"
            if left and is_clear(left):
                whole, explanation = left, "unexplained" if acted_on.any() else "direct"
            if is_clear(whole):
                labels = environments.labels[other], environments.labels[reference]
                difference = _difference(pair, column)
                shifts.append(Shift(*labels, column, difference, explanation, whole.strength, whole.p_value))
    return shifts


def _with_indicator(table: Table, environments: Environments, other: int, reference: int) -> Table:
    """Return the rows of two environments, with a last column that is 1 in `other`."""
    rows = np.isin(environments.of_row, [other, reference])
    values = np.column_stack([table.values[rows], environments.of_row[rows] == other])
    subjects = None if table.subjects is None else table.subjects[rows]
    return Table(values, (*table.names, ""), (*table.kinds, "ordered"), subjects=subjects)


def _in_stretches(pair: Table) -> Table:
    """Make each stretch of one environment a subject. In their means, delays and memory matter little."""
    runs = Timeline.of(pair).runs
    starts = (np.diff(runs, prepend=0) != 0) | (np.diff(pair.values[:, -1], prepend=0) != 0)
    if runs[-1] + 1 < FEWEST_SUBJECTS:
        starts[:: max(pair.n // _STRETCHES, 1)] = True
    return replace(pair, subjects=np.cumsum(starts))


def _left_by_graph(test: Tester, edges: Bools, column: int, acted_on: Bools) -> Dependence | None:
    """Test the column's shift given what should account for it, or return None if nothing measured can."""
    measured, parents = test.table.d - 1, np.flatnonzero(edges[:, column]).tolist()
    if all(parent < measured for parent in parents):
        return test(column, measured, parents)
    if not is_dag(edges):
        return None
    graph, condition = as_networkx(edges), len(edges)
    graph.add_edges_from((condition, target) for target in np.flatnonzero(acted_on).tolist())
    given = separator(graph, measured, column, condition, parents) if acted_on.any() else None
    return None if given is None else test(column, measured, given)


def _difference(pair: Table, column: int) -> float | None:
    values, changed = pair.values[~pair.missing[:, column]][:, [column, -1]].T
    if pair.unordered[column]:
        return None
    values = standardise(values[:, None])[:, 0]
    before = values[changed == 0]
    return float((values[changed == 1].mean() - before.mean()) / (before.std() if np.ptp(before) else 1.0))
