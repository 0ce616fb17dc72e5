import io
import json
from dataclasses import asdict, replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tactic import Result, discover
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs import graph_files, sheets
from tactic.outputs.findings import SAMPLE_ROWS, Findings
from tactic.outputs.result_folder import read_outputs, write_outputs
from tactic.outputs.summary import describe_edges
from tactic.reading.dagitty import parse_dagitty
from tactic.tables.table import Table, Time

LAGS = {
    ("rain", "algae"): 0,
    ("algae", "snails"): 2,
    ("snails", "oxygen"): 3,
    ("oxygen", "rain"): 4,
    ("snails", "algae"): 1,
}


def summary(findings):
    return [" ".join(line.split()) for line in describe_edges(findings).splitlines()]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("chosen_by", ["link", "edge"])
def test_every_threshold_keeps_cycles_and_obeys_knowledge(chosen_by, seed):
    rng, apart = np.random.default_rng(seed), ~np.eye(6, dtype=bool)
    required = np.triu(rng.random((6, 6)) < 0.15, 1)
    forbidden = (rng.random((6, 6)) < 0.2) & ~required
    scores = np.where(required, 1, rng.random((6, 6)) * (apart & ~forbidden))
    delays = Delays(rng.integers(1, 4, (6, 6)), scores * scores.T, np.zeros((6, 6, 4)))

    def graph_at(threshold):
        passed = (delays.cutoffs(scores) if chosen_by == "link" else scores) > threshold
        return passed & ~forbidden | required

    discovery = Discovery(scores, graph_at(0.5), chosen_by=chosen_by, delays=delays)
    findings = Findings.of(Table.unnamed(rng.normal(size=(30, 6))), discovery, Knowledge(required, forbidden))
    for threshold in (0.5, 0.9, 0.01, 1.0, 0.3):
        np.testing.assert_array_equal(findings.with_threshold(threshold).graph, graph_at(threshold))
    assert not findings.warnings and not findings.with_threshold(0.01).undirected.any()


def test_feedback_is_two_clear_edges_each_with_its_own_lag_and_effect(pond):
    edges = Result(pond).edges.set_index(["source", "target"])
    assert edges.lag.to_dict() == LAGS and edges.lag.dtype == int and not pond.warnings
    assert (edges.delay == 7 * edges.lag).all() and set(edges.delay_unit) == {"day"}
    assert set(edges.direction) == {"clear"}
    np.testing.assert_allclose(edges.slope, [1, 0.5, -0.7, 0.3, -0.4], atol=0.07)
    back = edges.loc["snails", "algae"]
    assert (back.link_probability, back.feedback_probability) == pytest.approx((0.95, 0.55))
    assert Result(pond).link_probabilities.loc["snails", "algae"] == pytest.approx(0.95)


def test_above_the_feedback_s_probability_only_the_likelier_direction_stays(pond):
    edges = Result(pond).with_threshold(0.6).edges.set_index(["source", "target"])
    assert ("snails", "algae") not in edges.index and edges.direction["algae", "snails"] == "unsure"


def test_both_directions_without_a_delay_are_one_undirected_edge(pond):
    delays = replace(pond.discovery.delays, lags=0 * pond.lags + np.tri(4, k=-2, dtype=int))
    findings = Findings.of(pond.sample, replace(pond.discovery, chosen_by="edge", delays=delays))
    assert [edge.pair for edge in findings.links if edge.undirected] == [(1, 2)]
    assert "1 edge without a direction" in findings.warnings[0]


def test_each_direction_of_a_feedback_has_its_own_stability(pond):
    replicates = np.stack([pond.cutoffs, np.where(pond.cutoffs > 0.6, pond.cutoffs, 0)])
    edges = {edge.pair: edge for edge in replace(pond, replicates=replicates).edges}
    assert (edges[1, 2].stability, edges[2, 1].stability, edges[2, 1].link_stability) == (1, 0.5, 1)


def test_the_summary_gives_delays_and_names_feedback(pond):
    lines = summary(pond)
    assert lines[3].startswith("algae -> snails 2 14 days 0.95") and "unsure" not in "".join(lines)
    assert lines[7] == "Feedback, in which each causes the other: algae and snails (0.55)."


def test_a_table_without_units_of_time_has_only_lags(pond, findings):
    counted = replace(pond, sample=replace(pond.sample, time=None))
    assert summary(counted)[3].startswith("algae -> snails 2 0.95")
    assert "delay" not in Result(counted).edges
    edges = pd.read_csv(io.StringIO(sheets.edges_csv(findings)))
    assert edges.columns[-1] == "lag" and edges.lag.tolist() == [0, 0, 0]


def test_every_graph_file_has_both_directions_with_their_lags(pond):
    dagitty = graph_files.to_dagitty(pond)
    for graph in (
        nx.parse_gml(graph_files.to_gml(pond)),
        nx.parse_graphml(graph_files.to_graphml(pond)),
        parse_dagitty(dagitty),
    ):
        assert {(source, target): int(lag) for source, target, lag in graph.edges(data="lag")} == LAGS
    assert dagitty.startswith("dag {") and '"snails" -> "algae" [lag=1,delay="7 days"]' in dagitty
    dot = graph_files.to_dot(pond)
    assert '"snails" -> "algae" [label="0.55 after 7 days"' in dot and dot.count("->") == 5
    assert "dashed" not in dot and "dir=none" not in dot


def test_a_saved_series_opens_whole(pond, tmp_path):
    knowledge = replace(pond.knowledge, exogenous=np.arange(4) == 0)
    pond = replace(pond, knowledge=knowledge, sample=replace(pond.sample, serial=True, max_lag=5))
    write_outputs(pond, tmp_path)
    loaded = read_outputs(tmp_path)
    for part in (lambda one: one.sample, lambda one: one.knowledge, lambda one: one.discovery.delays):
        np.testing.assert_equal(asdict(part(loaded)), asdict(part(pond)))
    assert sheets.edges_csv(loaded) == (tmp_path / "edges.csv").read_text()
    assert json.loads((tmp_path / "run.json").read_bytes())["time"] == {"step": 7, "unit": "day"}


@pytest.mark.parametrize("has_times", [False, True])
def test_a_long_series_is_explained_from_stretches_of_its_whole_length(has_times):
    n, graph = 4 * SAMPLE_ROWS, np.eye(2, k=1, dtype=bool)
    valve, flow = np.random.default_rng(0).normal(size=(2, n))
    valve[: n // 2] = 0
    flow[20:] += 2 * valve[:-20]
    time, subjects = Time(np.arange(n) % (n / 4)) if has_times else None, np.arange(n) // (n // 4)
    table = Table(np.column_stack([valve, flow]), ("valve", "flow"), time=time, subjects=subjects)
    delays = Delays(20 * graph, np.zeros((2, 2)), np.zeros((2, 2, 21)))
    findings = Findings.of(table, Discovery(1.0 * graph, graph, delays=delays))
    sample = findings.sample
    rows = (sample.subjects * n / 4 + sample.time.of_row).astype(int)
    np.testing.assert_array_equal(sample.values, table.values[rows])
    assert (sample.n, rows[0], rows[-1]) == (SAMPLE_ROWS, 0, n - 1) and (np.diff(rows) == 1).mean() > 0.98
    assert findings.edges[0].effect.slope == pytest.approx(2, abs=0.08)


def test_long_random_walks_leave_nothing_unexplained_even_if_the_method_gives_no_delays():
    walks = np.random.default_rng(0).normal(size=(2 * SAMPLE_ROWS, 4)).cumsum(axis=0)
    findings = Findings.of(Table.unnamed(walks), Discovery(np.zeros((4, 4)), np.zeros((4, 4), dtype=bool)))
    assert (np.diff(findings.sample.time.of_row) == 1).mean() > 0.98 and not findings.unexplained


def test_a_missing_edge_is_unexplained_at_its_delay(pond):
    assert not pond.unexplained
    lines = summary(pond.with_threshold(0.92))
    assert any(line.startswith("snails and oxygen 21 days later") for line in lines)


def test_no_file_of_a_panel_holds_a_subject_s_label(tmp_path):
    dose, noise = np.random.default_rng(0).normal(size=(2, 96))
    names = np.repeat([f"Patient{letter * 3}" for letter in "ABCDEFGH"], 12)
    frame = pd.DataFrame({"name": names, "dose": dose, "response": dose + noise})
    discover(frame, subject="name", method="spearman").save(tmp_path)
    with np.load(tmp_path / "result.npz") as arrays:
        assert set(arrays["subjects"]) == set(range(8))
        assert all(array.dtype.kind in "bif" for array in arrays.values())
    assert not any(b"Patient" in path.read_bytes() for path in tmp_path.iterdir())
