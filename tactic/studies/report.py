"""Stored records to a folder of tables and figures. Nothing here runs a job."""

from collections.abc import Sequence
from pathlib import Path

from tactic.harness.running.side_by_side import side_by_side
from tactic.studies.cases import cases_table
from tactic.studies.definition_files import DOCUMENT, experiment_names
from tactic.studies.definitions import Experiment
from tactic.studies.figures import drawings_of
from tactic.studies.listing import listing_table
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.style import Drawing
from tactic.studies.printing.text_table import latex_document
from tactic.studies.saving import save_files
from tactic.studies.sources import sources_table
from tactic.studies.tables import grid_table
from tactic.studies.training_sets import training_sets

FIGURES_A_PROCESS = 3


def table_files(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    """Return the table's files by name. A figure of measured values has a table as well."""
    match experiment.kind:
        case "workflow_figure":
            return {}
        case "training_sets":
            return training_sets(experiment, stored.grid_jobs).files()
        case "by_source":
            return cases_table(experiment, stored).files()
        case "sources":
            return sources_table(experiment, stored).files()
        case "listing":
            return listing_table(experiment, stored).files()
        case _:
            return grid_table(experiment, stored).files()


def write_report(experiments: Sequence[Experiment], stored: StoredResults, out: Path) -> dict[str, bytes]:
    """Write the files and return them by name. Any others in `out` stay as they are."""
    files: dict[str, bytes] = {}
    drawings: dict[str, Drawing] = {}
    for experiment in experiments:
        drawings |= drawings_of(experiment, stored)
    with side_by_side(drawings, FIGURES_A_PROCESS) as figures:
        for experiment in experiments:
            files |= table_files(experiment, stored)
        for stem, drawn in figures.items():
            files |= {f"{stem}.{suffix}": content for suffix, content in drawn().items()}
    names = dict.fromkeys([*experiment_names(), *(experiment.name for experiment in experiments)])
    if tables := [name for name in names if f"{name}.tex" in files or (out / f"{name}.tex").is_file()]:
        files[f"{DOCUMENT}.tex"] = latex_document(tables).encode()
    save_files(files, out)
    return files
