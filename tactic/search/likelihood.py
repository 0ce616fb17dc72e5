"""The likelihood-based AD of equation 3."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.fitter import Fits
from tactic.search.score import NodeAlignment
from tactic.tables.table import two_valued


@dataclass(frozen=True)
class Likelihood:
    """This AD is the Gaussian log-likelihood with each node's fitted variance, in the data's own units.

    A two-valued node gets a Bernoulli likelihood.
    """

    revision: ClassVar[int] = 1

    def __call__(self, fits: Fits) -> NodeAlignment:
        """Return the function that gives a node's log-likelihood for a parent set."""
        n, binary = len(fits.data), two_valued(fits.data).tolist()

        def log_likelihood(node: int, parents: tuple[int, ...]) -> float:
            fitted = fits.fit(node, parents)
            if binary[node]:
                return _bernoulli(fits.data[:, node], fitted.residuals)
            return -n * math.log(math.sqrt(math.tau) * fitted.scale) - fitted.rss / (2 * fitted.scale**2)

        return log_likelihood


def _bernoulli(column: Floats, residuals: Floats) -> float:
    """The fitted mean gives the chance of the upper value, kept half a row away from 0 and 1."""
    low, high, margin = column.min(), column.max(), 0.5 / len(column)
    upper = np.clip((column - residuals - low) / (high - low), margin, 1 - margin)
    return float(np.log(np.where(column == high, upper, 1 - upper)).sum())
