"""The interface that every method has, and the result that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Protocol, runtime_checkable

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.dag import link_probabilities
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.input_files import ReadsFiles
from tactic.tables.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Diagnostics:
    """These fields of a `Discovery` say how a method reached its answer. Each is an optional keyword."""

    stages: Mapping[str, Floats] = field(default_factory=dict)
    """The (d, d) scores of the steps on the way. Each is evaluated like `scores` when the truth is known."""
    traces: Mapping[str, Floats] = field(default_factory=dict)
    """Series of shape (steps,) or (chains, steps), such as `score` for a search and `loss` for training."""
    diagnostics: Mapping[str, float] = field(default_factory=dict)
    """Single numbers, such as how far the chains of a search disagree."""
    seconds: Mapping[str, float] = field(default_factory=dict)
    """The time that each stage took."""
    warnings: tuple[str, ...] = ()
    """Sentences that the user should read before trusting the answer."""
    generated: Floats | None = None
    """A (rows, d) sample of the generated training data, in the table's units."""
    searched: Bools | None = None
    """The (K, d, d) graphs that the search kept, which a record holds on request."""
    exhibits: Mapping[str, Floats] = field(default_factory=dict)
    """Arrays that a figure needs, which a record keeps."""


@dataclass(frozen=True, eq=False)
class Discovery(Diagnostics):
    """A method returns its answer in the fields below, and may add those of `Diagnostics` as keywords."""

    scores: Floats
    """(d, d) in [0, 1]: how strongly the method believes that the row's variable causes the column's."""
    graph: Bools
    """(d, d): the chosen graph. A baseline's undirected edge goes both ways. Our methods give a DAG, except
    that the delayed edges of a series may form cycles.
    """
    threshold: float = 0.5
    """The score above which edges were chosen."""
    chosen_by: Literal["edge", "link"] = field(default="edge", kw_only=True)
    """Whether `threshold` applies to each edge's score, or to the sum of a pair's two directions."""
    confounded: Floats | None = field(default=None, kw_only=True)
    """(d, d), symmetric: the probability that a pair has a hidden common cause, beyond the `factors`."""
    factors: Floats | None = field(default=None, kw_only=True)
    """(factors, d): for each hidden cause of many columns, the probability that it drives each column."""
    delays: Delays | None = field(default=None, kw_only=True)
    """The lags and the feedback, if the rows were read as a series."""

    @property
    def links(self) -> Floats:
        """The symmetric (d, d) probability of an edge in either direction, or in both."""
        scores = np.asarray(self.scores, np.float64)
        return self.delays.links(scores) if self.delays else link_probabilities(scores)


class Method(ReadsFiles, Protocol):
    """A method is a frozen dataclass of settings that is called on a table.

    It needs only `__call__`, and need not inherit from this protocol: `handles` and `input_files` have
    their defaults either way.
    """

    handles: ClassVar[tuple[str, ...]] = ()
    """What the method can use beyond a complete table of numbers. The table is adapted for the rest.

    - "categories": unordered columns. Otherwise their levels are put in an order.
    - "missing": NaN in the values. Otherwise incomplete rows are dropped or filled.
    - "environments": rows from several conditions. Otherwise they are pooled.
    - "subjects": several rows of each patient or run. Otherwise they are pooled.
    - "rows": rows that repeat or follow each other in time. Otherwise the user is warned of them.
    - "wide": more columns than the usual limit in `reading/limits.py`. Otherwise the table is refused.
    """

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Find the graph behind `table`. A method that cannot obey `knowledge` raises InputError."""


def handled_by(method: object) -> tuple[str, ...]:
    """Return the method's `handles`, or the protocol's default if it declares none."""
    return tuple(getattr(method, "handles", Method.handles))


@runtime_checkable
class Oracle(Protocol):
    """An oracle is a study that is defined to see the true graph."""

    def with_truth(self, truth: Bools) -> Method:
        """Return the method that runs with the (d, d) graph `truth` at hand."""
