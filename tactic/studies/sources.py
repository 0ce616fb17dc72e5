"""The table that sets methods side by side on each source of cases."""

import pandas as pd

from tactic.evaluation.by_source import score_by_source
from tactic.studies.definitions import Column, Experiment, Row
from tactic.studies.measurements import NO_CASES, OUTDATED, StoredResults
from tactic.studies.printing.text_table import Block, Bold, Entry, TextTable
from tactic.studies.table_notes import setting_notes
from tactic.studies.tables import BOLD_NOTE, csv_number

RATES = {"auroc_offdiag": "AUROC", "graph_f1": "F1", "lag_accuracy": "True lags among the true edges found"}
PANELS = RATES | {"unfinished": "Unanswered cases"}
OVERALL = "All sources"


def sources_table(experiment: Experiment, stored: StoredResults) -> TextTable:
    """Return a panel for each score that has a value, with methods in the rows and sources in the columns."""
    frames = {row.label: case_jobs(row, experiment.columns[0], stored) for row in experiment.rows}
    present = [frame.assign(row=label) for label, frame in frames.items() if not frame.empty]
    headings, blocks, data = [OVERALL], list[Block](), list[Entry]()
    notes = setting_notes(experiment, stored)
    if present:
        jobs = pd.concat(present, ignore_index=True)
        is_answered = (jobs["status"] == "finished").groupby(jobs["data.name"]).transform("any")
        scores = score_by_source(jobs[is_answered], by="row").rename(index={"mean": OVERALL}, level=1)
        headings, notes = list(scores.index.unique(level=1)), [BOLD_NOTE, *notes]
        for name, title in PANELS.items():
            panel = scores[name].unstack().reindex(index=scores.index.unique(level=0), columns=headings)
            if panel.notna().any(axis=None):
                panel = panel * (100 if name in RATES else 1)
                blocks.append(Block(title, _lines(panel, is_rate=name in RATES)))
                data += _entries(title, panel)
    if missing := [[label, *["not run"] * len(headings)] for label in frames if frames[label].empty]:
        blocks.append(Block("Without records for every case", missing))
    runs = [run for row, column in experiment.cells() for run in stored.runs(row, column)]
    notes += [remark for remark in (NO_CASES, OUTDATED) if any(run.remark == remark for run in runs)]
    header = [experiment.row_heading, *headings]
    return TextTable(experiment.name, experiment.title, header, 1, blocks, notes, data)


def case_jobs(row: Row, column: Column, stored: StoredResults) -> pd.DataFrame:
    """Return the row's scores on each case, or nothing unless it was tried on them all."""
    runs = stored.runs(row, column)
    if not any(run.finished for run in runs) or not all(run.finished or run.is_unanswered for run in runs):
        return pd.DataFrame()
    return pd.DataFrame(
        {"data.name": record.settings["data"]["name"], "status": record.status, **record.metrics}
        for record in filter(None, (run.record for run in runs))
    )


def _lines(panel: pd.DataFrame, is_rate: bool) -> list[list[str]]:
    def text(value: float) -> str:
        return "" if pd.isna(value) else f"{value:.{1 if is_rate else 0}f}"

    columns = []
    for _, values in panel.items():
        best = text(values.max()) if is_rate and values.count() > 1 else None
        columns.append([Bold(cell) if cell == best else cell for cell in map(text, values)])
    return [list(line) for line in zip(panel.index, *columns, strict=True)]


def _entries(title: str, panel: pd.DataFrame) -> list[Entry]:
    return [
        {"panel": title, "row": label, "column": source, "mean": csv_number(value)}
        for label, values in panel.iterrows()
        for source, value in values.dropna().items()
    ]
