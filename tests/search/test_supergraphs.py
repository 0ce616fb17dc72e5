import numpy as np
import pytest

from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.methods.supergraph import Supergraphs


@pytest.mark.parametrize("extra", [0, 4, 100])
def test_each_graph_is_a_dag_that_holds_the_seed_and_the_extra_edges(extra):
    rng = np.random.default_rng(0)
    seed = ErdosRenyi(1.0)(7, rng)
    grown = Supergraphs(12, extra)(seed, lambda node, parents: 7.0 * len(parents), Knowledge.none(7), rng)
    edges = min(seed.sum() + extra, 21)
    assert all(is_dag(graph) and graph[seed].all() and graph.sum() == edges for graph in grown.graphs)
    assert grown.diagnostics == {"ad": pytest.approx(edges), "sparsity": edges}
    assert (len({graph.tobytes() for graph in grown.graphs}) > 1) == (extra > 0)


def test_a_fixed_supergraph_serves_every_data_set():
    seed = np.eye(6, k=1, dtype=bool)
    grown = Supergraphs(5, 3, fixed=True)(seed, lambda *_: 0.0, Knowledge.none(6), np.random.default_rng(0))
    assert len(grown.graphs) == 5 and (grown.graphs == grown.best).all()
    assert grown.best[seed].all() and grown.best.sum() == 8
