import numpy as np
import pytest

from tactic.graphs.cpdag import cpdag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.equivalence.pc import PC, MissingValuePC
from tactic.tables.table import Table


@pytest.mark.parametrize("method", [PC(alpha=0.001), MissingValuePC(alpha=0.001)])
@pytest.mark.parametrize(
    "edges",
    [[(0, 1), (1, 2)], [(0, 1), (2, 1)], [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4)]],
    ids=["chain", "collider", "diamond"],
)
def test_forbidding_the_pairs_without_an_edge_changes_nothing(edges, method):
    d, rng = np.max(edges) + 1, np.random.default_rng(0)
    truth, values = np.zeros((d, d), dtype=bool), rng.normal(size=(2000, d))
    for source, target in edges:
        truth[source, target] = True
        values[:, target] += 0.8 * values[:, source]
    knowledge = Knowledge(np.zeros_like(truth), ~(truth | truth.T | np.eye(d, dtype=bool)))
    np.testing.assert_array_equal(method(Table.unnamed(values), knowledge, rng).graph, cpdag(truth))
