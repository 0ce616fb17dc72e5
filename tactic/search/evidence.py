"""The marginal likelihood of a node's parent sets, under several assumptions about its mechanism."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.fitting.bayes import MODELS, BayesFits, Model
from tactic.fitting.fitter import Fits
from tactic.fitting.subset_walk import every_subset, one_by_one
from tactic.search.noise_credit import NoiseCredit
from tactic.tables.ranks import legendre, quantiles


class NodeEvidence(NamedTuple):
    """Each is (T,), in nats, up to a constant that does not depend on the parents."""

    linear_gaussian: Floats
    linear: Floats
    """Linear, with noise of any shape."""
    gaussian: Floats
    """Linear, additive or interacting, with Gaussian noise."""
    additive_noise: Floats
    """The same, with noise of any shape."""
    uneven_noise: Floats
    """The same, with noise whose spread may follow a parent."""


class TableEvidence:
    def __init__(self, data: Floats, models: tuple[Model, ...] = MODELS) -> None:
        self.fits = BayesFits(data, models)
        self._credits = [NoiseCredit(column) for column in self.fits.columns]
        self._drivers = legendre(quantiles(data), 2).transpose(1, 2, 0).astype(np.float32, order="C")

    def of_subsets(self, node: int, candidates: list[int]) -> NodeEvidence:
        """Of each subset of `candidates`, indexed by its bit mask."""
        steps, masks = every_subset(len(candidates))
        members = masks[:, None] >> np.arange(len(candidates))[None] & 1
        return self._along(node, candidates, steps, np.argsort(masks), members)

    def of(self, node: int, parents: tuple[int, ...]) -> NodeEvidence:
        """Of this one parent set."""
        count = len(parents)
        return self._along(
            node, list(parents), one_by_one(count), np.array([count]), np.tri(count + 1, count, -1)
        )

    def _along(
        self, node: int, parents: list[int], steps: Ints, rows: Ints, members: Floats | Ints
    ) -> NodeEvidence:
        regressions, credit = self.fits.regress(node, parents, steps), self._credits[node]
        design = regressions.design.astype(np.float32)
        straight = regressions.linear_coefficients[rows] @ design[: len(parents)]
        fitted = regressions.coefficients[rows] @ design
        even = credit.even(fitted)
        uneven = credit.uneven(fitted, even, self._drivers[parents], members[rows])
        linear, averaged = regressions.linear[rows], regressions.averaged[rows]
        return NodeEvidence(
            linear, linear + credit.even(straight), averaged, averaged + even, averaged + uneven
        )


@dataclass(frozen=True)
class Evidence:
    """The search score of TACTIC+ as an AD variant. It does not depend on the fitter."""

    revision: ClassVar[int] = 1

    def __call__(self, fits: Fits) -> Callable[[int, tuple[int, ...]], float]:
        evidence = TableEvidence(fits.data)
        return lambda node, parents: float(evidence.of(node, parents).additive_noise[0])
