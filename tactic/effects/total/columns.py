"""Which of a table's columns take part in the estimate of one effect."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.rows import sampled
from tactic.effects.terms import plain_functions
from tactic.effects.total.question import LEAST_ROWS_OF_LEVEL, Question
from tactic.errors import InputError
from tactic.graphs.dag import link_probabilities
from tactic.tables.names import listed, quoted
from tactic.tables.table import Table, standardise

_SCREENED_ROWS = 2000
_LIKELY, _POSSIBLE = 0.5, 0.05
_EXACT = 1e-4
"""The share of a column's variance that others leave unexplained, below which they restate it."""


def varying_columns(table: Table) -> Bools:
    """Mark the columns that have at least two different values."""
    return np.fmin.reduce(table.values) < np.fmax.reduce(table.values)


def considered_columns(
    table: Table, probabilities: Floats, question: Question, room: int
) -> tuple[Ints, list[str]]:
    """Return the cause, the outcome and at most `room` columns in all, with notes on what is left out."""
    columns, notes = _relevant_columns(table, probabilities, [question.cause, question.outcome], room), []
    if question.rare_levels:
        name, levels = quoted(table.names[question.cause]), listed(map(str, question.rare_levels))
        notes.append(f"Not compared, having under {LEAST_ROWS_OF_LEVEL} rows: the levels {levels} of {name}.")
    if len(columns) < varying_columns(table).sum():
        notes.append(
            f"Of the {table.d:,} columns, the {len(columns)} most closely tied to the cause and the outcome "
            "were considered."
        )
    restating = _restating_columns(table.select(columns), probabilities[np.ix_(columns, columns)])
    if restating.any():
        names = listed(quoted(table.names[column]) for column in columns[restating])
        notes.append(f"Left alone as restating the cause or the outcome: {names}.")
    return columns[~restating], notes


def _relevant_columns(table: Table, probabilities: Floats, ends: list[int], room: int) -> Ints:
    """Return the cause, the outcome, and then the others that vary, or as many as can be adjusted for.

    Of too many, two thirds are the nearest in the graph. The rest are those most correlated with the cause
    and the outcome, since a weak confounder may have no edge; likely consequences are passed over.
    """
    if table.d <= room:
        return np.array([*ends, *np.setdiff1d(np.flatnonzero(varying_columns(table)), ends)], dtype=int)
    link = link_probabilities(probabilities)
    lengths = np.where(link > _POSSIBLE, 1 - 2 * np.log(np.maximum(link, _POSSIBLE)), 0)
    distance = dijkstra(lengths, indices=ends, min_only=True)
    nearest = np.argsort(distance, kind="stable")[2 : 2 * room // 3]
    chosen = [*ends, *nearest[np.isfinite(distance[nearest])]]
    z = _filled_scores(sampled(table, _SCREENED_ROWS))
    correlation = np.abs(z.T @ z[:, ends]).prod(axis=1)
    for end in ends:
        correlation[breadth_first_order(probabilities > _LIKELY, end, return_predecessors=False)] = 0
    correlation[chosen] = 0
    correlated = np.argsort(-correlation, kind="stable")[: room - len(chosen)]
    return np.array([*chosen, *correlated[correlation[correlated] > 0]], dtype=int)


def _restating_columns(table: Table, probabilities: Floats) -> Bools:
    """Mark the columns that only restate the first two, as a duplicate or the other dummies of a category do.

    They have no edge to what they restate, so they would be adjusted for, which would remove any effect.
    """
    table, link = sampled(table, _SCREENED_ROWS), link_probabilities(probabilities)
    restating = np.zeros(table.d, dtype=bool)
    for end in (0, 1):
        related = _exactly_related(table.select_rows(~table.missing[:, end]), end) & (link[end] == 0)
        if related.any() and not link[end].any() and link[related].any():
            others = listed(quoted(table.names[column]) for column in np.flatnonzero(related))
            raise InputError(
                f"{quoted(table.names[end])} only restates {others}, so it has no edges of its own; ask "
                "about the original, or exclude that"
            )
        restating |= related
    restating[:2] = False
    return restating


def _exactly_related(table: Table, column: int) -> Bools:
    """Mark the columns of which `column` is a linear function, alone or together."""
    others = np.setdiff1d(np.arange(table.d), [column])
    z, related = _filled_scores(table), np.zeros(table.d, dtype=bool)
    for other in others:
        seen = ~table.missing[:, other]
        if seen.sum() > table.n / 2:
            ends = [
                plain_functions(table.values[seen, at], bool(table.unordered[at])) for at in (other, column)
            ]
            related[other] = _determines(*ends)[0] and _determines(*ends[::-1])[0]
    if not related.any() and table.n > 2 * table.d:
        exact, weights = _determines(z[:, others], z[:, [column]])
        related[others] = exact & (np.abs(weights[:, 0]) > 0.02)
    return related


def _determines(terms: Floats, targets: Floats) -> tuple[bool, Floats]:
    """Say whether standardised `targets` are linear in `terms`, and give the weights."""
    weights = np.linalg.lstsq(terms, targets)[0]
    return bool(targets.any() and (targets - terms @ weights).var(axis=0).max() < _EXACT), weights


def _filled_scores(table: Table) -> Floats:
    """Return the standardised columns, with the mean in each gap."""
    means = np.nansum(table.values, axis=0) / np.maximum((~table.missing).sum(axis=0), 1)
    return standardise(np.where(table.missing, means, table.values))
