"""Regression with subsequent independence test (Peters et al., 2014), step for step as in lingam."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines import contract
from tactic.methods.baselines.additive.hsic import hsic_test
from tactic.methods.baselines.additive.splines import affordable_splines, spline_basis
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class RESIT(Method):
    """RESIT fits additive regressions, and tests their residuals by HSIC at the level `alpha`."""

    alpha: float = 0.01
    splines: int = 10
    max_rows: int = 1000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        contract.check_level(self.alpha)
        check_at_least(2, splines=self.splines)
        check_at_least(10, max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the DAG, from at most `max_rows` random rows."""
        contract.refuse_knowledge("RESIT", knowledge)
        contract.require_more_rows_than_columns("RESIT", table)
        values, warnings = contract.at_most_rows(self.max_rows, table, rng)
        return contract.discovery_of(self._graph(values), warnings)

    def _graph(self, values: Floats) -> Bools:
        """Remove the likeliest leaf, again and again. Each keeps the parents that its residual needs."""
        d = values.shape[1]
        bases = [spline_basis(column, self.splines) for column in values.T]

        def test(node: int, parents: list[int], others: list[int]) -> tuple[float, float]:
            residual = additive_residual(values[:, node], [bases[p] for p in parents], self.splines)
            return hsic_test(residual, values[:, others])

        graph, remaining = np.zeros((d, d), dtype=bool), list(range(d))
        while len(remaining) > 1:
            rests = {node: [other for other in remaining if other != node] for node in remaining}
            leaf = min(rests, key=lambda node: test(node, rests[node], rests[node])[0])
            parents = remaining = rests[leaf]
            for candidate in remaining:
                fewer = [parent for parent in parents if parent != candidate]
                if test(leaf, fewer, remaining)[1] > self.alpha:
                    parents = fewer
            graph[parents, leaf] = True
        return graph


def additive_residual(target: Floats, bases: list[Floats], splines: int) -> Floats:
    """Return `target` less its regression on the parents' (n, width) spline bases, up to a constant."""
    if not bases:
        return target
    width = affordable_splines(splines, len(target), len(bases)) - 1
    design, centred = np.hstack([basis[:, :width] for basis in bases]), target - target.mean()
    gram = design.T @ design + 1e-10 * np.eye(design.shape[1])
    return centred - design @ np.linalg.solve(gram, design.T @ centred)
