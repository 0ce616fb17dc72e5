"""What the store holds for each cell of a grid."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tactic.evaluation.by_source import NO_EDGES
from tactic.harness.identity import REVISION, digest
from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.studies.definitions import Column, Row
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.statistics import Measurement, is_rate
from tactic.studies.values import OF_CELL, OF_JOB, OF_RECORD

OUTDATED = "This was measured with an earlier version of the code or of its weights."
NO_PLATEAU = "The training reached its limit of epochs while it was still improving."
NOT_STORED = "The store lacks runs, which tactic reproduce makes."
NO_CASES = (
    "The store lacks runs, which tactic reproduce makes if data.path names the development cases' folder."
)
AS_NO_EDGES = "A run that the method refused, or that ran out of time, counts as a graph without edges."


@dataclass(frozen=True)
class Run:
    """A run is one instance of a cell, with the record of its job if the store has one."""

    record: Record | None
    remark: str = ""
    job: Job | None = None

    @property
    def finished(self) -> Record | None:
        """Return the record if its job finished."""
        return self.record if self.record and self.record.status == "finished" else None

    @property
    def is_unanswered(self) -> bool:
        """Tell whether the method was tried on the instance, and failed or ran out of time."""
        return self.record is not None and self.record.status in ("failed", "timed_out")


class StoredResults:
    """This finds the records of a store by the cells that they belong to."""

    def __init__(self, grid_jobs: GridJobs, records: list[Record], folder: Path | None = None) -> None:
        self.grid_jobs, self.folder = grid_jobs, folder
        self._by_key = {record.key: record for record in records}
        self._runs: dict[tuple[object, ...], list[Run]] = {}

    def runs(self, row: Row, column: Column) -> list[Run]:
        """Return a run for each instance of the cell. Many cells of the tables show the same runs."""
        cell = row.overrides, row.defaults, row.is_users, replace(column, label="", value=None, minus=None)
        if cell not in self._runs:
            jobs = self.grid_jobs.jobs(row, column)
            self._runs[cell] = [self._find(job, row) for job in jobs] or self._find_cases(row, column)
        return self._runs[cell]

    def records(self, row: Row, column: Column) -> list[Record]:
        """Return the cell's finished records."""
        return [run.finished for run in self.runs(row, column) if run.finished]

    def measure(self, row: Row, column: Column, scores_unfinished: bool = False) -> Measurement:
        """Return the cell's value on each instance, less that of the row or column which it subtracts."""
        if row.minus:
            own = self.measure(replace(row, minus=None), column, scores_unfinished)
            return own.minus(self.measure(row.minus, column, scores_unfinished))
        if column.minus:
            own = self.measure(row, replace(column, minus=None), scores_unfinished)
            return own.minus(self.measure(row, column.minus, scores_unfinished))
        name, values, remarks = column.value or row.value, [], []
        records = self.records(row, column)
        of_cell = _derived(OF_CELL[name], records) if name in OF_CELL and records else None
        for run in self.runs(row, column):
            value, remark = None, run.remark
            if run.finished:
                value = of_cell if name in OF_CELL else _value(run.finished, run.job, name)
                remark = f"A run has no {name}." if value is None else remark
            elif scores_unfinished and run.is_unanswered and name in NO_EDGES:
                value, remark = NO_EDGES[name], AS_NO_EDGES
            values.append(math.nan if value is None else value)
            remarks.append(remark)
        factor = 100 if is_rate(name) else 1
        return Measurement(
            factor * np.array(values, dtype=float), tuple(filter(None, dict.fromkeys(remarks)))
        )

    def file(self, name: str) -> Path | None:
        """Return the path of a file in the store's folder, if it is there."""
        return self.folder / name if self.folder and (self.folder / name).is_file() else None

    def _find(self, job: Job, row: Row) -> Run:
        """The paper's cells take hours, so they fall back on an outdated record. A user's own never do."""
        if (record := self._by_key.get(job.key)) and not record.has_outdated_step:
            return Run(record, NO_PLATEAU if record.diagnostics.get("plateau") == 0 else "", job)
        if not row.is_users and (record := self._by_settings.get(_digest_without_revisions(job.settings))):
            return Run(record, OUTDATED, job)
        if failure := self._by_key.get(job.settings_key):
            return Run(failure, _why_unfinished(failure), job)
        return Run(None, row.if_missing or NOT_STORED, job)

    def _find_cases(self, row: Row, column: Column) -> list[Run]:
        """A job's key holds a digest of its case's files. Without those, find each record by its name."""
        simulated = replace(column, overrides=(), variants=(), needs="", at_most=1)
        [job] = self.grid_jobs.jobs(row, simulated)
        wanted = {"method": job.settings["method"], "seed": job.seed, "split": job.split}
        candidates = self._cases[_digest_without_revisions(wanted)]
        runs = []
        for variant in column.variants:
            found = [record for record in candidates if _has_settings(record, (*column.overrides, variant))]
            current = [record for record in found if _has_method_of(record, job)]
            finished = [record for record in found if record.status == "finished"]
            if current:
                record = max(current, key=lambda record: record.status == "finished")
                runs.append(Run(record, "" if record.status == "finished" else _why_unfinished(record)))
            elif finished and not row.is_users:
                runs.append(Run(finished[0], OUTDATED))
            else:
                runs.append(Run(None, NO_CASES))
        return runs

    @cached_property
    def _by_settings(self) -> dict[str, Record]:
        finished = (record for record in self._by_key.values() if record.status == "finished")
        return {_digest_without_revisions(record.settings): record for record in finished}

    @cached_property
    def _cases(self) -> dict[str, list[Record]]:
        """Group the records of `data=cases` by all their settings but the data's."""
        groups = defaultdict(list)
        for record in self._by_key.values():
            if record.choices.get("data") == "cases":
                others = {key: value for key, value in record.settings.items() if key != "data"}
                groups[_digest_without_revisions(others)].append(record)
        return groups


def _has_settings(record: Record, overrides: tuple[str, ...]) -> bool:
    """Tell whether the record's data has the values that overrides such as `data.name=x` set."""
    own = {f"data.{key}={value}".lower() for key, value in record.settings["data"].items()}
    return all(text.lower() in own for text in overrides if text.startswith("data."))


def _has_method_of(record: Record, job: Job) -> bool:
    """Tell whether the record was made by the job's method, in its present version and with its files."""
    files = job.method_identity.files_digest
    same_settings = digest(record.settings["method"]) == digest(job.settings["method"])
    return same_settings and record.files.get("method", files) == files


def _why_unfinished(record: Record) -> str:
    """Say it in one sentence, without the library's error and the advice that the record has too."""
    if record.status == "failed":
        return "A job failed; its record in the store's failures folder gives the cause."
    if record.status == "timed_out":
        return f"Timed out: {record.cause}."
    return f"Not available where the jobs ran: {re.split(r' [(]|: ', str(record.cause))[0]}."


def _value(record: Record, job: Job | None, name: str) -> float | None:
    if name in OF_RECORD:
        return _derived(OF_RECORD[name], record)
    if name in OF_JOB and job is not None:
        return _derived(OF_JOB[name], job)
    return record.metrics[name] if name in record.metrics else record.figures().get(name)


def _derived(compute: Callable[[Any], float | None], source: object) -> float | None:
    """Return a derived value, or None if the method has not recorded what it is derived from."""
    try:
        return compute(source)
    except KeyError:
        return None


def _digest_without_revisions(settings: Any) -> str:
    """Return a digest of the settings that stays the same when an algorithm is revised."""

    def without_revisions(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        return {key: without_revisions(value) for key, value in node.items() if key != REVISION}

    return digest(without_revisions(settings))
