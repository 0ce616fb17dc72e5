import itertools

import numpy as np
import pytest

from tactic.graphs.dag import is_dag
from tactic.search.posterior import IMPOSSIBLE, OrderSearch, Posteriors

EXACT, SAMPLED = OrderSearch(), OrderSearch(exact_up_to=0, chains=100, sweeps=120)


def problem(seed, d=5):
    rng = np.random.default_rng(seed)
    candidates = [rng.permutation(np.delete(np.arange(d), j))[: rng.integers(d)].tolist() for j in range(d)]
    return candidates, [rng.normal(0, 2, (2, 1 << len(parents))) for parents in candidates]


def by_enumeration(candidates, weights):
    d = len(candidates)
    edges, total = np.zeros((d, d)), 0.0
    for order in itertools.permutations(range(d)):
        weight, given_order = 1.0, np.zeros((d, d))
        for j in range(d):
            sets = [[p for s, p in enumerate(candidates[j]) if m >> s & 1] for m in range(len(weights[j]))]
            fit = [all(order.index(p) < order.index(j) for p in parents) for parents in sets]
            mass = np.exp(weights[j]) * fit
            weight *= mass.sum()
            for parents, share in zip(sets, mass / mass.sum(), strict=True):
                given_order[parents, j] += share
        edges, total = edges + weight * given_order, total + weight
    return edges / total


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("search", "tolerance"), [(EXACT, 1e-8), (SAMPLED, 0.03)])
def test_edge_probabilities_match_a_sum_over_every_order(seed, search, tolerance):
    candidates, weights = problem(seed)
    for view, edges in enumerate(Posteriors(candidates, weights, search, np.random.default_rng(0)).edges):
        np.testing.assert_allclose(
            edges, by_enumeration(candidates, [row[view] for row in weights]), atol=tolerance
        )


def test_nodes_that_move_together_are_sampled_as_the_exact_sum_has_them():
    rng, d = np.random.default_rng(0), 12
    candidates = [[(j - 1) % d, (j + 1) % d] for j in range(d)]
    weights = list(rng.normal(0, 2, (d, 2, 4)))
    exact, sampled = (
        Posteriors(candidates, weights, search, rng, np.eye(d, k=1)).edges for search in (EXACT, SAMPLED)
    )
    np.testing.assert_allclose(sampled, exact, atol=0.04)


@pytest.mark.parametrize("search", [EXACT, SAMPLED])
def test_sampled_graphs_are_dags_with_the_posterior_frequencies(search):
    rng = np.random.default_rng(0)
    posterior = Posteriors(*problem(1), search, rng)
    graphs = posterior.sample(1, 2000, rng)
    assert all(map(is_dag, graphs))
    np.testing.assert_allclose(graphs.mean(axis=0), posterior.edges[1], atol=0.04)


@pytest.mark.parametrize("search", [EXACT, OrderSearch(exact_up_to=0)])
def test_a_required_chain_is_in_every_graph(search):
    d, rng = 12, np.random.default_rng(0)
    candidates = [[]] + [[j - 1] for j in range(1, d)]
    weights = [np.zeros((1, 1))] + [np.array([[IMPOSSIBLE, -20.0]])] * (d - 1)
    posterior = Posteriors(candidates, weights, search, rng)
    np.testing.assert_allclose(posterior.edges[0], np.eye(d, k=1), atol=1e-6)
    assert (posterior.sample(0, 20, rng) == np.eye(d, k=1)).all()


def test_disagreement_falls_as_chains_get_longer():
    short, long = (
        Posteriors(*problem(3, d=8), search, np.random.default_rng(0)).disagreement.mean()
        for search in (OrderSearch(0, 2, 8), SAMPLED)
    )
    assert long < short / 3
