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
"""A family maps (n, p) standardised parents and (n,) noise to the (n,) child."""


def signed_weights(count: int, rng: Rng) -> Floats:
    """Draw weights of random sign, and of a size from 0.5 to 1.5."""
    return rng.choice([-1.0, 1.0], count) * rng.uniform(0.5, 1.5, count)


def standardised(signal: Floats) -> Floats:
    """Give an (n,) signal mean 0 and variance 1."""
    return standardise(signal[:, None])[:, 0]


def post_nonlinear(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Add noise to curved effects, and bend the sum monotonely. The children see the bent value."""
    curved = parents + rng.uniform(-0.4, 0.4, (1, parents.shape[1])) * parents * np.tanh(parents)
    inner = standardised(standardised(curved @ signed_weights(parents.shape[1], rng)) + noise)
    return np.sinh((np.arcsinh(inner) + rng.uniform(-1, 1)) * rng.uniform(0.5, 1.8))


def neural(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Pass the parents through a random ReLU network, and add noise."""
    hidden = parents @ rng.normal(size=(parents.shape[1], 12)) + rng.normal(size=(1, 12))
    return standardised(np.maximum(hidden, 0) @ rng.normal(size=12)) + noise


def threshold(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Each parent acts only by being above or below a cut."""
    above = parents > rng.uniform(-0.8, 0.8, (1, parents.shape[1]))
    return standardised(above @ signed_weights(parents.shape[1], rng)) + noise


def limiting(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """The scarcest input, or a ceiling, sets the level."""
    inputs = parents * signed_weights(parents.shape[1], rng)[None]
    return standardised(np.minimum(inputs.min(axis=1), rng.uniform(0.3, 1.5))) + noise


def multiplicative(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Multiply a positive level, which the parents set, by the noise."""
    return np.logaddexp(0, 1.5 * standardised(parents @ signed_weights(parents.shape[1], rng))) * np.exp(
        0.7 * noise
    )


def entangled(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Pass the parents through a random tanh network that takes the noise as one more input."""
    inputs = np.column_stack([parents, 1.5 * noise])
    hidden = inputs @ rng.normal(size=(inputs.shape[1], 10)) + rng.normal(size=(1, 10))
    return np.tanh(0.7 * hidden) @ rng.normal(size=10)


def periodic(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Sum a sine wave of each parent, and add noise."""
    row = (1, parents.shape[1])
    waves = np.sin(parents * rng.uniform(1.5, 3.5, row) + rng.uniform(0, 2 * np.pi, row))
    return standardised(waves @ signed_weights(parents.shape[1], rng)) + noise


def switching(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Each row follows one of two linear models, at random."""
    first, second = (parents @ signed_weights(parents.shape[1], rng) for _ in range(2))
    return standardised(np.where(rng.random(len(parents)) < rng.uniform(0.6, 0.8), first, second)) + noise


DEVELOPMENT: tuple[Family, ...] = (post_nonlinear, neural, threshold, limiting)
SEALED: tuple[Family, ...] = (multiplicative, entangled, periodic, switching)
FAMILIES = {family.__name__: family for family in DEVELOPMENT + SEALED}


def linear(parents: Floats, noise: Floats, rng: Rng) -> Floats:
    """Add noise to a weighted sum. This is no family of the stress suite, but other suites use it."""
    return standardised(parents @ signed_weights(parents.shape[1], rng)) + noise


def family_named(name: str) -> Family:
    """Return the family `name`, which is one of the stress suite's or "linear"."""
    if name != "linear" and name not in FAMILIES:
        raise InputError(f"data.family must be one of linear, {', '.join(FAMILIES)}, not {name!r}")
    return FAMILIES.get(name, linear)


def draw_node(family: Family, parents: Floats, rng: Rng, distribution: Noise | None = None) -> Floats:
    """Draw a standardised (n,) child of (n, p) `parents`. The noise is Gaussian unless another is given."""
    noise = rng.uniform(0.3, 0.9) * standardised((distribution or Gaussian())(len(parents), rng))
    return standardised(family(parents, noise, rng) if parents.size else noise)


@dataclass(frozen=True)
class Stress:
    """This simulates one family of the suite. Each instance draws its kind of graph and of noise.

    Every node is standardised as it is made.
    """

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
        """Draw a graph, and the family's mechanisms and rows on it."""
        graph_family = ErdosRenyi if rng.random() < 0.5 else ScaleFree
        truth = graph_family(self.edges_per_node)(self.d, rng)
        noises: list[Noise] = [Gaussian(), Uniform(), Laplace()]
        draw = noises[rng.integers(3)]
        values = np.zeros((self.n, self.d))
        for node in topological_order(truth):
            values[:, node] = draw_node(FAMILIES[self.family], values[:, truth[:, node]], rng, draw)
        return Instance(Table.unnamed(values), truth)
