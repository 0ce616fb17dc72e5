"""What the baselines for series share: the number of lags, each row's past, and the form of the answer."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import refuse_knowledge
from tactic.methods.discovery import Discovery
from tactic.tables.names import counted
from tactic.tables.table import Table, standardise
from tactic.tables.timeline import Timeline

HANDLES = ("missing", "rows", "subjects")
USUAL_LAGS = 3
ROWS_A_COLUMN = 20
"""A series is short, and gets one lag, if fewer than this many rows for each column have the usual past."""


@dataclass(frozen=True, eq=False)
class LaggedTable:
    """This holds a series without gaps, and says how many steps back a baseline looks in it."""

    values: Floats
    """The (n, d) standardised values."""
    timeline: Timeline
    lags: int
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, name: str, table: Table, knowledge: Knowledge, lags: int | None) -> Self:
        """Prepare `table` for the baseline `name`. The table's `max_lag` overrules the setting `lags`."""
        refuse_knowledge(name, knowledge)
        if table.serial is False:
            raise InputError(f"{name} needs rows that follow each other in time")
        if table.max_lag == 0:
            raise InputError(f"{name} needs a max_lag of at least 1")
        timeline = Timeline.of(table)
        is_short = timeline.has_past(USUAL_LAGS).sum() < ROWS_A_COLUMN * table.d
        lags = table.max_lag or lags or (1 if is_short else USUAL_LAGS)
        values, warnings = table.values, []
        if table.missing.any():
            # Dropping a row would shift every lag that spans it, and interpolation would show the future.
            held = pd.DataFrame(values).groupby(timeline.runs).ffill()
            values = held.fillna(held.mean()).to_numpy()
            gaps = counted(int(table.missing.sum()), "gap")
            warnings.append(f"This method cannot use missing cells, so it got the last value seen in {gaps}.")
        return cls(standardise(values), timeline, lags, tuple(warnings))

    def require_rows(self, name: str, needed: int, past: int) -> None:
        """Raise InputError unless `needed` rows have `past` steps of their own subject before them."""
        if (rows := self.timeline.has_past(past).sum()) < needed:
            raise InputError(
                f"{name} with {counted(self.lags, 'lag')} needs {needed} rows that have "
                f"{counted(past, 'step')} before them, and has {rows}: ask for fewer lags or columns"
            )

    def present_and_past(self) -> tuple[Floats, Floats]:
        """Return the (rows, d) rows that have a whole past, and that past as (rows, lags x d), lag by lag."""
        rows = self.timeline.has_past(self.lags)
        past = [self.values[self.timeline.before(lag)[rows]] for lag in range(1, self.lags + 1)]
        return self.values[rows], np.hstack(past)

    def discovery(self, scores: Floats, strengths: Floats, first_lag: int) -> Discovery:
        """Choose the edges that score above one half, each at the lag at which it is strongest.

        `strengths` is (d, d, lags), and begins at `first_lag`. A column's effect on itself is no edge.
        """
        between = ~np.eye(len(scores), dtype=bool)
        scores, strengths = scores * between, strengths * between[..., None]
        lags = (first_lag + np.abs(strengths).argmax(axis=-1)) * between
        from_zero = np.pad(strengths, ((0, 0), (0, 0), (first_lag, 0)))
        delays = Delays(lags, np.minimum(scores, scores.T), from_zero)
        return Discovery(scores, scores > 0.5, delays=delays, warnings=self.warnings)
