"""From a definition and its records to the drawing of a figure."""

from functools import partial

import numpy as np

from tactic.datasets.simulated.shift import setting_name
from tactic.studies.cases import cases_figure
from tactic.studies.definitions import Experiment, Panel
from tactic.studies.measurements import NOT_STORED, StoredResults
from tactic.studies.printing.interval_plot import IntervalPanel, interval_plot
from tactic.studies.printing.repair_figure import RepairPanel, repair_figure
from tactic.studies.printing.shift_figure import Curve, ShiftPanel, curves_figure, shift_figure
from tactic.studies.printing.speed_plot import Point, speed_plot
from tactic.studies.printing.style import Drawing
from tactic.studies.printing.workflow_figure import missing_figure, workflow_figure
from tactic.studies.statistics import is_rate, metric_label, pooled
from tactic.studies.tables import underfit_columns
from tactic.studies.training_sets import training_of

BACKBONES = {"avici": "AVICI", "sicl": "SiCL"}


def drawings_of(experiment: Experiment, stored: StoredResults) -> dict[str, Drawing]:
    """Return the experiment's figures, ready to be drawn, by the stem of their files' names."""
    drawings = {}
    if experiment.is_users:
        drawings[experiment.name] = _intervals(experiment, stored)
    elif experiment.kind in _DRAWINGS:
        drawings[experiment.name] = _DRAWINGS[experiment.kind](experiment, stored)
    if experiment.kind in ("shift_figure", "static_table"):
        curves = {
            _curves_title(experiment, panel, stored): _curves(experiment, panel, stored)
            for panel in experiment.panels
        }
        drawings[f"{experiment.name}_curves"] = partial(curves_figure, curves)
    return drawings


def _titled(title: str, stored: StoredResults) -> str:
    return f"{title}, {stored.grid_jobs.scale} scale"


def _curves_title(experiment: Experiment, panel: Panel, stored: StoredResults) -> str:
    job = stored.grid_jobs.jobs(panel.rows[0], experiment.columns[0])[0]
    backbone = panel.title or f"{BACKBONES.get(job.choices['backbone'], job.choices['backbone'])} backbone"
    return _titled(f"Loss by epoch on each training set: {backbone}", stored)


def _intervals(experiment: Experiment, stored: StoredResults) -> Drawing:
    """Plot a table's cells. Within a panel, rows that show the same quantity share their axes."""
    panels = []
    for panel in experiment.panels:
        columns = experiment.columns_of(panel)
        for value, is_difference in dict.fromkeys((row.value, bool(row.minus)) for row in panel.rows):
            series = {
                row.label: [stored.measure(row, column, experiment.scores_unfinished) for column in columns]
                for row in panel.rows
                if (row.value, bool(row.minus)) == (value, is_difference)
            }
            metrics = list(dict.fromkeys(column.value or value for column in columns))
            shown = ", ".join(map(metric_label, metrics))
            has_difference = is_difference or any(column.minus for column in columns)
            quantity = f"Difference in {shown}" if is_difference else shown
            in_percent = all(map(is_rate, metrics))
            panels.append(IntervalPanel(quantity, series, has_difference, panel.title, in_percent))
    return partial(interval_plot, panels, "", [column.label for column in experiment.columns])


def _repairs(experiment: Experiment, stored: StoredResults) -> Drawing:
    """Plot each panel's first row as the score before test-time training, and its second as that after."""
    panels = []
    for panel in experiment.panels:
        columns = experiment.columns_of(panel)
        before, after = ([stored.measure(row, column) for column in columns] for row in panel.rows[:2])
        panels.append(RepairPanel(panel.title, before, after, seen=panel.unpooled))
    return partial(repair_figure, panels, [column.label for column in experiment.columns])


def _speeds(experiment: Experiment, stored: StoredResults) -> Drawing:
    """Plot each row's value in the first panel against its seconds in the second, over all columns."""
    points = []
    for rows in zip(*(panel.rows for panel in experiment.panels), strict=True):
        auroc, seconds = (
            pooled([stored.measure(row, column) for column in experiment.columns]) for row in rows
        )
        if auroc.runs == len(auroc.planned):
            points.append(Point(rows[0].label, seconds.mean, auroc.mean, rows[0].label.startswith("TACTIC")))
    return partial(speed_plot, points) if points else partial(missing_figure, NOT_STORED)


def _shifts(experiment: Experiment, stored: StoredResults) -> Drawing:
    panels = []
    for panel in experiment.panels:
        cells = [
            [stored.measure(row, column) for column in experiment.columns_of(panel)] for row in panel.rows
        ]
        runs = sorted({cell.runs for line in cells for cell in line} - {0})
        title = _titled(panel.title, stored)
        if runs:
            count = runs[0] if len(runs) == 1 else f"{runs[0]} to {runs[-1]}"
            title += f": mean and standard deviation over {count} instances"
        means = np.array([[cell.mean for cell in line] for line in cells])
        deviations = np.array([[cell.deviation for cell in line] for line in cells])
        panels.append(ShiftPanel(title, means, deviations, underfit_columns(experiment, panel, stored)))
    trainings = [row.label for row in experiment.panels[0].rows]
    settings = [column.label for column in experiment.columns]
    return partial(shift_figure, panels, trainings, settings, experiment.undecided_below)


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


def _workflow(experiment: Experiment, stored: StoredResults) -> Drawing:
    row, column = experiment.panels[0].rows[0], experiment.columns[0]
    records = stored.records(row, column)
    if not records:
        return partial(missing_figure, " ".join(stored.measure(row, column).remarks))
    size = "{d} nodes, {n} rows".format(**records[0].instance)
    return partial(workflow_figure, records[0], f"{column.label}\n{size}\n{stored.grid_jobs.scale} scale")


_DRAWINGS = {
    "by_source": cases_figure,
    "repair_figure": _repairs,
    "shift_figure": _shifts,
    "speed_figure": _speeds,
    "workflow_figure": _workflow,
}
