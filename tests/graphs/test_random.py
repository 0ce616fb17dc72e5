import numpy as np
import pytest

from tactic.graphs.dag import is_dag
from tactic.graphs.random import ErdosRenyi, ScaleFree


def draw(sampler, d, count=300):
    rng = np.random.default_rng(0)
    return np.array([sampler(d, rng) for _ in range(count)])


@pytest.mark.parametrize("sampler", [ErdosRenyi(), ScaleFree()])
@pytest.mark.parametrize("d", [2, 5, 30])
def test_every_graph_is_a_dag(sampler, d):
    assert all(map(is_dag, draw(sampler, d, 20)))


@pytest.mark.parametrize("sampler", [ErdosRenyi(), ScaleFree()])
def test_node_numbers_do_not_give_the_order_away(sampler):
    frequency = draw(sampler, 10).mean(axis=0)
    assert np.triu(frequency).sum() == pytest.approx(np.tril(frequency).sum(), rel=0.1)


def test_erdos_renyi_has_the_stated_density():
    assert draw(ErdosRenyi(3), 20).sum(axis=(1, 2)).mean() == pytest.approx(60, abs=1.5)


def test_scale_free_hubs_collect_edges():
    assert set(draw(ScaleFree(3), 10).sum(axis=(1, 2))) == {24}
    graphs = draw(ScaleFree(3), 100, 10)
    assert graphs.sum(axis=2).max() == 3
    assert graphs.sum(axis=1).max(axis=1).mean() > 35  # Uniform attachment gives about 15.
