"""The dependences in a table that a graph says should not be there.

Two columns without an edge are independent given the parents of both (Shipley, 2000). Each column is first
regressed on its own parents, which ranks all such pairs at little cost, and the most suspicious are tested.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.effects.checks.independence import LEVEL, Dependence, Tester
from tactic.effects.checks.screening import most_suspicious
from tactic.effects.checks.series import SeriesTester
from tactic.effects.past import SHORTEST_RUN, usual_max_lag
from tactic.effects.stretches import in_stretches
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table
from tactic.tables.timeline import Timeline

TRIFLE = 0.1
"""A weaker dependence than this, which accounts for 1% of the variance left, is not held against a graph."""
_QUICK_ROWS, _QUICK_TESTS = 2000, 12


def unexplained_dependences(
    table: Table, graph: Bools, most: int = 3, skipped: Bools | None = None, lags: Ints | None = None
) -> list[Dependence]:
    """List the strongest dependences that `graph` does not explain, at a cost that suits every discovery.

    The graph may have cycles and two-way edges. `skipped` marks (d, d) pairs that are not to be tested.
    `lags` is the (d, d) likeliest delay of each edge, if the rows are a series.
    """
    pairs = np.ones_like(graph) if skipped is None else ~(skipped | skipped.T)
    tests = max(_QUICK_TESTS, most)
    if (lags is not None or is_serial(table)) and Timeline.of(table).run_length >= SHORTEST_RUN:
        stated = {} if lags is None else {(a, b): [int(lags[a, b])] for a, b in np.argwhere(graph).tolist()}
        max_lag = max([usual_max_lag(table), *(lag for [lag] in stated.values())])
        series = SeriesTester(in_stretches(table, _QUICK_ROWS, max_lag), graph, stated, max_lag)
        implied = series.implied(pairs)
        found = [series(*place) for place in series.most_suspicious(implied, tests, TRIFLE / 2)]
    else:
        test, implied = Tester.of(table, _QUICK_ROWS), np.triu(pairs & ~(graph | graph.T), 1)
        tested = most_suspicious(test, graph, implied, tests, least_strength=TRIFLE / 2)
        found = [test(a, b, parents_of_both(graph, a, b)) for a, b in tested]
    return violations([corrected(one, int(implied.sum())) for one in found])[:most]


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
