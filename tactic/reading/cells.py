"""A table on its way in: a grid of text cells, then named columns, and what the user is told of it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.names import tidy


@dataclass(frozen=True, eq=False)
class Cells:
    """A column of text, held by Arrow so that millions of cells are matched and converted quickly.

    It crosses to and from NumPy as buffers: Arrow's own conversions import pandas, which takes longer than
    reading most tables.
    """

    array: pa.LargeStringArray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        encoded = [text.strip().encode(errors="replace") for text in texts]
        offsets = pa.py_buffer(np.cumsum([0, *map(len, encoded)], dtype=np.int64))
        return cls(pa.LargeStringArray.from_buffers(len(texts), offsets, pa.py_buffer(b"".join(encoded))))

    def __len__(self) -> int:
        return len(self.array)

    def texts(self, rows: slice = slice(None)) -> list[str]:
        return self.array[rows].to_pylist()

    def take(self, rows: Ints) -> Self:
        buffer = pa.py_buffer(np.ascontiguousarray(rows, dtype=np.int64))
        return type(self)(self.array.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer])))

    def filled(self) -> Bools:
        return _numpy(pc.binary_length(self.array), pa.int64()) > 0

    def matches(self, pattern: str) -> Bools:
        return _numpy(pc.match_substring_regex(self.array, pattern), pa.uint8()).astype(bool)

    def replace(self, pattern: str, replacement: str) -> Self:
        return type(self)(pc.replace_substring_regex(self.array, pattern, replacement))

    def plain_numbers(self) -> Floats | None:
        """The values, if every cell is a number as a program would write it."""
        try:
            return _numpy(self.array, pa.float64())
        except pa.ArrowInvalid:
            return None

    def distinct(self) -> tuple[list[str], Ints]:
        """The different texts, and each cell's place among them."""
        encoded = pc.dictionary_encode(self.array)
        return encoded.dictionary.to_pylist(), _numpy(encoded.indices, pa.int64())


def _numpy(array: pa.Array, kind: pa.DataType) -> np.ndarray:
    return np.array(np.from_dlpack(array.cast(kind)))


@dataclass(frozen=True, eq=False)
class Grid:
    """Every cell of a text file or sheet, titles and notes included. The columns are equally long."""

    columns: list[Cells]
    delimiter: str | None = None
    fields: Ints | None = None
    """How many fields each row of a text file had before it was padded."""

    def rows(self, start: int = 0, stop: int | None = None) -> list[list[str]]:
        columns = (cells.texts(slice(start, stop)) for cells in self.columns)
        return [list(row) for row in zip(*columns, strict=True)]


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
    labels: dict[Hashable, str] = field(default_factory=dict)
    """A DataFrame's own column labels, each with the name that it became."""


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    """How the table was understood."""
    warnings: list[str] = field(default_factory=list)
    """What was left out, and what may make the graph wrong."""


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
