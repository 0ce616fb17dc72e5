"""The test of conditional independence, and the dependences that a graph leaves unexplained."""

import numpy as np
import pytest
from scipy import stats

from tactic.effects.checks.independence import Tester as PairTester
from tactic.effects.checks.unexplained import unexplained_dependences
from tactic.effects.terms import Spline
from tactic.tables.table import Environments, Table


def graph_of(d, *edges):
    graph = np.zeros((d, d), dtype=bool)
    for edge in edges:
        graph[edge] = True
    return graph


def test_the_spline_spans_the_natural_cubic_splines_of_its_knots():
    from scipy.interpolate import CubicSpline

    column = np.random.default_rng(0).lognormal(size=300)
    spline = Spline.of(column, 5)
    inside = np.linspace(spline.knots[0], spline.knots[-1], 50)
    reference = CubicSpline(spline.knots, [1, -2, 0, 3, 1], bc_type="natural")(inside)
    terms = np.column_stack([np.ones(50), spline(inside)])
    assert terms @ np.linalg.lstsq(terms, reference)[0] == pytest.approx(reference, abs=1e-6)
    assert np.cov(spline(column).T, bias=True) == pytest.approx(np.eye(4), abs=1e-6)


def test_on_linear_data_the_strength_is_the_partial_correlation():
    z, a, b = np.random.default_rng(0).normal(size=(3, 3000))
    table = Table.unnamed(np.column_stack([z + a, z + 0.5 * a + b, z]))
    assert PairTester(table)(0, 1, [2]).strength == pytest.approx(stats.pearsonr(a, 0.5 * a + b)[0], abs=0.01)


def test_the_level_holds_on_curved_and_mixed_data():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(60):
        u, group = rng.normal(size=300), rng.integers(3, size=300)
        shared = np.sin(2 * u) + (group == 1) * u
        number, flag = (
            shared + rng.laplace(size=300) * (0.3 + 0.2 * abs(u)),
            shared + rng.normal(size=300) > 0,
        )
        kinds = ("continuous", "ordered", "continuous", "unordered")
        table = Table(np.column_stack([number, flag, u, group]), tuple("abcd"), kinds)
        assert PairTester(table)(0, 1, []).p_value < 0.01
        p_values.append(PairTester(table)(0, 1, [2, 3]).p_value)
    assert np.mean(np.array(p_values) < 0.05) <= 0.1


def test_a_missing_curved_edge_is_named_first_even_with_gaps_and_a_constant():
    rng = np.random.default_rng(0)
    a, b, c, d = rng.normal(size=(4, 500))
    values = np.column_stack([a, a + b, a**2 + c, d, np.ones(500)])
    values[rng.random(values.shape) < 0.1] = np.nan
    table = Table.unnamed(values)
    assert unexplained_dependences(table, graph_of(5, (0, 1), (0, 2))) == []
    strongest = unexplained_dependences(table, graph_of(5, (0, 1)))[0]
    assert (strongest.a, strongest.b, strongest.given) == (0, 2, ())
    assert unexplained_dependences(table, graph_of(5, (0, 1)), skipped=graph_of(5, (2, 0), (1, 2))) == []


def test_differences_between_batches_are_not_dependences():
    rng = np.random.default_rng(0)
    batch = rng.integers(3, size=400)
    values, empty = rng.normal(size=(400, 2)) + 2 * batch[:, None], graph_of(2)
    assert unexplained_dependences(Table.unnamed(values), empty)
    batches = Environments(batch, ("x", "y", "z"))
    assert unexplained_dependences(Table(values, ("a", "b"), environments=batches), empty) == []


def test_series_that_only_drift_are_not_dependent_but_linked_ones_are():
    walks = np.random.default_rng(0).normal(size=(500, 5)).cumsum(axis=0)
    assert unexplained_dependences(Table.unnamed(walks), graph_of(5)) == []
    walks[:, 1] += walks[:, 0]
    assert [(one.a, one.b) for one in unexplained_dependences(Table.unnamed(walks), graph_of(5))] == [(0, 1)]
