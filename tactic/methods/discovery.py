"""The one shape of a method, and of what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.knowledge import Knowledge
from tactic.tables.table import Table


@dataclass(frozen=True, eq=False)
class Discovery:
    scores: Floats
    """(d, d) in [0, 1]: how strongly the method believes that row causes column."""
    graph: Bools
    """(d, d): the chosen graph. A DAG for our methods; a baseline's undirected edge goes both ways."""
    threshold: float = 0.5
    """The score above which edges were chosen."""
    stages: Mapping[str, Floats] = field(default_factory=dict)
    """(d, d) scores of the steps on the way, each scored like `scores` when the truth is known."""
    traces: Mapping[str, Floats] = field(default_factory=dict)
    """Series by step, (steps,) or (chains, steps): `score` for a search, `loss` for training."""
    diagnostics: Mapping[str, float] = field(default_factory=dict)
    seconds: Mapping[str, float] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    generated: Floats | None = None
    """(rows, d): a sample of the generated training data, in the table's units."""
    exhibits: Mapping[str, Floats] = field(default_factory=dict)
    """Arrays for a figure, which a record keeps."""
    confounded: Floats | None = None
    """(d, d), symmetric: the probability that a pair has a hidden common cause."""
    chosen_by: Literal["edge", "link"] = "edge"
    """Whether `threshold` applies to each edge's score, or to the sum of a pair's two directions."""
    searched: Bools | None = None
    """(K, d, d): the graphs that the search kept, which a record holds on request."""


class Method(Protocol):
    """A frozen dataclass of settings. One that cannot obey `knowledge` raises InputError.

    It may list in `handles` which of "categories", "missing" and "environments" it can use.
    """

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery: ...


@runtime_checkable
class Oracle(Protocol):
    """A study that is defined to see the true graph."""

    def with_truth(self, truth: Bools) -> Method: ...
