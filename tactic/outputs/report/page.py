"""report.html: one page that needs no network and no other file."""

import io
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import imsave

from tactic.arrays import Bools, Floats, Ints
from tactic.outputs.drawing import labels, style
from tactic.outputs.drawing.layout import arrow, lay_out
from tactic.outputs.drawing.selection import hidden_causes, overview
from tactic.outputs.findings import CLEAR_SHARE, LOWEST_THRESHOLD, Edge, Findings
from tactic.outputs.page import data_url, render_page
from tactic.outputs.report import charts
from tactic.tables.table import Table

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_WEAKER_EDGES = 200
_MOST_CURVES = 200
_MOST_HIDDEN_PAIRS = 1000
_MOST_ROWS = 300
"""How many rows of a table show at once. The filter reaches the others."""
_HEAT = ["#ffffff", "#9ecae1", "#2171b5", "#08306b"]
_DIAGNOSTICS = {
    "search_is_exact": "1 if the search was exact, 0 if it sampled",
    "chain_disagreement": "how far separate searches differ; 0 is best, and above 0.15 is doubtful",
    "misfit": "below 0 if generated data match the table; the higher above, the more the models miss it",
    "ad": "how well the searched graphs fit the table; higher is better",
    "sparsity": "their mean number of edges",
    "score": "their fit, less a price for each edge",
    "acceptance_rate": "the share of proposed changes that the search took",
    "distinct_graphs": "how many different graphs the training data came from",
}


@dataclass(frozen=True)
class _Drawn:
    """An edge between two of the drawn columns, which are numbered by their place in the drawing."""

    edge: Edge
    places: tuple[int, int]
    line: str
    head: str


def report_html(findings: Findings) -> str:
    reachable, floor = _slider_range(findings)
    edges, columns = findings.explain(reachable), overview(findings)
    scores = findings.discovery.scores[np.ix_(columns, columns)]
    dots = 400 if len(edges) <= 100 else 150
    curves = [(edge, charts.effect_chart(findings, edge, dots)) for edge in edges[:_MOST_CURVES]]
    return render_page(
        _TEMPLATES / "report.html",
        findings.warnings,
        (_TEMPLATES / "report.js").read_text(encoding="utf-8"),
        findings=findings,
        names=findings.names,
        shortened=labels.shortened,
        method=str(findings.run.get("config", {}).get("method", {}).get("_target_", "")).rpartition(".")[2],
        edges=edges,
        floor=floor,
        most_rows=_MOST_ROWS,
        clear_share=CLEAR_SHARE,
        columns=columns.tolist(),
        **_drawing(findings, edges, columns),
        heat_map=_heat_map(scores),
        heat_colours=_HEAT,
        name_width=max(labels.text_width(labels.shortened(findings.names[i], 22)) for i in columns),
        percents=np.round(scores * 100).astype(int).tolist(),
        graded=bool(((findings.discovery.scores > 0) & (findings.discovery.scores < 1)).any()),
        hidden_pairs=findings.confounded_pairs[:_MOST_HIDDEN_PAIRS].tolist(),
        hidden_columns=len(np.unique(findings.confounded_pairs)),
        curves=[(edge, chart) for edge, chart in curves if chart],
        distributions=charts.distribution_charts(findings, columns),
        traces=charts.trace_charts(findings),
        meanings=_DIAGNOSTICS,
        missing=findings.sample.missing.mean(axis=0).tolist(),
        environments=_environments(findings.sample),
        chart_size=(charts.WIDTH, charts.HEIGHT),
    )


def _slider_range(findings: Findings) -> tuple[Bools, float]:
    """Find the edges in the page, and the lowest threshold at which they are all the edges there are."""
    weaker = np.sort(findings.cutoffs[(findings.cutoffs > 0) & ~findings.graph])[::-1]
    most = min(_MOST_WEAKER_EDGES, 20 + 3 * len(findings.names))
    first_omitted = weaker[most] if len(weaker) > most else 0.0
    floor = min(max(LOWEST_THRESHOLD, np.ceil(first_omitted * 100) / 100), findings.threshold)
    return findings.cutoffs > floor, float(floor)


def _drawing(findings: Findings, edges: list[Edge], columns: Ints) -> dict[str, Any]:
    """Lay out the graph among `columns`, as the template's `drawn`, `arcs`, `nodes` and `view`."""
    place, block = {column: place for place, column in enumerate(columns.tolist())}, np.ix_(columns, columns)
    boxes = [labels.Label.of(findings.names[column]) for column in place]
    layout = lay_out(boxes, findings.graph[block], findings.support[block])
    hidden, pairs = hidden_causes(findings, columns)
    arcs = [layout.arc(*pair) for pair in pairs]
    drawn, lines = [], [np.zeros(2), layout.extent, *arcs]
    for edge in edges:
        if edge.source in place and edge.target in place:
            places = place[edge.source], place[edge.target]
            # Both halves of a two-way edge take one route, so that their dashes coincide.
            line, head = layout.route(*(sorted(places) if edge.two_way else places)), ""
            lines.append(line)
            if not edge.two_way:
                line, corners = arrow(line, style.line_width(edge.support))
                head = charts.path_data(corners) + "Z"
            drawn.append(_Drawn(edge, places, charts.path_data(line), head))
    points = np.vstack(lines)
    return {
        "drawn": drawn,
        "arcs": [(*columns[pair], charts.path_data(arc)) for pair, arc in zip(pairs, arcs, strict=True)],
        "nodes": zip(
            place,
            boxes,
            layout.centres.round(1).tolist(),
            layout.sizes.round(1).tolist(),
            hidden,
            strict=True,
        ),
        "view": np.concatenate([points.min(axis=0) - 8, np.ptp(points, axis=0) + 16]).round().tolist(),
        "line_height": labels.LINE_HEIGHT,
    }


def _environments(table: Table) -> list[tuple[str, int, list[str] | None]]:
    """List each environment's label, number of rows, and targets if they are known."""
    if (environments := table.environments) is None:
        return []
    counts, targets = (
        np.bincount(environments.of_row, minlength=len(environments.labels)),
        environments.targets,
    )
    return [
        (label, int(counts[place]), None if targets is None else list(compress(table.names, targets[place])))
        for place, label in enumerate(environments.labels)
    ]


def _heat_map(scores: Floats) -> str:
    """A data URL of an image with one pixel for each ordered pair."""
    file, colours = io.BytesIO(), LinearSegmentedColormap.from_list("", _HEAT).with_extremes(bad="#e8e8e8")
    imsave(file, np.ma.array(scores, mask=np.eye(len(scores), dtype=bool)), 0, 1, colours, "png", "upper")
    return data_url(file.getvalue(), "image/png")
