"""The sizes of table that TACTIC accepts."""

from tactic.errors import InputError
from tactic.tables.names import counted

MIN_ROWS = 10
MAX_ROWS = 5_000_000
MAX_COLUMNS = 300
MAX_CELLS = 250_000_000
MAX_BYTES = 2_000_000_000
HEAD_ROWS = 300
"""The delimiter and the header are worked out from this many rows."""

_SAMPLE = "save a random sample of the rows (100,000 are plenty) and use that"


def check_bytes(size: int, source: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{source} holds {size / 1e9:.1f} GB and the limit is {MAX_BYTES / 1e9:g} GB; {_SAMPLE}"
        )


def check_rows(rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"the table has {rows:,} rows and the limit is {MAX_ROWS:,}; {_SAMPLE}")
    if rows * columns > MAX_CELLS:
        raise InputError(f"the table has {rows * columns:,} cells and the limit is {MAX_CELLS:,}; {_SAMPLE}")


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"the table has {columns:,} columns and the limit is {MAX_COLUMNS}; choose some with --columns "
            "or --exclude, or transpose the table if its rows are the variables"
        )


def check_enough_rows(rows: int, kind: str = "row", columns: int = 0) -> None:
    if rows < MIN_ROWS:
        hint = "; if its rows are the variables, transpose it" if columns >= MIN_ROWS else ""
        raise InputError(
            f"the table has {counted(rows, kind)}, and finding a graph takes at least {MIN_ROWS}{hint}"
        )
