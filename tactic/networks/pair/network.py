"""The pair networks as JAX modules, for training. `layers.py` has their arithmetic."""

from collections.abc import Sequence
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp

from tactic.errors import InputError
from tactic.networks.losses import edge_loss, masked_loss, three_way_loss
from tactic.networks.pair import layers
from tactic.networks.pair.layers import DELAYED, EDGE, FACTOR, FEEDBACK, HIDDEN

ANSWER_WEIGHTS = {HIDDEN: 0.25, FACTOR: 0.1, FEEDBACK: 0.5, DELAYED: 0.5}
"""What the loss on each further answer counts for, beside that on edges."""


class Dense(eqx.Module):
    """A linear layer starts with weights whose outputs have a standard deviation of about `gain`."""

    weight: jax.Array
    bias: jax.Array

    def __init__(self, inputs: int, outputs: int, key: jax.Array, gain: float = 1.0) -> None:
        self.weight = jax.random.normal(key, (inputs, outputs)) * gain / inputs**0.5
        self.bias = jnp.zeros(outputs)


class PairLayer(eqx.Module):
    """These are the weights of one call of `layers.update_pairs`."""

    messages: Dense
    nodes: Dense
    hidden: Dense
    output: Dense

    def __init__(self, width: int, key: jax.Array) -> None:
        keys, part = jax.random.split(key, 4), width // 4
        self.messages = Dense(width, 4 * part + 1, keys[0])
        self.nodes = Dense(3 * part, 2 * width, keys[1], gain=0.5)
        self.hidden = Dense(width + 2 * part, 2 * width, keys[2])
        self.output = Dense(2 * width, width, keys[3], gain=0.3)


def _scan(stacked: PairLayer, pairs: jax.Array) -> jax.Array:
    return jax.lax.scan(lambda pairs, layer: (layers.update_pairs(layer, pairs), None), pairs, stacked)[0]


class PairNetwork(eqx.Module):
    """The network embeds each pair's statistics, passes them through its layers, and scores each edge."""

    embed: Dense
    project: Dense
    layers: PairLayer
    """The layers are stacked along a first axis and scanned, so that compile time does not grow with depth.
    """
    head: Dense

    def __init__(self, inputs: int, width: int, depth: int, key: jax.Array, answers: int = 1) -> None:
        keys = jax.random.split(key, 4)
        self.embed = Dense(2 * inputs, 2 * width, keys[0])
        self.project = Dense(2 * width, width, keys[1])
        self.layers = jax.vmap(lambda k: PairLayer(width, k))(jax.random.split(keys[2], depth))
        self.head = Dense(width, answers + 1, keys[3], gain=0.1)

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """Map (d, d, k) `inputs` to (d, d) logits. The probabilities of i -> j and j -> i sum to under 1."""
        return layers.exclusive_logits(self.log_odds(inputs)[..., 0])

    def log_odds(self, inputs: jax.Array) -> jax.Array:
        """Return the (d, d, answers) log-odds, as `layers.log_odds` defines them."""
        return layers.log_odds(self, inputs, _scan)

    def loss_on(self, inputs: jax.Array, labels: jax.Array) -> jax.Array:
        """Return the loss on one table. The (d, d) `labels` have one bit for each answer."""
        return _loss(self.log_odds(inputs), labels)


def grown_from(trained: Any, fresh: Any, old_names: Sequence[str], new_names: Sequence[str]) -> Any:
    """Return `fresh`, made to answer as `trained` does. Its further inputs and layers start idle.

    The names are those of the statistics that each reads.
    If `trained` is deeper or has another width, `fresh` is returned as it is.
    """
    if isinstance(fresh, CombinerNetwork) and isinstance(trained, CombinerNetwork):
        return CombinerNetwork(grown_from(trained.correction, fresh.correction, old_names, new_names))
    if not (isinstance(trained, PairNetwork) and isinstance(fresh, PairNetwork)):
        raise InputError("pretraining can start only from a pair network of the same kind")
    other_width = trained.project.bias.shape != fresh.project.bias.shape
    if other_width or len(trained.layers.output.bias) > len(fresh.layers.output.bias):
        return fresh

    def fill(old: jax.Array, new: jax.Array) -> jax.Array:
        return new.at[tuple(map(slice, old.shape))].set(old)

    # The embedding reads a pair's inputs and then its reverse's, so each half is rearranged.
    is_same = jnp.array([[new == old for old in old_names] for new in new_names], dtype=float)
    embedding = jnp.concatenate([is_same @ half for half in jnp.split(trained.embed.weight, 2)])
    trained = eqx.tree_at(lambda n: n.embed.weight, trained, embedding)
    idle = eqx.tree_at(lambda n: n.layers.output.weight, fresh, replace_fn=jnp.zeros_like)
    return jax.tree.map(fill, trained, idle)


class CombinerNetwork(eqx.Module):
    """This network adds a learnt correction to the log-odds that it gets among its inputs."""

    correction: PairNetwork

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """Map (d, d, k) `inputs` to corrected (d, d) edge logits."""
        return layers.exclusive_logits(self.log_odds(inputs)[..., 0])

    def log_odds(self, inputs: jax.Array) -> jax.Array:
        """Return the corrected (d, d, answers) log-odds."""
        return layers.corrected(self.correction.log_odds(inputs), inputs)

    def loss_on(self, inputs: jax.Array, labels: jax.Array) -> jax.Array:
        """Return the loss on one table, with `labels` as for `PairNetwork.loss_on`."""
        return _loss(self.log_odds(inputs), labels)


def _loss(log_odds: jax.Array, labels: jax.Array) -> jax.Array:
    """Return the loss against `labels`, in which each answer has the bit of its place."""
    truths = [(labels >> answer) % 2 for answer in range(log_odds.shape[-1])]
    edges = truths[EDGE]
    if len(truths) == 1:
        return edge_loss(layers.exclusive_logits(log_odds[..., EDGE]), edges)
    # Feedback is asked only of links, and a delay only of edges.
    apart = ~jnp.eye(len(edges), dtype=bool)
    asked = {HIDDEN: apart, FACTOR: apart, FEEDBACK: edges + edges.T > 0, DELAYED: edges > 0}
    loss = three_way_loss(log_odds[..., EDGE], edges)
    for answer in range(HIDDEN, len(truths)):
        weight = ANSWER_WEIGHTS[answer] * asked[answer].sum() / apart.sum()
        loss += weight * masked_loss(log_odds[..., answer], truths[answer], asked[answer])
    return loss
