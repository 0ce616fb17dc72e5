"""NOTEARS's inner problem, by a compiled L-BFGS-B.

NOTEARS never solves this problem exactly, and where it stops shapes the graph. So the method and its
kinds of stopping rule are SciPy's, on which the original and gCastle rely.
"""

import math
import time

import numpy as np
from numba import njit

from tactic.arrays import Floats
from tactic.methods.baselines.notears.direction import Memory, direction, empty_memory, remember
from tactic.methods.baselines.notears.objective import Lagrangian, evaluate, line_search

GRADIENT_TOLERANCE, MAX_ITERATIONS = 1e-5, 15_000
# Between runs of this many iterations, the clock is read and an interrupt is heard.
RUN = 100
RUNNING, CONVERGED, STUCK = range(3)


def minimise(problem: Lagrangian, start: Floats, tolerance: float, deadline: float) -> tuple[Floats, float]:
    """The minimum, or the point reached when `time.monotonic()` passes `deadline`, and its acyclicity."""
    x, gradient, memory = start.copy(), np.empty_like(start), empty_memory(len(start))
    for done in range(0, MAX_ITERATIONS, RUN):
        if time.monotonic() > deadline:
            break
        status = _iterate(problem, memory, x, gradient, tolerance, done == 0)
        if status == STUCK and memory.stamps.any():
            memory = empty_memory(len(x))
        elif status != RUNNING:
            break
    return x, evaluate(problem, x, gradient)[1]


def compile_solver() -> None:
    """Compile or load the kernels, so that a time limit counts only the solving."""
    minimise(Lagrangian(np.eye(2), np.zeros((2, 2), dtype=bool), 0.0, 1.0, 0.0), np.zeros(8), 0.0, math.inf)


@njit(cache=True, error_model="numpy")
def _iterate(
    problem: Lagrangian, memory: Memory, x: Floats, gradient: Floats, tolerance: float, first: bool
) -> int:
    value = evaluate(problem, x, gradient)[0]
    new_x, new_gradient, change = np.empty(len(x)), np.empty(len(x)), np.empty(len(x))
    for _ in range(RUN):
        steepest = 0.0
        for i in range(len(x)):
            steepest = max(steepest, abs(min(x[i], gradient[i])))
        if steepest <= GRADIENT_TOLERANCE:
            return CONVERGED
        move = direction(memory, x, gradient)
        slope, step, longest = np.dot(move, gradient), 1.0, 1e10
        if not slope < 0:
            return STUCK
        if first:
            step, longest, first = min(1 / math.sqrt(np.dot(move, move)), 1.0), 1.0, False
        for i in range(len(x)):
            if move[i] < 0:
                longest = max(min(longest, -x[i] / move[i]), 1.0)
        new_value = line_search(problem, x, value, slope, move, step, longest, new_x, new_gradient)
        if math.isnan(new_value):
            return STUCK
        for i in range(len(x)):
            move[i], change[i] = new_x[i] - x[i], new_gradient[i] - gradient[i]
            x[i], gradient[i] = new_x[i], new_gradient[i]
        if value - new_value <= tolerance * max(value, 1.0):
            return CONVERGED
        if np.dot(move, change) > -2.2e-16 * slope:
            remember(memory, move, change)
        value = new_value
    return RUNNING
