"""The real pyGAM, as the paper runs it: the reference for the closed form, and far slower."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.fitter import noise_scale


@dataclass(frozen=True)
class PyGam:
    """This fitter calls pyGAM's default `LinearGAM` for each regression."""

    revision: ClassVar[int] = 1

    def __call__(self, data: Floats) -> "PyGamFits":
        """Prepare the regressions among the columns of the (n, d) `data`."""
        return PyGamFits(data)


@dataclass(frozen=True, eq=False)
class PyGamFits:
    """This regresses the columns of the (n, d) `data` on each other by pyGAM."""

    data: Floats

    def fit(self, node: int, parents: tuple[int, ...]) -> "PyGamNode":
        """Regress the column `node` on the columns `parents`."""
        return PyGamNode(self.data[:, list(parents)], self.data[:, node])


class PyGamNode:
    """This is one pyGAM regression, as a `FittedNode`."""

    def __init__(self, parent_values: Floats, column: Floats) -> None:
        from pygam import LinearGAM

        # pyGAM's ridge also shrinks the intercept, which would bias the fit of a column far from zero.
        self._mean, self._spread = float(column.mean()), float(column.std())
        self._model: Any = None
        edof = 1.0
        if parent_values.size:
            # Its statistics, of which only edof is used, divide by zero on an exact fit.
            with np.errstate(all="ignore"):
                self._model = LinearGAM().fit(parent_values, (column - self._mean) / self._spread)
            edof = float(self._model.statistics_["edof"])
        self.residuals = column - self.predict(parent_values)
        self.rss = float(self.residuals @ self.residuals)
        self.scale = noise_scale(self.rss, len(column) - edof, self._spread)

    def predict(self, parent_values: Floats) -> Floats:
        """Return the (rows,) fitted mean at the (rows, parents) `parent_values`."""
        if self._model is None:
            return np.full(len(parent_values), self._mean)
        return self._mean + self._spread * self._model.predict(parent_values)
