"""What `tactic.discover` returns."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tactic.outputs import graph_files
from tactic.outputs.findings import Findings
from tactic.outputs.result_folder import read_outputs, write_outputs
from tactic.outputs.sheets import edge_table
from tactic.outputs.summary import describe_edges

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.figure import Figure


class Result:
    """A causal graph with its explanation. It never changes: each attribute is a fresh copy."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """The result that `save` or `tactic discover` wrote to `folder`."""
        return cls(read_outputs(Path(folder).expanduser()))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the report, picture, tables and graph files. Only an earlier result is replaced."""
        write_outputs(self._findings, Path(folder).expanduser())

    def with_threshold(self, threshold: float) -> Self:
        """The same probabilities, with the graph chosen at another threshold. Nothing runs again."""
        return type(self)(self._findings.with_threshold(threshold))

    @property
    def names(self) -> tuple[str, ...]:
        return self._findings.names

    @property
    def threshold(self) -> float:
        return self._findings.threshold

    @property
    def probabilities(self) -> "pd.DataFrame":
        """d x d: the probability that the row causes the column."""
        import pandas as pd

        return pd.DataFrame(self._findings.discovery.scores, list(self.names), list(self.names), copy=True)

    @property
    def edges(self) -> "pd.DataFrame":
        """The chosen edges, most probable first, with the columns of edges.csv."""
        import pandas as pd

        header, rows = edge_table(self._findings)
        kinds = {name: str if name in ("source", "target", "sign") else float for name in header}
        return pd.DataFrame(rows, columns=header).astype(kinds)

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

    def plot(self) -> "Figure":
        """The graph, beside the true one if that was given."""
        from tactic.outputs.drawing.picture import draw_graph

        return draw_graph(self._findings)

    def to_networkx(self) -> "nx.DiGraph":
        """A node for every column; each edge has the attributes of its row in `edges`."""
        return graph_files.to_networkx(self._findings)

    def to_graphml(self) -> str:
        return graph_files.to_graphml(self._findings)

    def to_gml(self) -> str:
        return graph_files.to_gml(self._findings)

    def to_dot(self) -> str:
        return graph_files.to_dot(self._findings)

    def to_dagitty(self) -> str:
        return graph_files.to_dagitty(self._findings)

    def __repr__(self) -> str:
        warnings = (f"warning: {warning}" for warning in self.warnings)
        return "\n".join([*self.notes, *warnings, describe_edges(self._findings)])
