"""Fast causal inference (Spirtes, Meek and Richardson, 1995), by causal-learn."""

import contextlib
import io
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import check_level, refuse_knowledge, require_independent_columns
from tactic.methods.baselines.endpoints import ARROW, CIRCLE, TAIL
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class FCI(Method):
    """FCI allows for hidden causes, with Fisher's z test at level `alpha`.

    An edge of its partial ancestral graph runs from each end that has no arrowhead. `confounded` is the
    share of the edge's readings that are <->: 1 for <->, 1/2 for o-> and 1/3 for o-o.
    """

    alpha: float = 0.05
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the partial ancestral graph as edges and shares of confounding."""
        from causallearn.search.ConstraintBased.FCI import fci

        refuse_knowledge("FCI", knowledge)
        require_independent_columns("FCI", table)
        with contextlib.redirect_stdout(io.StringIO()):  # It prints edges even when it is not verbose.
            marks = np.asarray(fci(table.values, alpha=self.alpha, show_progress=False)[0].graph)
        graph, circles = np.isin(marks, (TAIL, CIRCLE)), (marks == CIRCLE).astype(int)
        may_point = np.isin(marks, (ARROW, CIRCLE))
        return Discovery(
            graph.astype(float), graph, confounded=(may_point & may_point.T) / (1 + circles + circles.T)
        )
