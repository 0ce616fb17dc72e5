from dataclasses import replace

import numpy as np
import pytest

from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.methods.plus.large.neighbourhoods import WIDEST, cover
from tactic.tables.table import Table


@pytest.fixture(scope="module")
def method():
    return build_method(compose([]))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def chains(d, linked, n, rng):
    """Return values in which the first `linked` columns form chains of five, and their graph."""
    truth = np.zeros((d, d), dtype=bool)
    truth[:linked, :linked] = np.kron(np.eye(linked // 5), np.eye(5, k=1))
    return rng.uniform(size=(n, d)) @ np.linalg.inv(np.eye(d) - 0.9 * truth), truth


def test_one_column_beyond_the_widest_table_changes_almost_no_link(method, rng):
    values, truth = chains(WIDEST + 1, 75, 140, rng)
    whole, in_groups = (
        method(Table.unnamed(values[:, :d]), Knowledge.none(d), rng).graph for d in (WIDEST, WIDEST + 1)
    )
    assert is_dag(in_groups)
    assert (in_groups | in_groups.T)[truth].mean() > 0.95
    assert np.triu(np.pad(whole | whole.T, (0, 1)) != (in_groups | in_groups.T)).sum() <= 2


def test_a_wide_table_may_have_knowledge_gaps_and_categories(method, rng):
    d = 300
    values, truth = chains(d, 100, 250, rng)
    # The level of an unordered column sets the mean of the next, and in no order of its codes.
    values[:, 200] = rng.integers(4, size=250)
    values[:, 201] += np.array([0, 1, -1, 0.2])[values[:, 200].astype(int)]
    truth[200, 201] = True
    values[:, :50][rng.random((250, 50)) < 0.1] = np.nan
    table = Table.unnamed(values)
    table = replace(table, kinds=(*table.kinds[:200], "unordered", *table.kinds[201:]))
    required, forbidden = np.zeros((d, d), dtype=bool), np.tri(d, k=-1, dtype=bool)
    required[250, 260] = forbidden[0, 1] = True

    graph = method(table, Knowledge(required, forbidden), rng).graph
    assert graph[250, 260] and graph[200, 201] and not (graph & forbidden).any()
    assert graph[truth].mean() > 0.95
    assert (graph & ~truth).sum() <= 5


def test_a_cause_that_acts_only_in_a_product_with_another_stands_out_in_a_wide_table(method, rng):
    values = rng.uniform(-1, 1, size=(600, 300))
    main, scaling, effects = np.arange(30).reshape(3, 10)
    values[:, effects] += 2 * values[:, main] ** 2 + 0.8 * values[:, main] * values[:, scaling]
    scores = method(Table.unnamed(values), Knowledge.none(300), rng).scores
    links = scores + scores.T
    assert np.median(links[scaling, effects]) > np.quantile(links[30:], 0.999)


def test_every_column_is_once_a_centre_among_its_neighbours(rng):
    neighbours = [rng.choice(200, rng.integers(1, 12), replace=False) for _ in range(200)]
    groups = cover(dict(enumerate(neighbours)), size=26)
    assert sorted(np.concatenate([centres for _, centres in groups])) == list(range(200))
    for members, centres in groups:
        assert len(members) <= 26
        assert all(set(neighbours[centre]) <= set(members) for centre in centres)
