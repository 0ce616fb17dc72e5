"""The pair network's arithmetic, written once for NumPy and for JAX. Permuting variables permutes its output.

Weights are any objects with the attributes of the modules in `network.py`. Each function takes its array
library from its input.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

Array: TypeAlias = Any
Weights: TypeAlias = Any
EDGE, HIDDEN, FACTOR, FEEDBACK, DELAYED = range(5)
"""The places of a network's answers. Those of hidden causes, factors and feedback are the same both ways."""
LOG_ODDS_SCALE = 3.0
"""Log-odds are divided by this where they are another network's input."""


def dense(weights: Weights, x: Array) -> Array:
    """Apply a linear layer to the last axis of `x`."""
    y = x.reshape(-1, x.shape[-1]) @ weights.weight + weights.bias[None]
    return y.reshape(*x.shape[:-1], -1)


def _normalise(x: Array, floor: float = 1e-3) -> Array:
    return x * ((x * x).mean(axis=-1, keepdims=True) + floor) ** -0.5


def _relu(x: Array) -> Array:
    return x * (x > 0)


def update_pairs(layer: Weights, pairs: Array) -> Array:
    """Update each pair (i, j) from (j, i), from the other pairs of i and of j, and from the paths i-k-j."""
    xp, x = pairs.__array_namespace__(), _normalise(pairs)
    messages = dense(layer.messages, x)
    # Gated sums, not means: a node's few neighbours must not be diluted as d grows.
    gate = (1 + xp.tanh(messages[..., -1:] - 0.5)) / 2 * (1 - xp.eye(len(x), dtype=x.dtype))[..., None]
    reverse, pooled, first, second = xp.split(messages[..., :-1], 4, axis=-1)
    rows = (gate * pooled).sum(axis=1) / (1 + gate.sum(axis=1))
    columns = (gate * pooled).sum(axis=0) / (1 + gate.sum(axis=0))
    overall = xp.broadcast_to(rows.mean(axis=0, keepdims=True), rows.shape)
    as_cause, as_effect = xp.split(dense(layer.nodes, xp.concatenate([rows, columns, overall], -1)), 2, -1)
    # With the channels first and contiguous, summing over the middle node k is one matrix product.
    into_middle, out_of_middle = (xp.moveaxis(gate * half, 2, 0).copy() for half in (first, second))
    paths = (into_middle @ out_of_middle).transpose(1, 2, 0)

    x = x + as_cause[:, None] + as_effect[None]
    joined = xp.concatenate([x, reverse.swapaxes(0, 1), 2 * _normalise(paths, 1)], axis=-1)
    return pairs + dense(layer.output, _relu(dense(layer.hidden, joined)))


def log_odds(network: Weights, inputs: Array, through_layers: Callable[[Weights, Array], Array]) -> Array:
    """Map (d, d, k) `inputs` to (d, d, answers) log-odds, of the first of `search_catalogue.ANSWERS`.

    `through_layers` applies `update_pairs` for each layer, as a loop in NumPy and as a scan in JAX.
    """
    xp = inputs.__array_namespace__()
    both_ways = xp.concatenate([inputs, inputs.swapaxes(0, 1)], axis=-1)
    pairs = through_layers(network.layers, dense(network.project, _relu(dense(network.embed, both_ways))))
    # Each pair votes on its own edge, on the reverse edge, and on the other answers.
    votes = 2 * dense(network.head, _normalise(pairs))
    edge = votes[..., :1] + votes[..., 1:2].swapaxes(0, 1)
    mutual, delayed = votes[..., 1 + HIDDEN : 1 + DELAYED], votes[..., 1 + DELAYED :]
    return xp.concatenate([edge, mutual + mutual.swapaxes(0, 1), delayed], axis=-1)


def corrected(correction: Array, inputs: Array) -> Array:
    """Add a combiner's `correction` to its first input for edges, and to its last for the other answers."""
    xp = inputs.__array_namespace__()
    others = inputs.shape[-1] - correction.shape[-1] + 1
    given = xp.concatenate([inputs[..., :1], inputs[..., others:]], axis=-1)
    return LOG_ODDS_SCALE * given + correction


def exclusive_logits(against_no_edge: Array) -> Array:
    """Turn log-odds against no edge into each edge's logit among i -> j, j -> i and no edge."""
    return against_no_edge - against_no_edge.__array_namespace__().logaddexp(0, against_no_edge.T)
