"""Experiments: observational rows, and more rows for an intervention on each column."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.stress import draw_node, family_named
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.errors import check_at_least
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi
from tactic.tables.table import Environments, Table


@dataclass(frozen=True)
class Interventions:
    """This simulates `n` observational rows, and `rows_each` more for an intervention on each column.

    One seed gives the same model for every `kind`.
    """

    family: str = "linear"
    kind: Literal["hard", "soft", "off_target"] = "hard"
    """Hard replaces the target's mechanism; soft shifts it. Off-target is hard, and shifts another too."""
    told: Literal["targets", "environments", "nothing"] = "targets"
    """How much of the design the table holds."""
    d: int = 10
    n: int = 500
    rows_each: int = 60
    edges_per_node: float = 2.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        family_named(self.family)
        check_columns(self.d)
        check_rows(self.n)
        check_at_least(1, "data", rows_each=self.rows_each)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw a model, and its rows with and without each intervention."""
        d, truth = self.d, ErdosRenyi(self.edges_per_node)(self.d, rng)
        # Each row's target, or -1.
        target = np.repeat(np.arange(-1, d), [self.n] + [self.rows_each] * d)
        side_effect = (np.arange(d) + rng.integers(1, d, d)) % d
        values = np.zeros((len(target), d))
        for node in topological_order(truth):
            column = draw_node(family_named(self.family), values[:, truth[:, node]], rng)
            shift = rng.choice([-1, 1]) * rng.uniform(1, 2)
            replaced = rng.normal(0, rng.uniform(0.5, 1), self.rows_each)
            column[target == node] = shift + (column[target == node] if self.kind == "soft" else replaced)
            if self.kind == "off_target":
                column[np.isin(target, np.flatnonzero(side_effect == node))] += shift / 2
            values[:, node] = column
        names = Table.unnamed(values).names
        targets = np.eye(d + 1, d, -1, dtype=bool) if self.told == "targets" else None
        environments = Environments(target + 1, ("control", *(f"do {name}" for name in names)), targets)
        return Instance(
            Table(values, names, environments=None if self.told == "nothing" else environments), truth
        )
