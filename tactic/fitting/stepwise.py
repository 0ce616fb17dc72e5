"""Stepwise regressions of many targets at once, each on its own choice from one pool of candidates."""

from typing import NamedTuple

import numpy as np

from tactic.arrays import Bools, Floats, Ints

LEAST_VARIANCE = 1e-7
"""A candidate or a target counts as explained once this little of its unit variance is left."""


class Stepwise(NamedTuple):
    """These are the finished regressions of d targets on M candidates."""

    partial: Floats
    """(M, d): each candidate's partial correlation with each target, given that target's other choices."""
    entry: Floats
    """(M, d): the chi-square with which a candidate entered, and 0 if it did not or was forced in."""
    residuals: Floats
    """(n, d): what is left of each target."""


def stepwise(
    candidates: Floats, targets: Floats, forced: Ints, prices: Floats, barred: Bools, rounds: int
) -> Stepwise:
    """Regress the (n, d) `targets` on some of the (n, M) `candidates`. All are centred, with variances to 1.

    Each target first takes the candidates that its column of the (k, d) `forced` names. In each of at most
    `rounds` it then takes the one whose chi-square most exceeds its price, of the (M,) `prices`. The pairs
    that are `barred`, (M, d), are never taken and get a partial correlation of 0.
    """
    (n, count), each = candidates.shape, np.arange(targets.shape[1])
    covariances, unexplained = candidates.T @ targets / n, np.mean(targets**2, axis=0)
    left = np.repeat(np.mean(candidates**2, axis=0)[:, None], len(each), axis=1)
    entry, closed = np.zeros_like(left), barred.copy()
    # Each round adds one direction for each target, at right angles to those before. These hold the choices,
    # every candidate's covariance with the directions, and the targets' own.
    choices, loadings, shares = [], np.zeros((len(forced) + rounds, count, len(each))), []
    for step in range(len(forced) + rounds):
        partial = covariances / np.sqrt((left + LEAST_VARIANCE) * (unexplained[None] + LEAST_VARIANCE))
        if step < len(forced):
            best, worthwhile = forced[step], np.ones(len(each), dtype=bool)
        else:
            gains = np.where(closed, -np.inf, -n * np.log1p(-np.minimum(partial**2, 1 - 1e-9)))
            best = (gains - prices[:, None]).argmax(axis=0)
            worthwhile = gains[best, each] > prices[best]
            if not worthwhile.any():
                break
            entry[best[worthwhile], each[worthwhile]] = gains[best, each][worthwhile]
        scale = worthwhile / np.sqrt(left[best, each] + LEAST_VARIANCE)
        earlier = np.einsum("smd,sd->md", loadings[:step], loadings[:step, best, each])
        loadings[step] = (candidates.T @ candidates[:, best] / n - earlier) * scale[None]
        shares.append(covariances[best, each] * scale)
        covariances = covariances - loadings[step] * shares[-1][None]
        left = np.maximum(left - loadings[step] ** 2, 0)
        unexplained = np.maximum(unexplained - shares[-1] ** 2, 0)
        closed[best[worthwhile], each[worthwhile]] = True
        choices.append(np.where(worthwhile, best, -1))

    partial = covariances / np.sqrt((left + LEAST_VARIANCE) * (unexplained[None] + LEAST_VARIANCE))
    chosen, coefficients = np.array(choices).T, np.zeros_like(left)
    slopes, precisions = _slopes(chosen, loadings[: len(choices)], np.array(shares).T)
    target, place = np.nonzero(chosen >= 0)
    coefficients[chosen[target, place], target] = slopes[target, place]
    alone = (slopes / np.sqrt(precisions))[target, place]
    partial[chosen[target, place], target] = alone / np.sqrt(alone**2 + unexplained[target] + LEAST_VARIANCE)
    return Stepwise(np.where(barred, 0, partial).clip(-1, 1), entry, targets - candidates @ coefficients)


def _slopes(chosen: Ints, loadings: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Return the (d, rounds) slopes of the `chosen` candidates, and the diagonals of their precision.

    A round in which a target took nothing has -1 in `chosen`.
    """
    d, rounds = chosen.shape
    # The chosen candidates' covariances with the directions are the Cholesky factor of their own.
    factor = np.tril(loadings.transpose(2, 1, 0)[np.arange(d)[:, None], chosen]) * (chosen >= 0)[..., None]
    diagonal = np.arange(rounds)
    factor[:, diagonal, diagonal] = np.maximum(factor[:, diagonal, diagonal], np.sqrt(LEAST_VARIANCE))
    inverse = np.linalg.inv(factor)
    return np.einsum("dsk,ds->dk", inverse, shares), np.square(inverse).sum(axis=1)
