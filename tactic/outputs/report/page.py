"""report.html: one page that needs no network and no other file. Its script only shows and hides."""

import base64
import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np
from markupsafe import Markup
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import imsave

from tactic.arrays import Bools, Floats
from tactic.outputs.drawing import labels, style
from tactic.outputs.drawing.layout import Layout, arrow, lay_out
from tactic.outputs.findings import LOWEST_THRESHOLD, Edge, Findings
from tactic.outputs.report import charts

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_WEAKER_EDGES = 300
_MOST_EDGES = 1000
_MOST_CURVES = 500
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
class _Shown:
    """An edge that some place of the slider shows."""

    edge: Edge
    cutoff: float
    required: bool
    directed: bool
    line: str
    head: str
    width: float
    chart: charts.Chart | None


def report_html(findings: Findings) -> str:
    boxes = [labels.Label.of(name) for name in findings.names]
    layout = lay_out(boxes, findings.graph, findings.discovery.scores)
    reachable, floor = _slider_range(findings)
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shortened"] = labels.shortened
    lines = [layout.route(source, target) for source, target in np.argwhere(reachable).tolist()]
    points = np.vstack([np.zeros(2), layout.extent, *lines])
    return environment.get_template("report.html").render(
        findings=findings,
        names=findings.names,
        method=str(findings.run.get("config", {}).get("method", {}).get("_target_", "")).rpartition(".")[2],
        shown=_shown_edges(findings, reachable, layout),
        floor=floor,
        nodes=zip(boxes, layout.centres.round(1).tolist(), layout.sizes.round(1).tolist(), strict=True),
        view=np.concatenate([points.min(axis=0) - 8, np.ptp(points, axis=0) + 16]).round().tolist(),
        line_height=labels.LINE_HEIGHT,
        colours=style.SIGN_COLOURS,
        heat_map=_heat_map(findings.discovery.scores),
        heat_colours=_HEAT,
        name_width=max(labels.text_width(labels.shortened(name, 22)) for name in findings.names),
        percents=np.round(findings.discovery.scores * 100).astype(int).tolist(),
        graded=bool((findings.discovery.scores % 1).any()),
        distributions=charts.distribution_charts(findings),
        traces=charts.trace_charts(findings),
        meanings=_DIAGNOSTICS,
        chart_size=(charts.WIDTH, charts.HEIGHT),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _slider_range(findings: Findings) -> tuple[Bools, float]:
    """The edges in the page, and the lowest threshold at which they are all the edges there are."""
    weaker = np.sort(findings.cutoffs[~findings.graph])[::-1]
    most = min(_MOST_WEAKER_EDGES, 20 + 3 * len(findings.names), max(0, _MOST_EDGES - findings.graph.sum()))
    first_omitted = weaker[most] if len(weaker) > most else 0.0
    floor = min(max(LOWEST_THRESHOLD, np.ceil(first_omitted * 100) / 100), findings.threshold)
    return findings.cutoffs > floor, float(floor)


def _shown_edges(findings: Findings, edges: Bools, layout: Layout) -> list[_Shown]:
    dots, shown = 400 if edges.sum() <= 100 else 150, []
    for rank, edge in enumerate(findings.explain(edges)):
        pair = edge.source, edge.target
        directed, width = not edges[pair[::-1]], style.line_width(edge.probability)
        route = layout.route(*pair)
        line, head = arrow(route, width)
        shown.append(
            _Shown(
                edge,
                cutoff=float(findings.cutoffs[pair]),
                required=bool(findings.knowledge.required[pair]),
                directed=directed,
                line=charts.path_data(line if directed else route),
                head=charts.path_data(head) + "Z" if directed else "",
                width=round(width, 2),
                chart=charts.effect_chart(findings, edge, dots) if rank < _MOST_CURVES else None,
            )
        )
    return shown


def _heat_map(scores: Floats) -> str:
    """A data URL of an image with one pixel for each ordered pair."""
    file, colours = io.BytesIO(), LinearSegmentedColormap.from_list("", _HEAT).with_extremes(bad="#e8e8e8")
    imsave(file, np.ma.array(scores, mask=np.eye(len(scores))), 0, 1, colours, "png", "upper")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
