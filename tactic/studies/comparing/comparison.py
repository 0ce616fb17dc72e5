"""Groups of jobs, measured on the same instances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tactic.errors import InputError
from tactic.studies.comparing.selection import (
    check_alike,
    check_key,
    describe,
    is_of_instance,
    labels,
    level,
    outdated_note,
    selected,
)
from tactic.studies.statistics import Measurement, holm, is_rate


@dataclass(frozen=True)
class Question:
    """The arguments of `tactic.compare`."""

    by: str
    against: Any
    x: str | None
    where: Mapping[str, Sequence[Any]]
    pool: Sequence[str]
    metric: str

    @property
    def axes(self) -> list[str]:
        return [self.by] if self.x is None else [self.by, self.x]


@dataclass(frozen=True, eq=False)
class Cell:
    group: str
    place: str
    """The value of `x`, or empty."""
    measured: Measurement
    failed: int
    """Instances with a job that did not finish."""
    difference: Measurement | None

    @property
    def missing(self) -> int:
        """Count the instances of any group at this place that have no job here, or no value."""
        return len(self.measured.planned) - self.measured.runs - self.failed


@dataclass(frozen=True, eq=False)
class Comparison:
    question: Question
    reference: str | None
    groups: list[str]
    places: list[str]
    cells: list[Cell]
    """Every group at the first place, then at the second, and so on."""
    notes: list[str]

    def summary(self) -> pd.DataFrame:
        """Return one row for each cell. Its `attrs` hold the notes."""
        rows = []
        for cell in self.cells:
            measured, difference = cell.measured, cell.difference or Measurement(np.zeros(0))
            row: dict[str, Any] = {"mean": measured.mean, "sd": measured.deviation}
            row["low_95"], row["high_95"] = measured.interval
            row |= {"runs": measured.runs, "failed": cell.failed, "missing": cell.missing}
            if self.reference is not None:
                row["difference"] = difference.mean
                row["difference_low_95"], row["difference_high_95"] = difference.interval
                row |= {"pairs": difference.runs, "p": difference.p_value}
            rows.append(dict(zip(self.question.axes, (cell.group, cell.place), strict=False)) | row)
        frame = pd.DataFrame(rows)
        for key in self.question.axes:
            if (numbers := as_numbers(frame[key])) is not None:
                frame[key] = numbers
        if self.reference is not None:
            frame["p_holm"] = holm(frame["p"].to_numpy())
        frame.attrs["notes"] = self.notes
        return frame


def compare_jobs(jobs: pd.DataFrame, question: Question) -> Comparison:
    """Compare rows of `load_results`."""
    jobs, notes = _usable(jobs.reset_index(drop=True), question)
    by, x = question.by, question.x
    groups = _ordered(jobs, by, question)
    places = [""] if x is None else _ordered(jobs, x, question)
    reference = None if question.against is None else level(question.against, groups, by)
    instance = [key for key in ["seed", *question.pool] if is_of_instance(key) and key not in question.axes]
    finished, factor = jobs["status"] == "finished", 100 if is_rate(question.metric) else 1
    outcomes = pd.DataFrame(
        {
            "place": "" if x is None else labels(jobs, x),
            "instance": jobs.groupby([labels(jobs, key) for key in instance]).ngroup() if instance else 0,
            "group": labels(jobs, by),
            "value": factor * jobs[question.metric].astype(float).replace([-np.inf, np.inf], np.nan),
            "failed": ~finished,
        }
    )
    # Pooled methods are averaged within each instance, so that it counts once.
    means = outcomes.groupby(["place", "instance", "group"]).mean()
    values = means["value"].mask(means["failed"] > 0).unstack().reindex(columns=groups)
    failed = (means["failed"] > 0).groupby(["place", "group"]).sum()
    cells = []
    for place in places:
        measured = {group: Measurement(column.to_numpy()) for group, column in values.loc[place].items()}
        for group, own in measured.items():
            difference = None if reference in (None, group) else own.minus(measured[reference])
            cells.append(Cell(group, place, own, int(failed.get((place, group), 0)), difference))
    return Comparison(question, reference, groups, places, cells, notes)


def as_numbers(texts: Sequence[str]) -> np.ndarray | None:
    numbers = pd.to_numeric(np.array(texts, dtype=object), errors="coerce")
    return numbers if np.isfinite(numbers).all() else None


def _usable(jobs: pd.DataFrame, question: Question) -> tuple[pd.DataFrame, list[str]]:
    """Return the current jobs that the question asks about, and notes on that choice."""
    if jobs.empty or not (jobs["status"] == "finished").any():
        raise InputError("there is no finished job to compare")
    for key in [*question.axes, *question.where, *question.pool, question.metric]:
        check_key(jobs, key)
    if question.by == question.x:
        raise InputError(f"--by and --x must differ, but both are {question.by}")
    if not pd.api.types.is_numeric_dtype(jobs[question.metric]):
        raise InputError(f"the metric must be a number, and {question.metric} is not")
    jobs, notes = selected(jobs, question.where), []
    if question.where:
        notes.append(f"Only jobs with {describe(question.where)}.")
    if question.pool:
        notes.append(f"Pooled over {', '.join(question.pool)}.")
    if jobs["outdated"].all():
        raise InputError("these jobs are all outdated, since their code has changed: repeat the sweep")
    if jobs["outdated"].any():
        notes.append(outdated_note(jobs[jobs["outdated"]], question.by))
    # Stores side by side may hold the same job.
    jobs = jobs[~jobs["outdated"]].drop_duplicates(["key", *question.axes])
    if jobs[question.metric].isna().all():
        raise InputError(f"none of these jobs has a value of {question.metric}: choose another --metric")
    check_alike(jobs, [*question.axes, *question.pool])
    return jobs, notes


def _ordered(jobs: pd.DataFrame, key: str, question: Question) -> list[str]:
    """List a key's values: numbers rising, and names as `where` lists them or else alphabetically."""
    levels = sorted(labels(jobs, key).unique())
    if (numbers := as_numbers(levels)) is not None:
        return [levels[index] for index in numbers.argsort()]
    asked = [value for value in question.where.get(key, ()) if value in levels]
    return list(dict.fromkeys([*asked, *levels]))
