"""Stored records to a folder of tables and figures. Nothing here runs a job."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.record import Record
from tactic.studies.definitions import Experiment, experiment_names
from tactic.studies.figures import figures_of
from tactic.studies.measurements import Evidence
from tactic.studies.printing.sheet import latex_document
from tactic.studies.tables import table_of

DOCUMENT = "tables.tex"


def table_files(experiment: Experiment, evidence: Evidence) -> dict[str, bytes]:
    """By file name. A figure of measured values has a table as well."""
    if experiment.kind == "workflow_figure":
        return {}
    sheet = table_of(experiment, evidence)
    forms = {"md": sheet.markdown(), "tex": sheet.latex(), "csv": sheet.csv()}
    return {f"{experiment.name}.{suffix}": text.encode() for suffix, text in forms.items()}


def write_report(experiments: Sequence[Experiment], evidence: Evidence, out: Path) -> list[str]:
    """Returns the names of the files. Any others in `out` stay as they are."""
    files: dict[str, bytes] = {}
    for experiment in experiments:
        files |= table_files(experiment, evidence) | figures_of(experiment, evidence)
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
