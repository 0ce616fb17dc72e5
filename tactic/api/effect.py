"""What `Result.effect` returns."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tactic.effects.total.answer import Answer
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.question import Question
from tactic.outputs.effect.figures import draw_adjustment, draw_effect
from tactic.outputs.effect.folder import curve_sheet, effect_sheet, write_effect
from tactic.outputs.effect.sentences import Sentences, describe_effect
from tactic.outputs.findings import Findings
from tactic.outputs.origin import Origin
from tactic.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Effect:
    """The total effect of changing one column on another. It never changes.

    If several levels were compared, `table` has them all, and the other attributes describe the first.
    """

    def __init__(self, answer: Answer, origin: Origin) -> None:
        self._answer, self._origin, self._first = answer, origin, answer.contrasts[0]

    @property
    def estimate(self) -> float:
        """The change in the outcome's mean, in the outcome's units."""
        return self._first.effect.estimate

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval, which covers both sampling error and doubt about the graph."""
        return self._first.effect.low, self._first.effect.high

    @property
    def change(self) -> tuple[str | float, str | float]:
        """The two values or levels of the cause, from and to."""
        return self._answer.question.start.label, self._first.end.label

    @property
    def among(self) -> str:
        """Whose effect it is: "all", "treated", or "overlap", the rows that could have had either value."""
        return self._first.population

    @property
    def chance_first(self) -> float:
        """The chance that the cause comes before the outcome. If it does not, the effect is 0."""
        return self._answer.chance_first

    @property
    def estimate_if_first(self) -> float:
        """The effect if the cause does come before the outcome."""
        return self._first.if_first.estimate

    @property
    def interval_if_first(self) -> tuple[float, float]:
        """The 95% interval of `estimate_if_first`."""
        return self._first.if_first.low, self._first.if_first.high

    @property
    def unadjusted(self) -> float:
        """The difference in the outcome's mean with no column held fixed."""
        return self._first.unadjusted.estimate

    @property
    def adjustment(self) -> tuple[str, ...]:
        """The columns that are adjusted for in the typical graph."""
        return tuple(self._answer.names[column] for column in sorted(self._answer.adjusted))

    @property
    def consequences(self) -> tuple[str, ...]:
        """The columns that are left alone there, since they come after the cause or the outcome."""
        return tuple(self._answer.names[column] for column in sorted(self._answer.consequences))

    @property
    def robustness(self) -> float:
        """The share of the variance left in both that a hidden cause must explain to remove the effect."""
        return self._answer.robustness

    @property
    def notes(self) -> tuple[str, ...]:
        """What the answer rests on, in plain words."""
        return tuple(Sentences(self._answer).grounds)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What may make the answer wrong, or other than the one asked for."""
        return tuple(Sentences(self._answer).warnings)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each change, with the columns of effect.csv."""
        import pandas as pd

        return pd.DataFrame(effect_sheet(self._answer))

    @property
    def curve(self) -> "pd.DataFrame | None":
        """The dose-response curve, with the columns of curve.csv. None for a cause with levels."""
        import pandas as pd

        return pd.DataFrame(curve_sheet(self._answer)) if self._answer.curve else None

    def plot(self) -> "Figure":
        """Draw the estimate or the curve, with its band."""
        return draw_effect(self._answer)

    def plot_graph(self) -> "Figure":
        """Draw the graph with the cause, the outcome and the adjustment marked."""
        return draw_adjustment(self._answer)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the page, tables and figures. Only an earlier effect's files are replaced."""
        write_effect(self._answer, self._origin, Path(folder).expanduser())

    def __repr__(self) -> str:
        return "\n".join(
            [describe_effect(self._answer), *(f"warning: {warning}" for warning in self.warnings)]
        )


def answer_question(findings: Findings, table: Table, question: Question) -> Answer:
    """Estimate an effect from a discovery's probabilities. `table` has its rows, or those that were saved."""
    found, rng = findings.discovery, np.random.default_rng(Origin.of(findings).config.get("seed", 0))
    scores = np.asarray(found.scores, dtype=np.float64)
    answer = estimate_effect(table, scores, findings.knowledge, question, rng, found.confounded)
    if table.n == findings.rows:
        return answer
    note = f"A saved result keeps {table.n:,} of the {findings.rows:,} rows; start from the table to use all."
    return replace(answer, notes=(*answer.notes, note))
