"""Tables of numbers, grades and unordered categories, which pretraining never draws from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.stress import signed_weights, standardised
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi
from tactic.tables.table import Kind, Table

Rng = np.random.Generator
KINDS: tuple[Kind, ...] = ("continuous", "ordered", "unordered")


@dataclass(frozen=True)
class Mixed:
    """This simulates numbers, grades and unordered categories in equal shares, as causes and as effects.

    A child depends on its parent's recorded value.
    """

    d: int = 10
    n: int = 500
    edges_per_node: float = 2.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        check_rows(self.n)

    def __call__(self, rng: Rng) -> Instance:
        """Draw a graph, the kind of each column, and the rows."""
        truth = ErdosRenyi(self.edges_per_node)(self.d, rng)
        kinds = [KINDS[place % 3] for place in rng.permutation(self.d) + rng.integers(3)]
        values = np.zeros((self.n, self.d))
        for node in topological_order(truth):
            parents = [(values[:, parent], kinds[parent]) for parent in np.flatnonzero(truth[:, node])]
            values[:, node] = _draw(kinds[node], parents, self.n, rng)
            if kinds[node] == "unordered" and values[:, node].max() < 2:
                kinds[node] = "ordered"
        names = Table.unnamed(values).names
        levels = {
            name: tuple("abcde"[: int(column.max()) + 1])
            for name, kind, column in zip(names, kinds, values.T, strict=True)
            if kind != "continuous"
        }
        return Instance(Table(values, names, tuple(kinds), levels), truth)


def _draw(kind: Kind, parents: Sequence[tuple[Floats, Kind]], n: int, rng: Rng) -> Floats:
    """Draw a number, a number cut into 2 to 5 grades, or a multinomial logit's choice among 3 to 5 levels."""
    if kind == "unordered":
        utilities = [1.5 * _signal(parents, n, rng) + rng.gumbel(size=n) for _ in range(rng.integers(3, 6))]
        codes = np.argmax(utilities, axis=0)
    else:
        number = standardised(_signal(parents, n, rng) + rng.normal(0, rng.uniform(0.4, 1), n))
        if kind == "continuous":
            return number
        shares = rng.dirichlet(np.full(rng.integers(2, 6), 6.0))
        codes = np.searchsorted(np.quantile(number, shares.cumsum()[:-1]), number)
    return np.unique(codes, return_inverse=True)[1].astype(float)


def _signal(parents: Sequence[tuple[Floats, Kind]], n: int, rng: Rng) -> Floats:
    """Sum a random effect of each parent. The sum has variance 1, or is 0 without parents."""
    total = np.zeros(n)
    for (column, kind), weight in zip(parents, signed_weights(len(parents), rng), strict=True):
        if kind == "continuous":
            effect = column + rng.uniform(-1, 1) * np.sin(1.5 * column + rng.uniform(0, np.pi))
        else:
            steps = rng.uniform(0.2, 1, int(column.max()) + 1).cumsum()
            effect = (steps if kind == "ordered" else rng.permutation(steps))[column.astype(int)]
        total += weight * standardised(effect)
    return standardised(total)
