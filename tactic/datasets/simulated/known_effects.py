"""Tables whose total effects are known, because the model that made them is run again under each change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance, KnownEffect
from tactic.datasets.simulated.noise import Gaussian, Laplace, Noise, Uniform
from tactic.datasets.simulated.stress import signed_weights
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.errors import check_at_least
from tactic.graphs.dag import reachability, topological_order
from tactic.graphs.random import ErdosRenyi
from tactic.tables.table import Table

POPULATION = 50_000
"""The true effects are means over at least this many rows, of which the table holds the first."""

Equation = Callable[[Floats], Floats]
"""Takes the population's (rows, parents) and gives the (rows,) of one column, always with the same noise."""


@dataclass(frozen=True)
class KnownEffects:
    """A random model, with questions of which half have a directed path from the cause to the outcome."""

    family: Literal["linear_gaussian", "linear", "curved", "interacting", "mixed"] = "curved"
    """`linear` has uniform or Laplace noise. `mixed` is `curved` with binary and graded columns."""
    d: int = 8
    n: int = 600
    edges_per_node: float = 1.5
    questions: int = 4
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        check_rows(self.n)
        check_at_least(1, "data", questions=self.questions)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw a model, a table from it, and its questions with their true answers."""
        truth = ErdosRenyi(self.edges_per_node)(self.d, rng)
        population = np.zeros((max(POPULATION, self.n), self.d), order="F")
        equations = {}
        for node in topological_order(truth).tolist():
            parents = population[:, truth[:, node]]
            equations[node] = self._equation(parents, rng)
            population[:, node] = equations[node](parents)
        table = Table.unnamed(np.ascontiguousarray(population[: self.n]))
        effects = []
        for cause, outcome in self._pairs(truth, rng):
            low, high = _usual_change(table.values[:, cause])
            before, after = (_rerun(population, truth, equations, cause, value) for value in (low, high))
            difference = float(np.mean(after[:, outcome] - before[:, outcome]))
            effects.append(KnownEffect(table.names[cause], table.names[outcome], (low, high), difference))
        return Instance(table, truth, effects=tuple(effects))

    def _pairs(self, truth: Bools, rng: np.random.Generator) -> list[list[int]]:
        path = reachability(truth)
        with_path = rng.permutation(np.argwhere(path))[: (self.questions + 1) // 2]
        without = rng.permutation(np.argwhere(~path & ~np.eye(self.d, dtype=bool)))
        return [*with_path.tolist(), *without[: self.questions - len(with_path)].tolist()]

    def _equation(self, parents: Floats, rng: np.random.Generator) -> Equation:
        """Draw a column's equation, and fix its scale and its grades on the unchanged population."""
        signal = self._signal(parents, rng)
        natural = signal(parents)
        noise = self._noise(rng)(len(parents), rng)
        noise *= rng.uniform(0.5, 1.2) * (natural.std() or 1.0) / noise.std()
        latent = natural + noise
        if self.family == "mixed" and (grades := rng.choice([0, 2, 4])):
            cuts = np.quantile(latent, rng.dirichlet(np.full(grades, 10.0)).cumsum()[:-1])
            return lambda values: np.searchsorted(cuts, signal(values) + noise).astype(np.float64)
        centre, spread = latent.mean(), latent.std()
        return lambda values: (signal(values) + noise - centre) / spread

    def _signal(self, parents: Floats, rng: np.random.Generator) -> Callable[[Floats], Floats]:
        count, centre, spread = parents.shape[1], parents.mean(axis=0), parents.std(axis=0)
        weights, phases = signed_weights(count, rng), rng.uniform(0, np.pi, count)
        bends = np.zeros(count) if self.family.startswith("linear") else rng.uniform(-1.2, 1.2, count)
        product = signed_weights(1, rng)[0]

        def signal(values: Floats) -> Floats:
            z = (values - centre) / spread
            total = (z + bends * np.sin(1.5 * z + phases)) @ weights
            if self.family == "interacting" and count >= 2:
                total += product * z[:, 0] * np.tanh(z[:, 1])
            return total

        return signal

    def _noise(self, rng: np.random.Generator) -> Noise:
        noises: list[Noise] = [Gaussian()] if self.family != "linear" else []
        if self.family != "linear_gaussian":
            noises += [Uniform(), Laplace()]
        return noises[rng.integers(len(noises))]


def _usual_change(column: Floats) -> tuple[float, float]:
    """Return the quartiles, or the extremes if the quartiles are equal."""
    low, high = np.quantile(column, [0.25, 0.75], method="inverted_cdf").tolist()
    return (low, high) if low < high else (float(column.min()), float(column.max()))


def _rerun(
    population: Floats, truth: Bools, equations: dict[int, Equation], cause: int, value: float
) -> Floats:
    """Return the population as it would have been with `cause` set to `value` in every row."""
    changed, downstream = population.copy(order="F"), reachability(truth)[cause]
    changed[:, cause] = value
    for node, equation in equations.items():
        if downstream[node]:
            changed[:, node] = equation(changed[:, truth[:, node]])
    return changed
