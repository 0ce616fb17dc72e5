"""Best order score search (Andrews et al., 2023), by causal-learn."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines import contract
from tactic.methods.baselines.endpoints import from_causal_learn
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class BOSS(Method):
    """BOSS searches orders for the best linear Gaussian likelihood, less `penalty` times log n an edge.

    A penalty of 1 is twice the BIC's.
    """

    penalty: float = 1.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, penalty=self.penalty)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the CPDAG, with the library's draws seeded from `rng`."""
        from causallearn.search.PermutationBased.BOSS import boss

        contract.refuse_knowledge("BOSS", knowledge)
        contract.require_independent_columns("BOSS", table)
        with contract.seeded_globals(rng):
            found = boss(table.values, parameters={"lambda_value": self.penalty}, verbose=False)
        return contract.discovery_of(from_causal_learn(found))
