# /// script
# requires-python = ">=3.11"
# dependencies = ["gcastle==1.0.4", "torch"]
# ///
"""Write the tests' reference weights with gCastle's NOTEARS: `uv run scripts/reference_gcastle.py`.

Given `IN.npz OUT.npz`, it solves and times those tables instead, for scripts/benchmark.py.
"""

import logging
import sys
import time
from pathlib import Path

import numpy as np
from castle.algorithms import Notears

REFERENCE = Path(__file__).resolve().parents[1] / "tests" / "reference" / "gcastle_notears.npz"


def simulate(d: int, bend: float, rng: np.random.Generator) -> np.ndarray:
    """60 rows of a random DAG, linear if `bend` is 0, in shuffled column order."""
    values = rng.normal(size=(60, d))
    for node in range(1, d):
        weights = rng.choice([-1, 0, 0, 0, 1], node) * rng.uniform(0.5, 2, node)
        values[:, node] += (values[:, :node] + bend * np.sin(values[:, :node])) @ weights
    return (values[:, rng.permutation(d)] + rng.uniform(-3, 3, d)).astype(np.float32).astype(float)


def solve(tables: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    results = {}
    for name, values in tables.items():
        model, start = Notears(), time.perf_counter()
        model.learn(values)
        results[f"{name}_seconds"] = np.array(time.perf_counter() - start)
        results[f"{name}_weights"] = np.array(model.weight_causal_matrix)
    return results


def main() -> None:
    logging.disable(logging.INFO)
    if len(sys.argv) > 1:
        source, target = sys.argv[1:]
        np.savez(target, allow_pickle=False, **solve(dict(np.load(source))))
        return
    rng = np.random.default_rng(0)
    tables = {"pair": simulate(2, 0, rng), "small": simulate(5, 0, rng)}
    tables |= {"linear": simulate(10, 0, rng), "nonlinear": simulate(8, 2, rng)}
    weights = {name: array for name, array in solve(tables).items() if name.endswith("_weights")}
    np.savez_compressed(REFERENCE, allow_pickle=False, **tables, **weights)


if __name__ == "__main__":
    main()
