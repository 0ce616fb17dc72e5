"""Choose the lags at which columns enter a regression, by adding the likeliest term for as long as one helps.

Terms are numbered as by `EarlierValues.unrolled`: each feature at each lag in turn. Many choices are made
at once from one Gram matrix, which each step updates by a column of its Cholesky factor.
"""

import math

import numpy as np

from tactic.arrays import Bools, Floats, Ints

_TYPICAL_SHARE = 0.05
"""A term that matters is expected to explain about this share of the variance that is left."""
_NEIGHBOUR_ODDS = 0.5
"""An effect is often spread over time, so the lags beside a chosen one get at least these prior odds."""
_COLLINEAR = 1e-9
_REQUIRED = 1e6
"""This is added to the log odds of a required term, so that it goes first."""
_MOST_TERMS, _ROWS_PER_TERM = 30, 6


def choose_terms(
    terms: Floats,
    target: Floats,
    odds: Floats,
    required: Bools,
    rng: np.random.Generator | None = None,
) -> Floats:
    """Choose among the centred (n, features * lags) `terms` for the centred (n,) `target`.

    Args:
        terms: The candidates.
        target: What they are to explain.
        odds: (choices, features, lags): each term's prior odds, which are 0 for one that is ruled out.
        required: Of the same shape: the terms that are taken first, unless they are ruled out.
        rng: With it, each step is drawn by its posterior odds, so that the choices differ as far as the
            data leave them in doubt. Without it, each step is the likeliest.

    Returns:
        In the shape of `odds`, the log odds of each chosen term at the step that added it, and minus
        infinity for the others.
    """
    (count, _, lags), n = odds.shape, len(target)
    with np.errstate(divide="ignore"):
        prior = np.log(odds.reshape(count, -1), dtype=np.float32)
    first = np.float32(_REQUIRED) * required.reshape(count, -1)
    has_next = np.arange(prior.shape[1]) % lags < lags - 1
    fits, growing = _Regressions(terms, target, count), np.arange(count)
    evidence = np.full(prior.shape, -np.inf)
    for _ in range(min(_MOST_TERMS, max(n // _ROWS_PER_TERM, 2))):
        is_open = (prior > -np.inf) & fits.independent
        paired = has_next & is_open & np.roll(is_open, -1, axis=1)
        log_odds = np.where(is_open, prior + fits.log_factors(paired), -np.inf)
        priority, stopping = log_odds + first[growing], np.zeros(len(growing))
        if rng is not None:
            # The highest of some log odds, each with Gumbel's noise added, is a draw by those odds.
            priority -= np.log(rng.standard_exponential(prior.shape, np.float32) + 1e-30)
            stopping = rng.gumbel(size=len(growing))
        goes_on = priority.max(axis=1) > stopping
        if not goes_on.any():
            break
        picks, growing, prior = priority.argmax(axis=1)[goes_on], growing[goes_on], prior[goes_on]
        evidence[growing, picks] = log_odds[goes_on, picks]
        prior[np.arange(len(picks)), picks] = -np.inf
        for beside, exists in ((picks + 1, has_next[picks]), (picks - 1, picks % lags > 0)):
            at = np.flatnonzero(exists), beside[exists]
            prior[at] = np.where(prior[at] > -np.inf, np.maximum(prior[at], np.log(_NEIGHBOUR_ODDS)), -np.inf)
        fits.add(goes_on, picks)
    return evidence.reshape(odds.shape)


class _Regressions:
    """For each of several growing regressions, what its terms leave of the target and of the other terms."""

    def __init__(self, terms: Floats, target: Floats, count: int) -> None:
        self._n, self._gram = len(target), terms.T @ terms
        self._floor = _COLLINEAR * np.maximum(self._gram.diagonal(), self._n)
        self._variances = np.tile(self._gram.diagonal(), (count, 1))
        self._with_next = np.tile(np.append(self._gram.diagonal(1), 0), (count, 1))
        self._moments = np.tile(terms.T @ target, (count, 1))
        self._left = np.full((count, 1), target @ target)
        self._factor: list[Floats] = []

    @property
    def independent(self) -> Bools:
        return self._variances > self._floor

    def log_factors(self, paired: Bools) -> Floats:
        """Return each term's log Bayes factor.

        The steps of a slow column may matter although its level does not. So a term that is `paired` with
        its next lag is also judged by their difference, at the price of two terms.
        """
        size = 1 + _TYPICAL_SHARE * self._n
        price = math.log(size) / 2

        def log_factor(moments: Floats, variances: Floats) -> Floats:
            share = moments * moments / (np.maximum(variances, self._floor) * np.maximum(self._left, 1e-12))
            return -self._n / 2 * np.log1p((1 / size - 1) * share.clip(0, 1).astype(np.float32)) - price

        alone = log_factor(self._moments, self._variances)
        stepped = log_factor(
            self._moments - np.roll(self._moments, -1, axis=1),
            self._variances + np.roll(self._variances, -1, axis=1) - 2 * self._with_next,
        )
        return np.where(paired, np.maximum(alone, stepped - 2 * price), alone)

    def add(self, kept: Bools, picks: Ints) -> None:
        """Keep the marked regressions, and add one of `picks` to each."""
        at, self._factor = (np.arange(len(picks)), picks), [earlier[kept] for earlier in self._factor]
        variances, moments, column = self._variances[kept], self._moments[kept], self._gram[picks]
        for earlier in self._factor:
            column -= earlier * earlier[at][:, None]
        spread = np.sqrt(variances[at])[:, None]
        column /= spread
        explained = moments[at][:, None] / spread
        self._factor.append(column)
        self._variances, self._moments = variances - column * column, moments - column * explained
        self._with_next = self._with_next[kept] - column * np.roll(column, -1, axis=1)
        self._left = self._left[kept] - explained * explained


def clearest(evidence: Floats) -> list[list[int]]:
    """List the places of the (features, lags) `evidence` that are likelier than not, the clearest first."""
    return np.argwhere(evidence > 0)[np.argsort(-evidence[evidence > 0])].tolist()


def own_odds(max_lag: int) -> Floats:
    """Return the prior odds of a column's own past at each lag from 0."""
    return np.append(0, 1 / np.arange(1, max_lag + 1))
