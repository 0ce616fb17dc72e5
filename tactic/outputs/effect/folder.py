"""The folder of one effect: a page, the figures, and the numbers behind them."""

from pathlib import Path
from typing import Any

from tactic.effects.total.answer import Answer
from tactic.effects.total.mixture import Interval
from tactic.outputs.effect.figures import draw_adjustment, draw_effect
from tactic.outputs.effect.sentences import Sentences
from tactic.outputs.folder import FolderFormat
from tactic.outputs.origin import Origin
from tactic.outputs.page import render_page
from tactic.outputs.sheets import csv_text
from tactic.outputs.time_units import TimeUnits

FORMAT = FolderFormat("tactic-effect", 2)
FILES = (
    "report.html",
    "effect.csv",
    "curve.csv",
    "response.csv",
    "effect.png",
    "effect.pdf",
    "graph.png",
    "graph.pdf",
)


def effect_sheet(answer: Answer) -> list[dict[str, Any]]:
    """Return the rows of effect.csv, one for each change."""
    question = answer.question
    return [
        {
            "cause": answer.names[question.cause],
            "outcome": answer.names[question.outcome],
            "from": question.start.label,
            "to": contrast.end.label,
            "among": contrast.population,
            **contrast.effect._asdict(),
            "chance_first": answer.chance_first,
            **{f"{name}_if_first": value for name, value in contrast.if_first._asdict().items()},
            "unadjusted": contrast.unadjusted.estimate,
            "overlap": contrast.comparable_share,
        }
        for contrast in answer.contrasts
    ]


def curve_sheet(answer: Answer) -> list[dict[str, Any]]:
    """Return the rows of curve.csv, of which a cause with levels has none."""
    if (curve := answer.curve) is None:
        return []
    names = ("value", "estimate", "low", "high", "estimate_if_first", "unadjusted")
    columns = (curve.values, *curve.effect.T, curve.if_first, curve.unadjusted)
    return [dict(zip(names, map(float, row), strict=True)) for row in zip(*columns, strict=True)]


def response_sheet(answer: Answer) -> list[dict[str, Any]]:
    """Return the rows of response.csv: for a series, each step of each change."""
    if (response := answer.response) is None:
        return []
    units = TimeUnits(response.step, response.unit)
    return [
        {"step": step, "time": units.amount(step), **Interval(*found)._asdict(), "to": end.label}
        for end, steps in zip(answer.question.ends, response.effects.tolist(), strict=True)
        for step, found in enumerate(steps)
    ]


def write_effect(answer: Answer, origin: Origin, folder: Path) -> None:
    """Write every file, in place of an earlier effect's."""
    words, effect, graph = Sentences(answer), draw_effect(answer), draw_adjustment(answer)
    shares = dict(zip(answer.columns[2:].tolist(), answer.adjusted_shares[2:].tolist(), strict=True))
    page = render_page(
        Path(__file__).with_name("effect.html"),
        words.warnings,
        answer=answer,
        words=words,
        origin=origin,
        shares=shares,
        steps=response_sheet(answer),
        effect_figure=effect,
        graph_figure=graph,
    )
    files: dict[str, str | bytes] = {"report.html": page, "effect.csv": _csv(effect_sheet(answer))}
    if answer.curve:
        files["curve.csv"] = _csv(curve_sheet(answer))
    if answer.response:
        files["response.csv"] = _csv(response_sheet(answer))
    for name, figure in (("effect", effect), ("graph", graph)):
        files |= {f"{name}.png": figure.png(), f"{name}.pdf": figure.pdf()}
    record = {
        "effects": effect_sheet(answer),
        "settles": answer.response.settles if answer.response else None,
        "time_unit": answer.response.unit if answer.response else None,
        "rows_used": len(answer.cause_values),
        "adjustment": [answer.names[column] for column in answer.adjusted],
        "consequences": [answer.names[column] for column in answer.consequences],
        "robustness": answer.robustness,
        "grounds": words.grounds,
        "warnings": words.warnings,
    }
    FORMAT.write(folder, files, record | origin.record())


def _csv(rows: list[dict[str, Any]]) -> str:
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])
