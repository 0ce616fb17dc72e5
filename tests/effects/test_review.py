"""A user's graph against a table: violations, verdicts and shifts."""

from dataclasses import replace

import numpy as np
import pytest

from tactic.effects.checks.review import Review
from tactic.tables.table import Environments, Table


def review(table, *edges, hidden=0, probabilities=None):
    graph = np.zeros((table.d + hidden,) * 2, dtype=bool)
    for edge in edges:
        graph[edge] = True
    return Review.of(table, graph, np.zeros((table.d, table.d)) if probabilities is None else probabilities)


def test_a_long_table_does_not_reject_a_graph_for_a_trifle():
    a, b, c = np.random.default_rng(0).normal(size=(3, 20_000))
    found = review(Table.unnamed(np.column_stack([a, a + b, a + b + 0.08 * a + c])), (0, 1), (1, 2))
    assert (found.rejected, found.trifles) == (False, 1)


def test_a_hidden_cause_in_the_graph_excuses_only_what_it_explains():
    hidden, a, b, c = np.random.default_rng(0).normal(size=(4, 600))
    table = Table.unnamed(np.column_stack([hidden + a, hidden + b, hidden + b + c]))
    assert [(one.a, one.b) for one in review(table, (1, 2)).violations] == [(0, 1)]
    excused = review(table, (1, 2), (3, 0), (3, 1), hidden=1)
    assert (excused.rejected, excused.implications.pairs) == (False, 1)
    table.values[:, 2] += table.values[:, 0]
    assert [
        (one.a, one.b, one.given) for one in review(table, (1, 2), (3, 0), (3, 1), hidden=1).violations
    ] == [(0, 2, (1,))]


def test_among_too_many_pairs_to_test_a_missing_edge_is_still_named():
    values = np.random.default_rng(0).normal(size=(300, 40))
    values[:, 31] += values[:, 7]
    found = review(Table.unnamed(values))
    assert found.implications.pairs == 780 > len(found.implications.tests)
    assert [(one.a, one.b) for one in found.violations] == [(7, 31)]


def test_each_verdict():
    values = np.random.default_rng(0).normal(size=(300, 5))
    values[:, 1:4] += values[:, :1]
    probabilities = np.zeros((5, 5))
    probabilities[0, 1:4], probabilities[1:4, 0] = [0.95, 0.02, 0.5], [0.05, 0.98, 0.5]
    found = review(Table.unnamed(values), (0, 1), (0, 2), (0, 3), (0, 4), probabilities=probabilities)
    assert [edge.verdict for edge in found.edges] == ["supported", "reversed", "undecided", "unseen"]


@pytest.fixture
def experiment():
    """A drug lowers column 0, which raises column 1. Column 2 is apart."""
    drug = np.repeat([0, 1], [400, 300])
    a, b, c = np.random.default_rng(0).normal(size=(3, 700))
    targets = np.array([[0, 0, 0], [1, 0, 0]], dtype=bool)
    values = np.column_stack([a - 2 * drug, a - 2 * drug + b, c])
    return Table(values, ("a", "b", "c"), environments=Environments(drug, ("control", "drug"), targets))


def explanations(found):
    return [(shift.environment, shift.column, shift.explanation) for shift in found.shifts]


def test_an_experiment_rejects_a_reversed_edge_that_no_dependence_could(experiment):
    right, wrong = review(experiment, (0, 1)), review(experiment, (1, 0))
    assert explanations(right) == [("drug", 0, "acted on"), ("drug", 1, "passed on")]
    assert right.shifts[0].difference == pytest.approx(-2, abs=0.3)
    assert explanations(wrong) == [("drug", 0, "acted on"), ("drug", 1, "unexplained")]
    assert (right.rejected, wrong.rejected, wrong.violations) == (False, True, [])


def test_without_known_targets_a_direct_shift_is_listed_but_rejects_nothing(experiment):
    found = review(replace(experiment, environments=replace(experiment.environments, targets=None)), (0, 1))
    assert explanations(found) == [("drug", 0, "direct"), ("drug", 1, "passed on")]
    assert not found.rejected
