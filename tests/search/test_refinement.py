import itertools
from collections import Counter

import numpy as np
import pytest

from tactic.errors import InputError
from tactic.fitting.gam import Gam
from tactic.graphs.dag import is_dag, parents_of
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.search.likelihood import Likelihood
from tactic.search.moves import SingleEdge, matrix, parent_sets
from tactic.search.refinement import Refinement


def flat(node, parents):
    return -1.0


def refine(alignment, d, knowledge=None, seed=0, **settings):
    knowledge = knowledge or Knowledge.none(d)
    return Refinement(**settings)(knowledge.required, alignment, knowledge, np.random.default_rng(seed))


def neighbours(graph):
    found = []
    for source, target in itertools.permutations(range(len(graph)), 2):
        changed = graph.copy()
        changed[source, target], changed[target, source] = not graph[source, target], False
        found += [changed] if is_dag(changed) else []
    return found


@pytest.fixture(scope="module")
def data():
    return np.tanh(np.random.default_rng(0).normal(size=(100, 5)).cumsum(axis=1))


@pytest.mark.parametrize("seed", range(5))
def test_proposals_are_exactly_the_acyclic_neighbours(seed):
    rng = np.random.default_rng(seed)
    graph, propose = ErdosRenyi(1.5)(6, rng), SingleEdge(Knowledge.none(6), rng)
    state = parent_sets(graph)
    proposed = {tuple((dict(enumerate(state)) | dict(propose(state))).values()) for _ in range(600)}
    assert proposed == {parent_sets(neighbour) for neighbour in neighbours(graph)}
    assert (matrix(state) == graph).all()


def test_cached_scores_equal_a_full_rescoring(data):
    refined = refine(Likelihood()(Gam()(data)), 5, steps=60, graphs=60, sparsity=0.7)

    def rescore(graph):
        terms = [Likelihood()(Gam()(data))(node, parents_of(graph, node)) for node in range(5)]
        return np.mean(terms) - 0.7 * graph.sum()

    scores = [rescore(graph) for graph in refined.graphs]
    assert len(set(scores)) > 10
    assert refined.scores[0] == pytest.approx(scores, abs=1e-9)
    assert refined.edges[0].tolist() == refined.graphs.sum(axis=(1, 2)).tolist()
    assert rescore(refined.best) == pytest.approx(max(scores))
    assert refined.diagnostics["score"] == pytest.approx(np.mean(scores))
    assert refined.diagnostics["ad"] == pytest.approx(np.mean(scores) + 0.7 * refined.edges.mean())


def test_no_node_is_scored_twice():
    calls = Counter()
    refine(lambda *family: calls.update([family]) or 0.0, 4, chains=3)
    assert set(calls.values()) == {1}


def test_metropolis_visits_each_dag_as_theory_says():
    def alignment(node, parents):
        return 3.0 * sum(parent - node for parent in parents)

    refined = refine(alignment, 3, steps=40_000, graphs=40_000, temperature=2.0)
    graphs, counts = np.unique(refined.graphs, axis=0, return_counts=True)
    scores = [sum(alignment(j, parents_of(g, j)) for j in range(3)) / 3 - g.sum() for g in graphs]
    weights = np.exp(np.array(scores) / 2) * [len(neighbours(graph)) for graph in graphs]
    assert len(graphs) == 25
    assert counts / counts.sum() == pytest.approx(weights / weights.sum(), abs=0.008)


def test_the_ratio_rule_accepts_every_worse_graph_when_scores_are_negative():
    def steps_down(acceptance):
        refined = refine(flat, 2, steps=100, sparsity=50.0, acceptance=acceptance)
        return refined.edges[0, 0]

    assert (steps_down("ratio"), steps_down("metropolis")) == (1, 0)


def test_selections(data):
    alignment = Likelihood()(Gam()(data))
    every = refine(alignment, 5, steps=200, graphs=400, chains=2)
    first, second = every.graphs[:200], every.graphs[200:]
    last, thinned, best = (
        refine(alignment, 5, steps=200, graphs=9, chains=2, selection=selection)
        for selection in ("last", "thinned", "best")
    )
    assert (first != second).any()
    assert (last.graphs == np.concatenate([first[-5:], second[-4:]])).all()
    assert (thinned.graphs == np.concatenate([first[119::20], second[124::25]])).all()
    assert best.diagnostics["score"] == pytest.approx(np.unique(every.scores)[-9:].mean())
    assert best.diagnostics["distinct_graphs"] == 9


@pytest.mark.parametrize(("graphs", "chains"), [(1, 1), (25, 3), (200, 20)])
def test_auto_is_one_chain_for_every_ten_graphs(graphs, chains):
    auto, counted = (refine(flat, 4, steps=20, graphs=graphs, chains=given) for given in ("auto", chains))
    assert len(auto.scores) == chains and (auto.graphs == counted.graphs).all()


@pytest.mark.parametrize("selection", ["last", "thinned", "best"])
def test_there_are_always_k_graphs(selection):
    assert refine(flat, 2, steps=3, selection=selection).graphs.shape == (200, 2, 2)


@pytest.mark.parametrize("d", [2, 3, 6, 12, 100])
def test_every_state_is_a_dag_that_obeys_the_knowledge(d):
    rng = np.random.default_rng(d)
    required = ErdosRenyi(0.4)(d, rng)
    knowledge = Knowledge(required, (rng.random((d, d)) < 0.3) & ~required)
    refined = refine(flat, d, knowledge, steps=1000, graphs=50, sparsity=0.0, selection="thinned")
    assert all(is_dag(graph) for graph in refined.graphs)
    assert refined.graphs[:, required].all()
    assert not refined.graphs[:, knowledge.forbidden].any()


def test_knowledge_that_fixes_every_edge_leaves_the_seed():
    required = np.eye(3, k=1, dtype=bool)
    refined = refine(flat, 3, Knowledge(required, ~required))
    assert (refined.graphs == required).all()
    assert refined.diagnostics["acceptance_rate"] == 0


@pytest.mark.parametrize(
    "settings", [{"steps": 0}, {"graphs": 0}, {"chains": 201}, {"sparsity": -1.0}, {"temperature": 0.0}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=f"refine.{next(iter(settings))}"):
        Refinement(**settings)
