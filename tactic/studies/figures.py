"""From a definition and its records to a figure's files."""

import numpy as np

from tactic.datasets.simulated.shift import setting_name
from tactic.studies.definitions import Experiment, Panel
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.interval_plot import IntervalPanel, interval_plot
from tactic.studies.printing.shift_figure import Curve, ShiftPanel, curves_figure, shift_figure
from tactic.studies.printing.workflow_figure import missing_figure, workflow_figure
from tactic.studies.statistics import metric_label
from tactic.studies.tables import undecided_columns
from tactic.studies.training_sets import training_of


def figures_of(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    """Return the figure's files by name."""
    figures = {}
    if experiment.is_users:
        figures[""] = _intervals(experiment, stored)
    if experiment.kind == "repair_figure":
        figures[""] = _repairs(experiment, stored)
    if experiment.kind == "workflow_figure":
        figures[""] = _workflow(experiment, stored)
    if experiment.kind == "shift_figure":
        figures[""] = _shifts(experiment, stored)
    if experiment.kind in ("shift_figure", "static_table"):
        curves = {
            _titled(panel.title or experiment.title, stored): _curves(experiment, panel, stored)
            for panel in experiment.panels
        }
        figures["_curves"] = curves_figure(curves)
    return {
        f"{experiment.name}{part}.{suffix}": content
        for part, files in figures.items()
        for suffix, content in files.items()
    }


def _titled(title: str, stored: StoredResults) -> str:
    return f"{title}, {stored.grid_jobs.scale} scale"


def _intervals(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    """Plot a table's cells. Within a panel, rows that show the same quantity share their axes."""
    panels = []
    for panel in experiment.panels:
        for value, is_difference in dict.fromkeys((row.value, bool(row.minus)) for row in panel.rows):
            series = {
                row.label: [stored.measure(row, column) for column in experiment.columns]
                for row in panel.rows
                if (row.value, bool(row.minus)) == (value, is_difference)
            }
            shown = dict.fromkeys(metric_label(column.value or value) for column in experiment.columns)
            quantity = "Difference in " * is_difference + ", ".join(shown)
            panels.append(IntervalPanel(quantity, series, is_difference, panel.title))
    return interval_plot(panels, "", [column.label for column in experiment.columns])


def _repairs(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    """Plot the rows that are no differences, with the panels side by side."""
    panels = []
    for panel in experiment.panels:
        rows = [row for row in panel.rows if not row.minus]
        series = {row.label: [stored.measure(row, column) for column in experiment.columns] for row in rows}
        panels.append(IntervalPanel(metric_label("auroc"), series, title=panel.title))
    return interval_plot(
        panels, "Tested on", [column.label for column in experiment.columns], in_one_row=True
    )


def _shifts(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    panels = []
    for panel in experiment.panels:
        cells = [[stored.measure(row, column) for column in experiment.columns] for row in panel.rows]
        runs = sorted({cell.runs for line in cells for cell in line} - {0})
        title = _titled(panel.title, stored)
        if runs:
            count = runs[0] if len(runs) == 1 else f"{runs[0]} to {runs[-1]}"
            title += f": mean and standard deviation, n = {count}"
        means = np.array([[cell.mean for cell in line] for line in cells])
        deviations = np.array([[cell.deviation for cell in line] for line in cells])
        panels.append(ShiftPanel(title, means, deviations, undecided_columns(experiment, panel, stored)))
    trainings = [row.label for row in experiment.panels[0].rows]
    return shift_figure(panels, trainings, [column.label for column in experiment.columns])


def _curves(experiment: Experiment, panel: Panel, stored: StoredResults) -> dict[str, Curve]:
    """Return the loss curves of each distinct training."""
    curves = {}
    for row in panel.rows:
        for column in experiment.columns:
            for record in stored.records(row, column)[:1]:
                sources = training_of(row, column, stored.grid_jobs).sources
                name = setting_name(sources[0]) if len(sources) == 1 else "Mixed"
                training, validation = record.traces["loss"], record.traces["validation_loss"]
                epochs = np.add(training["steps"], 1)
                curves[name] = Curve(epochs, *np.array([training["chains"][0], validation["chains"][0]]))
    return curves


def _workflow(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    row, column = experiment.panels[0].rows[0], experiment.columns[0]
    records = stored.records(row, column)
    if not records:
        return missing_figure(" ".join(stored.measure(row, column).remarks))
    size = "{d} nodes, {n} rows".format(**records[0].instance)
    return workflow_figure(records[0], f"{column.label}\n{size}\n{stored.grid_jobs.scale} scale")
