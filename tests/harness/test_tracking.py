import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import tactic
from tactic.harness.application import planned_jobs

BLOCK, HEADER = 32768, 7


def messages(path):
    """The protocol buffers in a .wandb file, which is a LevelDB log after a header."""
    from wandb.proto.wandb_internal_pb2 import Record

    content, position, pieces = path.read_bytes(), HEADER, b""
    while position + HEADER <= len(content):
        if -position % BLOCK in range(1, HEADER):
            position += -position % BLOCK
        _, size, kind = struct.unpack_from("<IHB", content, position)
        pieces += content[position + HEADER : position + HEADER + size]
        position += HEADER + size
        if kind in (1, 4):
            yield Record.FromString(pieces)
            pieces = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def offline_runs():
    runs = []
    for path in Path("store/wandb").glob("offline-run-*/*.wandb"):
        log = list(messages(path))
        opening = next(message.run for message in log if message.HasField("run"))
        runs.append(
            {
                "id": opening.run_id,
                "sweep": opening.sweep_id,
                "group": opening.run_group,
                "config": values(opening.config.update),
                "summary": values(item for message in log for item in message.summary.update),
                "history": [values(message.history.item) for message in log if message.HasField("history")],
                "exit_code": next(message.exit.exit_code for message in log if message.HasField("exit")),
            }
        )
    return runs


def test_each_job_is_one_run_with_its_config_metrics_and_traces(run):
    assert run("-m", "seed=0,1", "+method.action=answer,raise", "wandb.mode=offline", "study=mine") == 1
    assert run("-m", "seed=0,1", "+method.action=answer", "wandb.mode=offline", "study=mine") == 0
    frame, runs = tactic.load_results("store").set_index("key"), offline_runs()
    assert sorted(logged["config"]["key"] for logged in runs) == sorted(frame.index) and len(runs) == 4
    for logged in runs:
        row, summary = frame.loc[logged["config"]["key"]], logged["summary"]
        assert (logged["group"], logged["config"]["seed"], summary["status"]) == (
            "mine",
            row.seed,
            row.status,
        )
        if row.status == "failed":
            assert logged["exit_code"] == 1 and "told to" in summary["cause"]
            continue
        assert logged["exit_code"] == 0
        assert all(summary[name] == row[name] for name in ("auroc", "shd", "stage.seed.auroc"))
        losses = [step["loss"] for step in logged["history"] if "loss" in step]
        assert losses == pytest.approx([1 - step / 10 for step in range(11)])
        assert max(step.get("score/chain1", 0) for step in logged["history"]) == 1999


def test_a_wandb_failure_loses_nothing_and_is_made_good_next_time(run, journal, monkeypatch, capsys):
    def refuse(**_):
        raise OSError("no space for W&B")

    monkeypatch.setattr("wandb.init", refuse)
    assert run("wandb.mode=offline") == 0
    assert "no space for W&B" in capsys.readouterr().err
    assert tactic.load_results("store").status.tolist() == ["finished"] and not offline_runs()
    assert run("-m", "wandb.mode=offline") == 0
    assert len(offline_runs()) == len(journal()) == 1


def test_a_folder_that_wandb_cannot_use_loses_nothing(run, capsys):
    Path("store").mkdir()
    Path("store/wandb").write_text("in the way")
    assert run("wandb.mode=offline") == 0 and "no W&B run" in capsys.readouterr().err
    assert len(tactic.load_results("store")) == 1


def test_disabled_leaves_no_trace(run, monkeypatch):
    assert run() == 0
    monkeypatch.setenv("WANDB_MODE", "disabled")
    assert run("seed=1", "wandb.mode=offline") == 0
    assert not Path("store/wandb").exists()


def test_an_agent_gets_its_one_run_and_each_job_of_a_sweep_has_its_own(toy):
    """As `wandb agent` starts a command. The second finds its job stored, and must still report."""
    commands = {"first": ["-m", "seed=0,1"], "second": ["--seed=1", "--timeout=None"]}
    for run_id, arguments in commands.items():
        code = f"from tactic.cli.main import main; exit(main({['run', *toy[:2], *arguments]}))"
        agent = {"WANDB_SWEEP_ID": "tuning", "WANDB_RUN_ID": run_id, "WANDB_MODE": "offline"}
        subprocess.run([sys.executable, "-c", code], env=os.environ | agent, check=True)
    auroc, runs = tactic.load_results("store").set_index("seed").auroc, {r["id"]: r for r in offline_runs()}
    assert sorted(logged["sweep"] for logged in runs.values()) == ["", "", "tuning", "tuning"]
    assert runs["first"]["summary"]["auroc"] == pytest.approx(auroc.mean())
    assert runs["second"]["summary"]["auroc"] == auroc[1]


def test_only_an_agent_changes_the_default_to_uploading(monkeypatch):
    def mode(*overrides):
        return planned_jobs(["method=empty", *overrides])[0].tracking.mode

    monkeypatch.delenv("WANDB_MODE")
    assert mode() == "offline"
    monkeypatch.setenv("WANDB_SWEEP_ID", "tuning")
    assert (mode(), mode("wandb.mode=offline")) == ("online", "offline")
