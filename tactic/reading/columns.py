"""Choose the columns to model, and turn each into numbers."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Column, RawTable, Remarks
from tactic.reading.numbers import (
    MISSING_NUMBER,
    MISSING_TEXT,
    NotANumberError,
    Numbers,
    as_shown,
    parse_numbers,
    rough_value,
    settle_mark,
)
from tactic.reading.options import ReadOptions
from tactic.reading.roles import has_identifier_name, holds_dates, label_role
from tactic.tables.names import NameIndex, listed, quoted, tidy

_HIGH = re.compile(r"y(es)?|t(rue)?|on|high|present|pos(itive)?|\+|case|treated|ja|oui").fullmatch
_LOW = re.compile(r"no?|false|off|low|absent|neg(ative)?|-|none|control|placebo").fullmatch


@dataclass
class Variables:
    values: dict[str, Floats] = field(default_factory=dict)
    """By name, with NaN for a missing cell."""
    levels: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The words behind 0 and 1 in each two-valued column of text."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The other columns, each with the reason."""


def choose_variables(raw: RawTable, options: ReadOptions, remarks: Remarks) -> Variables:
    columns = {column.name: column for column in _selected(raw, options)}
    result = Variables(
        left_out={other.name: "as asked" for other in raw.columns if other.name not in columns}
    )
    found = {name: _understand(column, raw.rows, options) for name, column in columns.items()}
    readings = [item.readings for item in found.values() if isinstance(item, Numbers)]
    evident = {mark for marks in readings if len(marks) == 1 for mark in marks if mark}
    codes = [rough_value(mark) for mark in options.missing_values]
    for name, item in found.items():
        content, reason = columns[name].content, None
        if isinstance(item, Numbers):
            values = next(iter(item.readings.values()))
            if item.unit:
                remarks.notes.append(f"{quoted(name)} is in {item.unit}.")
            if len(item.readings) > 1 and isinstance(content, Cells):
                content = _without_marks(content, options)
                values = settle_mark(name, content, item, evident, raw.delimiter, remarks.notes)
            values = np.where(np.isin(values, codes), np.nan, values) if codes else values
            if np.isnan(values).all():
                reason = "empty"
            elif not options.columns:
                reason = label_role(columns[name], values)
        elif isinstance(item, str):
            reason = item
        else:
            levels, values = item
            if not (reason := _why_not_words(name, levels, values, options)) and len(levels) == 2:
                result.levels[name] = (levels[0], levels[1])
                remarks.notes.append(f"{quoted(name)} is 0 for {' and 1 for '.join(map(quoted, levels))}.")
        if reason:
            result.left_out[name] = reason
        else:
            result.values[name] = values
    if "," in evident:
        remarks.notes.append("Numbers have a decimal comma.")
    _report_left_out(result, options, remarks)
    return result


def _selected(raw: RawTable, options: ReadOptions) -> list[Column]:
    index = NameIndex([column.name for column in raw.columns], raw.labels)

    def places(items: Sequence[Hashable], flag: str) -> list[int]:
        lists = (item.split(",") if isinstance(item, str) and item not in index else [item] for item in items)
        return list(dict.fromkeys(index.place(name, flag) for names in lists for name in names))

    excluded = places(options.exclude, "--exclude")
    chosen = places(options.columns, "--columns") or range(len(raw.columns))
    selected = [raw.columns[place] for place in chosen if place not in excluded]
    limits.check_columns(len(selected))
    return selected


def _without_marks(cells: Cells, options: ReadOptions) -> Cells:
    marks = "|".join(map(re.escape, options.missing_values))
    return cells.replace(f"^({marks})$", "") if marks else cells


def _understand(column: Column, rows: Ints, options: ReadOptions) -> Numbers | tuple[list[str], Floats] | str:
    """The column's numbers, or its words, or the reason to leave it out."""
    if not isinstance(column.content, Cells):
        return Numbers({"": column.content})
    cells, chosen = _without_marks(column.content, options), bool(options.columns)
    if column.kind == "unnamed" and not chosen and cells.filled().mean() < 0.5:
        return "no name, and mostly empty"
    if column.kind == "date" or holds_dates(cells):
        return _days(column.name, cells, rows) if chosen else "dates or times"
    try:
        numbers = parse_numbers(column.name, cells, rows, options.decimal)
    except NotANumberError:
        if len(_words(cells)[0]) > 2 and column.kind != "category" and not has_identifier_name(column.name):
            raise
        numbers = None
    if numbers and (column.kind != "category" or chosen or len(_words(cells)[0]) <= 2):
        return numbers
    levels, codes = _words(cells)
    return "empty" if len(levels) <= 1 and cells.matches(MISSING_NUMBER).all() else (levels, codes)


def _words(cells: Cells) -> tuple[list[str], Floats]:
    """The different values whatever their case, with yes or more last, and each cell's place among them."""
    texts, places = cells.distinct()
    keys = ["" if re.match(MISSING_TEXT, text) else tidy(text).casefold() for text in texts]
    spelt = dict(zip(keys[::-1], texts[::-1], strict=True))
    order = sorted(filter(None, spelt), key=lambda key: (bool(_HIGH(key)) - bool(_LOW(key)), key))
    rank = {key: place for place, key in enumerate(order)}
    return [as_shown(spelt[key]) for key in order], np.array([rank.get(key, np.nan) for key in keys], float)[
        places
    ]


def _days(name: str, cells: Cells, rows: Ints) -> Numbers:
    import pandas as pd

    texts = cells.texts()
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    for row in np.flatnonzero(dates.isna() & ~cells.matches(MISSING_NUMBER)).tolist():
        raise InputError(
            f"row {rows[row]}, column {quoted(name)}: to be used as a number, the date "
            f"{quoted(texts[row])} must be written year first, as in 2024-01-31"
        )
    seconds = np.asarray((dates - pd.Timestamp(0, tz="UTC")).total_seconds())
    return Numbers({"": seconds / 86_400}, "days since 1970")


def _why_not_words(name: str, levels: list[str], codes: Floats, options: ReadOptions) -> str | None:
    gaps = 0 if options.columns else np.isnan(codes).mean()
    if len(levels) == 1 and gaps:
        return f"only {quoted(levels[0])} and blanks; if a blank means no, write that"
    if len(levels) <= 2:
        return "text, and mostly empty" if gaps > 0.5 else None
    if has_identifier_name(name):
        return "an identifier"
    few = len(levels) <= min(50, np.isfinite(codes).sum() / 2)
    return f"{len(levels)} categories: {listed(map(quoted, levels), 4)}" if few else "free text or labels"


def _report_left_out(variables: Variables, options: ReadOptions, remarks: Remarks) -> None:
    asked = [quoted(name) for name, reason in variables.left_out.items() if reason == "as asked"]
    others = [
        f"{quoted(name)} ({reason})" for name, reason in variables.left_out.items() if reason != "as asked"
    ]
    recode = "To use categories, give each a yes/no column of its own, or numbers if they have an order."
    if others and options.columns:
        raise InputError(f"--columns: {others[0]} cannot be modelled. {recode}")
    if len(variables.values) < 2:
        found = f"only {quoted(next(iter(variables.values)))}" if variables.values else "none"
        whole_rows = len(variables.values) + len(variables.left_out) == 1
        hint = "no delimiter splits its rows" if whole_rows else f"left out: {listed(others + asked)}"
        raise InputError(
            f"a graph needs two columns of numbers or yes/no values, and the table has {found}; {hint}"
        )
    if asked:
        remarks.notes.append(f"Left out as asked: {listed(asked, 20)}.")
    for other in others:
        remarks.warnings.append(f"Left out {other}.{' ' + recode if ' categories: ' in other else ''}")
