"""Stored records to a folder of tables and figures. Nothing here runs a job."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.record import Record
from tactic.studies.definitions import Experiment, experiment_names
from tactic.studies.figures import figures_of
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.text_table import latex_document
from tactic.studies.tables import table_of

DOCUMENT = "tables.tex"


def table_files(experiment: Experiment, stored: StoredResults) -> dict[str, bytes]:
    """Return the table's files by name. A figure of measured values has a table as well."""
    if experiment.kind == "workflow_figure":
        return {}
    table = table_of(experiment, stored)
    forms = {"md": table.markdown(), "tex": table.latex(), "csv": table.csv()}
    return {f"{experiment.name}.{suffix}": text.encode() for suffix, text in forms.items()}


def write_report(experiments: Sequence[Experiment], stored: StoredResults, out: Path) -> list[str]:
    """Write the files and return their names. Any others in `out` stay as they are."""
    files: dict[str, bytes] = {}
    for experiment in experiments:
        files |= table_files(experiment, stored) | figures_of(experiment, stored)
    tables = [
        name for name in experiment_names() if f"{name}.tex" in files or (out / f"{name}.tex").is_file()
    ]
    if tables:
        files[DOCUMENT] = latex_document(tables).encode()
    try:
        for name, content in files.items():
            write_atomically(out / name, content)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from error
    return list(files)


def usual_scale(records: Sequence[Record]) -> str:
    """The scale of most of the records that have one."""
    scales = Counter(record.choices["scale"] for record in records if "scale" in record.choices)
    return max(sorted(scales), key=scales.__getitem__, default="cpu")
