"""A table on its way in: first a grid of cells, then named columns."""

from dataclasses import dataclass
from typing import Literal

from tactic.arrays import Floats, Ints
from tactic.reading.cells import Cells
from tactic.reading.remarks import Remarks
from tactic.tables.names import tidy

HEAD_ROWS = 300
"""The delimiter and the header are worked out from this many rows."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Every cell of a text file or sheet, titles and notes included. The columns are equally long."""

    columns: list[Cells]
    delimiter: str | None = None
    fields: Ints | None = None
    """How many fields each row of a text file had before it was padded."""

    def __len__(self) -> int:
        return len(self.columns[0])

    def rows(self, start: int, stop: int) -> list[list[str]]:
        return [list(row) for row in zip(*(cells.texts(start, stop) for cells in self.columns), strict=True)]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    content: Cells | Floats
    """Text yet to be understood, or numbers with NaN for a missing cell."""
    kind: Literal["plain", "unnamed", "date", "category"] = "plain"
    """`unnamed` has a blank in a header that names others. The last two are a DataFrame's own types."""


@dataclass(frozen=True, eq=False)
class RawTable:
    columns: list[Column]
    rows: Ints
    """Each row's number in the user's file, from 1, for messages."""
    delimiter: str | None = None


def distinct_names(names: list[str], remarks: Remarks) -> list[str]:
    """`names`, with x0, x1, ... for blanks and a number after each repeat."""
    given = set(map(tidy, names))
    taken: set[str] = set()
    result = []
    for place, name in enumerate(names):
        base = name if tidy(name) else f"x{place}"
        chosen, copy = base, 1
        while tidy(chosen) in taken or (chosen != name and tidy(chosen) in given):
            copy += 1
            chosen = f"{base} ({copy})"
        if chosen != name and base == name:
            remarks.warnings.append(f"Column {place + 1} repeats the name '{name}' and is called '{chosen}'.")
        taken.add(tidy(chosen))
        result.append(chosen)
    return result
