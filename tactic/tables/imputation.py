"""Filling in missing cells."""

from dataclasses import replace

import numpy as np

from tactic.arrays import Floats
from tactic.tables.grading import graded, level_orders
from tactic.tables.table import Table

_ROUNDS = 5
_DONORS = 2
"""A filled-in value comes from a row at most this many places away in the order of predictions."""


def filled_in(table: Table) -> Table:
    """`table` with a value of a similar row in each gap."""
    orders = level_orders(table) if table.unordered.any() else {}
    values = impute(graded(table, orders).values)
    for column, order in orders.items():
        values[:, column] = order[values[:, column].astype(int)]
    return replace(table, values=values)


def impute(values: Floats) -> Floats:
    """Predictive mean matching: each gap takes the value of a row that a linear regression finds similar.

    Unlike a mean, that keeps the dependence between columns, and a two-valued column stays two-valued.
    The draws are seeded, so that a file always gives the same table.
    """
    rng = np.random.default_rng(0)
    gaps = np.isnan(values)
    centre, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    scaled = np.where(gaps, 0.0, (values - centre) / np.where(spread > 0, spread, 1.0))
    filled = values.copy()
    ridge = (1e-3 + values.shape[1] / len(values) / 10) * np.eye(values.shape[1])
    for _ in range(_ROUNDS):
        precision = np.linalg.inv(scaled.T @ scaled / len(scaled) + ridge)
        for column in np.flatnonzero(gaps.any(axis=0)):
            wanted, known = np.flatnonzero(gaps[:, column]), rng.permutation(np.flatnonzero(~gaps[:, column]))
            weights = -precision[column] / precision[column, column]
            weights[column] = 0
            # The jitter spreads the choice over all rows where predictions tie.
            predicted = scaled @ weights + 1e-6 * rng.standard_normal(len(scaled))
            known = known[np.argsort(predicted[known])]
            near = np.searchsorted(predicted[known], predicted[wanted]) + rng.integers(
                -_DONORS, _DONORS, len(wanted)
            )
            donors = known[near.clip(0, len(known) - 1)]
            scaled[wanted, column], filled[wanted, column] = scaled[donors, column], values[donors, column]
    return filled
