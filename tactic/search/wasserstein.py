"""The AD of appendix A.2, based on the normalised Wasserstein distance (NWD)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.fitter import Fits
from tactic.search.score import NodeAlignment, Weighted


@dataclass(frozen=True)
class Wasserstein(Weighted):
    """This AD is the NWD, scaled so that perfect fits beat the empty graph by `weight` times the rows."""

    revision: ClassVar[int] = 1

    def __call__(self, fits: Fits) -> NodeAlignment:
        """Return the function that gives a node's scaled NWD for a parent set."""

        def unscaled(node: int, parents: tuple[int, ...]) -> float:
            observed = fits.data[:, node]
            return nwd(observed, observed - fits.fit(node, parents).residuals)

        n, d = fits.data.shape
        factor = self.weight * n / (1 - sum(unscaled(node, ()) for node in range(d)) / d)
        return lambda node, parents: factor * unscaled(node, parents)


def nwd(observed: Floats, fitted: Floats) -> float:
    """Return 1 less the 1-Wasserstein distance between two samples of one size, over their joint range."""
    first, second = np.sort(observed), np.sort(fitted)
    extent = max(first[-1], second[-1]) - min(first[0], second[0])
    return float(1 - np.abs(first - second).mean() / extent)
