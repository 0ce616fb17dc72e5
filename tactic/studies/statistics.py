"""Means, Student's intervals and paired tests, for `compare` and `reproduce` alike."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import stats

from tactic.arrays import Floats

RATES = {"auroc", "auprc", "f1", "accuracy", "precision", "recall", "coverage"}
DISTANCES = {"shd", "sid", "error", "rmse"}
NEGLIGIBLE = 1.0
"""A gain whose whole interval lies under this many points is too small to count."""
Verdict = Literal["holds", "does not hold", "undecided"]


def is_rate(metric: str) -> bool:
    """Tell whether a metric, such as `stage.seed.auroc` or `graph_f1`, is shown in percent."""
    return not RATES.isdisjoint(_words(metric))


def is_distance(metric: str) -> bool:
    """Tell whether a metric measures mistakes, so that less is better."""
    return metric == "effect_interval_score" or not DISTANCES.isdisjoint(_words(metric))


def _words(metric: str) -> list[str]:
    is_score = not metric.startswith(("diagnostic.", "seconds."))
    return metric.rpartition(".")[2].split("_") if is_score else []


def metric_label(metric: str) -> str:
    """Return the metric's name as a heading or an axis shows it."""
    name = metric.upper() if metric in ("auroc", "auprc", "f1", "shd", "sid") else metric
    return f"{name} (%)" if is_rate(metric) else name


@dataclass(frozen=True, eq=False)
class Measurement:
    """A measurement holds one quantity for each instance of a cell."""

    planned: Floats
    """This has a value for each instance, which is NaN if it is missing."""
    remarks: tuple[str, ...] = ()
    """These say why values are missing, or should be read with care."""

    @cached_property
    def values(self) -> Floats:
        """Return the values that are not missing."""
        return self.planned[~np.isnan(self.planned)]

    @property
    def runs(self) -> int:
        """Count the values that are not missing."""
        return len(self.values)

    @property
    def mean(self) -> float:
        """Return the mean, or NaN if there is no value."""
        return float(self.values.mean()) if self.runs else math.nan

    @cached_property
    def varies(self) -> bool:
        """Tell whether the runs differ by more than rounding. A deterministic cell does not vary."""
        return self.runs > 1 and not np.allclose(self.values, self.mean, rtol=1e-12, atol=1e-12)

    @property
    def deviation(self) -> float:
        """Return the standard deviation, or NaN if there are fewer than two runs."""
        return float(self.values.std(ddof=1)) if self.runs > 1 else math.nan

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Return Student's 95% interval for the mean, or NaNs if there are fewer than two runs."""
        if not self.varies:
            return (self.mean, self.mean) if self.runs > 1 else (math.nan, math.nan)
        low, high = stats.t.interval(0.95, self.runs - 1, self.mean, self.deviation / math.sqrt(self.runs))
        return float(low), float(high)

    @property
    def p_value(self) -> float:
        """Test that the mean is 0 by Student's two-sided test. Fewer than two runs give NaN."""
        if not self.varies:
            return float(self.mean == 0) if self.runs > 1 else math.nan
        return float(stats.ttest_1samp(self.values, 0).pvalue)

    @property
    def verdict(self) -> Verdict:
        """Decide the claim that this difference is a gain."""
        low, high = self.interval
        if high < NEGLIGIBLE:
            return "does not hold"
        return "holds" if low > 0 else "undecided"

    def reaches(self, target: float) -> Literal["reached", "not reached", "undecided"]:
        """Decide whether the mean reaches a published figure. It does not if its whole interval is lower."""
        if self.mean >= target:
            return "reached"
        return "not reached" if self.interval[1] < target else "undecided"

    def minus(self, other: "Measurement") -> "Measurement":
        """Subtract another measurement of the same instances."""
        return Measurement(self.planned - other.planned, tuple(dict.fromkeys(self.remarks + other.remarks)))

    def with_interval(self, spec: str) -> str:
        """Write the mean and, if the runs differ, its interval, each in the format `spec`."""
        mean, low, high = (format(value, spec) for value in (self.mean, *self.interval))
        return f"{mean} [{low}, {high}]" if self.varies else mean

    def with_deviation(self, spec: str) -> str:
        """Write the mean and, if the runs differ, their standard deviation, each in the format `spec`."""
        return f"{self.mean:{spec}} ({self.deviation:{spec}})" if self.varies else format(self.mean, spec)


def pooled(parts: list[Measurement]) -> Measurement:
    """Join the instances of several cells into one measurement."""
    return Measurement(np.concatenate([np.zeros(0), *(part.planned for part in parts)]))


def holm(p_values: Floats) -> Floats:
    """Correct p-values for their number by Holm's method. A NaN is no test, and stays NaN."""
    tests = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[tests] = np.maximum.accumulate(p_values[tests] * np.arange(len(tests), 0, -1))
    return np.minimum(corrected, 1)
