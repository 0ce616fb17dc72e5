"""Causal additive models (Buehlmann, Peters and Ernest, 2014)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.additive.pruning import prune
from tactic.methods.baselines.additive.splines import spline_basis
from tactic.methods.baselines.contract import check_level, discovery_of, refuse_knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table, standardise

ROWS_PER_PARENT = 20
TINY = 1e-10


@dataclass(frozen=True)
class CAM(Method):
    """Add the edge that most raises the likelihood until none fits, then prune at level `alpha`."""

    alpha: float = 0.001
    splines: int = 10
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)
        check_at_least(2, splines=self.splines)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the pruned DAG."""
        refuse_knowledge("CAM", knowledge)
        dense = _add_edges(standardise(table.values), self.splines)
        return discovery_of(prune(table.values, dense, self.alpha, self.splines))


def _add_edges(data: Floats, splines: int) -> Bools:
    n, d = data.shape
    targets, bases = _compressed(data, splines)
    models = [_AdditiveModel(targets[:, node], bases, n) for node in range(d)]
    gains = np.column_stack([model.gains for model in models])
    dag, reach = np.zeros((d, d), dtype=bool), np.eye(d, dtype=bool)
    most_parents = max(n // ROWS_PER_PARENT, 1)
    while (open_edges := ~dag & ~reach.T & (dag.sum(axis=0) < most_parents)).any():
        source, target = np.argwhere(open_edges)[gains[open_edges].argmax()]
        dag[source, target] = True
        reach |= np.outer(reach[:, source], reach[target])
        models[target].add(source)
        gains[:, target] = models[target].gains
    return dag


def _compressed(data: Floats, splines: int) -> tuple[Floats, Floats]:
    """Rotate the columns and their zero-padded bases into few rows, as (rows, d) and (d, rows, width)."""
    d, width = data.shape[1], splines - 1
    bases = [spline_basis(column, splines) for column in data.T]
    padded = [np.pad(basis, ((0, 0), (0, width - basis.shape[1]))) for basis in bases]
    triangle = np.asarray(np.linalg.qr(np.hstack([data, *padded]), mode="r"))
    return triangle[:, :d], np.ascontiguousarray(triangle[:, d:].reshape(-1, d, width).transpose(1, 0, 2))


class _AdditiveModel:
    """This holds one node's regression on its parents so far, and what each other column would add to it.

    A term keeps as many of its smoothest functions as generalised cross-validation (GCV) favours.
    """

    def __init__(self, target: Floats, bases: Floats, n: int) -> None:
        self.residual, self.bases, self.n = target, bases, n
        self.span = np.empty((len(target), 0))
        self._weigh_candidates()

    def add(self, parent: int) -> None:
        term = self.bases[parent][:, : self.widths[parent]]
        directions, sizes, _ = np.linalg.svd(term - self.span @ (self.span.T @ term), full_matrices=False)
        directions = directions[:, sizes**2 > TINY]
        # Once more, since scaling up what little a nearly collinear term adds scales up its rounding too.
        directions = directions - self.span @ (self.span.T @ directions)
        self.span = np.hstack([self.span, directions])
        self.residual = self.residual - directions @ (directions.T @ self.residual)
        self._weigh_candidates()

    def _weigh_candidates(self) -> None:
        width = self.bases.shape[2]
        overlap = self.span.T @ self.bases
        factor = np.linalg.cholesky((1 + TINY) * np.eye(width) - overlap.mT @ overlap)
        explained = np.linalg.solve(factor, (self.residual @ self.bases)[..., None])[..., 0] ** 2
        squares = self.residual @ self.residual - np.pad(explained.cumsum(axis=1), ((0, 0), (1, 0)))
        freedom = np.maximum(self.n - 1 - self.span.shape[1] - np.arange(width + 1), TINY)
        log_gcv = np.log(np.maximum(squares, TINY) / freedom**2)
        self.widths = 1 + log_gcv[:, 1:].argmin(axis=1)
        self.gains = log_gcv[:, 0] - log_gcv[:, 1:].min(axis=1)
