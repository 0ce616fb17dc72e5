"""Tables with hidden common causes, which pretraining never draws from."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.stress import DEVELOPMENT, draw_node, family_named, linear
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.errors import check_at_least
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi
from tactic.tables.table import Table


@dataclass(frozen=True)
class Confounded:
    """This simulates a table in which each of `hidden` unmeasured roots acts on two or three columns."""

    family: str | None = None
    """None draws for each instance: linear, or one of the stress suite's development half."""
    d: int = 10
    n: int = 500
    hidden: int = 3
    edges_per_node: float = 1.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        family_named(self.family or "linear")
        check_columns(self.d)
        check_rows(self.n)
        check_at_least(0, "data", hidden=self.hidden)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw an instance, whose `confounded` marks the pairs that share a hidden root."""
        d, truth = self.d, ErdosRenyi(self.edges_per_node)(self.d, rng)
        graph = np.pad(truth, (0, self.hidden))
        for children in graph[d:]:
            children[rng.permutation(d)[: rng.integers(2, 4)]] = True
        families = [family_named(self.family)] if self.family else [linear, *DEVELOPMENT]
        family, values = families[rng.integers(len(families))], np.zeros((self.n, len(graph)))
        for node in topological_order(graph):
            values[:, node] = draw_node(family, values[:, graph[:, node]], rng)
        confounded = (graph[d:, :d].T @ graph[d:, :d]) & ~np.eye(d, dtype=bool)
        return Instance(Table.unnamed(values[:, :d].copy()), truth, confounded=confounded)
