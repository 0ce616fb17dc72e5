import numpy as np
import pytest

from tactic.graphs.cpdag import cpdag
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.harness.config import build_method, compose
from tactic.methods.seeds import EdgeListFile, seed_graph, valid_dag
from tactic.tables.table import Table


@pytest.mark.parametrize("seed", range(20))
def test_a_cpdag_becomes_a_member_of_its_class(seed):
    dag = ErdosRenyi(1 + seed % 3)(8, np.random.default_rng(seed))
    extension = valid_dag(cpdag(dag), Knowledge.none(8))
    assert is_dag(extension)
    assert (cpdag(extension) == cpdag(dag)).all()
    assert (valid_dag(dag, Knowledge.none(8)) == dag).all()


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_becomes_a_dag_that_obeys_the_knowledge(seed):
    rng = np.random.default_rng(seed)
    graph, required = rng.random((7, 7)) < 0.5, ErdosRenyi(0.5)(7, rng)
    forbidden = (rng.random((7, 7)) < 0.2) & ~required
    dag = valid_dag(graph, Knowledge(required, forbidden))
    assert is_dag(dag)
    assert dag[required].all()
    assert not dag[forbidden | ~(graph | required)].any()


def test_a_users_cycle_is_broken_with_a_warning(tmp_path):
    (path := tmp_path / "edges.csv").write_text("source,target\nc,a\na,b\nb,c\n")
    table = Table(np.eye(3), ("a", "b", "c"))
    seed, warnings = seed_graph(EdgeListFile(path), table, Knowledge.none(3), np.random.default_rng(0))
    assert seed.sum() == 2
    assert not seed[np.eye(3, k=-1, dtype=bool)].any()
    assert "lost 1 of its edges" in warnings[0]


@pytest.mark.parametrize("name", ["notears", "pc", "ges"])
def test_a_configured_seed_finds_a_collider_and_keeps_a_required_edge(name):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(500, 4))
    values[:, 0] += values[:, 1] + values[:, 2]
    knowledge = Knowledge.none(4)
    knowledge.required[3, 1] = True
    method = build_method(compose(["method=tactic", f"seed_method={name}"])).seed_method
    seed, warnings = seed_graph(method, Table.unnamed(values), knowledge, rng)
    assert np.argwhere(seed).tolist() == [[1, 0], [2, 0], [3, 1]]
    assert warnings == ()
