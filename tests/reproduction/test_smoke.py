import csv
import os
import sys

import equinox as eqx
import jax
import numpy as np
import pytest

import tactic
from tactic.cli.main import main
from tactic.harness.config import build_method, compose
from tactic.harness.launchers import in_this_process
from tactic.learning.training import train
from tactic.progress import Stopwatch
from tactic.reproduction.definitions import load_experiments
from tactic.reproduction.protocol import Protocol

pytestmark = pytest.mark.usefixtures("unoptimised")


def empty_cells(folder):
    cells = [cell for path in folder.glob("*.csv") for cell in csv.DictReader(path.read_text().splitlines())]
    assert len(cells) > 500
    return [cell for cell in cells if cell.get("mean") == "" and cell["column"] != "Pooled"]


def test_everything_runs_without_the_downloads_then_with_them_and_is_reported_again(tmp_path, monkeypatch):
    store, archives = tmp_path / "store", os.environ.get("TACTIC_DATA_DIR")
    command, report = ["reproduce", "all", "scale=smoke", f"store={store}"], store / "report"
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setenv("TACTIC_DATA_DIR", str(tmp_path))
    # In this process, which keeps its compiled programs for the second round.
    monkeypatch.setattr("tactic.cli.reproduce.choose_launcher", lambda cfg, multirun: in_this_process)

    assert main(command) == 0
    for cell in empty_cells(report):
        assert any(cause in cell["note"] for cause in ("sachs.zip", "syntren_p20.zip", "scm-v0")), cell
    assert "| PC | ours, smoke |" in (text := (report / "table2.md").read_text()) and "sachs.zip" in text
    assert len(list(store.glob("trainings/*/static.safetensors"))) == 3 * 13

    if archives:
        monkeypatch.setenv("TACTIC_DATA_DIR", archives)
        assert main(command) == 0
        assert {cell["row"] for cell in empty_cells(report)} == {"AVICI (scm-v0)"}
    assert set(tactic.load_results(store).status) == {"finished", "unavailable"}

    monkeypatch.delattr("tactic.harness.sweep.execute")
    assert main(["report", "--store", str(store), "--out", str(tmp_path / "again"), "table2", "figure3"]) == 0
    files, again = (
        {path.name: path.read_bytes() for path in f.iterdir()} for f in (report, tmp_path / "again")
    )
    assert len(again) == 6 and all(again[name] == files[name] for name in set(again) - {"tables.tex"})
    tables = {f"table{number}.{suffix}" for number in range(1, 12) for suffix in ("md", "tex", "csv")}
    assert tables | {"figure2.pdf", "figure2.png", "figure3.pdf", "figure3.png"} <= set(files)


def test_the_experiments_compose_at_the_paper_scale():
    jobs = Protocol(["scale=paper"]).all_jobs(load_experiments(["table3", "table6", "table9"]))
    sizes = {(job.choices["backbone"], job.method["backbone"]["blocks"]) for job in jobs}
    assert sizes == {("avici", 16), ("sicl", 12)}


@pytest.mark.parametrize("backbone", ["avici", "sicl"])
def test_the_paper_scale_takes_a_training_step(backbone, monkeypatch):
    """At full width, on the path that long tables take. The other blocks only repeat these two."""
    monkeypatch.setattr("tactic.learning.row_transformer.KEPT_CELLS", 0)
    shortened = ["backbone.blocks=2", "train.steps=1", "train.batch=1"]
    method = build_method(compose(["method=tactic", "scale=paper", f"backbone={backbone}", *shortened]))
    rng = np.random.default_rng(0)
    shapes = eqx.filter_eval_shape(method.backbone.build, jax.random.key(0))
    start = jax.tree.map(lambda leaf: rng.normal(0, 0.1, leaf.shape).astype(np.float32), shapes)
    inputs, graphs = (
        method.backbone.encode(rng.normal(size=(1, 10, 5))),
        np.triu(rng.random((1, 5, 5)) < 0.5, 1),
    )
    trained, losses = train(method.backbone, start, inputs, graphs, method.train, rng, Stopwatch())
    assert np.isfinite(losses).all() and not np.array_equal(trained.embed.weight, start.embed.weight)
