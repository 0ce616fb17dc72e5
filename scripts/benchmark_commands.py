"""The sections of benchmark.py that time `discover` and `effect`, from process start to files written."""

import json
import sys
from importlib.util import find_spec

import numpy as np
from benchmark_setup import TACTIC, Bench, Run

import tactic
from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance
from tactic.errors import UnavailableError
from tactic.evaluation.classification import auroc, f1
from tactic.graphs.dag import topological_order

GROWTH = {"usual": (10, 1000), "longer": (10, 10_000), "wider": (100, 1000)}
"""These are the columns and rows of a usual table, and of those with ten times as many of either."""

FLOP = """
import sys, flopsearch, numpy, pandas
table, out, restarts = sys.argv[1:]
values = pandas.read_csv(table).to_numpy()
standard = numpy.ascontiguousarray((values - values.mean(axis=0)) / values.std(axis=0))
numpy.save(out, flopsearch.flop(standard, 2.0, restarts=int(restarts)) != 0)
"""
READ_CSV = "import sys, pandas; pandas.read_csv(sys.argv[1])"
FURTHER_CALL = """
import pathlib, sys, time, pandas, tactic
first, second, out = sys.argv[1:]
tactic.discover(pandas.read_csv(first))
frame, start = pandas.read_csv(second), time.perf_counter()
tactic.discover(frame)
pathlib.Path(out).write_text(str(time.perf_counter() - start))
"""


def ten_columns(bench: Bench) -> dict[str, Run]:
    """Time a table of the paper's size: with empty caches, warm, at the least effort, and from Python."""
    instance = bench.simulated(10, 200)
    path, seconds = bench.csv(instance.table), bench.new_path()
    first = bench.run(TACTIC, "discover", path, "--out", "{new}", cache=bench.new_path())
    bench.run(sys.executable, "-c", FURTHER_CALL, bench.csv(bench.simulated(5, 200).table), path, seconds)
    return {
        "first": first | _size(instance),
        "default": _discover(bench, instance, repeats=3),
        "fast": _discover(bench, instance, "effort=fast"),
        "further_call": {"seconds": float(seconds.read_text())} | _size(instance),
    }


def hundred_columns(bench: Bench) -> dict[str, Run]:
    """Time a hundred columns beside FLOP with 20 restarts."""
    instance = bench.simulated(100, 1000)
    return {"default": _discover(bench, instance), "flop": _flop(bench, instance, restarts=20)}


def thousand_columns(bench: Bench) -> dict[str, Run]:
    """Time a thousand columns beside FLOP without restarts, and a thousand that are independent."""
    instance = bench.simulated(1000, 1000)
    return {
        "default": _discover(bench, instance),
        "flop": _flop(bench, instance, restarts=0),
        "independent": _discover(bench, bench.simulated(1000, 200, "data=independent")),
    }


def long_tables(bench: Bench) -> dict[str, Run]:
    """Time long tables, whose rows should reveal weak edges. The longest stands beside pandas' reader."""
    runs = {}
    sizes = {"ten_thousand": (20, 10_000), "hundred_thousand": (20, 100_000), "million": (10, 1_000_000)}
    for name, size in sizes.items():
        instance, weak = bench.with_weak_edges(*size)
        runs[name] = _discover(bench, instance, weak=weak)
    reading = bench.run(sys.executable, "-c", READ_CSV, bench.csv(instance.table), repeats=3)
    return runs | {"read_csv": reading | _size(instance)}


def series(bench: Bench) -> dict[str, Run]:
    """Time a series beside PCMCI with three lags."""
    if find_spec("tigramite") is None:
        raise UnavailableError('PCMCI needs the pcmci extra: pip install ".[pcmci]"')
    instance = bench.simulated(25, 2000, "data=series")
    pcmci = _discover(bench, instance, "method=pcmci", "method.lags=3")
    return {"default": _discover(bench, instance), "pcmci": pcmci}


def growth(bench: Bench) -> dict[str, Run]:
    """Time `discover`, `effect` and a series at the usual size, and at ten times the rows or the columns."""
    runs = {}
    for name, size in GROWTH.items():
        instance = bench.simulated(*size)
        runs[f"discover_{name}"], runs[f"effect_{name}"] = (
            _discover(bench, instance),
            _effect(bench, instance),
        )
        runs[f"series_{name}"] = _discover(bench, bench.simulated(*size, "data=series"))
    return runs


def _discover(
    bench: Bench, instance: Instance, *overrides: str, repeats: int = 1, weak: Bools | None = None
) -> Run:
    """Return the median run of `tactic discover`, with its accuracy."""
    path, names = bench.csv(instance.table, is_series=instance.lags is not None), list(instance.table.names)
    out = bench.new_path()
    run = bench.run(TACTIC, "discover", path, "--out", out, *overrides)
    if repeats > 1:
        run = bench.run(TACTIC, "discover", path, "--out", "{new}", *overrides, repeats=repeats)
    result, graph = tactic.Result.load(out), np.zeros_like(instance.truth)
    for cause, effect in result.to_networkx().edges:
        graph[names.index(cause), names.index(effect)] = True
    scores = result.probabilities.reindex(index=names, columns=names, fill_value=0).to_numpy()
    run |= _accuracy(instance, scores, graph) | {
        "stages": json.loads((out / "run.json").read_text())["seconds"]
    }
    if weak is not None:
        run |= {"weak_edges": int(weak.sum()), "weak_links_found": int((graph | graph.T)[weak].sum())}
    return run


def _effect(bench: Bench, instance: Instance) -> Run:
    """Ask about the latest column that has an effect, so that most of the others are adjusted for."""
    truth, names = instance.truth, instance.table.names
    cause = [column for column in topological_order(truth) if truth[column].any()][-1]
    question = ["--cause", names[cause], "--outcome", names[truth[cause].argmax()]]
    return bench.run(TACTIC, "effect", bench.csv(instance.table), *question, "--out", "{new}") | _size(
        instance
    )


def _flop(bench: Bench, instance: Instance, restarts: int) -> Run:
    """Run FLOP in a process that imports nothing of ours, and writes only its graph."""
    out = bench.new_path("graph.npy")
    run = bench.run(sys.executable, "-c", FLOP, bench.csv(instance.table), out, restarts)
    graph = np.load(out)
    return run | _accuracy(instance, graph.astype(float), graph)


def _accuracy(instance: Instance, scores: Floats, graph: Bools) -> Run:
    truth = instance.truth
    figures = _size(instance) | {"false_links": int(((graph | graph.T) & ~truth & ~truth.T).sum() // 2)}
    if truth.any():
        apart = ~np.eye(len(truth), dtype=bool)
        figures |= {"auroc": auroc(scores[apart], truth[apart]), "f1": f1(graph, truth)}
    return figures


def _size(instance: Instance) -> Run:
    return {"d": instance.table.d, "n": instance.table.n}
