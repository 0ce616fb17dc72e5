"""Sort and regress (Reisach et al., 2021, 2023): how far an artefact of simulated data alone can go."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tactic.datasets.sortability import explained_variance
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import discovery_of, refuse_knowledge, require_independent_columns
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table, standardise


@dataclass(frozen=True)
class SortRegress(Method):
    """Take a rise in `by` as the causal order, and choose parents by an adaptive lasso and the BIC."""

    by: Literal["variance", "r2"] = "variance"
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the DAG of each column's chosen parents among those before it."""
        from sklearn.linear_model import LassoLarsIC

        refuse_knowledge("Sort-and-regress", knowledge)
        require_independent_columns("Sort-and-regress", table)
        criterion = table.values.var(axis=0) if self.by == "variance" else explained_variance(table.values)
        # Standardised columns differ in variance by rounding alone: leave those ties to chance.
        order = np.lexsort((rng.random(table.d), criterion.astype(np.float32)))
        data, graph = standardise(table.values), np.zeros((table.d, table.d), dtype=bool)
        for position, node in enumerate(order[1:], start=1):
            earlier = data[:, order[:position]]
            weights = np.abs(np.linalg.lstsq(earlier, data[:, node])[0])
            lasso = LassoLarsIC(criterion="bic").fit(earlier * weights, data[:, node])
            graph[order[:position], node] = lasso.coef_ != 0
        return discovery_of(graph)
