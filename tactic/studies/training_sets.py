"""Table 5: the training sets of the methods that the static study runs."""

from typing import TYPE_CHECKING

from tactic.datasets.simulated.shift import setting_name
from tactic.harness.parts import build
from tactic.studies.definitions import Column, Experiment, Row
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.printing.text_table import Block, Entry, Footnotes, TextTable

if TYPE_CHECKING:
    from tactic.methods.static import StaticTraining


def training_of(row: Row, column: Column, grid_jobs: GridJobs) -> "StaticTraining":
    """Return the training of the static model that a cell tests."""
    job = grid_jobs.jobs(row, column)[0]
    return build(job.method, "method").training(job.data["d"])


def training_sets(experiment: Experiment, grid_jobs: GridJobs) -> TextTable:
    """Return the table that names each cell's training set."""
    lines, entries, distinct, footnotes = [], list[Entry](), set(), Footnotes()
    for row in experiment.panels[0].rows:
        line = [row.label, "ours"]
        for index, column in enumerate(experiment.columns):
            distinct.add(training := training_of(row, column, grid_jobs))
            names = ", ".join(map(setting_name, training.sources))
            mixed = len(training.sources) > 1
            line.append(footnotes.marked("mixture", [f"Equal shares of {names}."]) if mixed else names)
            entries.append(
                {"row": row.label, "column": column.label, "ours": names, "paper": row.published(index)}
            )
        lines.append(line)
        if row.paper:
            lines.append(["", "paper", *row.paper])
    size = f"{training.instances} instances of {training.sources[0].n} rows"
    summary = (
        f"The columns are the test settings. {len(distinct)} distinct trainings serve the {len(entries)} "
        f"cells. At the {grid_jobs.scale} scale, each has {size}."
    )
    header = [experiment.row_heading, "Source", *(column.label for column in experiment.columns)]
    notes = [summary, *experiment.notes, *footnotes.notes()]
    return TextTable(experiment.name, experiment.title, header, 2, [Block("", lines)], notes, entries)
