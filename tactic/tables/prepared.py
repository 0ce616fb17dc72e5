"""A table as the pair statistics and the search read it: standardised, and with its gaps filled."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import FEW_VALUES, centred_within, level_contrasts
from tactic.tables.table import standardise


@dataclass(frozen=True, eq=False)
class Completion:
    """One way of filling the gaps."""

    values: Floats
    """(n, d) standardised. An unordered column holds its first contrast."""
    contrasts: dict[int, Floats]


@dataclass(frozen=True, eq=False)
class Prepared:
    filled: Floats
    """(completions, n, d), in any units."""
    missing: Bools
    unordered: Bools
    groups: Ints | None = None
    """(n,): each row's environment, numbered from 0 without gaps, if there are several."""
    acted_on: Bools | None = None
    """(n, d), if the targets are known."""
    serial: bool = False
    """Whether the rows are in order of time, and depend on those before them."""

    @classmethod
    def plain(cls, values: Floats, unordered: Bools | None = None) -> Self:
        """Complete and independent rows from one environment."""
        nothing = np.zeros(values.shape, dtype=bool)
        return cls(values[None], nothing, nothing[0] if unordered is None else unordered)

    def select(self, columns: Ints) -> Self:
        acted_on = None if self.acted_on is None else self.acted_on[:, columns]
        parts = self.filled[..., columns], self.missing[:, columns], self.unordered[columns]
        return type(self)(*parts, self.groups, acted_on, self.serial)

    @cached_property
    def completions(self) -> list[Completion]:
        """Where environments have no known targets, each one's mean is taken from the continuous columns."""
        completions = []
        for values in standardise(self.filled):
            contrasts = level_contrasts(values, self.unordered)
            for column, own in contrasts.items():
                values[:, column] = own[:, 0]
            if self.groups is not None and self.acted_on is None and 3 * self.groups.max() < len(values):
                graded = ~self.unordered & [len(np.unique(column)) > FEW_VALUES for column in values.T]
                within = centred_within(values, self.groups)
                graded &= within.std(axis=0) > 1e-4
                values[:, graded] = standardise(within[:, graded])
            completions.append(Completion(values, contrasts))
        return completions

    @cached_property
    def seen_together(self) -> Floats:
        """(d, d): the share of rows that have both columns."""
        seen = 1.0 * ~self.missing
        return seen.T @ seen / len(seen)
