"""What the user knows about the graph before seeing the data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import dag_of_links, greedy_dag, reachability


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Holds two (d, d) masks of edges. `required` is a DAG that shares no edge with `forbidden`."""

    required: Bools
    forbidden: Bools
    tiers: Floats | None = None
    """(d,): each column's tier from 1, or NaN for a column in none. `forbidden` already obeys them."""
    exogenous: Bools | None = None
    """(d,): the columns that nothing causes, not even a hidden cause. `forbidden` already obeys them."""

    @classmethod
    def none(cls, d: int) -> Self:
        """Return the knowledge that leaves every edge among `d` columns open."""
        return cls(np.zeros((d, d), dtype=bool), np.zeros((d, d), dtype=bool))

    @property
    def is_empty(self) -> bool:
        """Whether no edge is required or forbidden."""
        return not (self.required.any() or self.forbidden.any())

    @property
    def allowed(self) -> Bools:
        """The edges that some DAG obeying this knowledge holds."""
        loops = np.eye(len(self.required), dtype=bool)
        return ~(self.forbidden | loops | reachability(self.required).T)

    @property
    def in_required_edge(self) -> Bools:
        """Which columns are an end of some required edge."""
        return np.asarray((self.required | self.required.T).any(axis=0))

    def select(self, nodes: Ints) -> Self:
        """Return the knowledge about `nodes`, in that order."""
        block = np.ix_(nodes, nodes)
        tiers = None if self.tiers is None else self.tiers[nodes]
        exogenous = None if self.exogenous is None else self.exogenous[nodes]
        return type(self)(self.required[block], self.forbidden[block], tiers, exogenous)

    def impose(self, probabilities: Floats) -> Floats:
        """Set required edges to exactly 1, and impossible ones to exactly 0."""
        return np.where(self.required, 1.0, np.where(self.allowed, probabilities, 0.0))

    def choose_dag(self, probabilities: Floats, threshold: float) -> Bools:
        """Choose the required edges and those above `threshold`, less the weakest edge of each cycle."""
        return greedy_dag(probabilities, (probabilities > threshold) & self.allowed, self.required)

    def choose_links(self, probabilities: Floats, threshold: float) -> Bools:
        """Choose the required edges, and one for each pair whose directions together pass `threshold`."""
        return dag_of_links(probabilities, threshold, self.allowed, self.required)
