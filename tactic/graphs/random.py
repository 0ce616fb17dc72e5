"""Random DAGs. Node numbers are shuffled, so they say nothing about the causal order."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from tactic.arrays import Bools
from tactic.errors import check_at_least


class GraphSampler(Protocol):
    def __call__(self, d: int, rng: np.random.Generator) -> Bools: ...


@dataclass(frozen=True)
class ErdosRenyi:
    """Each pair is joined with the same probability, at most 0.99."""

    edges_per_node: float = 3.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, edges_per_node=self.edges_per_node)

    def __call__(self, d: int, rng: np.random.Generator) -> Bools:
        probability = min(2 * self.edges_per_node / max(d - 1, 1), 0.99)
        return shuffled(np.triu(rng.random((d, d)) < probability, 1), rng)


@dataclass(frozen=True)
class ScaleFree:
    """Barabasi-Albert: each new node points to old ones, chosen in proportion to their in-degree plus one."""

    edges_per_node: int = 3
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, edges_per_node=self.edges_per_node)

    def __call__(self, d: int, rng: np.random.Generator) -> Bools:
        graph = np.zeros((d, d), dtype=bool)
        weights = np.ones(d)
        for new in range(1, d):
            # The first arrivals of an exponential race are a weighted sample without replacement.
            chosen = np.argsort(rng.exponential(size=new) / weights[:new])[: self.edges_per_node]
            graph[new, chosen] = True
            weights[chosen] += 1
        return shuffled(graph, rng)


def shuffled(graph: Bools, rng: np.random.Generator) -> Bools:
    order = rng.permutation(len(graph))
    return graph[np.ix_(order, order)]
