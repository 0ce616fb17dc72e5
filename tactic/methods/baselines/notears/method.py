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
from tactic.methods.discovery import Discovery
from tactic.methods.shared import shared
from tactic.tables.table import Table

ACYCLIC_ENOUGH, MAX_RHO = 1e-8, 1e16


@dataclass(frozen=True)
class Notears:
    """The data is centred but not scaled, so the graph depends on its units."""

    l1: float = 0.1
    threshold: float = 0.3
    tolerance: float = 5e-9
    """An inner solve ends when a step lowers its value by less than this share. SciPy's is 2.2e-9."""
    time_limit: float | None = 120.0
    """Seconds, after which the weights reached so far are used, with a warning."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        for name in ("l1", "threshold", "tolerance"):
            if not 0 <= getattr(self, name) < math.inf:
                raise InputError(
                    f"NOTEARS's {name} must be 0 or a positive number, not {getattr(self, name)}"
                )
        if self.time_limit is not None and not self.time_limit > 0:
            raise InputError(f"NOTEARS's time_limit must be positive or null, not {self.time_limit}")

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        weights, finished = self.weights(table.values, knowledge.allowed)
        size = np.abs(weights)
        graph = greedy_dag(size, size > self.threshold, knowledge.required)
        late = (
            f"NOTEARS stopped at its time limit of {self.time_limit} s, so its graph may differ between runs"
        )
        return Discovery(graph.astype(float), graph, warnings=() if finished else (late,))

    def weights(self, values: Floats, allowed: Bools) -> tuple[Floats, bool]:
        """The (d, d) weights, 0 where no edge is `allowed`, and whether they were found in time."""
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
        from tactic.methods.baselines.notears.objective import Lagrangian
        from tactic.methods.baselines.notears.solver import compile_solver, minimise

        n, d = values.shape
        root = np.linalg.qr((values - values.mean(axis=0)) / math.sqrt(n), mode="r")
        problem = Lagrangian(
            np.ascontiguousarray(root), np.ascontiguousarray(allowed), float(self.l1), 1.0, 0.0
        )
        compile_solver()
        deadline = time.monotonic() + (self.time_limit or math.inf)
        x, h = np.zeros(2 * d * d), math.inf
        while h > ACYCLIC_ENOUGH and problem.rho < MAX_RHO and time.monotonic() < deadline:
            new_x, new_h = minimise(problem, x, self.tolerance, deadline)
            too_slow = new_h > h / 4
            if too_slow:
                problem = problem._replace(rho=10 * problem.rho)
            if not too_slow or problem.rho >= MAX_RHO:
                x, h, problem = new_x, new_h, problem._replace(alpha=problem.alpha + problem.rho * new_h)
        return (x[: d * d] - x[d * d :]).reshape(d, d), time.monotonic() < deadline
