"""Test-time training: simulate tables like the user's from the searched graphs, and fine-tune on them."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import InputError
from tactic.fitting.bayes import BayesFits
from tactic.fitting.fitter import Fits
from tactic.fitting.sampling import NoiseKind, sample_datasets
from tactic.graphs.dag import reachability, topological_order
from tactic.methods.plus.search import Searched
from tactic.networks.backbone import Backbone, Network
from tactic.networks.pair.backbone import Pair, Prior, named, statistics_of
from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.plain import cross_moments
from tactic.networks.pair.statistics.table import table_statistics
from tactic.progress import Stopwatch
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import legendre, quantiles
from tactic.training.settings import Training

COMPARED_DATASETS = 8


@dataclass(frozen=True, eq=False)
class Adapted:
    """This is the fine-tuned network's answer, with what tells how far it can be trusted."""

    logits: Floats
    """(d, d), from the fine-tuned network."""
    losses: Floats
    graphs: Bools
    """(K, d, d): what it was trained on."""
    generated: Floats
    """(rows, d): a sample of the training data."""
    misfit: Floats
    """(d, d): the log ratio of the observed table's distance from the generated ones to their own scatter."""


@dataclass(frozen=True)
class Adaptation:
    """TACTIC+ fine-tunes a network on data from graphs that are drawn from its search's posteriors."""

    graphs: int = 42
    """How many data sets to generate. Each of the search's posteriors gives an equal share of the graphs."""
    noise: NoiseKind = "residuals"
    training: Training = Training(steps=30, batch=8, learning_rate=0.0003)  # noqa: RUF009
    columns: int = 14
    """A wider table trains on this many of its columns at a time, so the cost stops growing with d."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.graphs < 2 or self.columns < 2:
            raise InputError(f"adaptation needs at least 2 graphs and 2 columns, got {self}")

    def __call__(
        self,
        backbone: Backbone,
        network: Network,
        searched: Searched,
        statistics: Floats | None,
        rng: np.random.Generator,
        clock: Stopwatch,
    ) -> Adapted:
        """Fine-tune `network` and apply it to the table, whose inputs to the prior are `statistics`."""
        from tactic.methods.fine_tuning import fine_tune
        from tactic.training.loop import apply, predict

        fits, views = searched.views.mechanisms, len(searched.posteriors.parent_sets)
        observed = fits.data
        with clock.stage("generate"):
            drawn = [searched.posteriors.sample(view, -(-self.graphs // views), rng) for view in range(views)]
            graphs = rng.permutation(np.concatenate(drawn))[: self.graphs]
        tuned = fine_tune(
            backbone,
            network,
            fits,
            graphs,
            generate=self._generate,
            encode=partial(self._encode, fits, rng),
            training=self.training,
            generate_rng=rng,
            train_rng=rng,
            clock=clock,
        )
        with clock.stage("generate"):
            misfit = _misfit(observed, tuned.datasets[:COMPARED_DATASETS])
        network = tuned.network
        if statistics is not None and isinstance(backbone, Pair):
            logits = apply(network, named(statistics, catalogue.NAMES, statistics_of(backbone)), clock)
        else:
            logits = predict(backbone, network, observed, clock)
        rows = np.arange(len(observed))
        return Adapted(logits, tuned.losses, graphs, tuned.datasets[rows % len(graphs), rows], misfit)

    def _generate(self, fits: Fits, graphs: Bools, rng: np.random.Generator) -> Floats:
        datasets = sample_datasets(fits, graphs, len(fits.data), self.noise, rng)
        # A rare level may not have been drawn.
        return np.where(np.ptp(datasets, axis=1, keepdims=True) > 0, datasets, fits.data[None])

    def _encode(
        self, fits: BayesFits, rng: np.random.Generator, backbone: Backbone, datasets: Floats, graphs: Bools
    ) -> tuple[Floats, Bools]:
        """Encode at most `columns` columns of each data set, and label them with the edges among them."""
        unordered = np.isin(np.arange(fits.data.shape[1]), list(fits.contrasts))
        inputs, labels = [], []
        for values, graph in zip(datasets, graphs, strict=True):
            part = _families(graph, self.columns, rng)
            if isinstance(backbone, Prior):
                statistics = table_statistics(Prepared.plain(values[:, part], unordered[part]))
                inputs.append(named(statistics, catalogue.NAMES, backbone.statistics))
            else:
                inputs.append(backbone.encode(values[None, :, part])[0])
            labels.append(graph[np.ix_(part, part)])
        return np.stack(inputs), np.stack(labels)


def _families(graph: Bools, size: int, rng: np.random.Generator) -> Ints:
    """`size` nodes, each with all its ancestors, so that no common cause is left hidden."""
    if len(graph) <= size:
        return np.arange(len(graph))
    order, lineage = topological_order(graph), reachability(graph) | np.eye(len(graph), dtype=bool)
    in_turn = np.concatenate([order[lineage[order, node]] for node in rng.permutation(len(graph))])
    return np.array(list(dict.fromkeys(in_turn.tolist()))[:size])


def _misfit(observed: Floats, datasets: Floats) -> Floats:
    def moments(values: Floats) -> Floats:
        polynomials = legendre(quantiles(values), 3)
        return cross_moments(polynomials, polynomials)

    generated = np.stack([moments(values) for values in datasets])
    distance = np.square(moments(observed) - generated.mean(axis=0)).mean(axis=-1)
    scatter = generated.var(axis=0, ddof=1).mean(axis=-1)
    floor = 0.1 / len(observed)
    return np.log((distance + floor) / (scatter + floor)) * (1 - np.eye(len(distance)))
