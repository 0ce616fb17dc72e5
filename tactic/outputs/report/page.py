"""report.html: one page that needs no network and no other file."""

import io
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import imsave

from tactic.arrays import Floats
from tactic.outputs import meanings
from tactic.outputs.arrows import ARROWS, CLEAR, Arrow
from tactic.outputs.drawing import labels
from tactic.outputs.drawing.selection import overview
from tactic.outputs.edge import CLEAR_SHARE, Edge
from tactic.outputs.findings import Findings
from tactic.outputs.page import data_url, render_page
from tactic.outputs.report import charts
from tactic.outputs.report.graph import GraphDrawing
from tactic.outputs.report.slider import STEP, SliderEdge, slider_edges, slider_floor
from tactic.tables.table import Table

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_CURVES = 200
_MOST_HIDDEN_PAIRS = 1000
_MOST_ROWS = 300
"""How many rows of a table show at once. The filter reaches the others."""
_SHORT_LETTERS, _TITLE_LETTERS = 22, 34
_HEAT = ["#ffffff", "#9ecae1", "#2171b5", "#08306b"]


def report_html(findings: Findings) -> str:
    """Write the report, with a slider that shows the graph at other thresholds."""
    floor, columns = slider_floor(findings), overview(findings)
    reachable = slider_edges(findings, floor)
    edges = [item.edge for item in reachable]
    block = np.ix_(columns, columns)
    scores = findings.discovery.scores[block]
    short, titles = (labels.short_names(findings.names, most) for most in (_SHORT_LETTERS, _TITLE_LETTERS))
    curves, dots = [], 400 if len(edges) <= 100 else 150
    for item in reachable[:_MOST_CURVES]:
        source, target = item.edge.pair
        if chart := charts.effect_chart(findings, item.edge, (titles[source], short[target]), dots):
            curves.append((item.main, chart))
    return render_page(
        _TEMPLATES / "report.html",
        findings.warnings,
        (_TEMPLATES / "report.js").read_text(encoding="utf-8"),
        findings=findings,
        names=findings.names,
        series=findings.lags is not None,
        units=findings.time_units,
        short_names=short,
        method=str(findings.run.get("config", {}).get("method", {}).get("_target_", "")).rpartition(".")[2],
        edges=edges,
        arrows=_arrows(findings, edges),
        signs={stretch.edge.effect.sign for item in reachable for stretch in item.stretches},
        effect_cells=_effect_cells,
        floor=floor,
        step=STEP,
        most_rows=_MOST_ROWS,
        clear_share=CLEAR_SHARE,
        columns=columns.tolist(),
        graph=GraphDrawing.of(findings, edges, columns),
        heat_map=_heat_map(scores),
        heat_colours=_HEAT,
        name_width=max(labels.text_width(short[column]) for column in columns),
        graded=bool(((findings.discovery.scores > 0) & (findings.discovery.scores < 1)).any()),
        hidden_pairs=findings.confounded_pairs[:_MOST_HIDDEN_PAIRS].tolist(),
        hidden_columns=len(np.unique(findings.confounded_pairs)),
        curves=curves,
        lag_charts=[
            (edge, chart) for edge in edges[:_MOST_CURVES] if (chart := charts.lag_chart(findings, edge))
        ],
        distributions=charts.distribution_charts(findings, columns, titles),
        traces=charts.trace_charts(findings),
        meanings=meanings,
        missing=findings.sample.missing.mean(axis=0).tolist(),
        environments=_environments(findings.sample),
        chart_size=(charts.WIDTH, charts.HEIGHT),
        script_data={
            "names": findings.names,
            "columns": columns.tolist(),
            "percents": _percents(scores),
            "linkPercents": _percents(findings.link_probabilities[block]),
            "assumed": [edge.pair for edge in edges if edge.basis == "assumed"],
            "threshold": findings.threshold,
            "mostRows": _MOST_ROWS,
            "effects": {"{},{}".format(*item.edge.pair): _effects(item) for item in reachable},
        },
    )


def _arrows(findings: Findings, edges: list[Edge]) -> list[Arrow]:
    """List the kinds of arrow that the slider can show, as feedback comes and goes."""
    shown = {edge.arrow for edge in edges}
    shown |= {
        edge.arrow_alone for edge in edges if findings.cutoffs[edge.pair] > findings.cutoffs.T[edge.pair]
    }
    if any(edge.in_feedback for edge in edges):
        shown.add(CLEAR)
    return [arrow for arrow in ARROWS if arrow in shown]


def _percents(probabilities: Floats) -> list[list[int]]:
    """Round as the page's two decimals do, so that one probability never appears as two numbers."""
    return [[round(100 * round(value, 2)) for value in row] for row in probabilities.tolist()]


def _effect_cells(edge: Edge) -> dict[str, str]:
    """Spell what the table of edges says about an effect."""
    slope = "" if edge.effect.slope is None else f"{edge.effect.slope:.3g}"
    return {
        "sign": edge.effect.sign,
        "strength": f"{edge.effect.strength:.2f}",
        "change": edge.levels or slope,
    }


def _effects(item: SliderEdge) -> list[dict[str, Any]]:
    return [{"low": part.low, "high": part.high, **_effect_cells(part.edge)} for part in item.stretches]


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
    """Make the data URL of an image with one pixel for each ordered pair."""
    file, colours = io.BytesIO(), LinearSegmentedColormap.from_list("", _HEAT).with_extremes(bad="#e8e8e8")
    imsave(file, np.ma.array(scores, mask=np.eye(len(scores), dtype=bool)), 0, 1, colours, "png", "upper")
    return data_url(file.getvalue(), "image/png")
