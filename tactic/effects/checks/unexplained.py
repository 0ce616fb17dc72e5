"""The dependences in a table that a graph says should not be there.

Two columns without an edge are independent given the parents of both (Shipley, 2000). Each column is first
regressed on its own parents, which ranks all such pairs at little cost, and the most suspicious are tested.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.checks.independence import LEAST_ROWS, Dependence, Tester, regression_terms
from tactic.effects.rows import sampled
from tactic.effects.terms import plain_functions
from tactic.tables.table import Table, standardise

LEVEL = 0.05
"""The chance of a false alarm, for all the tests of one graph together."""
TRIFLE = 0.1
"""A weaker dependence than this, which accounts for 1% of the variance left, is not held against a graph."""
_QUICK_ROWS, _QUICK_TESTS = 2000, 12
_SCREENED_CELLS, _SCREENED_TERMS = 2_000_000, 30


def unexplained_dependences(
    table: Table, graph: Bools, most: int = 3, skipped: Bools | None = None, lags: Ints | None = None
) -> list[Dependence]:
    """List the strongest dependences that `graph` does not explain, at a cost that suits every discovery.

    The graph may have cycles and two-way edges. `skipped` marks (d, d) pairs that are not to be tested.
    `lags` is the (d, d) likeliest delay of each edge, if the rows are a series.
    """
    test = Tester.of(table, _QUICK_ROWS)
    pairs = ~(graph | graph.T) if skipped is None else ~(graph | graph.T | skipped | skipped.T)
    tested = most_suspicious(test.table, graph, pairs, max(_QUICK_TESTS, most), least_strength=TRIFLE / 2)
    count = int(np.triu(pairs, 1).sum())
    found = [corrected(test(a, b, parents_of_both(graph, a, b)), count) for a, b in tested]
    return violations(found)[:most]


def parents_of_both(graph: Bools, a: int, b: int) -> list[int]:
    """List the columns that are a parent of `a` or of `b`."""
    return np.flatnonzero(graph[:, a] | graph[:, b]).tolist()


def corrected(found: Dependence, tests: int) -> Dependence:
    """Apply Bonferroni's correction to one of `tests` p-values."""
    return replace(found, p_value=min(found.p_value * tests, 1.0))


def is_clear(found: Dependence) -> bool:
    """Say whether a dependence is both beyond chance and more than a trifle."""
    return found.p_value < LEVEL and found.strength >= TRIFLE


def violations(found: Sequence[Dependence]) -> list[Dependence]:
    """Keep the clear dependences, strongest first."""
    return sorted(filter(is_clear, found), key=lambda one: -one.strength)


def most_suspicious(
    table: Table, graph: Bools, pairs: Bools, count: int, least_strength: float = 0.0
) -> list[list[int]]:
    """Return at most `count` of the (d, d) `pairs`: those whose columns' residuals are most correlated."""
    table = sampled(table, _SCREENED_CELLS // table.d)
    residuals = np.zeros((2, table.d, table.n), dtype=np.float32)
    for column in range(table.d):
        rows, left = _own_residuals(table, column, np.flatnonzero(graph[:, column]))
        residuals[: left.shape[1], column, rows] = left.T / np.sqrt(max(len(rows), 1))
    straight, bent = np.abs(residuals @ residuals[0].T)
    strength = np.maximum(straight, np.maximum(bent, bent.T))
    candidates = np.triu(pairs & (strength >= least_strength), 1)
    strengths = strength[candidates]
    strongest = np.argpartition(-strengths, count)[:count] if len(strengths) > count else slice(None)
    return np.argwhere(candidates)[strongest].tolist()


def _own_residuals(table: Table, column: int, parents: Ints) -> tuple[Ints, Floats]:
    """Return the usable rows, and in them two standardised functions of a column's residual."""
    part = table.select(np.array([column, *parents]))
    rows = np.flatnonzero(~part.missing.any(axis=1) & ~part.acted_on[:, 0])
    if len(rows) < LEAST_ROWS:
        return rows, np.zeros((len(rows), 1))
    part = part.select_rows(rows)
    terms = regression_terms(part, first=1, most=_SCREENED_TERMS)
    functions = plain_functions(part.values[:, 0], bool(part.unordered[0]))[:, :2]
    gram = terms.T @ terms + 1e-6 * np.eye(terms.shape[1])
    left = functions - terms @ np.linalg.solve(gram, terms.T @ functions)
    left = standardise(left * (left.var(axis=0) > 1e-8)).clip(-3, 3)
    return rows, standardise(left if part.unordered[0] else np.hstack([left, np.abs(left)]))
