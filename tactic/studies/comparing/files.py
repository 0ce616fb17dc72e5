"""A comparison as files: its table and its plots."""

import numpy as np

from tactic.studies.comparing.comparison import Comparison, as_numbers, in_order
from tactic.studies.comparing.curves import curves_plot
from tactic.studies.comparing.selection import series_name
from tactic.studies.comparing.table import comparison_table
from tactic.studies.printing.interval_plot import IntervalPanel, interval_plot
from tactic.studies.statistics import Measurement, is_rate, metric_label


def comparison_files(comparison: Comparison, curves: bool) -> dict[str, bytes]:
    """Return the table's and the plots' files by name."""
    plots = {f"plot.{suffix}": content for suffix, content in _plot(comparison).items()}
    if curves:
        plots |= {f"curves.{suffix}": content for suffix, content in curves_plot(comparison).items()}
    return comparison_table(comparison).files() | plots


def _plot(comparison: Comparison) -> dict[str, bytes]:
    """The last of the keys runs along the axis, and the others tell the series apart."""
    question, nothing = comparison.question, Measurement(np.zeros(0))
    *keys, axis = question.axes
    cells = {(*cell.group, cell.place)[: len(question.axes)]: cell for cell in comparison.cells}
    places = comparison.places if question.x else in_order([group[-1] for group in comparison.groups])
    means, differences = {}, {}
    for values in dict.fromkeys(values[:-1] for values in cells):
        name, series = series_name(keys, values), [cells.get((*values, place)) for place in places]
        means[name] = [cell.measured if cell else nothing for cell in series]
        if any(cell and cell.difference for cell in series):
            differences[name] = [(cell and cell.difference) or nothing for cell in series]
    metric, in_percent = metric_label(question.metric), is_rate(question.metric)
    panels = [IntervalPanel(metric, means, in_percent=in_percent)]
    if differences:
        quantity = f"{metric} minus {', '.join(comparison.reference)}"
        panels.append(IntervalPanel(quantity, differences, is_difference=True, in_percent=in_percent))
    numbers = as_numbers(places) if keys else None
    return interval_plot(panels, axis, places, None if numbers is None else list(numbers))
