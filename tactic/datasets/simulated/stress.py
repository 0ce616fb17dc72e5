"""The stress suite: eight generator families that pretraining never draws from.

The development half may be studied while improving a method. The sealed half is only for reporting a
frozen one. The split and the families are fixed: add new ones, but change none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.noise import Gaussian, Laplace, Noise, Uniform
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.errors import InputError
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi, ScaleFree
from tactic.tables.table import Table, standardise

Rng = np.random.Generator
Family = Callable[[Floats, Floats, Rng], Floats]
"""(n, p) standardised parents and (n,) noise -> the (n,) child."""


def signed_weights(count: int, rng: Rng) -> Floats:
    return rng.choice([-1.0, 1.0], count) * rng.uniform(0.5, 1.5, count)


def unit(signal: Floats) -> Floats:
    return standardise(signal[:, None])[:, 0]


def post_nonlinear(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """A monotone bend of (curved effects plus noise). The children see the bent value."""
    curved = parents + rng.uniform(-0.4, 0.4, (1, parents.shape[1])) * parents * np.tanh(parents)
    inner = unit(unit(curved @ signed_weights(parents.shape[1], rng)) + noise)
    return np.sinh((np.arcsinh(inner) + rng.uniform(-1, 1)) * rng.uniform(0.5, 1.8))


def neural(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """A random ReLU network of the parents, plus noise."""
    hidden = parents @ rng.normal(size=(parents.shape[1], 12)) + rng.normal(size=(1, 12))
    return unit(np.maximum(hidden, 0) @ rng.normal(size=12)) + noise


def threshold(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Each parent acts only by being above or below a cut."""
    above = parents > rng.uniform(-0.8, 0.8, (1, parents.shape[1]))
    return unit(above @ signed_weights(parents.shape[1], rng)) + noise


def limiting(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """The scarcest input, or a ceiling, sets the level."""
    inputs = parents * signed_weights(parents.shape[1], rng)[None]
    return unit(np.minimum(inputs.min(axis=1), rng.uniform(0.3, 1.5))) + noise


def multiplicative(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """A positive level that the noise multiplies."""
    return np.logaddexp(0, 1.5 * unit(parents @ signed_weights(parents.shape[1], rng))) * np.exp(0.7 * noise)


def entangled(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """A random tanh network that takes the noise as one more input."""
    inputs = np.column_stack([parents, 1.5 * noise])
    hidden = inputs @ rng.normal(size=(inputs.shape[1], 10)) + rng.normal(size=(1, 10))
    return np.tanh(0.7 * hidden) @ rng.normal(size=10)


def periodic(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """A sine wave of each parent, plus noise."""
    row = (1, parents.shape[1])
    waves = np.sin(parents * rng.uniform(1.5, 3.5, row) + rng.uniform(0, 2 * np.pi, row))
    return unit(waves @ signed_weights(parents.shape[1], rng)) + noise


def switching(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Each row follows one of two linear models, at random."""
    first, second = (parents @ signed_weights(parents.shape[1], rng) for _ in range(2))
    return unit(np.where(rng.random(len(parents)) < rng.uniform(0.6, 0.8), first, second)) + noise


DEVELOPMENT: tuple[Family, ...] = (post_nonlinear, neural, threshold, limiting)
SEALED: tuple[Family, ...] = (multiplicative, entangled, periodic, switching)
FAMILIES = {family.__name__: family for family in DEVELOPMENT + SEALED}


def linear(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """A weighted sum plus noise. It is no part of the stress suite; other suites use it beside these."""
    return unit(parents @ signed_weights(parents.shape[1], rng)) + noise


def family_named(name: str) -> Family:
    if name != "linear" and name not in FAMILIES:
        raise InputError(f"data.family must be one of linear, {', '.join(FAMILIES)}, not {name!r}")
    return FAMILIES.get(name, linear)


def draw_node(family: Family, parents: Floats, rng: Rng, distribution: Noise | None = None) -> Floats:
    """A standardised (n,) child of (n, p) `parents`, with Gaussian noise unless another is given."""
    noise = rng.uniform(0.3, 0.9) * unit((distribution or Gaussian())(len(parents), rng))
    return unit(family(parents, noise, rng) if parents.size else noise)


@dataclass(frozen=True)
class Stress:
    """Each instance draws its graph family and its noise family. Every node is standardised as it is made."""

    family: str
    d: int = 10
    n: int = 200
    edges_per_node: int = 2
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.family not in FAMILIES:
            raise InputError(f"data.family must be one of {', '.join(FAMILIES)}, not {self.family!r}")
        check_columns(self.d)
        check_rows(self.n)

    def __call__(self, rng: Rng) -> Instance:
        truth = (ErdosRenyi if rng.random() < 0.5 else ScaleFree)(self.edges_per_node)(self.d, rng)
        noises: list[Noise] = [Gaussian(), Uniform(), Laplace()]
        draw = noises[rng.integers(3)]
        values = np.zeros((self.n, self.d))
        for node in topological_order(truth):
            values[:, node] = draw_node(FAMILIES[self.family], values[:, truth[:, node]], rng, draw)
        return Instance(Table.unnamed(values), truth)
