"""Time TACTIC beside the code that it replaces: `python scripts/benchmark.py [SECTION ...]`.

Each section that runs replaces its own entry in the output file, and leaves the others.
"""

import argparse
import importlib.metadata
import json
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from benchmark_commands import discoveries, sweeps

from tactic.arrays import Floats
from tactic.cores import usable_cores
from tactic.datasets.streams import instance_rng
from tactic.errors import UnavailableError
from tactic.files import write_atomically
from tactic.fitting.gam import Gam
from tactic.fitting.real_pygam import PyGam
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_data, compose
from tactic.methods.baselines.notears import Notears
from tactic.search.likelihood import Likelihood
from tactic.search.refinement import Refined, Refinement
from tactic.search.score import JointScore
from tactic.tables.table import Table

FAMILIES = {
    "RFF_G": "mechanism=rff noise=gaussian",
    "Linear_U": "mechanism=linear noise=uniform",
    "Chebyshev_G": "mechanism=chebyshev noise=gaussian",
}
ROOT = Path(__file__).resolve().parents[1]
FORMAT_VERSION = 1
PYGAM_STEPS = 10
PACKAGES = ("tactic-scl", "numpy", "scipy", "jax", "pygam")


@dataclass(frozen=True)
class Bench:
    clock: Callable[[], float]
    gcastle_python: str

    def seconds(self, work: Callable[[], object], repeats: int = 1) -> float:
        """The median over `repeats` runs."""
        times = []
        for _ in range(repeats):
            start = self.clock()
            work()
            times.append(self.clock() - start)
        return median(times)


def tables() -> dict[str, Table]:
    """The first validation instance of each family, at d=10 and n=200."""
    configs = {name: compose(family.split()) for name, family in FAMILIES.items()}
    return {name: build_data(cfg)(instance_rng("validation", 0)).table for name, cfg in configs.items()}


def refinement(bench: Bench) -> dict[str, Any]:
    """P, the paper's 2000 steps that each refit every node with pyGAM, against ours from the same seed."""

    def refine(table: Table, seed: Any, settings: Refinement) -> Refined:
        alignment = Likelihood()(Gam()(table.values))
        return settings(seed, alignment, Knowledge.none(table.d), np.random.default_rng(0))

    def refit(table: Table, graphs: Any) -> list[float]:
        return [JointScore(Likelihood()(PyGam()(table.values)), table.d, 1.0)(graph) for graph in graphs]

    paper, rows = Refinement(), {}
    for name, table in tables().items():
        seed = Notears()(table, Knowledge.none(table.d), np.random.default_rng(0)).graph
        # The slow side is timed on graphs spread evenly over the same walk.
        walk, stride = refine(table, seed, Refinement(graphs=paper.steps)), paper.steps // PYGAM_STEPS
        graphs, scores = walk.graphs[stride // 2 :: stride], walk.scores[0, stride // 2 :: stride]
        rows[name] = {
            "largest_score_difference": float(np.abs(scores - refit(table, graphs)).max()),
            "pygam_seconds": bench.seconds(partial(refit, table, graphs)) * stride,
            "seconds": bench.seconds(partial(refine, table, seed, paper), repeats=7),
        }
    slow, fast = (mean(row[key] for row in rows.values()) for key in ("pygam_seconds", "seconds"))
    return {"P": slow, "seconds": fast, "speedup": slow / fast, "pygam_steps": PYGAM_STEPS, "families": rows}


def gcastle(bench: Bench, values: dict[str, Floats]) -> dict[str, Floats]:
    """`NAME_weights` and `NAME_seconds` of gCastle's NOTEARS, which runs in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "tables.npz"), Path(folder, "solved.npz")
        np.savez(source, allow_pickle=False, **values)
        script = ROOT / "scripts" / "reference_gcastle.py"
        command = [bench.gcastle_python, str(script), str(source), str(target), bench.clock.__name__]
        if (process := subprocess.run(command, capture_output=True, text=True)).returncode:
            cause = process.stderr.strip().rpartition("\n")[2]
            raise UnavailableError(f"gCastle did not run ({cause}): install it, or set --gcastle-python")
        return dict(np.load(target))


def notears(bench: Bench) -> dict[str, Any]:
    """Ours, warm, against gCastle's. Where the graphs differ, so may gCastle's own with the rows reversed."""
    values = {name: table.values for name, table in tables().items()}
    theirs = gcastle(bench, values)
    method, rows = Notears(), {}
    for name, table in values.items():
        solve = partial(method.weights, table, Knowledge.none(table.shape[1]).allowed)
        weights, their_weights = solve()[0], theirs[f"{name}_weights"]
        graph, their_graph = np.abs(weights) > method.threshold, np.abs(their_weights) > method.threshold
        rows[name] = {
            "gcastle_seconds": float(theirs[f"{name}_seconds"]),
            "seconds": bench.seconds(solve, repeats=3),
            "gcastle_edges": int(their_graph.sum()),
            "differing_edges": int((graph != their_graph).sum()),
            "largest_weight_difference": float(np.abs(weights - their_weights).max()),
        }
        if (graph != their_graph).any():
            again = np.abs(gcastle(bench, {name: table[::-1]})[f"{name}_weights"]) > method.threshold
            rows[name]["gcastle_differing_edges_with_rows_reversed"] = int((again != their_graph).sum())
    slow, fast = (mean(row[key] for row in rows.values()) for key in ("gcastle_seconds", "seconds"))
    return {"gcastle_seconds": slow, "seconds": fast, "speedup": slow / fast, "families": rows}


def avici(bench: Bench) -> dict[str, Any]:
    """A training step at scale=cpu, and the working memory of the full network's gradient at Sachs size."""
    import jax

    from tactic.harness.config import build_method
    from tactic.networks.avici.network import Avici
    from tactic.progress import Stopwatch
    from tactic.training.loop import train
    from tactic.training.settings import Training

    method: Any = build_method(compose(["method=tactic", "backbone=avici", "scale=cpu"]))
    rng, key, batch = np.random.default_rng(0), jax.random.key(0), method.train.batch
    data = method.backbone.encode(rng.normal(size=(200, 200, 10))), rng.random((200, 10, 10)) < 0.3
    network = method.backbone.build(key)

    def steps(count: int) -> float:
        settings = Training(count, batch, method.train.learning_rate)
        return bench.seconds(lambda: train(method.backbone, network, *data, settings, rng, Stopwatch()))

    # The first run compiles, and the difference of the next two leaves only the steps.
    _, short, long = steps(10), steps(10), steps(110)
    gradient = jax.jit(jax.grad(lambda full, inputs: full(inputs, key).sum()))
    shapes = jax.eval_shape(Avici().build, key), jax.ShapeDtypeStruct((853, 11), np.float32)
    memory: Any = gradient.lower(*shapes).compile().memory_analysis()
    return {
        "device": jax.devices()[0].device_kind,
        "seconds_per_data_set_and_step": (long - short) / 100 / batch,
        "full_network_bytes_per_sachs_data_set": memory.temp_size_in_bytes,
    }


SECTIONS: dict[str, Callable[[Bench], dict[str, Any]]] = {
    "refinement": refinement,
    "notears": notears,
    "avici": avici,
    "discover": lambda _: discoveries(),
    "sweep": lambda _: sweeps(),
}


def machine() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "processor": models[0] if models else platform.processor(),
        "cores": len(usable_cores()),
        "versions": {"python": platform.python_version()}
        | {p: importlib.metadata.version(p) for p in PACKAGES},
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; default all"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "benchmark" / "benchmark.json")
    parser.add_argument("--gcastle-python", default=sys.executable, help="a Python that has gCastle")
    parser.add_argument(
        "--cpu-time", action="store_true", help="count CPU time, for one core of a busy machine"
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section named {', '.join(sorted(unknown))}")
    bench = Bench(time.process_time if options.cpu_time else time.perf_counter, options.gcastle_python)
    results = json.loads(options.out.read_text()) if options.out.exists() else {}
    if results.setdefault("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        parser.error(f"{options.out} has format {results['format_version']}, which this script cannot update")
    status = 0
    for name in options.sections or SECTIONS:
        try:
            figures = SECTIONS[name](bench)
        except UnavailableError as error:
            print(f"{name}: not measured: {error}", file=sys.stderr)
            status = 1
            continue
        print(f"{name}: {json.dumps(figures, indent=2)}", flush=True)
        results[name] = figures | {"clock": bench.clock.__name__, "machine": machine()}
        write_atomically(options.out, json.dumps(results, indent=2).encode() + b"\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
