"""The columns that could say which patient, firm or run each row measures. No label leaves this module."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.reading.timing.clocks import Clock
from tactic.reading.timing.columns import Columns
from tactic.reading.variables import roles
from tactic.reading.variables.categories import MOST_LEVELS
from tactic.tables.contrasts import level_codes

_REPEATED = 0.8
"""An identifier is repeated if it has at most this many different values for each row."""
_LARGEST_SHARE = 0.1
"""A label with many levels is a category after all if one level has more than this share of the rows."""
_FEWEST_TIMES = 4
"""A label of few levels is a subject only if each level is seen at about this many times."""


@dataclass(frozen=True, eq=False)
class Subjects:
    """Subjects are the units that a table measures several times."""

    names: tuple[str, ...]
    """The columns that they were read from."""
    of_row: Ints
    """(n,): each row's subject, numbered from 0 without gaps."""
    blank: Bools
    """(n,): the rows without a label, each of which is a subject of its own."""
    people: bool = False
    keeps_role: bool = False
    """Whether the column stays a node or the environment, and only tells the runs apart."""

    @property
    def count(self) -> int:
        """The number of subjects."""
        return int(self.of_row.max()) + 1


def read_subjects(columns: Columns, names: Sequence[str], keeps_role: bool = False) -> Subjects:
    """Make a subject of each combination of labels in the columns `names`."""
    n, people = len(columns.rows), False
    of_row, blank = np.zeros(n, dtype=int), np.zeros(n, dtype=bool)
    for name in names:
        column = columns.labels(name)
        of_row = level_codes(of_row * n + np.nan_to_num(column.codes).astype(int))
        blank |= np.isnan(column.codes)
        people |= roles.identifies_people(name, column.labels)
    of_row = level_codes(np.where(blank, n + np.arange(n), of_row))
    return Subjects(tuple(names), of_row, blank, people, keeps_role)


def likely_subjects(columns: Columns) -> list[Subjects]:
    """List the repeated identifiers and the labels with many levels: people first, and then the finest."""
    found = [read_subjects(columns, [name]) for name in columns.free if _may_be_subject(columns, name)]
    found = [
        one for one in found if 1 < one.count <= _REPEATED * len(columns.rows) and one.blank.mean() < 0.2
    ]
    return sorted(found, key=lambda one: (not one.people, -one.count))


def _may_be_subject(columns: Columns, name: str) -> bool:
    n = len(columns.rows)
    is_outer_level = name in columns.index[:-1] and not columns.holds_dates(name)
    is_named = is_outer_level or roles.may_identify(name)
    if roles.time_unit(name) is not None:
        return False
    if not is_named and (roles.names_a_cause(name) or not columns.holds_words(name)):
        return False
    distinct = columns.count_distinct(name)
    if distinct > _REPEATED * n or (not is_named and distinct <= MOST_LEVELS):
        return False
    values = columns.numbers(name)
    if values is not None and (np.nan_to_num(values) % 1).any():
        return False
    column = columns.labels(name)
    if is_outer_level or roles.identifies(name, column.labels):
        return True
    is_even = column.counts().max(initial=0) <= _LARGEST_SHARE * n
    return values is None and MOST_LEVELS < len(column.labels) <= n / 2 and bool(is_even)


def subjects_of_panel(columns: Columns, clock: Clock) -> Iterator[Subjects]:
    """Yield the columns whose levels could each be one series on this clock, as countries are over years."""
    n, times = len(clock.ticks), len(np.unique(clock.ticks))
    for name in columns.usable if times >= _FEWEST_TIMES else ():
        is_label = columns.holds_words(name)
        if (
            name in clock.names
            or roles.time_unit(name) is not None
            or not (is_label or columns.looks_whole(name))
        ):
            continue
        levels = columns.count_distinct(name)
        # A measurement with many values tells apart the rows of one date, but leaves the grid mostly empty.
        is_grid = levels * times <= (4 if is_label else 1.5) * n
        if is_grid and 1 < levels <= n / _FEWEST_TIMES:
            is_unit = is_label or roles.names_a_unit(name) or levels > MOST_LEVELS
            keeps_role = name not in columns.free or roles.names_a_cause(name) or not is_unit
            yield read_subjects(columns, [name], keeps_role)


def other_labels_of(subjects: Subjects, columns: Columns) -> Iterator[str]:
    """Yield the columns of text that label the same subjects again, as a country's code does."""
    for name in columns.free if subjects.count > 2 and not subjects.keeps_role else ():
        if columns.holds_words(name) and columns.count_distinct(name) == subjects.count:
            both = read_subjects(columns, [*subjects.names, name])
            if both.count == subjects.count and not roles.names_a_cause(name):
                yield name
