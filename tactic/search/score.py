"""The joint score of section 4.1: alignment of distribution (AD) less a price on edges."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from tactic.arrays import Bools
from tactic.errors import InputError
from tactic.fitting.fitter import Fits
from tactic.graphs.dag import parents_of

NodeAlignment: TypeAlias = Callable[[int, tuple[int, ...]], float]
"""(node, sorted parents) -> that node's term of the AD, on the scale of a log-likelihood summed over rows."""


class Alignment(Protocol):
    """An AD variant measures how well a node's parents explain it. It is a frozen dataclass of settings."""

    def __call__(self, fits: Fits) -> NodeAlignment:
        """Return the function that scores a node's parents by these fits."""


@dataclass(frozen=True)
class Weighted:
    """An AD that lies in [0, 1] has to be scaled up before an edge can pay its price."""

    weight: float = 0.5
    """What a perfect fit is worth, per row."""

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf:
            raise InputError(f"ad.weight must be a positive number, not {self.weight}")


class JointScore:
    """The score of equation 5 is a sum over nodes, whose terms are computed once for each parent set."""

    def __init__(self, node_alignment: NodeAlignment, d: int, sparsity: float) -> None:
        self._aligned, self._d, self._sparsity = functools.cache(node_alignment), d, sparsity

    def __call__(self, graph: Bools) -> float:
        """Return the score of the (d, d) graph."""
        return self.alignment(graph) - self._sparsity * edge_count(graph)

    def alignment(self, graph: Bools) -> float:
        """Return the AD of equation 3, which is the mean of the nodes' terms."""
        return sum(self._aligned(node, parents_of(graph, node)) for node in range(self._d)) / self._d

    def share(self, node: int, parents: tuple[int, ...]) -> float:
        """Return what one node adds to the score."""
        return self._aligned(node, parents) / self._d - self._sparsity * len(parents)


def edge_count(graph: Bools) -> int:
    """Return the number of edges, which is the sparsity term of equation 4."""
    return int(graph.sum())
