"""The rows from which one effect is estimated, as terms for regressions. Columns 0 and 1 are its two ends."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.background import Background
from tactic.effects.terms import Terms, terms_of
from tactic.effects.total.columns import varying_columns
from tactic.effects.total.question import LEAST_ROWS, LEAST_ROWS_OF_LEVEL, Question, outcome_values
from tactic.errors import InputError
from tactic.tables.imputation import complete
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table

MOST_ROWS, MOST_CELLS = 100_000, 2_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """A cause, an outcome and the columns that may be adjusted for, without gaps."""

    cause: Floats
    outcome: Floats
    """Centred, and in standard deviations of the table's rows."""
    terms: list[Terms]
    """The terms of each column. The cause and the outcome have none."""
    environments: Terms
    """The terms of the environments, which are always adjusted for."""
    acted_on: Bools
    """(n,): the rows in which an experiment acted on the cause."""
    background: Background | None = None
    """The subjects, if rows are to be compared within them."""
    of_groups: bool = False
    """Whether each row holds the means of a subject or an environment."""

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.cause)

    def adjusting(self, columns: Bools) -> Terms:
        """Join the terms of the environments and of the marked columns."""
        chosen = [self.environments, *(self.terms[column] for column in np.flatnonzero(columns))]
        return Terms(*(np.hstack(part) for part in zip(*chosen, strict=True)))


@dataclass(frozen=True, eq=False)
class UsableRows:
    """The rows of a table that bear on a question, and why the others do not."""

    table: Table
    notes: tuple[str, ...]

    @classmethod
    def of(cls, table: Table, question: Question, between: Bools, rng: np.random.Generator) -> Self:
        """Leave out rows that lack either end, or that acted on the outcome or on a column `between`."""
        x, y = map(quoted, table.names[:2])
        blocking = between | (np.arange(table.d) == 1)
        lacking = table.missing[:, :2].any(axis=1)
        blocked = table.acted_on[:, blocking].any(axis=1) & ~lacking
        notes = []
        if lacking.any():
            notes.append(f"Left out {counted(int(lacking.sum()), 'row')} without a value of {x} or {y}.")
        if blocked.any():
            names = listed(
                quoted(table.names[at]) for at in np.flatnonzero(table.acted_on.any(axis=0) & blocking)
            )
            notes.append(
                f"Left out {counted(int(blocked.sum()), 'row')} in which an experiment acted on {names}, "
                "which can cut the path from the cause."
            )
        table = table.select_rows(np.flatnonzero(~lacking & ~blocked))
        most = min(MOST_ROWS, MOST_CELLS // table.d)
        if table.n > most:
            notes.append(f"Used a random {most:,} of the {table.n:,} rows.")
            table = table.select_rows(np.sort(rng.choice(table.n, most, replace=False)))
        levels = [question.start, *question.ends] if question.by_level else []
        if (
            table.n < LEAST_ROWS
            or not np.ptp(table.values[:, :2], axis=0).all()
            or any((table.values[:, 0] == level.value).sum() < LEAST_ROWS_OF_LEVEL for level in levels)
        ):
            raise InputError(f"too few rows are left to estimate the effect of {x} on {y}. {' '.join(notes)}")
        return cls(table, tuple(notes))

    @property
    def outcome(self) -> Floats:
        """The outcome in the user's units."""
        return outcome_values(self.table, 1)

    def samples(self, rng: np.random.Generator) -> list[Sample]:
        """Return one sample for each completion of the gaps, or a single one if there are none."""
        table, outcome = self.table, self.outcome
        groups = batches(table)
        knots = 3 if table.n < 100 else 5 if table.n < 2000 else 6
        none = terms_of(np.zeros(table.n), True, knots)
        sample = Sample(
            cause=table.values[:, 0],
            outcome=(outcome - outcome.mean()) / outcome.std(),
            terms=[],
            environments=environment_terms(table),
            acted_on=table.acted_on[:, 0],
        )
        samples = []
        for values in _completions(table, groups, rng):
            columns = zip(values.T[2:], table.unordered[2:].tolist(), strict=True)
            terms = [terms_of(column, unordered, knots) for column, unordered in columns]
            samples.append(replace(sample, terms=[none, none, *terms]))
        return samples


def _completions(table: Table, groups: Ints, rng: np.random.Generator) -> Floats:
    """Return (completions, n, d) values, each column on a scale of its own."""
    if not table.missing.any():
        return table.values[None]
    varying = varying_columns(table)
    values = table.values[:, varying]
    z = (values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0)
    filled = complete(z, table.unordered[varying], groups if groups.any() else None, rng)
    completions = np.zeros((len(filled), table.n, table.d))
    completions[:, :, varying] = filled
    return completions


def environment_terms(table: Table) -> Terms:
    """Return an indicator for each of the table's `batches`."""
    return terms_of(batches(table).astype(np.float64), True, 0, most_levels=table.n // 5)


def batches(table: Table) -> Ints:
    """Number each row's environment, counting one that acts on the cause as part of its control.

    Adjusting for such an environment would remove the very variation that the experiment made.
    """
    if (environments := table.environments) is None:
        return np.zeros(table.n, dtype=int)
    batch = np.arange(len(environments.labels))
    if (targets := environments.targets) is not None:
        sizes = np.bincount(environments.of_row, minlength=len(batch))
        for acting in np.flatnonzero(targets[:, 0]):
            alike = np.flatnonzero((targets[:, 1:] == targets[acting, 1:]).all(axis=1) & (sizes > 0))
            if len(alike):
                batch[acting] = max(alike, key=lambda other: (not targets[other, 0], sizes[other]))
    return np.unique(batch[environments.of_row], return_inverse=True)[1]
