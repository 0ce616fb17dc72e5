"""The marginal likelihood of parent sets, when each combination of their levels has its own chances."""

import numpy as np
from scipy.special import gammaln

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import FEW_VALUES, level_codes
from tactic.tables.ranks import quantiles

BINS = 3
MOST_CELLS = 2**40
"""Beyond this the combinations are numbered anew, so that their codes cannot overflow."""
IMAGINARY_ROWS = 4.0
"""The weight of the prior, which is spread evenly over a table's cells (BDeu)."""


def coarse_codes(values: Floats, unordered: Bools) -> Ints:
    """Turn (n, d) `values` into (d, n) levels from 0. A quantity of many values is low, middle or high."""
    codes = np.stack([level_codes(column) for column in values.T])
    for column in np.flatnonzero((codes.max(axis=1) >= FEW_VALUES) & ~unordered):
        codes[column] = level_codes(np.floor(BINS * quantiles(values[:, [column]])[:, 0]))
    return codes


def count_evidence(effect: Ints, causes: Ints, groups: Ints) -> Floats:
    """Return the BDeu score of the (n,) `effect` for each subset of the (k, n) `causes`, by bit mask.

    It is in nats. The rows' `groups` count as a cause in every subset.
    """
    cells, sizes = groups[None], np.array([groups.max() + 1.0])
    # Each cause doubles the parent sets. `cells` numbers each row's combination of levels in each set.
    for cause in causes:
        levels = cause.max() + 1
        if (cells.max() + 1.0) * levels > MOST_CELLS:
            cells = np.stack([level_codes(row) for row in cells])
        cells, sizes = np.concatenate([cells, cells * levels + cause[None]]), np.append(sizes, sizes * levels)
    levels = effect.max() + 1
    joint = np.sort(cells * levels + effect[None], axis=1)
    with_effect = _log_rising(joint, IMAGINARY_ROWS / sizes / levels)
    return with_effect - _log_rising(joint // levels, IMAGINARY_ROWS / sizes)


def _log_rising(cells: Ints, weights: Floats) -> Floats:
    """Sum log Γ(weight + count) / Γ(weight) over the distinct values of each sorted row."""
    starts = np.flatnonzero(np.diff(cells, axis=1, prepend=-1))
    rows, counts = starts // cells.shape[1], np.diff(starts, append=cells.size)
    terms = gammaln(weights[rows] + counts) - gammaln(weights)[rows]
    return np.add.reduceat(terms, np.searchsorted(rows, np.arange(len(cells))))
