"""Random DAGs. Node numbers are shuffled, so they say nothing about the causal order."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from tactic.arrays import Bools
from tactic.errors import check_at_least

MOST_PROBABLE = 0.99


class GraphSampler(Protocol):
    """A graph sampler is an option of the `graph` group."""

    def __call__(self, d: int, rng: np.random.Generator) -> Bools:
        """Draw a DAG on `d` nodes, as a (d, d) matrix."""


@dataclass(frozen=True)
class ErdosRenyi:
    """An Erdős-Rényi graph joins each pair with the same probability, which is at most 0.99."""

    edges_per_node: float = 3.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, edges_per_node=self.edges_per_node)

    def __call__(self, d: int, rng: np.random.Generator) -> Bools:
        """Draw a DAG on `d` nodes."""
        probability = min(2 * self.edges_per_node / max(d - 1, 1), MOST_PROBABLE)
        return shuffled(np.triu(rng.random((d, d)) < probability, 1), rng)


@dataclass(frozen=True)
class ScaleFree:
    """In a Barabási-Albert graph, each new node points to old ones, chosen by their in-degree plus one."""

    edges_per_node: int = 3
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, edges_per_node=self.edges_per_node)

    def __call__(self, d: int, rng: np.random.Generator) -> Bools:
        """Draw a DAG on `d` nodes."""
        graph = np.zeros((d, d), dtype=bool)
        weights = np.ones(d)
        for new in range(1, d):
            # The first arrivals of an exponential race are a weighted sample without replacement.
            chosen = np.argsort(rng.exponential(size=new) / weights[:new])[: self.edges_per_node]
            graph[new, chosen] = True
            weights[chosen] += 1
        return shuffled(graph, rng)


def shuffled(graph: Bools, rng: np.random.Generator) -> Bools:
    """Return `graph` with its nodes numbered in a random order."""
    order = rng.permutation(len(graph))
    return graph[np.ix_(order, order)]
