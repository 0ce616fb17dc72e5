"""The R²-based AD of appendix A.1."""

import math
from dataclasses import dataclass
from typing import ClassVar

from tactic.errors import InputError
from tactic.fitting.fitter import Fits
from tactic.search.score import NodeAlignment


@dataclass(frozen=True)
class R2:
    """R² times `weight` times the rows. At 0.5, a weak edge gains as much as it does in log-likelihood."""

    weight: float = 0.5
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf:
            raise InputError(f"ad.weight must be a positive number, not {self.weight}")

    def __call__(self, fits: Fits) -> NodeAlignment:
        n, variances = len(fits.data), fits.data.var(axis=0).tolist()
        return lambda node, parents: self.weight * (n - fits.fit(node, parents).rss / variances[node])
