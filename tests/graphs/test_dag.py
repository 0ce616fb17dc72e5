import networkx as nx
import numpy as np
import pytest

from tactic.graphs.dag import dag_of_links, greedy_dag


def acyclic(graph):
    return nx.is_directed_acyclic_graph(nx.DiGraph(graph))


@pytest.mark.parametrize("seed", range(5))
def test_greedy_dag_skips_exactly_the_edges_that_close_a_cycle(seed):
    strength, expected = np.random.default_rng(seed).random((8, 8)), np.zeros((8, 8), dtype=bool)
    for edge in sorted(map(tuple, np.argwhere(strength > 0.6)), key=lambda edge: -strength[edge]):
        expected[edge] = True
        expected[edge] = acyclic(expected)
    np.testing.assert_array_equal(greedy_dag(strength, strength > 0.6), expected)


@pytest.mark.parametrize("seed", range(5))
def test_every_link_above_the_threshold_gets_one_edge_of_a_dag_and_keeps_its_direction(seed):
    free, none = ~np.eye(9, dtype=bool), np.zeros((9, 9), dtype=bool)
    probabilities, before = np.random.default_rng(seed).random((9, 9)) * free / 2, none
    for threshold in (0.8, 0.6, 0.4, 0.1):
        graph = dag_of_links(probabilities, threshold, free, none)
        assert acyclic(graph) and graph[before].all()
        np.testing.assert_array_equal(graph | graph.T, probabilities + probabilities.T > threshold)
        before = graph


def test_a_link_that_may_go_only_one_way_is_not_lost_to_a_cycle():
    probabilities = np.array([[0, 0.99, 0], [0, 0, 0.9], [0.6, 0, 0]])
    allowed, none = ~np.eye(3, dtype=bool), np.zeros((3, 3), dtype=bool)
    allowed[0, 2] = False
    assert np.argwhere(dag_of_links(probabilities, 0.5, allowed, none)).tolist() == [[0, 1], [2, 0], [2, 1]]
