"""Run any method on any table: what the method cannot use is made plain first, and a warning says how."""

from dataclasses import replace

import numpy as np

from tactic.graphs.knowledge import Knowledge
from tactic.methods.checks import checked_call
from tactic.methods.discovery import Discovery, Method, handled_by
from tactic.tables.grading import graded, level_orders
from tactic.tables.imputation import filled_in
from tactic.tables.names import counted, listed, quoted
from tactic.tables.row_samples import keeping_rows
from tactic.tables.table import Table

SMALL_LOSS = 0.1
"""Up to this share of incomplete rows is dropped. Beyond it, their gaps are filled."""


def run_method(method: Method, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
    """Run `method`, after adapting the table for whatever the method's `handles` does not list."""
    handled, warnings, orders = handled_by(method), [], {}
    if table.unordered.any() and "categories" not in handled:
        orders = level_orders(table)
        table = graded(table, orders)
        names = listed(quoted(table.names[column]) for column in orders)
        warnings.append(
            f"This method cannot use categories, so it got the levels of {names} as grades, in the order "
            "that the other columns suggest. It may miss or invent links of such a column."
        )
    if "missing" not in handled and table.missing.any():
        table, done = _completed(table)
        warnings.append(f"This method cannot use missing cells, so {done}.")
    if table.environments is not None and "environments" not in handled:
        warnings.append(
            f"This method cannot use environments, so the rows of all {len(table.environments.labels)} were "
            "pooled. Differences between them can show as edges."
        )
        table = replace(table, environments=None)
    if table.subjects is not None and "subjects" not in handled:
        warnings.append(
            f"This method cannot use subjects, so the rows of all {len(np.unique(table.subjects)):,} were "
            "pooled. Differences between them can show as edges."
        )
        table = replace(table, subjects=None, time=None)
    if table.serial and "rows" not in handled:
        warnings.append(
            "This method cannot use time, so it takes the rows to be independent. It finds no delays, and "
            "trends can show as edges."
        )
    found = checked_call(method, table, knowledge, rng)
    if not warnings:
        return found
    generated = found.generated
    if generated is not None and orders:
        # The generated rows hold grades, which are turned back into the table's levels.
        generated = np.array(generated, dtype=np.float64)
        for column, order in orders.items():
            grades = np.nan_to_num(generated[:, column]).round().clip(0, len(order) - 1)
            generated[:, column] = order[grades.astype(int)]
    return replace(found, warnings=(*warnings, *found.warnings), generated=generated)


def _completed(table: Table) -> tuple[Table, str]:
    """Drop or fill the incomplete rows, and return the words that say which was done."""
    gaps = table.missing
    incomplete = gaps.any(axis=1)
    rest = keeping_rows(table, np.flatnonzero(~incomplete))
    if incomplete.mean() <= SMALL_LOSS and np.ptp(rest.values, axis=0).all():
        return rest, f"{incomplete.sum():,} of {table.n:,} rows were dropped"
    cells = counted(int(gaps.sum()), "gap")
    return filled_in(table), f"it got {cells} filled in by imputation, and takes those guesses for data"
