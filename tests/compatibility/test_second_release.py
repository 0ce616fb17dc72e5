import json
from pathlib import Path

import hydra
import numpy as np
import pandas as pd
import pytest
import yaml

import tactic
from tactic.cli.main import main
from tactic.harness.parts import parts_in
from tactic.harness.store import Store

RELEASE = "second_release"
JOBS = yaml.safe_load((Path(__file__).parent / RELEASE / "jobs.yaml").read_text())
STORED = JOBS["packed"] | JOBS["loose"]
UPGRADES = {"with_details": "method.frequency_weight=0"}
"""What the changelog says to add, for the jobs whose defaults have changed."""


def run(name, *more):
    overrides = f"{STORED[name]} {UPGRADES.get(name, '')}".split()
    return main(["run", "plugins=plugin", "wandb.mode=disabled", *overrides, *more])


def test_the_output_folder_opens_whole():
    result, described = tactic.Result.load("result"), json.loads(Path("result/run.json").read_bytes())
    edges = pd.read_csv("result/edges.csv")
    assert described["format_version"] == 2 and list(result.names) == described["columns"]
    pd.testing.assert_frame_equal(result.edges[edges.columns], edges, check_dtype=False)
    pd.testing.assert_frame_equal(result.probabilities, pd.read_csv("result/probabilities.csv", index_col=0))
    assert np.array_equal(result.confounded, np.load("result/result.npz")["confounded"])
    assert (list(result.notes), list(result.warnings)) == (described["notes"], described["warnings"])
    assert "süd" in edges.levels.dropna().str.cat() and edges.stability.notna().all()


def test_the_output_folder_is_saved_again_without_loss():
    before = tactic.Result.load("result")
    assert main(["discover", "result", "--out", "result", "--threshold", str(before.threshold)]) == 0
    after = tactic.Result.load("result")
    assert after.edges.equals(before.edges) and after.probabilities.equals(before.probabilities)


def test_the_store_loads_as_it_did_even_after_packing():
    then = pd.read_csv("loaded_store.csv", index_col="key")
    then["outdated"] = then.method == "tactic_plus"  # It has a new revision, as the changelog says.
    for _ in range(2):
        tactic.load_results("store").to_csv("now.csv", index=False)
        now = pd.read_csv("now.csv", index_col="key")
        pd.testing.assert_frame_equal(now.loc[then.index, then.columns], then)
        assert Store(Path("store")).pack() == len(STORED)


def test_a_records_old_names_are_read_as_ones_that_hydra_imports():
    records = Store(Path("store")).records()
    targets = {part["_target_"] for record in records for part in parts_in(record.settings)}
    own = {target for target in targets if not target.startswith("my_parts.")}
    assert {"tactic.parts.PC", "tactic.parts.Gaps"} <= own and all(map(hydra.utils.get_class, own))


def test_the_stores_notes_still_tell_an_edited_plug_in():
    with Path("plugin/my_parts.py").open("a") as file:
        file.write("# An edit.\n")
    assert tactic.load_results("store").query("outdated").method.tolist() == ["partial", "tactic_plus"]


@pytest.mark.parametrize("name", sorted(STORED.keys() - {"own_weights"}))
def test_a_finished_job_is_still_stored(name, capsys):
    assert run(name, "--dry-run") == 0
    assert capsys.readouterr().out.startswith("stored")


def test_a_baseline_whose_gaps_were_filled_in_the_earlier_way_runs_again():
    job = "run method=spearman data=gaps data.source.d=4 data.source.n=60 wandb.mode=disabled store=filled"
    before = tactic.load_results("filled", matrices=True)
    assert before.outdated.item() and main(job.split()) == 0
    after = tactic.load_results("filled", matrices=True)
    assert after.key.equals(before.key) and not after.outdated.item()
    assert not np.array_equal(after.scores.item(), before.scores.item())


def test_a_folder_of_weights_with_its_calibration_gives_the_same_scores(monkeypatch):
    """The search dithers tied values in the order of the rows, so they are sorted as that release did."""
    monkeypatch.setattr("tactic.methods.plus.canonical._sorted_rows", lambda z: np.lexsort(z.T))

    def scores(store):
        return tactic.load_results(store, matrices=True).query("method == 'tactic_plus'").scores.item()

    assert run("own_weights", "store=again") == 0
    assert scores("again") == pytest.approx(scores("store"), abs=1e-3)
    Path("weights/calibration.json").unlink()
    assert run("own_weights", "store=uncalibrated") == 0
    assert np.abs(scores("uncalibrated") - scores("store")).max() > 0.01
