"""The sizes of table that TACTIC accepts."""

from tactic.errors import InputError
from tactic.tables.names import counted
from tactic.tables.table import Table

MIN_ROWS = 10
MOST = {"rows": 5_000_000, "cells": 150_000_000, "bytes": 1_500_000_000}
"""A table at any of these limits runs within 16 GB of memory."""
MOST_IMPUTED = 50_000_000
"""Filling in gaps takes three times the memory that a cell otherwise does."""
MOST_COLUMNS, MOST_IF_WIDE = 300, 2000
HEAD_ROWS = 300
"""The delimiter and the header are worked out from this many rows."""
_FEWER_ROWS = "use fewer rows (100,000 are plenty): a random sample, or a stretch of a series"


def check_size(**counts: int) -> None:
    """Refuse a count of `rows`, `cells` or `bytes` that is beyond its limit."""
    for what, count in counts.items():
        if count > MOST[what]:
            raise InputError(f"the table has {count:,} {what} and the limit is {MOST[what]:,}; {_FEWER_ROWS}")


def check_levels(table: Table) -> None:
    """Refuse too many cells, where a category counts once for each level, as it does in a method's memory."""
    widths = [
        len(table.levels.get(name, ())) if is_category else 1
        for name, is_category in zip(table.names, table.unordered, strict=True)
    ]
    if (cells := table.n * sum(widths)) > MOST["cells"]:
        raise InputError(
            f"with a column for each level of its categories, the table has {cells:,} cells, and the limit "
            f"is {MOST['cells']:,}; {_FEWER_ROWS}"
        )


def check_columns(columns: int, wide: bool) -> None:
    """Refuse too many columns. `wide` says whether the method handles wide tables."""
    if columns > (limit := MOST_IF_WIDE if wide else MOST_COLUMNS):
        other = "" if wide else f" for this method ({MOST_IF_WIDE:,} for the default)"
        raise InputError(
            f"the table has {columns:,} columns and the limit is {limit:,}{other}; choose some with "
            "--columns or --exclude, or turn the table with --transpose if its rows are the variables"
        )


def check_enough_rows(rows: int, kind: str = "row", columns: int = 0) -> None:
    """Refuse too few rows, which the message calls by their `kind`."""
    if rows < MIN_ROWS:
        hint = "; if its rows are the variables, turn it with --transpose" if columns >= MIN_ROWS else ""
        raise InputError(f"the table has {counted(rows, kind)}, and a graph takes at least {MIN_ROWS}{hint}")
