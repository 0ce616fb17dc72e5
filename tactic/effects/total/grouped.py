"""Rows that come in subjects or environments, within or between which an effect is judged."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from tactic.arrays import Floats, Ints
from tactic.effects.background import FEWEST_SUBJECTS, Background
from tactic.effects.terms import Terms
from tactic.effects.total.sample import Sample, batches
from tactic.errors import InputError
from tactic.tables.between import varies_only_between
from tactic.tables.contrasts import level_codes
from tactic.tables.names import counted, quoted
from tactic.tables.table import Table, standardise

MANY_GROUPS = 100
"""From this many groups, their means are enough for the estimators of independent rows."""
_FEWEST_GROUPS, _GROUPS_PER_TERM = 4, 4


@dataclass(frozen=True, eq=False)
class Between:
    """The groups within which the cause is constant, so that only their means can tell."""

    groups: Ints
    """(n,), numbered from 0."""
    noun: str

    @classmethod
    def of(cls, table: Table) -> Self | None:
        """Look at the cause, which is the first column, and return None if it varies within the groups."""
        environments = None if table.environments is None else batches(table)
        for noun, groups in (("environment", environments), ("subject", table.subjects)):
            if groups is not None and varies_only_between(table.values[:, :1], groups)[0]:
                return cls(level_codes(groups), noun)
        return None

    @property
    def count(self) -> int:
        """The number of groups."""
        return int(self.groups.max()) + 1

    def note(self, table: Table) -> str:
        """Say why and how the effect is judged between the groups, or refuse if they are too few."""
        name, groups = quoted(table.names[0]), counted(self.count, self.noun)
        if self.count < _FEWEST_GROUPS:
            advice = "; list any condition that sets it under `interventions` in your knowledge"
            raise InputError(
                f"{name} is fixed by the {self.noun}, and {groups} are too few to tell an effect from their "
                f"other differences{advice if self.noun == 'environment' else ''}"
            )
        return (
            f"{name} varies only between {self.noun}s, so the effect is judged from the means of {groups}. "
            "Whatever else differs between them, and is not in the table, can confound it."
        )

    def means(self, sample: Sample, by_level: bool) -> Sample:
        """Return a sample with a row for each group. Few groups keep only the columns that matter most."""
        causes = pd.Series(sample.cause).groupby(self.groups)
        cause = (causes.quantile(0.5, interpolation="lower") if by_level else causes.mean()).to_numpy()
        outcome = self._mean(sample.outcome[:, None])[:, 0]
        terms = [Terms(*map(self._scores, both)) for both in (sample.environments, *sample.terms)]
        none = Terms(np.empty((self.count, 0)), np.empty((self.count, 0)))
        if self.noun == "environment":
            terms[0] = none
        if self.count < MANY_GROUPS:
            ends = standardise(np.column_stack([cause, outcome]))
            ties = np.array([np.abs(one.straight.T @ ends).prod(axis=1).max(initial=0) for one in terms])
            closest = np.argsort(-ties, kind="stable")
            widths = np.cumsum([terms[at].straight.shape[1] for at in closest])
            kept = closest[widths <= (self.count - 1) // _GROUPS_PER_TERM]
            terms = [
                none._replace(straight=one.straight) if at in kept else none for at, one in enumerate(terms)
            ]
        acted_on = np.zeros(self.count, dtype=bool)
        return Sample(cause, outcome - outcome.mean(), terms[1:], terms[0], acted_on, of_groups=True)

    def _mean(self, values: Floats) -> Floats:
        return pd.DataFrame(values).groupby(self.groups).mean().to_numpy()

    def _scores(self, terms: Floats) -> Floats:
        means = self._mean(terms)
        return standardise(means[:, means.std(axis=0) > 1e-9])


def check_outcome_varies(pair: Table) -> None:
    """Refuse a `pair` of a cause that varies within subjects and an outcome that does not."""
    if pair.subjects is None or len(np.unique(pair.subjects)) == pair.n or Between.of(pair):
        return
    if pd.Series(pair.values[:, 1]).groupby(pair.subjects).nunique().max() > 1:
        return
    x, y = map(quoted, pair.names)
    raise InputError(
        f"{y} never changes within a subject while {x} does, so no row shows one following the other; "
        f"make a table with a row for each subject and a summary of {x}, such as its mean"
    )


@dataclass(frozen=True, eq=False)
class Design:
    """How a table's rows are tied together, which decides what a comparison of them may use."""

    table: Table
    between: Between | None
    background: Background | None

    @classmethod
    def of(cls, table: Table) -> Self:
        """Look at the rows of `table`, whose first two columns are the cause and the outcome."""
        between = Between.of(table)
        if table.subjects is not None and len(np.unique(table.subjects)) == table.n:
            table = replace(table, subjects=None)
        return cls(table, between, None if between else Background.of(table))

    def notes(self) -> list[str]:
        """Say what was done about the subjects, the environments and the time."""
        if self.between:
            return [self.between.note(self.table)]
        if self.background is None:
            return []
        count = int(self.background.groups[-1]) + 1
        interval = "takes the subjects as its sample" if count >= FEWEST_SUBJECTS else "is about these only"
        within = (
            f"Rows are compared within each of the {counted(count, 'subject')}, so nothing that is fixed for "
            f"a subject can confound the effect. The interval {interval}."
        )
        return (
            [within, "What time does to all subjects was adjusted for."]
            if self.background.terms.size
            else [within]
        )

    def arranged(self, sample: Sample, by_level: bool) -> Sample:
        """Return the sample from which the effect is to be estimated."""
        if self.between:
            return self.between.means(sample, by_level)
        if self.background is None:
            return sample
        return replace(sample, background=self.background, acted_on=np.zeros(sample.n, dtype=bool))
