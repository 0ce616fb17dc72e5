"""From a table, its edge probabilities and a question to the answer, if the rows are no series."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from tactic.arrays import Floats
from tactic.effects.total.answer import Answer
from tactic.effects.total.columns import considered_columns
from tactic.effects.total.doubts import greatest_doubts
from tactic.effects.total.fits import Fits
from tactic.effects.total.grouped import Between, Design
from tactic.effects.total.orders import Orders
from tactic.effects.total.question import Question, check_order, outcome_levels
from tactic.effects.total.sample import UsableRows
from tactic.graphs.drawn import known_order
from tactic.graphs.knowledge import Knowledge
from tactic.tables.between import varies_only_between
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table

MOST_COLUMNS, FEWEST_COLUMNS, ROWS_PER_COLUMN = 120, 12, 5
_ON_PATH = 0.1
"""The share of graphs from which a column may pass the effect on."""


def estimate_effect(
    table: Table, probabilities: Floats, knowledge: Knowledge, question: Question, rng: np.random.Generator
) -> Answer:
    """Answer `question`, given the (d, d) probabilities of edges."""
    check_order(table, knowledge, question.cause, question.outcome, series=False)
    room = int(np.clip(table.n // ROWS_PER_COLUMN, FEWEST_COLUMNS, MOST_COLUMNS))
    columns, notes = considered_columns(table, probabilities, question, room)
    part = table.select(columns)
    orders = _orders(part, probabilities[np.ix_(columns, columns)], knowledge.select(columns), rng)
    rows = UsableRows.of(part, question, orders.between.mean(axis=0) > _ON_PATH, rng)
    design, adjusted = Design.of(rows.table), orders.adjusted[orders.typical]
    notes = [*design.notes(), *rows.notes, *notes]
    if gaps := int(rows.table.missing[:, adjusted].sum()):
        notes.append(f"Filled {counted(gaps, 'gap')} in the adjusted columns from similar rows.")
    # The fits are small, so threads would spend their time waiting for each other.
    with threadpool_limits(1):
        fits = Fits.of(rows, design, question, orders, rng)
    error = float(fits.draws.errors[orders.typical, 0])
    doubts = greatest_doubts(orders.graphs, orders.chance, fits.draws.values[:, 0], error)
    crowded_out = (
        adjusted & [not one.straight.size for one in fits.estimator.sample.terms]
        if design.between
        else np.zeros_like(adjusted)
    )
    if crowded_out.any():
        names = listed(quoted(part.names[column]) for column in np.flatnonzero(crowded_out))
        notes.append(f"So few means could not also be adjusted for {names}.")
    return Answer(
        question,
        table.names,
        outcome_levels(rows.table),
        tuple(fits.contrast(place) for place in range(len(question.ends))),
        None if question.by_level else fits.curve(),
        orders.chance,
        orders.known,
        columns,
        adjusted_shares=orders.adjusted.mean(axis=0) * ~crowded_out,
        adjusted=tuple(columns[adjusted & ~crowded_out].tolist()),
        consequences=tuple(columns[2:][~adjusted[2:]].tolist()),
        edge_shares=orders.graphs.mean(axis=0),
        doubts=tuple(doubt.among(columns) for doubt in doubts),
        robustness=fits.robustness,
        cause_values=rows.table.values[:, 0].copy(),
        notes=tuple(notes),
        acted_on_rows=int(rows.table.acted_on[:, 0].sum()),
    )


def _orders(table: Table, probabilities: Floats, knowledge: Knowledge, rng: np.random.Generator) -> Orders:
    """Draw the graphs. A cause that is constant in groups cannot follow an outcome that varies in them."""
    between = Between.of(table)
    if between is None or varies_only_between(table.values[:, 1:2], between.groups)[0]:
        return Orders.draw(probabilities, knowledge, rng)
    forbidden = knowledge.forbidden.copy()
    forbidden[1, 0] = True
    orders = Orders.draw(probabilities, replace(knowledge, forbidden=forbidden), rng)
    return replace(orders, known=bool(known_order(knowledge)[0, 1]))
