"""Exact linear relations among a table's columns, such as a total and its parts."""

import numpy as np

from tactic.arrays import Floats, Ints

EXACT = 1e-11
"""The share of a column's variance that may be left unexplained."""
SPARE_ROWS = 6
"""With about as many columns as rows, any column is a combination of the others."""
MOST_PARTS = 8
"""Where rows are too few to regress a column on all the others, this many of them are tried."""
_CHUNK = 128


def correlations(z: Floats) -> tuple[Floats, Floats]:
    """(n, d) standardised, with NaN -> (d, d) correlations in the rows that have both, and their number."""
    seen = ~np.isnan(z)
    if seen.all():
        return z.T @ z / len(z), np.full((z.shape[1],) * 2, float(len(z)))
    known, present = np.where(seen, z, 0.0), seen.astype(np.float64)
    rows = present.T @ present
    means, squares, products = (
        a.T @ b / np.maximum(rows, 1) for a, b in ((known, present), (known**2, present), (known, known))
    )
    variances = np.maximum(squares - means**2, 1e-6)
    return (products - means * means.T) / np.sqrt(variances * variances.T), rows


def precision(correlation: Floats) -> Floats:
    """The inverse, kept finite. One over its diagonal is the variance that the other columns leave."""
    return np.linalg.inv(correlation + 1e-13 * np.eye(len(correlation)))


def null_space(correlation: Floats, inverse: Floats) -> Floats:
    """(d, k) orthonormal weights under which standardised columns sum to 0."""
    unexplained = 1 / np.abs(inverse.diagonal())
    if unexplained.min() > 100 * EXACT:
        return np.zeros((len(correlation), 0))
    sizes, directions = np.linalg.eigh(correlation)
    return directions[:, sizes < EXACT]


def sparse_null_space(z: Floats, correlation: Floats) -> Floats:
    """As `null_space`, of the relations among a few columns each. They are checked on the rows they have."""
    d, seen, relations = len(correlation), ~np.isnan(z), []
    steps = min(MOST_PARTS, d - 1, len(z) // 4)
    for start in range(0, d, _CHUNK):
        targets = np.arange(start, min(start + _CHUNK, d))
        chosen, unexplained = _forward_selection(correlation, targets, steps)
        # Correlations from different rows only roughly agree with each other.
        for at in np.flatnonzero(unexplained < (1e-4 if seen.all() else 0.3)):
            columns = np.append(targets[at], chosen[at])
            rows = np.logical_and.accumulate(seen[:, columns], axis=1)
            size = int((rows.sum(axis=0) >= np.arange(steps + 1) + 2 * SPARE_ROWS).sum())
            if (
                size > 2
                and (weights := _fit(z[np.flatnonzero(rows[:, size - 1])[:200, None], columns[:size]]))
                is not None
            ):
                relations.append(np.bincount(columns[:size], weights, d))
    if not relations:
        return np.zeros((d, 0))
    _, sizes, directions = np.linalg.svd(np.array(relations), full_matrices=False)
    return directions[sizes > 1e-4].T


def _forward_selection(correlation: Floats, targets: Ints, steps: int) -> tuple[Ints, Floats]:
    """For each target, the (targets, steps) columns that add most in turn, and the variance left."""
    each = np.arange(len(targets))
    links, left = correlation[targets].copy(), np.ones((len(targets), len(correlation)))
    left[each, targets] = 0
    chosen, factors = (
        np.zeros((len(targets), steps), dtype=int),
        np.zeros((len(targets), steps, len(correlation))),
    )
    unexplained = np.ones(len(targets))
    for step in range(steps):
        chosen[:, step] = best = np.where(left > 1e-3, links**2 / np.maximum(left, 1e-3), -1).argmax(axis=1)
        root = np.sqrt(np.maximum(left[each, best], 1e-3))
        shared = (factors[each, :step, best][:, None] @ factors[:, :step])[:, 0]
        factors[:, step] = factor = (correlation[best] - shared) / root[:, None]
        along = (links[each, best] / root).clip(-1, 1)
        links -= along[:, None] * factor
        left -= factor**2
        unexplained -= along**2
    return chosen, unexplained


def _fit(values: Floats) -> Floats | None:
    """Weights, with -1 first, if the first column is exactly a combination of the others."""
    # A column that is nearly always the same is matched by chance.
    if np.count_nonzero(values[:, 0] != np.median(values[:, 0])) < values.shape[1] + SPARE_ROWS:
        return None
    centred = values - values.mean(axis=0)[None]
    weights = np.append(-1, np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0])
    return weights if np.square(centred @ weights).sum() < EXACT * np.square(centred[:, 0]).sum() else None


def derived_columns(space: Floats, reluctance: Floats) -> dict[int, Floats]:
    """For each relation of `space`, a column to call derived, with the (d,) weights of the others in it.

    It is the one that weighs most, as a total does, unless another is the sum of all the rest. Neither rule
    looks at the columns' order. `reluctance` divides a column's claim.
    """
    rest, pivots = space.copy(), []
    for _ in range(space.shape[1]):
        norms = np.square(rest).sum(axis=1)
        pivots.append(pivot := int(np.where(norms > 1e-12, np.round(norms, 9) / reluctance, -1).argmax()))
        rest -= np.outer(rest @ rest[pivot], rest[pivot] / norms[pivot])
    relations = np.linalg.solve(space[pivots].T, space.T)
    relations[np.abs(relations) < 1e-6] = 0
    derived, shared = {}, np.count_nonzero(relations, axis=0) > 1
    for pivot, relation in zip(pivots, relations, strict=True):
        opposed = np.flatnonzero(relation < 0)
        is_sum = len(opposed) == 1 and not shared[opposed[0]] and reluctance[opposed[0]] <= reluctance[pivot]
        column = int(opposed[0]) if is_sum and np.count_nonzero(relation) > 2 else pivot
        derived[column] = np.where(np.arange(len(relation)) == column, 0, -relation / relation[column])
    return derived
