import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tactic.cli.main import main


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100, 3)), columns=["a", "=b", "c"]).assign(id=range(100), ward=7)
    frame["=b"] += 2 * frame["a"]
    frame.loc[0, "c"] = -999
    frame.to_csv("my table (1).csv", index=False, sep=";", decimal=",")


def discover(*arguments):
    return main(["discover", *arguments])


def test_the_design_s_files_are_written_and_the_reading_is_told(tmp_path, capsys):
    (tmp_path / "truth.csv").write_text("source,target\na,=b\n")
    options = ["--exclude", "ward", "--missing-values", "-999", "--truth", "truth.csv"]
    assert discover("my table (1).csv", "method=notears", "--out", "out", *options, "seed=3") == 0
    out, err = capsys.readouterr()
    assert "Read 100 rows and 3 columns" in out
    assert "a -> =b" in out
    assert "warning: Left out 'id'" in err
    assert pd.read_csv("out/probabilities.csv", index_col=0).loc["a", "'=b"] > 0.5
    assert pd.read_csv("out/edges.csv")[["source", "target"]].to_numpy().tolist() == [["a", "'=b"]]
    assert (tmp_path / "out/graph.png").read_bytes().startswith(b"\x89PNG")
    record = json.loads((tmp_path / "out/run.json").read_bytes())
    assert (record["format_version"], record["config"]["seed"], record["metrics"]["shd"]) == (4, 3, 0)
    assert record["versions"]["numpy"] == np.__version__
    assert record["device"]
    assert len(record["warnings"]) == 2


def test_a_saved_result_takes_another_threshold_in_place():
    assert discover("my table (1).csv", "--out", "out", "method=spearman", "--threshold", "1") == 0
    assert pd.read_csv("out/edges.csv").empty
    assert discover("out", "--out", "out", "--threshold", "0.5") == 0
    assert not pd.read_csv("out/edges.csv").empty
    assert discover("out", "--out", "out", "seed=1") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv does not exist"),
        (["my table (1).csv", "--bogus"], "unrecognized arguments: --bogus"),
        (["my table (1).csv", "--columns", "a", "c"], "'c' is not a setting=value"),
        (["my table (1).csv", "--header", "top"], "--header takes a row number"),
        (["my table (1).csv", "--threshold", "50"], "threshold must be"),
        (["my table (1).csv", "--knowledge", "absent.yaml"], "absent.yaml does not exist"),
        (["my table (1).csv", "missing=error", "--missing-values=-999"], "('c' 1)"),
    ],
)
def test_bad_input_is_one_line_and_leaves_no_folder(arguments, cause, tmp_path, capsys):
    assert discover(*arguments, "--out", "out", "method=empty") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["my table (1).csv"]


def test_a_foreign_file_is_noticed_before_the_table_is_read(tmp_path, capsys):
    (tmp_path / "edges.csv").write_text("mine")
    assert discover("absent.csv", "--out", ".") == 2
    assert "edges.csv, which TACTIC did not write" in capsys.readouterr().err


def test_the_command_does_without_the_slowest_imports():
    script = (
        "import sys; from tactic.cli.main import main;"
        "assert main(['discover', 'my table (1).csv', '--out', 'out', 'method=random']) == 0;"
        "assert not {'matplotlib.pyplot', 'scipy.stats', 'sklearn', 'jax'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
