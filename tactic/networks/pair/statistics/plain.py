"""The statistics of a table of numbers: dependence, residuals and shapes."""

from collections.abc import Mapping

import numpy as np

from tactic.arrays import Floats
from tactic.tables.contrasts import with_contrasts
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.table import column_means, skew_signs, standardise

N_STATISTICS = 117
CHUNK_CELLS = 100_000
"""Small enough for a processor's cache."""


def pair_statistics(values: Floats, contrasts: Mapping[int, Floats] | None = None) -> Floats:
    """(n, d) -> (d, d, N_STATISTICS) float32. Cell (i, j) treats i as the cause; the diagonal is 0.

    An unordered column's `contrasts` stand in for its curves.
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
        _bivariate(basis[..., :1], z, polynomials),
        _bivariate(basis, z, polynomials),
        _bivariate(gaussian[..., None], gaussian, polynomials),
        residual_dependence(linear_residuals, z),
        residual_dependence(additive_residuals, gaussian),
        _interactions(ranked_residuals, polynomials[..., 0]),
    ]
    nodes = [shape(z), shape(linear_residuals), shape(additive_residuals), _ties(places, z, gaussian)]
    sizes = np.array([np.log(n / 200), np.log(d / 10)])
    return assemble(pairs, nodes, sizes)


def assemble(pairs: list[Floats], nodes: list[Floats], overall: Floats) -> Floats:
    """Join (d, d, .), (d, .) and (.,) statistics. A node's go to the cells where it is the effect."""
    d = len(pairs[0])
    parts = [np.broadcast_to(part, (d, d, part.shape[-1])) for part in (*pairs, *nodes, overall)]
    joined = np.concatenate(parts, axis=-1, dtype=np.float32)
    joined[np.arange(d), np.arange(d)] = 0
    return np.clip(joined, -8, 8)


def squash(correlations: Floats) -> Floats:
    """Stretch the small correlations, among which significance is decided."""
    return np.arcsinh(8 * correlations) * 0.7


def significance(correlations: Floats, rows: Floats | float) -> Floats:
    return np.log1p(rows * np.arctanh(np.clip(correlations, -0.9999, 0.9999)) ** 2) / 2 - 1


def cross_moments(left: Floats, right: Floats) -> Floats:
    """(n, d, a) and (n, d, b) -> (d, d, a * b) means of products."""
    n, d, a = left.shape
    products = left.reshape(n, -1).T @ right.reshape(n, -1) / n
    return products.reshape(d, a, d, -1).transpose(0, 2, 1, 3).reshape(d, d, -1)


def smooth_basis(z: Floats, polynomials: Floats) -> Floats:
    """(n, d, 5) near-orthonormal functions of each column, the column itself first."""
    square = standardise(np.clip(z, -4, 4) ** 2 / 2 + 1e-3 * z)
    raw = np.stack([z, square, *np.moveaxis(polynomials[..., :3], -1, 0)], axis=-1).transpose(1, 0, 2)
    # The ridge sends to zero the functions that a column of few values cannot tell apart.
    gram = raw.mT @ raw / len(z) + np.diag([1e-9, 1e-3, 1e-3, 1e-3, 1e-3])[None]
    return (raw @ np.linalg.inv(np.linalg.cholesky(gram)).mT).transpose(1, 0, 2)


def shape(z: Floats) -> Floats:
    """(n, d) standardised -> (d, 4) skewness and tail weight, each by a moment and robustly."""
    square = z * z
    measures = [
        np.arcsinh(column_means(square * z)),
        np.log(column_means(square * square) / 3 + 0.01),
        8 * column_means(z * np.exp(-square / 2)),
        8 * (column_means(np.abs(z)) - 0.8),
    ]
    return np.stack(measures, axis=-1)


def residual_dependence(residuals: Floats, causes: Floats) -> Floats:
    """(d, d, 14): how the size and sign of j's standardised residual follow column i and i's residual."""
    response = _odd_and_even(residuals)
    with_cause = cross_moments(np.stack([causes, standardise(np.abs(causes))], axis=-1), response)
    with_residual = cross_moments(np.stack([residuals, response[..., 0]], axis=-1), response[..., :3])
    return squash(np.concatenate([with_cause, with_residual], axis=-1))


def _odd_and_even(e: Floats) -> Floats:
    """Four functions of a residual, each less the part that is linear in it."""
    bounded = np.clip(e, -3, 3)
    functions = np.stack([np.abs(e), np.tanh(2 * e), bounded * bounded * bounded, bounded * bounded])
    functions -= column_means(functions * e[None])[:, None] * e[None]
    functions -= column_means(functions)[:, None]
    return np.moveaxis(functions / np.sqrt(column_means(functions**2) + 1e-4)[:, None], 0, -1)


def linear_dependence(z: Floats) -> tuple[Floats, Floats]:
    """Correlations given nothing, the best single column and all columns; and the last one's residuals."""
    n, d = z.shape
    correlation = z.T @ z / n * (1 - 1e-6)
    np.fill_diagonal(correlation, 1)
    precision = np.linalg.inv(correlation + (1e-6 + 0.1 * (d / n) ** 3) * np.eye(d))
    root = np.sqrt(precision.diagonal())
    partial = -precision / np.outer(root, root)

    weakest = np.abs(correlation)
    for k, column in enumerate(correlation):
        left = np.sqrt(np.maximum(1 - column**2, 1e-9))
        given = np.abs(correlation - np.outer(column, column)) / np.outer(left, left)
        given[k] = given[:, k] = 1
        weakest = np.minimum(weakest, given)

    strengths = np.stack([correlation, partial, weakest], axis=-1)
    fisher = np.arctanh(np.clip(strengths, -0.9999, 0.9999))
    explained = np.broadcast_to(np.log(root)[None, :, None], (d, d, 1))
    return np.concatenate([1.5 * fisher, significance(strengths, n), explained], axis=-1), standardise(
        z @ precision
    )


def _additive(basis: Floats, z: Floats) -> tuple[Floats, Floats]:
    """What i adds to an additive model of j on all other columns, and that model's residuals."""
    n, d, m = basis.shape
    design = basis.reshape(n, d * m)
    ridge = np.tile([1e-6 + 0.1 * (d / n) ** 3] + [0.003 + (d * m / n) ** 2] * (m - 1), d)
    inverse = np.linalg.inv(design.T @ design / n + np.diag(ridge))
    blocks = inverse.reshape(d, m, d, m).transpose(0, 2, 1, 3)
    own = blocks[np.arange(d), np.arange(d)]
    given_rest = np.linalg.inv(own)

    weights = blocks @ given_rest[None, :, :, :1]
    spread = own[:, None] - blocks @ given_rest[None] @ blocks.mT + 1e-9 * np.eye(m)[None, None]
    spread[np.arange(d), np.arange(d)] = np.eye(m)
    noise = given_rest[None, :, 0, 0]
    gain = np.abs((weights * np.linalg.solve(spread, weights)).sum(axis=(2, 3))) / noise
    straight = weights[..., 0, 0] ** 2 / spread[..., 0, 0] / noise

    whiten = np.linalg.inv(np.linalg.cholesky(own[:, ::-1, ::-1]))[:, ::-1, ::-1]
    canonical = -whiten[:, None] @ blocks @ whiten[None].mT
    measures = [
        np.log1p(n * gain) / 2 - 1,
        np.log1p(n * np.abs(gain - straight)) / 2 - 1,
        np.log1p(n * (canonical**2).sum(axis=(2, 3))) / 2 - 1,
        np.broadcast_to(-np.log(noise) / 2, (d, d)),
        *squash(canonical[..., :2, :2]).reshape(d, d, 4).transpose(2, 0, 1),
    ]
    residuals = design @ weights[..., 0].transpose(0, 2, 1).reshape(d * m, d)
    return np.stack(measures, axis=-1), standardise(residuals)


def _bivariate(basis: Floats, z: Floats, polynomials: Floats) -> Floats:
    """(d, d, 10): the fit of j on `basis` of i alone; its residual's shape, and its dependence on i."""
    n, d = z.shape
    effects = np.ascontiguousarray(z.T, dtype=np.float32)
    mean, parts = np.full((n, 1), 1 / n, dtype=np.float32), []
    for causes in np.array_split(np.arange(d), min(d, -(-n * d * d // CHUNK_CELLS))):
        functions = basis[:, causes].transpose(1, 2, 0).astype(np.float32, order="C")
        probes = polynomials[:, causes, :3].transpose(1, 0, 2).astype(np.float32, order="C") / n
        slopes = effects[None] @ functions.mT / n
        e = slopes * functions if functions.shape[1] == 1 else slopes @ functions
        np.subtract(effects[None], e, out=e)
        variance = np.vecdot(e, e)[..., None] / n + np.float32(1e-6)
        e *= 1 / np.sqrt(variance)
        size, bell = np.abs(e), e * e
        bell *= -0.5
        np.exp(bell, out=bell)
        width, peak = size @ mean - 0.8, bell @ mean - 0.707
        skew = np.vecdot(e, bell)[..., None] / n
        straight = e @ probes
        e *= 2
        dependence = [
            squash(1.6 * (size @ probes)),
            squash(3 * (np.tanh(e, out=e) @ probes) - 2.2 * straight),
        ]
        parts.append(
            np.concatenate([-np.log(variance), 8 * width, 8 * skew, 12 * peak, *dependence], axis=-1)
        )
    return np.concatenate(parts)


def _interactions(residuals: Floats, ranks: Floats) -> Floats:
    """(d, d, 2): the strongest product of i and a third column in j, and of i and j in a third."""
    n, d = ranks.shape
    ranks32, residuals32 = ranks.astype(np.float32), residuals.astype(np.float32)
    triples = np.abs(np.stack([(ranks32 * column[:, None]).T @ residuals32 for column in ranks32.T])) / n
    same = np.eye(d, dtype=bool)
    triples[same[:, :, None] | same[:, None, :] | same[None]] = 0
    return np.log1p(n * np.stack([triples.max(axis=1), triples.max(axis=2)], axis=-1) ** 2) - 1.5


def _ties(places: Floats, z: Floats, gaussian: Floats) -> Floats:
    """(d, 5): how discrete each column is, how far its ends are piled up, and how far from Gaussian."""
    n = len(places)
    distinct = 1 + (np.diff(np.sort(places, axis=0), axis=0) > 0).sum(axis=0)
    measures = [
        np.log(distinct / n) / 2,
        2.0 * (distinct == 2),
        4 * places.min(axis=0),
        4 * (1 - places.max(axis=0)),
        np.log(1.001 - (z * gaussian).mean(axis=0)) / 2 + 2,
    ]
    return np.stack(measures, axis=-1)
