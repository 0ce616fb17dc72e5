"""The guide's commands, on files like those that it describes."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import tactic
from tactic.cli.main import main

GUIDE = (Path(__file__).parents[2] / "docs/guide.md").read_text(encoding="utf-8")


def follow(heading, own_file):
    """Run the commands under `heading`, and return the lines that the guide says they print."""
    blocks = re.findall(r"```(\w*)\n(.*?)```", GUIDE.split(f"## {heading}\n")[1].split("\n## ")[0], re.S)
    Path(own_file).write_text(dict(blocks)[Path(own_file).suffix[1:]])
    for command in (text for kind, text in blocks if not kind):
        assert main(shlex.split(command)[1:]) == 0
    return dict(blocks).get("text", "").splitlines()


@pytest.fixture(autouse=True)
def rng(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return np.random.default_rng(0)


def edges(folder):
    return set(tactic.Result.load(folder).to_networkx().edges)


def test_the_survey(rng, capsys):
    n = 400
    age, job = rng.integers(20, 80, n), rng.integers(1, 4, n)
    exercise = np.digitize(2.0 * (job == 2) + rng.normal(size=n), [0, 1.2])
    bmi = 24 + 0.08 * age - 2.5 * exercise + rng.normal(0, 1.5, n)
    health = np.digitize(-bmi + rng.normal(0, 1.5, n), [-28, -25, -23])
    survey = pd.DataFrame(
        {
            "Respondent ID": rng.permutation(n) + 1000,
            "Date": pd.date_range("2024-01-01", periods=n),
            "Region": rng.choice(["North", "South", "East"], n),
            "Job": job,
            "Age": age,
            "Smoker": rng.choice(["no", "yes", "Yes", None], n, p=[0.6, 0.3, 0.05, 0.05]),
            "Exercise": np.array(["never", "sometimes", "often"])[exercise],
            "BMI": np.where(rng.random(n) < 0.1, -99, bmi.round(1)),
            "Health": np.array(["poor", "fair", "good", "excellent"])[health],
            "Comment": [f"remark {row}" if row % 3 else None for row in range(n)],
        }
    )
    with pd.ExcelWriter("survey.xlsx") as book:
        survey.to_excel(book, index=False, startrow=2)
        book.sheets["Sheet1"]["A1"] = "Health survey 2024"
    promised = follow("A survey", "survey.yaml")
    printed = "".join(capsys.readouterr())
    assert promised
    assert [line for line in promised if line not in printed] == []
    assert edges("survey") >= {("Age", "BMI"), ("Exercise", "BMI")}
    assert edges("survey") & {("Job", "Exercise"), ("Exercise", "Job")}
    assert not {effect for _, effect in edges("survey")} & {"Age", "Region"}


def test_the_experiment(rng, capsys):
    condition = np.repeat(["control", "raf inhibitor", "mek inhibitor"], 80)
    raf, mek, erk = rng.normal(size=(3, len(condition)))
    raf -= 3 * (condition == "raf inhibitor")
    mek += np.where(condition == "mek inhibitor", -3, raf)
    assay = pd.DataFrame({"condition": condition, "raf": raf, "mek": mek, "erk": erk + mek})
    assay.round(2).to_csv("assay.csv", index=False)
    follow("An experiment", "assay.yaml")
    assert "The experiments act on 'raf', 'mek'." in capsys.readouterr().out
    assert edges("strict") == {("raf", "mek"), ("mek", "erk")}


@pytest.fixture
def jobs(rng):
    """The course adds 2,000 directly, and 1,000 through five more hours."""
    n = 600
    age = rng.integers(20, 60, n)
    before = 400 * age + rng.normal(0, 3000, n)
    trained = (16_000 - before) / 4000 + (40 - age) / 20 + rng.logistic(size=n) > 1
    hours = 33 + 5 * trained + rng.normal(0, 4, n)
    pay = 0.7 * before + 50 * age + 2000 * trained + 200 * hours + rng.normal(0, 1500, n)
    columns = {"age": age, "pay_before": before, "trained": np.where(trained, "yes", "no"), "hours": hours}
    pd.DataFrame(columns | {"pay": pay}).round().to_csv("jobs.csv", index=False)


def test_the_effect(jobs, capsys):
    promised, printed = follow("An effect", "jobs.yaml"), capsys.readouterr().out
    assert [line in printed for line in promised] == [True] * 3
    [effect] = pd.read_csv("effect/effect.csv").itertuples()
    assert effect.estimate == pytest.approx(3000, abs=600)
    assert effect.unadjusted < 0


def test_the_own_graph(jobs, capsys):
    promised, printed = follow("Your own graph", "theory.dagitty"), capsys.readouterr().out
    assert [line in printed for line in promised] == [True] * 2


def test_the_series(rng, capsys):
    gas, draught, noise = lfilter([1], [1, -0.5], rng.normal(size=(3, 500)))
    heat = lfilter([0] * 8 + [0.8], [1, -0.5], gas) - 0.5 * np.roll(draught, 1) + 0.5 * noise
    hours = pd.date_range("2024-01-01", periods=500, freq="h")
    furnace = pd.DataFrame({"time": hours, "gas": gas, "draught": draught, "heat": heat})
    furnace.round({"heat": 2}).sample(frac=0.97, random_state=0).to_csv("furnace.csv", index=False)
    promised, printed = follow("A series", "theory.csv"), capsys.readouterr().out
    assert [line in printed for line in promised] == [True] * 3
    effect = tactic.Result.load("furnace").effect("gas", "heat", change=(0, 1))
    assert effect.estimate == pytest.approx(1.6, abs=0.25)
    assert list(effect.response) == ["step", "time", "estimate", "low", "high"]
    assert pd.read_csv("response/response.csv").estimate.tolist() == pytest.approx(effect.response.estimate)
    assert pd.read_csv("check/violations.csv").loc[0, ["a", "b", "lag"]].tolist() == ["gas", "heat", 8]


def test_the_panel(rng, capsys):
    patient = np.repeat(np.arange(40), 6)
    illness = rng.normal(size=40)[patient]
    dose = 20 + 6 * illness + rng.normal(0, 3, 240)
    pressure = 160 + 15 * illness - 0.8 * dose + rng.normal(0, 3, 240)
    columns = {"patient_id": 101 + patient, "visit": np.tile(np.arange(1, 7), 40), "dose": dose}
    pd.DataFrame(columns | {"pressure": pressure}).round(1).to_csv("clinic.csv", index=False)
    [promised] = follow("A panel", "clinic.yaml")
    assert promised in capsys.readouterr().out
    [effect] = pd.read_csv("effect/effect.csv").itertuples()
    assert effect.estimate == pytest.approx(-8, abs=2)
    assert effect.unadjusted > 0
