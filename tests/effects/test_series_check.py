"""A graph over time against a series."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from tactic.effects.checks.review import Review
from tactic.effects.checks.unexplained import unexplained_dependences
from tactic.graphs.delays import Delays
from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.outputs.graph_files import to_dagitty, to_gml, to_graphml
from tactic.outputs.sheets import edges_csv
from tactic.reading.graph_file import read_graph
from tactic.tables.table import Environments, Table, Time


def carried(pushes, memory=0.0, lag=0):
    return lfilter([0] * lag + [1], [1, -memory], pushes)


def review(table, *edges, hidden=0, probabilities=None, delays=None):
    """Check edges that are (source, target), or (source, target, lag, ...)."""
    graph = np.zeros((table.d + hidden,) * 2, dtype=bool)
    for edge in edges:
        graph[edge[:2]] = True
    lags = {edge[:2]: edge[2:] for edge in edges if edge[2:]}
    scores = np.zeros((table.d, table.d)) if probabilities is None else probabilities
    return Review.of_series(table, graph, lags, scores, delays)


def named(found):
    return [(one.a, one.b, one.lag) for one in found]


@pytest.fixture
def chain():
    """Column 0 acts on column 1 at lag 8, and that on column 2 at lag 2. All share a trend and a season."""
    rng, days = np.random.default_rng(0), np.arange(700.0)
    a, b, c = rng.normal(size=(3, 700)) + days / 200 + np.sin(2 * np.pi * days / 7)
    a = carried(a, 0.7)
    b = carried(b + carried(a, lag=8), 0.5)
    table = Table.unnamed(np.column_stack([a, b, carried(c + carried(b, lag=2), 0.5)]))
    return replace(table, time=Time(days, 1, "day")).select_rows((days > 50) & (rng.random(700) < 0.95))


def test_a_true_graph_stands_with_or_without_its_lags_and_a_missing_edge_is_named_with_its_lag(chain):
    assert not review(chain, (0, 1, 8), (1, 2, 2)).rejected
    without_lags = review(chain, (0, 1), (1, 2))
    assert (without_lags.rejected, named(edge.link for edge in without_lags.edges)) == (
        False,
        [(0, 1, 8), (1, 2, 2)],
    )
    assert named(review(chain, (1, 2, 2)).violations)[0] == (0, 1, 8)
    graph = np.zeros((3, 3), dtype=bool)
    graph[1, 2] = True
    assert named(unexplained_dependences(chain, graph, lags=2 * graph))[0] == (0, 1, 8)


def test_a_wrong_lag_rejects_and_is_unseen_but_a_weaker_further_lag_only_warns(chain):
    sure = np.triu(np.ones((3, 3)), 1)
    found = review(chain, (0, 1, 3), (1, 2, 2), probabilities=sure)
    assert named(found.violations) == [(0, 1, 8)]
    assert [edge.verdict for edge in found.edges] == ["unseen", "supported"]
    a, b = np.random.default_rng(0).normal(size=(2, 600))
    found = review(
        Table.unnamed(np.column_stack([a, b + carried(a, lag=1) + 0.5 * carried(a, lag=4)])), (0, 1, 1)
    )
    assert not found.rejected
    assert "'x0' -> 'x1' at lag 4" in found.warnings[0]


def test_feedback_without_lags_is_supported_both_ways_and_makes_no_false_dependence():
    x, y, z = np.random.default_rng(0).normal(size=(3, 1000))
    for step in range(2, len(x)):
        x[step] -= 0.5 * y[step - 1]
        y[step] += x[step] + z[step - 2]
    both = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0.0]])
    delays = Delays(np.zeros((3, 3), dtype=int), both, np.zeros((3, 3, 6)))
    table = Table.unnamed(np.column_stack([x, y, z]))
    found = review(table, (0, 1), (1, 0), (2, 1), probabilities=both, delays=delays)
    assert not found.rejected
    assert [edge.verdict for edge in found.edges] == ["supported", "supported", "undecided"]


def test_a_hidden_cause_excuses_its_columns_at_every_lag():
    hidden, a, b = np.random.default_rng(0).normal(size=(3, 500))
    table = Table.unnamed(np.column_stack([hidden + a, carried(hidden, lag=3) + b]))
    assert review(table).rejected
    assert not review(table, (2, 0), (2, 1), hidden=1).rejected


def test_a_shift_that_is_passed_on_with_a_delay_is_explained():
    drug = np.repeat([0, 1], 400)
    a, b = np.random.default_rng(0).normal(size=(2, 800))
    environments = Environments(drug, ("control", "drug"), np.array([[0, 0], [1, 0]], dtype=bool))
    values = np.column_stack([a + drug, carried(a + drug, lag=2) + 0.5 * b])
    found = review(Table(values, ("a", "b"), environments=environments), (0, 1, 2))
    assert [shift.explanation for shift in found.shifts] == ["acted on", "passed on"]


@pytest.mark.parametrize("write", [edges_csv, to_gml, to_graphml, to_dagitty])
def test_the_graph_files_of_a_series_are_read_with_their_lags_and_feedback(write, chain, tmp_path):
    lags = np.array([[0, 8, 0], [1, 0, 0], [0, 0, 0]])
    graph = (lags > 0) | np.eye(3, k=1, dtype=bool)
    delays = Delays(lags, 1.0 * (graph & graph.T), np.zeros((3, 3, 9)))
    found = Discovery(1.0 * graph, graph, chosen_by="link", delays=delays)
    (tmp_path / "graph").write_text(write(Findings.of(chain, found)), encoding="utf-8")
    assert read_graph(tmp_path / "graph", chain.names).lags == {(0, 1): (8,), (1, 0): (1,), (1, 2): (0,)}
