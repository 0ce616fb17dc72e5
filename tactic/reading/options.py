"""What a user may say about a table instead of leaving it to the reader."""

import codecs
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from tactic.errors import InputError

MISSING_POLICIES = ("auto", "drop", "impute", "error")
DELIMITER_NAMES = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is empty or None is worked out from the table. docs/tables.md describes each option."""

    columns: Sequence[Hashable] = ()
    exclude: Sequence[Hashable] = ()
    header: int | Literal["none"] | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    missing_values: Sequence[str] = ()
    missing: str = "auto"

    def __post_init__(self) -> None:
        if self.missing not in MISSING_POLICIES:
            raise InputError(f"missing must be one of {', '.join(MISSING_POLICIES)}, not {self.missing!r}")
        if not (self.header in (None, "none") or (type(self.header) is int and self.header >= 1)):
            raise InputError(f"--header takes a row number, counted from 1, or none; not {self.header!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal takes . or , and not {self.decimal!r}")
        mark = self.delimiter_character
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(
                f"--delimiter takes one character or one of {', '.join(DELIMITER_NAMES)}; not {mark!r}"
            )
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except (LookupError, ValueError):
                raise InputError(f"unknown encoding {self.encoding!r}; try utf-8 or cp1252") from None

    @property
    def delimiter_character(self) -> str | None:
        if self.delimiter is None:
            return None
        return (DELIMITER_NAMES | {"\\t": "\t"}).get(self.delimiter, self.delimiter)
