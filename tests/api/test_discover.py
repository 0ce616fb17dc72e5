import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import tactic
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.methods.kept_columns import run_on_kept
from tactic.tables.relations.redundancy import find_redundancy
from tactic.tables.table import Table

QUICK = {"method": "notears"}


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 4)), columns=["dose", "level", "pain", "noise"])
    frame["level"] += 2 * frame["dose"]
    frame["pain"] -= 1.5 * frame["level"]
    return frame


def pairs(result):
    return set(zip(result.edges["source"], result.edges["target"], strict=True))


def test_a_frame_an_array_and_a_file_give_one_explained_graph(frame, tmp_path):
    result = tactic.discover(frame, **QUICK)
    edges = result.edges.set_index(["source", "target"]).sort_index()
    assert list(edges.index) == [("dose", "level"), ("level", "pain")]
    assert list(edges["sign"]) == ["positive", "negative"]
    np.testing.assert_allclose(edges["slope"], [2, -1.5], rtol=0.1)
    assert list(result.to_networkx()) == list(result.probabilities) == list(frame)
    assert "dose -> level" in repr(result)
    assert result.plot().axes
    frame.to_csv(tmp_path / "table.csv", index=False)
    for data in (frame.to_numpy(), tmp_path / "table.csv"):
        np.testing.assert_array_equal(tactic.discover(data, **QUICK).probabilities, result.probabilities)


@pytest.mark.parametrize("labels", [[("y", 1), ("y", 2), ("a,b", 1), ("z", 0)], [3, 1, "1", 0]])
def test_a_frame_s_own_labels_name_its_columns(labels, frame):
    frame.columns = pd.Index(labels)
    knowledge = {"required": [labels[2:0:-1]], "tiers": [[labels[0]], labels[1:3]]}
    for choice in ({"exclude": labels[3]}, {"exclude": labels[3:]}, {"columns": labels[:3]}):
        result = tactic.discover(frame, knowledge=knowledge, **choice, **QUICK)
        graph = result.with_threshold(1).to_networkx(original_labels=True)
        assert list(graph) == labels[:3]
        assert list(graph.edges) == [(labels[2], labels[1])]


def test_the_caller_s_frame_and_the_result_stay_as_they_are(frame, caplog):
    frame = frame.assign(
        id=range(200), smoker=["yes", "no", "no", None, "yes"] * 40, code=-999.0 * (frame["noise"] > 2)
    )
    frame.loc[:50, "dose"] = np.nan
    before = frame.copy(deep=True)
    result = tactic.discover(frame, missing="impute", missing_values=-999, **QUICK)
    pd.testing.assert_frame_equal(frame, before)
    assert "Left out 'id'" in caplog.text
    probabilities = result.probabilities
    probabilities.iloc[:] = 7
    assert result.probabilities.max(axis=None) <= 1


@pytest.mark.parametrize("method", ["notears", "pc"])
def test_constant_duplicate_and_collinear_columns_are_named_and_isolated(method, frame):
    wider = frame.assign(
        fixed=0.1, copy=frame["dose"], scaled=1 - 3 * frame["pain"], total=frame["dose"] + frame["noise"]
    )
    result = tactic.discover(wider, method=method)
    assert [warning.partition(", so")[0] for warning in result.warnings[:4]] == [
        "'fixed' is constant",
        "'copy' duplicates 'dose'",
        "'scaled' is collinear with 'pain'",
        "'total' is the sum of 'dose', 'noise'",
    ]
    assert pairs(result) ^ pairs(tactic.discover(frame, method=method)) == {
        ("dose", "total"),
        ("noise", "total"),
    }
    assert {"fixed", "copy", "scaled"} <= set(nx.isolates(result.to_networkx()))


def test_the_indicators_of_one_category_get_no_edges_among_themselves(frame):
    frame["site"] = np.random.default_rng(1).choice(list("abc"), 200, p=[0.1, 0.45, 0.45])
    frame["noise"] += 4 * (frame["site"] == "b")
    result = tactic.discover(pd.get_dummies(frame, drop_first=True), method="spearman", threshold=0.3)
    assert result.threshold == 0.3
    assert ("site_b", "noise") in pairs(result)
    assert result.link_probabilities.loc["site_b", "site_c"] == 0
    assert any("'site_b', 'site_c' code one category" in note for note in result.notes)


def test_reruns_see_no_row_twice_and_keep_the_order(frame, monkeypatch):
    seen = []

    def spy(method, table, knowledge, rng):
        seen.append(table)
        return Discovery(np.zeros((4, 4)), np.zeros((4, 4), dtype=bool))

    monkeypatch.setattr("tactic.methods.kept_columns.run_method", spy)
    frame = frame.sort_values("dose").assign(arm=["a", "b"] * 100)
    tactic.discover(frame, method="empty", bootstrap=2, environment="arm")
    assert [(table.n, len(table.environments.of_row)) for table in seen] == [
        (200, 200),
        (126, 126),
        (126, 126),
    ]
    assert all((np.diff(table.values[:, 0]) > 0).all() for table in seen)


def test_what_a_method_finds_is_put_back_in_the_right_columns(frame):
    table = Table.unnamed(frame.assign(dose=1.0).to_numpy())
    forbidden = np.zeros((4, 4), dtype=bool)
    forbidden[2, 3] = True

    def method(table, knowledge, rng):
        scores = knowledge.forbidden * 0.75
        return Discovery(scores, scores > 0, stages={"seed": scores}, generated=table.values)

    knowledge = Knowledge(np.zeros_like(forbidden), forbidden)
    found = run_on_kept(method, table, knowledge, find_redundancy(table, knowledge).kept, None)
    for matrix in (found.scores > 0, found.graph, found.stages["seed"] > 0):
        np.testing.assert_array_equal(matrix, forbidden)
    np.testing.assert_array_equal(found.generated, frame.assign(dose=np.nan))


def test_knowledge_is_obeyed_at_every_threshold(frame):
    knowledge = {
        "required": [["noise", "copy"]],
        "forbidden": [["level", "pain"]],
        "tiers": [["level"], ["copy"]],
    }
    result = tactic.discover(frame.assign(copy=frame["dose"]), knowledge=knowledge, **QUICK)
    probabilities = result.probabilities
    assert probabilities.loc["noise", "copy"] == 1
    assert (
        probabilities.loc["level", "pain"]
        == probabilities.loc["copy", "level"]
        == probabilities.loc["copy", "noise"]
        == 0
    )
    for threshold in (0.01, 0.5, 1):
        graph = result.with_threshold(threshold).to_networkx()
        assert nx.is_directed_acyclic_graph(graph)
        assert graph.has_edge("noise", "copy")
        assert not graph.has_edge("level", "pain")


def test_bootstrap_adds_stability_and_changes_nothing_else(frame):
    frame["rare"] = [1] + [0] * 199
    plain, resampled = tactic.discover(frame, **QUICK), tactic.discover(frame, bootstrap=6, **QUICK)
    pd.testing.assert_frame_equal(resampled.edges[plain.edges.columns], plain.edges)
    assert (resampled.edges["stability"] == 1).all()
    unstable = tactic.discover(frame, bootstrap=6, method="random")
    assert unstable.edges["stability"].mean() < 0.7
    pd.testing.assert_frame_equal(tactic.discover(frame, bootstrap=6, method="random").edges, unstable.edges)


def test_a_setting_without_effect_is_pointed_out(frame):
    (warning,) = tactic.discover(
        frame, method="empty", overrides=["refine.chains=8", "data=sachs", "seed=2"]
    ).warnings
    assert ": refine.chains=8 data=sachs" in warning


def test_a_saved_result_reloads_and_takes_another_threshold(frame, tmp_path):
    (tmp_path / "truth.csv").write_text("source,target\ndose,level\nlevel,pain\n")
    result = tactic.discover(frame, truth=tmp_path / "truth.csv", method="spearman", bootstrap=3)
    result.save(tmp_path / "out")
    loaded = tactic.Result.load(tmp_path / "out")
    assert (loaded.names, loaded.notes, loaded.metrics) == (result.names, result.notes, result.metrics)
    pd.testing.assert_frame_equal(loaded.with_threshold(0.02).edges, result.with_threshold(0.02).edges)
    assert pairs(loaded.with_threshold(0.02)) > pairs(loaded) > pairs(loaded.with_threshold(1))
    assert loaded.with_threshold(1).metrics["shd"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"method": "magic"}, "no option 'magic'"),
        ({"efort": "fast"}, "unknown setting 'efort'"),
        ({"missing": "guess"}, "missing must be one of"),
        ({"bootstrap": -1}, "bootstrap must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"overrides": ["store=here"]}, "setting of `tactic run`"),
        ({"truth": np.eye(4)}, "truth must be the path"),
        ({"knowledge": ["dose"]}, "knowledge must have"),
        ({"columns": ["dose", "fixed"]}, "two columns that vary.*'fixed' is constant"),
        ({"knowledge": {"required": [["fixed", "dose"]]}}, "'fixed' is constant, so it cannot have the edge"),
        ({"method": "ges", "knowledge": {"forbidden": [["pain", "dose"]]}}, "knowledge"),
    ],
)
def test_a_bad_request_is_refused_by_cause(arguments, cause, frame):
    with pytest.raises(tactic.InputError, match=cause):
        tactic.discover(frame.assign(fixed=1), **QUICK | arguments)


def test_importing_the_package_imports_nothing_heavy_and_offers_the_api():
    subprocess.run(
        [sys.executable, "-c", "import sys, tactic; assert 'numpy' not in sys.modules"], check=True
    )
    assert all(callable(getattr(tactic, name)) for name in tactic.__all__)
    assert not hasattr(tactic, "nothing")
