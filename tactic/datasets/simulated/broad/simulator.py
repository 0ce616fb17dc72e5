"""One instance of the pretraining distribution."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import expit

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.graphs import draw_graph
from tactic.datasets.simulated.broad.measurement import measure
from tactic.datasets.simulated.broad.noise import sometimes, unit_variance
from tactic.datasets.simulated.mechanisms.chebyshev import Chebyshev
from tactic.datasets.simulated.mechanisms.linear import Linear
from tactic.datasets.simulated.mechanisms.mechanism import Mechanism
from tactic.datasets.simulated.mechanisms.rff import RandomFourier
from tactic.datasets.simulated.noise import Gaussian, Laplace, Noise, Uniform
from tactic.datasets.simulated.synthetic import Synthetic, check_columns, check_rows
from tactic.graphs.dag import topological_order
from tactic.graphs.hidden import among_measured
from tactic.graphs.random import ErdosRenyi, GraphSampler, ScaleFree
from tactic.tables.table import Table, standardise

Rng = np.random.Generator
FEWEST_ROWS, MEDIAN_ROWS, MOST_ROWS = 20, 280, 5000
HIDDEN_CAUSE_SHARE = 0.2
TEXTBOOK_SHARE = 0.12
DISCRETE_SHARES = (0.14, 0.08, 0.05)
"""How often a table has yes-or-no columns, counts, and grades."""


@dataclass(frozen=True)
class Broad:
    """This simulates the tidy tables of pretraining: complete, independent rows from many kinds of model."""

    d: int = 10
    n: int | None = None
    """None draws the number of rows, from 20 to 5000."""
    paper_share: float = 0.25
    """How often the instance comes from the paper's own generators."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        if self.n is not None:
            check_rows(self.n)

    def __call__(self, rng: Rng) -> Instance:
        """Draw instances until one has no constant column, and return it."""
        n = self.n or draw_row_count(rng, MEDIAN_ROWS)
        draw = _from_the_paper if rng.random() < self.paper_share else _from_anywhere
        while True:
            instance = draw(self.d, n, rng)
            if (np.ptp(instance.table.values, axis=0) > 0).all():
                return instance


def draw_row_count(rng: Rng, median: int) -> int:
    """Draw a number of rows, log-normally around `median`."""
    return int(np.clip(np.exp(rng.normal(np.log(median), 0.95)), FEWEST_ROWS, MOST_ROWS))


def _from_the_paper(d: int, n: int, rng: Rng) -> Instance:
    settings: list[tuple[Mechanism, Noise]] = [
        (RandomFourier(), Gaussian()),
        (Linear(), Uniform()),
        (Chebyshev(), Gaussian()),
    ]
    noises: list[Noise] = [Gaussian(), Uniform(), Laplace()]
    mechanism, usual_noise = settings[rng.choice(3, p=[0.5, 0.25, 0.25])]
    per_node = int(rng.choice([1, 2, 3], p=[0.15, 0.2, 0.65] if d < 16 else [0.35, 0.35, 0.3]))
    graph: GraphSampler = ErdosRenyi(per_node) if rng.random() < 0.5 else ScaleFree(per_node)
    if d < 7:
        graph = ErdosRenyi((d - 1) * rng.uniform(0.15, 0.4))
    chosen_noise = usual_noise if rng.random() < 0.7 else noises[rng.integers(3)]
    return Synthetic(graph, mechanism, chosen_noise, d, n)(rng)


def _from_anywhere(d: int, n: int, rng: Rng) -> Instance:
    truth, hidden = draw_graph(d, rng), 0
    if d > 2 and truth.any() and rng.random() < HIDDEN_CAUSE_SHARE:
        hidden = int(rng.integers(1, 2 + d // 5))
    graph = np.pad(truth, (0, hidden))
    for cause in graph[d:]:
        cause[rng.choice(d, rng.integers(2, min(d, 4) + 1), replace=False)] = True
    values = _textbook(graph, n, rng) if rng.random() < TEXTBOOK_SHARE else _varied(graph, n, rng)
    _, confounded = among_measured(truth, graph[d:, :d], d)
    return Instance(Table.unnamed(values[:, :d]), truth, confounded=confounded)


def _textbook(graph: Bools, n: int, rng: Rng) -> Floats:
    """Simulate a linear model whose variances grow along the graph, as in most published simulations."""
    low, high = [(0.5, 2.0), (0.1, 1.0), (0.3, 0.9)][rng.integers(3)]
    weights = graph * rng.uniform(low, high, graph.shape) * rng.choice([-1, 1], graph.shape)
    kind, unevenness = noise.draw_kind(rng), rng.choice([0.0, 0.5])
    noises = [noise.draw_noise(kind, n, rng) * rng.lognormal(0, unevenness) for _ in graph]
    return standardise(np.column_stack(noises) @ np.linalg.inv(np.eye(len(graph)) - weights))


def _varied(graph: Bools, n: int, rng: Rng) -> Floats:
    """Draw a style for the table, and then its nodes, which follow that style more or less closely."""
    mechanism_kind = mechanisms.draw_kind(rng)
    noise_kind, root_kind = noise.draw_kind(rng), noise.draw_kind(rng)
    root_kind = noise_kind if rng.random() < 0.65 else root_kind
    mixed_mechanisms, mixed_noise, mixed_skew = rng.random(3) < 0.35
    log_signal, bend = rng.normal(0.2, 0.65), rng.lognormal(0, 0.35)
    unevenness, weakest_weight = rng.uniform(0.05, 0.6), rng.uniform(0.15, 0.6)
    negative_share = rng.choice([0.5, 0.5, 0.2])
    uneven_noise = sometimes(rng.uniform(0.2, 0.8), 0.25, rng)
    binary, counts, ordinal = (
        sometimes(share, chance, rng)
        for share, chance in zip(rng.choice([0.15, 0.4, 1.0], 3), DISCRETE_SHARES, strict=True)
    )
    grows_with_parents = rng.random() < 0.4

    values = np.zeros((n, len(graph)))
    for node in topological_order(graph):
        parents = values[:, graph[:, node]]
        p = parents.shape[1]
        usual_kind = noise_kind if p else root_kind
        kind = noise.draw_kind(rng) if mixed_noise else usual_kind
        error = noise.draw_noise(kind, n, rng) * (rng.choice([-1, 1]) if mixed_skew else 1)
        signal: Floats = np.zeros(n)
        if p:
            weights = rng.uniform(weakest_weight, 1, p) * np.where(rng.random(p) < negative_share, -1, 1)
            shape = mechanisms.draw_kind(rng) if mixed_mechanisms else mechanism_kind
            signal = unit_variance(mechanisms.draw_signal(shape, parents, weights, bend, rng))
            if uneven_noise and rng.random() < 0.8:
                driver = (
                    signal
                    if rng.random() < 0.5
                    else mechanisms.draw_signal("additive", parents, weights, 1, rng)
                )
                error = error * np.exp(uneven_noise * 2 * np.tanh(unit_variance(driver) / 2))
            signal *= rng.lognormal(log_signal, unevenness) * (np.sqrt(p / 1.5) if grows_with_parents else 1)
        values[:, node] = unit_variance(_respond(signal, error, binary, counts, ordinal, rng))
    return measure(values, rng)


def _respond(signal: Floats, error: Floats, binary: float, counts: float, ordinal: float, rng: Rng) -> Floats:
    """Return a node's values: continuous, or with the given chances a yes or no, a count or a grade."""
    if rng.random() < binary:
        return 1.0 * (rng.random(len(signal)) < expit(1.7 * signal + rng.normal(0, 0.9)))
    if rng.random() < counts:
        log_rate = 0.5 * signal + rng.choice([0, 0.4]) * error
        return 1.0 * rng.poisson(np.exp(3 * np.tanh(log_rate / 3) + rng.uniform(-0.5, 3)))
    if rng.random() < ordinal:
        cuts = np.sort(rng.uniform(-1.5, 1.5, rng.integers(2, 7)))
        return 1.0 * np.searchsorted(cuts, unit_variance(signal + error))
    return signal + error
