"""The noise estimate that all fitters share."""

import math

# An exact copy of a column leaves only rounding error, whose logarithm would decide the score.
SMALLEST_SCALE = 1e-4


def noise_scale(rss: float, residual_dof: float, spread: float) -> float:
    """sqrt(RSS / (n - edof)), as in pyGAM, for a column whose standard deviation is `spread`.

    A fit with less than one degree of freedom to spare passes through the data and has measured no
    noise, so it gets no credit: its scale is the column's own.
    """
    if residual_dof < 1:
        return spread
    return max(math.sqrt(rss / residual_dof), SMALLEST_SCALE * spread)
