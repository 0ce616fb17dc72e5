"""The marginal likelihood of parent sets, when each combination of their levels has its own chances."""

import numpy as np
from scipy.special import gammaln

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import FEW_VALUES, level_codes
from tactic.tables.ranks import quantiles

BINS = 3
IMAGINARY_ROWS = 4.0
"""The weight of the prior, which is spread evenly over a table's cells (BDeu)."""


def coarse_codes(values: Floats, unordered: Bools) -> Ints:
    """(n, d) -> (d, n) levels from 0. A quantity of many values counts as low, middle or high."""
    codes = np.stack([level_codes(column) for column in values.T])
    for column in np.flatnonzero((codes.max(axis=1) >= FEW_VALUES) & ~unordered):
        codes[column] = level_codes(np.floor(BINS * quantiles(values[:, [column]])[:, 0]))
    return codes


def count_evidence(effect: Ints, causes: Ints, groups: Ints) -> Floats:
    """(n,) and (k, n) codes -> (2 ** k,) nats, by bit mask. The `groups` are a cause in every set."""
    cells, sizes = groups[None], np.array([groups.max() + 1.0])
    for cause in causes:
        levels = cause.max() + 1
        if (cells.max() + 1.0) * levels > 2**40:
            cells = np.stack([level_codes(row) for row in cells])
        cells, sizes = np.concatenate([cells, cells * levels + cause[None]]), np.append(sizes, sizes * levels)
    levels = effect.max() + 1
    joint = np.sort(cells * levels + effect[None], axis=1)
    return _log_rising(joint, IMAGINARY_ROWS / sizes / levels) - _log_rising(
        joint // levels, IMAGINARY_ROWS / sizes
    )


def _log_rising(cells: Ints, weights: Floats) -> Floats:
    """For each sorted row, the sum over its distinct values of log Γ(weight + count) / Γ(weight)."""
    starts = np.flatnonzero(np.diff(cells, axis=1, prepend=-1))
    rows, counts = starts // cells.shape[1], np.diff(starts, append=cells.size)
    terms = gammaln(weights[rows] + counts) - gammaln(weights)[rows]
    return np.add.reduceat(terms, np.searchsorted(rows, np.arange(len(cells))))
