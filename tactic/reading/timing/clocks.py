"""A clock is what some columns say of each row's time. Here its readings are turned into steps."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.tables.table import Time

SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1, "millisecond": 1e-3}
DAY = SECONDS["day"]
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_COMMON_GAP = 0.25
"""The commonest gap is the step if it has this share of the gaps. Otherwise the median is."""


@dataclass(frozen=True, eq=False)
class Clock:
    """A clock holds the time of each row as the table gives it."""

    names: tuple[str, ...]
    """The columns that it was read from."""
    ticks: Floats
    """(n,): the readings in the order of the file, with NaN where there is none."""
    unit: str | None = None
    """The unit of a counter, which is empty if it is unknown. None means dates, in seconds since 1970."""
    remark: str = ""
    """How its dates were read, if they could have been read otherwise."""
    in_parts: bool = False
    """Whether it joins columns such as a year and a month, which could also be nodes."""

    @property
    def is_time_of_day(self) -> bool:
        """Whether the clock has hours and minutes, but no dates."""
        return self.unit is None and bool(np.fmax.reduce(np.abs(self.ticks)) < 2 * DAY)

    @property
    def is_date(self) -> bool:
        """Whether the clock has dates."""
        return self.unit is None and not self.is_time_of_day


def gaps_between(ticks: Floats, subjects: Ints | None) -> Floats:
    """Return the distances from each time to the next of the same subject. A repeated time gives 0."""
    if subjects is None:
        gaps = np.diff(np.sort(ticks))
    else:
        order = np.lexsort([ticks, subjects])
        gaps = np.diff(ticks[order])[np.diff(subjects[order]) == 0]
    return gaps[~np.isnan(gaps)]


def runs_one_way(ticks: Floats, subjects: Ints | None) -> bool:
    """Say whether the rows list each subject's times from first to last, or from last to first."""
    moves = _moves(ticks, subjects)
    return bool((moves > 0).any() != (moves < 0).any())


def starts_over(ticks: Floats, subjects: Ints | None) -> bool:
    """Say whether a counter rises down the rows but for steps from its end to its start, as months do."""
    moves = _moves(ticks, subjects)
    falls, span = moves[moves < 0], np.nanmax(ticks) - np.nanmin(ticks)
    return bool(0 < len(falls) < len(moves) / 4 and (falls == -span).all())


def _moves(ticks: Floats, subjects: Ints | None) -> Floats:
    """Return the change from each time to that of the same subject's next row."""
    known = ~np.isnan(ticks)
    groups = np.zeros(known.sum(), dtype=int) if subjects is None else subjects[known]
    order = np.argsort(groups, kind="stable")
    return np.diff(ticks[known][order])[np.diff(groups[order]) == 0]


def evenness(clock: Clock, subjects: Ints | None) -> float:
    """Return the share of the gaps between different times that are about one step long."""
    gaps = gaps_between(in_steps(clock, subjects).of_row, subjects)
    return float(np.mean(np.abs(gaps[gaps > 0] - 1) < 0.2)) if gaps.any() else 0.0


def in_steps(clock: Clock, subjects: Ints | None) -> Time:
    """Count the clock's times in its usual steps, from the earliest. The rows keep their order."""
    ticks, units = (clock.ticks, {clock.unit: 1.0}) if clock.unit is not None else _calendar(clock.ticks)
    step = _usual_gap(gaps_between(ticks, subjects))
    lengths = {unit: float(f"{step / length:.4g}") for unit, length in units.items()}
    whole = [unit for unit, length in lengths.items() if length.is_integer() and length < 60]
    unit = [*whole, *(unit for unit in lengths if lengths[unit] >= 1), list(units)[-1]][0]
    steps = np.round((ticks - np.fmin.reduce(ticks)) / step, 3 if clock.unit is None else 6)
    return Time(steps, lengths[unit], unit or ("step" if lengths[unit] == 1 else "time unit"))


def _calendar(seconds: Floats) -> tuple[Floats, dict[str, float]]:
    """Count dates in months or business days if they keep to those. Also return each unit's length."""
    known = ~np.isnan(seconds)
    distinct, places = np.unique(seconds[known], return_inverse=True)
    days = (distinct // DAY).astype(np.int64).astype("datetime64[D]")
    months, gaps = days.astype("datetime64[M]"), np.diff(days).astype(int)
    if not len(gaps) or not gaps.all():
        return seconds, SECONDS
    counted = np.full(len(seconds), np.nan)
    # The last business day of a month may be any from the 26th to the 31st.
    if gaps.min() >= 25 and np.ptp((days - months).astype(int)) <= 6:
        counted[known] = months.astype(int)[places]
        return counted, {**_MONTHS}
    if np.is_busday(days).all() and np.median(gaps) == 1 and gaps.sum() >= 7:
        counted[known] = np.busday_count(days[0], days)[places]
        return counted, {"business day": 1}
    return seconds, SECONDS


def _usual_gap(gaps: Floats) -> float:
    gaps = np.sort(gaps[gaps > 0])
    if not len(gaps):
        return 1.0
    median = gaps[(len(gaps) - 1) // 2]
    _, lengths, counts = np.unique(
        np.round(np.log(gaps / median), 2), return_inverse=True, return_counts=True
    )
    is_common = counts.max() >= _COMMON_GAP * len(gaps)
    return float(gaps[lengths == counts.argmax()].mean() if is_common else median)
