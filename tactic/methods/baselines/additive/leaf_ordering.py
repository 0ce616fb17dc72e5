"""What SCORE and NoGAM share: remove one leaf after another, then prune the complete DAG of that order."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import pdist, squareform

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines import contract
from tactic.methods.baselines.additive.pruning import complete_dag, prune
from tactic.methods.discovery import Discovery, Method
from tactic.progress import track
from tactic.tables.table import Table


@dataclass(frozen=True)
class LeafOrdering(Method, ABC):
    """This orders the columns by removing leaves, and prunes each node's parents at the level `alpha`."""

    stein_ridge: float = 0.001
    """The ridge of the kernel estimate of the log-density's derivatives."""
    alpha: float = 0.05
    splines: int = 10
    """The splines of each parent in the pruning."""
    max_rows: int = 2000
    """The most rows that the ordering reads."""

    def __post_init__(self) -> None:
        contract.check_level(self.alpha)
        check_at_least(0, stein_ridge=self.stein_ridge)
        check_at_least(2, splines=self.splines, max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the pruned DAG of the order that the leaves give."""
        contract.refuse_knowledge(type(self).__name__, knowledge)
        contract.require_more_rows_than_columns(type(self).__name__, table)
        values, warnings = contract.at_most_rows(self.max_rows, table, rng)
        remaining = list(range(table.d))
        leaves = [
            remaining.pop(self.find_leaf(values[:, remaining])) for _ in track(remaining[1:], "Ordering")
        ]
        dense = complete_dag(np.array(remaining + leaves[::-1]))
        return contract.discovery_of(prune(table.values, dense, self.alpha, self.splines), warnings)

    @abstractmethod
    def find_leaf(self, values: Floats) -> int:
        """Return the column of the (n, d) `values` that most looks as if it had no children."""


def stein_derivatives(values: Floats, ridge: float) -> tuple[Floats, Floats]:
    """Estimate the gradient of the log-density and the diagonal of its Hessian at each row, both (n, d)."""
    x = values - values.mean(axis=0)
    distances = pdist(x)
    # Rows of discrete data may coincide so often that the median of all distances is 0.
    width = np.median(distances[distances > 0]) if distances.any() else 1.0
    kernel = np.exp(-0.5 * squareform(distances / width) ** 2) / width
    total, first, second = kernel.sum(axis=1, keepdims=True), kernel @ x, kernel @ x**2
    slope = (first - total * x) / width**2
    curvature = (total * x**2 - 2 * x * first + second) / width**4 - total / width**2
    # In tiny units the kernel dwarfs the ridge, which must still outweigh rounding.
    kernel[np.diag_indices_from(kernel)] += max(ridge, 1e-10 / width)
    factor = cho_factor(kernel, overwrite_a=True, check_finite=False)
    gradient = cho_solve(factor, slope)
    return gradient, cho_solve(factor, curvature) - gradient**2
