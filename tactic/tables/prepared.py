"""A table as the pair statistics and the search read it: standardised, and with its gaps filled."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import FEW_VALUES, can_centre, centred_within, level_contrasts
from tactic.tables.table import standardise
from tactic.tables.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Completion:
    """A completion is the table with one choice of values in its gaps."""

    values: Floats
    """The standardised (n, d) values. An unordered column holds its first contrast."""
    contrasts: dict[int, Floats]
    """All (n, levels - 1) contrasts of each unordered column, by its place."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """A prepared table holds its completions, and what is known of how its rows came about."""

    filled: Floats
    """The (completions, n, d) values, in any units."""
    missing: Bools
    """(n, d): the cells that were gaps."""
    unordered: Bools
    """(d,): the columns whose levels have no order."""
    groups: Ints | None = None
    """(n,): each row's environment or subject, numbered from 0 without gaps, if there are several."""
    acted_on: Bools | None = None
    """(n, d): the cells that were intervened on, if the targets are known."""
    timeline: Timeline | None = None
    """The rows' places in time, if they depend on the rows before them."""
    max_lag: int | None = None
    """The longest delay to allow, if the user has named one."""

    @classmethod
    def plain(cls, values: Floats, unordered: Bools | None = None) -> Self:
        """Prepare (n, d) `values` whose rows are complete, independent and from one environment."""
        nothing = np.zeros(values.shape, dtype=bool)
        return cls(values[None], nothing, nothing[0] if unordered is None else unordered)

    def select(self, columns: Ints) -> Self:
        """Return the table of these `columns`, in that order."""
        acted_on = None if self.acted_on is None else self.acted_on[:, columns]
        parts = self.filled[..., columns], self.missing[:, columns], self.unordered[columns]
        return type(self)(*parts, self.groups, acted_on, self.timeline, self.max_lag)

    @cached_property
    def completions(self) -> list[Completion]:
        """Return the standardised completions.

        Unless the groups are experiments with known targets, each one's mean is subtracted from the
        continuous columns.
        """
        completions = []
        for values in standardise(self.filled):
            contrasts = level_contrasts(values, self.unordered)
            for column, own in contrasts.items():
                values[:, column] = own[:, 0]
            if self.groups is not None and self.acted_on is None and can_centre(self.groups):
                is_continuous = ~self.unordered & [len(np.unique(column)) > FEW_VALUES for column in values.T]
                within = centred_within(values, self.groups)
                is_continuous &= within.std(axis=0) > 1e-4
                values[:, is_continuous] = standardise(within[:, is_continuous])
            completions.append(Completion(values, contrasts))
        return completions

    @cached_property
    def seen_together(self) -> Floats:
        """Return, as (d, d), the share of rows in which both columns were observed."""
        seen = 1.0 * ~self.missing
        return seen.T @ seen / len(seen)
