"""A user's question about an effect, checked against their table and knowledge before any long work."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Among
from tactic.effects.labelled_levels import LabelledLevels, levels_of
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.tables.contrasts import FEW_VALUES
from tactic.tables.names import NameIndex, counted, listed, quoted, tidy
from tactic.tables.table import Table

LEAST_ROWS, LEAST_ROWS_OF_LEVEL = 20, 5


@dataclass(frozen=True)
class Setting:
    """A value that the cause is set to."""

    value: float
    """As the table holds it, which for a labelled level is its number."""
    label: str | float
    """As the user knows it."""

    def __str__(self) -> str:
        return quoted(self.label) if isinstance(self.label, str) else f"{self.label:,.6g}"


@dataclass(frozen=True)
class Question:
    """Asks how the mean of `outcome` changes if `cause` is set to each of `ends` in place of `start`."""

    cause: int
    outcome: int
    start: Setting
    ends: tuple[Setting, ...]
    by_level: bool
    """Whether rows that have exactly these values are compared, and no curve is fitted."""
    among: Among = "all"
    rare_levels: tuple[Setting, ...] = ()
    """Those that the default change leaves out, because too few rows have them."""
    unordered: bool = False
    """Whether the cause's levels have no order."""

    @classmethod
    def check(
        cls,
        table: Table,
        knowledge: Knowledge,
        cause: Hashable,
        outcome: Hashable,
        change: Any = None,
        among: str = "all",
        labels: Mapping[str, Hashable] | None = None,
    ) -> Self:
        """Look up the names and values that a user gave, or raise an InputError that says what is wrong."""
        index = NameIndex(table.names, labels)
        x, y = index.place(cause, "the cause"), index.place(outcome, "the outcome")
        name = quoted(table.names[x])
        if x == y:
            raise InputError(f"the cause and the outcome are both {name}; name two different columns")
        if among not in ("all", "treated"):
            raise InputError(f"among must be all or treated, not {among!r}")
        check_order(table, knowledge, x, y, series=table.time is not None or bool(table.serial))
        pair = table.select(np.array([x, y]))
        pair = pair.select_rows(np.flatnonzero(~pair.missing.any(axis=1)))
        _check_pair(pair)
        start, *ends = _usual_change(pair) if change is None else _given_change(pair, change)
        column = pair.values[:, 0]
        rows = {setting: int((column == setting.value).sum()) for setting in (start, *ends)}
        levels = levels_of(pair, 0)
        has_levels = levels is not None
        rare = [setting for setting, count in rows.items() if count < LEAST_ROWS_OF_LEVEL]
        if has_levels and rare:
            raise InputError(
                f"{name} is {rare[0]} in only {counted(rows[rare[0]], 'row')} with an outcome, and a "
                f"comparison needs {LEAST_ROWS_OF_LEVEL}"
            )
        by_level = has_levels or (not rare and len(np.unique(column)) <= FEW_VALUES)
        if among == "treated" and not by_level:
            raise InputError(
                f"the effect among the treated needs a cause with levels, but {name} is a number; ask for "
                "the effect among all rows, or declare it ordinal"
            )
        left_out = [one for one in _settings(levels) if one not in rows] if levels and change is None else []
        population: Among = "treated" if among == "treated" else "all"
        return cls(x, y, start, tuple(ends), by_level, population, tuple(left_out), bool(table.unordered[x]))


def check_order(table: Table, knowledge: Knowledge, cause: int, outcome: int, series: bool) -> None:
    """Refuse a question that the knowledge rules out. In a `series`, a required edge may be fed back."""
    tiers, allowed = knowledge.tiers, ~knowledge.forbidden if series else knowledge.allowed
    if (tiers is not None and tiers[outcome] < tiers[cause]) or not _leads(allowed, cause, outcome):
        x, y = quoted(table.names[cause]), quoted(table.names[outcome])
        raise InputError(
            f"your knowledge puts the outcome {y} before the cause {x}, or allows no path to it, so there "
            "can be no effect; swap the two, or correct the knowledge"
        )


def _leads(graph: Bools, source: int, target: int) -> bool:
    """Say whether a directed path leads from `source` to `target`, without the cost of all paths."""
    reached, frontier = graph[source].copy(), graph[source]
    while frontier.any() and not reached[target]:
        frontier = graph[frontier].any(axis=0) & ~reached
        reached |= frontier
    return bool(reached[target])


def _check_pair(pair: Table) -> None:
    """Refuse a cause and an outcome, which are the two columns of `pair`, that allow no estimate."""
    x, y = map(quoted, pair.names)
    if pair.n < LEAST_ROWS:
        raise InputError(f"only {counted(pair.n, 'row')} have both {x} and {y}; an effect needs {LEAST_ROWS}")
    for name, column in zip((x, y), pair.values.T, strict=True):
        if column.min() == column.max():
            raise InputError(f"{name} does not vary in the rows that have both {x} and {y}")
    if pair.unordered[1] and not pair.binary[1]:
        raise InputError(
            f"the outcome {y} has categories without an order, so it has no mean; declare it ordinal, or "
            "make a yes/no column of the category that matters"
        )


def _settings(levels: LabelledLevels) -> list[Setting]:
    """Return each level as a setting. Its label is a number if all the labels are."""
    numbers = [_number(label) for label in levels.labels]
    numbered = not any(map(math.isnan, numbers)) and len(set(numbers)) == len(numbers)
    labels: Sequence[str | float] = numbers if numbered else levels.labels
    return [Setting(value, label) for value, label in zip(levels.values.tolist(), labels, strict=True)]


def outcome_values(table: Table, column: int) -> Floats:
    """Return an outcome in the user's units. Grades that are labelled by numbers count as those numbers."""
    values, levels = table.values[:, column], levels_of(table, column)
    if levels is None or table.names[column] not in table.levels:
        return values
    labels = [setting.label for setting in _settings(levels)]
    return values if isinstance(labels[0], str) else np.interp(values, levels.values, np.array(labels))


def outcome_levels(table: Table) -> tuple[str, ...]:
    """Return the labels of the outcome, which is column 1, if it is counted in steps of 1 between them."""
    levels = levels_of(table, 1)
    if levels is None or not np.array_equal(outcome_values(table, 1), table.values[:, 1], equal_nan=True):
        return ()
    return levels.labels if table.names[1] in table.levels or levels.values.tolist() == [0, 1] else ()


def _usual_change(pair: Table) -> list[Setting]:
    """Return two levels in their order, the commonest level and then the others, or a number's quartiles."""
    column, levels = pair.values[:, 0], levels_of(pair, 0)
    values, counts = np.unique(column, return_counts=True)
    if levels is not None:
        settings = _settings(levels)
        if len(settings) == 2:
            return settings
        commonest = int(counts.argmax())
        others = [place for place in range(len(settings)) if place != commonest]
        common = [place for place in others if counts[place] >= LEAST_ROWS_OF_LEVEL]
        return [settings[place] for place in (commonest, *(common or others))]
    method: Any = "inverted_cdf" if len(values) <= FEW_VALUES else "linear"
    low, high = np.quantile(column, [0.25, 0.75], method=method).tolist()
    if low == high:
        high = float(np.quantile(column[column != low], 0.5, method="inverted_cdf"))
    return [Setting(low, low), Setting(high, high)]


def _given_change(pair: Table, change: Any) -> list[Setting]:
    several = isinstance(change, Iterable) and not isinstance(change, str | Mapping | set)
    if not several or len(given := list(change)) != 2:
        raise InputError(f"the change must be two values of the cause, from and to, not {change!r}")
    start, end = (_setting(pair, value) for value in given)
    if start == end:
        raise InputError(f"the change goes from {start} to {end}; give two different values")
    return [start, end]


def _setting(pair: Table, given: Any) -> Setting:
    name, levels, number = quoted(pair.names[0]), levels_of(pair, 0), _number(given)
    if levels is None:
        if not math.isfinite(number):
            raise InputError(f"the change: {name} is a number, and {quoted(str(given))} is not")
        return Setting(number, number)
    settings, text = _settings(levels), tidy(str(given)).casefold()
    matches = [one for one in settings if one.label == number or tidy(str(one.label)).casefold() == text]
    if not matches and len(settings) == 2:
        # The reader says of two levels which is 0 and which is 1, so those numbers name them too.
        text_levels = isinstance(settings[0].label, str)
        number = {"false": 0.0, "true": 1.0}.get(text, number)
        matches = [one for one in settings if one.value == number and (text_levels or one.label == number)]
    if not matches:
        known = listed(map(str, settings), 12)
        raise InputError(f"the change: {name} has no level {quoted(str(given))}; its levels are {known}")
    return matches[0]


def _number(given: Any) -> float:
    """Return `given` as a number, or NaN if it is none."""
    try:
        return float(given)
    except (TypeError, ValueError):
        return math.nan
