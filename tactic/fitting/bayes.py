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
from tactic.fitting.curves import N_CURVES, ColumnCurves, LevelCurves, clip_outliers
from tactic.fitting.levels import LevelModel
from tactic.fitting.subsets import SubsetFits, regress_on_subsets
from tactic.tables.contrasts import centred_within
from tactic.tables.table import standardise


class Model(NamedTuple):
    """A model has a weight in the average, and a prior variance for each kind of term. 0 leaves it out."""

    weight: float
    curves: float = 0
    products: float = 0
    """The variance of x * y, for each pair of parents x and y."""
    cubics: float = 0
    """The variance of x^2 * y and of x * y^2."""


LINEAR = Model(0.3)
MODELS = (
    LINEAR,
    Model(0.2, curves=0.06),
    Model(0.2, curves=1.5),
    Model(0.12, curves=0.05, products=0.05),
    Model(0.1, curves=0.3, products=0.3, cubics=0.02),
    Model(0.08, curves=2, products=2, cubics=0.15),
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
    """These are the regressions of one node on T parent sets.

    Their log marginal likelihoods assume Gaussian noise, and leave out a constant.
    """

    linear: Floats
    """(T,): the log marginal likelihood of the linear model."""
    averaged: Floats
    """(T,): the same, averaged over all models."""
    linear_coefficients: Floats
    """(T, targets, parents): the slopes of the linear model."""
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


def _terms(parents: Floats, curves: list[Floats], products_per_pair: int) -> Floats:
    """Stack the standardised parents, their curves and the products of each pair, as (columns, rows)."""
    first, second = np.triu_indices(len(parents), 1)
    linear, square = clip_outliers(parents), np.array([curve[0] for curve in curves]).reshape(parents.shape)
    factors = [(linear, linear), (square, linear), (linear, square)][:products_per_pair]
    return np.concatenate([parents, *curves, *(left[first] * right[second] for left, right in factors)])


def _products_per_pair(model: Model, parents: int) -> int:
    if parents > MOST_INTERACTING_PARENTS:
        return 0
    if model.cubics:
        return 3
    return 1 if model.products else 0


@functools.cache
def _blocks(count: int, products_per_pair: int, every_subset: bool) -> tuple[Ints, list[int], Ints]:
    """Group the columns of `_terms` by the last parent that they use, for `regress_on_subsets`.

    Returns their order, the size of each block, and for each product the bit of its other parent.
    """
    parents, (first, second) = np.arange(count), np.triu_indices(count, 1)
    owner = np.concatenate([parents, parents.repeat(N_CURVES), np.tile(second, products_per_pair)])
    if not every_subset:
        one_block = [len(owner)] if count else []
        return np.arange(len(owner)), one_block, np.zeros_like(owner)
    needs = np.concatenate(
        [np.zeros(count * (1 + N_CURVES), dtype=int), np.tile(1 << first, products_per_pair)]
    )
    order = np.argsort(owner, kind="stable")
    return order, np.bincount(owner).tolist(), needs[order]


class BayesFits:
    """This fits any column of the (n, d) `data` on others, and averages over `models`.

    An unordered column holds its first contrast in `data`, and has all (n, levels - 1) of them in
    `contrasts`.
    """

    def __init__(
        self, data: Floats, models: tuple[Model, ...] = MODELS, contrasts: Mapping[int, Floats] | None = None
    ) -> None:
        self.data, self.models, self.contrasts = data, models, contrasts or {}
        self.mean, self.spread = data.mean(axis=0), data.std(axis=0)
        self.columns = np.ascontiguousarray(standardise(data).T)
        self.curves = [
            LevelCurves(column, self.contrasts[node]) if node in self.contrasts else ColumnCurves(column)
            for node, column in enumerate(self.columns)
        ]

    def products_per_pair(self, parents: int) -> int:
        """Return how many products of each pair any model uses, for a node with this many parents."""
        return max(_products_per_pair(model, parents) for model in self.models)

    def terms(self, parents: list[int], rows: Bools | slice = slice(None)) -> Floats:
        """Return the (terms, rows) regressors of these `parents`: their lines, curves and products."""
        curves = [self.curves[parent].observed[:, rows] for parent in parents]
        return _terms(self.columns[parents][:, rows], curves, self.products_per_pair(len(parents)))

    def regress(
        self,
        node: int,
        parents: list[int],
        every_subset: bool = False,
        rows: Bools | slice = slice(None),
        groups: Ints | None = None,
    ) -> Regressions:
        """Regress `node` on each subset of `parents` by bit mask, or else on none and then on all.

        Only `rows` are used, and each of the rows' `groups` has its own mean.
        """
        count, design = len(parents), self.terms(parents, rows)
        whole = self.contrasts[node][:, :MOST_TARGETS] if node in self.contrasts else self.columns[[node]].T
        targets, centres = standardise(whole[rows]).T, design.mean(axis=1, keepdims=True)
        stacked, n = np.concatenate([design - centres, targets]), targets.shape[1]
        if groups is not None:
            stacked = centred_within(stacked.T, groups[rows]).T
        gram = stacked @ stacked.T
        target_rows = np.arange(len(design), len(gram))
        gram[target_rows, target_rows] += JITTER * n

        masks = np.arange(1 << (count if every_subset else min(count, 1)))
        rss, log_volume, coefficients = self._fit_each_model(gram, n, count, len(targets), every_subset)

        parent_counts = np.bitwise_count(masks).astype(int) * (1 if every_subset else count)
        misfit = np.log(np.maximum(rss / n, JITTER)).sum(axis=-1)
        freedom = n - (1 if groups is None else len(np.unique(groups[rows])))
        # The linear model's own volume is replaced by BIC's price, which is log n for each parent.
        price = log_volume - log_volume[:1] + parent_counts[None] * np.log(n)
        evidence = -(freedom * misfit + len(targets) * price) / 2
        weighted = evidence + np.log([[model.weight] for model in self.models])
        averaged = np.logaddexp.reduce(weighted, axis=0)
        model_shares = np.exp(weighted - averaged[None]).astype(np.float32)
        return Regressions(
            linear=evidence[0],
            averaged=averaged,
            linear_coefficients=coefficients[0, :, :count].mT,
            coefficients=(model_shares[..., None, None] * coefficients).sum(axis=0).mT,
            design=stacked[: len(design)],
            centres=centres,
            targets=targets,
            offsets=targets - stacked[target_rows],
        )

    def _fit_each_model(
        self, gram: Floats, n: int, count: int, targets: int, every_subset: bool
    ) -> SubsetFits:
        """Fit each model on each set of `count` parents. `gram` is of their terms and then the targets."""
        columns, pairs = len(gram) - targets, count * (count - 1) // 2
        precisions = np.array(
            [[JITTER * n, *(1 / (variance or UNUSED) for variance in model[1:])] for model in self.models]
        )
        ridge = precisions.repeat([count, count * N_CURVES, pairs, 2 * pairs], axis=1)

        masks = np.arange(1 << (count if every_subset else min(count, 1)))
        shape = len(self.models), len(masks)
        rss, log_volume = np.empty((*shape, targets)), np.empty(shape)
        coefficients = np.zeros((*shape, columns, targets), dtype=np.float32)
        # The models without products are fitted apart, on far fewer columns.
        interacts = np.array([_products_per_pair(model, count) > 0 for model in self.models])
        for models, products_per_pair in ((~interacts, 0), (interacts, self.products_per_pair(count))):
            if models.any():
                order, blocks, needs = _blocks(count, products_per_pair, every_subset)
                used = np.concatenate([order, np.arange(columns, len(gram))])
                fits = regress_on_subsets(
                    gram[np.ix_(used, used)], ridge[np.ix_(models, order)], blocks, needs
                )
                rss[models], log_volume[models] = fits.rss, fits.log_volume
                coefficients[np.ix_(models, masks, order)] = fits.coefficients
        return SubsetFits(rss, log_volume, coefficients)

    def fit(self, node: int, parents: tuple[int, ...]) -> "BayesNode":
        """Return the averaged mechanism of the column `node` on the columns `parents`."""
        regressions = self.regress(node, list(parents))
        coefficients = regressions.coefficients[-1]
        fitted = coefficients @ regressions.design
        residuals = self.spread[node] * (self.columns[node] - fitted[0])
        fields = self, node, list(parents), coefficients, regressions.centres, residuals
        if node not in self.contrasts:
            return BayesNode(*fields)
        levels = LevelModel(regressions.targets)
        return CategoryNode(*fields, levels, levels.variances(fitted[None]))


@dataclass(frozen=True, eq=False)
class BayesNode:
    """This is one column's mechanism, averaged over the models, as a `FittedNode`."""

    fits: BayesFits
    node: int
    parents: list[int]
    coefficients: Floats
    centres: Floats
    residuals: Floats

    @property
    def rss(self) -> float:
        """Return the residual sum of squares."""
        return float(self.residuals @ self.residuals)

    @property
    def scale(self) -> float:
        """Return the standard deviation of the noise, which is never quite 0."""
        return float(np.sqrt(self.rss / len(self.residuals) + JITTER * self.fits.spread[self.node] ** 2))

    def predict(self, parent_values: Floats) -> Floats:
        """Return the (rows,) fitted mean at the (rows, parents) `parent_values`."""
        return self.fits.mean[self.node] + self.fits.spread[self.node] * self._targets(parent_values)[0]

    def _targets(self, parent_values: Floats) -> Floats:
        fits, parents = self.fits, self.parents
        z = (parent_values.T - fits.mean[parents, None]) / fits.spread[parents, None]
        curves = [fits.curves[parent](column) for parent, column in zip(parents, z, strict=True)]
        return self.coefficients @ (_terms(z, curves, fits.products_per_pair(len(parents))) - self.centres)


@dataclass(frozen=True, eq=False)
class CategoryNode(BayesNode):
    """This is the mechanism of an unordered column, which draws a level in place of adding noise."""

    levels: LevelModel
    variances: Floats

    def draw(self, parent_values: Floats, rng: np.random.Generator) -> Floats:
        """Draw a level for each of the (rows, parents) `parent_values`, by its fitted chance."""
        chances = self.levels.log_chances(self._targets(parent_values)[None], self.variances)[0]
        # The largest log-chance plus Gumbel noise is a draw from those chances.
        drawn = (chances + rng.gumbel(size=chances.shape)).argmax(axis=0)
        return self.fits.data[self.levels.first[drawn], self.node]


@dataclass(frozen=True)
class Bayes:
    """This fitter gives the mechanisms of TACTIC+ to the paper's method."""

    revision: ClassVar[int] = 1

    def __call__(self, data: Floats) -> BayesFits:
        """Prepare the regressions among the columns of the (n, d) `data`."""
        return BayesFits(data)
