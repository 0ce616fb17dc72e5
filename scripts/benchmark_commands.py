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

import tactic
from tactic.arrays import Bools
from tactic.cores import usable_cores
from tactic.datasets.instance import Instance
from tactic.datasets.streams import instance_rng
from tactic.evaluation.classification import auroc, f1
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi
from tactic.harness.config import build_data, compose
from tactic.tables.table import Table

TACTIC = str(Path(sys.executable).with_name("tactic"))
JOB = "method=tactic_plus split=validation wandb.mode=disabled"
SWEEP = f"{JOB} graph=er,sf seed=range(50)"
STARTING = "import pandas, matplotlib.figure"
FURTHER_CALLS = """
import sys, time, pandas, tactic
for path in sys.argv[1:]:
    frame, start = pandas.read_csv(path), time.perf_counter()
    tactic.discover(frame)
    print(time.perf_counter() - start)
"""


def command(arguments: list[str], cache: Path, cores: int | None = None) -> dict[str, float]:
    """Wall seconds and peak memory of one process, with our cache and Matplotlib's kept in `cache`.

    Linux counts the memory of this process as a floor under that of its child.
    """
    environment = os.environ | {"TACTIC_CACHE_DIR": str(cache), "MPLCONFIGDIR": str(cache / "matplotlib")}
    chosen = usable_cores()[:cores]
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        bound = ["taskset", "--cpu-list", ",".join(map(str, chosen)), *arguments]
        process = subprocess.Popen(bound, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{log.read().decode()}")
    return {"seconds": time.perf_counter() - start, "gigabytes": usage.ru_maxrss * 1024 / 1e9}


def simulated(d: int, n: int, overrides: str = "") -> Instance:
    """A validation instance of RFF_G: two edges a node, or the paper's three at d=10."""
    settings = overrides or f"graph.edges_per_node={3 if d == 10 else 2}"
    return build_data(compose(f"{settings} data.d={d} data.n={n}".split()))(instance_rng("validation", 0))


def with_weak_edges(n: int, d: int = 20) -> tuple[Instance, Bools]:
    """A linear table with uniform noise, and the half of its edges that weigh only 0.015 to 0.04."""
    rng = instance_rng("validation", 0)
    truth = ErdosRenyi(2)(d, rng)
    weak = truth & (rng.random((d, d)) < 0.5)
    sizes = np.where(weak, rng.uniform(0.015, 0.04, (d, d)), rng.uniform(0.4, 1, (d, d)))
    weights, values = truth * sizes * rng.choice([-1, 1], (d, d)), rng.uniform(-(3**0.5), 3**0.5, (n, d))
    for node in topological_order(truth):
        values[:, node] += values @ weights[:, node]
    return Instance(Table.unnamed(values), truth), weak


def write_table(instance: Instance, path: Path) -> str:
    np.savetxt(path, instance.table.values, "%.6g", ",", header=",".join(instance.table.names), comments="")
    return str(path)


def discover(
    folder: Path, instance: Instance, *overrides: str, repeats: int = 1, weak: Bools | None = None
) -> dict[str, Any]:
    """The median run, with its accuracy."""
    table, runs = write_table(instance, folder / "table.csv"), []
    for _ in range(repeats):
        out = Path(tempfile.mkdtemp(dir=folder)) / "out"
        runs.append(command([TACTIC, "discover", table, "--out", str(out), *overrides], folder / "cache"))
    result, truth = tactic.Result.load(out), instance.truth
    scores, graph = result.probabilities.to_numpy(), np.zeros_like(truth)
    for edge in result.to_networkx().edges:
        graph[tuple(map(result.names.index, edge))] = True
    links, offdiag = graph | graph.T, ~np.eye(len(truth), dtype=bool)
    figures = {
        "d": instance.table.d,
        "n": instance.table.n,
        "stages": json.loads((out / "run.json").read_text())["seconds"],
        "false_links": int((links & ~truth & ~truth.T).sum() // 2),
    }
    if truth.any():
        figures |= {"auroc": auroc(scores[offdiag], truth[offdiag]), "f1": f1(graph, truth)}
    if weak is not None:
        figures |= {"weak_edges": int(weak.sum()), "weak_links_found": int(links[weak].sum())}
    return sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2] | figures


def further_calls(folder: Path, widths: tuple[int, ...] = (10, 5, 12, 16, 20)) -> dict[int, float]:
    """The seconds of `tactic.discover` at each width but the first, all in one process."""
    paths = [write_table(simulated(d, 200), folder / f"{d}.csv") for d in widths]
    output = subprocess.run([sys.executable, "-c", FURTHER_CALLS, *paths], capture_output=True, check=True)
    return dict(list(zip(widths, map(float, output.stdout.split()), strict=True))[1:])


def discoveries() -> dict[str, Any]:
    """`S` is the time that Python takes to start with pandas and Matplotlib, around the small runs."""
    with tempfile.TemporaryDirectory() as name:
        folder, small = Path(name), simulated(10, 200)

        def starting() -> list[float]:
            return [command([sys.executable, "-c", STARTING], folder / "cache")["seconds"] for _ in range(3)]

        figures: dict[str, Any] = {"first_run": discover(folder, small)}
        before = starting()
        figures["default"] = discover(folder, small, repeats=3)
        figures["fast"] = discover(folder, small, "effort=fast", repeats=3)
        figures["further_calls"] = further_calls(folder)
        figures["hundred"] = discover(folder, simulated(100, 1000))
        figures["S"] = median(before + starting())
        wide = simulated(1000, 1000)
        figures["thousand"], figures["thousand_flop"] = (
            discover(folder, wide),
            discover(folder, wide, "method=flop"),
        )
        figures["independent"] = discover(folder, simulated(1000, 200, "data=independent"))
        figures["by_length"] = [
            discover(folder, instance, weak=weak)
            for instance, weak in map(with_weak_edges, (10_000, 100_000))
        ]
    return figures


def sweeps() -> dict[str, Any]:
    """One sweep on one worker and on two, each worker with one core, after a job that fills the cache."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command([TACTIC, "run", *JOB.split(), f"store={folder / 'warm'}"], folder / "cache", 1)
        seconds = {}
        for workers in (1, 2):
            launcher = [
                "hydra/launcher=joblib",
                f"hydra.launcher.n_jobs={workers}",
                f"store={folder / str(workers)}",
            ]
            seconds[workers] = command(
                [TACTIC, "run", "-m", *SWEEP.split(), *launcher], folder / "cache", workers
            )["seconds"]
    return {
        "sweep": SWEEP,
        "one_worker": seconds[1],
        "two_workers": seconds[2],
        "speedup": seconds[1] / seconds[2],
    }
