"""Cubic regression splines, for the baselines that fit additive models."""

import math

import numpy as np
from scipy.interpolate import BSpline

from tactic.arrays import Floats

ROWS_PER_COEFFICIENT = 3
CUBIC = 4
"""The number of B-splines that span a single cubic."""


def affordable_splines(splines: int, rows: int, parents: int) -> int:
    """Return how many splines each parent may have, by CAM's rule of three rows for each coefficient."""
    return min(splines, max(math.ceil(rows / (ROWS_PER_COEFFICIENT * parents)), 2))


def spline_basis(column: Floats, splines: int) -> Floats:
    """Return fewer than `splines` centred orthonormal functions of an (n,) column, smoothest first.

    The first is the line, and leading functions span a smoother model. A column with few distinct values
    gives few functions.
    """
    if np.ptp(column) == 0:
        return np.empty((len(column), 0))
    x = (column - column.min()) / np.ptp(column)
    breaks = np.unique(np.quantile(x, np.linspace(0, 1, max(splines, CUBIC) - 2)))
    knots = np.pad(breaks, CUBIC - 1, mode="edge")
    curves = BSpline(knots, np.eye(len(knots) - CUBIC), CUBIC - 1)
    line = (x - x.mean()) / np.linalg.norm(x - x.mean())
    design = curves(x)
    design -= design.mean(axis=0) + np.outer(line, line @ design)
    left, sizes, right = np.linalg.svd(design, full_matrices=False)
    kept = sizes > 1e-6
    # Two Gauss points an interval integrate the squared second derivative exactly.
    widths = np.diff(breaks)
    points = (breaks[:-1] + widths * (0.5 + np.array([[-1], [1]]) / np.sqrt(12))).ravel()
    bending = np.sqrt(np.tile(widths, 2))[:, None] * curves(points, nu=2) @ (right[kept].T / sizes[kept])
    roughest_first = np.linalg.svd(bending)[2]
    return np.column_stack([line, left[:, kept] @ roughest_first[::-1].T])[:, : splines - 1]
