"""Which rows of a series lie how many steps before which. No lag crosses from one run to the next."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.table import Table, standardise

LONGEST_DELAY, ROWS_PER_LAG = 30, 4
STRETCHES = 10
"""A long series is sampled in this many stretches."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """A timeline places rows in runs, such as one subject's, within which they are in order of time."""

    steps: Floats
    """(n,): each row's time, in steps."""
    runs: Ints
    """(n,): each row's run, numbered from 0 in the order of the rows."""

    @classmethod
    def of(cls, table: Table) -> Self:
        """Give each subject a run. Without times, each row is one step after the row above it."""
        subjects = np.zeros(table.n, dtype=int) if table.subjects is None else table.subjects
        runs = np.cumsum(np.diff(subjects, prepend=subjects[0]) != 0)
        places = np.arange(table.n) - np.searchsorted(runs, runs)
        return cls(1.0 * places if table.time is None else table.time.of_row, runs)

    @classmethod
    def regular(cls, n: int) -> Self:
        """Return one run of `n` rows, one step apart."""
        return cls(np.arange(float(n)), np.zeros(n, dtype=int))

    @cached_property
    def starts(self) -> Ints:
        """For each row, the first row of its run."""
        return np.searchsorted(self.runs, self.runs)

    @cached_property
    def elapsed(self) -> Floats:
        """For each row, the steps since its run began."""
        return self.steps - self.steps[self.starts]

    @cached_property
    def run_length(self) -> float:
        """The number of rows in the run of a typical row."""
        return float(np.median(np.bincount(self.runs)[self.runs]))

    @cached_property
    def horizon(self) -> int:
        """The longest delay that is looked for, unless the user names one."""
        return int(np.clip(self.run_length // ROWS_PER_LAG, 1, LONGEST_DELAY))

    def select(self, rows: Ints) -> Self:
        """Return the timeline of these rising `rows`. A new run starts wherever rows were skipped."""
        breaks = (np.diff(self.runs[rows]) != 0) | (np.diff(rows) > 1)
        return type(self)(self.steps[rows], np.append(0, np.cumsum(breaks)))

    def before(self, lag: int) -> Ints:
        """Return, for each row, the latest row of its run that lies about `lag` or more steps before it.

        So a value stands until the next is taken, across missing dates and uneven steps. A row that has no
        such past gets the first row of its run.
        """
        earlier = np.searchsorted(self._clock, self._clock - lag + 0.5) - 1
        return np.maximum(earlier, self.starts)

    def has_past(self, lag: int) -> Bools:
        """Mark the rows whose run began about `lag` or more steps before them."""
        return self.elapsed > lag - 0.5

    def lagged(self, values: Floats, lag: int) -> Floats:
        """Return the centred (n, ...) `values` as they stood `lag` steps earlier, and 0 where none did."""
        past = values[self.before(lag)]
        past[~self.has_past(lag)] = 0
        return past

    def innovations(self, values: Floats) -> Floats:
        """Return the standardised rest of the (n, d) `values`, after regressing each on its last two."""
        z = standardise(values)
        past = np.stack([z[self.before(lag)] for lag in (1, 2)], axis=-1)
        gram = np.einsum("nda,ndb->dab", past, past) + 1e-3 * np.eye(2)[None]
        weights = np.linalg.solve(gram, np.einsum("nda,nd->da", past, z)[..., None])[..., 0]
        return standardise(z - np.einsum("nda,da->nd", past, weights))

    @cached_property
    def _clock(self) -> Floats:
        """One rising time for all the runs, laid end to end."""
        return self.elapsed + self.runs * (self.elapsed.max() + 1)


def stretches(n: int, count: int) -> Ints:
    """Choose at most `count` of `n` rows, in unbroken stretches that are spread over all of them."""
    if n <= count:
        return np.arange(n)
    length = count // STRETCHES
    firsts = np.linspace(0, n - length, STRETCHES).astype(int)
    return (firsts[:, None] + np.arange(length)[None]).ravel()
