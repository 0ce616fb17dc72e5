"""What a user may say about a table instead of leaving it to the reader."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tactic.errors import InputError
from tactic.reading.numbers import rough_value
from tactic.tables.names import name_of


@dataclass(frozen=True)
class ReadOptions:
    """Holds the options of docs/tables.md. Whatever is empty or None is worked out from the table."""

    columns: Sequence[Hashable] = ()
    exclude: Sequence[Hashable] = ()
    header: int | Literal["none"] | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    missing_values: Sequence[str] = ()
    keep_values: Sequence[str] = ()
    transpose: bool | None = None
    missing: str = "auto"
    categorical: Sequence[Hashable] = ()
    ordinal: Sequence[Hashable] | Mapping[Hashable, Any] = ()
    """Names, each perhaps with its levels: `size=S<M<L`, or as a mapping."""
    environment: Hashable | None = None
    time: Sequence[Hashable] = ()
    """One column, several that give the time together, or `none`. The same goes for `subject`."""
    subject: Sequence[Hashable] = ()
    max_lag: int | Literal["none"] | None = None

    def __post_init__(self) -> None:
        if self.missing not in ("auto", "drop", "impute", "error"):
            raise InputError(f"missing must be one of auto, drop, impute, error, not {self.missing!r}")
        if not (self.header in (None, "none") or (type(self.header) is int and self.header >= 1)):
            raise InputError(f"--header takes a row number, counted from 1, or none; not {self.header!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal takes . or , and not {self.decimal!r}")
        if not isinstance(self.transpose, bool | None):
            raise InputError(f"transpose takes True or False, and not {self.transpose!r}")
        for mark in self.keep_values:
            if math.isnan(rough_value(mark)):
                raise InputError(f"--keep-values takes one number, such as -999, and not {mark!r}")
        if not (self.max_lag in (None, "none") or (type(self.max_lag) is int and self.max_lag >= 0)):
            raise InputError(f"--max-lag takes a whole number of steps, or none; not {self.max_lag!r}")
        if self.longest_lag and says_none(self.time):
            raise InputError("--time none says that the rows have no order, so --max-lag cannot go with it")

    @property
    def longest_lag(self) -> int | None:
        """The longest delay to look for, in steps, if the user has given one."""
        return 0 if self.max_lag == "none" else self.max_lag

    @property
    def serial(self) -> bool | None:
        """Whether the options say that the rows follow each other in time, or None if they do not say."""
        if says_none(self.time):
            return False
        return True if self.time or self.longest_lag else None

    def given(self) -> dict[str, Any]:
        """Return the options that are set, as plain data."""
        return {
            name: _plain(value)
            for name, value in vars(self).items()
            if name != "missing" and _plain(value) not in (None, [], {})
        }

    def refuse(self, source: str, *names: str) -> None:
        """Stop if any of the options `names` is set, since they do not apply to `source`."""
        for name in names:
            if getattr(self, name) is not None:
                raise InputError(f"--{name} does not apply to {source}")


def says_none(names: Sequence[Hashable]) -> bool:
    """Say whether an option that names columns was given the word `none`."""
    return [name_of(name).casefold() for name in names] == ["none"]


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name_of(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(name_of, value))
    return value if value is None or type(value) in (int, bool) else name_of(value)
