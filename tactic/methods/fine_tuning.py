"""Test-time training (section 4.2, stage 3): generate data from graphs, encode it, and train on it.

The paper's method and TACTIC+ both go through here, and differ in the parts that they hand in.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.fitting.fitter import Fits
from tactic.fitting.sampling import Generator
from tactic.networks.backbone import Backbone, Network
from tactic.progress import Stopwatch
from tactic.returned import fault, is_plugin, numbers
from tactic.training.loop import train
from tactic.training.settings import Training
from tactic.training.weighting import Weighting, equal

Encoding: TypeAlias = Callable[[Backbone, Floats, Bools], tuple[Floats, Bools]]
"""A function from a backbone, the data sets and their graphs to the network's inputs and labels."""


def whole_tables(backbone: Backbone, datasets: Floats, graphs: Bools) -> tuple[Floats, Bools]:
    """Encode every column of each data set, and label it with its whole graph."""
    return backbone.encode(datasets), graphs


@dataclass(frozen=True, eq=False)
class FineTuned:
    """This is a network after test-time training, with what it was trained on."""

    network: Network
    losses: Floats
    """(steps,): the loss of each step."""
    datasets: Floats
    """(K, rows, d): the generated data sets."""
    weights: Floats
    """(K,): the weight of each data set."""


def fine_tune(
    backbone: Backbone,
    network: Network,
    fits: Fits,
    graphs: Bools,
    *,
    generate: Generator,
    training: Training,
    generate_rng: np.random.Generator,
    train_rng: np.random.Generator,
    clock: Stopwatch,
    encode: Encoding = whole_tables,
    weighting: Weighting = equal,
    scores: Floats | None = None,
) -> FineTuned:
    """Train `network` to recover each of the (K, d, d) `graphs` from a data set that was generated from it.

    `scores` are the graphs' scores, which `weighting` may use. Without them all graphs count as equally good.
    """
    with clock.stage("generate"):
        datasets = _checked_datasets(generate, fits, graphs, generate_rng)
        inputs, labels = encode(backbone, datasets, graphs)
        given = weighting(fits.data, datasets, graphs, np.zeros(len(graphs)) if scores is None else scores)
        weights = numbers(weighting, "weights", given, (len(graphs),))
    if weights.min() < 0 or weights.max() == 0:
        raise fault(weighting, "weights that are negative, or all 0")
    network, losses = train(backbone, network, inputs, labels, training, train_rng, clock, weights)
    return FineTuned(network, losses, datasets, weights)


def _checked_datasets(generate: Generator, fits: Fits, graphs: Bools, rng: np.random.Generator) -> Floats:
    datasets = generate(fits, graphs, rng)
    if not is_plugin(generate):
        return datasets
    datasets = numbers(generate, "data sets", datasets)
    count, d = graphs.shape[:2]
    if datasets.ndim != 3 or datasets.shape[::2] != (count, d) or datasets.shape[1] < 2:
        raise fault(generate, f"data sets of shape {datasets.shape}, not ({count}, rows, {d})")
    return datasets
