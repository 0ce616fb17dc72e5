"""From a table, its edge probabilities and a question to the answer."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from tactic.arrays import Floats
from tactic.effects.labelled_levels import levels_of
from tactic.effects.total.answer import Answer
from tactic.effects.total.columns import relevant_columns, restating_columns, varying_columns
from tactic.effects.total.doubts import greatest_doubts
from tactic.effects.total.fits import Fits
from tactic.effects.total.orders import Orders
from tactic.effects.total.question import LEAST_ROWS_OF_LEVEL, Question
from tactic.effects.total.sample import UsableRows
from tactic.graphs.knowledge import Knowledge
from tactic.tables.names import counted, listed, quoted
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table

_ON_PATH = 0.1
"""The share of graphs from which a column may pass the effect on."""


def estimate_effect(
    table: Table,
    probabilities: Floats,
    knowledge: Knowledge,
    question: Question,
    rng: np.random.Generator,
    confounded: Floats | None = None,
) -> Answer:
    """Answer `question`, given the (d, d) probabilities of edges and perhaps of hidden common causes."""
    columns = relevant_columns(table, probabilities, question.cause, question.outcome)
    notes = _uncompared_levels(table, question)
    if len(columns) < varying_columns(table).sum():
        notes.append(
            f"Of the {table.d:,} columns, the {len(columns)} most closely tied to the cause and the outcome "
            "were considered."
        )
    restating = restating_columns(table.select(columns), probabilities[np.ix_(columns, columns)])
    if restating.any():
        names = listed(quoted(table.names[column]) for column in columns[restating])
        notes.append(f"Left alone as restating the cause or the outcome: {names}.")
    columns = columns[~restating]
    orders = Orders.draw(probabilities[np.ix_(columns, columns)], knowledge.select(columns), rng)
    rows = UsableRows.of(table.select(columns), question, orders.between.mean(axis=0) > _ON_PATH, rng)
    adjusted = orders.adjusted[orders.typical]
    if gaps := int(rows.table.missing[:, adjusted].sum()):
        notes.append(f"Filled {counted(gaps, 'gap')} in the adjusted columns from similar rows.")
    # The fits are small, so threads would spend their time waiting for each other.
    with threadpool_limits(1):
        fits = Fits.of(rows, question, orders, rng)
    doubts = greatest_doubts(orders, fits.draws.values[:, 0], float(fits.draws.errors[orders.typical, 0]))
    return Answer(
        question,
        table.names,
        _outcome_levels(rows),
        tuple(fits.contrast(place) for place in range(len(question.ends))),
        None if question.by_level else fits.curve(),
        orders.chance,
        orders.known,
        columns,
        adjusted_shares=orders.adjusted.mean(axis=0),
        adjusted=tuple(columns[adjusted].tolist()),
        consequences=tuple(columns[2:][~adjusted[2:]].tolist()),
        edge_shares=orders.graphs.mean(axis=0),
        doubts=tuple(
            replace(doubt, source=int(columns[doubt.source]), target=int(columns[doubt.target]))
            for doubt in doubts
        ),
        robustness=fits.robustness,
        confounded=None if confounded is None else float(confounded[question.cause, question.outcome]),
        cause_values=rows.table.values[:, 0].copy(),
        acted_on_rows=int(rows.table.acted_on[:, 0].sum()),
        serial=is_serial(table.select(columns)),
        notes=(*rows.notes, *notes),
    )


def _uncompared_levels(table: Table, question: Question) -> list[str]:
    """Return a note on any levels that are too rare to be compared."""
    if not question.rare_levels:
        return []
    name, levels = quoted(table.names[question.cause]), listed(map(str, question.rare_levels))
    return [f"Not compared, having under {LEAST_ROWS_OF_LEVEL} rows: the levels {levels} of {name}."]


def _outcome_levels(rows: UsableRows) -> tuple[str, ...]:
    """Return the labels of an outcome that is counted in steps of 1 between its levels."""
    table, levels = rows.table, levels_of(rows.table, 1)
    if levels is None or not np.array_equal(rows.outcome, table.values[:, 1]):
        return ()
    return levels.labels if table.names[1] in table.levels or levels.values.tolist() == [0, 1] else ()
