import itertools

import numpy as np
import pytest

from tactic.graphs.dag import is_dag
from tactic.search.posterior import IMPOSSIBLE, OrderSearch, Posterior

EXACT, SAMPLED = OrderSearch(), OrderSearch(exact_up_to=0, chains=8, sweeps=2000)


def problem(seed, d=5):
    rng = np.random.default_rng(seed)
    candidates = [rng.permutation(np.delete(np.arange(d), j))[: rng.integers(d)].tolist() for j in range(d)]
    return candidates, [rng.normal(0, 2, 1 << len(parents)) for parents in candidates]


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
    posterior = Posterior(*problem(seed), search, np.random.default_rng(0))
    np.testing.assert_allclose(posterior.edges, by_enumeration(*problem(seed)), atol=tolerance)


@pytest.mark.parametrize("search", [EXACT, SAMPLED])
def test_sampled_graphs_are_dags_with_the_posterior_frequencies(search):
    rng = np.random.default_rng(0)
    posterior = Posterior(*problem(1), search, rng)
    graphs = posterior.sample(2000, rng)
    assert all(map(is_dag, graphs))
    np.testing.assert_allclose(graphs.mean(axis=0), posterior.edges, atol=0.04)


@pytest.mark.parametrize("search", [EXACT, OrderSearch(exact_up_to=0)])
def test_a_required_chain_is_in_every_graph(search):
    d, rng = 12, np.random.default_rng(0)
    candidates = [[]] + [[j - 1] for j in range(1, d)]
    weights = [np.zeros(1)] + [np.array([IMPOSSIBLE, -20.0])] * (d - 1)
    posterior = Posterior(candidates, weights, search, rng)
    np.testing.assert_allclose(posterior.edges, np.eye(d, k=1), atol=1e-6)
    assert (posterior.sample(20, rng) == np.eye(d, k=1)).all()


def test_disagreement_falls_as_chains_get_longer():
    short, long = (
        Posterior(*problem(3, d=8), search, np.random.default_rng(0)).disagreement
        for search in (OrderSearch(0, 2, 8), SAMPLED)
    )
    assert long < short / 3
