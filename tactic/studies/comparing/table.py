"""A comparison as a table."""

import math

import pandas as pd

from tactic.studies.comparing.comparison import Cell, Comparison
from tactic.studies.printing.text_table import Block, TextTable
from tactic.studies.statistics import metric_label

MEAN_NOTE = "Each mean is over the instances, and has Student's 95% interval where they differ."
DIFFERENCE_NOTE = (
    "Differences are paired by instance. p is from the two-sided paired t-test, with Holm's correction for "
    "all the tests of this table; the intervals are not corrected."
)
ABSENT_NOTE = (
    "Failed: instances whose job did not finish. Missing: instances of another group that have no job or no "
    "value here. The means leave both out."
)


def comparison_table(comparison: Comparison) -> TextTable:
    """Return the table, with a line for each cell."""
    question, summary, is_paired = comparison.question, comparison.summary(), bool(comparison.reference)
    largest = summary["mean"].abs().max()
    digits = max(1, 2 - math.floor(math.log10(largest))) if largest > 0 else 1
    entries = summary.to_dict("records")
    lines = []
    for cell, entry in zip(comparison.cells, entries, strict=True):
        mean = cell.measured.with_interval(f"z.{digits}f") if cell.measured.runs else "no value"
        line = [*cell.group, cell.place][: len(question.axes)]
        line += [mean, *(str(entry[name]) for name in ("runs", "failed", "missing"))]
        lines.append(line + _difference(cell, entry["p_holm"], digits) if is_paired else line)
    metric = metric_label(question.metric)
    header = [*question.axes, metric, "Runs", "Failed", "Missing"]
    notes = [MEAN_NOTE]
    if is_paired:
        header += [f"Minus {', '.join(comparison.reference)}", "Pairs", "p"]
        notes.append(DIFFERENCE_NOTE)
    if any(cell.failed or cell.missing for cell in comparison.cells):
        notes.append(ABSENT_NOTE)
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
