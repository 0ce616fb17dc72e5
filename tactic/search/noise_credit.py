"""The credit that a node earns if other noise explains its residuals better than even Gaussian noise does."""

import functools

import numpy as np
from scipy import special

from tactic.arrays import Floats, Ints
from tactic.fitting.levels import LevelModel
from tactic.tables.table import two_valued

# Standardised residuals are counted in bins that are even in their signed square root: fine where
# heavy-tailed noise piles up, and reaching to nine standard deviations.
BINS, REACH = 128, 3.0
GENERALISED_GAUSSIAN_POWERS = (0.7, 1, 1.4, 3, 5, 9, 20)
STUDENT_FREEDOMS_AND_SCALES = ((1.2, 0.1), (1.5, 0.25), (2, 0.4), (3, 0.6), (6, 0.82))
HUMP_OFFSETS = (0.8, 0.92)
GAMMA_SHAPES, LOGNORMAL_SPREADS, BETA_SHAPES = (1, 2, 4, 12), (0.5, 0.8, 1.2), ((1, 2), (0.6, 1.5))
BLURS = (0.08, 0.25)
"""Fitted residuals blur a sharp edge, so each skewed shape comes blurred by each of these."""
STRAY_SHARE = 0.002
"""Every shape has this share of heavy-tailed outliers, so that no single row rules it out."""
LEAST_LOG_CHANCE = -8
LEAST_UNEVENNESS = 1.4
"""Below this, which is about a chi-square of 8, an uneven spread cannot pay for its two parameters."""
LEAST_ROOT_SPREAD = 0.35
GOLDEN_RATIO = (np.sqrt(5) - 1) / 2


@functools.cache
def _noise_shapes() -> Floats:
    """Return the (BINS, shapes) log-densities of flat, peaked, heavy-tailed, skewed and two-humped noise."""
    roots = np.linspace(-REACH, REACH, BINS + 1)
    edges = roots * np.abs(roots)
    masses = np.stack([*_symmetric_masses(edges), *_skewed_masses(edges)], axis=1)
    stray = STRAY_SHARE * np.diff(special.stdtr(2, edges))
    densities = ((1 - STRAY_SHARE) * masses + stray[:, None]) / np.diff(edges)[:, None]
    return np.log(densities).astype(np.float32)


def _symmetric_masses(edges: Floats) -> list[Floats]:
    cdfs = []
    for power in GENERALISED_GAUSSIAN_POWERS:
        width = np.sqrt(special.gamma(1 / power) / special.gamma(3 / power))
        cdfs.append(np.sign(edges) * special.gammainc(1 / power, np.abs(edges / width) ** power) / 2)
    cdfs += [special.stdtr(freedom, edges / scale) for freedom, scale in STUDENT_FREEDOMS_AND_SCALES]
    for offset in HUMP_OFFSETS:
        width = np.sqrt(1 - offset**2)
        cdfs.append((special.ndtr((edges - offset) / width) + special.ndtr((edges + offset) / width)) / 2)
    return [np.diff(cdf) for cdf in cdfs]


def _skewed_masses(edges: Floats) -> list[Floats]:
    """Build each shape as a mixture of narrow Gaussians at its quantiles, and add its mirror image."""
    places = (np.arange(400) + 0.5) / 400
    skewed = [special.gammaincinv(shape, places) for shape in GAMMA_SHAPES]
    skewed += [np.exp(spread * special.ndtri(places)) for spread in LOGNORMAL_SPREADS]
    skewed += [special.betaincinv(a, b, places) for a, b in BETA_SHAPES]
    masses = []
    for points in skewed:
        for blur in BLURS:
            centres = (points - points.mean()) / points.std() * np.sqrt(1 - blur**2)
            widths = np.maximum(blur, np.gradient(centres))
            mass = np.diff(special.ndtr((edges[:, None] - centres[None]) / widths[None]).mean(axis=1))
            masses += [mass, mass[::-1]]
    return masses


def _histogram(residuals: Floats, scales: Floats) -> Floats:
    """Count each of T sets of (n,) `residuals`, divided by its scale, into (T, BINS)."""
    roots = np.abs(residuals)
    roots *= (BINS / REACH / 2) ** 2 / scales[:, None]
    np.minimum(np.sqrt(roots, out=roots), BINS / 2 - 0.5, out=roots)
    np.copysign(roots, residuals, out=roots)
    roots += BINS / 2
    bins = roots.astype(np.intp)
    bins += BINS * np.arange(len(bins))[:, None]
    return np.bincount(bins.ravel(), minlength=BINS * len(bins)).reshape(-1, BINS).astype(np.float32)


def _root_mean_square(rows: Floats) -> Floats:
    return np.sqrt(np.vecdot(rows, rows) / rows.shape[1] + np.float32(1e-6))


def _shape_credit(residuals: Floats, scales: Floats) -> Floats:
    """Return the log Bayes factor of noise that may have any shape, against Gaussian noise."""
    fits = _histogram(residuals, scales) @ _noise_shapes()
    best = fits.max(axis=1, keepdims=True)
    other = best[:, 0] + np.log(np.exp(np.maximum(fits - best, -30)).mean(axis=1))
    gaussian = -residuals.shape[1] * (np.log(2 * np.pi) + 1) / 2
    return np.logaddexp(0, other.astype(np.float64) - gaussian) - np.log(2)


def level_credit(levels: LevelModel, fitted: Floats) -> Floats:
    """Return what a category's own likelihood gains over a Gaussian, for (T, contrasts, n) fitted values."""
    variances, n = levels.variances(fitted), fitted.shape[-1]
    chances = levels.log_chances(fitted, variances)[:, levels.codes, np.arange(n)]
    return np.maximum(chances, LEAST_LOG_CHANCE).sum(axis=1) + n / 2 * np.log(variances).sum(axis=(1, 2))


class NoiseCredit:
    """This gives the credit of one standardised column, in nats, for T sets of (n,) float32 fitted values."""

    def __init__(self, column: Floats) -> None:
        self.column = column.astype(np.float32)[None]
        self.binary = bool(two_valued(column[:, None])[0])
        # Tied values are spread over the space between them, or a density would take them for spikes.
        values, index, counts = np.unique(column, return_inverse=True, return_counts=True)
        spacing = np.where(counts > 1, np.gradient(values), 0)[index]
        evenly = np.empty(len(column))
        # Multiples of the golden ratio fill an interval evenly, with no random draw.
        evenly[np.argsort(column, kind="stable")] = np.arange(len(column)) * GOLDEN_RATIO % 1 - 0.5
        self.spread_out = (column + spacing * evenly).astype(np.float32)[None]

    def even(self, fitted: Floats) -> Floats:
        """Return the (T,) credit for noise of any shape whose spread does not depend on the parents."""
        if self.binary:
            return self._bernoulli(fitted)
        residuals = self.spread_out - fitted
        return _shape_credit(residuals, _root_mean_square(residuals))

    def uneven(self, fitted: Floats, even: Floats, drivers: Floats, members: Floats | Ints) -> Floats:
        """Return the (T,) credit if the spread may also follow one parent, given the credit `even`.

        `drivers` is (parents, 2, n), and holds two orthonormal functions of each parent. `members` is (T,
        parents), and marks the parents in each set.
        """
        count, _, n = drivers.shape
        if self.binary or not count:
            return even
        residuals = self.spread_out - fitted
        size = np.sqrt(np.abs(residuals))
        size /= size.mean(axis=1, keepdims=True) + np.float32(1e-6)
        slopes = (size @ drivers.reshape(-1, n).T / n).reshape(-1, count, 2)
        strength = (slopes**2).sum(axis=2) * members
        rows = np.flatnonzero(n * strength.max(axis=1) > LEAST_UNEVENNESS)
        best = strength[rows].argmax(axis=1)
        spread = np.square(
            np.maximum(1 + (slopes[rows, best, None] @ drivers[best])[:, 0], LEAST_ROOT_SPREAD)
        )
        evened = residuals[rows] / spread
        scales = _root_mean_square(evened)
        gain = n * np.log(_root_mean_square(residuals[rows]) / scales) - np.log(spread).sum(axis=1)
        # The price is for the two slopes, and for the choice among the parents.
        price = np.log(n / 10 + 1) + np.log(members[rows].sum(axis=1)) + 1
        credit = even.copy()
        credit[rows] = np.logaddexp(even[rows], gain + _shape_credit(evened, scales) - price)
        return credit

    def _bernoulli(self, fitted: Floats) -> Floats:
        """Least squares on a two-valued column is linear discriminant analysis, which gives log-odds."""
        low, high, n = self.column.min(), self.column.max(), fitted.shape[1]
        variance = _root_mean_square(self.column - fitted)[:, None] ** 2
        odds = np.log(-low / high) + (fitted - (1 - variance) * (low + high) / 2) * (high - low) / variance
        margin = np.clip(np.where(self.column > 0, odds, -odds), -6, 12)
        return -np.log1p(np.exp(-margin)).sum(axis=1) + n / 2 * np.log(variance[:, 0].astype(np.float64))
