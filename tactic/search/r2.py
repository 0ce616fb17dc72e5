"""The R²-based AD of appendix A.1."""

from dataclasses import dataclass
from typing import ClassVar

from tactic.fitting.fitter import Fits
from tactic.search.score import NodeAlignment, Weighted


@dataclass(frozen=True)
class R2(Weighted):
    """This AD is R² times `weight` times the rows. At 0.5, a weak edge gains as it does in log-likelihood."""

    revision: ClassVar[int] = 1

    def __call__(self, fits: Fits) -> NodeAlignment:
        """Return the function that gives a node's weighted R² for a parent set."""
        n, variances = len(fits.data), fits.data.var(axis=0).tolist()
        return lambda node, parents: self.weight * (n - fits.fit(node, parents).rss / variances[node])
