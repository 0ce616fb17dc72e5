"""SCORE (Rolland et al., 2022): with additive Gaussian noise, only a leaf has a constant Hessian entry."""

from dataclasses import dataclass
from typing import ClassVar

from tactic.arrays import Floats
from tactic.methods.baselines.additive.leaf_ordering import LeafOrdering, stein_derivatives


@dataclass(frozen=True)
class SCORE(LeafOrdering):
    """SCORE finds leaves by the Hessian of the log-density."""

    revision: ClassVar[int] = 1

    def find_leaf(self, values: Floats) -> int:
        """Return the column whose diagonal entry of the Hessian varies least over the rows."""
        _, hessian_diagonal = stein_derivatives(values, self.stein_ridge)
        return int(hessian_diagonal.var(axis=0).argmin())
