"""Penalised additive regressions among the columns of a table, all from one Gram matrix.

After that one pass over the rows, a fit costs the same whatever their number.
"""

import math
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import lapack

from tactic.arrays import Floats
from tactic.fitting.fitter import noise_scale

PYGAM_RIDGE = float(np.sqrt(np.finfo(np.float64).eps))
CHUNK_CELLS = 2**22
FACTOR_CACHE_BYTES = 2**27


class Basis(Protocol):
    """A basis gives the functions of one parent, whose observed range is mapped to [0, 1].

    None is constant.
    """

    @property
    def penalty(self) -> Floats:
        """Return the (width,) weight of each squared coefficient."""

    def expand(self, unit: Floats) -> Floats:
        """Evaluate every function on the (rows, d) values in [0, 1], as (rows, d, width)."""

    def curve(self, unit: Floats, coefficients: Floats) -> Floats:
        """Evaluate the sum of the functions, weighted by (width,) `coefficients`, on (rows,) values."""


class _Factor(NamedTuple):
    """All regressions on one parent set share this. L is the Cholesky factor of their normal equations."""

    inverse: Floats
    """(m, m): the inverse of L."""
    gram_rows: Floats
    """(m,): the rows of the Gram matrix that belong to the parents."""
    penalty: Floats
    edof: float
    """The effective degrees of freedom of the fit."""


class AdditiveFits:
    """This fits any column of the (n, d) `data` as a sum of one curve from `basis` for each parent."""

    def __init__(self, data: Floats, basis: Basis) -> None:
        self.data, self.basis = data, basis
        self.low, self.span = data.min(axis=0), np.ptp(data, axis=0)
        self.mean, self.spread = data.mean(axis=0), data.std(axis=0)
        gram, centres = self._moments()
        d, width = data.shape[1], len(basis.penalty)
        self.centres = centres[:-d].reshape(d, width)
        self._cross = np.ascontiguousarray(gram[-d:, :-d])
        self._blocks = np.ascontiguousarray(gram[:-d, :-d].reshape(-1, d, width).transpose(1, 0, 2))
        # Rounding error grows with the rows, and the ridge must stay above it to separate collinear parents.
        self._penalty = basis.penalty + max(PYGAM_RIDGE, 1e-12 * len(data))
        self._ridge = np.diag(self._penalty)
        self._no_parents = _Factor(np.empty((0, 0)), np.empty(0, dtype=int), np.empty(0), edof=1.0)
        self._factors: OrderedDict[tuple[int, ...], _Factor] = OrderedDict()
        self._factor_bytes = 0

    def fit(self, node: int, parents: tuple[int, ...]) -> "AdditiveNode":
        """Regress the column `node` on the columns `parents`."""
        factor, n, spread = self._factor(parents), len(self.data), float(self.spread[node])
        projected = factor.inverse.dot(self._cross[node].take(factor.gram_rows))
        coefficients = projected.dot(factor.inverse)
        explained = projected.dot(projected) + coefficients.dot(factor.penalty * coefficients)
        rss = max(n - float(explained), 0.0) * spread**2
        return AdditiveNode(self, node, parents, coefficients, rss, noise_scale(rss, n - factor.edof, spread))

    def _moments(self) -> tuple[Floats, Floats]:
        """Return the centred Gram matrix and the means of all bases, and then of the standardised columns."""
        n, d = self.data.shape
        size = d * (len(self.basis.penalty) + 1)
        gram, total, shift = np.zeros((size, size)), np.zeros(size), None
        for rows in np.array_split(self.data, math.ceil(n * size / CHUNK_CELLS)):
            bases = self.basis.expand((rows - self.low) / self.span).reshape(len(rows), -1)
            design = np.hstack([bases, (rows - self.mean) / self.spread])
            shift = design.mean(axis=0) if shift is None else shift
            design -= shift
            gram += design.T @ design
            total += design.sum(axis=0)
        gram -= np.outer(total, total / n)
        return gram, shift + total / n

    def _factor(self, parents: tuple[int, ...]) -> _Factor:
        """Build the factor parent by parent, so that a search pays only for the end that it has changed."""
        if not parents:
            return self._no_parents
        if (factor := self._factors.get(parents)) is not None:
            self._factors.move_to_end(parents)
            return factor
        factor = self._factors[parents] = self._extend(self._factor(parents[:-1]), parents[-1])
        self._factor_bytes += factor.inverse.nbytes
        while self._factor_bytes > FACTOR_CACHE_BYTES:
            self._factor_bytes -= self._factors.popitem(last=False)[1].inverse.nbytes
        return factor

    def _extend(self, factor: _Factor, parent: int) -> _Factor:
        """A Cholesky update: border the factor with one more parent's block."""
        m, width = len(factor.inverse), len(self._penalty)
        rows, block = np.arange(parent * width, (parent + 1) * width), self._blocks[parent]
        overlap = factor.inverse.dot(block.take(factor.gram_rows, axis=0))
        schur = block[parent * width : (parent + 1) * width] - overlap.T.dot(overlap) + self._ridge
        corner = self._inverse_root(schur)

        inverse = np.zeros((m + width, m + width))
        inverse[:m, :m] = factor.inverse
        inverse[m:, :m] = (-corner).dot(overlap.T.dot(factor.inverse))
        inverse[m:, m:] = corner
        # edof = coefficients - trace(penalty / normal equations), and only the new rows add to the trace.
        penalty = np.concatenate([factor.penalty, self._penalty])
        shrinkage = float(np.square(inverse[m:]).dot(penalty).sum())
        return _Factor(
            inverse, np.concatenate([factor.gram_rows, rows]), penalty, factor.edof + width - shrinkage
        )

    def _inverse_root(self, schur: Floats) -> Floats:
        """Return R such that R.T @ R is the inverse of `schur`."""
        root, failed = lapack.dpotrf(schur, lower=True)
        if not failed:
            return lapack.dtrtri(root, lower=True, overwrite_c=True)[0]
        # Only rounding, among nearly collinear parents, takes an eigenvalue below the ridge.
        values, vectors = np.linalg.eigh(schur)
        return (vectors / np.sqrt(np.maximum(np.abs(values), self._penalty.min()))).T


@dataclass(frozen=True, eq=False)
class AdditiveNode:
    """This is one column's additive regression on its parents, as a `FittedNode`."""

    fits: AdditiveFits
    node: int
    parents: tuple[int, ...]
    coefficients: Floats
    """(parents * width,), for the standardised node."""
    rss: float
    scale: float

    @cached_property
    def residuals(self) -> Floats:
        """Return the (n,) observed values less the fitted ones."""
        return self.fits.data[:, self.node] - self.predict(self.fits.data[:, list(self.parents)])

    def predict(self, parent_values: Floats) -> Floats:
        """Return the (rows,) fitted mean at the (rows, parents) `parent_values`."""
        fits, total = self.fits, np.zeros(len(parent_values))
        terms = self.coefficients.reshape(len(self.parents), fits.centres.shape[1])
        for parent, values, term in zip(self.parents, parent_values.T, terms, strict=True):
            total += fits.basis.curve((values - fits.low[parent]) / fits.span[parent], term)
            total -= fits.centres[parent].dot(term)
        return fits.mean[self.node] + fits.spread[self.node] * total
