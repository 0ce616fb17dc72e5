"""Statistics of how a table came about: its gaps, its limits of measurement, and its environments."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.plain import (
    cross_moments,
    in_order,
    linear_dependence,
    significance,
    squash,
    with_leading,
)
from tactic.tables.contrasts import centred_within
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import standardise

LEAST_PILE, FEWEST_FINE_VALUES, MOST_PILED_COLUMNS = 0.04, 20, 12
"""A column of many values piles up if this share of its rows has its lowest value or its highest."""
FEWEST_FREE_ROWS = 5
"""A column that is left alone in fewer rows than this is treated as if it were never a target."""
FEWEST_ROWS_FOR_A_SPREAD = 4
FEWEST_CONTROL_ROWS = 20
"""With this many rows free of any intervention, they alone give a column's usual value and spread."""


def gaps(polynomials: Floats, missing: Bools) -> Floats:
    """Compute `catalogue.GAPS`: the dependence in the rows that have both columns, and how many those are."""
    n, seen = len(missing), 1.0 * ~missing
    both = np.maximum(seen.T @ seen, 1)
    known = polynomials[..., :2] * seen[..., None]
    # Each pair is centred on its own rows, since those are no fair sample of either column.
    means = cross_moments(known, seen[..., None]) * n / both[..., None]
    products = cross_moments(known, known) * n / both[..., None]
    moments = products - (means[..., :, None] * means.swapaxes(0, 1)[..., None, :]).reshape(products.shape)
    measures = {
        "rows_lost": -2 * np.log(both / n),
        "effect_missing": 4 * missing.mean(axis=0)[None],
        "significance": significance(moments[..., 0], both),
        "dependence": np.log1p(both * np.square(moments).sum(axis=-1)) / 2 - 1,
        "absence": np.abs(squash(known[..., 0].T @ standardise(1.0 * missing) / n)),
    }
    return with_leading(catalogue.GAPS, squash(moments), measures)


def limits(table: Prepared) -> Floats:
    """Compute `catalogue.LIMITS`: the dependence that stays in the rows where a piled-up column is measured.

    Such a column hides its true value in the other rows, so there it cannot part its cause from its effect.
    """
    values = table.filled[0]
    (n, d), at_limit = (
        values.shape,
        (values == values.min(axis=0)[None]) | (values == values.max(axis=0)[None]),
    )
    is_fine = (
        np.array([len(np.unique(column)) >= FEWEST_FINE_VALUES for column in values.T]) & ~table.unordered
    )
    piles = at_limit.mean(axis=0) * (is_fine & (at_limit.sum(axis=0) > 4))
    piled = [
        column
        for column in np.argsort(-piles, kind="stable")[:MOST_PILED_COLUMNS]
        if piles[column] > LEAST_PILE
    ]
    if not piled:
        return np.zeros((d, d, len(catalogue.LIMITS)))
    z = table.completions[0].values
    on_all_rows = _partial_sizes(z)
    weakest, rows = on_all_rows, np.full((d, d), float(n))
    for column in piled:
        partial = _partial_sizes(z[~at_limit[:, column]])
        partial[column] = partial[:, column] = 1
        rows = np.where(partial < weakest, n - at_limit[:, column].sum(), rows)
        weakest = np.minimum(weakest, partial)
    measures = {
        "partial_correlation": squash(weakest),
        "significance": significance(weakest, rows),
        "drop": significance(on_all_rows - weakest, rows) + 1,
        "pile": 4 * piles[None],
    }
    return in_order(catalogue.LIMITS, measures)


def _partial_sizes(values: Floats) -> Floats:
    """Return the size of each pair's partial correlation given all the other columns."""
    (n, d), z = values.shape, standardise(values)
    precision = np.linalg.inv(z.T @ z / n + (1e-6 + 0.1 * (d / n) ** 3) * np.eye(d))
    return np.abs(precision) / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))


def batches(z: Floats, groups: Ints) -> Floats:
    """Compute `catalogue.BATCHES`: how columns differ between environments, and whether two differ alike."""
    n, count = len(z), groups.max() + 1
    gaussian = normal_scores(quantiles(z))
    between = gaussian - centred_within(gaussian, groups)
    residuals = linear_dependence(gaussian)[1]
    shifts = [
        np.square(part).mean(axis=0) for part in (between, residuals - centred_within(residuals, groups))
    ]
    effect_shift, residual_shift = (np.log1p(n * shift / (count - 1)) / 2 for shift in shifts)
    measures = {
        "shift_together": squash(between.T @ between / n),
        "effect_shift": effect_shift,
        "residual_shift": residual_shift,
        "count": np.log(count) / 2,
        "count_per_row": 1 + 2 * count / n,
    }
    return in_order(catalogue.BATCHES, measures)


def experiments(z: Floats, polynomials: Floats, acted_on: Bools) -> Floats:
    """Compute `catalogue.EXPERIMENTS`: what becomes of j where i is intervened on and j is not."""
    n, is_target, is_free = len(z), 1.0 * acted_on, 1.0 * ~acted_on
    is_free = np.where(is_free.sum(axis=0, keepdims=True) < FEWEST_FREE_ROWS, 1.0, is_free)
    untouched = acted_on.sum(axis=1) == 0
    usual = np.where(untouched[:, None] if untouched.sum() >= FEWEST_CONTROL_ROWS else is_free > 0, z, np.nan)
    centre = np.nanmedian(usual, axis=0)[None]
    scale = np.nanmean(np.abs(usual - centre), axis=0)[None] * 1.25 + 0.01
    moved = np.clip((z - centre) / scale, -30, 30)

    # Cell (i, j) of these is over the rows in which i is a target and j is not.
    rows = is_target.T @ is_free
    count = np.maximum(rows, 1)
    shift, size = is_target.T @ (moved * is_free) / count, is_target.T @ (moved**2 * is_free) / count
    # A column's response to being a target is clearest in the rows that have few other targets.
    few_targets = is_target / np.maximum(is_target.sum(axis=1, keepdims=True), 1) ** 2
    own_shift = (few_targets * moved).sum(axis=0) / (few_targets.sum(axis=0) + 1e-9)
    ranks = polynomials[..., 0]
    not_target = 1 - is_target
    rank_otherwise = not_target.T @ (ranks * is_free) / np.maximum(not_target.T @ is_free, 1)
    rank_shift = is_target.T @ (ranks * is_free) / count - rank_otherwise
    direct, residuals = _regress_where_free(standardise(moved), is_free)
    inverse_error = np.sqrt(count * np.maximum(1 - count / n, 0.05))
    while_acted, while_free = (_correlation_where(z, weights, is_free) for weights in (is_target, not_target))
    has_enough_rows = rows >= FEWEST_ROWS_FOR_A_SPREAD
    target_moved = is_target * moved
    tracking = target_moved.T @ (moved * is_free) / np.sqrt((is_target * moved**2).T @ is_free + 1e-3)
    measures = {
        "rows": np.log1p(rows) / 2,
        "own_shift": np.arcsinh(np.abs(own_shift))[None],
        "own_rows": np.log1p(is_target.sum(axis=0))[None] / 2,
        "shift": np.arcsinh(np.abs(shift)),
        "shift_significance": np.arcsinh(np.abs(shift) * inverse_error / 2),
        "rank_shift_significance": np.arcsinh(np.abs(rank_shift) * inverse_error / 2),
        "response": np.arcsinh(3 * shift * own_shift[:, None] / (own_shift[:, None] ** 2 + 0.5)),
        "tracking": np.arcsinh(tracking / 2),
        "mean_square": np.log(size + 0.05) * (rows > 0),
        "variance": np.log((size - shift**2).clip(0) + 0.05) * has_enough_rows,
        "residual_shift": np.arcsinh(np.abs(is_target.T @ residuals) / np.sqrt(count) / 2),
        "correlation_while_set": squash(while_acted) * has_enough_rows,
        "significance_while_set": significance(while_acted, rows) * has_enough_rows,
        "correlation_while_free": squash(while_free),
        "partial_correlation": squash(direct),
        "partial_significance": significance(direct, is_free.sum(axis=0)[None]),
    }
    return in_order(catalogue.EXPERIMENTS, measures)


def _correlation_where(z: Floats, first: Floats, second: Floats) -> Floats:
    """Correlate each i with each j, in the rows where `first[:, i]` and `second[:, j]` are both 1."""
    count = np.maximum(first.T @ second, 1)
    left, right = (first * z).T @ second / count, first.T @ (second * z) / count
    spreads = ((first * z**2).T @ second / count - left**2) * (first.T @ (second * z**2) / count - right**2)
    return ((first * z).T @ (second * z) / count - left * right) / np.sqrt(np.abs(spreads) + 1e-6)


def _regress_where_free(z: Floats, free: Floats) -> tuple[Floats, Floats]:
    """Return the (d, d) partial correlations with each j, and its (n, d) residuals, where it is no target."""
    partial, residuals = np.zeros((z.shape[1],) * 2), np.zeros_like(z)
    for column, rows in enumerate(free.T > 0):
        part = z[rows] - z[rows].mean(axis=0, keepdims=True)
        ridge = 1e-4 + 0.5 * (z.shape[1] / len(part)) ** 2
        precision = np.linalg.inv(part.T @ part / len(part) + ridge * np.eye(z.shape[1]))
        partial[:, column] = -precision[column] / np.sqrt(precision.diagonal() * precision[column, column])
        residuals[rows, column] = standardise(part @ precision[:, [column]])[:, 0]
    return partial, residuals
