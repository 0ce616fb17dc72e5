"""GES for categories: the gies package's search, with the BDeu score (Heckerman et al., 1995)."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from scipy.special import gammaln

from tactic.arrays import Ints
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import as_levels, discovery_of, refuse_knowledge
from tactic.methods.baselines.equivalence.greedy_search import greedy_search
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class CategoricalGES(Method):
    """This is GES on levels. Continuous columns are first cut into `bins` equally common ones."""

    bins: int = 3
    handles: ClassVar[tuple[str, ...]] = ("categories",)
    revision: ClassVar[int] = 2

    def __post_init__(self) -> None:
        check_at_least(2, bins=self.bins)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the CPDAG in which the search ends."""
        refuse_knowledge("GES", knowledge)
        score = partial(bdeu, as_levels(table, self.bins))
        return discovery_of(greedy_search(score, np.zeros((1, table.d), dtype=bool), turning=False))


def bdeu(levels: Ints, node: int, parents: tuple[int, ...]) -> float:
    """Return the BDeu score of `node` given `parents`, for (n, d) `levels`.

    The priors are causal-learn's: one imaginary row, and one parent a node. Its own score is many times
    slower.
    """
    sizes, group = levels[:, [node, *parents]].max(axis=0) + 1, np.zeros(len(levels), dtype=int)
    for parent, size in zip(parents, sizes[1:], strict=True):
        group = np.unique(group * size + levels[:, parent], return_inverse=True)[1]

    def log_rising(cells: Ints, possible: float) -> float:
        return float((gammaln(np.bincount(cells) + 1 / possible) - gammaln(1 / possible)).sum())

    groups = sizes[1:].prod(dtype=float)
    fit = log_rising(group * sizes[0] + levels[:, node], groups * sizes[0]) - log_rising(group, groups)
    return fit - len(parents) * np.log(max(levels.shape[1] - 2, 1))
