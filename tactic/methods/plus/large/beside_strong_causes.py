"""What each column adds to an effect beside its strong causes, in many more rows than the networks read."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.fitting.weighted import SIGNAL_DEGREE, noise_weights, partial_correlations, regress
from tactic.methods.plus.canonical import groups_of
from tactic.methods.plus.large.column_functions import CHUNK_ROWS, Describer
from tactic.tables.contrasts import centred_within
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import Table, standardise

MOST_CHUNKS = 25
"""These many chunks show a partial correlation of 0.015, and more would cost time for still weaker ones."""
STRONG = 0.8
"""An effect is tested if its parents explain this share of the variance of its weighted rows."""


def beside_strong_causes(table: Table, describers: list[Describer], graph: Bools) -> tuple[Floats, Floats]:
    """Correlate each column i with each effect j given the parents of j, with noisier rows weighted down.

    Returns the (d, d) correlations, which are 0 for effects whose parents are not strong, and the (1, d)
    variances that they have by chance. Each chunk of rows is fitted on its own.
    """
    groups, tested = groups_of(table), np.flatnonzero(graph.any(axis=0))
    totals, precisions = np.zeros(graph.shape), np.full(table.d, 1e-9)
    starts = np.arange(0, max(table.n - CHUNK_ROWS // 2, 1), CHUNK_ROWS)
    for start in starts[:: -(-len(starts) // MOST_CHUNKS)]:
        rows = slice(start, start + CHUNK_ROWS)
        functions = [centred_within(describe(rows).T, groups[rows]) for describe in describers]
        lines = np.column_stack([own[:, 0] for own in functions]).astype(np.float32)
        for effect in tested.tolist():
            parents = np.flatnonzero(graph[:, effect])
            partial, inflation, explained = _given_parents(functions, lines, effect, parents)
            if start == 0 and explained < STRONG:
                tested = tested[tested != effect]
                continue
            freedom = len(lines) - len(np.unique(groups[rows])) - sum(functions[p].shape[1] for p in parents)
            precision = max(freedom, 0) / inflation
            totals[:, effect] += precision * partial
            precisions[effect] += precision
    return totals / precisions[None], 1 / precisions[None]


def _given_parents(
    functions: list[Floats], lines: Floats, effect: int, parents: Ints
) -> tuple[Floats, float, float]:
    """Return the (d,) partial correlations in one chunk, and two more figures of the weighted fit.

    Those are the factor by which wrong weights raise the correlations' variance, and the share explained.
    """
    target, even = functions[effect][:, 0], np.ones(len(lines))
    terms = np.column_stack([even, *(functions[parent] for parent in parents)])
    noise = regress(terms, target, even)[0]
    shapes = legendre(quantiles((target - noise)[:, None]), SIGNAL_DEGREE)[:, 0]
    design, drivers = np.hstack([terms, shapes]), np.hstack([shapes[:, :3], standardise(lines[:, parents])])
    weights = noise_weights(design, target, standardise(noise[:, None])[:, 0], drivers)
    squares = weights * regress(design, target, weights)[0] ** 2 + 1e-30
    inflation = np.mean(weights * squares) / (weights.mean() * squares.mean())
    explained = 1 - squares.sum() / (weights @ (target - np.average(target, weights=weights)) ** 2 + 1e-30)
    return partial_correlations(design, target, weights, lines), max(inflation, 1), explained
