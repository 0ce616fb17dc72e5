"""The two figures of an effect: the estimate or curve with its band, and the graph that it rests on."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from tactic.effects.total.answer import Answer, Curve, Response
from tactic.outputs.drawing import style
from tactic.outputs.drawing.canvas import Box, Stroke
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.labels import font_for, font_of
from tactic.outputs.drawing.panel import DASHES, PLAIN_ARROW, PLAIN_BOX, draw_marked_graph
from tactic.outputs.drawing.resolution import PRINT_DPI, for_print
from tactic.outputs.effect.sentences import Sentences

_BLUE, _VERMILION = style.SIGN_COLOURS["positive"], style.SIGN_COLOURS["negative"]
_CAUSE, _OUTCOME = Box("#d6ebf7", _BLUE, 1.8), Box("#fbe3d4", _VERMILION, 1.8)
_ADJUSTED = Box("#dcf2e8", style.SIGN_COLOURS["categorical"], 1.2)
_UNSURE = Stroke(style.FAINT, 1.3, "hollow", DASHES)
_ASKED = Stroke(_BLUE, 1.6, "filled", (1.5, 2.5))
_MOST_COLUMNS, _MOST_TICKS = 20, 400
_WIDTH, _FONT_SIZE = 5.5, 9
_SURE_ORDER = 0.975


def draw_effect(answer: Answer) -> Picture:
    """Draw the response of a series, the dose-response curve of a number, or the estimate for each level."""
    rows = len(answer.contrasts) * (2 if _order_is_sure(answer) else 3)
    height = 3.7 if answer.curve or answer.response else 1.25 + 0.24 * rows
    figure = Picture(figsize=(_WIDTH, height), dpi=PRINT_DPI, layout="constrained", facecolor="white")
    axes, words = figure.add_subplot(), Sentences(answer)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=_FONT_SIZE)
    change = f"Change in {words.measure}"
    if answer.response:
        _draw_response(axes, answer, answer.response)
        since = f"{answer.response.unit.capitalize()}s since the lasting change of {words.cause}"
        axes.set_xlabel(**_text("xlabel", since, "Time since the change", 80))
        axes.set_ylabel(**_text("ylabel", change, "Change in the outcome", 45))
    elif answer.curve:
        _draw_curve(axes, answer, answer.curve)
        axes.set_xlabel(**_text("xlabel", answer.names[answer.question.cause], "The cause", 80))
        against = f"against {words.cause} = {answer.question.start}"
        axes.set_ylabel(**_text("ylabel", f"{change}\n{against}", "Change in the outcome", 45))
    else:
        _draw_levels(axes, answer)
        among = {words.population(contrast) for contrast in answer.contrasts} - {"all rows"}
        whose = f"\namong {among.pop()}" if len(among) == len(answer.contrasts) == 1 else ""
        axes.set_xlabel(**_text("xlabel", change + whose, "Change in the outcome", 65))
        axes.set_ylabel(**_text("ylabel", answer.names[answer.question.cause], "The cause", 4 * rows + 4))
    across = 2 if len(axes.get_legend_handles_labels()[1]) == 4 else 3
    legend = figure.legend(
        loc="outside upper center",
        ncols=across,
        columnspacing=1.2,
        handletextpad=0.4,
        frameon=False,
        fontsize=_FONT_SIZE - 1,
    )
    if answer.response:
        for label in legend.get_texts():
            label.update(_text("text", label.get_text(), "A change", 40))
    return figure


def _text(keyword: str, text: str, undrawable: str, letters: int) -> dict[str, Any]:
    """Return the arguments that write a user's words as they are, or `undrawable` if no font has them."""
    lines = text.splitlines() if font_for(text.replace("\n", " ")) else [undrawable]
    wrapped = "\n".join(textwrap.fill(line, letters, max_lines=2, placeholder="\u2026") for line in lines)
    return {keyword: wrapped, "font": font_of(" ".join(lines), _FONT_SIZE), "parse_math": False}


def _order_is_sure(answer: Answer) -> bool:
    return answer.chance_first > _SURE_ORDER or answer.contrasts[0].from_experiment


def _draw_curve(axes: Axes, answer: Answer, curve: Curve) -> None:
    estimate, low, high = curve.effect.T
    axes.axhline(0, color=style.BOX_EDGE, linewidth=0.6)
    axes.fill_between(curve.values, low, high, color=_BLUE, alpha=0.18, linewidth=0)
    axes.plot(curve.values, estimate, color=_BLUE, linewidth=1.8, label="Effect, with its 95% band")
    if not _order_is_sure(answer):
        label = f"If the cause comes first ({answer.chance_first:.0%})"
        axes.plot(curve.values, curve.if_first, color=_VERMILION, linewidth=1.2, linestyle="-.", label=label)
    axes.plot(
        curve.values, curve.unadjusted, color=style.FAINT, linewidth=1.2, linestyle="--", label="Unadjusted"
    )
    asked = answer.contrasts[0]
    ends = [answer.question.start.value, asked.end.value]
    axes.plot(
        ends, [0, asked.effect.estimate], "o", color=_BLUE, markersize=5, label="The change asked about"
    )
    seen = np.quantile(answer.cause_values, np.linspace(0, 1, _MOST_TICKS), method="nearest")
    axes.plot(
        seen,
        np.full(len(seen), 0.015),
        "|",
        color=style.INK,
        alpha=0.25,
        transform=axes.get_xaxis_transform(),
    )
    margin = 0.02 * np.ptp(curve.values)
    axes.set_xlim(curve.values[0] - margin, curve.values[-1] + margin)


def _draw_response(axes: Axes, answer: Answer, response: Response) -> None:
    times = response.step * np.arange(response.last_step + 1)
    axes.axhline(0, color=style.BOX_EDGE, linewidth=0.6)
    for place, (contrast, steps) in enumerate(zip(answer.contrasts, response.effects, strict=True)):
        colour, (estimate, low, high) = f"C{place}" if place else _BLUE, steps.T
        label = f"From {answer.question.start} to {contrast.end}".replace("'", "")
        axes.fill_between(times, low, high, color=colour, alpha=0.18, linewidth=0)
        axes.plot(
            times, estimate, ".-", color=colour, label=label if place else f"{label}, with its 95% band"
        )
        if response.settles:
            label = "_nolegend_" if place else "In the end"
            axes.axhline(contrast.effect.estimate, color=colour, linewidth=1.0, linestyle="--", label=label)
    axes.set_xlim(0, times[-1])
    axes.locator_params(axis="x", integer=response.step >= 1)


def _draw_levels(axes: Axes, answer: Answer) -> None:
    contrasts = answer.contrasts
    series = [("Effect, with its 95% interval", _BLUE, "o", [contrast.effect for contrast in contrasts])]
    if not _order_is_sure(answer):
        label = f"If the cause comes first ({answer.chance_first:.0%})"
        series.append((label, _VERMILION, "D", [contrast.if_first for contrast in contrasts]))
    series.append(("Unadjusted", style.FAINT, "s", [contrast.unadjusted for contrast in contrasts]))
    axes.axvline(0, color=style.BOX_EDGE, linewidth=0.6)
    for place, (label, colour, marker, intervals) in enumerate(series):
        estimate, low, high = np.transpose(intervals)
        heights = np.arange(len(contrasts)) + (place - (len(series) - 1) / 2) / (len(series) + 1)
        axes.hlines(heights, low, high, color=colour, linewidth=1.6 if place == 0 else 1.0)
        axes.plot(estimate, heights, marker, color=colour, markersize=6 if place == 0 else 4, label=label)
    axes.set_yticks(range(len(contrasts)), [""] * len(contrasts))
    changes = [f"{answer.question.start} to {contrast.end}".replace("'", "") for contrast in contrasts]
    texts = [_text("text", change, f"change {place}", 24) for place, change in enumerate(changes, 1)]
    for tick, text in zip(axes.set_yticklabels([text.pop("text") for text in texts]), texts, strict=True):
        tick.update(text)
    axes.set_ylim(len(contrasts) - 0.5, -0.5)


def draw_adjustment(answer: Answer) -> Picture:
    """Draw the links that most graphs with the cause first hold, and mark each column's part."""
    shares, columns = answer.edge_shares, answer.columns.tolist()
    link = shares + shares.T
    edges = {
        (columns[a], columns[b]): PLAIN_ARROW if shares[a, b] >= 0.8 * link[a, b] else _UNSURE
        for a, b in np.argwhere((link > 0.5) & (shares + 1e-9 * np.tri(len(link)) > shares.T)).tolist()
        if (b, a) != (0, 1)
    }
    for a, b in np.argwhere(np.minimum(shares, shares.T) > 0.5).tolist():
        edges[columns[a], columns[b]] = PLAIN_ARROW  # the feedback of a series
    cause, outcome = columns[:2]
    edges.setdefault((cause, outcome), _ASKED)
    # The columns that are linked to the two ends come first, and then those linked to them.
    nearness = link[:2].sum(axis=0) + 0.1 * link @ link[:2].sum(axis=0)
    nearness[:2] = np.inf
    shown = [columns[place] for place in np.argsort(-nearness, kind="stable")[:_MOST_COLUMNS]]
    boxes = dict.fromkeys(answer.adjusted, _ADJUSTED) | {cause: _CAUSE, outcome: _OUTCOME}
    parts = {"cause": _CAUSE, "outcome": _OUTCOME, "adjusted for": _ADJUSTED, "left alone": PLAIN_BOX}
    kinds = {words: box for words, box in parts.items() if box in [boxes.get(at, PLAIN_BOX) for at in shown]}
    lines = {"link": PLAIN_ARROW, "unsure direction": _UNSURE, "effect asked about": _ASKED}
    used = [stroke for edge, stroke in edges.items() if set(edge) <= set(shown)]
    remarks = [] if _order_is_sure(answer) else ["Supposing that the cause comes before the outcome."]
    if len(shown) < len(columns):
        remarks.append(f"The nearest {len(shown)} of {len(columns)} columns are shown.")
    legend: list[Mapping[str, Stroke | Box | None]] = [
        kinds,
        {words: stroke for words, stroke in lines.items() if stroke in used},
        dict.fromkeys(remarks),
    ]
    return for_print(draw_marked_graph(answer.names, edges, boxes, legend, shown))
