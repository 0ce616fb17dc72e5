import csv
import json
import os
import re
import sys

import equinox as eqx
import jax
import numpy as np
import pytest

from tactic.cli.main import main
from tactic.harness.config import build_method, compose
from tactic.harness.running.executors import in_this_process
from tactic.progress import Stopwatch
from tactic.studies.definition_files import load_experiments
from tactic.studies.grid_jobs import GridJobs
from tactic.training.loop import train

pytestmark = pytest.mark.usefixtures("unoptimised")


EXCUSES = r"scm-v0|tigramite|development cases|A run has no (stage\.(prior|search|combined)|pooled_lag)"
"""The smoke scale runs only the first stage of TACTIC+, and this test has neither scm-v0 nor the cases."""


def empty_cells(folder):
    cells = [cell for path in folder.glob("*.csv") for cell in csv.DictReader(path.read_text().splitlines())]
    assert len(cells) > 300
    return [cell for cell in cells if cell.get("mean") == "" and cell["column"] != "Pooled"]


def test_a_table_and_a_figure_are_run_and_built(tmp_path, monkeypatch):
    monkeypatch.setattr("tactic.cli.reproduce.choose_executor", lambda cfg, is_sweep: in_this_process)
    assert main(["reproduce", "table9", "figure3", "scale=smoke", f"store={tmp_path}"]) == 0
    cells = list(csv.DictReader((tmp_path / "report/table9.csv").read_text().splitlines()))
    assert cells and all(cell["mean"] for cell in cells)
    assert (tmp_path / "report/figure3.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif("TACTIC_SLOW_TESTS" not in os.environ, reason="takes minutes: set TACTIC_SLOW_TESTS=1")
def test_everything_runs_and_is_reported_again_with_the_downloads_or_without(tmp_path, monkeypatch):
    store, has_archives = tmp_path / "store", "TACTIC_DATA_DIR" in os.environ
    settings, report = ["scale=smoke", f"store={store}"], store / "report"
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setenv("TACTIC_DATA_DIR", os.environ.get("TACTIC_DATA_DIR", str(tmp_path)))
    # In this process, where the hub is out of reach.
    monkeypatch.setattr("tactic.cli.reproduce.choose_executor", lambda cfg, is_sweep: in_this_process)

    assert main(["reproduce", "all", *settings]) == 0
    tables = {f"table{number}.{suffix}" for number in range(1, 12) for suffix in ("md", "tex", "csv")}
    figures = {f"figure{number}.{suffix}" for number in (2, 3) for suffix in ("pdf", "png")}
    assert tables | figures <= {path.name for path in report.iterdir()}
    assert len(list(store.glob("trainings/*/static.safetensors"))) == 3 * 13
    if has_archives:
        assert [cell for cell in empty_cells(report) if not re.search(EXCUSES, cell["note"])] == []

    for path in store.glob("jobs/*.json"):
        if json.loads(path.read_bytes())["choices"]["data"] in ("sachs", "syntren"):
            path.unlink()
    monkeypatch.setenv("TACTIC_DATA_DIR", str(tmp_path))
    with_downloads = ["table1", "table2", "table3", "table4", "table7"]
    with_downloads += ["claims_tactic", "claims_transfer"]
    report = tmp_path / "without"
    assert main(["reproduce", *with_downloads, *settings, f"out={report}"]) == 0
    causes = {
        re.search(r"sachs.zip|syntren_p20.zip|scm-v0|$", cell["note"])[0] for cell in empty_cells(report)
    }
    assert causes == {"sachs.zip", "syntren_p20.zip", "scm-v0"}

    monkeypatch.delattr("tactic.harness.running.sweep.execute")
    assert main(["report", "--store", str(store), "--out", str(tmp_path / "again"), "table3"]) == 0
    assert (tmp_path / "again/table3.md").read_text() == (report / "table3.md").read_text()


def test_the_experiments_compose_at_the_paper_scale():
    jobs = GridJobs(["scale=paper"]).all_jobs(load_experiments(["table3", "table6", "table9"]))
    sizes = {(job.choices["backbone"], job.method["backbone"].get("blocks")) for job in jobs}
    assert sizes == {("avici", 16), ("deep_avici", 16), ("sicl", 12)}


@pytest.mark.parametrize("backbone", ["avici", "sicl"])
def test_the_paper_scale_takes_a_training_step(backbone, monkeypatch):
    """At full width, on the path that long tables take. The other blocks only repeat these two."""
    monkeypatch.setattr("tactic.networks.avici.row_transformer.KEPT_CELLS", 0)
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
