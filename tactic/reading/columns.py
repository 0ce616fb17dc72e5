"""Choose the columns to model, and turn each into numbers."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading import limits, numbers, roles
from tactic.reading.cells import Cells, RawTable, Remarks
from tactic.reading.options import ReadOptions
from tactic.tables.names import NameIndex, listed, quoted, tidy

_HIGH = re.compile(r"y(es)?|t(rue)?|on|high|present|pos(itive)?|\+|case|treated|ja|oui").fullmatch
_LOW = re.compile(r"no?|false|off|low|absent|neg(ative)?|-|none|control|placebo").fullmatch


class Variables:
    """The `values` of each usable column, with NaN for a missing cell, and the `levels` behind 0 and 1."""

    def __init__(self, raw: RawTable, options: ReadOptions, remarks: Remarks) -> None:
        self._raw, self._options, self._notes = raw, options, remarks.notes
        self.values: dict[str, Floats] = {}
        self.levels: dict[str, tuple[str, str]] = {}
        selected = _selected(raw, options)
        texts = [cells for name in selected[:50] if isinstance(cells := raw.columns[name], Cells)]
        self._evident = numbers.evident_marks(texts)
        if asked := [quoted(name) for name in raw.columns if name not in selected]:
            remarks.notes.append(f"Left out as asked: {listed(asked, 20)}.")
        if "," in self._evident:
            remarks.notes.append("Numbers have a decimal comma.")
        left_out = [f"{quoted(name)} ({reason})" for name in selected if (reason := self._add(name))]
        remarks.warnings += [f"Left out {column}." for column in left_out]
        if left_out and options.columns:
            raise InputError(f"--columns: {left_out[0]} cannot be modelled")
        if len(self.values) < 2:
            found = f"only {quoted(min(self.values))}" if self.values else "none"
            hint = f"left out: {listed(left_out + asked)}" if len(raw.columns) > 1 else "see --delimiter"
            raise InputError(f"a graph needs two columns that it can use, and the table has {found}; {hint}")

    def _add(self, name: str) -> str | None:
        """Take the column, or return the reason to leave it out."""
        content, chosen = self._raw.columns[name], bool(self._options.columns)
        if isinstance(content, Cells):
            if marks := "|".join(map(re.escape, self._options.missing_values)):
                content = content.replace(f"^({marks})$", "")
            if name in self._raw.unnamed and not chosen and content.matches("^$").mean() > 0.5:
                return "no name, and mostly empty"
            if (dated := roles.holds_dates(content)) and not chosen:
                return "dates or times"
            values = self._days(name, content) if dated else self._numbers(name, content)
            if values is None:
                return self._add_words(name, content)
            content = values
        codes = [numbers.rough_value(mark) for mark in self._options.missing_values]
        content = np.where(np.isin(content, codes), np.nan, content)
        if np.isnan(content).all():
            return "empty"
        if reason := None if chosen else roles.label_role(name, content, name in self._raw.unnamed):
            return reason
        self.values[name] = content
        return None

    def _numbers(self, name: str, cells: Cells) -> Floats | None:
        """None for a column of words."""
        values, coded = np.full(len(cells.array), np.nan), name in self._raw.categorical
        if not len(present := np.flatnonzero(~cells.matches(numbers.MISSING_NUMBER))):
            return values if len(_words(cells)[0]) < 2 else None
        written, rows = cells.take(present), self._raw.rows[present]
        try:
            found, unit = numbers.readings(name, written, rows, self._options.decimal or ".,")
        except numbers.NotANumberError:
            if len(_words(cells)[0]) > 2 and not coded and not roles.has_identifier_name(name):
                raise
            return None
        if not found or (coded and not self._options.columns and len(_words(cells)[0]) > 2):
            return None
        mark = min(found)
        if not np.array_equal(found[mark], found[max(found)]):
            mark = numbers.settle_mark(name, written, found, self._evident, self._raw.delimiter)
            if mark == "," or written.matches(",").any():
                self._notes.append(f"The decimal mark of {quoted(name)} is '{mark}'; see --decimal.")
        if unit:
            self._notes.append(f"{quoted(name)} is in {unit}.")
        values[present] = found[mark]
        return values

    def _days(self, name: str, cells: Cells) -> Floats:
        import pandas as pd

        texts = cells.replace(numbers.MISSING_NUMBER, "").array.to_pylist()
        with suppress(ValueError):
            dates = pd.to_datetime(texts, format="ISO8601", utc=True)
            self._notes.append(f"{quoted(name)} is in days since 1970.")
            return np.asarray((dates - pd.Timestamp(0, tz="UTC")).total_seconds()) / 86_400
        raise InputError(f"to be used, each date in {quoted(name)} must be written year first: 2024-01-31")

    def _add_words(self, name: str, cells: Cells) -> str | None:
        levels, codes = _words(cells)
        gaps = 0 if self._options.columns else np.isnan(codes).mean()
        if len(levels) > 2 and roles.has_identifier_name(name):
            return "an identifier"
        if len(levels) > max(2, min(50, np.isfinite(codes).sum() / 2)):
            return "free text or labels"
        if len(levels) > 2:
            return f"{len(levels)} categories: {listed(map(quoted, levels), 4)}; give each a yes/no column"
        if gaps > (0.5 if len(levels) == 2 else 0):
            return f"blanks beside {listed(map(quoted, levels))}; if a blank means no, write that"
        if len(levels) == 2:
            self.levels[name] = (levels[0], levels[1])
            self._notes.append(f"{quoted(name)} is 0 for {' and 1 for '.join(map(quoted, levels))}.")
        self.values[name] = codes
        return None


def _selected(raw: RawTable, options: ReadOptions) -> list[str]:
    index = NameIndex(list(raw.columns), raw.labels)

    def names(items: Sequence[Hashable], flag: str) -> list[str]:
        lists = (item.split(",") if isinstance(item, str) and item not in index else [item] for item in items)
        return [index.names[index.place(name, flag)] for parts in lists for name in parts]

    excluded, chosen = names(options.exclude, "--exclude"), names(options.columns, "--columns")
    selected = [name for name in dict.fromkeys(chosen or raw.columns) if name not in excluded]
    limits.check_size(columns=len(selected))
    return selected


def _words(cells: Cells) -> tuple[list[str], Floats]:
    """The different values whatever their case, with yes or more last, and each cell's place among them."""
    encoded = cells.replace(numbers.MISSING_TEXT, "").array.dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    keys = [tidy(text).casefold() for text in texts]
    spelt = dict(zip(keys[::-1], texts[::-1], strict=True))
    order = sorted(filter(None, spelt), key=lambda key: (bool(_HIGH(key)) - bool(_LOW(key)), key))
    rank = {key: place for place, key in enumerate(order)}
    codes = np.array([rank.get(key, np.nan) for key in keys])[np.from_dlpack(encoded.indices).astype(int)]
    return [numbers.as_shown(spelt[key]) for key in order], codes
