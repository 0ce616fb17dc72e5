"""The statistics of a table of numbers: dependence, residuals and shapes."""

import math
from collections.abc import Mapping

import numpy as np

from tactic.arrays import Floats
from tactic.networks.pair.statistics import catalogue
from tactic.tables.contrasts import with_contrasts
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.table import column_means, skew_signs, standardise

N_STATISTICS = len(catalogue.PLAIN)
LARGEST = 8
"""Every statistic is cut off at this size."""
LARGEST_CORRELATION = 0.9999
GAUSSIAN_MEAN_SIZE, GAUSSIAN_MEAN_BELL = 0.8, 0.707
"""The means of |z| and of exp(-z^2 / 2), for a standard Gaussian z."""
CHUNK_CELLS = 100_000
"""This many cells fit in a processor's cache."""


def pair_statistics(values: Floats, contrasts: Mapping[int, Floats] | None = None) -> Floats:
    """Compute the statistics of `catalogue.PLAIN` for (n, d) `values`, as (d, d, N_STATISTICS) float32.

    Cell (i, j) treats i as the cause, and the diagonal is 0. An unordered column's `contrasts` stand in for
    its curves.
    """
    n, d = values.shape
    z = standardise(values)
    z *= skew_signs(z)
    places = quantiles(z)
    gaussian, polynomials = normal_scores(places), legendre(places, 4)
    basis = smooth_basis(z, polynomials)
    if contrasts:
        polynomials, basis = with_contrasts(polynomials, contrasts), with_contrasts(basis, contrasts)

    linear, linear_residuals = linear_dependence(z)
    ranked, ranked_residuals = linear_dependence(gaussian)
    additive, additive_residuals = _additive(basis[..., :4], z)
    pairs = [
        squash(cross_moments(polynomials, polynomials)),
        linear,
        ranked,
        additive,
        bivariate(basis[..., :1], z, polynomials),
        bivariate(basis, z, polynomials),
        bivariate(gaussian[..., None], gaussian, polynomials),
        residual_dependence(linear_residuals, z),
        residual_dependence(additive_residuals, gaussian),
        _interactions(ranked_residuals, polynomials[..., 0]),
    ]
    nodes = [shape(z), shape(linear_residuals), shape(additive_residuals), _ties(places, z, gaussian)]
    sizes = np.array([np.log(n / 200), np.log(d / 10)])
    return assemble(pairs, nodes, sizes)


def assemble(pairs: list[Floats], nodes: list[Floats], overall: Floats) -> Floats:
    """Join statistics of pairs (d, d, k), of nodes (d, k) and of the whole table (k,) into one array.

    A node's statistics go to the cells in which it is the effect.
    """
    d = len(pairs[0])
    parts = [np.broadcast_to(part, (d, d, part.shape[-1])) for part in (*pairs, *nodes, overall)]
    joined = np.concatenate(parts, axis=-1, dtype=np.float32)
    joined[np.arange(d), np.arange(d)] = 0
    return np.clip(joined, -LARGEST, LARGEST)


def in_order(group: catalogue.Group, measures: Mapping[str, Floats | float]) -> Floats:
    """Stack the `measures` on a last axis, in the order of their names in `group`. They are broadcast."""
    return np.stack(np.broadcast_arrays(*(measures[name] for name in group)), axis=-1)


def with_leading(group: catalogue.Group, leading: Floats, measures: Mapping[str, Floats]) -> Floats:
    """Stack a group whose first statistics are the (d, d, k) `leading`, and whose others are `measures`."""
    return in_order(group, {**dict(zip(group, np.moveaxis(leading, -1, 0), strict=False)), **measures})


def squash(correlations: Floats) -> Floats:
    """Stretch the small correlations, among which significance is decided."""
    return np.arcsinh(8 * correlations) * 0.7


def significance(correlations: Floats, rows: Floats | float) -> Floats:
    """Measure how far correlations on this many rows exceed chance, on a logarithmic scale."""
    return log_evidence(rows * _fisher(correlations) ** 2)


def _fisher(correlations: Floats) -> Floats:
    return np.arctanh(np.clip(correlations, -LARGEST_CORRELATION, LARGEST_CORRELATION))


def log_evidence(chi_square: Floats) -> Floats:
    """Put chi-squares on a logarithmic scale."""
    return np.log1p(chi_square) / 2 - 1


def cross_moments(left: Floats, right: Floats) -> Floats:
    """Return the (d, d, a * b) mean products of the (n, d, a) and the (n, d, b) functions of the columns."""
    n, d, a = left.shape
    products = left.reshape(n, -1).T @ right.reshape(n, -1) / n
    return products.reshape(d, a, d, -1).transpose(0, 2, 1, 3).reshape(d, d, -1)


def smooth_basis(z: Floats, polynomials: Floats) -> Floats:
    """Return (n, d, 5) nearly orthonormal functions of each column, starting with the column itself."""
    square = standardise(np.clip(z, -4, 4) ** 2 / 2 + 1e-3 * z)
    raw = np.stack([z, square, *np.moveaxis(polynomials[..., :3], -1, 0)], axis=-1).transpose(1, 0, 2)
    # The ridge sends to zero the functions that a column of few values cannot tell apart.
    gram = raw.mT @ raw / len(z) + np.diag([1e-9, 1e-3, 1e-3, 1e-3, 1e-3])[None]
    return (raw @ np.linalg.inv(np.linalg.cholesky(gram)).mT).transpose(1, 0, 2)


def shape(z: Floats) -> Floats:
    """Measure the skew and the tails of the standardised (n, d) `z`, by moments and robustly, as (d, 4)."""
    square = z * z
    measures = {
        "skewness": np.arcsinh(column_means(square * z)),
        "kurtosis": np.log(column_means(square * square) / 3 + 0.01),
        "robust_skewness": 8 * column_means(z * np.exp(-square / 2)),
        "robust_width": 8 * (column_means(np.abs(z)) - GAUSSIAN_MEAN_SIZE),
    }
    return in_order(catalogue.SHAPE, measures)


def residual_dependence(residuals: Floats, causes: Floats) -> Floats:
    """Measure how the size and sign of j's residual follow column i and i's residual, as (d, d, 14)."""
    response = _odd_and_even(residuals)
    with_cause = cross_moments(np.stack([causes, standardise(np.abs(causes))], axis=-1), response)
    with_residual = cross_moments(np.stack([residuals, response[..., 0]], axis=-1), response[..., :3])
    return squash(np.concatenate([with_cause, with_residual], axis=-1))


def _odd_and_even(residual: Floats) -> Floats:
    """Return a residual's size, soft sign, cube and square, each less the part that is linear in it."""
    bounded = np.clip(residual, -3, 3)
    functions = np.stack(
        [np.abs(residual), np.tanh(2 * residual), bounded * bounded * bounded, bounded * bounded]
    )
    functions -= column_means(functions * residual[None])[:, None] * residual[None]
    functions -= column_means(functions)[:, None]
    return np.moveaxis(functions / np.sqrt(column_means(functions**2) + 1e-4)[:, None], 0, -1)


def linear_dependence(z: Floats) -> tuple[Floats, Floats]:
    """Return (d, d, 7) statistics of linear dependence, and each column's (n, d) residual on all others.

    They are the correlations given nothing, given all other columns, and given the one that leaves the least.
    """
    n, d = z.shape
    correlation = z.T @ z / n * (1 - 1e-6)
    np.fill_diagonal(correlation, 1)
    precision = np.linalg.inv(correlation + _linear_ridge(n, d) * np.eye(d))
    root = np.sqrt(precision.diagonal())
    partial = -precision / np.outer(root, root)

    weakest = np.abs(correlation)
    for k, column in enumerate(correlation):
        left = np.sqrt(np.maximum(1 - column**2, 1e-9))
        given = np.abs(correlation - np.outer(column, column)) / np.outer(left, left)
        given[k] = given[:, k] = 1
        weakest = np.minimum(weakest, given)

    strengths = np.stack([correlation, partial, weakest], axis=-1)
    explained = np.broadcast_to(np.log(root)[None, :, None], (d, d, 1))
    statistics = np.concatenate([1.5 * _fisher(strengths), significance(strengths, n), explained], axis=-1)
    return statistics, standardise(z @ precision)


def _linear_ridge(n: int, d: int) -> float:
    """Return a ridge that is negligible until the columns are nearly as many as the rows."""
    return 1e-6 + 0.1 * (d / n) ** 3


def _additive(basis: Floats, z: Floats) -> tuple[Floats, Floats]:
    """Return what i adds to an additive model of j on all other columns, and that model's residuals."""
    n, d, m = basis.shape
    design = basis.reshape(n, d * m)
    line_ridge, curve_ridge = _linear_ridge(n, d), 0.003 + (d * m / n) ** 2
    ridge = np.tile([line_ridge] + [curve_ridge] * (m - 1), d)
    # All d regressions come from one inverse, whose (m, m) blocks are indexed by cause and effect.
    inverse = np.linalg.inv(design.T @ design / n + np.diag(ridge))
    blocks = inverse.reshape(d, m, d, m).transpose(0, 2, 1, 3)
    own = blocks[np.arange(d), np.arange(d)]
    given_rest = np.linalg.inv(own)

    # These are the coefficients of the cause's functions, and their covariance in units of the noise.
    weights = blocks @ given_rest[None, :, :, :1]
    covariance = own[:, None] - blocks @ given_rest[None] @ blocks.mT + 1e-9 * np.eye(m)[None, None]
    covariance[np.arange(d), np.arange(d)] = np.eye(m)
    noise = given_rest[None, :, 0, 0]
    gain = np.abs((weights * np.linalg.solve(covariance, weights)).sum(axis=(2, 3))) / noise
    straight = weights[..., 0, 0] ** 2 / covariance[..., 0, 0] / noise

    whiten = np.linalg.inv(np.linalg.cholesky(own[:, ::-1, ::-1]))[:, ::-1, ::-1]
    canonical = -whiten[:, None] @ blocks @ whiten[None].mT
    measures = {
        "gain": log_evidence(n * gain),
        "curved_gain": log_evidence(n * np.abs(gain - straight)),
        "dependence": log_evidence(n * (canonical**2).sum(axis=(2, 3))),
        "explained": -np.log(noise) / 2,
        "line_with_line": squash(canonical[..., 0, 0]),
        "line_with_square": squash(canonical[..., 0, 1]),
        "square_with_line": squash(canonical[..., 1, 0]),
        "square_with_square": squash(canonical[..., 1, 1]),
    }
    residuals = design @ weights[..., 0].transpose(0, 2, 1).reshape(d * m, d)
    return in_order(catalogue.ADDITIVE, measures), standardise(residuals)


def bivariate(basis: Floats, z: Floats, polynomials: Floats) -> Floats:
    """Fit j on the `basis` of i alone, and describe the residual and its dependence on i, as (d, d, 10)."""
    n, d = z.shape
    effects = np.ascontiguousarray(z.T, dtype=np.float32)
    mean, parts = np.full((n, 1), 1 / n, dtype=np.float32), []
    # There are n * d * d residuals, so they are made for a few causes at a time, and changed in place.
    for causes in np.array_split(np.arange(d), min(d, math.ceil(n * d * d / CHUNK_CELLS))):
        functions = basis[:, causes].transpose(1, 2, 0).astype(np.float32, order="C")
        cause_ranks = polynomials[:, causes, :3].transpose(1, 0, 2).astype(np.float32, order="C") / n
        slopes = effects[None] @ functions.mT / n
        residual = slopes * functions if functions.shape[1] == 1 else slopes @ functions
        np.subtract(effects[None], residual, out=residual)
        variance = np.vecdot(residual, residual)[..., None] / n + np.float32(1e-6)
        residual *= 1 / np.sqrt(variance)
        size, bell = np.abs(residual), residual * residual
        bell *= -0.5
        np.exp(bell, out=bell)
        width, peak = size @ mean - GAUSSIAN_MEAN_SIZE, bell @ mean - GAUSSIAN_MEAN_BELL
        skew = np.vecdot(residual, bell)[..., None] / n
        straight = residual @ cause_ranks
        residual *= 2
        soft_sign = np.tanh(residual, out=residual)
        dependence = [
            squash(1.6 * (size @ cause_ranks)),
            squash(3 * (soft_sign @ cause_ranks) - 2.2 * straight),
        ]
        parts.append(
            np.concatenate([-np.log(variance), 8 * width, 8 * skew, 12 * peak, *dependence], axis=-1)
        )
    return np.concatenate(parts)


def _interactions(residuals: Floats, ranks: Floats) -> Floats:
    """Find the strongest product of i and a third column in j, and of i and j in a third, as (d, d, 2)."""
    n, d = ranks.shape
    ranks32, residuals32 = ranks.astype(np.float32), residuals.astype(np.float32)
    # Cell (a, b, c) is the covariance of c's residual with the product of the ranks of a and b.
    triples = np.abs(np.stack([(ranks32 * column[:, None]).T @ residuals32 for column in ranks32.T])) / n
    same = np.eye(d, dtype=bool)
    triples[same[:, :, None] | same[:, None, :] | same[None]] = 0
    return np.log1p(n * np.stack([triples.max(axis=1), triples.max(axis=2)], axis=-1) ** 2) - 1.5


def _ties(places: Floats, z: Floats, gaussian: Floats) -> Floats:
    """Measure how discrete each column is, how its ends pile up and how non-Gaussian it is, as (d, 5)."""
    n = len(places)
    distinct = 1 + (np.diff(np.sort(places, axis=0), axis=0) > 0).sum(axis=0)
    measures = {
        "distinct": np.log(distinct / n) / 2,
        "binary": 2.0 * (distinct == 2),
        "floor": 4 * places.min(axis=0),
        "ceiling": 4 * (1 - places.max(axis=0)),
        "non_gaussian": np.log(1.001 - (z * gaussian).mean(axis=0)) / 2 + 2,
    }
    return in_order(catalogue.TIES, measures)
