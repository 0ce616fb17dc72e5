"""From a definition and its measurements to a table with methods in the rows and data in the columns."""

import math
from collections.abc import Sequence

from tactic.studies.definitions import Column, Experiment, Panel, Row
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.text_table import Block, Bold, Entry, Footnotes, TextTable
from tactic.studies.statistics import NEGLIGIBLE, Measurement, is_distance, is_rate, pooled
from tactic.studies.table_notes import setting_notes
from tactic.studies.values import OF_CELL

SPREAD_NOTE = "A cell gives the mean over the instances, with the standard deviation where they differ."
INTERVAL_NOTE = "Differences are taken instance by instance. Square brackets hold Student's 95% interval."
BOLD_NOTE = "The best mean of a column is in bold."
BOLD_PAPER_NOTE = "The best of our means in a column is in bold, and so is the best of the paper's."
VERDICT_NOTE = (
    f"A claim does not hold if the whole interval lies under {NEGLIGIBLE:g} point. Otherwise it holds if the "
    "interval lies above 0, and is undecided if not. The intervals are not corrected for their number."
)
TARGET_NOTE = (
    "Square brackets hold Student's 95% interval for our mean. The paper's figure is reached if our mean is "
    "at least as high, not reached if the whole interval is lower, and otherwise undecided."
)
SHIFT_NOTE = (
    "Each column is a test setting. i.i.d. training draws from that same setting, a shift changes one of its "
    "components, and component-mixed training has every component but never this combination (see Table 5). "
    "A setting in which even i.i.d. training underfits decides no claim."
)
ON_AVERAGE = {"holds": "holds on average only", "does not hold": "does not hold on average"}
"""A pooled verdict is worded so if one of its columns has the opposite verdict."""


def grid_table(experiment: Experiment, stored: StoredResults) -> TextTable:
    """Return the experiment's table."""
    return _Grid(experiment, stored).table()


def underfit_columns(experiment: Experiment, panel: Panel, stored: StoredResults) -> list[bool]:
    """Tell for each column whether the model misses the bar on validation seeds, or was not run there."""
    row, bar = experiment.on_validation(panel), experiment.undecided_below
    return [
        bool(row and not stored.measure(row, column).mean >= bar) for column in experiment.columns_of(panel)
    ]


class _Grid:
    def __init__(self, experiment: Experiment, stored: StoredResults) -> None:
        self.experiment, self.stored = experiment, stored
        self.has_paper = any(row.paper for row in experiment.rows)
        self.has_differences = any(row.minus for row in experiment.rows)
        self.pools = experiment.pooled and self.has_differences and len(experiment.columns) > 1
        self.has_verdicts = experiment.kind in ("claims", "repair_figure")
        self.footnotes, self.data = Footnotes(), list[Entry]()

    def table(self) -> TextTable:
        experiment = self.experiment
        headings = [column.label for column in experiment.columns] + (["Pooled"] if self.pools else [])
        header = self._line(experiment.row_heading, "Source", headings)
        blocks = [Block(panel.title, self._lines(panel)) for panel in experiment.panels]
        counts = [self._instances(panel) for panel in experiment.panels]
        for block, count in zip(blocks, counts, strict=True):
            if block is blocks[-1] or counts.count(count) < len(counts):
                block.lines.append(self._line("Instances", "ours", count))
        labels, notes = len(header) - len(headings), self._notes(blocks)
        return TextTable(experiment.name, experiment.title, header, labels, blocks, notes, self.data)

    def _line(self, label: str, source: str, cells: Sequence[str]) -> list[str]:
        """Only a table that quotes the paper says whose each line is."""
        blanks = [""] * (len(self.experiment.columns) + self.pools - len(cells))
        return [label, source, *cells, *blanks] if self.has_paper else [label, *cells, *blanks]

    def _lines(self, panel: Panel) -> list[list[str]]:
        columns = self.experiment.columns_of(panel)
        underfit = underfit_columns(self.experiment, panel, self.stored)
        best = [self._best(panel, index, column) for index, column in enumerate(columns)]
        lines = [self._line("The paper's TACTIC (NOTEARS)", "paper", panel.target)] if panel.target else []
        for row in filter(None, (*panel.rows, self.experiment.on_validation(panel))):
            cells = [self._measure(row, column) for column in columns]
            texts, verdicts = [], []
            for index, (column, cell) in enumerate(zip(columns, cells, strict=True)):
                text = self._text(panel, row, column, cell)
                is_best = (
                    row in panel.rows
                    and not row.minus
                    and _shown(cell, column.value or row.value) == best[index][0]
                )
                texts.append(Bold(text) if is_best else text)
                verdicts.append("undecided" if underfit[index] else self._verdict(panel, row, index, cell))
                published = panel.target[index] if panel.target else row.published(index)
                self._add_entry(panel, row, column, cell, published, verdicts[-1])
            if self.pools and row.minus:
                text, verdict = self._pooled(panel, row, cells, underfit)
                texts.append(text)
                verdicts.append(verdict)
            lines.append(self._line(row.label, "ours", texts))
            if panel.target or (row.minus and self.has_verdicts):
                lines.append(self._line("Verdict", "", verdicts))
            if row.paper:
                published_texts = [
                    Bold(text) if _published(text)[0] == highest else text or "not given"
                    for text, (_, highest) in zip(row.paper, best, strict=True)
                ]
                lines.append(self._line("", "paper", published_texts))
        if any(underfit):
            label = f"Underfits (validation AUROC below {self.experiment.undecided_below:g})"
            # The last row was the one on validation seeds.
            answers = [
                ("yes" if fails else "no") if cell.runs else "not run"
                for fails, cell in zip(underfit, cells, strict=True)
            ]
            lines.append(self._line(label, "ours", answers))
        return lines

    def _measure(self, row: Row, column: Column) -> Measurement:
        return self.stored.measure(row, column, self.experiment.scores_unfinished)

    def _best(self, panel: Panel, index: int, column: Column) -> tuple[float | None, float | None]:
        """Return the best of our means in a column and the best of the paper's, where rows compete."""
        rows = [row for row in panel.rows if not row.minus]
        metrics = {(column.value or row.value).rpartition(".")[2] for row in rows}
        if len(metrics) != 1 or column.minus or panel.target:
            return None, None
        metric = column.value or rows[0].value
        if not (is_rate(metric) or is_distance(metric)):
            return None, None
        choose = max if is_rate(metric) else min
        cells = [self._measure(row, column) for row in rows]
        # A mean over only some of the instances is not comparable with the others.
        ours = [_shown(cell, metric) for cell in cells if cell.runs == len(cell.planned)]
        theirs = [float(_published(row.published(index))[0]) for row in rows if row.published(index)]
        return choose(ours) if len(ours) > 1 else None, choose(theirs) if len(theirs) > 1 else None

    def _verdict(self, panel: Panel, row: Row, index: int, cell: Measurement) -> str:
        if panel.target:
            return cell.reaches(float(panel.target[index]))
        return cell.verdict if row.minus and self.has_verdicts else ""

    def _pooled(
        self, panel: Panel, row: Row, cells: Sequence[Measurement], underfit: Sequence[bool]
    ) -> tuple[str, str]:
        """Return the text and the verdict of a row's differences over all the columns that can be pooled."""
        parts = [
            cell
            for column, cell, fails in zip(self.experiment.columns, cells, underfit, strict=True)
            if len(cell.planned) > 1 and not (fails or column.one_table or column.label == panel.unpooled)
        ]
        whole = pooled(parts)
        verdict = whole.verdict if self.has_verdicts else ""
        self._add_entry(panel, row, None, whole, "", verdict)
        text = self._marked(whole.with_interval("+z.1f"), whole) if parts else "none"
        is_split = {whole.verdict, *(part.verdict for part in parts)} >= ON_AVERAGE.keys()
        return text, ON_AVERAGE.get(verdict, verdict) if is_split else verdict

    def _text(self, panel: Panel, row: Row, column: Column, cell: Measurement) -> str:
        if row.minus or column.minus:
            return self._marked(cell.with_interval("+z.1f"), cell)
        spec = f".{_decimals(cell.mean, column.value or row.value)}f"
        return self._marked(cell.with_interval(spec) if panel.target else cell.with_deviation(spec), cell)

    def _marked(self, text: str, cell: Measurement) -> str:
        if not cell.runs:
            text = "not run"
        elif cell.runs < len(cell.planned):
            text += f", {cell.runs} of {len(cell.planned)} runs"
        return self.footnotes.marked(text, cell.remarks)

    def _instances(self, panel: Panel) -> list[str]:
        texts = []
        for column in self.experiment.columns_of(panel):
            count = len(self.stored.runs(panel.rows[0], column))
            texts.append(f"1 table, {count} seeds" if column.one_table and count > 1 else str(count))
        return texts

    def _add_entry(
        self, panel: Panel, row: Row, column: Column | None, cell: Measurement, paper: str, verdict: str
    ) -> None:
        """Add a line to the CSV file. No `column` means the pooled one."""
        has_spread = ((column and column.value) or row.value) not in OF_CELL
        deviation, low, high = (cell.deviation, *cell.interval) if has_spread else [math.nan] * 3
        paper_mean, paper_deviation = _published(paper)
        self.data.append(
            {
                "panel": panel.title,
                "row": row.label,
                "column": column.label if column else "Pooled",
                "mean": csv_number(cell.mean),
                "sd": csv_number(deviation),
                "low_95": csv_number(low),
                "high_95": csv_number(high),
                "runs": cell.runs,
                "scale": self.stored.grid_jobs.scale,
                "paper_mean": paper_mean,
                "paper_sd": paper_deviation,
                "verdict": verdict,
                "note": " ".join(cell.remarks),
            }
        )

    def _notes(self, blocks: Sequence[Block]) -> list[str]:
        experiment, notes = self.experiment, []
        if any(not row.minus for panel in experiment.panels if not panel.target for row in panel.rows):
            notes.append(SPREAD_NOTE)
        if any(isinstance(cell, Bold) for block in blocks for line in block.lines for cell in line):
            notes.append(BOLD_PAPER_NOTE if self.has_paper else BOLD_NOTE)
        if self.has_differences or any(column.minus for column in experiment.columns):
            notes.append(INTERVAL_NOTE)
        if self.has_differences and self.has_verdicts:
            notes.append(VERDICT_NOTE)
        if any(panel.target for panel in experiment.panels):
            notes.append(TARGET_NOTE)
        if experiment.undecided_below and not experiment.is_users:
            notes.append(SHIFT_NOTE)
        if self.pools:
            notes.append(self._pooled_note())
        return [*notes, *setting_notes(experiment, self.stored), *self.footnotes.notes()]

    def _pooled_note(self) -> str:
        note = "The pooled column takes the instances of the other columns together"
        if any(column.one_table for column in self.experiment.columns):
            note += ", without those that have only one table"
        if self.experiment.undecided_below:
            note += ", without those in which the model underfits"
        if self.has_verdicts:
            return f"{note}. Its verdict says 'on average' if one of them has the opposite verdict."
        return f"{note}."


def csv_number(value: float) -> float | str:
    """Round a number for a CSV file, in which a missing one is empty."""
    return "" if math.isnan(value) else round(value, 3) + 0.0


def _published(text: str) -> tuple[float | str, float | str]:
    """Split a value such as `61.1 (4.9)` into its mean and deviation, each of which may be empty."""
    mean, _, deviation = text.rstrip(")").partition(" (")
    return mean and float(mean), deviation and float(deviation)


def _shown(cell: Measurement, metric: str) -> float:
    """Return the mean as the table prints it, so that cells which look equal are all bold."""
    return round(cell.mean, _decimals(cell.mean, metric))


def _decimals(mean: float, metric: str) -> int:
    if is_rate(metric) or not 0 < abs(mean) < 1:
        return 1
    return 3 if abs(mean) < 0.01 else 2
