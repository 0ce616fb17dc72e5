import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import tactic
from tactic.cli.main import main

RELEASE = "first_release"
JOBS = yaml.safe_load((Path(__file__).parent / RELEASE / "jobs.yaml").read_text())
STORED = JOBS["packed"] | JOBS["loose"]
UPGRADES = {
    "sicl": "backbone.blocks=4 backbone.pair_width=8 backbone.pair_hidden=16 backbone.rows=64 "
    "backbone.pooling=max"
}
"""What the changelog says to add, for the jobs whose defaults have changed."""
RUN = "run hydra.searchpath=[file://plugin/conf] wandb.mode=disabled data.d=4 data.n=60"


def run(overrides):
    return main(f"{RUN} {overrides}".split())


def test_the_output_folder_opens_whole():
    result, described = tactic.Result.load("result"), json.loads(Path("result/run.json").read_bytes())
    edges, probabilities = (
        pd.read_csv("result/edges.csv"),
        pd.read_csv("result/probabilities.csv", index_col=0),
    )
    assert "stability" in edges and list(result.names) == described["columns"]
    pd.testing.assert_frame_equal(result.edges[edges.columns], edges, check_dtype=False)
    pd.testing.assert_frame_equal(result.probabilities, probabilities)
    assert (list(result.notes), list(result.warnings)) == (described["notes"], described["warnings"])
    assert result.threshold == described["threshold"]
    assert {name: result.metrics[name] for name in described["metrics"]} == pytest.approx(
        described["metrics"]
    )
    assert result.confounded is None and result.edges.levels.iloc[-1].endswith("at yes")
    strictest = result.with_threshold(1).edges
    assert strictest[["source", "target"]].to_numpy().tolist() == [["rain", "soil"]]  # The required edge.


def test_the_output_folder_takes_another_threshold_in_place():
    before = json.loads(Path("result/run.json").read_bytes())
    assert main(["discover", "result", "--out", "result", "--threshold", "0.8"]) == 0
    after = json.loads(Path("result/run.json").read_bytes())
    assert (
        after["threshold"] == 0.8
        and set(before["files"]) <= set(after["files"])
        and set(before) <= set(after)
    )
    for key in ("config", "versions", "seconds", "diagnostics", "method_threshold", "source", "rows"):
        assert after[key] == before[key], key


def test_the_store_loads_as_it_did():
    then = pd.read_csv("loaded_store.csv", index_col="key").drop(columns="outdated")
    tactic.load_results("store").to_csv("now.csv", index=False)
    assert set(then.status) == {"finished", "failed", "unavailable"}
    pd.testing.assert_frame_equal(pd.read_csv("now.csv", index_col="key").loc[then.index, then.columns], then)
    finished = tactic.load_results("store", matrices=True).query("status == 'finished'")
    assert {job[name].shape for _, job in finished.iterrows() for name in ("scores", "chosen", "truth")} == {
        (4, 4)
    }


@pytest.mark.parametrize("name", STORED)
def test_a_finished_job_is_still_stored(name, capsys):
    assert run(f"{STORED[name]} {UPGRADES.get(name, '')} --dry-run") == 0
    state, key, *_ = capsys.readouterr().out.split()
    assert state == "stored" and not tactic.load_results("store").set_index("key").outdated[key]


@pytest.mark.parametrize(
    "job",
    [*(STORED[name] for name in ("avici", "sicl", "pair", "old_targets")), JOBS["plugged_in"]["method"]],
)
def test_checkpoints_plug_ins_and_old_targets_give_the_same_scores(job, unoptimised):
    assert run(f"{job} store=again") == 0
    [now] = tactic.load_results("again", matrices=True).itertuples()
    old = tactic.load_results("store", matrices=True).query("status == 'finished' and method == @now.method")
    [then] = (old[old.backbone == now.backbone] if now.method == "pretrained" else old).itertuples()
    assert np.array_equal(now.truth, then.truth) and now.scores == pytest.approx(then.scores, abs=1e-3)


def test_a_plugged_in_alignment_and_data_set_run_and_a_failed_job_is_tried_again(unoptimised):
    assert run(f"{JOBS['plugged_in']['alignment']} store=again") == 0
    assert main([*RUN.split()[:3], "data=chain", "method=correlation", "store=again"]) == 0
    assert set(tactic.load_results("again").d) == {3, 4}
    assert run(JOBS["failed"]["broken"]) == 1


# What e46e46c answers off the diagonal with the fixture's weights, by the last stage that runs.
ANSWERS = {
    "prior": "0.1904 0.2556 0.2121 0.2505 0.2375 0.2047 0.1895 0.2087 0.2370 0.2198 0.2313 0.2007",
    "search": "0.1829 0.2231 0.1804 0.2759 0.2209 0.1601 0.1605 0.1937 0.2508 0.1798 0.2075 0.1589",
}


@pytest.mark.parametrize("stage", [*ANSWERS, "adaptation"])
def test_a_folder_of_weights_runs_every_stage(stage, unoptimised):
    small = [
        f"effort.until={stage}",
        "effort.graphs=2",
        "effort.batch=1",
        "method.adaptation.training.steps=0",
    ]
    result = tactic.discover("table.csv", overrides=["method.weights=weights", *small])
    between = result.probabilities.to_numpy()[~np.eye(4, dtype=bool)]
    expected = {name: np.array(text.split(), dtype=float) for name, text in ANSWERS.items()}
    # Without any steps the fine-tuned network is the prior, and it counts for a quarter.
    expected["adaptation"] = expected["prior"] ** 0.25 * expected["search"] ** 0.75
    np.testing.assert_allclose(between, expected[stage], rtol=0, atol=1e-3)
