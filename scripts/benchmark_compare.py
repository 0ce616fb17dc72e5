"""Time `tactic compare` on a store of 10,000 records, from process start to files written.

python scripts/benchmark_compare.py

The records are copies of one committed record of each method, with their own settings and random AUROCs.
"""

import json
import resource
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmark_commands import TACTIC, command
from make_tables import RESULTS

from tactic.files import cache_folder
from tactic.harness.application import planned_jobs
from tactic.harness.store import FINISHED, Store

SWEEP = "method=pc,ges,notears,tactic data.n=50,100,200,400,800"
SEEDS = 500


def fill(store: Path) -> None:
    """Write the 10,000 records into a new store."""
    models = {
        record.choices["method"]: record
        for record in Store(RESULTS).records()
        if record.choices["data"] == "synthetic" and record.status == "finished"
    }
    rng = np.random.default_rng(0)
    (store / FINISHED).mkdir(parents=True)
    for first in planned_jobs(["-m", *SWEEP.split()]):
        model = models[first.choices["method"]]
        for job in (replace(first, seed=seed) for seed in range(SEEDS)):
            metrics = model.metrics | {"auroc": rng.uniform(0.5, 1)}
            record = replace(model, key=job.key, choices=job.choices, settings=job.settings, metrics=metrics)
            (store / FINISHED / f"{job.key}.json").write_bytes(record.encode())


def main() -> None:
    """Print the command's time and memory as JSON."""
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "store")
        fill(store)
        arguments = ["compare", str(store), "--by", "method", "--against", "pc", "--x", "data.n"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        measured = command([TACTIC, *arguments, "--out", f"{folder}/out"], cache_folder())
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        measured["cpu_seconds"] = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(json.dumps({"records": len(list(store.glob(f"{FINISHED}/*.json"))), **measured}))


if __name__ == "__main__":
    main()
