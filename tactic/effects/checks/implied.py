"""Test the independences that a user's graph implies. It may have hidden causes."""

from dataclasses import dataclass
from typing import Self

import networkx as nx
import numpy as np

from tactic.arrays import Bools
from tactic.effects.checks.independence import Dependence, Tester
from tactic.effects.checks.screening import most_suspicious
from tactic.effects.checks.series import SeriesTester
from tactic.effects.checks.unexplained import corrected, is_clear, parents_of_both
from tactic.graphs.dag import reachability
from tactic.graphs.hidden import among_measured

MOST_TESTS = 200
"""Of more pairs than this, only the most suspicious are tested in full."""
MOST_SERIES_TESTS = 40
"""The same for a series, whose tests hold more columns fixed."""
_WRONG_LAG = 1.5
"""An edge's lags are wrong if the link at another lag is this many times as strong as at any of them."""


@dataclass(frozen=True, eq=False)
class Implications:
    """The pairs that the graph says are independent given some columns, and the tests of them."""

    pairs: int
    tests: tuple[Dependence, ...]
    """With p-values that are corrected for all the pairs, whether tested in full or not."""
    further_lags: tuple[Dependence, ...] = ()
    """Lags at which an edge also acts, but not much more strongly than at those that it states."""

    @classmethod
    def of(cls, test: Tester, edges: Bools, skipped: Bools) -> Self:
        """Test the DAG `edges`, whose later nodes are hidden causes, except on the `skipped` pairs."""
        table = test.table
        measured, graph = edges[: table.d, : table.d], as_networkx(edges)
        pairs = np.triu(~(measured | measured.T | skipped | skipped.T), 1)
        # Two effects of one hidden cause would head every list of suspects.
        hidden = edges[table.d :, : table.d].astype(np.float64)
        pairs &= hidden.T @ hidden == 0
        chosen, count = np.argwhere(pairs).tolist(), int(pairs.sum())
        if count > MOST_TESTS:
            chosen = most_suspicious(test, measured, pairs, MOST_TESTS)
        tests = []
        for a, b in chosen:
            if (given := separator(graph, table.d, a, b, parents_of_both(edges, a, b))) is None:
                count -= 1
            else:
                tests.append(test(a, b, given))
        return cls(count, tuple(corrected(found, count) for found in tests))

    @classmethod
    def of_series(cls, test: SeriesTester, edges: Bools, skipped: Bools) -> Self:
        """Test each ordered pair without an edge at each lag, and the lags that the edges state."""
        implied = test.implied(_separable(edges, test.table.d) & ~(skipped | skipped.T))
        stated = {edge: lags for edge, lags in test.lags.items() if not test.static.between[list(edge)].any()}
        count = int(implied.sum()) + len(stated) * test.max_lag
        tests = [corrected(test(*place), count) for place in test.most_suspicious(implied, MOST_SERIES_TESTS)]
        further: list[Dependence] = []
        for edge, lags in stated.items():
            if (other := test.likeliest_lag(*edge, besides=lags)) is None:
                continue
            if is_clear(found := corrected(test(*edge, other), count)):
                is_wrong = found.strength > _WRONG_LAG * max(test(*edge, lag).strength for lag in lags)
                (tests if is_wrong else further).append(found)
        return cls(count, tuple(tests), tuple(further))


def _separable(edges: Bools, measured: int) -> Bools:
    """Mark the (d, d) ordered pairs of a series that the measured causes of both would make independent.

    A hidden cause may have a memory that no column shows. So a column that has one is tested only against
    those that have none, and that do not lead to it.
    """
    graph, _ = among_measured(edges, np.zeros((0, len(edges)), dtype=bool), measured)
    has_hidden = np.asarray(edges[measured:, :measured].any(axis=0))
    return ~has_hidden[None, :] | (~has_hidden[:, None] & ~reachability(graph))


def as_networkx(edges: Bools) -> nx.DiGraph:
    """Return the graph with its nodes' numbers as nodes."""
    graph = nx.DiGraph(np.argwhere(edges).tolist())
    graph.add_nodes_from(range(len(edges)))
    return graph


def separator(graph: nx.DiGraph, measured: int, a: int, b: int, parents: list[int]) -> list[int] | None:
    """Return nodes numbered below `measured` that d-separate `a` and `b`, or None if there are none.

    `parents` is a set that would do if none of it were hidden.
    """
    if all(parent < measured for parent in parents):
        return parents
    found = nx.find_minimal_d_separator(graph, a, b, restricted=set(range(measured)) - {a, b})
    return None if found is None else sorted(found)
