"""Groups of jobs, measured on the same instances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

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

Group: TypeAlias = tuple[str, ...]
"""A group is one value for each key of `by`."""


@dataclass(frozen=True)
class Question:
    """A question holds the arguments of `tactic.compare`."""

    by: Sequence[str]
    against: Sequence[Any]
    """These are the reference's values for the first keys of `by`. It shares the others with each group."""
    x: str | None
    where: Mapping[str, Sequence[Any]]
    pool: Sequence[str]
    metric: str

    @property
    def axes(self) -> list[str]:
        """Return the keys that tell the cells apart."""
        return [*self.by] if self.x is None else [*self.by, self.x]


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell holds one group's measurement at one value of `x`."""

    group: Group
    place: str
    """This is the value of `x`, or empty."""
    measured: Measurement
    failed: int
    """This counts the instances with a job that did not finish."""
    difference: Measurement | None

    @property
    def missing(self) -> int:
        """Count the instances of any group at this place that have no job here, or no value."""
        return len(self.measured.planned) - self.measured.runs - self.failed


@dataclass(frozen=True, eq=False)
class Comparison:
    """A comparison is the answer to a question."""

    question: Question
    reference: Group
    """This holds the values of `against` as the jobs spell them, or nothing."""
    groups: list[Group]
    places: list[str]
    cells: list[Cell]
    """These are every group at the first place, then at the second, and so on."""
    notes: list[str]
    jobs: pd.DataFrame
    """These are the compared jobs, with their `place`, `instance` and the index of their `group`."""

    def summary(self) -> pd.DataFrame:
        """Return one row for each cell. Its `attrs` hold the notes."""
        rows = []
        for cell in self.cells:
            measured, difference = cell.measured, cell.difference or Measurement(np.zeros(0))
            row: dict[str, Any] = {"mean": measured.mean, "sd": measured.deviation}
            row["low_95"], row["high_95"] = measured.interval
            row |= {"runs": measured.runs, "failed": cell.failed, "missing": cell.missing}
            if self.reference:
                row["difference"] = difference.mean
                row["difference_low_95"], row["difference_high_95"] = difference.interval
                row |= {"pairs": difference.runs, "p": difference.p_value}
            rows.append(dict(zip(self.question.axes, (*cell.group, cell.place), strict=False)) | row)
        frame = pd.DataFrame(rows)
        for key in self.question.axes:
            if (numbers := as_numbers(frame[key])) is not None:
                frame[key] = numbers
        if self.reference:
            frame["p_holm"] = holm(frame["p"].to_numpy())
        frame.attrs["notes"] = self.notes
        return frame


def compare_jobs(jobs: pd.DataFrame, question: Question) -> Comparison:
    """Compare rows of `load_results`."""
    jobs, notes = _usable(jobs.reset_index(drop=True), question)
    by, x = question.by, question.x
    levels = [_ordered(jobs, key, question) for key in by]
    of_jobs = list(zip(*(labels(jobs, key) for key in by), strict=True))
    present = set(of_jobs)
    groups = [group for group in product(*levels) if group in present]
    index_of = {group: index for index, group in enumerate(groups)}
    places = [""] if x is None else _ordered(jobs, x, question)
    reference = tuple(map(level, question.against, levels, by))
    instance = [key for key in ["seed", *question.pool] if is_of_instance(key) and key not in question.axes]
    finished, factor = jobs["status"] == "finished", 100 if is_rate(question.metric) else 1
    outcomes = pd.DataFrame(
        {
            "place": "" if x is None else labels(jobs, x),
            "instance": jobs.groupby([labels(jobs, key) for key in instance]).ngroup() if instance else 0,
            "group": [index_of[group] for group in of_jobs],
            "value": factor * jobs[question.metric].astype(float).replace([-np.inf, np.inf], np.nan),
            "failed": ~finished,
        }
    )
    # Pooled methods are averaged within each instance, so that it counts once.
    means = outcomes.groupby(["place", "instance", "group"]).mean()
    values = means["value"].mask(means["failed"] > 0).unstack()
    failed = (means["failed"] > 0).groupby(["place", "group"]).sum()
    cells = []
    for place in places:
        measured = dict(zip(groups, map(Measurement, values.loc[place].to_numpy().T), strict=True))
        for index, (group, own) in enumerate(measured.items()):
            other = (*reference, *group[len(reference) :])
            absent = Measurement(np.full(len(own.planned), np.nan))
            difference = None if other == group else own.minus(measured.get(other, absent))
            cells.append(Cell(group, place, own, int(failed.get((place, index), 0)), difference))
    kept = outcomes.join(jobs.filter(["curves"]))
    return Comparison(question, reference, groups, places, cells, notes, kept)


def as_numbers(texts: Sequence[str]) -> np.ndarray | None:
    """Return the texts as numbers, or None unless they all are."""
    numbers = pd.to_numeric(np.array(texts, dtype=object), errors="coerce")
    return numbers if np.isfinite(numbers).all() else None


def in_order(texts: Sequence[str]) -> list[str]:
    """List the distinct texts: rising if they are all numbers, and otherwise as they come."""
    distinct = list(dict.fromkeys(texts))
    numbers = as_numbers(distinct)
    return distinct if numbers is None else [distinct[index] for index in numbers.argsort()]


def _usable(jobs: pd.DataFrame, question: Question) -> tuple[pd.DataFrame, list[str]]:
    """Return the current jobs that the question asks about, and notes on that choice."""
    if jobs.empty or not (jobs["status"] == "finished").any():
        raise InputError("there is no finished job to compare")
    for key in [*question.axes, *question.where, *question.pool, question.metric]:
        check_key(jobs, key)
    if len(question.by) not in (1, 2):
        raise InputError(f"--by takes one key or two, not {len(question.by)}")
    if len(set(question.axes)) < len(question.axes):
        raise InputError(f"the keys of --by and --x must differ, but are {', '.join(question.axes)}")
    if len(question.against) > len(question.by):
        raise InputError("--against takes at most one value for each key of --by")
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
        notes.append(outdated_note(jobs[jobs["outdated"]], question.by[0]))
    # Stores side by side may hold the same job.
    jobs = jobs[~jobs["outdated"]].drop_duplicates(["key", *question.axes])
    if jobs[question.metric].isna().all():
        raise InputError(f"none of these jobs has a value of {question.metric}: choose another --metric")
    check_alike(jobs, [*question.axes, *question.pool])
    return jobs, notes


def _ordered(jobs: pd.DataFrame, key: str, question: Question) -> list[str]:
    """List a key's values: numbers rising, and names as `where` lists them or else alphabetically."""
    levels = sorted(labels(jobs, key).unique())
    asked = [value for value in question.where.get(key, ()) if value in levels]
    return in_order([*asked, *levels])
