"""A column of text cells, held by Arrow so that millions of them are matched and converted quickly.

Arrow's own conversions to and from Python and NumPy import pandas, which takes longer than reading most
tables. This class goes through buffers instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tactic.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Cells:
    array: pa.LargeStringArray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        joined = "".join(texts)
        sizes = map(len, texts if joined.isascii() else (text.encode(errors="replace") for text in texts))
        offsets = np.zeros(len(texts) + 1, dtype=np.int64)
        np.cumsum(np.fromiter(sizes, np.int64, len(texts)), out=offsets[1:])
        content = pa.py_buffer(joined.encode(errors="replace"))
        return cls.joined([pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(offsets), content)])

    @classmethod
    def joined(cls, arrays: Sequence[pa.LargeStringArray]) -> Self:
        """The `arrays` end to end, without spaces around any cell."""
        return cls(pc.utf8_trim_whitespace(pa.concat_arrays(arrays)))

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, row: int) -> str:
        return self.array[int(row)].as_py()

    def texts(self, start: int = 0, stop: int | None = None) -> list[str]:
        return self.array[start:stop].to_pylist()

    def take(self, rows: Ints) -> Self:
        if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
            return type(self)(self.array[int(rows[0]) : int(rows[-1]) + 1])
        buffer = pa.py_buffer(np.ascontiguousarray(rows, dtype=np.int64))
        return type(self)(self.array.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer])))

    def where(self, chosen: Bools) -> Self:
        return self.take(np.flatnonzero(chosen))

    def filled(self) -> Bools:
        return _numpy(pc.binary_length(self.array), pa.int64()) > 0

    def matches(self, pattern: str) -> Bools:
        return _numpy(pc.match_substring_regex(self.array, pattern), pa.uint8()).astype(bool)

    def replace(self, pattern: str, replacement: str) -> Self:
        return type(self)(pc.replace_substring_regex(self.array, pattern, replacement))

    def replace_text(self, text: str, replacement: str) -> Self:
        return type(self)(pc.replace_substring(self.array, text, replacement))

    def plain_numbers(self) -> Floats | None:
        """The values, if every cell is a number as a program would write it."""
        try:
            # A failing cast is slow to fail, so a few cells are tried first.
            self.array[:20].cast(pa.float64())
            return _numpy(self.array, pa.float64())
        except pa.ArrowInvalid:
            return None

    def distinct(self) -> tuple[list[str], Ints]:
        """The different texts, and each cell's place among them."""
        encoded = pc.dictionary_encode(self.array)
        return encoded.dictionary.to_pylist(), _numpy(encoded.indices, pa.int64())


def _numpy(array: pa.Array, kind: pa.DataType) -> np.ndarray:
    return np.array(np.from_dlpack(array.cast(kind)))
