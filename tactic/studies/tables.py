"""From a definition and its measurements to a table."""

import math
from itertools import compress, product

from tactic.studies.definitions import Experiment, Panel, Row
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.text_table import Block, Entry, Footnotes, TextTable
from tactic.studies.statistics import NEGLIGIBLE, Measurement, pooled
from tactic.studies.training_sets import training_sets

SMALL_NOTE = "At the cpu scale, the AVICI and SiCL networks are far smaller than the paper's."
SMOKE_NOTE = "The smoke scale shows only that the jobs run: its numbers mean nothing."
SPREAD_NOTE = "Mean (standard deviation) over the runs. A cell with fewer runs than planned gives its n."
INTERVAL_NOTE = "Paired differences over the same instances, with 95% Student intervals."
VERDICT_NOTE = (
    "Pooled takes the instances of all columns that have several tables and are not undecided. A claim holds "
    f"if that interval lies above 0, and does not hold if it lies under {NEGLIGIBLE:g} point."
)


def table_of(experiment: Experiment, stored: StoredResults) -> TextTable:
    if experiment.kind == "training_sets":
        return training_sets(experiment, stored.grid_jobs)
    return _Grid(experiment, stored).table()


def undecided_columns(experiment: Experiment, panel: Panel, stored: StoredResults) -> list[bool]:
    """A column without validation runs is undecided too."""
    row, bar = experiment.on_validation(panel), experiment.undecided_below
    return [bool(row and not stored.measure(row, column).mean >= bar) for column in experiment.columns]


class _Grid:
    def __init__(self, experiment: Experiment, stored: StoredResults) -> None:
        self.experiment, self.stored, self.scale = experiment, stored, stored.grid_jobs.scale
        self.rows = [row for panel in experiment.panels for row in panel.rows]
        self.pools = experiment.pooled and any(row.minus for row in self.rows)
        self.has_verdicts = self.pools and experiment.kind in ("claims", "repair_figure")
        self.footnotes, self.data = Footnotes(), list[Entry]()

    def table(self) -> TextTable:
        experiment = self.experiment
        header = [experiment.row_heading, "Source", *(column.label for column in experiment.columns)]
        header += ["Pooled"] * self.pools + ["Verdict"] * self.has_verdicts
        blocks = [Block(panel.title, self._lines(panel)) for panel in experiment.panels]
        planned = [len(self.stored.grid_jobs.jobs(self.rows[0], column)) for column in experiment.columns]
        blocks[-1].lines.append(["Runs a cell", "ours", *map(str, planned)])
        has_sources = not experiment.is_users or any(row.paper for row in self.rows)
        for line in (*(line for block in blocks for line in block.lines), header):
            line += [""] * (len(header) - len(line))
            if not has_sources:
                del line[1]
        notes = self._notes()
        return TextTable(experiment.name, experiment.title, header, 1 + has_sources, blocks, notes, self.data)

    def _lines(self, panel: Panel) -> list[list[str]]:
        columns, undecided = self.experiment.columns, undecided_columns(self.experiment, panel, self.stored)
        is_pooled = [
            len(self.stored.grid_jobs.jobs(panel.rows[0], column)) > 1
            and not (out or column.one_table or column.label == panel.unpooled)
            for column, out in zip(columns, undecided, strict=True)
        ]
        lines = []
        for row in filter(None, (*panel.rows, self.experiment.on_validation(panel))):
            measured = [self.stored.measure(row, column) for column in columns]
            line = [row.label, f"ours, {self.scale}", *(self._text(row, cell) for cell in measured)]
            for index, (column, cell) in enumerate(zip(columns, measured, strict=True)):
                self._add_entry(
                    panel, row, column.label, cell, row.published(index), "undecided" * undecided[index]
                )
            if self.pools and row.minus:
                whole = pooled(list(compress(measured, is_pooled)))
                line.append(self._text(row, whole) if len(whole.planned) else "none")
                line += [whole.verdict] * self.has_verdicts
                self._add_entry(panel, row, "Pooled", whole, "", whole.verdict * self.has_verdicts)
            lines.append(line)
            if row.paper:
                lines.append(["", "paper", *(value or "not given" for value in row.paper)])
        if any(undecided):
            label = f"Short of {self.experiment.undecided_below:g} there"
            lines.append([label, f"ours, {self.scale}", *("undecided" * out for out in undecided)])
        return lines

    def _text(self, row: Row, cell: Measurement) -> str:
        text = "not run" if not cell.runs else cell.with_interval("+z.1f") if row.minus else _spread(cell)
        if 0 < cell.runs < len(cell.planned):
            text += f", n={cell.runs}"
        return self.footnotes.marked(text, cell.remarks)

    def _add_entry(
        self, panel: Panel, row: Row, column: str, cell: Measurement, paper: str, verdict: str
    ) -> None:
        low, high = cell.interval
        paper_mean, _, paper_deviation = paper.rstrip(")").partition(" (")
        self.data.append(
            {
                "panel": panel.title,
                "row": row.label,
                "column": column,
                "mean": _number(cell.mean),
                "sd": _number(cell.deviation),
                "low_95": _number(low),
                "high_95": _number(high),
                "runs": cell.runs,
                "scale": self.scale,
                "paper_mean": paper_mean and float(paper_mean),
                "paper_sd": paper_deviation and float(paper_deviation),
                "verdict": verdict,
                "note": " ".join(cell.remarks),
            }
        )

    def _notes(self) -> list[str]:
        notes = [SPREAD_NOTE] * any(not row.minus for row in self.rows)
        notes += [INTERVAL_NOTE] * any(bool(row.minus) for row in self.rows) + [
            VERDICT_NOTE
        ] * self.has_verdicts
        if repeated := [column.label for column in self.experiment.columns if column.one_table]:
            notes.append(f"{', '.join(repeated)}: the runs share one table, and differ only in their seed.")
        if self.stored.grid_jobs.jobs(self.rows[0], self.experiment.columns[0])[0].split == "validation":
            notes.append("On validation seeds.")
        if self.experiment.is_users:
            notes += [f"At the {self.scale} scale."] * (self.scale != "cpu")
        elif self.scale == "smoke":
            notes.append(SMOKE_NOTE)
        elif self.scale == "cpu" and self.experiment.kind not in ("ablation", "repair_figure"):
            notes.append(SMALL_NOTE)
        if devices := self._accelerators():
            notes.append(f"Some or all runs were made on a GPU: {', '.join(devices)}.")
        if changes := self.stored.grid_jobs.changes():
            notes.append(f"Changed from the defaults: {' '.join(changes)}.")
        return [*notes, *self.experiment.notes, *self.footnotes.notes()]

    def _accelerators(self) -> list[str]:
        cells = product(self.rows, self.experiment.columns)
        records = (record for row, column in cells for record in self.stored.records(row, column))
        return sorted({record.environment.get("device", "cpu") for record in records} - {"cpu"})


def _number(value: float) -> float | str:
    return "" if math.isnan(value) else round(value, 3) + 0.0


def _spread(cell: Measurement) -> str:
    digits = 2 if 0 < abs(cell.mean) < 1 else 1
    return f"{cell.mean:.{digits}f}" + f" ({cell.deviation:.{digits}f})" * (cell.runs > 1)
