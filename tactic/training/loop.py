"""The one training loop, for every backbone, at test time and in pretraining."""

import functools
from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import InputError
from tactic.networks.backbone import Backbone, Network, NetworkWithInputLoss, NetworkWithLoss
from tactic.networks.losses import edge_loss
from tactic.networks.runtime import compiled
from tactic.progress import Stopwatch, track
from tactic.training.muon import WithMuon
from tactic.training.settings import Training
from tactic.training.weighting import draw_examples

# Steps in one compiled scan. Between scans the progress bar moves and an interrupt is heard.
SCAN_STEPS = 10


class TrainingState(NamedTuple):
    """A training step turns one such state into the next."""

    network: Network
    optimiser: Any


def example_loss(
    backbone: Backbone, network: Network, encoded: jax.Array, graph: jax.Array, key: jax.Array
) -> jax.Array:
    """Return the training loss on one encoded data set and its graph."""
    view_key, dropout_key = jax.random.split(key)
    inputs = backbone.view(encoded.astype(jnp.float32), view_key)
    if isinstance(network, NetworkWithInputLoss):
        return network.loss_on(inputs, graph.astype(jnp.int32))
    return logit_loss(network, network(inputs, dropout_key), graph)


def logit_loss(network: Network, logits: jax.Array, graph: jax.Array) -> jax.Array:
    """Return the network's own loss of these logits if it has one, and otherwise their cross-entropy."""
    return network.loss(logits, graph) if isinstance(network, NetworkWithLoss) else edge_loss(logits, graph)


def _gradient_in_turn(backbone: Backbone, network: Network, examples: Any) -> tuple[jax.Array, Network]:
    """The mean loss and gradient, one example at a time: a batch of rows overflows a processor's cache."""
    of_one = eqx.filter_value_and_grad(functools.partial(example_loss, backbone))

    def add(mean: Any, example: Any) -> tuple[Any, None]:
        return optax.tree.add_scale(mean, 1 / len(examples[0]), of_one(network, *example)), None

    nothing = jnp.zeros(()), optax.tree.zeros_like(eqx.filter(network, eqx.is_inexact_array))
    return jax.lax.scan(add, nothing, examples)[0]


def _optimiser(backbone: Backbone, rate: Any) -> optax.GradientTransformation:
    # The rate is an input of the program, so one compilation serves every schedule.
    return backbone.optimiser(lambda _: rate)


@eqx.filter_jit
def begin(backbone: Backbone, network: Network) -> TrainingState:
    """Return the state from which the training of `network` starts."""
    return TrainingState(network, _optimiser(backbone, 0.0).init(eqx.filter(network, eqx.is_inexact_array)))


@eqx.filter_jit
def take_steps(
    backbone: Backbone,
    state: TrainingState,
    inputs: Floats | jax.Array,
    graphs: Bools | jax.Array,
    batches: Ints,
    rates: Floats,
    seeds: Ints,
) -> tuple[TrainingState, jax.Array]:
    """Take one step for each row of `batches`, which indexes `inputs` and `graphs`. Return the losses too."""
    arrays, rest = eqx.partition(state, eqx.is_array)

    def gradient_of_batch(network: Network, batch: jax.Array, seed: jax.Array) -> tuple[jax.Array, Network]:
        examples = inputs[batch], graphs[batch], jax.random.split(jax.random.key(seed), len(batch))
        if backbone.reads_rows and jax.default_backend() == "cpu":
            return _gradient_in_turn(backbone, network, examples)
        losses = jax.vmap(functools.partial(example_loss, backbone), in_axes=(None, 0, 0, 0))
        return eqx.filter_value_and_grad(lambda network: losses(network, *examples).mean())(network)

    def step(arrays: TrainingState, plan: tuple[Any, ...]) -> tuple[TrainingState, jax.Array]:
        batch, rate, seed = plan
        network, optimiser = eqx.combine(arrays, rest)
        loss, gradient = gradient_of_batch(network, batch, seed)
        weights = eqx.filter(network, eqx.is_inexact_array)
        updates, optimiser = _optimiser(backbone, rate).update(gradient, optimiser, weights)
        return eqx.filter(TrainingState(eqx.apply_updates(network, updates), optimiser), eqx.is_array), loss

    arrays, losses = jax.lax.scan(step, arrays, (batches, rates, seeds))
    return eqx.combine(arrays, rest), losses


def train(
    backbone: Backbone,
    network: Network,
    inputs: Floats,
    graphs: Bools,
    settings: Training,
    rng: np.random.Generator,
    stopwatch: Stopwatch,
    weights: Floats | None = None,
) -> tuple[Network, Floats]:
    """Fit `network` to (K, ...) encoded data sets and their (K, d, d) graphs, and return the losses too.

    Each example is drawn in proportion to its entry in `weights`, or all equally often.
    """
    if settings.steps == 0:
        return network, np.zeros(0)
    # The last scan is filled up with steps of rate 0, so that all have one shape.
    length = min(SCAN_STEPS, settings.steps)
    rates = np.pad(settings.learning_rates(), (0, -settings.steps % length)).reshape(-1, length)
    weights = np.ones(len(inputs)) if weights is None else weights
    order = draw_examples(weights, rates.size * settings.batch, rng)
    batches = order.reshape(*rates.shape, settings.batch).astype(np.int32)
    plans = list(zip(batches, rates, rng.integers(2**31, size=rates.shape, dtype=np.int32), strict=True))

    trainee: Any = WithMuon(backbone) if settings.muon else backbone
    with stopwatch.stage("train"):
        data = jax.device_put((inputs, graphs))
        state = compiled(begin, stopwatch, trainee, network)(trainee, network)
        program = compiled(take_steps, stopwatch, trainee, state, *data, *plans[0])
        losses = []
        for plan in track(plans, "Training"):
            state, scan_losses = program(trainee, state, *data, *plan)
            losses.append(np.asarray(scan_losses))
    curve = np.concatenate(losses)[: settings.steps].astype(np.float64)
    if not np.isfinite(curve).all():
        raise InputError(f"training diverged: lower the learning rate from {settings.learning_rate}")
    return state.network, curve


@eqx.filter_jit
def _forward(network: Network, inputs: jax.Array) -> jax.Array:
    return network(inputs)


def apply(network: Network, inputs: Floats, stopwatch: Stopwatch) -> Floats:
    """Return the (d, d) edge logits of one encoded data set."""
    inputs = inputs.astype(np.float32)
    return np.asarray(compiled(_forward, stopwatch, network, inputs)(network, inputs), dtype=np.float64)


def predict(backbone: Backbone, network: Network, values: Floats, stopwatch: Stopwatch) -> Floats:
    """Return the (d, d) edge logits of one (n, d) data set."""
    with stopwatch.stage("predict"):
        return apply(network, backbone.encode(values[None])[0], stopwatch)
