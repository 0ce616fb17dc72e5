"""An effect in plain words: the answer, what it rests on, and what to beware of."""

import math
from collections.abc import Iterable

import numpy as np
import yaml

from tactic.effects.total.answer import Answer, Contrast, Response
from tactic.effects.total.doubts import Doubt
from tactic.effects.total.estimators import ENOUGH_COMPARABLE
from tactic.effects.total.mixture import Interval
from tactic.outputs.time_units import TimeUnits
from tactic.tables.names import counted, listed, quoted

_GOOD_OVERLAP, _LIKELY_ORDER = 0.9, 0.8
_MOST_NAMES = 12
_BEGUN, _NEARLY = 0.1, 0.9
"""A response has begun from the first share of its peak, and is nearly whole from the second of its end."""


class Sentences:
    """Words one answer. Every effect is rounded to the precision that its interval warrants."""

    def __init__(self, answer: Answer) -> None:
        self._answer, self._question, self._first = answer, answer.question, answer.contrasts[0]
        self.cause, self.outcome = self._name(answer.question.cause), self._name(answer.question.outcome)
        width = max(min(contrast.if_first.width, contrast.unadjusted.width) for contrast in answer.contrasts)
        self._decimals = 2 - math.floor(math.log10(width)) if width > 0 else 2

    def number(self, value: float) -> str:
        """Write an effect with its sign."""
        rounded = round(value, self._decimals)
        if not rounded:
            return "0"
        return f"{rounded:+.3g}" if self._decimals > 8 else f"{rounded:+,.{max(self._decimals, 0)}f}"

    def interval(self, found: Interval) -> str:
        """Write an effect with its interval."""
        estimate, low, high = map(self.number, found)
        return f"{estimate} (95% interval {low} to {high})"

    @property
    def measure(self) -> str:
        """What the effect is a change in."""
        levels = self._answer.outcome_levels
        if len(levels) == 2:
            return f"the share of rows in which {self.outcome} is {_level(levels[1])}"
        return f"the mean {'grade of' if levels else 'of'} {self.outcome}"

    def population(self, contrast: Contrast) -> str:
        """Say whose effect it is."""
        return {
            "all": "all rows",
            "treated": f"the rows in which {self.cause} is {contrast.end}",
            "overlap": "the rows that could have had either value",
        }[contrast.population]

    @property
    def headlines(self) -> list[str]:
        """The answer, as a sentence for each change."""
        held, when = "", ""
        if (response := self._answer.response) is not None:
            held = ", and holding it there,"
            when = " in the end" if response.settles else f" after {_delay(response, response.last_step)}"
        return [
            f"Changing {self.cause} from {self._question.start} to {contrast.end}{held} changes "
            f"{self.measure} by {self.interval(contrast.effect)}{when}"
            + ("." if contrast.population == "all" else f", among {self.population(contrast)}.")
            for contrast in self._answer.contrasts
        ]

    @property
    def grounds(self) -> list[str]:
        """What the answer rests on."""
        answer, first = self._answer, self._first
        lines = [f"What follows is about the change to {first.end}."] if len(answer.contrasts) > 1 else []
        lines += [
            self._order() if answer.response is None else self._course(answer.response),
            f"With nothing adjusted for, the difference is {self.interval(first.unadjusted)}.",
        ]
        if first.experimental is not None:
            lines.append(
                f"The experiment on {self.cause}, with {counted(answer.acted_on_rows, 'row')}, gives "
                f"{self.interval(first.experimental)}, whatever the graph. "
                + ("That is the answer above." if first.from_experiment else "The answer uses all the rows.")
            )
        lines.append(f"Adjusted for: {self._names(answer.adjusted) or 'no column'}.")
        if answer.consequences:
            how = "Left to respond" if answer.response else "Left alone"
            lines.append(
                f"{how}, as coming after the cause or the outcome: {self._names(answer.consequences)}."
            )
        if not first.from_experiment:
            lines += [*map(self._doubt, answer.doubts), self._hidden_cause()]
        return [*lines, *answer.notes]

    @property
    def warnings(self) -> list[str]:
        """What may make the answer wrong, or other than the one asked for."""
        answer, first = self._answer, self._first
        warnings = [warning for contrast in answer.contrasts if (warning := self._overlap(contrast))]
        low, high = answer.cause_values.min(), answer.cause_values.max()
        for setting in (self._question.start, *self._question.ends):
            if not low <= setting.value <= high:
                warnings.append(
                    f"{setting} is beyond the observed range of {self.cause}, {low:,.6g} to {high:,.6g}. "
                    "There the curve is continued as a straight line, which the data cannot check."
                )
        if first.contradicted:
            warnings.append(
                "The experiment contradicts the other rows, as a hidden common cause or a wrong direction "
                "would make it. The answer rests on the experiment alone."
            )
        clear_if_first = not first.if_first.low <= 0 <= first.if_first.high
        if not first.from_experiment and clear_if_first and answer.chance_first < _LIKELY_ORDER:
            line = self._knowledge("tiers", self._question.cause, self._question.outcome)
            warnings.append(
                f"The chance that {self.cause} comes before {self.outcome} is {_percent(answer.chance_first)}"
                f", which pulls the answer towards 0. If you know that it does, add {line} to your knowledge."
            )
        if not first.from_experiment and answer.confounded is not None and answer.confounded > 0.5:
            warnings.append(
                f"The method gives a hidden common cause of {self.cause} and {self.outcome} a probability "
                f"of {_percent(answer.confounded)}. The interval does not allow for one."
            )
        if answer.response and not answer.response.settles:
            warnings.append(self._no_end(answer.response))
        return [*warnings, *answer.cautions]

    def _course(self, response: Response) -> str:
        """Say when the response begins, and when it is nearly complete."""
        estimate, low, high = response.effects[0].T
        end = self._first.effect
        peak = np.abs(estimate).max()
        begun = np.flatnonzero(((low > 0) | (high < 0)) & (np.abs(estimate) >= _BEGUN * peak))
        if not len(begun):
            return "At no step is the response clearly different from 0."
        start = f"The response begins {_after(response, int(begun[0]))}"
        if response.settles and (end.low <= 0 <= end.high or _NEARLY**2 * peak > abs(end.estimate)):
            top = int(np.abs(estimate).argmax())
            return f"{start}, and peaks at {self.number(estimate[top])} {_after(response, top)}."
        nearly = np.flatnonzero(np.abs(estimate) >= _NEARLY * abs(end.estimate))
        if not (response.settles and len(nearly)):
            return f"{start}."
        return f"{start}, and reaches {_NEARLY:.0%} of its end value {_after(response, int(nearly[0]))}."

    def _no_end(self, response: Response) -> str:
        reason = "the fitted equations do not come to rest"
        if response.wandering:
            reason = f"{self._names(response.wandering)} cannot be told from a random walk"
        return (
            f"The response has no end value that the data can show, since {reason}. The effect that is given "
            f"is the one after {_delay(response, response.last_step)}."
        )

    def _order(self) -> str:
        answer, if_first = self._answer, self.interval(self._first.if_first)
        if answer.order_known:
            return f"Your knowledge puts {self.cause} before {self.outcome}."
        return (
            f"The chance that {self.cause} comes before {self.outcome} is {_percent(answer.chance_first)}. "
            f"If it does, the effect is {if_first}; if not, it is 0."
        )

    def _doubt(self, doubt: Doubt) -> str:
        a, b = self._name(doubt.source), self._name(doubt.target)
        line = self._knowledge("tiers" if doubt.of_order else "required", doubt.source, doubt.target)
        experiment = f"run an experiment that acts on {a} and measures {b}"
        if doubt.of_order:
            unsure = f"whether {a} comes before {b}"
        else:
            one, other = self.number(doubt.effect), self.number(doubt.reversed_effect)
            unsure = f"with {a} -> {b} ({_percent(doubt.chance)}) the effect is {one}, and else {other}"
            line += " or its reverse"
        return f"Unsure: {unsure}. To settle it, add {line} to your knowledge, or {experiment}."

    def _knowledge(self, section: str, first: int, second: int) -> str:
        """Write the line of a knowledge file that puts one column before another."""
        a, b = self._answer.names[first], self._answer.names[second]
        entry = [[a], [b]] if section == "tiers" else [[a, b]]
        text = yaml.safe_dump(entry, default_flow_style=True, allow_unicode=True, width=1000)
        return f"`{section}: {text.strip()}`"

    def _hidden_cause(self) -> str:
        return (
            f"A hidden common cause would remove the effect if it explained "
            f"{_percent(self._answer.robustness)} of the variance left in both {self.cause} and "
            f"{self.outcome}."
        )

    def _overlap(self, contrast: Contrast) -> str | None:
        share, question = contrast.comparable_share, self._question
        if contrast.from_experiment or share >= (_GOOD_OVERLAP if question.by_level else ENOUGH_COMPARABLE):
            return None
        rows = "all rows" if question.among == "all" else f"the rows with {contrast.end}"
        overlap = (
            f"Poor overlap: going by the adjusted columns, {_percent(1 - share)} of {rows} could hardly "
            f"have had both {question.start} and {contrast.end} as their {self.cause}."
        )
        if contrast.population == question.among:
            return f"{overlap} For them the estimate leans on the shape of a regression."
        return (
            f"{overlap} So the effect among {rows} cannot be estimated, and the one given is among "
            f"{self.population(contrast)}."
        )

    def _name(self, column: int) -> str:
        return quoted(self._answer.names[column])

    def _names(self, columns: Iterable[int]) -> str:
        return listed(map(self._name, sorted(columns)), _MOST_NAMES)


def _delay(response: Response, steps: int) -> str:
    return TimeUnits(response.step, response.unit).words(steps)


def _after(response: Response, steps: int) -> str:
    return f"after {_delay(response, steps)}" if steps else "at once"


def _level(label: str) -> str:
    return label if label.isdecimal() else quoted(label)


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def describe_effect(answer: Answer) -> str:
    """Give the answer and its grounds as a few lines of text."""
    sentences = Sentences(answer)
    return "\n".join([*sentences.headlines, *(f"  {line}" for line in sentences.grounds)])
