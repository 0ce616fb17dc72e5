"""`tactic.check`, and what it returns."""

import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tactic.api.keywords import checked_request, run_logged
from tactic.api.request import Request
from tactic.effects.checks.independence import LEAST_ROWS
from tactic.effects.checks.review import Review
from tactic.effects.past import SHORTEST_RUN
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.outputs.check.figure import draw_check
from tactic.outputs.check.folder import write_check
from tactic.outputs.check.sentences import describe_check
from tactic.outputs.check.sheets import edge_sheet, shift_sheet, violation_sheet
from tactic.outputs.findings import Findings
from tactic.outputs.origin import Origin
from tactic.reading.graph_file import UserGraph, read_graph
from tactic.tables.names import listed, quoted
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table
from tactic.tables.timeline import Timeline

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Check:
    """A user's graph, tested against their table. It never changes."""

    def __init__(self, review: Review, origin: Origin) -> None:
        self._review, self._origin = review, origin

    @property
    def rejected(self) -> bool:
        """Whether the table contradicts the graph, at 5% for the whole graph."""
        return self._review.rejected

    @property
    def violations(self) -> "pd.DataFrame":
        """The dependences that the graph leaves unexplained, strongest first."""
        return violation_sheet(self._review.names, self._review.violations).frame()

    @property
    def edges(self) -> "pd.DataFrame":
        """The verdict on each edge, and the evidence for it."""
        return edge_sheet(self._review).frame()

    @property
    def shifts(self) -> "pd.DataFrame":
        """The columns that each environment shifted, and whether the graph explains that."""
        return shift_sheet(self._review).frame()

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was not tested, and what may make the verdict mislead."""
        return self._review.warnings

    def plot(self) -> "Figure":
        """Draw the graph with the verdicts, and the strongest unexplained dependences."""
        return draw_check(self._review)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the page, tables and figure. Only an earlier check's files are replaced."""
        write_check(self._review, self._origin, Path(folder).expanduser())

    def __repr__(self) -> str:
        return "\n".join(
            [describe_check(self._review), *(f"warning: {warning}" for warning in self.warnings)]
        )


def check(data: Any, graph: Any, **keywords: Any) -> Check:
    """Test your own causal graph against a table. Neither is changed.

    Args:
        data: A DataFrame, an array of shape (rows, columns), or the path of a table.
        graph: A `networkx.DiGraph`, a list of (source, target) pairs, or the path of an edge list or of a
            dagitty, GML or GraphML file. For a series, an edge may give its delay in steps: as a third item,
            or as an attribute or a column named `lag`.
        keywords: Those of `tactic.discover` for reading the table, and its settings. Of `knowledge`, only
            `interventions` is used, so that the verdicts rest on the data.

    Raises:
        InputError: The table or the graph cannot be used. The message names the cause.
    """
    checked = Check(*review_graph(checked_request(data, **keywords), graph, run_logged))
    for warning in checked.warnings:
        logging.getLogger("tactic").warning(warning)
    return checked


def review_graph(request: Request, graph: Any, run: Callable[[Request], Findings]) -> tuple[Review, Origin]:
    """Read `graph`, have `run` make a discovery that has not seen it, and test it against the table."""
    reading, table = request.reading, request.reading.table
    own = read_graph(graph, table.names, reading.left_out, reading.labels, series=table.serial is not False)
    _check_lags(own, table)
    findings = run(replace(request, knowledge=Knowledge.none(table.d)))
    block = np.ix_(own.columns, own.columns)
    skipped = None if findings.unchecked is None else findings.unchecked[block]
    part, scores, delays = (
        table.select(own.columns),
        findings.discovery.scores[block],
        findings.discovery.delays,
    )
    is_long = Timeline.of(table).run_length >= SHORTEST_RUN
    if own.has_delays or (is_long and (delays is not None or is_serial(table))):
        review = Review.of_series(
            part, own.edges, own.lags, scores, delays and delays.select(own.columns), skipped
        )
    else:
        own.refuse_cycle(series=False)
        review = Review.of(part, own.edges, scores, skipped)
    warnings = list(review.warnings)
    if others := [quoted(table.names[column]) for column in np.setdiff1d(np.arange(table.d), own.columns)]:
        warnings.append(f"Not in the graph, and so not tested: {listed(others)}.")
    if not request.knowledge.is_empty:
        warnings.append(
            "Your knowledge of edges and tiers was not used, so that the verdicts rest on the data."
        )
    return replace(review, warnings=tuple(warnings)), Origin.of(findings)


def _check_lags(own: UserGraph, table: Table) -> None:
    if not own.has_delays:
        return
    if table.serial is False:
        raise InputError(
            f"{own.source} has lags above 0, but the rows are not taken as a series; name their time with "
            "--time, or remove the lags"
        )
    longest, timeline = max(map(max, own.lags.values())), Timeline.of(table)
    if timeline.run_length < SHORTEST_RUN:
        raise InputError(
            f"{own.source} has lags above 0, and testing those needs {SHORTEST_RUN} rows a subject"
        )
    if timeline.has_past(longest).sum() < LEAST_ROWS:
        raise InputError(
            f"{own.source} has a lag of {longest:,} steps, and too few rows have so long a past; lags count "
            "steps between rows, and not units of time"
        )
