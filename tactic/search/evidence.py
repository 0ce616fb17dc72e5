"""The marginal likelihood of a node's parent sets, under several assumptions about its mechanism."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.fitting.bayes import MODELS, BayesFits, Model
from tactic.fitting.fitter import Fits
from tactic.fitting.levels import LevelModel
from tactic.search.noise_credit import NoiseCredit, level_credit
from tactic.tables.ranks import legendre, quantiles


class NodeEvidence(NamedTuple):
    """These are one node's log marginal likelihoods for T parent sets, under five assumptions.

    Each is (T,), in nats, and leaves out a constant that does not depend on the parents.
    """

    linear_gaussian: Floats
    """Linear, with Gaussian noise."""
    linear: Floats
    """Linear, with noise of any shape."""
    gaussian: Floats
    """Linear, additive or interacting, with Gaussian noise."""
    additive_noise: Floats
    """The same, with noise of any shape."""
    uneven_noise: Floats
    """The same, with noise whose spread may follow a parent."""


class TableEvidence:
    """This scores the parent sets of any column of the (n, d) `data`.

    Each of the rows' `groups` has its own mean. `models` and `contrasts` are as for `BayesFits`.
    """

    def __init__(
        self,
        data: Floats,
        models: tuple[Model, ...] = MODELS,
        contrasts: Mapping[int, Floats] | None = None,
        groups: Ints | None = None,
    ) -> None:
        self.fits, self._groups = BayesFits(data, models, contrasts), groups
        self._spread_drivers = legendre(quantiles(data), 2).transpose(1, 2, 0).astype(np.float32, order="C")

    def of_subsets(self, node: int, candidates: list[int], rows: Bools | slice = slice(None)) -> NodeEvidence:
        """Score each subset of `candidates` as the parents of `node`. A subset's index is its bit mask."""
        masks, slots = np.arange(1 << len(candidates)), np.arange(len(candidates))
        members = (masks[:, None] >> slots[None]) & 1
        return self._of_last(members, node, candidates, rows)

    def of(self, node: int, parents: tuple[int, ...]) -> NodeEvidence:
        """Score this one parent set of `node`."""
        return self._of_last(np.ones((1, len(parents)), dtype=int), node, list(parents), slice(None))

    def _of_last(self, members: Ints, node: int, parents: list[int], rows: Bools | slice) -> NodeEvidence:
        """Score the last sets that the regression visits. Each row of `members` marks one set's parents."""
        fits = self.fits.regress(node, parents, every_subset=len(members) > 1, rows=rows, groups=self._groups)
        last = -len(members)
        design, offsets = fits.design.astype(np.float32), fits.offsets.astype(np.float32)[None]

        def predict(coefficients: Floats) -> Floats:
            flat = coefficients[last:].reshape(len(members) * len(fits.targets), -1 if parents else 0)
            return (flat @ design[: flat.shape[1]]).reshape(len(members), *fits.targets.shape) + offsets

        straight, fitted = predict(fits.linear_coefficients), predict(fits.coefficients)
        if node in self.fits.contrasts:
            levels = LevelModel(fits.targets)
            of_straight, even = level_credit(levels, straight), level_credit(levels, fitted)
            uneven = even
        elif not np.ptp(fits.targets[0]):
            # The rows that are scored, such as those that have a past, may all hold one value.
            of_straight = even = uneven = np.zeros(len(members))
        else:
            credit = NoiseCredit(fits.targets[0])
            of_straight, even = credit.even(straight[:, 0]), credit.even(fitted[:, 0])
            uneven = credit.uneven(fitted[:, 0], even, self._spread_drivers[parents][..., rows], members)
        linear, averaged = fits.linear[last:], fits.averaged[last:]
        return NodeEvidence(linear, linear + of_straight, averaged, averaged + even, averaged + uneven)


@dataclass(frozen=True)
class Evidence:
    """This offers the search score of TACTIC+ as an AD variant. It does not depend on the fitter."""

    revision: ClassVar[int] = 1

    def __call__(self, fits: Fits) -> Callable[[int, tuple[int, ...]], float]:
        """Return the function that gives a node's log marginal likelihood for a parent set."""
        evidence = TableEvidence(fits.data)
        return lambda node, parents: float(evidence.of(node, parents).additive_noise[0])
