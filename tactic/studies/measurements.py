"""What the store holds for each cell of a grid."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import stats

from tactic.arrays import Floats
from tactic.harness.identity import REVISION, digest
from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.studies.definitions import Column, Row
from tactic.studies.grid_jobs import GridJobs

RATES = ("auroc", "auprc", "f1", "accuracy", "skeleton_auroc")
"""Shown in percent."""
# A gain whose whole interval lies under this many points is too small to count.
NEGLIGIBLE = 1.0
Verdict = Literal["holds", "does not hold", "undecided"]


@dataclass(frozen=True, eq=False)
class Measurement:
    planned: Floats
    """A value for each instance, or NaN."""
    remarks: tuple[str, ...] = ()
    """Why values are missing, or should be read with care."""

    @property
    def values(self) -> Floats:
        return self.planned[~np.isnan(self.planned)]

    @property
    def runs(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if self.runs else math.nan

    @property
    def deviation(self) -> float:
        return float(self.values.std(ddof=1)) if self.runs > 1 else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Student's 95% interval for the mean. It is NaN under two runs."""
        if self.runs < 2:
            return math.nan, math.nan
        margin = float(stats.t.ppf(0.975, self.runs - 1)) * self.deviation / math.sqrt(self.runs)
        return self.mean - margin, self.mean + margin

    @property
    def verdict(self) -> Verdict:
        """Decide the claim that this difference is a gain."""
        low, high = self.interval
        return "does not hold" if high < NEGLIGIBLE else "holds" if low > 0 else "undecided"

    def minus(self, other: "Measurement") -> "Measurement":
        return Measurement(self.planned - other.planned, _distinct(*self.remarks, *other.remarks))


def pooled(parts: list[Measurement]) -> Measurement:
    return Measurement(np.concatenate([np.zeros(0), *(part.planned for part in parts)]))


class StoredResults:
    """The records of a store, found by the cells that they belong to."""

    def __init__(self, grid_jobs: GridJobs, records: list[Record]) -> None:
        self.grid_jobs = grid_jobs
        self._by_key = {record.key: record for record in records}
        self._by_settings = {
            _digest_without_revisions(r.settings): r for r in records if r.status == "finished"
        }

    def records(self, row: Row, column: Column) -> list[Record]:
        found = (self._find(job)[0] for job in self.grid_jobs.jobs(row, column))
        return [record for record in found if record is not None]

    def measure(self, row: Row, column: Column) -> Measurement:
        name, values, remarks = column.value or row.value, [], []
        for job in self.grid_jobs.jobs(row, column):
            record, remark = self._find(job)
            value = None if record is None else _value(record, name)
            if record is not None and value is None:
                remark = f"A run has no {name}."
            values.append(math.nan if value is None else value)
            remarks += [remark] * bool(remark)
        measured = Measurement(np.array(values), _distinct(*remarks))
        return measured if row.minus is None else measured.minus(self.measure(row.minus, column))

    def _find(self, job: Job) -> tuple[Record | None, str]:
        """The finished record, if there is one, and a remark."""
        if record := self._by_key.get(job.key):
            stopped_early = record.diagnostics.get("plateau") == 0
            return record, "Training reached its limit of epochs before a plateau." * stopped_early
        if record := self._by_settings.get(_digest_without_revisions(job.settings)):
            return record, "Measured with an earlier version of the code or of its weights."
        if failure := self._by_key.get(job.settings_key):
            return None, f"{failure.status.replace('_', ' ').capitalize()}: {failure.cause}."
        return None, "The store lacks runs, which tactic reproduce makes."


def _value(record: Record, name: str) -> float | None:
    figures = record.figures()
    if name == "score_at_one":
        return figures["diagnostic.ad"] - figures["diagnostic.sparsity"]
    value = figures.get(name)
    return 100 * value if value is not None and name.rpartition(".")[2] in RATES else value


def _digest_without_revisions(settings: Any) -> str:
    """What stays the same of a job's settings when an algorithm is revised."""

    def without_revisions(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        return {key: without_revisions(value) for key, value in node.items() if key != REVISION}

    return digest(without_revisions(settings))


def _distinct(*texts: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
