"""The study of what a method gains from knowing the order of the columns."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.datasets.instance import Instance
from tactic.errors import InputError
from tactic.graphs.dag import is_dag, topological_order
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class TrueTiers(Method):
    """This study is defined to see the true graph. It tells the method `inner` each column's depth in it.

    Edges into an earlier tier are forbidden. Those within a tier are not, although none of them is true.
    """

    inner: Method
    exogenous: bool = False
    """Whether the roots are also declared exogenous, except those known to have a hidden cause."""
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Refuse to run, since only a job of `tactic run` has a true graph to take the tiers from."""
        raise InputError("method=true_tiers is a study for `tactic run`: give your own tiers as knowledge")

    def knowledge_of(self, instance: Instance) -> Knowledge:
        """Return what the method is told about `instance`, whose graph must be complete and acyclic."""
        truth, between = instance.truth, ~np.eye(instance.table.d, dtype=bool)
        if instance.known is not None and not instance.known[between].all():
            raise InputError(
                "method=true_tiers needs the whole true graph, and this one is known only in part"
            )
        if not is_dag(truth):
            raise InputError("method=true_tiers needs a true graph without cycles")
        tiers = 1.0 + depths(truth)
        forbidden, exogenous = tiers[:, None] > tiers[None, :], None
        if self.exogenous:
            exogenous = tiers == 1
            if instance.confounded is not None:
                exogenous &= ~instance.confounded.any(axis=0)
            forbidden |= exogenous[None, :] & between
        return Knowledge(np.zeros_like(forbidden), forbidden, tiers, exogenous)


def depths(dag: Bools) -> Ints:
    """Return the number of edges on the longest path into each node."""
    depth = np.zeros(len(dag), dtype=int)
    for node in topological_order(dag):
        depth[node] = depth[dag[:, node]].max(initial=-1) + 1
    return depth
