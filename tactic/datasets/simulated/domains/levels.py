"""Groups that differ in everything: each combination of categories has its own mean, slopes and spread."""

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.broad import noise
from tactic.datasets.simulated.broad.noise import unit_variance
from tactic.datasets.simulated.domains.system import System
from tactic.datasets.simulated.untidy import categories
from tactic.datasets.simulated.untidy.graphs import draw_dag
from tactic.graphs.dag import topological_order


def by_level(nodes: int, n: int, rng: np.random.Generator) -> System:
    """Simulate categories that come first in the graph, and quantities whose model differs by level.

    Some tables have only categories, and some of those follow rules.
    """
    graph, values = draw_dag(nodes, rng), np.zeros((n, nodes))
    is_category, share = np.zeros(nodes, dtype=bool), rng.choice([0.25, 0.5, 0.75, 1])
    kind, graded = rng.choice(["gaussian", noise.draw_kind(rng)]), rng.choice([0, 0.5, 0.9])
    for node in topological_order(graph):
        causes = graph[:, node]
        cells = categories.cells_of(values[:, causes & is_category], rng)
        is_category[node] = is_category[causes].all() and rng.random() < share
        levels = int(rng.choice([2, 3, 4, 5], p=[0.35, 0.35, 0.22, 0.08]))
        if not is_category[node]:
            values[:, node] = _quantity(values[:, causes & ~is_category], cells, kind, rng)
            continue
        if causes.any() and rng.random() < graded:
            codes = _by_rule(values[:, causes], levels, rng)
        else:
            codes = categories.from_chances(cells, levels, rng)
        values[:, node] = np.unique(codes, return_inverse=True)[1]
    return System(graph, values, is_category & (values.max(axis=0) > 1) & (rng.random() < 0.8))


def _quantity(parents: Floats, cells: Ints, kind: str, rng: np.random.Generator) -> Floats:
    count, p = cells.max() + 1, parents.shape[1]
    usual = rng.lognormal(0, 0.7, (1, p)) * rng.choice([-1, 1, 1], (1, p))
    slopes = usual * (1 + rng.choice([0, 0.3, 1]) * rng.normal(size=(count, p)))
    means = rng.normal(0, rng.lognormal(0.4, 0.9), count)
    spreads = rng.lognormal(0, rng.choice([0, 0.3, 0.7]), count)
    errors = noise.draw_noise(kind, len(cells), rng)
    return unit_variance(means[cells] + (parents * slopes[cells]).sum(axis=1) + spreads[cells] * errors)


def _by_rule(parents: Floats, levels: int, rng: np.random.Generator) -> Floats:
    """Return a grade that follows the worst, the best or the mean of its causes', with a few exceptions."""
    n, grades = len(parents), parents / np.maximum(parents.max(axis=0, keepdims=True), 1)
    grades = np.where(rng.random((1, grades.shape[1])) < 0.25, 1 - grades, grades)
    combined = [grades.max(axis=1), grades.min(axis=1), grades.mean(axis=1)][rng.integers(3)]
    ruled = np.round(combined * (levels - 1) + rng.choice([0.01, 0.25, 0.6]) * rng.normal(size=n))
    exceptions = rng.choice(levels, n, p=rng.dirichlet(np.ones(levels)))
    return np.where(rng.random(n) < rng.lognormal(-2.6, 0.9), exceptions, ruled.clip(0, levels - 1))
