"""scripts/calibrate.py, on answers whose miscalibration is known, and from cases to a loadable file."""

import importlib.util
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.special import softmax

from tactic.datasets.instance import Instance
from tactic.methods.plus.calibration import Calibration
from tactic.networks.checkpoint_header import SHIPPED
from tactic.tables.table import Table

D = 40
OFFDIAG = ~np.eye(D, dtype=bool)


@pytest.fixture
def calibrate(monkeypatch):
    spec = importlib.util.spec_from_file_location(
        "calibrate", Path(__file__).parents[2] / "scripts/calibrate.py"
    )
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "calibrate", module)
    spec.loader.exec_module(module)
    return module


def answered(calibrate, name, seed, boldness):
    """Draw a truth from some log-odds, and answer with a direction that is `boldness` times as sure."""
    rng = np.random.default_rng(seed)
    link, direction = (np.triu(rng.normal(0, 2, (D, D)), 1) for _ in range(2))
    link, direction = link + link.T, direction - direction.T

    def log_odds(sureness):
        return link - np.logaddexp(0, -sureness * direction)

    chances = softmax([log_odds(1), log_odds(1).T, np.zeros((D, D))], axis=0)
    outcome = (rng.random((D, D)) > chances.cumsum(axis=0)).sum(axis=0)
    truth = np.triu(outcome == 0, 1) | np.triu(outcome == 1, 1).T
    instance = Instance(Table.unnamed(np.eye(D)), truth, OFFDIAG)
    return calibrate.Answered(name, instance, {"prior": log_odds(boldness)[..., None]}, False)


@pytest.mark.parametrize("boldness", [0.5, 1, 3])
def test_the_fit_undoes_a_known_overconfidence_in_directions(calibrate, monkeypatch, boldness):
    monkeypatch.setattr(calibrate, "SHRINKAGE", 0)
    names = ["simulated", "a__1", "a__2", "b__1"]
    fitted = calibrate.fit(
        [answered(calibrate, name, seed, boldness) for seed, name in enumerate(names)], "prior"
    )
    assert np.exp(fitted.direction[0]) == pytest.approx(1 / boldness, rel=0.15)
    assert np.exp([fitted.likely_link[0], fitted.unlikely_link[0]]) == pytest.approx([1, 1], rel=0.15)


def test_a_case_is_scored_by_a_calibration_that_has_not_seen_its_source(calibrate):
    tables = [
        answered(calibrate, name, seed, 1) for seed, name in enumerate(["simulated", "a__1", "b__1", "b__2"])
    ]
    misleading = replace(tables[-1], instance=replace(tables[-1].instance, truth=tables[-1].instance.truth.T))
    before, after = (
        calibrate.left_out_scores(given, "prior", 0.5).set_index("data.name")["direction_bits"]
        for given in (tables, [*tables[:-1], misleading])
    )
    assert list(before.index) == ["a__1", "b__1", "b__2"]
    assert after["b__1"] == before["b__1"] and after["a__1"] != before["a__1"]


def test_the_command_writes_a_calibration_beside_the_users_weights_alone(
    calibrate, tmp_path, monkeypatch, capsys
):
    weights, rng = tmp_path / "weights", np.random.default_rng(0)
    weights.mkdir()
    for part in ("prior", "combiner"):
        shutil.copy(SHIPPED / f"{part}.safetensors", weights)
    for name in ("first__chain", "second__chain"):
        (case := tmp_path / "cases" / name).mkdir(parents=True)
        pd.DataFrame(rng.uniform(size=(80, 3)).cumsum(axis=1), columns=list("abc")).to_csv(
            case / "data.csv", index=False
        )
        (case / "truth.csv").write_text("source,target\na,b\nb,c\n")
    monkeypatch.setattr(calibrate, "SIMULATIONS", 2)
    monkeypatch.setattr(calibrate, "LEFT_OUT", tmp_path / "left_out.csv")
    with parallel_config(backend="sequential"):
        calibrate.main([str(tmp_path / "cases"), "--weights", str(weights)])
    for part in ("prior", "combiner"):
        assert Calibration.load(weights, part) not in (Calibration(), Calibration.load(SHIPPED, part))
    assert "second" in capsys.readouterr().out and not (tmp_path / "left_out.csv").exists()
