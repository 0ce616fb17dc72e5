"""DirectLiNGAM (Shimizu et al., 2011), by the lingam package."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import discovery_of, refuse_knowledge, require_independent_columns
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class DirectLiNGAM(Method):
    """DirectLiNGAM finds a linear model with non-Gaussian noise, by taking one root after another."""

    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the DAG of the weights that are not 0."""
        import lingam

        refuse_knowledge("DirectLiNGAM", knowledge)
        require_independent_columns("DirectLiNGAM", table)
        child_by_parent = lingam.DirectLiNGAM().fit(table.values).adjacency_matrix_
        return discovery_of(child_by_parent.T != 0)
