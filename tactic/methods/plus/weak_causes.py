"""What each column adds to an effect once its strong parents are fitted well.

Beside a strong cause, a weak one is lost in the misfit of the strong one, in noise that grows with the
signal, and in noise that sensors share. These tests allow for all three.
"""

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.bayes import BayesFits
from tactic.fitting.weighted import SIGNAL_DEGREE, noise_weights, partial_correlations
from tactic.networks.pair.statistics.plain import in_order, significance, squash
from tactic.networks.pair.statistics.search_catalogue import WEAK_CAUSES
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import standardise

LARGEST_SCORE = 4
SHARED_WITH = 2
"""An effect may share its noise with this many other columns."""


def weak_cause_statistics(fits: BayesFits, parents: list[list[int]], residuals: Floats) -> Floats:
    """Compute `WEAK_CAUSES` as (d, d, statistics), from each node's `parents` and its (n, d) `residuals`.

    The cell of a parent is 0.
    """
    (n, d), lines = residuals.shape, fits.columns.T.clip(-LARGEST_SCORE, LARGEST_SCORE)
    tested = np.concatenate([lines, standardise(lines**2)], axis=1).astype(np.float32)
    squared = tested**2
    signal_shapes = legendre(quantiles(fits.columns.T - residuals), SIGNAL_DEGREE)
    noises = standardise(residuals)
    likeness = np.abs(noises.T @ noises / n) - np.eye(d)
    statistics = np.zeros((d, d, len(WEAK_CAUSES)))
    for node, own in enumerate(parents):
        target, signal = fits.columns[node], standardise((fits.columns[node] - residuals[:, node])[:, None])
        shapes = signal_shapes[:, node] if own else np.zeros((n, 0))
        design = np.column_stack([np.ones(n), fits.terms(own).T, shapes])
        drivers, freedom = np.column_stack([shapes[:, :3], lines[:, own]]), max(n - design.shape[1], n / 4)
        weights = noise_weights(design, target, noises[:, node], drivers)
        plain = partial_correlations(design, target, weights, tested, squared)
        scaling = partial_correlations(design, target, weights, tested[:, :d] * signal.astype(np.float32))

        # A parent's own noise is part of the parent, and a column cannot be tested given its own noise.
        others = [other for other in np.argsort(-likeness[node]) if other != node and other not in own]
        sharers = [other for other in others if parents[other]][:SHARED_WITH]
        given = np.column_stack([design, noises[:, sharers]])
        shared = (
            partial_correlations(given, target, weights, tested[:, :d], squared[:, :d])
            if sharers
            else plain[:d]
        )
        measures = {
            "partial_correlation": squash(plain[:d]),
            "significance": significance(plain[:d], freedom),
            "curved_significance": significance(plain[d:], freedom),
            "scaling_significance": significance(scaling, freedom),
            "shared_significance": significance(
                np.where(np.isin(np.arange(d), sharers), plain[:d], shared), freedom
            ),
            "unevenness": np.log(weights).std(),
        }
        statistics[others, node] = in_order(WEAK_CAUSES, measures)[others]
    return statistics
