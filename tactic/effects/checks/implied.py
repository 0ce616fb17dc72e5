"""Test the independences that a user's DAG implies. It may have hidden causes."""

from dataclasses import dataclass
from typing import Self

import networkx as nx
import numpy as np

from tactic.arrays import Bools
from tactic.effects.checks.independence import Dependence, Tester
from tactic.effects.checks.unexplained import corrected, most_suspicious, parents_of_both

MOST_TESTS = 200
"""Of more pairs than this, only the most suspicious are tested in full."""


@dataclass(frozen=True, eq=False)
class Implications:
    """The pairs that the graph says are independent given some columns, and the tests of them."""

    pairs: int
    tests: tuple[Dependence, ...]
    """With p-values that are corrected for all the pairs, whether tested in full or not."""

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
            chosen = most_suspicious(table, measured, pairs, MOST_TESTS)
        tests = []
        for a, b in chosen:
            if (given := separator(graph, table.d, a, b, parents_of_both(edges, a, b))) is None:
                count -= 1
            else:
                tests.append(test(a, b, given))
        return cls(count, tuple(corrected(found, count) for found in tests))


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
