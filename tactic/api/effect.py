"""What `Result.effect` returns."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tactic.effects.past import RUN_FOR_MEMORY, SHORTEST_RUN
from tactic.effects.total.answer import Answer
from tactic.effects.total.doubts import hidden_cause_chance
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.grouped import Between, check_outcome_varies
from tactic.effects.total.question import Question
from tactic.effects.total.series.response import estimate_response
from tactic.outputs.effect.figures import draw_adjustment, draw_effect
from tactic.outputs.effect.folder import curve_sheet, effect_sheet, response_sheet, write_effect
from tactic.outputs.effect.sentences import Sentences, describe_effect
from tactic.outputs.findings import Findings
from tactic.outputs.origin import Origin
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table
from tactic.tables.timeline import Timeline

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
        """The change in the outcome's mean, in the outcome's units. In a series, that in the end."""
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
        """The dose-response curve, with the columns of curve.csv. None for levels and for a series."""
        import pandas as pd

        return pd.DataFrame(curve_sheet(self._answer)) if self._answer.curve else None

    @property
    def response(self) -> "pd.DataFrame | None":
        """For a series, the effect at each step after a lasting change: step, time, estimate, low, high."""
        import pandas as pd

        if self._answer.response is None:
            return None
        steps = response_sheet(self._answer)[: self._answer.response.effects.shape[1]]
        return pd.DataFrame(steps).drop(columns="to")

    @property
    def settles(self) -> bool:
        """Whether the effect has a value in the end. If not, `estimate` is that at the last step."""
        return self._answer.response is None or self._answer.response.settles

    def plot(self) -> "Figure":
        """Draw the estimate, the curve or the response, with its band."""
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
    scores, knowledge = np.asarray(found.scores, dtype=np.float64), findings.knowledge
    pair = table.select(np.array([question.cause, question.outcome]))
    check_outcome_varies(pair)
    is_series = (found.delays is not None or is_serial(table)) and not Between.of(pair)
    obstacle = _obstacle_to_response(findings, table, question.outcome) if is_series else None
    if is_series and obstacle is None:
        answer = estimate_response(table, scores, found.delays, knowledge, question, rng)
    else:
        answer = estimate_effect(table, scores, knowledge, question, rng)
        answer = replace(answer, cautions=(obstacle,) if obstacle else ())
    answer = replace(
        answer, confounded=hidden_cause_chance(found, knowledge, question.cause, question.outcome)
    )
    if table.n == findings.rows:
        return answer
    note = f"A saved result keeps {table.n:,} of the {findings.rows:,} rows; start from the table to use all."
    return replace(answer, notes=(*answer.notes, note))


def _obstacle_to_response(findings: Findings, table: Table, outcome: int) -> str | None:
    """Return the warning that says why a series gets no response step by step, or None if it gets one."""
    if table.n < findings.rows and table.time is None:
        return (
            "The rows seem to follow each other in time, but the saved result keeps a random sample of them. "
            "The estimate takes them as independent, so a shared trend can pass for an effect; start from "
            "the table."
        )
    delays = findings.discovery.delays
    is_delayed = delays is not None and (findings.graph & (delays.lags > 0))[:, outcome].any()
    if Timeline.of(table).run_length < (SHORTEST_RUN if is_delayed else RUN_FOR_MEMORY):
        return (
            "The subjects have too few rows to follow a response over time. This is the effect within one "
            "step, and a delayed effect would bias it."
        )
    return None
