"""Greedy equivalence search (Chickering, 2002), by causal-learn."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.errors import InputError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import (
    as_levels,
    discovery_of,
    refuse_knowledge,
    require_independent_columns,
)
from tactic.methods.baselines.endpoints import from_causal_learn
from tactic.methods.discovery import Discovery
from tactic.tables.table import Table


@dataclass(frozen=True)
class GES:
    """A linear Gaussian likelihood, less `penalty` times log n for each edge: 0.5 is the BIC."""

    penalty: float = 0.5
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, penalty=self.penalty)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        from causallearn.search.ScoreBased.GES import ges

        refuse_knowledge("GES", knowledge)
        require_independent_columns("GES", table)
        return discovery_of(
            from_causal_learn(ges(table.values, parameters={"lambda_value": self.penalty})["G"])
        )


@dataclass(frozen=True)
class CategoricalGES:
    """GES with the BDeu score. Continuous columns are cut into `bins` equally common levels."""

    bins: int = 3
    handles: ClassVar[tuple[str, ...]] = ("categories",)
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(2, bins=self.bins)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        from causallearn.search.ScoreBased.GES import ges

        refuse_knowledge("GES", knowledge)
        if table.d < 3:
            raise InputError("GES with the BDeu score needs at least 3 columns")
        return discovery_of(from_causal_learn(ges(as_levels(table, self.bins), "local_score_BDeu")["G"]))
