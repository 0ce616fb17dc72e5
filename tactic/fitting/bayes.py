"""Mechanisms averaged over linear, additive and interacting models, weighted by marginal likelihood.

Each parent has a linear term, priced as BIC prices it, so that linear Gaussian models score the same
across a Markov equivalence class. Curves and products have Gaussian priors in units of the noise.
"""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.fitting.curves import N_CURVES, Curves, LevelCurves, clip_outliers
from tactic.fitting.levels import Levels
from tactic.fitting.subsets import regress_on_subsets
from tactic.tables.contrasts import centred_within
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
MOST_TARGETS = 4
"""An unordered effect is fitted on this many of its contrasts."""
UNUSED = 1e-14
"""The prior variance of a term that a model leaves out."""


class Regressions(NamedTuple):
    """One node on T parent sets. Log marginal likelihoods are under Gaussian noise, less a constant."""

    linear: Floats
    """(T,)."""
    averaged: Floats
    """(T,)."""
    linear_coefficients: Floats
    """(T, targets, parents)."""
    coefficients: Floats
    """(T, targets, columns), averaged over the models."""
    design: Floats
    """(columns, rows): the parents, then their curves, then their products, all centred."""
    centres: Floats
    """(columns, 1): what was subtracted from each."""
    targets: Floats
    """(targets, rows): the node, or its contrasts, standardised on the rows in use."""
    offsets: Floats
    """The part of `targets` that the rows' groups explain."""


def _terms(parents: Floats, curves: list[Floats], per_pair: int) -> Floats:
    """(columns, rows): the standardised parents, their curves, and up to three products of each pair."""
    first, second = np.tri(len(parents), k=-1, dtype=bool).T.nonzero()
    linear, square = clip_outliers(parents), np.array([curve[0] for curve in curves]).reshape(parents.shape)
    factors = [(linear, linear), (square, linear), (linear, square)][:per_pair]
    return np.concatenate([parents, *curves, *(left[first] * right[second] for left, right in factors)])


def _per_pair(model: Model, parents: int) -> int:
    return 0 if parents > MOST_INTERACTING_PARENTS else 3 if model.cubics else 1 if model.products else 0


@functools.cache
def _blocks(count: int, per_pair: int, every_subset: bool) -> tuple[Ints, list[int], Ints]:
    """The columns of `_terms` by the last parent in them, each block's size, and the other parent's bit."""
    parents, (first, second) = np.arange(count), np.triu_indices(count, 1)
    owner = np.concatenate([parents, parents.repeat(N_CURVES), np.tile(second, per_pair)])
    if not every_subset:
        return np.arange(len(owner)), [len(owner)] * (count > 0), 0 * owner
    needs = np.concatenate([np.zeros(count * (1 + N_CURVES), dtype=int), np.tile(1 << first, per_pair)])
    order = np.argsort(owner, kind="stable")
    return order, np.bincount(owner).tolist(), needs[order]


class BayesFits:
    """An unordered column holds its first contrast, and has all its (n, levels - 1) in `contrasts`."""

    def __init__(
        self, data: Floats, models: tuple[Model, ...] = MODELS, contrasts: Mapping[int, Floats] | None = None
    ) -> None:
        self.data, self.models, self.contrasts = data, models, contrasts or {}
        self.mean, self.spread = data.mean(axis=0), data.std(axis=0)
        self.columns = np.ascontiguousarray(standardise(data).T)
        self.curves = [
            LevelCurves(column, self.contrasts[node]) if node in self.contrasts else Curves(column)
            for node, column in enumerate(self.columns)
        ]

    def per_pair(self, parents: int) -> int:
        return max(_per_pair(model, parents) for model in self.models)

    def regress(
        self,
        node: int,
        parents: list[int],
        every_subset: bool = False,
        rows: Bools | slice = slice(None),
        groups: Ints | None = None,
    ) -> Regressions:
        """On each subset of `parents` by bit mask, or on none and then all. Groups have their own means."""
        count = len(parents)
        curves = [self.curves[parent].observed[:, rows] for parent in parents]
        design = _terms(self.columns[parents][:, rows], curves, self.per_pair(count))
        whole = self.contrasts[node][:, :MOST_TARGETS] if node in self.contrasts else self.columns[[node]].T
        targets, centres = standardise(whole[rows]).T, design.mean(axis=1, keepdims=True)
        stacked, n = np.concatenate([design - centres, targets]), targets.shape[1]
        if groups is not None:
            stacked = centred_within(stacked.T, groups[rows]).T
        gram = stacked @ stacked.T
        ends = np.arange(len(design), len(gram))
        gram[ends, ends] += JITTER * n

        masks = np.arange(1 << (count if every_subset else min(count, 1)))
        shape = len(self.models), len(masks)
        rss, volume = np.empty((*shape, len(targets))), np.empty(shape)
        coefficients = np.zeros((*shape, len(design), len(targets)), dtype=np.float32)
        interacts = np.array([_per_pair(model, count) > 0 for model in self.models])
        precisions = np.array(
            [[JITTER * n, *(1 / (v or UNUSED) for v in model[1:])] for model in self.models]
        )
        pairs = count * (count - 1) // 2
        ridge = precisions.repeat([count, count * N_CURVES, pairs, 2 * pairs], axis=1)
        for models, per_pair in ((~interacts, 0), (interacts, self.per_pair(count))):
            if models.any():
                order, blocks, needs = _blocks(count, per_pair, every_subset)
                used = np.concatenate([order, ends])
                fits = regress_on_subsets(
                    gram[np.ix_(used, used)], ridge[np.ix_(models, order)], blocks, needs
                )
                rss[models], volume[models] = fits.rss, fits.volume
                coefficients[np.ix_(models, masks, order)] = fits.coefficients

        sizes = np.bitwise_count(masks).astype(int) * (1 if every_subset else count)
        misfit = np.log(np.maximum(rss / n, JITTER)).sum(axis=-1)
        freedom = n - (1 if groups is None else len(np.unique(groups[rows])))
        evidence = -(freedom * misfit + len(targets) * (volume - volume[:1] + sizes[None] * np.log(n))) / 2
        weighted = evidence + np.log([[model.weight] for model in self.models])
        averaged = np.logaddexp.reduce(weighted, axis=0)
        shares = np.exp(weighted - averaged[None]).astype(np.float32)
        mixed = (shares[..., None, None] * coefficients).sum(axis=0).mT
        linear, offsets = coefficients[0, :, :count].mT, targets - stacked[ends]
        return Regressions(
            evidence[0], averaged, linear, mixed, stacked[: len(design)], centres, targets, offsets
        )

    def fit(self, node: int, parents: tuple[int, ...]) -> "BayesNode":
        regressions = self.regress(node, list(parents))
        coefficients = regressions.coefficients[-1]
        fitted = coefficients @ regressions.design
        residuals = self.spread[node] * (self.columns[node] - fitted[0])
        fields = self, node, list(parents), coefficients, regressions.centres, residuals
        if node not in self.contrasts:
            return BayesNode(*fields)
        levels = Levels(regressions.targets)
        return CategoryNode(*fields, levels, levels.variances(fitted[None]))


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
        return self.fits.mean[self.node] + self.fits.spread[self.node] * self._targets(parent_values)[0]

    def _targets(self, parent_values: Floats) -> Floats:
        fits, parents = self.fits, self.parents
        z = (parent_values.T - fits.mean[parents, None]) / fits.spread[parents, None]
        curves = [fits.curves[parent](column) for parent, column in zip(parents, z, strict=True)]
        return self.coefficients @ (_terms(z, curves, fits.per_pair(len(parents))) - self.centres)


@dataclass(frozen=True, eq=False)
class CategoryNode(BayesNode):
    levels: Levels
    variances: Floats

    def draw(self, parent_values: Floats, rng: np.random.Generator) -> Floats:
        """(rows, parents) -> (rows,): a level for each row, by its fitted chance."""
        chances = self.levels.log_chances(self._targets(parent_values)[None], self.variances)[0]
        drawn = (chances + rng.gumbel(size=chances.shape)).argmax(axis=0)
        return self.fits.data[self.levels.first[drawn], self.node]


@dataclass(frozen=True)
class Bayes:
    revision: ClassVar[int] = 1

    def __call__(self, data: Floats) -> BayesFits:
        return BayesFits(data)
