"""CAM's pruning: keep a parent only if its term in an additive model is significant."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import fdtrc

from tactic.arrays import Bools, Floats, Ints
from tactic.methods.baselines.additive.splines import affordable_splines, spline_basis
from tactic.tables.table import standardise

RIDGE = 1e-7
"""Keeps the fit defined where parents repeat each other."""
SMOOTH_TERMS = (1, 3)
"""Besides the whole term, the tests try this many of its smoothest functions."""


def complete_dag(order: Ints) -> Bools:
    """Return every edge that agrees with `order`, which lists causes first."""
    position = np.argsort(order)
    return position[:, None] < position[None, :]


def prune(values: Floats, dag: Bools, alpha: float, splines: int) -> Bools:
    """Keep the edges of `dag` whose term in the child's additive model is significant at `alpha`."""
    data = standardise(values)
    bases = [spline_basis(column, splines) for column in data.T]
    kept = np.zeros_like(dag)
    for node in np.flatnonzero(dag.any(axis=0)):
        parents = np.flatnonzero(dag[:, node])
        width = affordable_splines(splines, len(data), len(parents)) - 1
        kept[parents, node] = term_p_values(data[:, node], [bases[p][:, :width] for p in parents]) < alpha
    return kept


def term_p_values(target: Floats, terms: list[Floats]) -> Floats:
    """Test whether the centred `target` needs each (n, width) term of `spline_basis` beside the others.

    One F test of a whole term has little power against a nearly linear effect. So, as a smoothing spline
    would, the test also tries smoother terms, and pays for the choice by Bonferroni's correction.
    """
    design = np.hstack(terms)
    rows, size = design.shape
    padded = np.block([[design, target[:, None]], [RIDGE * np.eye(size), np.zeros((size, 1))]])
    triangle = np.asarray(np.linalg.qr(padded, mode="r"))
    inverse = solve_triangular(triangle[:size, :size], np.eye(size))
    freedom = rows - size - 1
    variance = triangle[size, size] ** 2 / freedom
    p_values = np.ones(len(terms))
    for index, block in enumerate(np.split(inverse, np.cumsum([term.shape[1] for term in terms])[:-1])):
        # Rows of the inverse span what is unique to the term; its last functions are the first to be dropped.
        gains = ((triangle[:size, size] @ np.linalg.qr(block[::-1].T)[0]) ** 2)[::-1].cumsum()
        tried = np.array([*(width for width in SMOOTH_TERMS if width < len(block)), len(block)])
        p_values[index] = len(tried) * fdtrc(tried, freedom, gains[tried - 1] / tried / variance).min()
    return np.minimum(p_values, 1.0)
