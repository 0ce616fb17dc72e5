"""Rank the pairs that a graph says are independent, at little cost, by how their residuals correlate."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.effects.background import Background
from tactic.effects.checks.independence import LEAST_ROWS, Tester, regression_terms
from tactic.effects.terms import plain_functions
from tactic.tables.table import Table, standardise

_SCREENED_CELLS, _SCREENED_TERMS = 2_000_000, 30


def most_suspicious(
    test: Tester, graph: Bools, pairs: Bools, count: int, least_strength: float = 0.0
) -> list[list[int]]:
    """Return at most `count` of the (d, d) `pairs`: those whose columns' residuals are most correlated."""
    test = test.sampled(_SCREENED_CELLS // test.table.d)
    table = test.table
    residuals = np.zeros((2, table.d, table.n), dtype=np.float32)
    for column in range(table.d):
        part = table.select(np.array([column, *np.flatnonzero(graph[:, column])]))
        rows = ~part.missing.any(axis=1) & ~part.acted_on[:, 0]
        residuals[:, column] = own_residuals(part, rows, test.background)
    strength = residual_correlations(residuals, residuals)
    return strongest(strength, np.triu(pairs & (strength >= least_strength), 1), count)


def strongest(strength: Floats, candidates: Bools, count: int) -> list[list[int]]:
    """List the places of the `count` strongest `candidates`."""
    strengths = strength[candidates]
    kept = np.argpartition(-strengths, count)[:count] if len(strengths) > count else slice(None)
    return np.argwhere(candidates)[kept].tolist()


def residual_correlations(first: Floats, second: Floats) -> Floats:
    """Return the (d, d) largest correlations of two sets of (2, d, n) residuals, of which one is straight."""
    with_straight = np.abs(first @ second[0].T)
    with_bent = with_straight[1].T if first is second else np.abs(first[0] @ second[1].T)
    return np.maximum(with_straight.max(axis=0), with_bent)


def own_residuals(table: Table, rows: Bools, background: Background | None) -> Floats:
    """Return (2, n): two functions of what the other columns leave of the first, each of length 1 or 0.

    They are 0 outside the `rows`, which must be complete.
    """
    residuals = np.zeros((2, table.n))
    if rows.sum() < LEAST_ROWS:
        return residuals
    table = table.select_rows(rows)
    terms = regression_terms(table, first=1, most=_SCREENED_TERMS)
    functions = plain_functions(table.values[:, 0], bool(table.unordered[0]))[:, :2]
    if background is not None:
        terms, functions = map(background.select_rows(rows).remove, (terms, functions))
    gram = terms.T @ terms + 1e-6 * np.eye(terms.shape[1])
    left = functions - terms @ np.linalg.solve(gram, terms.T @ functions)
    left = standardise(left * (left.var(axis=0) > 1e-8)).clip(-3, 3)
    left = standardise(left if table.unordered[0] else np.hstack([left, np.abs(left)]))
    residuals[: left.shape[1], rows] = left.T / np.sqrt(len(left))
    return residuals
