"""What `tactic.discover` returns."""

import logging
import os
from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.outputs import graph_files
from tactic.outputs.findings import Findings
from tactic.outputs.result_folder import read_outputs, write_outputs
from tactic.outputs.sheets import TypedTable, edge_table, factor_table
from tactic.outputs.summary import describe_edges
from tactic.tables.names import NameIndex
from tactic.tables.table import Table

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.figure import Figure

    from tactic.api.effect import Effect


class Result:
    """A causal graph with its explanation. It never changes: each attribute is a fresh copy."""

    def __init__(
        self, findings: Findings, labels: Mapping[str, Hashable] | None = None, table: Table | None = None
    ) -> None:
        """`table` has all the rows, of which the findings and a saved result keep only a sample."""
        self._findings, self._labels, self._table = findings, labels or {}, table or findings.sample

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Open the result that `save` or `tactic discover` wrote to `folder`."""
        return cls(read_outputs(Path(folder).expanduser()))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the report, picture, tables and graph files. Only an earlier result is replaced."""
        write_outputs(self._findings, Path(folder).expanduser())

    def with_threshold(self, threshold: float) -> Self:
        """Choose the graph at another threshold, from the same probabilities. Nothing runs again."""
        return type(self)(self._findings.with_threshold(threshold), self._labels, self._table)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns, in order."""
        return self._findings.names

    @property
    def threshold(self) -> float:
        """The probability above which edges were chosen."""
        return self._findings.threshold

    @property
    def probabilities(self) -> "pd.DataFrame":
        """d x d: the probability that the row causes the column."""
        return self._matrix(self._findings.discovery.scores)

    @property
    def link_probabilities(self) -> "pd.DataFrame":
        """d x d, symmetric: the probability of an edge in either direction or, in a series, in both."""
        return self._matrix(self._findings.link_probabilities)

    @property
    def confounded(self) -> "pd.DataFrame | None":
        """d x d, symmetric: the probability of a hidden cause beyond `factors`, if the method gives one."""
        confounded = self._findings.discovery.confounded
        return None if confounded is None else self._matrix(confounded)

    def _matrix(self, values: Floats) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(values, list(self.names), list(self.names), copy=True)

    @property
    def edges(self) -> "pd.DataFrame":
        """The chosen edges, most probable first, with the columns of edges.csv."""
        return _frame(edge_table(self._findings))

    @property
    def factors(self) -> "pd.DataFrame":
        """The hidden factors, with a row for each column that one drives, as in factors.csv."""
        return _frame(factor_table(self._findings))

    @property
    def unexplained(self) -> "pd.DataFrame":
        """The strongest dependences that the chosen graph leaves unexplained, as in `Check.violations`."""
        from tactic.outputs.check.sheets import violation_sheet

        return violation_sheet(self.names, self._findings.unexplained).frame()

    @property
    def notes(self) -> tuple[str, ...]:
        """What was read, and how."""
        return self._findings.notes

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was left out, and what may make the graph wrong."""
        return self._findings.warnings

    @property
    def metrics(self) -> dict[str, float]:
        """The scores against the true graph; empty if none was given."""
        return dict(self._findings.metrics)

    def effect(
        self, cause: Hashable, outcome: Hashable, change: Sequence[Any] | None = None, among: str = "all"
    ) -> "Effect":
        """Estimate the total effect on `outcome` of changing `cause`, over the graphs that are probable.

        Args:
            cause: A column of numbers, grades or categories.
            outcome: A column of numbers or grades, or one with two values.
            change: Two values or levels of the cause, from and to. By default they are the two values of a
                binary cause, the quartiles of a number, and each level against the commonest.
            among: "all", or "treated" for the rows that have the second value.

        Raises:
            InputError: The question cannot be answered from this table. The message names the cause.
        """
        from tactic.api.effect import Effect, answer_question
        from tactic.effects.total.question import Question
        from tactic.outputs.origin import Origin

        findings = self._findings
        question = Question.check(
            self._table, findings.knowledge, cause, outcome, change, among, self._labels
        )
        effect = Effect(answer_question(findings, self._table, question), Origin.of(findings))
        for warning in effect.warnings:
            logging.getLogger("tactic").warning(warning)
        return effect

    def plot(self, around: Hashable | list[Hashable] = None, steps: int = 1) -> "Figure":
        """Draw the graph, beside the true one if that was given.

        `around` names a column or lists several: only those within `steps` edges of them are drawn.
        """
        from tactic.outputs.drawing.picture import draw_graph

        if not isinstance(steps, Integral) or steps < 0:
            raise InputError(f"steps must be a whole number from 0, not {steps!r}")
        centres = [] if around is None else around if isinstance(around, list) else [around]
        index = NameIndex(self.names, self._labels)
        return draw_graph(self._findings, [index.place(name, "around") for name in centres], steps)

    def to_networkx(self, *, original_labels: bool = False) -> "nx.DiGraph":
        """Return a graph with a node for every column. Each edge has the attributes of its row in `edges`.

        With `original_labels` the nodes are the DataFrame's own labels, such as integers, and not `names`.
        """
        import networkx as nx

        return nx.relabel_nodes(
            graph_files.to_networkx(self._findings), self._labels if original_labels else {}
        )

    def to_graphml(self) -> str:
        """Return the text of the graph's GraphML file."""
        return graph_files.to_graphml(self._findings)

    def to_gml(self) -> str:
        """Return the text of the graph's GML file."""
        return graph_files.to_gml(self._findings)

    def to_dot(self) -> str:
        """Return the text of the graph's Graphviz file."""
        return graph_files.to_dot(self._findings)

    def to_dagitty(self) -> str:
        """Return the text of the graph's dagitty file."""
        return graph_files.to_dagitty(self._findings)

    def __repr__(self) -> str:
        warnings = (f"warning: {warning}" for warning in self.warnings)
        return "\n".join([*self.notes, *warnings, describe_edges(self._findings)])


def _frame(table: TypedTable) -> "pd.DataFrame":
    import pandas as pd

    kinds, rows = table
    frame = pd.DataFrame(rows, columns=list(kinds))
    return frame.astype(kinds).where(frame.notna())  # pandas 2 would turn a blank into the text "None"
