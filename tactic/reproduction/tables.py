"""From a definition and its measurements to a table."""

import math
import string
from dataclasses import replace

from tactic.data.shift import setting_name
from tactic.harness.parts import build
from tactic.reporting.paper.sheet import Block, Sheet
from tactic.reproduction.definitions import Column, Experiment, Panel, Row
from tactic.reproduction.measurements import NEGLIGIBLE, Evidence, Measurement, pooled

SCALE_NOTES = {
    "cpu": "At the cpu scale, the AVICI and SiCL networks are far smaller than the paper's.",
    "smoke": "The smoke scale shows only that the jobs run: its numbers mean nothing.",
}
SPREAD_NOTE = "Mean (standard deviation) over the runs."
INTERVAL_NOTE = "Paired differences over the same instances, with 95% Student intervals."
VERDICT_NOTE = (
    "Pooled takes the instances of all columns that have several and are not undecided. A claim holds if "
    f"that interval lies above 0, and does not hold if it lies under {NEGLIGIBLE:g} point."
)


def table_of(experiment: Experiment, evidence: Evidence) -> Sheet:
    if experiment.kind == "training_sets":
        return _training_sets(experiment, evidence)
    if experiment.kind == "ablation":
        default, *variants = experiment.panels[0].rows
        changes = Panel("Change from the default", tuple(replace(row, minus=default) for row in variants))
        experiment = replace(experiment, panels=(*experiment.panels, changes))
    return _Grid(experiment, evidence).sheet()


def undecided_columns(experiment: Experiment, panel: Panel, evidence: Evidence) -> list[bool]:
    bar, first = experiment.undecided_below, replace(panel.rows[0], minus=None)
    return [bar is not None and evidence.measure(first, column).mean < bar for column in experiment.columns]


class _Grid:
    def __init__(self, experiment: Experiment, evidence: Evidence) -> None:
        self.experiment, self.evidence, self.scale = experiment, evidence, evidence.protocol.scale
        self.rows = [row for panel in experiment.panels for row in panel.rows]
        self.pools = experiment.pooled and any(row.minus for row in self.rows)
        self.judges = self.pools and experiment.kind == "claims"
        self.marks: dict[str, str] = {}
        self.data: list[dict[str, float | str]] = []

    def sheet(self) -> Sheet:
        experiment = self.experiment
        header = [experiment.row_heading, "Source", *(column.label for column in experiment.columns)]
        header += ["Pooled"] * self.pools + ["Verdict"] * self.judges
        blocks = [Block(panel.title, self._lines(panel)) for panel in experiment.panels]
        planned = [len(self.evidence.protocol.jobs(self.rows[0], column)) for column in experiment.columns]
        blocks[-1].lines.append(["Runs a cell", "ours", *map(str, planned)])
        for line in (line for block in blocks for line in block.lines):
            line += [""] * (len(header) - len(line))
        return Sheet(experiment.name, experiment.title, header, 2, blocks, self._notes(), self.data)

    def _lines(self, panel: Panel) -> list[list[str]]:
        columns, undecided = self.experiment.columns, undecided_columns(self.experiment, panel, self.evidence)
        lines = []
        for row in panel.rows:
            measured = [self.evidence.measure(row, column) for column in columns]
            line = [row.label, f"ours, {self.scale}", *(self._text(row, cell) for cell in measured)]
            for index, (column, cell) in enumerate(zip(columns, measured, strict=True)):
                paper = row.paper[index] if row.paper else None
                self._enter(panel, row, column.label, cell, paper, "undecided" * undecided[index])
            if self.pools and row.minus:
                kept = zip(measured, undecided, strict=True)
                whole = pooled([cell for cell, out in kept if len(cell.planned) > 1 and not out])
                line += [_difference(whole) if whole.runs else "none"] + [whole.verdict] * self.judges
                self._enter(panel, row, "Pooled", whole, None, whole.verdict * self.judges)
            lines.append(line)
            if row.paper:
                lines.append(["", "paper", *(value or "not given" for value in row.paper)])
        if any(undecided):
            label = f"i.i.d. under {self.experiment.undecided_below:g}"
            lines.append([label, f"ours, {self.scale}", *("undecided" * out for out in undecided)])
        return lines

    def _text(self, row: Row, cell: Measurement) -> str:
        if not cell.runs:
            text = "not run"
        else:
            text = _difference(cell) if row.minus else _spread(cell)
            text += f", {cell.runs} of {len(cell.planned)} runs" * (cell.runs < len(cell.planned))
        marks = ",".join(self.marks.setdefault(remark, _letter(len(self.marks))) for remark in cell.remarks)
        return f"{text} [{marks}]" if marks else text

    def _enter(
        self, panel: Panel, row: Row, column: str, cell: Measurement, paper: str | None, verdict: str
    ) -> None:
        numbers = {"mean": cell.mean, "sd": cell.deviation}
        numbers |= zip(("low_95", "high_95"), cell.interval, strict=True)
        paper_mean, _, paper_deviation = (paper or "").rstrip(")").partition(" (")
        self.data.append(
            {"panel": panel.title, "row": row.label, "column": column}
            | {name: "" if math.isnan(value) else round(value, 3) + 0.0 for name, value in numbers.items()}
            | {"runs": cell.runs, "scale": self.scale}
            | {
                "paper_mean": paper_mean and float(paper_mean),
                "paper_sd": paper_deviation and float(paper_deviation),
            }
            | {"verdict": verdict, "note": " ".join(cell.remarks)}
        )

    def _notes(self) -> list[str]:
        notes = [SPREAD_NOTE] * any(not row.minus for row in self.rows)
        notes += [INTERVAL_NOTE] * any(bool(row.minus) for row in self.rows) + [VERDICT_NOTE] * self.judges
        notes += [SCALE_NOTES[self.scale]] if self.scale in SCALE_NOTES else []
        if changes := self.evidence.protocol.changes():
            notes.append(f"Changed from the defaults: {' '.join(changes)}.")
        return [
            *notes,
            *self.experiment.notes,
            *(f"[{mark}] {remark}" for remark, mark in self.marks.items()),
        ]


def _training_sets(experiment: Experiment, evidence: Evidence) -> Sheet:
    """Asks the very methods that the static study runs."""
    lines, notes, mixtures = [], [], dict[str, str]()
    data: list[dict[str, float | str]] = []

    def sources(row: Row, column: Column) -> str:
        job = evidence.protocol.jobs(row, column)[0]
        training = build(job.method, "method").training(job.data["d"])
        trainings.add(training)
        return ", ".join(map(setting_name, training.sources))

    trainings = set()
    for row in experiment.panels[0].rows:
        names = [sources(row, column) for column in experiment.columns]
        for name in (name for name in names if "," in name):
            mixtures.setdefault(name, f"mixture [{_letter(len(mixtures))}]")
        lines.append([row.label, "ours", *(mixtures.get(name, name) for name in names)])
        lines += [["", "paper", *map(str, row.paper)]] * bool(row.paper)
        for index, (column, name) in enumerate(zip(experiment.columns, names, strict=True)):
            paper = str(row.paper[index]) if row.paper else ""
            data.append({"row": row.label, "column": column.label, "ours": name, "paper": paper})
    one, scale = next(iter(trainings)), evidence.protocol.scale
    notes.append(
        f"Columns are test settings. {len(trainings)} distinct trainings serve the {len(data)} cells. "
        f"At the {scale} scale, each has {one.instances} instances of {one.sources[0].n} rows."
    )
    notes += [
        *experiment.notes,
        *(f"{mark.split()[1]} Equal shares of {name}." for name, mark in mixtures.items()),
    ]
    header = [experiment.row_heading, "Source", *(column.label for column in experiment.columns)]
    return Sheet(experiment.name, experiment.title, header, 2, [Block("", lines)], notes, data)


def _spread(cell: Measurement) -> str:
    digits = 2 if 0 < abs(cell.mean) < 1 else 1
    return f"{cell.mean:.{digits}f}" + f" ({cell.deviation:.{digits}f})" * (cell.runs > 1)


def _difference(cell: Measurement) -> str:
    mean, low, high = (f"{value:+z.1f}" for value in (cell.mean, *cell.interval))
    return f"{mean} [{low}, {high}]" if cell.runs > 1 else mean


def _letter(index: int) -> str:
    return string.ascii_lowercase[index % 26] * (1 + index // 26)
