"""Mechanisms averaged over linear, additive and interacting models, weighted by marginal likelihood.

Each parent has a linear term, priced as BIC prices it, so that linear Gaussian models score the same
across a Markov equivalence class. Curves and products have Gaussian priors in units of the noise.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.fitting.curves import N_CURVES, Curves, clip_outliers
from tactic.fitting.subset_walk import one_by_one, walk
from tactic.tables.table import standardise


class Model(NamedTuple):
    """A model's prior weight, and the prior variances of its terms. A variance of 0 leaves them out."""

    weight: float
    curves: float = 0
    products: float = 0
    """x * y, for each pair of parents."""
    cubics: float = 0
    """x^2 * y and x * y^2."""


LINEAR = Model(0.3)
MODELS = (
    LINEAR,
    Model(0.2, 0.06),
    Model(0.2, 1.5),
    Model(0.12, 0.05, 0.05),
    Model(0.1, 0.3, 0.3, 0.02),
    Model(0.08, 2, 2, 0.15),
)
"""The linear model comes first."""
JITTER = 1e-6
"""Added to each column's unit variance, so that exact relations keep a finite score."""
MOST_INTERACTING_PARENTS = 12


class Regressions(NamedTuple):
    """One node on T parent sets. Log marginal likelihoods are under Gaussian noise, less a constant."""

    linear: Floats
    """(T,)."""
    averaged: Floats
    """(T,)."""
    linear_coefficients: Floats
    """(T, parents)."""
    coefficients: Floats
    """(T, columns), averaged over the models."""
    design: Floats
    """(columns, n): the parents, then their curves, then their products, all centred."""
    centres: Floats
    """(columns, 1): what was subtracted from each."""


def _terms(parents: Floats, curves: list[Floats], per_pair: int) -> Floats:
    """(columns, rows): the standardised parents, their curves, and up to three products of each pair."""
    first, second = np.tri(len(parents), k=-1, dtype=bool).T.nonzero()
    linear, square = clip_outliers(parents), np.array([curve[0] for curve in curves]).reshape(parents.shape)
    factors = [(linear, linear), (square, linear), (linear, square)][:per_pair]
    return np.concatenate([parents, *curves, *(left[first] * right[second] for left, right in factors)])


def _per_pair(model: Model, parents: int) -> int:
    return 0 if parents > MOST_INTERACTING_PARENTS else 3 if model.cubics else 1 if model.products else 0


class BayesFits:
    def __init__(self, data: Floats, models: tuple[Model, ...] = MODELS) -> None:
        self.data, self.models = data, models
        self.mean, self.spread = data.mean(axis=0), data.std(axis=0)
        self.columns = np.ascontiguousarray(standardise(data).T)
        self.curves = [Curves(column) for column in self.columns]

    def per_pair(self, parents: int) -> int:
        return max(_per_pair(model, parents) for model in self.models)

    def regress(self, node: int, parents: list[int], steps: Ints) -> Regressions:
        """On the empty set, and then on the set that each step of a walk among `parents` reaches."""
        count, n = len(parents), len(self.data)
        per_pair = self.per_pair(count)
        design = _terms(self.columns[parents], [self.curves[parent].observed for parent in parents], per_pair)
        centres = design.mean(axis=1, keepdims=True)
        stacked = np.concatenate([design - centres, self.columns[[node]]])
        gram = stacked @ stacked.T
        gram[-1, -1] += JITTER * n

        own = np.column_stack([np.arange(count), count + np.arange(count * N_CURVES).reshape(-1, N_CURVES)])
        pairs, shared = count * (count - 1) // 2, np.zeros((count, count, per_pair), dtype=np.int64)
        shared[np.tri(count, k=-1, dtype=bool).T] = (
            np.arange(own.size, len(design)).reshape(per_pair, pairs).T
        )
        fits = np.empty((len(self.models), len(steps) + 1, 2))
        coefficients = np.zeros((len(self.models), len(steps) + 1, len(design)), dtype=np.float32)
        for model, fit, mean in zip(self.models, fits, coefficients, strict=True):
            precisions = [JITTER * n, *(1 / (variance or 1) for variance in model[1:])]
            ridge = np.repeat(precisions, [count, count * N_CURVES, pairs, 2 * pairs])
            own_terms = own if model.curves else own[:, :1].copy()
            walk(gram, ridge, own_terms, shared[..., : _per_pair(model, count)].copy(), steps, fit, mean)

        sizes = np.concatenate([[0], steps[:, 0] + 1])[None]
        rss, volume = np.maximum(fits[..., 0] / n, JITTER), fits[..., 1] - fits[:1, :, 1]
        evidence = -((n - 1) * np.log(rss) + volume + sizes * np.log(n)) / 2
        weighted = evidence + np.log([[model.weight] for model in self.models])
        averaged = np.logaddexp.reduce(weighted, axis=0)
        shares = np.exp(weighted - averaged[None]).astype(np.float32)
        mixed = np.einsum("mt,mtc->tc", shares, coefficients)
        return Regressions(evidence[0], averaged, coefficients[0, :, :count], mixed, stacked[:-1], centres)

    def fit(self, node: int, parents: tuple[int, ...]) -> "BayesNode":
        regressions = self.regress(node, list(parents), one_by_one(len(parents)))
        coefficients = regressions.coefficients[-1]
        residuals = self.spread[node] * (self.columns[node] - coefficients @ regressions.design)
        return BayesNode(self, node, list(parents), coefficients, regressions.centres, residuals)


@dataclass(frozen=True, eq=False)
class BayesNode:
    fits: BayesFits
    node: int
    parents: list[int]
    coefficients: Floats
    centres: Floats
    residuals: Floats

    @property
    def rss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def scale(self) -> float:
        return float(np.sqrt(self.rss / len(self.residuals) + JITTER * self.fits.spread[self.node] ** 2))

    def predict(self, parent_values: Floats) -> Floats:
        fits, parents = self.fits, self.parents
        z = (parent_values.T - fits.mean[parents, None]) / fits.spread[parents, None]
        curves = [fits.curves[parent](column) for parent, column in zip(parents, z, strict=True)]
        fitted = self.coefficients @ (_terms(z, curves, fits.per_pair(len(parents))) - self.centres)
        return fits.mean[self.node] + fits.spread[self.node] * fitted


@dataclass(frozen=True)
class Bayes:
    revision: ClassVar[int] = 1

    def __call__(self, data: Floats) -> BayesFits:
        return BayesFits(data)
