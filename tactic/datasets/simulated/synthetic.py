"""Additive-noise models: each node is a random function of its parents, plus a bias and noise."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.checks import checked_column, checked_dag
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.mechanisms.mechanism import NOISE_SCALE, Mechanism
from tactic.datasets.simulated.noise import Noise
from tactic.errors import check_at_least
from tactic.graphs.dag import topological_order
from tactic.graphs.random import GraphSampler
from tactic.tables.table import Table, standardise

Variant = Literal["raw", "standardised", "internally_standardised"]
"""Standardising internally rescales each node before its children see it (Ormaniec et al., 2025)."""

BIAS = (-3.0, 3.0)


@dataclass(frozen=True)
class Synthetic:
    """This is the paper's generator: `n` rows of an additive-noise model on a random graph of `d` nodes."""

    graph: GraphSampler
    mechanism: Mechanism
    noise: Noise
    d: int = 10
    n: int = 200
    variant: Variant = "raw"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        check_rows(self.n)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw a graph, a model on it, and the rows."""
        truth = checked_dag(self.graph, self.d, rng)
        values = simulate(truth, self.mechanism, self.noise, self.n, rng, self.variant)
        return Instance(Table.unnamed(values), truth)


def check_columns(d: int) -> None:
    """Refuse a `data.d` that is too small to have an edge."""
    check_at_least(2, "data", d=d)


def check_rows(n: int) -> None:
    """Refuse a `data.n` that is too small for any method."""
    check_at_least(10, "data", n=n)


def simulate(
    dag: Bools, mechanism: Mechanism, noise: Noise, n: int, rng: np.random.Generator, variant: Variant = "raw"
) -> Floats:
    """Draw one random model on `dag`, and (n, d) rows from it. All variants make the same random draws."""
    values = np.zeros((n, len(dag)))
    noise_scale = getattr(mechanism, "noise_scale", NOISE_SCALE)
    for node in topological_order(dag):
        signal = checked_column(mechanism, mechanism(values[:, dag[:, node]], rng), n)
        bias, scale = rng.uniform(*BIAS), rng.uniform(*noise_scale)
        values[:, node] = signal + bias + scale * checked_column(noise, noise(n, rng), n)
        if variant == "internally_standardised":
            values[:, [node]] = standardise(values[:, [node]])
    return standardise(values) if variant == "standardised" else values
