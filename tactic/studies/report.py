"""Stored records to a folder of tables and figures. Nothing here runs a job."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tactic.harness.record import Record
from tactic.studies.cases import cases_table
from tactic.studies.definition_files import DOCUMENT, experiment_names
from tactic.studies.definitions import Experiment
from tactic.studies.figures import figures_of
from tactic.studies.listing import listing_table
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.text_table import latex_document
from tactic.studies.saving import save_files
from tactic.studies.tables import grid_table
from tactic.studies.training_sets import training_sets


def table_files(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    """Return the table's files by name. A figure of measured values has a table as well."""
    match experiment.kind:
        case "workflow_figure":
            return {}
        case "training_sets":
            return training_sets(experiment, stored.grid_jobs).files()
        case "by_source":
            return cases_table(experiment, stored).files()
        case "listing":
            return listing_table(experiment, stored).files()
        case _:
            return grid_table(experiment, stored).files()


def write_report(experiments: Sequence[Experiment], stored: StoredResults, out: Path) -> dict[str, bytes]:
    """Write the files and return them by name. Any others in `out` stay as they are."""
    files: dict[str, bytes] = {}
    for experiment in experiments:
        files |= table_files(experiment, stored) | figures_of(experiment, stored)
    names = dict.fromkeys([*experiment_names(), *(experiment.name for experiment in experiments)])
    if tables := [name for name in names if f"{name}.tex" in files or (out / f"{name}.tex").is_file()]:
        files[f"{DOCUMENT}.tex"] = latex_document(tables).encode()
    save_files(files, out)
    return files


def usual_scale(records: Sequence[Record]) -> str:
    """Return the scale of most of the records that have one."""
    scales = Counter(record.choices["scale"] for record in records if "scale" in record.choices)
    return max(sorted(scales), key=scales.__getitem__, default="cpu")
