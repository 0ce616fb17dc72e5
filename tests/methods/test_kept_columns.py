import numpy as np

from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.methods.kept_columns import discover_with_redundancy
from tactic.tables.relations.redundancy import find_redundancy
from tactic.tables.table import Table

LAGS = {("a", "b"): 1, ("b", "c"): 2, ("c", "a"): 3, ("b", "a"): 4}


def cyclic(table, knowledge, rng):
    """Answer with the edges of `LAGS`, and a factor that drives `c`."""
    lags = np.array([[LAGS.get((source, target), 0) for target in table.names] for source in table.names])
    graph = lags > 0
    delays = Delays(lags, 0.8 * (graph & graph.T), 0.5 * np.eye(5)[lags] * graph[..., None])
    factors = np.array([[1.0 * (name == "c") for name in table.names]])
    return Discovery(0.9 * graph, graph, chosen_by="link", delays=delays, factors=factors)


def test_delays_cycles_and_factors_survive_columns_that_are_set_aside():
    a, b, c = np.random.default_rng(0).normal(size=(3, 200))
    table = Table(np.column_stack([0 * a, a, b, c, a - b]), ("fixed", "a", "b", "c", "change"))
    knowledge, unlinked = Knowledge.none(5), np.zeros((5, 5), dtype=bool)
    redundancy = find_redundancy(table, knowledge)
    assert redundancy.kept.tolist() == [1, 2, 3]
    found, _ = discover_with_redundancy(
        cyclic, table, knowledge, redundancy, unlinked, np.random.default_rng(0)
    )
    edges = {(table.names[i], table.names[j]): found.delays.lags[i, j] for i, j in np.argwhere(found.graph)}
    assert edges == LAGS | {("a", "change"): 0, ("b", "change"): 0}
    np.testing.assert_array_equal(found.scores[1:4, 1:4], 0.9 * found.graph[1:4, 1:4])
    assert np.argwhere(found.delays.feedback).tolist() == [[1, 2], [2, 1]]
    assert found.delays.strengths[3, 1].tolist() == [0, 0, 0, 0.5, 0]
    assert found.factors.tolist() == [[0, 0, 0, 1, 0]]
