"""Which columns outside a relation are tied to which of its members.

A method can be shown all members but one. These quick regressions tell which one it can best do without.
"""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.tables.relations.regression import SPARE_ROWS, precision, standardise_cells

LINK_COST = 12.0
"""A member whose squared t-value reaches this counts as one whole link."""


def link_costs(shares: Floats, outside: Floats) -> Floats:
    """Count, for each of k shares left out, the links that each outside column needs: (k, outside).

    Leaving out the one share that a column depends on makes it seem to depend on all the others.
    """
    rows = ~np.isnan(shares).any(axis=1)
    x, y = shares[rows] - shares[rows].mean(axis=0), np.nan_to_num(standardise_cells(outside[rows]))
    x = x[:, 1:] / x.std()
    inverse = np.pad(precision(x.T @ x / len(x)), ((1, 0), (1, 0)))
    slopes = inverse[:, 1:] @ x.T @ y / len(x)
    noise = np.maximum(np.square(y - x @ slopes[1:]).sum(axis=0), 1e-9) / max(len(x) - len(inverse), 1)
    costs = []
    for left_out in range(len(inverse)):
        variances = (inverse.diagonal() + inverse[left_out, left_out] - 2 * inverse[left_out]) / len(x)
        squared_t = (slopes - slopes[left_out]) ** 2 / np.maximum(variances[:, None] * noise, 1e-300)
        # Beyond a whole link the cost still grows a little, so that a strong cause outweighs a faint one.
        costs.append((np.minimum(squared_t, LINK_COST) + np.log1p(squared_t)).sum(axis=0) / LINK_COST)
    return np.array(costs)


def tied_through(computed: Floats, sources: Floats, outside: Floats) -> tuple[Bools, Bools]:
    """Find the outside columns that depend on the sources only by way of the computed column.

    The second mask says which of those go with at least two of the sources, each taken alone. The others
    look just like a cause of one source.
    """
    rows = ~np.isnan(sources).any(axis=1) & ~np.isnan(computed)
    if rows.sum() < sources.shape[1] + 2 * SPARE_ROWS:
        return (np.zeros(outside.shape[1], dtype=bool),) * 2
    c, x, y = (np.nan_to_num(standardise_cells(a[rows])) for a in (computed[:, None], sources, outside))

    def misfit(*blocks: Floats) -> Floats:
        design = np.column_stack([np.ones(len(y)), *blocks])
        return len(y) * np.log(np.square(y - design @ np.linalg.lstsq(design, y)[0]).mean(axis=0) + 1e-12)

    alone = np.array([misfit(source, source**2) for source in x.T])
    through, count = misfit(c, c**2), x.shape[1]
    suffices = through - misfit(c, c**2, x) < count + 4 * np.sqrt(2 * count)
    tied = suffices & (alone.min(axis=0) - through > LINK_COST)
    return tied, tied & (np.count_nonzero(misfit() - alone > LINK_COST, axis=0) > 1)
