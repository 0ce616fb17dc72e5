import json
import os
from pathlib import Path

import pytest
import yaml

import tactic
from tactic.cli.main import main


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return main(["run", "wandb.mode=disabled", *line.split()])


def test_a_run_prints_its_metrics_and_writes_its_files_again_from_the_store(capsys):
    for folder in ("first", "second"):
        assert run(f"method=cam data=cancer out={folder}") == 0
    auroc = tactic.load_results("store").auroc.item()
    assert capsys.readouterr().out.count(f"{100 * auroc:.2f}") >= 2
    for folder in ("first", "second"):
        assert json.loads(Path(folder, "run.json").read_text())["metrics"]["auroc"] == pytest.approx(
            auroc, rel=1e-5
        )
    for name in ("edges.csv", "probabilities.csv", "graph.png"):
        assert Path("first", name).read_bytes() == Path("second", name).read_bytes()


@pytest.mark.skipif(not os.environ.get("TACTIC_DATA_DIR"), reason="TACTIC_DATA_DIR is not set")
def test_ges_gives_the_papers_row_on_sachs():
    assert run("data=sachs method=ges") == 0
    row = tactic.load_results("store").iloc[0]
    assert (row.true_edges, row.false_edges) == (6, 8)
    assert [int(1000 * row[name]) for name in ("auroc", "accuracy", "f1", "auprc")] == [618, 826, 363, 242]


def test_show_and_dry_run_start_nothing(capsys):
    assert run("--show method=pc method.alpha=0.2") == 0
    assert yaml.safe_load(capsys.readouterr().out)["method"]["alpha"] == 0.2
    assert not Path("store").exists()
    run("method=empty")
    capsys.readouterr()
    assert run("method=empty seed=0,1 -m --dry-run") == 0
    assert [line[:6] for line in capsys.readouterr().out.splitlines()] == ["stored", "to run"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("seed=0,1", "add -m"),
        ("-m seed=0,1 out=files", "single job"),
        ("data=sachs out=files", "TACTIC_DATA_DIR"),
        ("hydra/launcher=joblib hydra.launcher.n_jobs=0", "n_jobs"),
        ("hydra/launcher=cloud", "no option 'cloud'"),
    ],
)
def test_bad_input_exits_with_two_and_one_line(line, message, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TACTIC_DATA_DIR", str(tmp_path))
    assert run(f"method=empty {line}") == 2
    [error] = capsys.readouterr().err.splitlines()
    assert message in error and not Path("files").exists()
