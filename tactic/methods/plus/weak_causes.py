"""What each column adds to an effect once its strong parents are fitted well.

Beside a strong cause, a weak one is lost in the misfit of the strong one, in noise that grows with the
signal, and in noise that sensors share. These tests allow for all three.
"""

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.bayes import BayesFits
from tactic.networks.pair.statistics.plain import in_order, significance, squash
from tactic.networks.pair.statistics.search_catalogue import WEAK_CAUSES
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import standardise

LARGEST_SCORE = 4
LARGEST_RESIDUAL = 2.5
"""A row whose residual is more standard deviations than this is weighted down, as by Huber."""
SIGNAL_DEGREE = 6
"""The fit may also bend the parents' joint signal, by polynomials of its rank."""
WEIGHT_RANGE = 300
"""No row weighs more than this many times the typical one, or less than its inverse."""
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
        # The first residuals show the misfit of an unweighted fit where the noise is small.
        weights = _weights(_regress(design, target, _weights(noises[:, node], drivers))[0], drivers)
        plain = _partial_correlations(design, target, weights, tested, squared)
        scaling = _partial_correlations(design, target, weights, tested[:, :d] * signal.astype(np.float32))

        # A parent's own noise is part of the parent, and a column cannot be tested given its own noise.
        others = [other for other in np.argsort(-likeness[node]) if other != node and other not in own]
        sharers = [other for other in others if parents[other]][:SHARED_WITH]
        given = np.column_stack([design, noises[:, sharers]])
        shared = (
            _partial_correlations(given, target, weights, tested[:, :d], squared[:, :d])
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


def _weights(noise: Floats, drivers: Floats) -> Floats:
    """Weigh each row by the inverse of its noise's variance, as far as the (n, k) `drivers` predict that."""
    sizes = np.log(np.abs(noise) + 0.1 * np.median(np.abs(noise)) + 1e-9)
    gram = drivers.T @ drivers + 30 * np.eye(drivers.shape[1])
    log_spread = drivers @ np.linalg.solve(gram, drivers.T @ (sizes - sizes.mean()))
    weights = np.exp(-2 * log_spread).clip(1 / WEIGHT_RANGE, WEIGHT_RANGE)
    scaled = np.abs(noise) * np.sqrt(weights)
    return weights / np.maximum(scaled / (LARGEST_RESIDUAL * scaled.mean() * 1.25 + 1e-9), 1) ** 2


def _regress(design: Floats, target: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the residuals of a weighted regression, and the inverse of its design's weighted products."""
    weighted = design.T * weights[None]
    gram = weighted @ design
    inverse = np.linalg.inv(gram + np.diag(1e-7 * gram.diagonal() + 1e-6))
    return target - design @ (inverse @ (weighted @ target)), inverse


def _partial_correlations(
    design: Floats, target: Floats, weights: Floats, tested: Floats, squared: Floats | None = None
) -> Floats:
    """Correlate `target` with each column of `tested` given the `design`, in a weighted regression.

    `squared` is the square of `tested`, where the caller has it at hand.
    """
    residual, inverse = _regress(design, target, weights)
    crossed = (np.vstack([design.T, residual]) * weights[None]).astype(np.float32) @ tested
    totals = weights.astype(np.float32) @ (tested**2 if squared is None else squared)
    left = np.maximum(totals - (crossed[:-1] * (inverse @ crossed[:-1])).sum(axis=0), 1e-3 * totals + 1e-9)
    return np.clip(crossed[-1] / np.sqrt(left * (weights @ residual**2 + 1e-12)), -1, 1)
