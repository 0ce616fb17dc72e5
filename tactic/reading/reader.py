"""Read any supported source as a Table."""

import os
from collections.abc import Collection, Hashable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tactic.arrays import Bools
from tactic.reading import checks, limits
from tactic.reading.cells import Grid, RawTable, Remarks
from tactic.reading.codes import without_codes
from tactic.reading.gaps import treat_gaps
from tactic.reading.options import ReadOptions
from tactic.reading.sources import shape
from tactic.reading.sources.formats import open_file
from tactic.reading.sources.layout import find_table
from tactic.reading.timing.columns import Columns
from tactic.reading.timing.finding import find_timing
from tactic.reading.timing.ordering import check_max_lag, in_order, with_timing
from tactic.reading.variables.categories import labelled
from tactic.reading.variables.choice import Choice, choose_variables
from tactic.reading.variables.environments import environments_of, suggest_environment
from tactic.reading.variables.indicators import indicator_groups
from tactic.tables.names import listed, printable, quoted
from tactic.tables.table import Table


class Reading(NamedTuple):
    """Holds a user's table, with all that is to be said about how it was read."""

    table: Table
    """Unlike the table that a method gets, this one may have constant and duplicate columns."""
    source: str
    left_out: tuple[str, ...]
    labels: Mapping[str, Hashable]
    """A DataFrame's own label for each name."""
    unlinked: Bools
    """(d, d): the pairs that get no edge, since they code one category or are never seen together."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def read_table(data: Any, options: ReadOptions | None = None, handles: Collection[str] = ()) -> Reading:
    """Read a path, a DataFrame or an array for a method that `handles` these features."""
    options, remarks = options or ReadOptions(), Remarks()
    source, raw = _named_columns(data, options, remarks)
    if options.transpose is None:
        shape.check_orientation(raw, remarks)
    limits.check_enough_rows(len(raw.rows), columns=len(raw.columns))
    table = _table_of(raw, options, "wide" in handles, remarks)
    rows, modelled = raw.rows, set(table.names)
    left_out = tuple(name for name in raw.columns if name not in modelled)
    raw.columns.clear()  # the cells' text is several times the size of their numbers
    pa.default_memory_pool().release_unused()
    limits.check_levels(table)
    checks.check_magnitudes(table, rows)
    if checks.ends_in_totals(table):
        remarks.warnings.append(f"Left out row {rows[-1]}: it holds the totals of the rows above.")
        table, rows = table.select_rows(np.arange(table.n - 1)), rows[:-1]
    if checks.begins_with_level_counts(table):
        remarks.warnings.append(f"Left out row {rows[0]}: it holds each column's number of levels.")
        table, rows = table.select_rows(np.arange(1, table.n)), rows[1:]
    table = in_order(without_codes(table, options.keep_values, remarks), rows, remarks)
    groups = indicator_groups(table)
    table, unlinked = treat_gaps(table, options.missing, remarks)
    check_max_lag(table)
    remarks.notes += checks.piled_up(table)
    for group in groups:
        unlinked[np.ix_(group, group)] = True
        remarks.notes.append(
            f"{listed(quoted(table.names[column]) for column in group)} code one category, so they get no "
            "edges among themselves. As one column of labels, they would be one node."
        )
    names = listed(map(quoted, table.names), 20)
    notes = (f"Read {table.n:,} rows and {table.d} columns from {source}: {names}.", *remarks.notes)
    warnings = (*remarks.warnings, *checks.doubts(table, serial="rows" not in handles))
    return Reading(table, source, left_out, raw.labels, unlinked, notes, warnings)


def _table_of(raw: RawTable, options: ReadOptions, wide: bool, remarks: Remarks) -> Table:
    choice, environments = Choice(raw, options), None
    timing = find_timing(Columns(raw, choice, options), choice, remarks)
    choice.withdraw(timing.columns)
    limits.check_columns(len(choice.selected), wide)
    if unused := [
        quoted(name) for name in raw.index_levels if name not in choice.no_nodes and name != "index"
    ]:
        remarks.notes.append(
            f"The index ({listed(unused)}) is not a column; reset_index() would make it one."
        )
    variables = choose_variables(raw, choice, options, remarks)
    levels = {name: variable.levels for name, variable in variables.items() if variable.levels}
    if choice.environment is None:
        suggest_environment(
            [name for name in choice.selected if name in levels or name not in variables], remarks
        )
    else:
        column = labelled(raw.columns[choice.environment], options.missing_values, raw.guessed_encoding)
        environments = environments_of(choice.environment, column, remarks)
    values = np.column_stack([variable.values for variable in variables.values()])
    table = Table(
        values, tuple(variables), tuple(one.kind for one in variables.values()), levels, environments
    )
    return with_timing(table, timing, raw.rows, options, remarks)


def _named_columns(data: Any, options: ReadOptions, remarks: Remarks) -> tuple[str, RawTable]:
    """Return what to call the source, and its columns."""
    source, is_file = f"the {type(data).__name__}", isinstance(data, str | os.PathLike)
    if is_file:
        source, data = printable(Path(data).name), open_file(Path(data).expanduser(), options, remarks)
    if isinstance(data, Grid):
        shape.refuse_matrix(data.columns, len(data.columns[0].array))
        return source, find_table(
            shape.transposed(data, remarks) if options.transpose else data, options, remarks
        )
    from tactic.reading.sources.frames import from_object

    options.refuse(source, "header", "delimiter", "sheet", *(() if is_file else ("encoding",)))
    raw = from_object(data, bool(options.transpose), remarks)
    shape.refuse_matrix(list(raw.columns.values()), len(raw.rows))
    return source, raw
