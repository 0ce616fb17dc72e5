"""Choose the columns to model, and make a variable of each."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from string import ascii_letters

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading import limits, numbers
from tactic.reading.cells import Cells, Labelled, RawTable, Remarks
from tactic.reading.codes import without_coded_labels
from tactic.reading.options import ReadOptions, says_none
from tactic.reading.variables import roles
from tactic.reading.variables.categories import Variable, category, grades, labelled
from tactic.reading.variables.quantities import NumberReader
from tactic.tables.names import NameIndex, counted, listed, name_of, quoted


class Choice:
    """Knows which columns the options name, and for what."""

    def __init__(self, raw: RawTable, options: ReadOptions) -> None:
        self._index = NameIndex(list(raw.columns), raw.labels)
        self.environment = (
            None if options.environment is None else self._name(options.environment, "--environment")
        )
        self.chosen = self._names(options.columns, "--columns")
        self.excluded = set(self._names(options.exclude, "--exclude"))
        self.categorical = set(self._names(options.categorical, "--categorical"))
        self.ordinal = dict(self._orders(options.ordinal))
        self._index = NameIndex([*raw.index_levels, *raw.columns], raw.labels)
        self.time, self.subject = (
            self._unless_none(options.time, "--time"),
            self._unless_none(options.subject, "--subject"),
        )
        """The columns that were named. An empty list means `none`, and None that they are to be found."""
        self._check_roles()
        self.selected = [
            name for name in dict.fromkeys(self.chosen or raw.columns) if name not in self.excluded
        ]
        self.no_nodes: set[str | None] = set()
        self.withdraw([self.environment, *(self.time or ()), *(self.subject or ())])

    def withdraw(self, names: Iterable[str | None]) -> None:
        """Keep these columns from being nodes, since they serve as the environment, time or subject."""
        self.no_nodes.update(names)
        self.selected = [name for name in self.selected if name not in self.no_nodes]

    def has_role(self, name: str) -> bool:
        """Say whether an option has already made this column a node, or something else."""
        return any(name in names for names in (self.no_nodes, self.chosen, self.categorical, self.ordinal))

    def insists_on(self, name: str) -> bool:
        """Say whether the user asked for this column, so that it must not be left out."""
        return bool(self.chosen) or name in self.categorical or name in self.ordinal

    def _unless_none(self, items: Sequence[Hashable], flag: str) -> list[str] | None:
        if says_none(items):
            return []
        return list(dict.fromkeys(self._names(items, flag))) or None

    def _check_roles(self) -> None:
        named = {
            "--time": self.time or (),
            "--subject": self.subject or (),
            "--environment": [self.environment],
            "--categorical": self.categorical,
            "--ordinal": self.ordinal,
        }
        for first, second in combinations(named, 2):
            for name in set(named[first]) & set(named[second]) if first != "--environment" else ():
                raise InputError(f"{quoted(str(name))} is named by both {first} and {second}")

    def _name(self, label: Hashable, flag: str) -> str:
        return self._index.names[self._index.place(label, flag)]

    def _names(self, items: Iterable[Hashable], flag: str) -> list[str]:
        lists = (a.split(",") if isinstance(a, str) and a not in self._index else [a] for a in items)
        return [self._name(label, flag) for labels in lists for label in labels]

    def _orders(self, items: Iterable[Hashable]) -> Iterator[tuple[str, list[str]]]:
        """Each ordinal column, with its levels from low to high if they are given: `size=S<M<L`."""
        for item in items:
            if isinstance(items, Mapping):
                levels = () if items[item] is None else items[item]
                levels = levels.split("<") if isinstance(levels, str) else levels
                yield self._name(item, "--ordinal"), list(map(name_of, levels))
            elif isinstance(item, str) and item not in self._index and "=" in item and "<" in item:
                name, _, order = item.partition("=")
                yield self._name(name, "--ordinal"), re.split(" < " if " < " in order else "<", order)
            else:
                yield from ((name, []) for name in self._names([item], "--ordinal"))


def choose_variables(
    raw: RawTable, choice: Choice, options: ReadOptions, remarks: Remarks
) -> dict[str, Variable]:
    """Make a variable of each chosen column that can be modelled, and warn of the others."""
    used = {*choice.selected, *choice.no_nodes}
    if asked := [quoted(name) for name in raw.columns if name not in used]:
        remarks.notes.append(f"Left out as asked: {listed(asked, 20)}.")
    interpret, variables, left_out = _Interpreter(raw, choice, options, remarks), {}, []
    for name in choice.selected:
        if isinstance(found := interpret(name), Variable):
            variables[name] = found
        elif choice.insists_on(name):
            raise InputError(f"{quoted(name)} ({found}) cannot be modelled; leave it out of the options")
        else:
            left_out.append(f"{quoted(name)} ({found})")
    remarks.warnings[:0] = [f"Left out {column}." for column in left_out]
    if len(variables) < 2:
        usable = f"only {quoted(min(variables))}" if variables else "none"
        others = [
            f"{quoted(name)} (no node; see --columns)" for name in raw.columns if name in choice.no_nodes
        ]
        unused = listed(left_out + asked + others) or "none"
        hint = f"left out: {unused}" if len(raw.columns) > 1 else "see --delimiter"
        raise InputError(f"a graph needs two columns that it can use, and the table has {usable}; {hint}")
    return variables


class _Interpreter:
    def __init__(self, raw: RawTable, choice: Choice, options: ReadOptions, remarks: Remarks) -> None:
        self._raw, self._choice, self._options, self._remarks = raw, choice, options, remarks
        self._numbers = NumberReader(raw, choice.selected, options, remarks)
        if "," in self._numbers.evident_marks:
            remarks.notes.append("Numbers have a decimal comma.")

    def __call__(self, name: str) -> Variable | str:
        """The column's variable, or the reason to leave it out."""
        content, choice = self._raw.columns[name], self._choice
        if isinstance(content, Labelled) or name in choice.categorical or choice.ordinal.get(name):
            return self._from_labels(name)
        is_nameless = name in self._raw.unnamed and not choice.insists_on(name)
        if (
            is_nameless
            and isinstance(content, Cells)
            and self._numbers.without_marks(content).filled().mean() < 0.5
        ):
            return "no name, and mostly empty"
        if (values := self._numbers(name, content)) is None:
            assert isinstance(content, Cells)
            if not roles.holds_dates(cells := self._numbers.without_marks(content)):
                return self._from_labels(name)
            if not choice.insists_on(name):
                return "dates or times"
            values = self._days(name, cells)
        reason = _too_few_cells(values)
        if not (reason or choice.insists_on(name)):
            reason = roles.label_role(name, values, name in self._raw.unnamed)
        return reason or Variable(values, "ordered" if name in choice.ordinal else "continuous")

    def _labels(self, name: str) -> Labelled:
        return labelled(self._raw.columns[name], self._options.missing_values, self._raw.guessed_encoding)

    def _days(self, name: str, cells: Cells) -> Floats:
        import pandas as pd

        texts = cells.replace(numbers.MISSING_NUMBER, "").array.to_pylist()
        with suppress(ValueError):
            dates = pd.to_datetime(texts, format="ISO8601", utc=True)
            self._remarks.notes.append(f"{quoted(name)} is in days since 1970.")
            return np.asarray((dates - pd.Timestamp(0, tz="UTC")).total_seconds()) / 86_400
        raise InputError(f"to be used, each date in {quoted(name)} must be written year first: 2024-01-31")

    def _from_labels(self, name: str) -> Variable | str:
        column = without_coded_labels(name, self._labels(name), self._options.keep_values, self._remarks)
        choice = self._choice
        if reason := _too_few_cells(column.codes) or (
            not choice.insists_on(name) and _why_no_category(name, column)
        ):
            return reason
        if name in choice.ordinal:
            return grades(name, column, choice.ordinal[name], self._remarks)
        if name not in choice.categorical and roles.may_name_people(name, column.labels):
            column = column._replace(
                labels=[f"group {letter}" for letter in ascii_letters[: len(column.labels)]]
            )
            self._remarks.notes.append(
                f"The labels of {quoted(name)} might be people's names, so they are shown as letters. "
                "Give it to --categorical to show them, or to --subject if they are."
            )
        if found := category(name, column, name in choice.categorical, self._remarks):
            return found
        values = np.array([*map(numbers.rough_value, column.labels), np.nan])
        if choice.chosen and name not in choice.categorical and np.isfinite(values[:-1]).all():
            return Variable(values[np.nan_to_num(column.codes, nan=-1).astype(int)])
        return f"free text or labels: {len(column.labels):,} different values"


def _too_few_cells(values: Floats) -> str | None:
    present = int(np.count_nonzero(~np.isnan(values)))
    if present < min(limits.MIN_ROWS, len(values) / 2):
        return f"almost all gaps: {counted(present, 'cell')}" if present else "empty"
    return None


def _why_no_category(name: str, column: Labelled) -> str | None:
    labels: Sequence[str] = column.labels
    gaps = np.isnan(column.codes).mean()
    if roles.identifies(name, labels):
        return "an identifier"
    if len(labels) == 1 and gaps:
        return f"only {quoted(labels[0])} and blanks; if a blank means no, write that"
    return "text, and mostly empty" if gaps > 0.8 else None
