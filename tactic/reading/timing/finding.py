"""Decide which columns are the time and the subject. A wrong guess removes a variable, so doubt means no."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tactic.arrays import Ints
from tactic.errors import InputError
from tactic.reading.cells import Remarks
from tactic.reading.timing.clocks import Clock, evenness, gaps_between, runs_one_way, starts_over
from tactic.reading.timing.columns import Columns
from tactic.reading.timing.subjects import (
    Subjects,
    likely_subjects,
    other_labels_of,
    read_subjects,
    subjects_of_panel,
)
from tactic.reading.timing.times import counters_within, likely_clocks, named_clock
from tactic.reading.variables import roles
from tactic.reading.variables.choice import Choice
from tactic.tables.names import listed, quoted

FLAWED = 0.05
"""This share of the rows may lack a time, and as many may repeat one."""
_FILLED = 0.3
"""Subjects share a counter if they have rows for this share of all the pairs of a subject and a time."""


@dataclass(frozen=True, eq=False)
class Timing:
    """A timing holds the clock and the subjects of a table, of which it may have either, both or neither."""

    clock: Clock | None = None
    subjects: Subjects | None = None
    echoes: dict[str, str] = field(default_factory=dict)
    """The other columns that only give the time or the subject again, each with which of the two."""

    @property
    def groups(self) -> Ints | None:
        """Each row's subject, if there are any."""
        return None if self.subjects is None else self.subjects.of_row

    @property
    def columns(self) -> list[str]:
        """The columns that are no nodes."""
        subjects = () if self.subjects is None or self.subjects.keeps_role else self.subjects.names
        return [*(self.clock.names if self.clock else ()), *subjects, *self.echoes]

    def repeats(self) -> int:
        """Count the rows whose subject has another row at the same time, but for one of each such set."""
        return int((gaps_between(self.clock.ticks, self.groups) == 0).sum()) if self.clock else 0

    def is_even(self) -> bool:
        """Say whether the times are more evenly spaced than measurements would be by chance."""
        return self.clock is not None and _is_even(self.clock, self.groups)


def find_timing(columns: Columns, choice: Choice, remarks: Remarks) -> Timing:
    """Take the time and the subject that the options name, and find whichever they leave unsaid."""
    if choice.time is None:
        clocks = likely_clocks(columns, remarks)
    else:
        clocks = [named_clock(columns, choice.time)] if choice.time else []
    subjects = (
        likely_subjects(columns) if choice.subject is None else _named_subjects(columns, choice, remarks)
    )
    pairs = _pairs(columns, choice, clocks, subjects)
    timing = next((pair for pair in pairs if _fits(pair, named=bool(choice.time))), None)
    if timing is None:
        timing = Timing(None, subjects[0] if subjects else None)
        if clocks:
            _explain(Timing(max(clocks, key=_distinct_times), timing.subjects), columns, choice, remarks)
    elif choice.subject is None and _is_one_series(timing):
        timing = Timing(timing.clock)
    return Timing(timing.clock, timing.subjects, _echoes(timing, clocks, columns))


def _named_subjects(columns: Columns, choice: Choice, remarks: Remarks) -> list[Subjects]:
    if not choice.subject:
        return []
    subjects, names = read_subjects(columns, choice.subject), listed(map(quoted, choice.subject))
    if subjects.count == 1:
        remarks.notes.append(f"{names} is no node. It is the same in every row, so there is one subject.")
        return []
    if subjects.count < len(columns.rows):
        return [subjects]
    if choice.time:
        raise InputError(
            f"--subject: each subject in {names} has one row, so none can be followed over time; leave out "
            "--subject or --time"
        )
    remarks.warnings.append(
        f"Each subject in {names} has one row, so there is nothing to compare within one."
    )
    return []


def _pairs(
    columns: Columns, choice: Choice, clocks: list[Clock], subjects: list[Subjects]
) -> Iterator[Timing]:
    """Yield the ways to pair a clock with subjects, the likeliest first."""
    for one in subjects:
        yield from _timings_of(one, clocks)
        if choice.time is None:
            yield from (Timing(clock, one) for clock in counters_within(columns, one.of_row))
    if not subjects:
        yield from map(Timing, sorted(clocks, key=_preference))
    if choice.subject is None:
        for clock in sorted(clocks, key=_preference):
            if Timing(clock).repeats() > len(clock.ticks) / 3:
                yield from (Timing(clock, one) for one in subjects_of_panel(columns, clock))


def _timings_of(subjects: Subjects, clocks: list[Clock]) -> list[Timing]:
    """Rank the clocks of a panel. A counter comes before the date, but only if it moves with the date.

    The visit is a clock that patients share, which the date of the visit is not.
    """
    dates = [Timing(clock, subjects) for clock in clocks if clock.unit is None]
    counters = [clock for clock in clocks if clock.unit is not None]
    if date := next((timing for timing in dates if _fits(timing, named=False)), None):
        counters = [clock for clock in counters if _moves_with(clock, date)]
    return [*(Timing(clock, subjects) for clock in counters), *dates]


def _moves_with(counter: Clock, timing: Timing) -> bool:
    """Say whether a counter never turns back within a subject, as the time goes on."""
    assert timing.clock is not None
    order = np.argsort(timing.clock.ticks, kind="stable")
    return runs_one_way(counter.ticks[order], None if timing.groups is None else timing.groups[order])


def _preference(clock: Clock) -> tuple[int, bool, int, float]:
    """Rank clocks: those with the most different times, and then dates, fewer columns and even steps."""
    return -_distinct_times(clock), clock.unit is not None, len(clock.names), -evenness(clock, None)


def _distinct_times(clock: Clock) -> int:
    return len(np.unique(clock.ticks))


def _fits(timing: Timing, named: bool) -> bool:
    """Say whether the clock puts nearly all of each subject's rows in order, and is no measurement."""
    clock, groups = timing.clock, timing.groups
    assert clock is not None
    n, gaps, blank = len(clock.ticks), gaps_between(clock.ticks, groups), np.isnan(clock.ticks).sum()
    if max(blank, (gaps == 0).sum()) > math.ceil(FLAWED * n) or np.count_nonzero(gaps) <= len(gaps) / 2:
        return False
    if named:
        return True
    if clock.is_time_of_day:
        return runs_one_way(clock.ticks, groups)  # or else sorting could put the morning after first
    if clock.unit is not None and starts_over(clock.ticks, groups):
        return False
    if _distinct_times(clock) > n / 2 and _is_even(clock, None):
        return True
    if clock.is_date and not clock.in_parts:
        # A date is no node in any case, but a table that merely has one must not lose the rows that lack it.
        return not blank or groups is not None
    if groups is not None and (
        timing.is_even() or _FILLED * _distinct_times(clock) * (groups.max() + 1) <= n
    ):
        return True
    # A table may well be sorted by a duration, but hardly within each of its subjects.
    is_vague = groups is None and any(map(roles.may_name_a_duration, clock.names))
    return not is_vague and runs_one_way(clock.ticks, groups)


def _is_even(clock: Clock, groups: Ints | None) -> bool:
    return evenness(clock, groups) > 0.4 + 1 / math.sqrt(len(clock.ticks))


def _is_one_series(timing: Timing) -> bool:
    """Say whether the supposed subjects merely take turns in one even series, as suppliers or shifts do."""
    clock, subjects = timing.clock, timing.subjects
    if clock is None or subjects is None or subjects.people or Timing(clock).repeats():
        return False
    turns = int(np.count_nonzero(np.diff(subjects.of_row[np.argsort(clock.ticks)])))
    return turns > 2 * subjects.count and _is_even(clock, None)


def _echoes(timing: Timing, clocks: list[Clock], columns: Columns) -> dict[str, str]:
    """Find the further labels of the subjects, and the counters and years that only rise with the time."""
    echoes = dict.fromkeys(other_labels_of(timing.subjects, columns) if timing.subjects else (), "subject")
    for clock in clocks if timing.clock is not None else ():
        is_counter = len(clock.names) == 1 and clock.unit is not None
        if is_counter and not roles.may_name_a_duration(clock.names[0]) and _moves_with(clock, timing):
            echoes[clock.names[0]] = "time"
    return {name: role for name, role in echoes.items() if name not in timing.columns}


def _explain(timing: Timing, columns: Columns, choice: Choice, remarks: Remarks) -> None:
    """Say why the likeliest clock is not the time. If the user named it, that is a refusal."""
    clock = timing.clock
    assert clock is not None
    names, blank = " with ".join(map(quoted, clock.names)), np.isnan(clock.ticks)
    is_vague = clock.unit is not None and any(map(roles.may_name_a_duration, clock.names))
    if timing.repeats() > FLAWED * len(blank):
        within = (
            f" within a subject of {listed(map(quoted, timing.subjects.names))}" if timing.subjects else ""
        )
        fault = f"{names} repeats{within}, as in {repeated_rows(timing, columns.rows)}"
        advice = "if the rows are several series, give the columns that tell them apart to --subject"
        said = remarks.warnings if timing.subjects else remarks.notes
    elif blank.any():
        fault = f"{names} is blank or cannot be read in {row_numbers(columns.rows[blank])}"
        advice, said = "fill those in or delete those rows, if the table is a series", remarks.warnings
    else:
        fault, advice = f"{names} is uneven or starts over", "if it is the time, give it to --time"
        is_vague, said = is_vague and not runs_one_way(clock.ticks, timing.groups), remarks.notes
    if choice.time:
        raise InputError(f"--time: {fault}; {advice}")
    if not is_vague:
        said.append(f"{fault}, so it was not taken as the time; {advice}.")


def repeated_rows(timing: Timing, rows: Ints) -> str:
    """Name the first two of the file's `rows` that have the same subject and time."""
    assert timing.clock is not None
    ticks, groups = timing.clock.ticks, np.zeros_like(rows) if timing.groups is None else timing.groups
    order = np.lexsort([ticks, groups])
    ties = np.flatnonzero((np.diff(ticks[order]) == 0) & (np.diff(groups[order]) == 0))
    first = ties[order[ties + 1].argmin()]
    return f"rows {rows[order[first]]} and {rows[order[first + 1]]}"


def row_numbers(rows: Ints) -> str:
    """Name some of the file's rows, as in "rows 4, 9"."""
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {listed(map(str, rows.tolist()), 5)}"
