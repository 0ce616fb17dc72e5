"""The search direction of L-BFGS-B (Byrd, Lu, Nocedal and Zhu, 1995) for the bounds x >= 0.

The Hessian is modelled as theta * I - H.T @ inverse(middle) @ H, where the rows of H are the last changes
in the gradient (Y) and then the last steps (S). Loops are spelt out, which Numba compiles fastest.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from tactic.arrays import Floats, Ints

PAIRS = 10


class Memory(NamedTuple):
    history: Floats
    """(2 * PAIRS, n): H. Each half is a ring."""
    products: Floats
    """(PAIRS, 2 * PAIRS): S @ H.T."""
    stamps: Ints
    """(PAIRS,): when each pair was stored, or 0 for an empty place."""
    theta: Floats
    """(1,)."""


def empty_memory(n: int) -> Memory:
    return Memory(
        np.zeros((2 * PAIRS, n)), np.zeros((PAIRS, 2 * PAIRS)), np.zeros(PAIRS, np.int64), np.ones(1)
    )


@njit(cache=True, error_model="numpy")
def remember(memory: Memory, step: Floats, change: Floats) -> None:
    history, products, stamps, theta = memory
    place, latest = 0, 0
    for k in range(PAIRS):
        place, latest = k if stamps[k] < stamps[place] else place, max(latest, stamps[k])
    stamps[place] = latest + 1
    for i in range(len(step)):
        history[place, i], history[PAIRS + place, i] = change[i], step[i]
    with_step, with_change = np.dot(history, step), np.dot(history[PAIRS:], change)
    for k in range(PAIRS):
        products[place, k], products[k, place] = with_step[k], with_change[k]
        products[place, PAIRS + k] = products[k, PAIRS + place] = with_step[PAIRS + k]
    theta[0] = np.dot(change, change) / with_step[place]


@njit(cache=True, error_model="numpy")
def direction(memory: Memory, x: Floats, gradient: Floats) -> Floats:
    """From `x` to the model's minimum over the variables that are free at the Cauchy point."""
    history, theta, middle = memory.history, memory.theta[0], _middle(memory)
    target, correction = _cauchy_point(history, theta, _eliminate(middle.copy()), x, gradient)
    free, count = np.empty(len(x), np.int64), 0
    for i in range(len(x)):
        free[count] = i
        count += target[i] > 0
    block, descent = np.empty((2 * PAIRS, count)), np.empty(count)
    for k in range(2 * PAIRS):
        for a in range(count):
            block[k, a] = history[k, free[a]]
    curved = np.dot(block.T, correction)
    for a in range(count):
        descent[a] = (curved[a] - gradient[free[a]]) / theta - (target[free[a]] - x[free[a]])
    overlap = np.dot(block, block.T)
    for k in range(2 * PAIRS):
        for j in range(2 * PAIRS):
            middle[k, j] = theta * middle[k, j] - overlap[k, j]
    newton = np.dot(block.T, _solve(_eliminate(middle), np.dot(block, descent)))

    # Project the step onto the bounds, or if that points uphill, stop at the first (Morales and Nocedal).
    move, fraction = np.empty(len(x)), 1.0
    for i in range(len(x)):
        move[i] = target[i] - x[i]
    for a in range(count):
        newton[a] += descent[a]
        move[free[a]] += max(newton[a], -target[free[a]])
        if newton[a] < 0:
            fraction = min(fraction, -target[free[a]] / newton[a])
    if np.dot(move, gradient) > 0:
        for a in range(count):
            move[free[a]] = max(target[free[a]] + fraction * newton[a], 0.0) - x[free[a]]
    return move


@njit(cache=True, error_model="numpy")
def _cauchy_point(
    history: Floats, theta: float, middle: Floats, x: Floats, gradient: Floats
) -> tuple[Floats, Floats]:
    """The model's first minimum along the projected gradient, and inverse(middle) @ H @ (that - x)."""
    path, bounded, times, count = np.empty(len(x)), np.empty(len(x), np.int64), np.empty(len(x)), 0
    for i in range(len(x)):
        path[i] = -gradient[i] if x[i] > 0 or gradient[i] < 0 else 0.0
        if path[i] < 0:
            bounded[count], times[count] = i, x[i] / gradient[i]
            count += 1
    along, length = np.dot(history, path), np.dot(path, path)
    rate, correction = _solve(middle, along.copy()), np.zeros(2 * PAIRS)
    slope, curvature, time = -length, theta * length - np.dot(along, rate), 0.0
    least_curvature = 2.2e-16 * theta * length
    while True:
        first, soonest = 0, math.inf
        for a in range(count):
            if times[a] < soonest:
                first, soonest = a, times[a]
        wanted = max(-slope / curvature, 0.0)
        passed = min(wanted, soonest - time)
        for k in range(2 * PAIRS):
            correction[k] += passed * rate[k]
        if count == 0 or not wanted >= soonest - time:
            time += passed
            break
        i, time, count = bounded[first], soonest, count - 1
        bounded[first], times[first] = bounded[count], times[count]
        column, pull, path[i] = history[:, i].copy(), gradient[i], -math.inf
        solved = _solve(middle, column.copy())
        slope += passed * curvature + pull * (pull - theta * x[i] - np.dot(column, correction))
        curvature -= pull * (pull * (theta + np.dot(column, solved)) + 2 * np.dot(column, rate))
        curvature = max(curvature, least_curvature)
        for k in range(2 * PAIRS):
            rate[k] += pull * solved[k]
    for i in range(len(x)):
        path[i] = max(x[i] + time * path[i], 0.0)
    return path, correction


@njit(cache=True, error_model="numpy")
def _middle(memory: Memory) -> Floats:
    products, stamps, theta = memory.products, memory.stamps, memory.theta[0]
    middle = np.zeros((2 * PAIRS, 2 * PAIRS))
    for k in range(PAIRS):
        for j in range(PAIRS):
            middle[PAIRS + k, PAIRS + j] = products[k, PAIRS + j] / theta
            if stamps[k] > stamps[j]:
                middle[PAIRS + k, j] = middle[j, PAIRS + k] = products[k, j] / theta
        middle[k, k] = -products[k, k]
        if stamps[k] == 0:
            middle[k, k] = middle[PAIRS + k, PAIRS + k] = 1.0
    return middle


@njit(cache=True, error_model="numpy")
def _eliminate(matrix: Floats) -> Floats:
    """Factor in place into U.T @ inverse(diag(U)) @ U. A quasi-definite matrix needs no pivoting."""
    for k in range(2 * PAIRS):
        for i in range(k + 1, 2 * PAIRS):
            ratio = matrix[k, i] / matrix[k, k]
            for j in range(i, 2 * PAIRS):
                matrix[i, j] -= ratio * matrix[k, j]
    return matrix


@njit(cache=True, error_model="numpy")
def _solve(upper: Floats, vector: Floats) -> Floats:
    for k in range(2 * PAIRS):
        ratio = vector[k] / upper[k, k]
        for i in range(k + 1, 2 * PAIRS):
            vector[i] -= ratio * upper[k, i]
    for k in range(2 * PAIRS - 1, -1, -1):
        total = vector[k]
        for i in range(k + 1, 2 * PAIRS):
            total -= upper[k, i] * vector[i]
        vector[k] = total / upper[k, k]
    return vector
