"""The table of the development cases, whose scores are averaged by source, and their reliability plot."""

from functools import partial

import numpy as np
import pandas as pd

from tactic.evaluation.by_source import reliability, score_by_source
from tactic.harness.record import graph_of
from tactic.studies.definitions import Experiment, Row
from tactic.studies.measurements import NO_CASES, OUTDATED, StoredResults
from tactic.studies.printing.reliability_plot import reliability_plot
from tactic.studies.printing.style import Drawing
from tactic.studies.printing.text_table import Block, Bold, Entry, TextTable
from tactic.studies.printing.workflow_figure import missing_figure
from tactic.studies.sources import case_jobs
from tactic.studies.table_notes import setting_notes
from tactic.studies.tables import BOLD_NOTE, csv_number

PERCENTS = {
    "auroc_offdiag": "AUROC",
    "graph_f1": "F1",
    "direction_accuracy": "Right direction",
    "sure_precision": "True among edges above 0.9",
}
HEADINGS = PERCENTS | {
    "sure_edges": "Edges above 0.9",
    "direction_bits": "Direction loss (bits)",
    "unfinished": "Unanswered cases",
}
DEFAULT_NETWORK = "combiner"
"""A file of `scripts/calibrate.py` scores each network of TACTIC+. The default effort ends with this one."""


def cases_table(experiment: Experiment, stored: StoredResults) -> TextTable:
    """Return the means over sources, the same on the cases that all answered, and the first row by source."""
    header = [experiment.row_heading, *HEADINGS.values()]
    frames = {row.label: _jobs(row, experiment, stored) for row in experiment.rows}
    missing = [[label, "not run", *[""] * (len(HEADINGS) - 1)] for label in frames if frames[label].empty]
    present = [frame.assign(row=label) for label, frame in frames.items() if not frame.empty]
    blocks, notes, data = [Block("", missing)], setting_notes(experiment, stored), list[Entry]()
    if present:
        jobs = pd.concat(present)
        finished = (jobs["status"] == "finished").groupby(jobs["data.name"].to_numpy())
        answered = jobs[finished.transform("all").to_numpy()]
        scores = score_by_source(jobs[finished.transform("any").to_numpy()], by="row")
        first, cases = scores.index[0][0], jobs["data.name"].nunique()
        panels = {f"Mean over the sources of all {cases} cases": scores.xs("mean", level=1)}
        if not answered.empty:
            title = f"The same on the {answered['data.name'].nunique()} cases that every method answered"
            panels[title] = score_by_source(answered, by="row").xs("mean", level=1)
        blocks = [Block(title, _lines(means, bold=True)) for title, means in panels.items()]
        blocks[0].lines.extend(missing)
        by_source = f"Each source, for {first}"
        panels[by_source] = scores.loc[first].drop("mean")
        blocks.append(Block(by_source, _lines(panels[by_source], bold=False)))
        data = [entry for title, means in panels.items() for entry in _entries(title, means)]
        notes = [BOLD_NOTE, *notes, *_pooled_precision(jobs[jobs["row"] == first], first)]
    runs = [run for row, column in experiment.cells() for run in stored.runs(row, column)]
    notes += [remark for remark in (NO_CASES, OUTDATED) if any(run.remark == remark for run in runs)]
    return TextTable(experiment.name, experiment.title, header, 1, blocks, notes, data)


def cases_figure(experiment: Experiment, stored: StoredResults) -> Drawing:
    """Plot how often edges are true at each probability, for the first row that comes from records."""
    row = next(row for row in experiment.rows if not row.file)
    jobs = pd.DataFrame(
        {
            "data.name": record.settings["data"]["name"],
            "scores": np.array(record.scores, dtype=np.float64),
            "links": record.discovery().links,
            "truth": graph_of(record.truth),
            "sure_edges": record.metrics["sure_edges"],
        }
        for record in stored.records(row, experiment.columns[0])
        if "sure_edges" in record.metrics
    )
    if jobs.empty:
        return partial(missing_figure, NO_CASES)
    curves = {"Directed edges": reliability(jobs), "Undirected links": reliability(jobs, links=True)}
    return partial(reliability_plot, curves)


def _jobs(row: Row, experiment: Experiment, stored: StoredResults) -> pd.DataFrame:
    """Return the row's scores on each case, or nothing unless it was tried on them all."""
    if row.file:
        path = stored.file(row.file)
        return pd.read_csv(path).query(f"method == '{DEFAULT_NETWORK}'") if path else pd.DataFrame()
    return case_jobs(row, experiment.columns[0], stored)


def _lines(means: pd.DataFrame, bold: bool) -> list[list[str]]:
    columns = []
    for name in HEADINGS:
        values = means[name]
        texts = [_text(name, value) for value in values]
        if bold and len(means) > 1 and name in (*PERCENTS, "direction_bits"):
            best = _text(name, values.max() if name in PERCENTS else values.min())
            texts = [Bold(text) if text == best else text for text in texts]
        columns.append(texts)
    return [list(line) for line in zip(means.index, *columns, strict=True)]


def _text(name: str, value: float) -> str:
    if pd.isna(value):
        return "no value"
    if name in PERCENTS:
        return f"{100 * value:.1f}"
    return f"{value:.2f}" if name == "direction_bits" else f"{value:.0f}"


def _entries(title: str, means: pd.DataFrame) -> list[Entry]:
    return [
        {
            "panel": title,
            "row": label,
            "column": heading,
            "mean": csv_number(scores[name] * (100 if name in PERCENTS else 1)),
        }
        for label, scores in means.iterrows()
        for name, heading in HEADINGS.items()
    ]


def _pooled_precision(jobs: pd.DataFrame, label: str) -> list[str]:
    if "sure_edges" not in jobs or not jobs["sure_edges"].sum():
        return []
    share = jobs["sure_true_edges"].sum() / jobs["sure_edges"].sum()
    return [
        "A source with one edge above 0.9 weighs as much in the mean as any other. With all sources' edges "
        f"taken together, {share:.1%} of those above 0.9 are true for {label}."
    ]
