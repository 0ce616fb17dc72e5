"""A lag, which counts steps, as a delay in the table's own units of time."""

from dataclasses import dataclass
from typing import Self

from tactic.tables.table import Table


@dataclass(frozen=True)
class TimeUnits:
    """The length of a step, and the singular of its unit. Rows that are only counted have the defaults."""

    step: float = 1.0
    unit: str = "step"

    @classmethod
    def of(cls, table: Table) -> Self:
        """Take the units of the table's time, if it has any."""
        return cls(float(table.time.step), table.time.unit) if table.time and table.time.unit else cls()

    @property
    def are_steps(self) -> bool:
        """Whether a delay says no more than its lag."""
        return self == TimeUnits()

    @property
    def plural(self) -> str:
        """The unit's plural, such as "days"."""
        return f"{self.unit}s"

    def amount(self, lag: int) -> float:
        """Give the length of `lag` steps, without the noise of rounding."""
        return float(f"{lag * self.step:.12g}")

    def number(self, lag: int) -> str:
        """Spell the length of `lag` steps without its unit."""
        return f"{self.amount(lag):g}"

    def words(self, lag: int) -> str:
        """Spell the length of `lag` steps, as in "1 day" or "45 minutes"."""
        return f"{self.number(lag)} {self.unit if self.amount(lag) == 1 else self.plural}"
