"""What the user knows about the graph before seeing the data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import dag_of_links, greedy_dag, reachability


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Two (d, d) masks. `required` is a DAG that shares no edge with `forbidden`."""

    required: Bools
    forbidden: Bools

    @classmethod
    def none(cls, d: int) -> Self:
        return cls(np.zeros((d, d), dtype=bool), np.zeros((d, d), dtype=bool))

    @property
    def is_empty(self) -> bool:
        return not (self.required.any() or self.forbidden.any())

    @property
    def allowed(self) -> Bools:
        """The edges that some DAG obeying this knowledge holds."""
        loops = np.eye(len(self.required), dtype=bool)
        return ~(self.forbidden | loops | reachability(self.required).T)

    def select(self, nodes: Ints) -> Self:
        """The knowledge about `nodes`, in that order."""
        block = np.ix_(nodes, nodes)
        return type(self)(self.required[block], self.forbidden[block])

    def impose(self, probabilities: Floats) -> Floats:
        """Set required edges to exactly 1, and impossible ones to exactly 0."""
        return np.where(self.required, 1.0, np.where(self.allowed, probabilities, 0.0))

    def choose_dag(self, probabilities: Floats, threshold: float) -> Bools:
        """The required edges and those above `threshold`, less the weakest edge of each cycle."""
        return greedy_dag(probabilities, (probabilities > threshold) & self.allowed, self.required)

    def choose_links(self, probabilities: Floats, threshold: float) -> Bools:
        """The required edges, and an edge for each pair whose two directions together pass `threshold`."""
        return dag_of_links(probabilities, threshold, self.allowed, self.required)
