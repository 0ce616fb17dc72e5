"""What the store holds for each cell of a grid."""

import math
import re
from typing import Any

import numpy as np

from tactic.harness.identity import REVISION, digest
from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.studies.definitions import Column, Row
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.statistics import Measurement, is_rate


class StoredResults:
    """The records of a store, found by the cells that they belong to."""

    def __init__(self, grid_jobs: GridJobs, records: list[Record]) -> None:
        self.grid_jobs = grid_jobs
        self._by_key = {record.key: record for record in records}
        self._by_settings = {
            _digest_without_revisions(r.settings): r for r in records if r.status == "finished"
        }

    def records(self, row: Row, column: Column) -> list[Record]:
        found = (self._find(job, row)[0] for job in self.grid_jobs.jobs(row, column))
        return [record for record in found if record is not None]

    def measure(self, row: Row, column: Column) -> Measurement:
        name, values, remarks = column.value or row.value, [], []
        for job in self.grid_jobs.jobs(row, column):
            record, remark = self._find(job, row)
            value = None if record is None else _value(record, name)
            if record is not None and value is None:
                remark = f"A run has no {name}."
            values.append(math.nan if value is None else value)
            remarks += [remark] * bool(remark)
        measured = Measurement(np.array(values), tuple(dict.fromkeys(remarks)))
        return measured if row.minus is None else measured.minus(self.measure(row.minus, column))

    def _find(self, job: Job, row: Row) -> tuple[Record | None, str]:
        """Return the finished record, if there is one, and a remark.

        The paper's cells take hours, so they fall back on an outdated record. A user's own never do.
        """
        if record := self._by_key.get(job.key):
            stopped_early = record.diagnostics.get("plateau") == 0
            return record, "Training reached its limit of epochs before a plateau." * stopped_early
        if not row.is_users and (record := self._by_settings.get(_digest_without_revisions(job.settings))):
            return record, "Measured with an earlier version of the code or of its weights."
        if failure := self._by_key.get(job.settings_key):
            return None, _why_unfinished(failure)
        return None, "The store lacks runs, which tactic reproduce makes."


def _why_unfinished(record: Record) -> str:
    """Say it in one sentence, without the library's error and the advice that the record has too."""
    if record.status == "failed":
        return "A job failed; its record in the store's failures folder gives the cause."
    if record.status == "timed_out":
        return f"Timed out: {record.cause}."
    return f"Not available where the jobs ran: {re.split(r' [(]|: ', str(record.cause))[0]}."


def _value(record: Record, name: str) -> float | None:
    figures = record.figures()
    if name == "score_at_one":
        return figures["diagnostic.ad"] - figures["diagnostic.sparsity"]
    value = figures.get(name)
    return 100 * value if value is not None and is_rate(name) else value


def _digest_without_revisions(settings: Any) -> str:
    """What stays the same of a job's settings when an algorithm is revised."""

    def without_revisions(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        return {key: without_revisions(value) for key, value in node.items() if key != REVISION}

    return digest(without_revisions(settings))
