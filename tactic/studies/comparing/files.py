"""A comparison as a table and a plot."""

import math

import numpy as np
import pandas as pd

from tactic.studies.comparing.comparison import Cell, Comparison, as_numbers
from tactic.studies.printing.interval_plot import IntervalPanel, interval_plot
from tactic.studies.printing.text_table import Block, TextTable
from tactic.studies.statistics import Measurement, metric_label

MEAN_NOTE = "Means over instances, with 95% Student intervals."
DIFFERENCE_NOTE = (
    "Differences are paired by instance. p is from the two-sided paired t-test, with Holm's correction for "
    "all the tests of this table; the intervals are not corrected."
)
ABSENT_NOTE = (
    "Failed: instances whose job did not finish. Missing: instances of another group that have no job or no "
    "value here. The means leave both out."
)


def comparison_files(comparison: Comparison) -> dict[str, bytes]:
    plots = {f"plot.{suffix}": content for suffix, content in _plot(comparison).items()}
    return comparison_table(comparison).files() | plots


def comparison_table(comparison: Comparison) -> TextTable:
    question, summary, is_paired = comparison.question, comparison.summary(), comparison.reference is not None
    largest = summary["mean"].abs().max()
    digits = max(1, 2 - math.floor(math.log10(largest))) if largest > 0 else 1
    entries = summary.to_dict("records")
    lines = []
    for cell, entry in zip(comparison.cells, entries, strict=True):
        mean = cell.measured.with_interval(f"z.{digits}f") if cell.measured.runs else "no value"
        line = [cell.group, cell.place][: len(question.axes)]
        line += [mean, *(str(entry[name]) for name in ("runs", "failed", "missing"))]
        lines.append(line + _difference(cell, entry["p_holm"], digits) if is_paired else line)
    metric = metric_label(question.metric)
    header = [*question.axes, metric, "Runs", "Failed", "Missing"]
    header += [f"Minus {comparison.reference}", "Pairs", "p"] * is_paired
    notes = [MEAN_NOTE, *[DIFFERENCE_NOTE] * is_paired]
    notes += [ABSENT_NOTE] * any(cell.failed or cell.missing for cell in comparison.cells)
    data = [{name: "" if pd.isna(value) else value for name, value in entry.items()} for entry in entries]
    title = f"{metric} by {' and '.join(question.axes)}"
    notes += comparison.notes
    return TextTable("summary", title, header, len(question.axes), [Block("", lines)], notes, data)


def _difference(cell: Cell, p: float, digits: int) -> list[str]:
    if cell.difference is None:
        return ["reference", "", ""]
    if not cell.difference.runs:
        return ["no value", "0", ""]
    shown_p = "" if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"
    return [cell.difference.with_interval(f"+z.{digits}f"), str(cell.difference.runs), shown_p]


def _plot(comparison: Comparison) -> dict[str, bytes]:
    question, nothing = comparison.question, Measurement(np.zeros(0))
    means: dict[str, list[Measurement]] = {}
    differences: dict[str, list[Measurement]] = {}
    for cell in comparison.cells:
        name = "" if question.x is None else f"{question.by}={cell.group}".removeprefix("method=")
        means.setdefault(name, []).append(cell.measured)
        if cell.difference or question.x is None:
            differences.setdefault(name, []).append(cell.difference or nothing)
    metric = metric_label(question.metric)
    panels = [IntervalPanel(metric, means)]
    if any(cell.difference for cell in comparison.cells):
        panels.append(IntervalPanel(f"{metric} minus {comparison.reference}", differences, True))
    if question.x is None:
        return interval_plot(panels, question.by, comparison.groups)
    numbers = as_numbers(comparison.places)
    return interval_plot(panels, question.x, comparison.places, None if numbers is None else list(numbers))
