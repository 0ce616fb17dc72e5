"""Statistics of how a table came about: its gaps, its order in time, and its environments."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.networks.pair.statistics.plain import cross_moments, linear_dependence, significance, squash
from tactic.tables.contrasts import centred_within
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.row_order import innovations
from tactic.tables.table import standardise

N_GAPS, N_TIME, N_BATCHES, N_EXPERIMENTS = 9, 18, 5, 16


def gaps(polynomials: Floats, missing: Bools) -> Floats:
    """(d, d, N_GAPS): dependence in the rows that have both columns, and how many of them there are."""
    n, seen = len(missing), 1.0 * ~missing
    both = np.maximum(seen.T @ seen, 1)
    known = polynomials[..., :2] * seen[..., None]
    # Each pair is centred on its own rows, since those are no fair sample of either column.
    means = cross_moments(known, seen[..., None]) * n / both[..., None]
    products = cross_moments(known, known) * n / both[..., None]
    moments = products - (means[..., :, None] * means.swapaxes(0, 1)[..., None, :]).reshape(products.shape)
    measures = [
        -2 * np.log(both / n),
        np.broadcast_to(4 * missing.mean(axis=0)[None], both.shape),
        significance(moments[..., 0], both),
        np.log1p(both * np.square(moments).sum(axis=-1)) / 2 - 1,
        np.abs(squash(known[..., 0].T @ standardise(1.0 * missing) / n)),
    ]
    return np.concatenate([squash(moments), np.stack(measures, axis=-1)], axis=-1)


def time(z: Floats, gaussian: Floats) -> Floats:
    """(d, d, N_TIME): dependence between what is new in each row, and on the row before."""
    n, d = z.shape
    fresh, raw = innovations(gaussian), innovations(z)
    memory = np.stack([(gaussian[lag:] * gaussian[:-lag]).mean(axis=0) for lag in (1, 2, 4, 8)])
    # Bartlett's factor, by which a correlation's variance exceeds that of independent rows.
    inflation = np.maximum(1 + 2 * (memory.T * [[1, 1.5, 3, 8]]) @ memory, 1)
    before = np.concatenate([gaussian[:-1], fresh[:-1]], axis=1)
    precision = np.linalg.inv(before.T @ before / n + (0.02 + d / n) * np.eye(2 * d))
    lagged = precision @ before.T @ fresh[1:] / n / np.sqrt(precision.diagonal())[:, None]
    following = fresh[:-1].T @ fresh[1:] / n
    measures = [
        np.log(inflation) + 0.5,
        significance(gaussian.T @ gaussian / n, n / inflation),
        np.broadcast_to(2 * memory[:1], (d, d)),
        squash(following),
        significance(following, n),
        squash(lagged[:d]),
        squash(lagged[d:]),
    ]
    shapes = legendre(quantiles(raw), 2)
    parts = [linear_dependence(fresh)[0], squash(cross_moments(shapes, shapes)), np.stack(measures, axis=-1)]
    return np.concatenate(parts, axis=-1)


def batches(z: Floats, groups: Ints) -> Floats:
    """(d, d, N_BATCHES): how far each column differs between environments, and whether two differ alike."""
    (n, d), count = z.shape, groups.max() + 1
    gaussian = normal_scores(quantiles(z))
    between = gaussian - centred_within(gaussian, groups)
    residuals = linear_dependence(gaussian)[1]
    shifts = [
        np.square(part).mean(axis=0) for part in (between, residuals - centred_within(residuals, groups))
    ]
    nodes = [np.log1p(n * shift / (count - 1)) / 2 for shift in shifts]
    whole = [squash(between.T @ between / n), *nodes, np.log(count) / 2, 1 + 2 * count / n]
    return np.stack([np.broadcast_to(np.atleast_2d(part), (d, d)) for part in whole], axis=-1)


def experiments(z: Floats, polynomials: Floats, acted_on: Bools) -> Floats:
    """(d, d, N_EXPERIMENTS): what becomes of j where i is acted on and j is not, and the reverse."""
    (n, d), on, off = z.shape, 1.0 * acted_on, 1.0 * ~acted_on
    off = np.where(off.sum(axis=0, keepdims=True) < 5, 1.0, off)
    untouched = acted_on.sum(axis=1) == 0
    usual = np.where(untouched[:, None] if untouched.sum() >= 20 else off > 0, z, np.nan)
    centre = np.nanmedian(usual, axis=0)[None]
    scale = np.nanmean(np.abs(usual - centre), axis=0)[None] * 1.25 + 0.01
    moved = np.clip((z - centre) / scale, -30, 30)

    rows = on.T @ off
    count = np.maximum(rows, 1)
    shift, size = on.T @ (moved * off) / count, on.T @ (moved**2 * off) / count
    few_targets = on / np.maximum(on.sum(axis=1, keepdims=True), 1) ** 2
    own = (few_targets * moved).sum(axis=0) / (few_targets.sum(axis=0) + 1e-9)
    ranks = polynomials[..., 0]
    rank_shift = on.T @ (ranks * off) / count - (1 - on).T @ (ranks * off) / np.maximum((1 - on).T @ off, 1)
    direct, residuals = _regress_where_free(standardise(moved), off)
    errors = np.sqrt(count * np.maximum(1 - count / n, 0.05))
    while_acted, while_free = (_correlation_where(z, weights, off) for weights in (on, 1 - on))
    measures = [
        np.log1p(rows) / 2,
        np.broadcast_to(np.arcsinh(np.abs(own))[None], (d, d)),
        np.broadcast_to(np.log1p(on.sum(axis=0))[None] / 2, (d, d)),
        np.arcsinh(np.abs(shift)),
        np.arcsinh(np.abs(shift) * errors / 2),
        np.arcsinh(np.abs(rank_shift) * errors / 2),
        np.arcsinh(3 * shift * own[:, None] / (own[:, None] ** 2 + 0.5)),
        np.arcsinh((on * moved).T @ (moved * off) / np.sqrt((on * moved**2).T @ off + 1e-3) / 2),
        np.log(size + 0.05) * (rows > 0),
        np.log((size - shift**2).clip(0) + 0.05) * (rows > 3),
        np.arcsinh(np.abs(on.T @ residuals) / np.sqrt(count) / 2),
        squash(while_acted) * (rows > 3),
        significance(while_acted, rows) * (rows > 3),
        squash(while_free),
        squash(direct),
        significance(direct, off.sum(axis=0)[None]),
    ]
    return np.stack(measures, axis=-1)


def _correlation_where(z: Floats, first: Floats, second: Floats) -> Floats:
    """(d, d): of i and j, in the rows where `first[:, i]` and `second[:, j]` are both 1."""
    count = np.maximum(first.T @ second, 1)
    left, right = (first * z).T @ second / count, first.T @ (second * z) / count
    spreads = ((first * z**2).T @ second / count - left**2) * (first.T @ (second * z**2) / count - right**2)
    return ((first * z).T @ (second * z) / count - left * right) / np.sqrt(np.abs(spreads) + 1e-6)


def _regress_where_free(z: Floats, free: Floats) -> tuple[Floats, Floats]:
    """Partial correlations (d, d) with each j, and its residuals (n, d), in the rows where it is free."""
    partial, residuals = np.zeros((z.shape[1],) * 2), np.zeros_like(z)
    for column, rows in enumerate(free.T > 0):
        part = z[rows] - z[rows].mean(axis=0, keepdims=True)
        ridge = 1e-4 + 0.5 * (z.shape[1] / len(part)) ** 2
        precision = np.linalg.inv(part.T @ part / len(part) + ridge * np.eye(z.shape[1]))
        partial[:, column] = -precision[column] / np.sqrt(precision.diagonal() * precision[column, column])
        residuals[rows, column] = standardise(part @ precision[:, [column]])[:, 0]
    return partial, residuals
