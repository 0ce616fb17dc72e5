"""NoGAM (Montagna et al., 2023): with any additive noise, a leaf's score is a function of its residual."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.methods.baselines.additive.kernel_ridge import held_out_residuals
from tactic.methods.baselines.additive.leaf_ordering import LeafOrdering, stein_derivatives


@dataclass(frozen=True)
class NoGAM(LeafOrdering):
    """NoGAM finds leaves by cross-validated kernel regressions, which `ridge`, `gamma` and `folds` set."""

    ridge: float = 0.01
    gamma: float = 0.01
    folds: int = 5
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_at_least(0, gamma=self.gamma)
        check_at_least(1e-8, ridge=self.ridge)
        check_at_least(2, folds=self.folds)

    def find_leaf(self, values: Floats) -> int:
        """Return the column whose entry of the score is best predicted by its own residual."""
        gradient, _ = stein_derivatives(values, self.stein_ridge)
        errors = []
        for node in range(values.shape[1]):
            noise = self._residuals(np.delete(values, node, axis=1), values[:, node])
            errors.append(np.mean(self._residuals(noise[:, None], gradient[:, node]) ** 2))
        return int(np.argmin(errors))

    def _residuals(self, inputs: Floats, target: Floats) -> Floats:
        return held_out_residuals(inputs, target, self.gamma, self.ridge, self.folds)
