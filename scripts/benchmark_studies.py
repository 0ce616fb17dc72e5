"""The sections of benchmark.py that time `run`, `report` and `compare`, as whole processes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmark_setup import ROOT, TACTIC, Bench, Run

from tactic.harness.application import planned_jobs
from tactic.harness.store import FINISHED, Store

RESULTS = ROOT / "results"
COMPARED = "method=pc,ges,notears,tactic data.n=50,100,200,400,800"


def job(bench: Bench) -> dict[str, Run]:
    """Time one job of the paper's method as Table 2 runs it, first with an empty cache and then warm."""
    command = [TACTIC, "run", "method=tactic", "split=validation", "store={new}"]
    if bench.small:
        command += ["backbone=avici", "scale=smoke", "data.d=3", "refine.steps=10", "refine.graphs=4"]
    cache = bench.new_path()
    return {name: bench.run(*command, cache=cache) for name in ("cold", "warm")}


def sweep(bench: Bench) -> dict[str, Run]:
    """Time one sweep of the default method as it runs by default, and with a single worker."""
    seeds = f"seed=range({2 if bench.small else 24})"
    command = [TACTIC, "run", "-m", seeds, "split=validation", "wandb.mode=disabled", "store={new}"]
    return {"default": bench.run(*command), "one_worker": bench.run(*command, "hydra.launcher.n_jobs=1")}


def report(bench: Bench) -> dict[str, Run]:
    """Time the building of every table and figure from the committed records."""
    names = ["table11"] if bench.small else []
    return {"default": bench.run(TACTIC, "report", "--store", RESULTS, "--out", "{new}", *names)}


def compare(bench: Bench) -> dict[str, Run]:
    """Time a comparison of 10,000 records, with its table and its plot."""
    store = bench.new_path()
    fill_store(store, seeds=3 if bench.small else 500)
    question = ["--by", "method", "--against", "pc", "--x", "data.n"]
    return {"default": bench.run(TACTIC, "compare", store, *question, "--out", "{new}")}


def fill_store(store: Path, seeds: int) -> None:
    """Write copies of one committed record of each method, with their own settings and random AUROCs."""
    models = {
        record.choices["method"]: record
        for record in Store(RESULTS).records()
        if record.choices["data"] == "synthetic" and record.status == "finished"
    }
    rng = np.random.default_rng(0)
    (store / FINISHED).mkdir(parents=True)
    for first in planned_jobs(["-m", *COMPARED.split()]):
        model = models[first.choices["method"]]
        for planned in (replace(first, seed=seed) for seed in range(seeds)):
            record = replace(
                model,
                key=planned.key,
                choices=planned.choices,
                settings=planned.settings,
                metrics=model.metrics | {"auroc": rng.uniform(0.5, 1)},
            )
            (store / FINISHED / f"{planned.key}.json").write_bytes(record.encode())
