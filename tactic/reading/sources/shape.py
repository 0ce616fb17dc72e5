"""Tables whose rows are not cases: matrices of correlations, and tables with their variables in rows."""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Grid, Labelled, RawTable, Remarks
from tactic.reading.numbers import rough_value
from tactic.reading.variables.roles import holds_dates
from tactic.tables.names import listed, quoted

_MARGIN = 8
"""A matrix may have this many rows of titles, means or notes, and this many columns before it."""
_CORNER = 40
"""A matrix is judged by this many of its rows and columns."""
_CASE_NAME = re.compile(
    r"(?i)(.*[\W_])?(sample|samp|subject|subj|patient|participant|respondent|person|individual|specimen|donor|"
    r"mouse|animal|replicate|rep|case|obs|observation|cell|gsm|[sed]rr)[\W_]*[a-z]?\d+([\W_].*|[a-z])?|"
    r"(tcga|gtex)[\W_].+|(.*_)?[acgt]{12,}([-.]\d+)?"
)
_VARIABLE_HEADING = re.compile(
    r"(?i)(gene|probe|protein|transcript|metabolite|compound|analyte|otu|asv|taxon|taxa|feature|variable|"
    r"indicator|parameter|marker|measure)s?[\W_]*(id|name|symbol|set)?|symbol|id_ref|ensembl.*|#otu id"
)
_VARIABLE_NAME = re.compile(
    r"(?i)(gene|probe|protein|metabolite|otu|asv|feature|var(iable)?|ens[a-z]+|cg|nm|ilmn)[\W_]*\d[\w.]*|\w+_at|"
    r"([a-z]{3}-)?mir-.+"
)
_LIKE_A_CASE = re.compile(r"(?i)(s|p|id|wt|ko|ctrl|control|trt|treat(ed|ment)?|tumou?r|normal)[\W_]*\d+")
"""These can also number the items of a questionnaire."""

Column = Cells | Floats | Labelled


def refuse_matrix(columns: Sequence[Column], rows: int) -> None:
    """Stop if the columns hold a symmetric matrix or one triangle of it, perhaps with labels and margins."""
    if rows > 3 * len(columns) + _MARGIN:
        return
    numbers = _rough_numbers(columns[: _CORNER + _MARGIN], 3 * _CORNER + _MARGIN)
    # Some programs print each correlation's p-value and count in rows of their own.
    for step, top, left in product((1, 2, 3), range(_MARGIN), range(_MARGIN)):
        size = min(len(range(top, rows, step)), len(columns) - left)
        if size < 3 or rows - size * step > _MARGIN or len(columns) - size > _MARGIN:
            continue
        corner = min(size, _CORNER)
        block = numbers[top::step, left:][:corner, :corner]
        outside = np.isfinite(numbers[:top]).any(axis=1).sum() + max(rows - top - size * step, 0)
        if outside <= max(3, size // 3) and _is_matrix(block):
            correlations = np.nanmax(np.abs(block)) <= 1.001
            kind = "a correlation matrix" if correlations else "a covariance matrix, or another symmetric one"
            raise InputError(
                f"the table is {kind}, and a graph needs rows of cases; give the data that it was computed "
                "from, with a row for each case and a column for each variable"
            )


def _is_matrix(block: Floats) -> bool:
    above = np.triu_indices(len(block), 1)
    upper, lower = block[above], block.T[above]
    for filled, mirror in ((upper, lower), (lower, upper)):
        known = filled[np.isfinite(filled)]
        # A few whole numbers, or a few different ones, can mirror each other by chance.
        varied = len(np.unique(known)) >= min(len(filled) / 2, 6) and (len(block) > 5 or (known % 1).any())
        if len(known) < 0.8 * len(filled) or not varied:
            continue
        mirrored = np.isclose(filled, mirror, rtol=2e-3, atol=0, equal_nan=True).mean() > 0.9
        empty = not np.nan_to_num(mirror).any()
        # Papers often print one kind of correlation above the diagonal, and another below it.
        unit = (np.nan_to_num(block.diagonal(), nan=1) == 1).all() and np.nanmax(np.abs(block)) <= 1
        if mirrored or empty or unit:
            return True
    return False


def _rough_numbers(columns: Sequence[Column], rows: int) -> Floats:
    """Return the first `rows` as numbers, with NaN for any other cell. Stars of significance are dropped."""
    numbers: list[list[float] | Floats] = []
    for column in columns:
        if isinstance(column, Cells):
            numbers.append(
                [
                    rough_value(cell.rstrip("* ").replace("\u2212", "-"))
                    for cell in column.array[:rows].to_pylist()
                ]
            )
        else:
            numbers.append(
                np.full_like(column.codes[:rows], np.nan) if isinstance(column, Labelled) else column[:rows]
            )
    values = np.array(numbers, dtype=np.float64).T
    return np.where(np.abs(values) < 1e100, values, np.nan)


def check_orientation(raw: RawTable, remarks: Remarks) -> None:
    """Stop if the names show that the variables are in rows, and warn if only the numbers suggest it."""
    names, columns = list(raw.columns), list(raw.columns.values())
    if len(names) < 4 or len(raw.rows) < 2:
        return
    first = columns[0].array[: limits.HEAD_ROWS].to_pylist() if isinstance(columns[0], Cells) else []
    labels, heading = (raw.row_labels, raw.row_heading) if raw.row_labels else (first, names[0])
    labelled = len(set(labels)) > 0.9 * len(labels) and _mostly([np.isnan(rough_value(a)) for a in labels])
    if _mostly([_CASE_NAME.fullmatch(label) for label in labels]):
        return
    if isinstance(columns[0], Cells) and holds_dates(columns[0]):
        return
    cases = _mostly([_CASE_NAME.fullmatch(name) for name in names[1:]])
    variables = bool(_VARIABLE_HEADING.fullmatch(heading)) or _mostly(
        list(map(_VARIABLE_NAME.fullmatch, labels))
    )
    if not (labelled or cases or variables):
        return
    by_row, by_column = _shares_of_variance(columns[1:100])
    alike = by_column < 0.1 * by_row and by_row > 0.3
    numbered = _mostly([re.search(r"\d$", name) for name in names[1:]])
    seeming = (
        f"variables seem to be in rows, with a column for each case ({listed(map(quoted, names[1:]), 3)})"
    )
    if (cases and (labelled or variables)) or (variables and (alike or (numbered and by_column < 0.1))):
        raise InputError(
            f"the table's {seeming}; turn it with --transpose, or give --no-transpose if its columns are the "
            "variables after all"
        )
    # A few repeats of one measurement look just the same, so the numbers count only in a wide table.
    by_numbers = alike and (cases or (by_row > 0.7 and len(names) > 10))
    by_names = labelled and by_column < 0.02 and _mostly([_LIKE_A_CASE.fullmatch(name) for name in names[1:]])
    if by_numbers or by_names or (labelled and (alike or numbered) and len(names) > 2 * len(raw.rows)):
        remarks.warnings.append(f"The {seeming}. If so, turn the table with --transpose.")


def _mostly(findings: Sequence[object]) -> bool:
    return sum(map(bool, findings)) > 0.7 * len(findings)


def _shares_of_variance(columns: Sequence[Column]) -> tuple[float, float]:
    """Return how much of the cells' variance lies between rows, and how much between columns.

    Variables differ in their level, and cases hardly do. Ranks keep a few large cells from deciding.
    """
    values = _rough_numbers(columns, limits.HEAD_ROWS)
    values = values[:, np.isfinite(values).mean(axis=0) > 0.5]
    if values.shape[1] < 3:
        return 0.0, 1.0
    ranks = np.ma.masked_array(np.searchsorted(np.sort(values, axis=None), values), np.isnan(values))
    total = max(ranks.var(), 1e-9)
    return float(ranks.mean(axis=1).var() / total), float(ranks.mean(axis=0).var() / total)


def transposed(grid: Grid, remarks: Remarks) -> Grid:
    """Turn the grid's rows into columns. Titles and notes, which fill few cells, are left out."""
    rows = [list(row) for row in grid.rows()]
    filled = np.array([sum(map(bool, row)) for row in rows])
    kept = np.flatnonzero(filled > min(2, filled.max() / 2))
    if lost := [str(row + 1) for row in np.setdiff1d(np.flatnonzero(filled), kept)]:
        remarks.warnings.append(f"Left out before turning the table, as nearly empty: row {listed(lost, 5)}.")
    if grid.fields is not None and len(kept) > 1 and grid.fields[kept[0]] == grid.fields[kept[1]] - 1:
        rows[kept[0]] = ["", *rows[kept[0]][:-1]]  # R's write.table gives its row names no heading
    remarks.notes.append("The table was turned, so a row's number below is that of a column in the file.")
    columns = [Cells.of(rows[row]) for row in kept]
    return Grid(columns, grid.delimiter, guessed_encoding=grid.guessed_encoding)
