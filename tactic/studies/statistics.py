"""Means, Student's intervals and paired tests, for `compare` and `reproduce` alike."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr, stdtrit

from tactic.arrays import Floats

RATES = {"auroc", "auprc", "f1", "accuracy", "precision", "recall"}
# A gain whose whole interval lies under this many points is too small to count.
NEGLIGIBLE = 1.0
Verdict = Literal["holds", "does not hold", "undecided"]


def is_rate(metric: str) -> bool:
    """Tell whether a metric, such as `stage.seed.auroc` or `graph_f1`, is shown in percent."""
    is_score = not metric.startswith(("diagnostic.", "seconds."))
    return is_score and not RATES.isdisjoint(metric.rpartition(".")[2].split("_"))


def metric_label(metric: str) -> str:
    name = metric.upper() if metric in ("auroc", "auprc", "f1", "shd", "sid") else metric
    return f"{name} (%)" if is_rate(metric) else name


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
        margin = float(stdtrit(self.runs - 1, 0.975)) * self.deviation / math.sqrt(self.runs)
        return self.mean - margin, self.mean + margin

    @property
    def p_value(self) -> float:
        """Student's two-sided test that the mean is 0. It is NaN under two runs, and 1 if all are 0."""
        if self.runs < 2:
            return math.nan
        if self.deviation == 0:
            return float(self.mean == 0)
        return 2 * float(stdtr(self.runs - 1, -abs(self.mean) * math.sqrt(self.runs) / self.deviation))

    @property
    def verdict(self) -> Verdict:
        """Decide the claim that this difference is a gain."""
        low, high = self.interval
        return "does not hold" if high < NEGLIGIBLE else "holds" if low > 0 else "undecided"

    def minus(self, other: "Measurement") -> "Measurement":
        return Measurement(self.planned - other.planned, tuple(dict.fromkeys(self.remarks + other.remarks)))

    def with_interval(self, spec: str) -> str:
        """Write the mean and its interval, each in the format `spec`."""
        mean, low, high = (format(value, spec) for value in (self.mean, *self.interval))
        return f"{mean} [{low}, {high}]" if self.runs > 1 else mean


def pooled(parts: list[Measurement]) -> Measurement:
    return Measurement(np.concatenate([np.zeros(0), *(part.planned for part in parts)]))


def holm(p_values: Floats) -> Floats:
    """Correct p-values for their number by Holm's method. A NaN is no test, and stays NaN."""
    tests = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[tests] = np.maximum.accumulate(p_values[tests] * np.arange(len(tests), 0, -1))
    return np.minimum(corrected, 1)
