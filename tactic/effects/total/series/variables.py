"""A series' columns as the features of linear equations. Column 0 is the cause, and column 1 the outcome."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.background import Background
from tactic.effects.past import EarlierValues
from tactic.effects.terms import plain_functions, terms_of
from tactic.effects.total.question import Question, outcome_values
from tactic.effects.total.regression import CauseTerms
from tactic.effects.total.sample import environment_terms
from tactic.tables.table import Table, standardise


@dataclass(frozen=True, eq=False)
class Variables:
    """Each column has straight features, which get an equation each, and a number also has curved ones."""

    past: EarlierValues
    background: Background
    max_lag: int
    features: Floats
    """(n, m), standardised, and in the order of their columns. Gaps are filled."""
    owner: Ints
    """(m,): the column of each feature."""
    straight: Bools
    """(m,)."""
    changes: Floats
    """(ends, m): how each change that was asked about moves the cause's features."""
    outcome_unit: float
    """The standard deviation of the outcome, in the user's units."""

    @classmethod
    def of(cls, table: Table, question: Question, max_lag: int) -> Self:
        """Expand the table, whose first two columns are the question's."""
        past, background = EarlierValues(table), Background.of(table, series=True)
        assert background is not None
        terms = np.hstack([background.terms, environment_terms(table).straight])
        ends = np.array([end.value for end in question.ends])
        expand = CauseTerms.by_level if question.by_level else CauseTerms.by_curve
        cause = expand(past.filled[:, 0], question.start.value, ends)
        outcome = outcome_values(replace(table, values=past.filled), 1)
        blocks = [(standardise(cause.rows), cause.rows.shape[1] if question.by_level else 1)]
        for at, column in enumerate([outcome, *past.filled.T[2:]], 1):
            unordered = at > 1 and bool(table.unordered[at])
            plain = plain_functions(column, unordered)
            if plain.shape[1] > 1:
                plain = plain[:, 1:]  # the commonest level is implied by the others
            blocks.append((np.hstack([plain, terms_of(column, unordered, 3).curved]), plain.shape[1]))
        widths = [block.shape[1] for block, _ in blocks]
        changes = np.zeros((len(ends), sum(widths)))
        changes[:, : widths[0]] = cause.changes / cause.rows.std(axis=0)
        return cls(
            past,
            replace(background, terms=terms),
            max_lag,
            np.hstack([block for block, _ in blocks]),
            np.repeat(np.arange(table.d), widths),
            np.concatenate([np.arange(block.shape[1]) < straight for block, straight in blocks]),
            changes,
            float(outcome.std()),
        )

    @property
    def outcome(self) -> int:
        """The feature that is the outcome itself."""
        return int(np.searchsorted(self.owner, 1))

    def terms(self, rows: Ints) -> Floats:
        """Return every feature at every lag in these `rows`, less what the background explains."""
        return self.background.select_rows(rows).remove(self.past.unrolled(self.features, rows, self.max_lag))
