"""Several plausible completions of a table with gaps, which keep curved relations and categories."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import FEW_VALUES, functions_of, indicators

WARM_UP, COMPLETIONS = 3, 3
PREDICTORS = 12
DONOR_POOLS, MOST_DONORS = 3, 400


def complete(values: Floats, unordered: Bools, groups: Ints | None, rng: np.random.Generator) -> Floats:
    """(n, d) standardised, with NaN -> (COMPLETIONS, n, d), or (1, n, d) if nothing is missing.

    Chained predictive mean matching, on several functions of each column at once: a gap takes the value of a
    row for which the other columns predict those functions alike.
    """
    gaps = np.isnan(values)
    if not gaps.any():
        return values[None]
    blocks = [_functions(column, coded) for column, coded in zip(values.T, unordered, strict=True)]
    always: list[Floats] = [np.ones((len(values), 1))]
    if groups is not None and 5 * groups.max() < len(groups):
        always.append(indicators(groups))
    predictors = _closest_columns(blocks)
    filled, completions = values.copy(), []
    for _ in range(WARM_UP + COMPLETIONS):
        for column in np.flatnonzero(gaps.any(axis=0)):
            design = np.concatenate([*always, *(blocks[other] for other in predictors[column])], axis=1)
            wanted, donors = gaps[:, column], _donors(design, blocks[column], gaps[:, column], rng)
            blocks[column][wanted], filled[wanted, column] = blocks[column][donors], filled[donors, column]
        completions.append(filled.copy())
    return np.stack(completions[WARM_UP:])


def _functions(column: Floats, unordered: bool) -> Floats:
    functions = functions_of(column, unordered, 3)
    if unordered or len(np.unique(column[~np.isnan(column)])) <= FEW_VALUES:
        return functions
    z = np.nan_to_num(column).clip(-8, 8)
    return np.column_stack([z, functions[:, 0] - z * (z @ functions[:, 0]) / (z @ z), functions[:, 1:]])


def _closest_columns(blocks: list[Floats]) -> Ints:
    joined, sizes = np.concatenate(blocks, axis=1), np.array([block.shape[1] for block in blocks])
    starts = np.cumsum(sizes) - sizes
    links = np.square(joined.T @ joined) / len(joined) - 1
    strength = np.add.reduceat(np.add.reduceat(links, starts, axis=0), starts, axis=1)
    np.fill_diagonal(strength, -np.inf)
    return np.argsort(-strength, axis=1)[:, : min(PREDICTORS, len(blocks) - 1, len(joined) // 10 + 1)]


def _donors(design: Floats, functions: Floats, wanted: Bools, rng: np.random.Generator) -> Ints:
    """For each wanted row, a row whose value it takes. Random weights stand for the fit's uncertainty."""
    known = rng.permutation(np.flatnonzero(~wanted))
    weighted = design[known].T * rng.exponential(size=(1, len(known)))
    ridge = (0.01 + 4 * design.shape[1] ** 2 / len(known)) * np.eye(design.shape[1]) / 4
    predicted = design @ np.linalg.solve(weighted @ design[known] + ridge, weighted @ functions[known])
    predicted /= ((functions - predicted)[known].std(axis=0) + 0.02)[None]
    predicted += 1e-3 * rng.normal(size=predicted.shape)
    takers, donors = predicted[wanted], np.empty(wanted.sum(), dtype=int)
    pools = np.array_split(known, min(max(DONOR_POOLS, len(known) // MOST_DONORS), len(known)))
    for pool, rows in zip(pools, np.array_split(rng.permutation(len(takers)), len(pools)), strict=True):
        distances = np.square(predicted[pool]).sum(axis=1)[None] - 2 * takers[rows] @ predicted[pool].T
        donors[rows] = pool[distances.argmin(axis=1)]
    return donors
