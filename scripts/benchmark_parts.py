"""The sections of benchmark.py that time one part, inside a process, beside the code that it replaces."""

import subprocess
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any, TypeVar

import numpy as np
from benchmark_setup import ROOT, Bench, Run

from tactic.arrays import Bools, Floats
from tactic.errors import UnavailableError
from tactic.fitting.gam import Gam
from tactic.fitting.real_pygam import PyGam
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.notears import Notears
from tactic.search.likelihood import Likelihood
from tactic.search.refinement import Refined, Refinement
from tactic.search.score import JointScore
from tactic.tables.table import Table

FAMILIES = {
    "RFF_G": ("mechanism=rff", "noise=gaussian"),
    "Linear_U": ("mechanism=linear", "noise=uniform"),
    "Chebyshev_G": ("mechanism=chebyshev", "noise=gaussian"),
}
PYGAM_GRAPHS = 5
Result = TypeVar("Result")


def refinement(bench: Bench) -> dict[str, Run]:
    """Time the paper's 2,000 steps, which each refit every node with pyGAM, against ours from one seed."""
    paper, runs = Refinement(), dict[str, Run]()
    for name, table in _tables(bench).items():
        seed = Notears()(table, Knowledge.none(table.d), np.random.default_rng(0)).graph
        # The slow side is timed on graphs spread evenly over the same walk.
        walk, stride = _refine(table, seed, Refinement(graphs=paper.steps)), paper.steps // PYGAM_GRAPHS
        graphs, scores = walk.graphs[stride // 2 :: stride], walk.scores[0, stride // 2 :: stride]
        if not runs:
            _refit(table, graphs[:1])  # This imports pyGAM.
        their_scores, their_seconds = _timed(partial(_refit, table, graphs))
        runs[name] = {
            "seconds": median(_timed(partial(_refine, table, seed, paper))[1] for _ in range(3)),
            "their_seconds": their_seconds * stride,
            "largest_score_difference": float(np.abs(scores - their_scores).max()),
        }
    return runs


def notears(bench: Bench) -> dict[str, Run]:
    """Time our NOTEARS against gCastle's, both without their imports, and count the edges that differ."""
    tables = {name: table.values for name, table in _tables(bench).items()}
    theirs, method, runs = _gcastle(bench, tables), Notears(), {}
    method.weights(np.eye(2), Knowledge.none(2).allowed)  # This imports SciPy's optimiser.
    for name, values in tables.items():
        (weights, _), seconds = _timed(
            partial(method.weights, values, Knowledge.none(values.shape[1]).allowed)
        )
        graph, their_graph = (
            np.abs(found) > method.threshold for found in (weights, theirs[f"{name}_weights"])
        )
        runs[name] = {
            "seconds": seconds,
            "their_seconds": float(theirs[f"{name}_seconds"]),
            "their_edges": int(their_graph.sum()),
            "differing_edges": int((graph != their_graph).sum()),
        }
    return runs


def avici(bench: Bench) -> dict[str, Run]:
    """Ask XLA for the working memory of the published network's gradient on one table of Sachs' size."""
    import jax

    from tactic.networks.avici.network import Avici

    key, backbone = jax.random.key(0), Avici(blocks=2) if bench.small else Avici()
    gradient = jax.jit(jax.grad(lambda network, inputs: network(inputs, key).sum()))
    shapes = jax.eval_shape(backbone.build, key), jax.ShapeDtypeStruct((853, 11), np.float32)
    memory: Any = gradient.lower(*shapes).compile().memory_analysis()
    return {"gradient": {"gigabytes": memory.temp_size_in_bytes / 1e9}}


def _tables(bench: Bench) -> dict[str, Table]:
    return {name: bench.simulated(10, 200, *family).table for name, family in FAMILIES.items()}


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def _refine(table: Table, seed: Bools, settings: Refinement) -> Refined:
    alignment = Likelihood()(Gam()(table.values))
    return settings(seed, alignment, Knowledge.none(table.d), np.random.default_rng(0))


def _refit(table: Table, graphs: Bools) -> list[float]:
    return [JointScore(Likelihood()(PyGam()(table.values)), table.d, 1.0)(graph) for graph in graphs]


def _gcastle(bench: Bench, tables: dict[str, Floats]) -> dict[str, Floats]:
    """Return `NAME_weights` and `NAME_seconds` of gCastle's NOTEARS, which runs in a process of its own."""
    source, target = bench.new_path("tables.npz"), bench.new_path("solved.npz")
    np.savez(source, allow_pickle=False, **tables)
    command = [bench.gcastle_python, str(ROOT / "scripts" / "reference_gcastle.py"), str(source), str(target)]
    if (process := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        cause = process.stderr.strip().rpartition("\n")[2]
        raise UnavailableError(f"gCastle did not run ({cause}): install it, or set --gcastle-python")
    return dict(np.load(target))
