"""Training until the loss on held-out examples stops falling. A stopped run goes on from its last epoch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError, check_at_least
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import load_arrays, read_header, save_arrays
from tactic.networks.runtime import keep_compiled_programs
from tactic.progress import track
from tactic.training.loop import SCAN_STEPS, begin, logit_loss, take_steps
from tactic.training.muon import WithMuon

RATE_FACTOR = 0.25
WARM_UP_STEPS = 40


@dataclass(frozen=True)
class Plateau:
    """A stall is `patience` epochs that together lower the best validation loss by less than `min_gain`.

    Each of the first `drops` stalls lowers the learning rate, and the next one ends the training.
    """

    batch: int
    learning_rate: float
    patience: int = 3
    min_gain: float = 0.005
    """As a share of that loss."""
    drops: int = 2
    max_epochs: int = 500
    muon: bool = True
    """Whether Muon stands in for the backbone's own optimiser."""

    def __post_init__(self) -> None:
        check_at_least(1, "plateau", batch=self.batch, patience=self.patience, max_epochs=self.max_epochs)
        check_at_least(0, "plateau", drops=self.drops)
        if not (self.learning_rate > 0 and 0 <= self.min_gain < 1):
            raise InputError(f"a plateau needs learning_rate > 0 and 0 <= min_gain < 1, got {self}")

    def stalls(self, losses: Sequence[float]) -> int:
        """Count the stalls in these validation losses."""
        count, waited, to_beat = 0, 0, math.inf
        for loss in losses:
            waited += 1
            if loss < to_beat:
                waited, to_beat = 0, loss * (1 - self.min_gain)
            elif waited == self.patience:
                count, waited = count + 1, 0
        return count

    def reached(self, losses: Sequence[float]) -> bool:
        """Tell whether training ends after these validation losses."""
        return self.stalls(losses) > self.drops


class LossCurves(NamedTuple):
    """These are the mean losses of each epoch."""

    training: list[float]
    validation: list[float]


def train_to_plateau(
    backbone: Backbone,
    examples: tuple[Floats, Bools],
    held_out: tuple[Floats, Bools],
    settings: Plateau,
    seed: int,
    progress: Path,
) -> tuple[Network, LossCurves]:
    """Train from scratch or from the file `progress`, and return the network that validated best."""
    keep_compiled_programs()
    trainee: Any = WithMuon(backbone) if settings.muon else backbone
    state, curves = begin(trainee, backbone.build(jax.random.key(seed))), LossCurves([], [])
    best = state.network
    if progress.exists():
        (state, best), curves = (
            load_arrays(progress, (state, best)),
            LossCurves(*read_header(progress)["curves"]),
        )

    inputs, graphs = jax.device_put(examples)
    shape = (math.ceil(len(graphs) / (SCAN_STEPS * settings.batch)), SCAN_STEPS)
    for epoch in track(range(len(curves.validation), settings.max_epochs), "Training to a plateau"):
        if settings.reached(curves.validation):
            break
        rng, losses = np.random.default_rng([seed, epoch]), []
        batches = np.resize(rng.permutation(len(graphs)), (*shape, settings.batch)).astype(np.int32)
        steps = epoch * math.prod(shape) + 1 + np.arange(math.prod(shape)).reshape(shape)
        rate = settings.learning_rate * RATE_FACTOR ** settings.stalls(curves.validation)
        rates = (rate * np.minimum(steps / WARM_UP_STEPS, 1)).astype(np.float32)
        for plan in zip(batches, rates, rng.integers(2**31, size=shape, dtype=np.int32), strict=True):
            state, scan_losses = take_steps(trainee, state, inputs, graphs, *plan)
            losses.append(np.asarray(scan_losses))
        loss = round(float(_validation_loss(backbone, state.network, *held_out)), 5)
        if not math.isfinite(loss):
            raise InputError(f"training diverged: lower the learning rate from {settings.learning_rate}")
        if loss < min(curves.validation, default=math.inf):
            best = state.network
        curves.training.append(round(float(np.mean(losses)), 5))
        curves.validation.append(loss)
        save_arrays(progress, (state, best), {"curves": curves})
    return best, curves


@eqx.filter_jit
def _validation_loss(backbone: Backbone, network: Network, inputs: Floats, graphs: Bools) -> jax.Array:
    """Without dropout, and on the same view of each example every time."""

    def of_one(example: Any) -> jax.Array:
        encoded, graph, key = example
        return logit_loss(network, network(backbone.view(encoded.astype(jnp.float32), key)), graph)

    return jax.lax.map(of_one, (inputs, graphs, jax.random.split(jax.random.key(0), len(graphs)))).mean()
