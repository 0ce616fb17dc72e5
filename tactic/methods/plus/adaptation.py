"""Test-time training: simulate tables like the user's from the searched graphs, and fine-tune on them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import InputError
from tactic.fitting.sampling import Noise, sample_datasets
from tactic.methods.plus.search import Posteriors
from tactic.networks.backbone import Backbone, Network
from tactic.networks.pair.statistics.plain import assemble, cross_moments
from tactic.progress import Stopwatch
from tactic.tables.ranks import legendre, quantiles
from tactic.training.loop import predict, train
from tactic.training.settings import Training

COMPARED_DATASETS = 8


@dataclass(frozen=True, eq=False)
class Adapted:
    logits: Floats
    """(d, d), from the fine-tuned network."""
    losses: Floats
    graphs: Bools
    """(K, d, d): what it was trained on."""
    generated: Floats
    """(rows, d): a sample of the training data."""
    misfit: Floats
    """(d, d): the log ratio of the observed table's distance from the generated ones to their own scatter."""

    def statistics(self) -> Floats:
        """(d, d, 4)."""
        frequency = logit(np.clip(self.graphs.mean(axis=0), 0.02, 0.98)) / 3
        by_node = self.misfit.sum(axis=0) / (len(self.misfit) - 1)
        pairs = [np.stack([frequency, self.misfit], axis=-1)]
        return assemble(pairs, [2 * by_node[:, None]], 2 * by_node.mean(keepdims=True))


@dataclass(frozen=True)
class Adaptation:
    graphs: int = 42
    """How many data sets to generate. Each of the search's posteriors gives an equal share of the graphs."""
    noise: Noise = "residuals"
    training: Training = Training(steps=30, batch=8, learning_rate=0.0003)  # noqa: RUF009
    columns: int = 14
    """A wider table trains on this many of its columns at a time, so the cost stops growing with d."""

    def __post_init__(self) -> None:
        if self.graphs < 2 or self.columns < 2:
            raise InputError(f"adaptation needs at least 2 graphs and 2 columns, got {self}")

    def __call__(
        self,
        backbone: Backbone,
        network: Network,
        searched: Posteriors,
        rng: np.random.Generator,
        clock: Stopwatch,
    ) -> Adapted:
        observed = searched.fits.data
        with clock.stage("generate"):
            each = -(-self.graphs // len(searched.posteriors))
            graphs = np.concatenate([posterior.sample(each, rng) for posterior in searched.posteriors])
            graphs = rng.permutation(graphs)[: self.graphs]
            datasets = sample_datasets(searched.fits, graphs, len(observed), self.noise, rng)
            parts = [_families(graph, self.columns, rng) for graph in graphs]
            inputs = backbone.encode(
                np.stack([data[:, part] for data, part in zip(datasets, parts, strict=True)])
            )
            labels = np.stack([graph[np.ix_(part, part)] for graph, part in zip(graphs, parts, strict=True)])
            misfit = _misfit(observed, datasets[:COMPARED_DATASETS])
        network, losses = train(backbone, network, inputs, labels, self.training, rng, clock)
        rows = np.arange(len(observed))
        sample = datasets[rows % len(datasets), rows]
        return Adapted(predict(backbone, network, observed, clock), losses, graphs, sample, misfit)


def _families(graph: Bools, size: int, rng: np.random.Generator) -> Ints:
    """`size` nodes, taken with their ancestors first, so that few common causes are left hidden."""
    chosen: dict[int, None] = {}

    def add(node: int) -> None:
        if node not in chosen:
            for parent in rng.permutation(np.flatnonzero(graph[:, node])):
                if len(chosen) < size:
                    add(parent)
            chosen[node] = None

    if len(graph) <= size:
        return np.arange(len(graph))
    for node in rng.permutation(len(graph)):
        if len(chosen) < size:
            add(node)
    return np.array(list(chosen))[-size:]


def _misfit(observed: Floats, datasets: Floats) -> Floats:
    def moments(values: Floats) -> Floats:
        polynomials = legendre(quantiles(values), 3)
        return cross_moments(polynomials, polynomials)

    generated = np.stack([moments(values) for values in datasets])
    distance = np.square(moments(observed) - generated.mean(axis=0)).mean(axis=-1)
    scatter = generated.var(axis=0, ddof=1).mean(axis=-1)
    floor = 0.1 / len(observed)
    return np.log((distance + floor) / (scatter + floor)) * (1 - np.eye(len(distance)))
