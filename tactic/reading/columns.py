"""Choose the columns to model, and turn each into numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells
from tactic.reading.numbers import NotANumberError, Numbers, parse_numbers, settle_mark
from tactic.reading.options import ReadOptions
from tactic.reading.raw import Column, RawTable
from tactic.reading.remarks import Remarks
from tactic.reading.roles import has_identifier_name, holds_dates, label_role
from tactic.reading.spelling import MISSING_NUMBER, rough_value
from tactic.reading.words import Words
from tactic.tables.names import NameIndex, listed, quoted


@dataclass
class Variables:
    values: dict[str, Floats] = field(default_factory=dict)
    """By name, with NaN for a missing cell."""
    levels: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The words behind 0 and 1 in each two-valued column of text."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The other columns, each with the reason."""


def choose_variables(raw: RawTable, options: ReadOptions, remarks: Remarks) -> Variables:
    columns = _selected(raw.columns, options)
    wanted = {column.name for column in columns}
    result = Variables(
        left_out={column.name: "as asked" for column in raw.columns if column.name not in wanted}
    )
    columns = [_without_marks(column, options.missing_values) for column in columns]
    found = {column.name: _understand(column, raw.rows, options) for column in columns}
    numeric = [item for item in found.values() if isinstance(item, Numbers)]
    evident = {mark for item in numeric if len(item.readings) == 1 for mark in item.readings if mark}
    codes = [rough_value(mark) for mark in options.missing_values]
    codes += [float(mark) for mark in options.missing_values if re.fullmatch("[+-]?inf", mark)]

    for column in columns:
        name, item = column.name, found[column.name]
        if isinstance(item, Numbers):
            values = _read_numbers(column, item, evident, raw.delimiter, remarks)
            values = np.where(np.isin(values, codes), np.nan, values) if codes else values
            reason = (
                "empty" if np.isnan(values).all() else None if options.columns else label_role(column, values)
            )
        elif isinstance(item, Words):
            values, reason = item.codes, _why_not_words(column, item, bool(options.columns))
            if reason is None and len(item.levels) == 2:
                result.levels[name] = (item.levels[0], item.levels[1])
                remarks.notes.append(
                    f"{quoted(name)} is 0 for {' and 1 for '.join(map(quoted, item.levels))}."
                )
        else:
            result.left_out[name] = item
            continue
        if reason is None:
            result.values[name] = values
        else:
            result.left_out[name] = reason
    if "," in evident:
        remarks.notes.append("Numbers have a decimal comma.")
    _report_left_out(result, options, remarks)
    return result


def _selected(columns: list[Column], options: ReadOptions) -> list[Column]:
    index = NameIndex([column.name for column in columns])

    def places(items: Sequence[str], flag: str) -> list[int]:
        names = [name for item in items for name in ([item] if item in index else item.split(","))]
        return list(dict.fromkeys(index.place(name, flag) for name in names))

    excluded = places(options.exclude, "--exclude")
    chosen = places(options.columns, "--columns") or range(len(columns))
    selected = [columns[place] for place in chosen if place not in excluded]
    limits.check_columns(len(selected))
    return selected


def _without_marks(column: Column, marks: Sequence[str]) -> Column:
    if not marks or not isinstance(column.content, Cells):
        return column
    return replace(column, content=column.content.replace(f"^({'|'.join(map(re.escape, marks))})$", ""))


def _understand(column: Column, rows: Ints, options: ReadOptions) -> Numbers | Words | str:
    """The column's content, or the reason to leave it out."""
    cells, chosen = column.content, bool(options.columns)
    if not isinstance(cells, Cells):
        return Numbers({"": cells})
    if column.kind == "unnamed" and not chosen and cells.filled().mean() < 0.5:
        return "no name, and mostly empty"
    if column.kind == "date" or holds_dates(cells):
        return _days(column.name, cells, rows) if chosen else "dates or times"
    try:
        numbers = parse_numbers(column.name, cells, rows, options.decimal)
    except NotANumberError:
        words = Words.of(cells)
        if len(words.levels) <= 2 or column.kind == "category" or has_identifier_name(column.name):
            return words
        raise
    if numbers is not None and (column.kind != "category" or chosen):
        return numbers
    words = Words.of(cells)
    if numbers is not None and len(words.levels) <= 2:
        return numbers
    return "empty" if len(words.levels) <= 1 and cells.matches(MISSING_NUMBER).all() else words


def _days(name: str, cells: Cells, rows: Ints) -> Numbers:
    import pandas as pd

    dates = pd.to_datetime(cells.texts(), format="ISO8601", errors="coerce", utc=True)
    for row in np.flatnonzero(dates.isna() & ~cells.matches(MISSING_NUMBER)).tolist():
        raise InputError(
            f"row {rows[row]}, column {quoted(name)}: to be used as a number, the date "
            f"{quoted(cells[row])} must be written year first, as in 2024-01-31"
        )
    return Numbers(
        {"": np.asarray((dates - pd.Timestamp(0, tz="UTC")).total_seconds()) / 86_400}, "days since 1970"
    )


def _read_numbers(
    column: Column, numbers: Numbers, evident: set[str], delimiter: str | None, remarks: Remarks
) -> Floats:
    name, mark = column.name, next(iter(numbers.readings))
    if numbers.unit:
        remarks.notes.append(f"{quoted(name)} is in {numbers.unit}.")
    if isinstance(column.content, Cells) and numbers.is_ambiguous:
        mark = settle_mark(name, column.content, numbers, evident, delimiter)
        row = int(np.argmax(column.content.matches("[.,]")))
        if mark != "." or "," in column.content[row]:
            remarks.notes.append(
                f"In {quoted(name)}, {quoted(column.content[row])} is read as "
                f"{numbers.readings[mark][row]:g} (--decimal changes that)."
            )
    return numbers.readings[mark]


def _why_not_words(column: Column, words: Words, chosen: bool) -> str | None:
    gaps = 0 if chosen else np.isnan(words.codes).mean()
    if len(words.levels) == 1 and gaps:
        return f"only {quoted(words.levels[0])} and blanks; if a blank means no, write that"
    if len(words.levels) <= 2:
        return "text, and mostly empty" if gaps > 0.5 else None
    return "an identifier" if has_identifier_name(column.name) else words.description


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
