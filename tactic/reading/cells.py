"""A table on its way in: a grid of text cells, then named columns, and what the user is told of it."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.names import tidy


@dataclass(frozen=True, eq=False)
class Cells:
    """Holds a column of text in Arrow. It meets NumPy through buffers, which spares importing pandas."""

    array: pa.LargeStringArray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Make a column of `texts`, without the spaces around each."""
        encoded = [text.strip().encode(errors="replace") for text in texts]
        offsets = pa.py_buffer(np.cumsum([0, *map(len, encoded)], dtype=np.int64))
        return cls(pa.LargeStringArray.from_buffers(len(texts), offsets, pa.py_buffer(b"".join(encoded))))

    def take(self, rows: Ints) -> Self:
        """Return the cells of `rows`, in that order."""
        if len(rows) and (np.diff(rows) == 1).all():
            return type(self)(self.array[rows[0] : rows[-1] + 1])  # a slice copies nothing
        buffer = pa.py_buffer(np.ascontiguousarray(rows, dtype=np.int64))
        return type(self)(self.array.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer])))

    def sample(self) -> list[str]:
        """Return about fifty of the cells, evenly spread."""
        return self.take(np.arange(0, len(self.array), 1 + len(self.array) // 64)).array.to_pylist()

    def filled(self) -> Bools:
        """Mark the cells that are not blank."""
        return np.from_dlpack(pc.binary_length(self.array)) > 0

    def matches(self, pattern: str) -> Bools:
        """Mark the cells in which the regular expression `pattern` is found."""
        return np.from_dlpack(pc.match_substring_regex(self.array, pattern).cast(pa.uint8())) > 0

    def replace(self, pattern: str, replacement: str) -> Self:
        """Replace each match of the regular expression `pattern` in every cell."""
        return type(self)(pc.replace_substring_regex(self.array, pattern, replacement))


class Labelled(NamedTuple):
    """Holds a column of labels as their numbers."""

    labels: list[str]
    codes: Floats
    """Each cell's place among the labels, or NaN."""
    ordered: bool = False

    def counts(self) -> Ints:
        """Count the cells of each label."""
        return np.bincount(self.codes[~np.isnan(self.codes)].astype(int), minlength=len(self.labels))

    def keeping(self, labels: list[str], renamed: Mapping[str, str] | None = None) -> "Labelled":
        """Put the cells under `labels`. One whose label is not among them, once `renamed`, is missing."""
        places, renamed = {label: place for place, label in enumerate(labels)}, renamed or {}
        moves = np.array([places.get(renamed.get(label, label), np.nan) for label in self.labels] + [np.nan])
        return Labelled(labels, moves[np.nan_to_num(self.codes, nan=-1).astype(int)], self.ordered)


class Grid(NamedTuple):
    """Holds every cell of a text file or sheet, titles and notes included, in equally long columns."""

    columns: list[Cells]
    delimiter: str | None = None
    fields: Ints | None = None
    """How many fields each row of a text file had before it was padded."""
    guessed_encoding: bool = False

    def rows(self, start: int = 0, stop: int | None = None) -> list[tuple[str, ...]]:
        """Return the cells of the rows from `start` up to `stop`."""
        return list(zip(*(cells.array[start:stop].to_pylist() for cells in self.columns), strict=True))


class RawTable(NamedTuple):
    """Holds a table's named columns before their cells are understood."""

    columns: dict[str, Cells | Floats | Labelled]
    """Text yet to be understood, numbers with NaN for a missing cell, or a pandas categorical."""
    rows: Ints
    """Each row's number in the user's file, from 1, for messages."""
    delimiter: str | None = None
    unnamed: Sequence[str] = ()
    """The columns with a blank in a header that names others."""
    labels: Mapping[str, Hashable] = {}
    """A DataFrame's own label for each name."""
    guessed_encoding: bool = False
    """Whether letters beyond ASCII may be wrong, so that labels that look alike need not be the same."""
    row_labels: Sequence[str] = ()
    """The first labels of a DataFrame's index, if they are text."""
    row_heading: str = ""
    index_levels: Mapping[str, Cells | Floats | Labelled] = {}
    """The levels of a DataFrame's index. They can be the time or the subject, but never nodes."""


@dataclass
class Remarks:
    """Collects `notes` on how the table was understood, and `warnings` on what may make the graph wrong."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def distinct_names(names: list[str], remarks: Remarks) -> list[str]:
    """Return `names`, with x0, x1, ... for blanks and a number after each repeat."""
    result, taken, seen = list(names), set(map(tidy, names)), {""}
    for place, name in enumerate(map(tidy, names)):
        if name in seen:
            base = name or f"x{place}"
            choices = (f"{base} ({copy})" if copy > 1 else base for copy in itertools.count(1))
            result[place] = chosen = next(choice for choice in choices if choice not in taken)
            taken.add(chosen)
            if name:
                remarks.warnings.append(f"Column {place + 1} repeats the name '{name}', so it is '{chosen}'.")
        seen.add(name)
    return result
