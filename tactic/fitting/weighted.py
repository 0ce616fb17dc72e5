"""Regressions that weigh each row by the size of its noise, which may grow with the signal."""

import numpy as np

from tactic.arrays import Floats

LARGEST_RESIDUAL = 2.5
"""A row whose residual is more standard deviations than this is weighted down, as by Huber."""
SIGNAL_DEGREE = 6
"""A fit may also bend its causes' joint signal, by polynomials of that signal's rank up to this degree."""
WEIGHT_RANGE = 300
"""No row weighs more than this many times the typical one, or less than its inverse."""


def noise_weights(design: Floats, target: Floats, noise: Floats, drivers: Floats) -> Floats:
    """Return the (n,) weights for a regression of `target`, given the `noise` of an unweighted one.

    The size of the noise may follow the (n, k) `drivers`.
    """
    # The first residuals show the misfit of an unweighted fit where the noise is small.
    return _weights(regress(design, target, _weights(noise, drivers))[0], drivers)


def _weights(noise: Floats, drivers: Floats) -> Floats:
    """Weigh each row by the inverse of its noise's variance, as far as the (n, k) `drivers` predict that."""
    sizes = np.log(np.abs(noise) + 0.1 * np.median(np.abs(noise)) + 1e-9)
    gram = drivers.T @ drivers + 30 * np.eye(drivers.shape[1])
    log_spread = drivers @ np.linalg.solve(gram, drivers.T @ (sizes - sizes.mean()))
    weights = np.exp(-2 * log_spread).clip(1 / WEIGHT_RANGE, WEIGHT_RANGE)
    scaled = np.abs(noise) * np.sqrt(weights)
    return weights / np.maximum(scaled / (LARGEST_RESIDUAL * scaled.mean() * 1.25 + 1e-9), 1) ** 2


def regress(design: Floats, target: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the residuals of a weighted regression, and the inverse of its design's weighted products."""
    weighted = design.T * weights[None]
    gram = weighted @ design
    inverse = np.linalg.inv(gram + np.diag(1e-7 * gram.diagonal() + 1e-6))
    return target - design @ (inverse @ (weighted @ target)), inverse


def partial_correlations(
    design: Floats, target: Floats, weights: Floats, tested: Floats, squared: Floats | None = None
) -> Floats:
    """Correlate `target` with each column of `tested` given the `design`, in a weighted regression.

    `squared` is the square of `tested`, where the caller has it at hand.
    """
    residual, inverse = regress(design, target, weights)
    crossed = (np.vstack([design.T, residual]) * weights[None]).astype(np.float32) @ tested
    totals = weights.astype(np.float32) @ (tested**2 if squared is None else squared)
    left = np.maximum(totals - (crossed[:-1] * (inverse @ crossed[:-1])).sum(axis=0), 1e-3 * totals + 1e-9)
    return np.clip(crossed[-1] / np.sqrt(left * (weights @ residual**2 + 1e-12)), -1, 1)
