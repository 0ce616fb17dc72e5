"""The sections of benchmark.py that time whole commands, from process start to files written."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from tactic.cores import usable_cores
from tactic.datasets.streams import instance_rng
from tactic.harness.config import build_data, compose

TACTIC = str(Path(sys.executable).with_name("tactic"))
WIDTHS = (5, 10, 20, 30, 50, 100)
JOB = "method=tactic_plus effort.until=search split=validation wandb.mode=disabled"
SWEEP = f"{JOB} graph=er,sf seed=range(50)"


def command(arguments: list[str], cache: Path, cores: int | None = None) -> dict[str, float]:
    """Wall seconds and peak memory of one process, with all compiled code kept in `cache`.

    Linux counts the memory of this process as a floor under that of its child.
    """
    environment = os.environ | {"TACTIC_CACHE_DIR": str(cache), "NUMBA_CACHE_DIR": str(cache / "numba")}
    chosen = usable_cores()[:cores]
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        bound = ["taskset", "--cpu-list", ",".join(map(str, chosen)), TACTIC, *arguments]
        process = subprocess.Popen(bound, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"tactic {' '.join(arguments)} failed:\n{log.read().decode()}")
    return {"seconds": time.perf_counter() - start, "gigabytes": usage.ru_maxrss * 1024 / 1e9}


def discover(folder: Path, d: int, n: int, *overrides: str, repeats: int = 1) -> dict[str, Any]:
    """The median run on a validation instance of RFF_G: two edges a node, or the paper's three at d=10."""
    data = build_data(compose([f"data.d={d}", f"data.n={n}", f"graph.edges_per_node={3 if d == 10 else 2}"]))
    instance, table, truth = data(instance_rng("validation", 0)), folder / "table.csv", folder / "truth.csv"
    names = instance.table.names
    np.savetxt(table, instance.table.values, "%.6g", ",", header=",".join(names), comments="")
    truth.write_text(
        "source,target\n" + "".join(f"{names[i]},{names[j]}\n" for i, j in np.argwhere(instance.truth))
    )
    runs = []
    for _ in range(repeats):
        out = Path(tempfile.mkdtemp(dir=folder)) / "out"
        arguments = ["discover", str(table), "--out", str(out), "--truth", str(truth), *overrides]
        cost = command(arguments, folder / "cache")
        run = json.loads((out / "run.json").read_text())
        runs.append(cost | {"d": d, "n": n, "auroc": run["metrics"]["auroc"], "stages": run["seconds"]})
    return sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]


def discoveries() -> dict[str, Any]:
    """A size's first run compiles for that number of columns; its later runs are warm."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures: dict[str, Any] = {"first_run": discover(folder, 10, 200)}
        figures["help_seconds"] = median(command(["--help"], folder)["seconds"] for _ in range(5))
        figures["by_width"] = [
            {
                "first": discover(folder, d, 200) if d != 10 else figures["first_run"],
                "default": discover(folder, d, 200, repeats=3 if d == 10 else 1),
                "fast": discover(folder, d, 200, "effort=fast", repeats=3 if d == 10 else 1),
            }
            for d in WIDTHS
        ]
        figures["wide"] = discover(folder, 100, 1000)
        figures["by_length"] = [discover(folder, 20, n) for n in (1000, 10_000, 100_000)]
    return figures


def sweeps() -> dict[str, Any]:
    """One sweep on one worker and on two, each worker with one core, after a job that fills the cache."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command(["run", *JOB.split(), f"store={folder / 'warm'}"], folder / "cache", 1)
        seconds = {}
        for workers in (1, 2):
            launcher = [
                "hydra/launcher=joblib",
                f"hydra.launcher.n_jobs={workers}",
                f"store={folder / str(workers)}",
            ]
            seconds[workers] = command(["run", "-m", *SWEEP.split(), *launcher], folder / "cache", workers)[
                "seconds"
            ]
    return {
        "sweep": SWEEP,
        "one_worker": seconds[1],
        "two_workers": seconds[2],
        "speedup": seconds[1] / seconds[2],
    }
