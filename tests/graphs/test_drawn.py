"""DAGs drawn from probabilities, against networkx and the probabilities themselves."""

import networkx as nx
import numpy as np
import pytest

from tactic.graphs.drawn import draw_dags, known_order
from tactic.graphs.knowledge import Knowledge
from tactic.reading.knowledge.rules import Rules


def draw(probabilities, knowledge, draws):
    return draw_dags(probabilities, knowledge, known_order(knowledge), draws, np.random.default_rng(0))


def test_each_edge_is_drawn_as_often_as_its_probability_where_no_cycle_can_close():
    probabilities = np.array([[0, 0.6, 0], [0.3, 0, 0.2], [0, 0.05, 0]])
    assert draw(probabilities, Knowledge.none(3), 4000).graphs.mean(axis=0) == pytest.approx(
        probabilities, abs=0.03
    )


def test_every_draw_is_a_dag_whose_order_is_its_transitive_closure():
    probabilities = np.random.default_rng(1).random((11, 11)) ** 3 * (1 - np.eye(11))
    drawn = draw(probabilities, Knowledge.none(11), 30)
    for graph, before in zip(drawn.graphs, drawn.before, strict=True):
        closure = nx.transitive_closure_dag(nx.DiGraph(graph))
        assert (nx.to_numpy_array(closure, range(11), dtype=bool) == before).all()


def test_the_least_sure_edge_of_a_cycle_is_turned():
    probabilities = np.array([[0, 1, 0], [0, 0, 1], [0.9, 0, 0]])
    shares = draw(probabilities, Knowledge.none(3), 1000).graphs.mean(axis=0)
    assert shares == pytest.approx(np.array([[0, 1, 0.9], [0, 0, 1], [0, 0, 0]]), abs=0.04)


def test_knowledge_holds_even_along_paths_through_columns_without_a_tier():
    rules = {"tiers": [["a"], ["b"]], "required": [["c", "d"]], "forbidden": [["a", "e"], ["e", "a"]]}
    knowledge = Rules(rules, list("abcde")).knowledge()
    drawn = draw(0.4 * (1 - np.eye(5)), knowledge, 200)
    assert drawn.graphs[:, 2, 3].all()
    assert not (drawn.graphs & knowledge.forbidden).any()
    assert drawn.before[:, 0, 1].all()
    assert not any(nx.has_path(nx.DiGraph(graph), 1, 0) for graph in drawn.graphs)
