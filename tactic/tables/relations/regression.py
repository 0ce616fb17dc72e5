"""Find a few columns that nearly determine another, from the correlations between them."""

from collections.abc import Iterator

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.tables.table import standardise

EXACT = 1e-11
"""A relation that leaves less than this share of a column's variance unexplained is exact."""
SPARE_ROWS = 6
"""With about as many columns as rows, any column is a combination of the others."""
MOST_UNEXPLAINED = 0.05
"""Rounding is never taken to account for more than this share of a column's variance."""
_FEW_PARTS, _MANY_PARTS = 8, 400
_LONG_SEARCHES = 12
_CHUNK = 128


def standardise_cells(values: Floats) -> Floats:
    """Give each column mean 0 and variance 1 over the cells that it has. Its gaps stay."""
    gaps = np.isnan(values)
    if not gaps.any():
        return standardise(values)
    cells = np.maximum((~gaps).sum(axis=0), 1)
    filled = np.where(gaps, (np.nansum(values, axis=0) / cells)[None], values)
    return np.where(gaps, np.nan, standardise(filled) * np.sqrt(cells / len(values))[None])


def correlations(z: Floats) -> tuple[Floats, Floats]:
    """Correlate (n, d) standardised columns in the rows that have both, and count those rows."""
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
    """Invert the matrix, staying finite. One over the diagonal is the variance that the others leave."""
    return np.linalg.inv(correlation + 1e-13 * np.eye(len(correlation)))


def tight_sets(values: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yield sets of columns, each with weights under which they are nearly constant and none is spare."""
    z, found = standardise_cells(values), set()
    for columns in _candidates(z):
        if (fit := _pruned(values, columns, z.shape[1])) and (key := frozenset(fit[0].tolist())) not in found:
            found.add(key)
            yield fit


def _candidates(z: Floats) -> Iterator[Ints]:
    """Yield a column that others explain well, followed by those others in the order of their use."""
    d, complete = z.shape[1], ~np.isnan(z).any(axis=1)
    enough = complete.sum() >= d + SPARE_ROWS
    if enough:
        correlation = correlations(standardise(z[complete]))[0] + np.diag(np.ptp(z[complete], axis=0) == 0)
        least = 1 / np.abs(precision(correlation).diagonal()) / (1 - d / complete.sum())
    else:
        correlation, least = correlations(z)[0], np.zeros(d)
    # Correlations from different rows only roughly agree with each other.
    limit = MOST_UNEXPLAINED if enough or complete.all() else 0.3
    targets, reached = np.flatnonzero(least < MOST_UNEXPLAINED), np.zeros(d)
    for start in range(0, len(targets), _CHUNK):
        some = targets[start : start + _CHUNK]
        chosen, reached[some] = _forward_selection(correlation, some, min(_FEW_PARTS, d - 1, len(z) // 4))
        yield from (np.append(some[at], chosen[at]) for at in np.flatnonzero(reached[some] < limit))
    unfinished = targets[reached[targets] > 3 * least[targets] + EXACT] if enough else targets[:0]
    for target in unfinished[np.argsort(least[unfinished])][:_LONG_SEARCHES]:
        yield np.append(target, _forward_selection(correlation, target[None], min(_MANY_PARTS, d - 1))[0])


def _forward_selection(correlation: Floats, targets: Ints, steps: int) -> tuple[Ints, Floats]:
    """Return for each target the (targets, steps) columns that add most in turn, and the variance left."""
    each, d = np.arange(len(targets)), len(correlation)
    links, left = correlation[targets].copy(), np.ones((len(targets), d))
    left[each, targets] = 0
    chosen, factors = np.zeros((len(targets), steps), dtype=int), np.zeros((len(targets), steps, d))
    unexplained = np.ones(len(targets))
    earlier_first = 1 - 1e-7 * np.arange(d)
    for step in range(steps):
        gains = np.where(left > 1e-4, earlier_first * links**2 / np.maximum(left, 1e-4), -1)
        useful, best = gains.max(axis=1) > 0, gains.argmax(axis=1)
        chosen[:, step] = np.where(useful, best, targets)
        root = np.where(useful, np.sqrt(np.maximum(left[each, best], 1e-4)), np.inf)
        shared = (factors[each, :step, best][:, None] @ factors[:, :step])[:, 0]
        factors[:, step] = factor = (correlation[best] - shared) / root[:, None]
        along = (links[each, best] / root).clip(-1, 1)
        links -= along[:, None] * factor
        left -= factor**2
        unexplained -= along**2
    return chosen, unexplained


def _pruned(values: Floats, columns: Ints, width: int) -> tuple[Ints, Floats] | None:
    """Regress the first of `columns` on the others that matter. Chance had `width` columns to choose from."""
    columns = np.array(list(dict.fromkeys(columns.tolist())))
    shared = np.logical_and.accumulate(~np.isnan(values[:, columns]), axis=1)
    size = int((shared.sum(axis=0) >= np.arange(len(columns)) + SPARE_ROWS).sum())
    if size < 2:
        return None
    columns, block = columns[:size], values[np.ix_(shared[:, size - 1], columns[:size])]
    z, freedom = standardise(block), len(block) - size
    inverse = precision(z[:, 1:].T @ z[:, 1:] / len(z))
    slopes, kept = inverse @ (z[:, 1:].T @ z[:, 0]) / len(z), np.ones(size - 1, dtype=bool)
    unexplained = float(np.mean((z[:, 0] - z[:, 1:] @ slopes) ** 2))
    while kept.any():
        losses = np.where(kept, slopes**2 / np.maximum(inverse.diagonal(), 1e-9), np.inf)
        weakest = int(losses.argmin())
        if losses[weakest] > max(max(25 / freedom, 0.1) * unexplained, EXACT / 10):
            break
        along = inverse[weakest] / inverse[weakest, weakest]
        slopes, inverse = slopes - slopes[weakest] * along, inverse - np.outer(inverse[weakest], along)
        kept[weakest], unexplained, freedom = False, unexplained + losses[weakest], freedom + 1
    by_chance = (kept.sum() + 1) * np.log(width) + 10 > -freedom / 2 * np.log(max(unexplained, 1e-30))
    if not kept.any() or unexplained > MOST_UNEXPLAINED or by_chance:
        return None
    columns = columns[np.append(True, kept)]
    return columns, _trimmed_fit(values[:, columns])


def _trimmed_fit(block: Floats) -> Floats:
    """Return weights, with -1 for the first column, that a few mistyped rows do not move."""
    block = block[~np.isnan(block).any(axis=1)]
    for _ in range(2):
        centred = block - block.mean(axis=0)
        scale = np.maximum(centred.std(axis=0), 1e-300)
        weights = np.append(-1, np.linalg.lstsq(centred[:, 1:] / scale[1:], centred[:, 0])[0] / scale[1:])
        misses = np.abs(centred @ weights)
        block = block[misses <= max(4 * misses.std() + misses.mean(), 1e-6 * scale[0])]
    return weights
