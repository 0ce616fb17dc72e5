"""A table of measurements that are no jobs, which a store keeps as a CSV file."""

import csv

from tactic.studies.definitions import Experiment
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.text_table import Block, Entry, TextTable


def listing_table(experiment: Experiment, stored: StoredResults) -> TextTable:
    """Return the file's lines under the definition's headings."""
    header, notes, lines = list(experiment.headings), list(experiment.notes), []
    if path := stored.file(experiment.file):
        _, *lines = csv.reader(path.read_text(encoding="utf-8").splitlines())
    else:
        notes.append(f"Not run: the store has no {experiment.file}.")
    data: list[Entry] = [dict(zip(header, line, strict=True)) for line in lines]
    return TextTable(experiment.name, experiment.title, header, 0, [Block("", lines)], notes, data)
