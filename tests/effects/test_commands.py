"""`tactic effect`, `tactic check` and their Python forms, from a user's file to the folder."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tactic
from tactic.cli.main import main

DOSE = "=dose <b>$x^$"
TIERS = {"tiers": [["age", "ward"], [DOSE, "drug"], ["pressure", "grade"]]}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    age = rng.uniform(-2, 2, 400)
    dose, drug = age + rng.uniform(-2, 2, 400), age + rng.logistic(size=400) > 0
    pressure = 2 * age - dose + 3 * drug + rng.uniform(-1, 1, 400)
    return pd.DataFrame(
        {
            "age": age,
            DOSE: dose,
            "drug": np.where(drug, "yes", "no"),
            "ward": rng.choice(["east", "north", "west"], 400),
            "pressure": pressure,
            "grade": np.where(pressure + rng.normal(size=400) > 1, 20, 10),
        }
    )


@pytest.fixture(scope="module")
def result(frame):
    return tactic.discover(frame, knowledge=TIERS, effort="fast")


@pytest.fixture
def files(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("table.csv", index=False)
    Path("known.yaml").write_text(json.dumps(TIERS))


def test_the_command_writes_what_python_returns_and_keeps_names_as_text(result, files, capsys):
    effect = result.effect(DOSE, "pressure", change=(-1, 1))
    assert effect.estimate == pytest.approx(-2, abs=0.25)
    assert {"age", "ward"} <= set(effect.adjustment)
    question = ["--cause", DOSE, "--outcome", "pressure", "--change", "-1,1", "--out", "effect"]
    assert main(["effect", "table.csv", *question, "--knowledge", "known.yaml", "effort=fast"]) == 0
    assert effect.notes[0] in capsys.readouterr().out
    [row] = pd.read_csv("effect/effect.csv").itertuples()
    assert (row.estimate, row.low, row.high) == pytest.approx((effect.estimate, *effect.interval), abs=0.05)
    assert row.cause == f"'{DOSE}"
    assert list(pd.read_csv("effect/curve.csv")) == list(effect.curve)
    assert "<b>" not in Path("effect/report.html").read_text(encoding="utf-8")
    assert Path("effect/effect.pdf").read_bytes().startswith(b"%PDF")
    record = json.loads(Path("effect/run.json").read_bytes())
    assert (record["format"], record["format_version"]) == ("tactic-effect", 2)
    assert {*record["files"], "run.json"} == {path.name for path in Path("effect").iterdir()}


def test_a_saved_result_answers_too_and_is_never_overwritten(result, files, capsys):
    result.save("result")
    question = ["effect", "result", "--cause", "drug", "--outcome", "pressure", "--change", "YES,no"]
    assert main([*question, "--out", "effect"]) == 0
    assert "Your knowledge puts 'drug' before 'pressure'." in capsys.readouterr().out
    assert pd.read_csv("effect/effect.csv").estimate[0] == pytest.approx(-3, abs=0.4)
    assert main([*question, "--out", "result"]) == 2
    assert tactic.Result.load("result").names == result.names


def test_an_outcome_with_two_numbers_keeps_its_units(result, frame):
    effect = result.effect("ward", "grade", change=("east", "west"))
    means = frame.groupby("ward").grade.mean()
    assert effect.unadjusted == pytest.approx(means["west"] - means["east"])
    assert effect.change == ("east", "west")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (("drugs", "pressure"), "the cause: there is no column 'drugs'; did you mean 'drug'"),
        (("drug", "drug"), "both 'drug'"),
        (("pressure", "drug"), "puts the outcome 'drug' before the cause 'pressure'"),
        (("age", "ward"), "categories without an order"),
        (("ward", "pressure", ("east", "south")), "no level 'south'; its levels are 'east', 'north', 'west'"),
        (("age", "pressure", ("old", 1)), "'age' is a number, and 'old' is not"),
        (("age", "pressure", (1, 1.0)), "two different values"),
        (("age", "pressure", 1), "two values of the cause"),
        (("age", "pressure", None, "treated"), "needs a cause with levels"),
        (("drug", "pressure", None, "some"), "among must be all or treated"),
    ],
)
def test_a_bad_question_gets_one_clear_message(result, question, message):
    with pytest.raises(tactic.InputError, match=message):
        result.effect(*question)


def test_a_check_names_the_missing_edge_in_python_and_in_its_folder(frame, files, capsys):
    edges = [("age", DOSE), ("age", "drug"), ("age", "pressure"), ("drug", "pressure"), ("pressure", "grade")]
    assert not tactic.check(frame, [*edges, (DOSE, "pressure")], exclude="ward", effort="fast").rejected
    check = tactic.check(frame, edges, exclude="ward", effort="fast")
    assert check.rejected
    assert check.violations.loc[0, ["a", "b", "given"]].tolist() == [DOSE, "pressure", ("age", "drug")]
    assert set(zip(check.edges.source, check.edges.target, strict=True)) == set(edges)
    pd.DataFrame(edges, columns=["source", "target"]).to_csv("graph.csv", index=False)
    assert main(["check", "table.csv", "--graph", "graph.csv", "--out", "check", "effort=fast"]) == 0
    printed = capsys.readouterr()
    assert "The graph is rejected" in printed.out
    assert "no edge for 'ward'" in printed.err
    assert pd.read_csv("check/violations.csv").a[0] == f"'{DOSE}"
    assert "<b>$" not in Path("check/report.html").read_text(encoding="utf-8")
    record = json.loads(Path("check/run.json").read_bytes())
    assert (record["format"], record["format_version"], record["rejected"]) == ("tactic-check", 2, True)


def test_the_graph_files_of_a_discovery_can_be_checked(result, frame, files):
    result.save("result")
    for name in ("edges.csv", "graph.gml", "graph.graphml", "graph.dagitty"):
        edges = tactic.check(frame, f"result/{name}", method="empty").edges
        assert set(zip(edges.source, edges.target, strict=True)) == set(result.to_networkx().edges)
