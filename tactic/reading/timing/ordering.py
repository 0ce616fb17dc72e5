"""Give a table its time and subjects, put its rows in their order, and tell the user."""

from dataclasses import replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading.cells import Remarks
from tactic.reading.options import ReadOptions
from tactic.reading.timing.clocks import in_steps
from tactic.reading.timing.finding import Timing, repeated_rows, row_numbers
from tactic.reading.timing.subjects import Subjects
from tactic.tables.contrasts import level_codes
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table, Time

ROWS_PER_LAG = 3
"""The longest run must have this many rows for each step of `max_lag`."""


def with_timing(table: Table, timing: Timing, rows: Ints, options: ReadOptions, remarks: Remarks) -> Table:
    """Add the time and the subjects to a table whose `rows` are still in the order of the file."""
    time = None if timing.clock is None else in_steps(timing.clock, timing.groups)
    if timing.subjects is not None:
        _describe_subjects(timing.subjects, rows, remarks)
    if time is not None:
        _describe_time(timing, time, rows, options, remarks)
    elif options.longest_lag:
        remarks.notes.append("No column is the time, so each row is one step after the row above it.")
    for name, role in timing.echoes.items():
        remarks.notes.append(f"{quoted(name)} is no node, since it gives the {role} again; see --columns.")
    return replace(
        table, time=time, subjects=timing.groups, serial=options.serial, max_lag=options.longest_lag
    )


def in_order(table: Table, rows: Ints, remarks: Remarks) -> Table:
    """Sort the rows by subject and time. Without times, each subject's rows keep the order of the file.

    Neither the subjects' labels nor the order of the file decides which subject, or which of two rows of one
    time, comes first. Their values do.
    """
    if table.time is None and table.subjects is None:
        return table
    if table.time is not None and (blank := np.isnan(table.time.of_row)).any():
        remarks.warnings.append(
            f"Left out {row_numbers(rows[blank])}, whose time is blank or cannot be read. --time none would "
            "keep all rows."
        )
        table = table.select_rows(~blank)
    sizes = _row_sizes(table)
    keys: list[Floats | Ints] = []
    if table.time is not None:
        keys += [_scrambled(sizes), table.time.of_row]
    if table.subjects is not None:
        subjects = level_codes(table.subjects)
        totals = np.bincount(subjects, sizes if table.time is None else sizes + np.sqrt(table.time.of_row))
        places = np.argsort(np.argsort(_scrambled(totals.astype(float)), kind="stable"))
        table = replace(table, subjects=places[subjects])
        keys.append(places[subjects])
    return table.select_rows(np.lexsort(keys))


def check_max_lag(table: Table) -> None:
    """Refuse a `max_lag` that the rows are too few for."""
    longest = table.n if table.subjects is None else int(np.bincount(table.subjects).max())
    if table.max_lag and table.max_lag > (most := max(longest // ROWS_PER_LAG, 1)):
        run = "the table" if table.subjects is None else "the longest subject"
        raise InputError(
            f"--max-lag {table.max_lag} is too long, since {run} has {counted(longest, 'row')}; give at most "
            f"{most}, or leave the option out"
        )


def _row_sizes(table: Table) -> Floats:
    """Give each row a number that depends on its values, but not on units, labels or the order of columns."""
    sizes = np.zeros(table.n)
    for column, is_unordered in zip(table.values.T, table.unordered, strict=True):
        seen = ~np.isnan(column)
        if is_unordered:
            codes = column[seen].astype(int)
            sizes[seen] += np.sqrt(np.bincount(codes) / table.n)[codes]
        elif seen.any() and np.ptp(column[seen]):
            sizes[seen] += np.sqrt(1 + np.square((column[seen] - column[seen].mean()) / column[seen].std()))
    return sizes


def _scrambled(sizes: Floats) -> Floats:
    """Keep only middle digits, since sorting by size itself would put a trend into the rows."""
    return np.round(997 * sizes % 1, 6)


def _describe_subjects(subjects: Subjects, rows: Ints, remarks: Remarks) -> None:
    names, sizes = " with ".join(map(quoted, subjects.names)), np.bincount(subjects.of_row)
    each = f"{sizes.min():,} to {sizes.max():,} rows" if np.ptp(sizes) else counted(int(sizes[0]), "row")
    if subjects.keeps_role:
        remarks.notes.append(
            f"Each value of {names} is read as a series of its own: {len(sizes):,} of {each}. To overrule "
            "that, give --subject another column or none."
        )
    else:
        remarks.notes.append(
            f"{names} is the subject, and no node: {len(sizes):,} subjects of {each}. To overrule that, give "
            "--subject another column or none, or give this one to --categorical."
        )
    if subjects.blank.any():
        remarks.warnings.append(
            f"{names} is blank in {row_numbers(rows[subjects.blank])}. Each such row is a subject of its own."
        )
    if (single := int((sizes == 1).sum())) > len(rows) / 2:
        remarks.warnings.append(
            f"{single:,} of the {len(sizes):,} subjects have one row, which shows no change within a subject."
        )


def _describe_time(timing: Timing, time: Time, rows: Ints, options: ReadOptions, remarks: Remarks) -> None:
    assert timing.clock is not None
    names = " with ".join(map(quoted, timing.clock.names))
    read = f" Its dates are read {timing.clock.remark}." if timing.clock.remark else ""
    step = f"{time.step:g} {time.unit}{'' if time.step == 1 else 's'}"
    spacing = "" if time.unit == "step" else f" A step is {step}."
    remarks.notes.append(
        f"{names} is the time, and no node; the rows were put in its order.{read}{spacing} To overrule that, "
        "give --time another column or none."
    )
    if repeats := timing.repeats():
        # Independent cases that merely have a date will often share one.
        matters = options.serial or timing.subjects or timing.is_even()
        within = (
            f" within a subject of {listed(map(quoted, timing.subjects.names))}" if timing.subjects else ""
        )
        (remarks.warnings if matters else remarks.notes).append(
            f"{names} repeats{within} {counted(repeats, 'time')}, as in {repeated_rows(timing, rows)}. Such "
            "rows are kept, and neither counts as the other's past."
        )
