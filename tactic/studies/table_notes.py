"""The notes under a table that say what was run, and where."""

from tactic.studies.definitions import Experiment
from tactic.studies.measurements import StoredResults

SMALL_NOTE = "Our runs are at the cpu scale, whose AVICI and SiCL networks are far smaller than the paper's."
SMOKE_NOTE = "The smoke scale shows only that the jobs run: its numbers mean nothing."
SCALED_BACKBONES = ("avici", "deep_avici", "sicl")


def setting_notes(experiment: Experiment, stored: StoredResults) -> list[str]:
    """Return the notes on the data, the scale and the methods, and then the definition's own."""
    runs = [run for row, column in experiment.cells() for run in stored.runs(row, column)]
    jobs, scale, notes = [run.job for run in runs if run.job], stored.grid_jobs.scale, []
    one_table = (column for column in experiment.columns if column.one_table)
    if repeated := [column.label for column in one_table if len(stored.runs(experiment.rows[0], column)) > 1]:
        notes.append(
            f"On {' and '.join(repeated)}, all runs share one table, so a deviation or an interval there "
            "shows only the effect of the seed."
        )
    if jobs and all(job.split == "validation" for job in jobs):
        notes.append("These are validation instances.")
    if scale == "smoke" and not experiment.is_users:
        notes.append(SMOKE_NOTE)
    elif scale != "cpu":
        notes.append(f"The runs are at the {scale} scale.")
    elif not experiment.is_users and any(job.choices.get("backbone") in SCALED_BACKBONES for job in jobs):
        notes.append(SMALL_NOTE)
    if devices := {run.finished.environment.get("device", "cpu") for run in runs if run.finished} - {"cpu"}:
        notes.append(f"Some or all runs were made on a GPU: {', '.join(sorted(devices))}.")
    if changes := stored.grid_jobs.changes():
        notes.append(f"Changed from the defaults: {' '.join(changes)}.")
    if not experiment.is_users:
        rows = [term for row in experiment.rows for term in (row, row.minus) if term]
        notes += [row.note for row in rows]
        notes += [column.note for column in experiment.columns]
    return [*filter(None, dict.fromkeys(notes)), *experiment.notes]
