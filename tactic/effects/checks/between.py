"""The test of a column that varies only between environments or subjects, which are then its sample."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from tactic.arrays import Floats, Ints
from tactic.effects.background import orthonormal
from tactic.effects.terms import level_indicators, plain_functions
from tactic.tables.table import Table, standardise

_LEAST_FREEDOM = 2


def between_test(table: Table, groups: Ints) -> tuple[float, float] | None:
    """Return the strength and p-value for the first two columns of a complete table, given the rest.

    It is Student's test of a partial correlation of the groups' means, or None if there are too few groups.
    """

    def means(functions: Floats) -> Floats:
        return standardise(pd.DataFrame(functions).groupby(groups).mean().to_numpy())

    first, second, *given = map(plain_functions, table.values.T, table.unordered.tolist())
    if table.environments is not None and not np.array_equal(groups, table.environments.of_row):
        given.append(level_indicators(1.0 * table.environments.of_row, len(table.environments.labels)))
    basis = orthonormal(means(np.hstack([np.ones((table.n, 1)), *given])))
    freedom = len(basis) - basis.shape[1] - 2
    if freedom < _LEAST_FREEDOM:
        return None
    left = [ends - basis @ (basis.T @ ends) for ends in (means(first), means(second))]
    first, second = (standardise(ends * (ends.var(axis=0) > 1e-8)) for ends in left)
    correlations = np.abs(first.T @ second) / len(basis)
    strength = min(float(correlations.max()), 1.0)
    statistic = strength * np.sqrt(freedom / max(1 - strength**2, 1e-12))
    return strength, min(float(2 * stdtr(freedom, -statistic)) * correlations.size, 1.0)
