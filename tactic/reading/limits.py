"""The sizes of table that TACTIC accepts."""

from tactic.errors import InputError
from tactic.tables.names import counted

MIN_ROWS = 10
MOST = {"rows": 5_000_000, "cells": 250_000_000, "bytes": 2_000_000_000}
MOST_COLUMNS, MOST_IF_WIDE = 300, 2000
HEAD_ROWS = 300
"""The delimiter and the header are worked out from this many rows."""


def check_size(**counts: int) -> None:
    """Refuse a count of `rows`, `cells` or `bytes` that is beyond its limit."""
    for what, count in counts.items():
        advice = "save a random sample of the rows (100,000 are plenty) and use that"
        if count > MOST[what]:
            raise InputError(f"the table has {count:,} {what} and the limit is {MOST[what]:,}; {advice}")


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
