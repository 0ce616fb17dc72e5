"""What ties rows together beside their columns: each subject's own level, and shared trends and seasons."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import chdtri

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.table import Table, standardise
from tactic.tables.timeline import Timeline
from tactic.tables.trends import time_basis, trend_basis

FEWEST_SUBJECTS = 6
"""With fewer subjects than this, short blocks of rows are the independent units in their place."""
_FALSE_TERM = 0.01
"""The chance that a term of time is kept, although no column follows it."""
_ROWS_PER_VISIT, _MOST_VISITS = 5, 60
"""Each time gets a level of its own if it has so many rows on average, and there are at most so many."""


@dataclass(frozen=True, eq=False)
class Background:
    """The background of a regression is held fixed in it, and says which rows are independent units."""

    groups: Ints
    """(n,), rising: the rows of a group share a level. Without subjects, all rows are one group."""
    terms: Floats
    """(n, k): the trend, the seasons, and anything else that is always held fixed."""
    units: Ints
    """(n,), rising: the subject or the block of rows within which errors may depend on each other."""

    @classmethod
    def of(cls, table: Table, series: bool = False) -> Self | None:
        """Find the table's background, or return None if its rows are no `series` and have no subjects."""
        if not series and table.subjects is None:
            return None
        timeline = Timeline.of(table)
        timed = series or (table.time is not None and table.time.unit != "")
        terms = _time_terms(table, timeline) if timed else np.empty((table.n, 0))
        blocks = np.arange(table.n) // round(table.n ** (1 / 3))
        return cls(
            timeline.runs, terms, timeline.runs if timeline.runs[-1] + 1 >= FEWEST_SUBJECTS else blocks
        )

    def select_rows(self, rows: Ints | Bools) -> Self:
        """Return the background of these `rows`, which keep their order."""
        return type(self)(self.groups[rows], self.terms[rows], self.units[rows])

    def halved(self) -> Self:
        """Give the earlier and the later half of each group a level and terms of its own."""
        first = np.searchsorted(self.groups, self.groups)
        later = 2 * (np.arange(len(first)) - first) >= self._sizes
        terms = np.hstack([self.terms * later[:, None], self.terms * ~later[:, None]])
        return replace(self, groups=2 * self.groups + later, terms=terms)

    def remove(self, values: Floats) -> Floats:
        """Return what the background leaves of the (n, k) `values`."""
        centred = _centred(values, self.groups)
        return centred - self._basis @ (self._basis.T @ centred) if self._basis.size else centred

    @property
    def leverage(self) -> Floats:
        """(n,): the share of each row's own value that the background takes up."""
        return 1 / self._sizes + (self._basis * self._basis).sum(axis=1)

    @property
    def rank(self) -> int:
        """The degrees of freedom that the background takes."""
        return len(_starts(self.groups)) + self._basis.shape[1]

    def unit_sums(self, values: Floats) -> Floats:
        """Sum the (n, ...) `values` within each unit that has rows."""
        return np.add.reduceat(values, _starts(self.units), axis=0)

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self.groups)[self.groups]

    @cached_property
    def _basis(self) -> Floats:
        return orthonormal(_centred(self.terms, self.groups))


def orthonormal(terms: Floats) -> Floats:
    """Return an orthonormal basis of the span of the standardised `terms`, some of which may be redundant."""
    sizes, directions = np.linalg.eigh(terms.T @ terms)
    kept = sizes > 1e-10 * sizes.max(initial=len(terms))
    return terms @ (directions[:, kept] / np.sqrt(sizes[kept]))


def _starts(labels: Ints) -> Ints:
    return np.flatnonzero(np.diff(labels, prepend=-1))


def _centred(values: Floats, groups: Ints) -> Floats:
    """Subtract each group's mean. A group's rows lie together, so the cost does not grow with the groups."""
    starts = _starts(groups)
    sizes = np.diff(starts, append=len(groups))
    return values - np.repeat(np.add.reduceat(values, starts, axis=0) / sizes[:, None], sizes, axis=0)


def _time_terms(table: Table, timeline: Timeline) -> Floats:
    """Return the seasons, the trend up to the highest degree that a column shows, and any visits' levels.

    A needless term of time would take up the slow swings from which a lasting effect is learnt.
    """
    means = np.nansum(table.values, axis=0) / np.maximum((~table.missing).sum(axis=0), 1)
    z = standardise(np.where(table.missing, means, table.values))
    basis, degrees = time_basis(z, timeline), trend_basis(timeline).shape[1]
    blocks = [basis[:, degrees:], *(basis[:, [degree]] for degree in range(degrees))]
    times, visits = np.unique(timeline.steps.round(), return_inverse=True)
    if len(times) <= min(_MOST_VISITS, table.n // _ROWS_PER_VISIT):
        blocks.append(np.eye(len(times))[visits])
    shown = _shown_blocks(blocks, z, timeline)
    return np.hstack(blocks[: 1 + np.flatnonzero(shown).max(initial=0)])


def _shown_blocks(blocks: list[Floats], z: Floats, timeline: Timeline) -> Bools:
    """Mark the blocks of terms that some column of `z` follows, beyond earlier blocks and its own past."""
    basis, owner = np.empty((len(z), 0)), list[int]()
    for place, block in enumerate(blocks):
        centred = _centred(block, timeline.runs)
        new = orthonormal(centred - basis @ (basis.T @ centred))
        basis, owner = np.hstack([basis, new]), owner + [place] * new.shape[1]
    now = _centred(z, timeline.runs)
    before = _centred(timeline.lagged(now, 1), timeline.runs)
    now_on_basis, before_on_basis = basis.T @ now, basis.T @ before
    now, before = now - basis @ now_on_basis, before - basis @ before_on_basis
    spread = (before * before).sum(axis=0) + 1e-9
    memory = ((now * before).sum(axis=0) / spread).clip(0, 1)
    freedom = max(len(z) - timeline.runs[-1] - len(owner) - 2, 1)
    noise = ((now - memory * before) ** 2).sum(axis=0) / freedom + 1e-12
    squares = (now_on_basis - memory * before_on_basis) ** 2 / (noise * (1 + before_on_basis**2 / spread))
    members = 1.0 * (np.arange(len(blocks))[:, None] == np.array(owner))
    bars = chdtri(np.maximum(members.sum(axis=1), 1), _FALSE_TERM / (len(blocks) * z.shape[1]))
    return np.asarray((members @ squares).max(axis=1) > bars)
