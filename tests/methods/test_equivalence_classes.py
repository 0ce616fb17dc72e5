import numpy as np
import pytest

from tactic.evaluation.metrics import evaluate
from tactic.graphs.cpdag import cpdag
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.methods.tactic_network import choose_graph


def output(adjacent, colliders):
    return np.concatenate([adjacent[..., None], colliders], axis=-1)


@pytest.mark.parametrize("seed", range(20))
def test_a_perfect_output_gives_the_true_cpdag(seed):
    dag = ErdosRenyi(1.5)(8, np.random.default_rng(seed))
    probabilities = 0.1 + 0.8 * output(dag | dag.T, dag[:, None] & dag[None])
    scores, graph, _ = choose_graph(probabilities, Knowledge.none(8))
    assert (graph == cpdag(dag)).all()
    assert scores + scores.T == pytest.approx(probabilities[..., 0] * (1 - np.eye(8)))
    assert not scores[graph.T & ~graph].any()
    assert evaluate(scores, graph, dag)["skeleton_auroc"] == 1


@pytest.mark.parametrize(("at_one", "arrows"), [(0.9, [[0, 1], [2, 1]]), (0.7, [[1, 2], [3, 2]])])
def test_the_weaker_of_two_conflicting_v_structures_is_dropped(at_one, arrows):
    path, colliders = np.eye(4, k=1) + np.eye(4, k=-1), np.zeros((4, 4, 4))
    colliders[[0, 2], [2, 0], 1], colliders[[1, 3], [3, 1], 2] = at_one, 0.8
    graph = choose_graph(output(path, colliders), Knowledge.none(4))[1]
    assert np.argwhere(graph & ~graph.T).tolist() == arrows


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("depth", [1, 8])
def test_any_output_obeys_the_knowledge_and_has_no_cycle(seed, depth):
    rng = np.random.default_rng(seed)
    probabilities, required = rng.random((7, 7, depth)), ErdosRenyi(0.4)(7, rng)
    knowledge = Knowledge(required, (rng.random((7, 7)) < 0.2) & ~required)
    scores, graph, _ = choose_graph((probabilities + probabilities.swapaxes(0, 1)) / 2, knowledge)
    assert is_dag(graph & ~graph.T)
    assert (graph & ~graph.T)[required].all() and (scores[required] == 1).all()
    assert not graph[knowledge.forbidden].any() and not scores[knowledge.forbidden].any()
