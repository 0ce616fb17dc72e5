"""Missing cells are filled by chained predictive mean matching, which keeps curved relations and categories.

Each gap takes the value of a donor: a row for which the other columns predict much the same. The match is
made on several functions of the column at once, and not on its mean alone.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import FEW_VALUES, functions_of, indicators, level_codes
from tactic.tables.grading import graded, level_orders
from tactic.tables.table import Table
from tactic.tables.timeline import Timeline

WARM_UP_ROUNDS = 3
"""The passes over all columns that come before the first completion."""
COMPLETIONS = 3
MOST_PREDICTORS = 12
"""A column is predicted from at most this many others, which are those most dependent on it."""
ROWS_PER_PREDICTOR = 10
ROWS_PER_GROUP = 5
"""Environments are predictors only if they have this many rows on average."""
FEWEST_POOLS, POOL_ROWS = 3, 400
"""Donors are split at random into pools, and each gap searches one. That varies the choice and is quicker."""
DEGREE = 3
LARGEST_SCORE = 8
"""Standard scores are cut off here, so that one outlier does not decide a regression."""
LEAST_SPREAD, JITTER = 0.02, 1e-3
"""The first keeps a perfect prediction from dominating the match, and the second breaks ties."""


def filled_in(table: Table) -> Table:
    """Return `table` with one completion of its gaps. The draws are seeded, so a table has one result."""
    # With its levels in an order that the data suggest, a category's labels cannot affect the draws.
    values = graded(table, level_orders(table)).values if table.unordered.any() else table.values
    spread = np.nanstd(values, axis=0)
    z = (values - np.nanmean(values, axis=0)) / np.where(spread > 0, spread, 1)
    groups = None if table.environments is None else level_codes(table.environments.of_row)
    [donors] = _donor_rows(z, table.unordered, groups, 1, np.random.default_rng(0))
    return replace(table, values=np.take_along_axis(table.values, donors, axis=0))


def complete(z: Floats, unordered: Bools, groups: Ints | None, rng: np.random.Generator) -> Floats:
    """Return several completions of the standardised (n, d) `z`, as (COMPLETIONS, n, d).

    `groups` numbers each row's environment from 0. A table without gaps is its own only completion.
    """
    if not np.isnan(z).any():
        return z[None]
    return np.take_along_axis(z[None], _donor_rows(z, unordered, groups, COMPLETIONS, rng), axis=1)


def complete_by_neighbours(
    z: Floats, unordered: Bools, subjects: Ints | None, timeline: Timeline | None, rng: np.random.Generator
) -> Floats:
    """Complete a series or a panel as `complete` does a table of independent rows.

    A quantity is first predicted from its subject's mean and its last known value. Donors give only the rest,
    since another time's or subject's level would be far from the truth.
    """
    gaps = np.isnan(z)
    if not gaps.any():
        return z[None]
    runs = np.zeros(len(z), dtype=int) if subjects is None else subjects
    expected = pd.DataFrame(z).groupby(runs).transform("mean").fillna(0).to_numpy()
    if timeline is not None:
        deviations = pd.DataFrame(z - expected).groupby(timeline.runs)
        last, now = (
            deviations.ffill().groupby(timeline.runs).shift().fillna(0).to_numpy(),
            np.nan_to_num(z - expected),
        )
        memory = (now * last).sum(axis=0) / (np.square(last * ~gaps).sum(axis=0) + JITTER)
        expected = expected + memory.clip(0, 1)[None] * last
    is_quantity = ~unordered & [len(np.unique(column[~np.isnan(column)])) > FEW_VALUES for column in z.T]
    spread = np.nanstd(z - expected, axis=0)
    is_quantity &= spread > JITTER
    expected, spread = expected * is_quantity[None], np.where(is_quantity, spread, 1)[None]
    rests = complete((z - expected) / spread, unordered, None, rng)
    return np.where(gaps[None], expected[None] + spread[None] * rests, z[None])


def _donor_rows(
    z: Floats, unordered: Bools, groups: Ints | None, count: int, rng: np.random.Generator
) -> Ints:
    """Return, as (count, n, d), the row whose value each cell takes. A known cell names its own row."""
    (n, d), gaps = z.shape, np.isnan(z)
    functions = [
        _functions(column, is_unordered) for column, is_unordered in zip(z.T, unordered, strict=True)
    ]
    intercepts: list[Floats] = [np.ones((n, 1))]
    if groups is not None and ROWS_PER_GROUP * groups.max() < n:
        intercepts.append(indicators(groups))
    predictors = _closest_columns(functions)

    donors, completions = np.tile(np.arange(n)[:, None], (1, d)), []
    for finished_rounds in range(WARM_UP_ROUNDS + count):
        for column in np.flatnonzero(gaps.any(axis=0)):
            design = np.hstack([*intercepts, *(functions[other] for other in predictors[column])])
            wanted = gaps[:, column]
            donors[wanted, column] = _match(design, functions[column], wanted, rng)
            functions[column][wanted] = functions[column][donors[wanted, column]]
        if finished_rounds >= WARM_UP_ROUNDS:
            completions.append(donors.copy())
    return np.stack(completions)


def _functions(column: Floats, unordered: bool) -> Floats:
    """Describe a column by its levels, or by its standard score and polynomials of its rank."""
    functions = functions_of(column, unordered, DEGREE)
    if unordered or len(np.unique(column[~np.isnan(column)])) <= FEW_VALUES:
        return functions
    z, rank = np.nan_to_num(column).clip(-LARGEST_SCORE, LARGEST_SCORE), functions[:, 0]
    rank_beyond_z = rank - z * (z @ rank) / (z @ z)
    return np.column_stack([z, rank_beyond_z, functions[:, 1:]])


def _closest_columns(functions: list[Floats]) -> Ints:
    """Return, for each column, the others whose functions correlate most with its own."""
    joined, sizes = np.hstack(functions), np.array([own.shape[1] for own in functions])
    n, starts = len(joined), np.cumsum(sizes) - sizes
    beyond_chance = np.square(joined.T @ joined) / n - 1
    strength = np.add.reduceat(np.add.reduceat(beyond_chance, starts, axis=0), starts, axis=1)
    np.fill_diagonal(strength, -np.inf)
    count = min(MOST_PREDICTORS, len(functions) - 1, n // ROWS_PER_PREDICTOR + 1)
    return np.argsort(-strength, axis=1)[:, :count]


def _match(design: Floats, functions: Floats, wanted: Bools, rng: np.random.Generator) -> Ints:
    """Return a donor for each `wanted` row: a known row whose `functions` the `design` predicts alike."""
    known, width = rng.permutation(np.flatnonzero(~wanted)), design.shape[1]
    # Random weights on the rows, a Bayesian bootstrap, stand for the uncertainty of the fit.
    weighted = design[known].T * rng.exponential(size=(1, len(known)))
    ridge = (0.0025 + width**2 / len(known)) * np.eye(width)
    predicted = design @ np.linalg.solve(weighted @ design[known] + ridge, weighted @ functions[known])
    predicted /= ((functions - predicted)[known].std(axis=0) + LEAST_SPREAD)[None]
    predicted += JITTER * rng.normal(size=predicted.shape)

    takers, donors = predicted[wanted], np.empty(wanted.sum(), dtype=int)
    pools = np.array_split(known, min(max(FEWEST_POOLS, len(known) // POOL_ROWS), len(known)))
    for pool, rows in zip(pools, np.array_split(rng.permutation(len(takers)), len(pools)), strict=True):
        # These are squared distances, less a term that is the same for all of a taker's donors.
        distances = np.square(predicted[pool]).sum(axis=1)[None] - 2 * takers[rows] @ predicted[pool].T
        donors[rows] = pool[distances.argmin(axis=1)]
    return donors
