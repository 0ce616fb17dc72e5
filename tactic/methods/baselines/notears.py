"""Linear NOTEARS (Zheng et al., 2018), with gCastle's acyclicity term and defaults."""

import math
import time
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.graphs.dag import greedy_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.shared import shared
from tactic.tables.table import Table

ACYCLIC_ENOUGH, MAX_RHO = 1e-8, 1e16


@dataclass(frozen=True)
class Notears(Method):
    """NOTEARS minimises least squares with an L1 penalty over DAGs. It does not scale, so units matter."""

    l1: float = 0.1
    threshold: float = 0.3
    tolerance: float = 5e-9
    """An inner solve ends when a step lowers its value by less than this share. SciPy's is 2.2e-9."""
    time_limit: float | None = 120.0
    """Seconds, after which the weights reached so far are used, with a warning."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        for name, value in {"l1": self.l1, "threshold": self.threshold, "tolerance": self.tolerance}.items():
            if not 0 <= value < math.inf:
                raise InputError(f"NOTEARS's {name} must be 0 or a positive number, not {value}")
        if self.time_limit is not None and not self.time_limit > 0:
            raise InputError(f"NOTEARS's time_limit must be positive or null, not {self.time_limit}")

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the DAG of the required edges and the weights above `threshold`."""
        weights, finished = self.weights(table.values, knowledge.allowed)
        size = np.abs(weights)
        graph = greedy_dag(size, size > self.threshold, knowledge.required)
        late = (
            f"NOTEARS stopped at its time limit of {self.time_limit} s, so its graph may differ between runs"
        )
        return Discovery(graph.astype(float), graph, warnings=() if finished else (late,))

    def weights(self, values: Floats, allowed: Bools) -> tuple[Floats, bool]:
        """Return the (d, d) weights, 0 where no edge is `allowed`, and whether they were found in time."""
        settings = {
            "l1": self.l1,
            "tolerance": self.tolerance,
            "time_limit": self.time_limit,
            "revision": self.revision,
            "allowed": allowed.tolist(),
        }
        packed = shared("notears", settings, values, lambda: np.append(*self._solve(values, allowed)))
        return packed[:-1].reshape(allowed.shape), bool(packed[-1])

    def _solve(self, values: Floats, allowed: Bools) -> tuple[Floats, bool]:
        """The augmented Lagrangian method: raise the price of cycles until none is left."""
        from scipy.optimize import Bounds, minimize

        def stop_when_late(_: Floats) -> None:
            if time.monotonic() > deadline:
                raise StopIteration

        n, d = values.shape
        root = np.linalg.qr((values - values.mean(axis=0)) / math.sqrt(n), mode="r")
        deadline = time.monotonic() + (self.time_limit or math.inf)
        x, h, rho, alpha = np.zeros(2 * d * d), math.inf, 1.0, 0.0
        while h > ACYCLIC_ENOUGH and rho < MAX_RHO and time.monotonic() < deadline:
            new_x = minimize(
                lagrangian,
                x,
                (root, allowed, self.l1, rho, alpha),
                "L-BFGS-B",
                jac=True,
                bounds=Bounds(0, np.inf),
                callback=stop_when_late,
                options={"ftol": self.tolerance},
            ).x
            new_h = acyclicity(_joined(new_x, d))[0]
            too_slow = new_h > h / 4
            if too_slow:
                rho *= 10
            if not too_slow or rho >= MAX_RHO:
                x, h, alpha = new_x, new_h, alpha + rho * new_h
        return _joined(x, d), time.monotonic() < deadline


def lagrangian(
    x: Floats, root: Floats, allowed: Bools, l1: float, rho: float, alpha: float
) -> tuple[float, Floats]:
    """Return the augmented Lagrangian and its gradient.

    `x` holds the weights' positive and then their negative parts, which makes their L1 norm linear. `root.T @
    root` is the covariance, so the cost does not depend on the number of rows.
    """
    weights = _joined(x, len(allowed))
    residuals = root - root @ weights
    h, h_gradient = acyclicity(weights)
    value = 0.5 * np.vdot(residuals, residuals) + l1 * x.sum() + (0.5 * rho * h + alpha) * h
    # With no slope, a weight that is not allowed stays at its bound of 0.
    slope = (((rho * h + alpha) * h_gradient - root.T @ residuals) * allowed).ravel()
    return float(value), np.concatenate([l1 + slope, l1 - slope])


def acyclicity(weights: Floats) -> tuple[float, Floats]:
    """Return h = trace((I + W*W/d)^d) - d, which is 0 only on a DAG, and its gradient."""
    d = len(weights)
    base = weights * weights / d
    base.flat[:: d + 1] += 1
    power = np.linalg.matrix_power(base, d - 1).T
    return float(np.vdot(power, base)) - d, 2 * power * weights


def _joined(x: Floats, d: int) -> Floats:
    return (x[: d * d] - x[d * d :]).reshape(d, d)
