"""NOTEARS's augmented Lagrangian, and a line search on it.

The weights are split as W = x[:d*d] - x[d*d:] with x >= 0, which makes their L1 norm linear.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from tactic.arrays import Bools, Floats

SUFFICIENT_DECREASE, CURVATURE, MAX_TRIALS = 1e-3, 0.9, 20


class Lagrangian(NamedTuple):
    root: Floats
    """(at most d, d): `root.T @ root` is the covariance, so the cost does not depend on the rows."""
    allowed: Bools
    l1: float
    rho: float
    alpha: float


@njit(cache=True, error_model="numpy")
def evaluate(problem: Lagrangian, x: Floats, gradient: Floats) -> tuple[float, float]:
    """Fill `gradient`. Returns the value and the acyclicity h = trace((I + W*W/d)^d) - d."""
    d = problem.root.shape[1]
    unexplained, base = np.empty((d, d)), np.empty((d, d))
    for i in range(d):
        for j in range(d):
            weight = x[i * d + j] - x[(d + i) * d + j]
            unexplained[i, j], base[i, j] = (i == j) - weight, (i == j) + weight * weight / d
    power = _power(base, d - 1)
    residuals = np.dot(problem.root, unexplained)
    pull = np.dot(problem.root.T, residuals)
    h, loss = 0.0, 0.0
    for i in range(d):
        h += power[i, i] - 1
        for j in range(d):
            if i != j:
                h += power[j, i] * base[i, j]
            loss += problem.l1 * (x[i * d + j] + x[(d + i) * d + j])
            if i < len(residuals):
                loss += 0.5 * residuals[i, j] * residuals[i, j]
    price = problem.rho * h + problem.alpha
    for i in range(d):
        for j in range(d):
            # With no slope, a weight that is not allowed stays at its bound of 0.
            slope = (
                -pull[i, j] - 2 * price * power[j, i] * unexplained[i, j] if problem.allowed[i, j] else 0.0
            )
            gradient[i * d + j], gradient[(d + i) * d + j] = problem.l1 + slope, problem.l1 - slope
    return loss + (0.5 * problem.rho * h + problem.alpha) * h, h


@njit(cache=True)
def _power(base: Floats, exponent: int) -> Floats:
    power, bit = base, 1
    while 2 * bit <= exponent:
        bit *= 2
    while bit > 1:
        bit //= 2
        power = np.dot(power, power)
        if exponent & bit:
            power = np.dot(power, base)
    return power


@njit(cache=True, error_model="numpy")
def line_search(
    problem: Lagrangian,
    x: Floats,
    value: float,
    slope: float,
    direction: Floats,
    step: float,
    longest: float,
    new_x: Floats,
    new_gradient: Floats,
) -> float:
    """Fill `new_x` and `new_gradient` at a point that meets Wolfe's conditions. Returns its value, or NaN."""
    low, low_value, low_slope = 0.0, value, slope
    high, high_value, high_slope = math.inf, 0.0, 0.0
    for _ in range(MAX_TRIALS):
        for i in range(len(x)):
            new_x[i] = max(x[i] + step * direction[i], 0.0)
        new_value = evaluate(problem, new_x, new_gradient)[0]
        new_slope = np.dot(new_gradient, direction)
        if not new_value <= min(low_value, value + SUFFICIENT_DECREASE * step * slope):
            high, high_value, high_slope = step, new_value, new_slope
        elif abs(new_slope) <= -CURVATURE * slope or (step == longest and new_slope < 0):
            return new_value
        else:
            if new_slope * (high - low) >= 0:
                high, high_value, high_slope = low, low_value, low_slope
            low, low_value, low_slope = step, new_value, new_slope
            if abs(high - low) <= 0.1 * low:
                return new_value
        if high == math.inf:
            step = min(5 * step, longest)
        else:
            width = high - low
            step = low + width * _interpolate(high_value - low_value, low_slope * width, high_slope * width)
    return math.nan


@njit(cache=True, error_model="numpy")
def _interpolate(rise: float, first_slope: float, last_slope: float) -> float:
    """A guess in (0, 1) at the minimum, by Moré and Thuente's blend of a cubic and a parabola."""
    bend = first_slope + last_slope - 3 * rise
    root = np.sqrt(bend * bend - first_slope * last_slope)
    cubic = (root - first_slope + bend) / (2 * root - first_slope + last_slope)
    parabola = first_slope / (2 * (first_slope - rise))
    guess = min(cubic, (cubic + parabola) / 2)
    return min(guess, 0.9) if guess > 1e-3 else 1e-3
