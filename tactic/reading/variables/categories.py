"""Labels to a variable: two values, grades in their order, or unordered levels with the rare ones pooled."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading.cells import Cells, Labelled, Remarks
from tactic.reading.numbers import MISSING_TEXT, as_shown
from tactic.reading.variables.scales import is_no_answer, number_order, pair_order, scale_order
from tactic.tables.names import counted, listed, quoted, tidy
from tactic.tables.table import Kind

MOST_LEVELS = 30
FEWEST_CELLS = 5
"""A level with fewer is rare, unless it has a twentieth of a small table."""
POOLED = "(other)"


class Variable(NamedTuple):
    """Holds one column as numbers, with its kind and the labels that the numbers stand for."""

    values: Floats
    """With NaN for a missing cell."""
    kind: Kind = "continuous"
    levels: tuple[str, ...] = ()


def label_key(label: str) -> str | float:
    """Return what stays the same however a label is typed: `Drug A` and `drug a`, or 1 and 1.0."""
    return float(label) if re.fullmatch(r"-?\d{1,15}(\.0*)?", label) else tidy(label).casefold()


def labelled(content: Cells | Floats | Labelled, marks: Sequence[str], guessed_encoding: bool) -> Labelled:
    """Take any column as the labels that occur in it. `marks` and the usual ones for a gap are missing."""
    if isinstance(content, Cells):
        encoded = content.array.dictionary_encode()
        texts = [as_shown(text) for text in encoded.dictionary.to_pylist()]
        content = _merged(Labelled(texts, np.from_dlpack(encoded.indices).astype(float)), guessed_encoding)
    elif not isinstance(content, Labelled):
        values = np.unique(content[~np.isnan(content)])
        codes = np.where(np.isnan(content), np.nan, values.searchsorted(content))
        content = Labelled([f"{value:.15g}" for value in values], codes)
    gaps, used = set(map(label_key, marks)), zip(content.labels, content.counts(), strict=True)
    return content.keeping([label for label, count in used if count and label_key(label) not in gaps])


def _merged(column: Labelled, guessed_encoding: bool) -> Labelled:
    """Sorted, without the usual marks for a gap, and with each label under its most frequent spelling."""
    words = [label for label in column.labels if not re.match(MISSING_TEXT, label)]
    # Genotypes differ by case. Among codes such as EU and AS, NA is one more.
    genotypes = all(re.fullmatch(r"(?i)(([a-z])\2)+|[acgt]{2}", word) for word in words)
    if len(words) > 1 and not genotypes and all(re.fullmatch("[A-Z]{2}", word) for word in words):
        words += [label for label in column.labels if label == "NA"]
    # Read in the wrong code page, different words can look like one word in two cases.
    exact = {word for word in words if genotypes or (guessed_encoding and not word.isascii())}
    keys = {word: word if word in exact else label_key(word) for word in words}
    commonest_first = [column.labels[place] for place in np.argsort(-column.counts(), kind="stable")]
    spelt = {keys[label]: label for label in reversed(commonest_first) if label in keys}
    order = [spelt[key] for key in sorted(spelt, key=lambda key: (isinstance(key, str), key))]
    return column.keeping(order, {word: spelt[key] for word, key in keys.items()})


def grades(name: str, column: Labelled, order: Sequence[str], remarks: Remarks) -> Variable:
    """Code a column that the user calls ordinal, in the `order` given, or else in that of its labels."""
    if order:
        places = {label_key(label): place for place, label in enumerate(order)}
        if len(places) < len(order):
            raise InputError(f"--ordinal: the order of {quoted(name)} has a level twice")
        if unknown := [quoted(label) for label in column.labels if label_key(label) not in places]:
            raise InputError(
                f"--ordinal: the order of {quoted(name)} lacks {listed(unknown)}; add each to it, or to "
                "--missing-values"
            )
        return _ordered(name, column, sorted(column.labels, key=lambda a: places[label_key(a)]), remarks)
    found = column.labels if column.ordered else _usual_order(column) or number_order(column.labels)
    if not found and len(column.labels) > 2:
        raise InputError(
            f"--ordinal: the order of {quoted(name)} is unclear ({listed(map(quoted, column.labels), 5)}); "
            f'give it from low to high, as in --ordinal "{name}=first<second<third"'
        )
    return _ordered(name, column, found or pair_order(column.labels), remarks)


def category(name: str, column: Labelled, unordered: bool, remarks: Remarks) -> Variable | None:
    """Code labels as grades if they show an order and are not called `unordered`. Free text gives None."""
    counts = column.counts()
    if (
        not unordered
        and len(counts) > 1
        and (order := column.labels if column.ordered else _usual_order(column))
    ):
        return _ordered(name, column, order, remarks)
    if len(counts) > 2:
        rare = _rare(column)
        if len(counts) > counts.sum() / 2 or counts[rare].sum() > counts.sum() / 2:
            return None
        column = _pooled(name, column, rare, remarks)
    if len(column.labels) <= 2:
        return _ordered(name, column, pair_order(column.labels), remarks)
    remarks.notes.append(
        f"{quoted(name)} has {len(column.labels)} categories: {listed(map(quoted, column.labels), 6)}."
    )
    return Variable(column.codes, "unordered", tuple(column.labels))


def _rare(column: Labelled) -> np.ndarray:
    """Which levels are too rare to stand alone. Only their counts decide, never their labels."""
    counts = column.counts()
    too_many = counts <= np.sort(counts)[-MOST_LEVELS] if len(counts) > MOST_LEVELS else False
    return (counts < _fewest(counts.sum())) | too_many


def _fewest(cells: int) -> float:
    return min(FEWEST_CELLS, max(2, cells / 20))


def _usual_order(column: Labelled) -> list[str] | None:
    """The order of a usual scale. It may leave out `don't know` and the like, and a few stray cells."""
    counts = column.counts()
    if len(counts) > max(2, min(MOST_LEVELS, counts.sum() / 2)):
        return None
    rare = _rare(column)
    answers = [label for label in column.labels if not is_no_answer(label)]
    common = [label for label in answers if not rare[column.labels.index(label)]]
    tried = [column.labels, answers, common if counts[rare].sum() < _fewest(counts.sum()) else []]
    return next(filter(None, (scale_order(labels) for labels in tried if len(labels) > 1)), None)


def _pooled(name: str, column: Labelled, rare: np.ndarray, remarks: Remarks) -> Labelled:
    counts, common = column.counts(), [a for a, b in zip(column.labels, rare, strict=True) if not b]
    few = [label for label in column.labels if label not in common]
    if few and counts[rare].sum() < _fewest(counts.sum()) and len(common) > 1:
        return _without_others(name, column, common, "too rare for a level", remarks)
    if len(few) < 2:
        return column
    remarks.warnings.append(
        f"Pooled {len(few)} rare levels of {quoted(name)} as {POOLED!r}: {listed(map(quoted, few), 5)}."
    )
    return column.keeping(list(dict.fromkeys([*common, POOLED])), dict.fromkeys(few, POOLED))


def _without_others(name: str, column: Labelled, kept: list[str], why: str, remarks: Remarks) -> Labelled:
    counts = zip(column.labels, column.counts().tolist(), strict=True)
    if lost := [
        f"{quoted(label)} ({counted(count, 'cell')})" for label, count in counts if label not in kept
    ]:
        remarks.warnings.append(f"Counted as missing in {quoted(name)}, being {why}: {listed(lost, 5)}.")
    return column.keeping(kept)


def _ordered(name: str, column: Labelled, order: list[str], remarks: Remarks) -> Variable:
    column = _without_others(name, column, order, "off its scale", remarks)
    if len(order) > 2:
        remarks.notes.append(f"{quoted(name)} has grades, from low to high: {listed(map(quoted, order), 9)}.")
    elif len(order) == 2:
        remarks.notes.append(f"{quoted(name)} is 0 for {' and 1 for '.join(map(quoted, order))}.")
        if column.counts().min() == 1:
            once = quoted(order[column.counts().argmin()])
            remarks.warnings.append(f"{quoted(name)} is {once} only once, so its links rest on one row.")
    return Variable(column.codes, "ordered", tuple(order))
