from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tactic.datasets.checks import checked_instance
from tactic.datasets.instance import Instance
from tactic.errors import InputError
from tactic.evaluation.by_source import score_by_source
from tactic.evaluation.discoveries import evaluate_discovery, hidden_causes
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.harness.application import planned_jobs
from tactic.harness.record import Record
from tactic.methods.checks import checked_call
from tactic.methods.discovery import Discovery
from tactic.tables.table import Table, Time

TRUE_LAGS = np.zeros((4, 4, 3), dtype=bool)
TRUE_LAGS[[0, 0, 1, 2, 0], [1, 1, 2, 3, 3], [1, 2, 0, 1, 1]] = True
SERIES = Instance(Table.unnamed(np.eye(4)), TRUE_LAGS.any(axis=2), lags=TRUE_LAGS)
# Two true edges have a true lag, one has a lag beyond the longest, one is missed, and 1 -> 0 is false.
GRAPH = np.array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]], dtype=bool)
LAGS = np.array([[0, 2, 0, 1], [1, 0, 0, 0], [0, 0, 0, 5], [0, 0, 0, 0]])
DELAYS = Delays(LAGS, 0.75 * (GRAPH & GRAPH.T), np.arange(96).reshape(4, 4, 6) / 100)
FOUND = Discovery(0.8 * GRAPH, GRAPH, delays=DELAYS, factors=np.array([[1, 0.5, 0, 0.25]]))


def lag_figures(found):
    metrics = evaluate_discovery(SERIES, found)
    return [metrics.get(name) for name in ("timed_edges", "true_lag_edges", "lag_accuracy")]


def test_the_lags_of_the_true_edges_found_are_counted():
    assert lag_figures(FOUND) == [3, 2, 2 / 3]
    assert lag_figures(replace(FOUND, delays=None)) == [3, 1, 1 / 3]
    assert lag_figures(replace(FOUND, graph=np.zeros_like(GRAPH))) == [0, 0, None]
    assert "timed_edges" not in evaluate_discovery(replace(SERIES, lags=None), FOUND)


def test_feedback_is_not_scored_as_an_undirected_edge():
    assert "cpdag_f1" in evaluate_discovery(SERIES, replace(FOUND, delays=None))
    assert not {"cpdag_f1", "sid"} & evaluate_discovery(SERIES, FOUND).keys()


def test_the_share_of_true_lags_is_pooled_within_a_source():
    counts = {"timed_edges": [1, 9, None], "true_lag_edges": [1, 4, None]}
    jobs = pd.DataFrame(
        {"data.name": ["a__1", "a__2", "b__1"], "method": "m", "status": "finished", **counts}
    )
    np.testing.assert_array_equal(score_by_source(jobs)["lag_accuracy"], [0.5, np.nan, 0.5])


def test_hidden_causes_are_scored_on_the_pairs_and_the_factors_together():
    true, own = np.zeros((4, 4), dtype=bool), np.zeros((4, 4))
    true[:3, :3] = true[2:, 2:] = True
    own[2, 3] = own[3, 2] = 0.9
    found = replace(FOUND, confounded=own, factors=np.array([[0.9, 0.9, 0.9, 0.1]]))
    instance = replace(SERIES, confounded=true)
    aurocs = [
        evaluate_discovery(instance, one)["confounded_auroc"]
        for one in (found, replace(found, factors=None), replace(found, confounded=None))
    ]
    assert aurocs == [1, 0.625, 0.875]
    twice = replace(found, factors=np.full((2, 4), 0.5))
    assert hidden_causes(twice)[2, 3] == pytest.approx(1 - 0.1 * 0.75**2)


@pytest.mark.parametrize("details", [False, True])
def test_a_record_gives_back_the_delays_and_factors(details):
    [job] = planned_jobs(["method=empty"])
    stored = Record.finished(replace(job, details=details), SERIES, FOUND, 1.0, {}).encode()
    record = Record.parse(stored, "")
    back, kept = record.discovery(), GRAPH | details
    assert np.array_equal(back.factors, FOUND.factors) and np.array_equal(back.delays.lags, LAGS)
    assert np.array_equal(back.delays.feedback, DELAYS.feedback)
    assert np.array_equal(back.delays.strengths, DELAYS.strengths * kept[..., None])
    assert record.true_lags == np.argwhere(TRUE_LAGS).tolist() and record.metrics["true_lag_edges"] == 2


def test_a_link_counts_its_feedback_once():
    # Of a pair's four outcomes, one edge has 0.2, the other 0.1, both together 0.3, and neither 0.4.
    delays = Delays(np.ones((2, 2), dtype=int), np.array([[0, 0.3], [0.3, 0]]), np.zeros((2, 2, 2)))
    found = replace(FOUND, scores=np.array([[0, 0.5], [0.4, 0]]), delays=delays)
    np.testing.assert_allclose(found.links, [[0, 0.6], [0.6, 0]])


def returning(found):
    return checked_call(lambda *arguments: found, SERIES.table, Knowledge.none(4), None)


def test_a_plug_in_may_return_plain_lists():
    delays = Delays((1.0 * LAGS).tolist(), DELAYS.feedback.tolist(), DELAYS.strengths.tolist())
    assert lag_figures(returning(replace(FOUND, delays=delays, factors=[[1, 0, 1, 1]]))) == [3, 2, 2 / 3]
    table = replace(SERIES.table, subjects=[1, 1, 0, 0], time=Time([0, 2, 0, 1]))
    given = replace(SERIES, table=table, lags=(1 * TRUE_LAGS).tolist(), factors=[[1, 1, 1, 0]])
    instance = checked_instance(lambda rng: given, None)
    assert instance.lags.dtype == instance.factors.dtype == bool
    assert instance.table.select_rows(np.array([1, 2])).time.of_row.tolist() == [2, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"factors": np.ones(4)}, r"factors of shape \(4,\)"),
        ({"factors": np.full((1, 4), 2)}, r"not in \[0, 1\]"),
        ({"delays": LAGS}, "a ndarray as the delays"),
        ({"delays": replace(DELAYS, lags=LAGS + 1)}, "whole numbers from 0 to 5"),
        ({"delays": replace(DELAYS, lags=LAGS / 2)}, "whole numbers"),
        ({"delays": replace(DELAYS, feedback=0.5 * GRAPH)}, "not symmetric"),
        ({"delays": replace(DELAYS, strengths=np.zeros((4, 4)))}, "strengths by lag of shape"),
        ({"delays": replace(DELAYS, strengths=9 * DELAYS.strengths)}, "not partial correlations"),
        ({"graph": np.roll(np.eye(4), 1, axis=1), "delays": replace(DELAYS, lags=0 * LAGS)}, "a cycle"),
    ],
)
def test_a_plug_ins_faulty_delays_or_factors_are_named(change, message):
    with pytest.raises(InputError, match=message):
        returning(replace(FOUND, **change))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lags": LAGS}, r"lags of shape \(4, 4\)"),
        ({"lags": 2 * TRUE_LAGS}, "neither 0 nor 1"),
        ({"lags": ~TRUE_LAGS}, "not in the truth"),
        ({"factors": np.ones((4, 2))}, "factors of shape"),
        ({"table": replace(SERIES.table, subjects=[0, 1, 0, 1])}, "do not lie together"),
        ({"table": replace(SERIES.table, subjects=[0, 0.5, 1, 1])}, "not whole numbers"),
        ({"table": replace(SERIES.table, subjects=[0, 1])}, "subjects of shape"),
        ({"table": replace(SERIES.table, time=np.arange(4))}, "use Time"),
        ({"table": replace(SERIES.table, time=Time([0, 2, 1, 3]))}, "not in order of time"),
    ],
)
def test_a_plug_ins_faulty_series_is_named(change, message):
    with pytest.raises(InputError, match=message):
        checked_instance(lambda rng: replace(SERIES, **change), None)
