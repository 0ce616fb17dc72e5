"""A network over the ordered pairs of variables. Permuting the variables permutes its output."""

import equinox as eqx
import jax
import jax.numpy as jnp


class Dense(eqx.Module):
    """A linear map of the last axis."""

    weight: jax.Array
    bias: jax.Array

    def __init__(self, inputs: int, outputs: int, key: jax.Array, gain: float = 1.0) -> None:
        self.weight = jax.random.normal(key, (inputs, outputs)) * gain / inputs**0.5
        self.bias = jnp.zeros(outputs)

    def __call__(self, x: jax.Array) -> jax.Array:
        y = x @ self.weight
        return y + jnp.broadcast_to(self.bias, y.shape)


def _normalise(x: jax.Array) -> jax.Array:
    return x * jax.lax.rsqrt(jnp.mean(x * x, axis=-1, keepdims=True) + 1e-3)


class PairLayer(eqx.Module):
    """Updates pair (i, j) from (j, i), from the other pairs of i and of j, and from the paths i-k-j."""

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

    def __call__(self, pairs: jax.Array) -> jax.Array:
        """(d, d, width) -> the same."""
        x = _normalise(pairs)
        messages = self.messages(x)
        # Gated sums, not means: a node's few neighbours must not be diluted as d grows.
        gate = jax.nn.sigmoid(messages[..., -1:] * 2 - 1) * (1 - jnp.eye(len(x)))[..., None]
        reverse, pooled, first, second = jnp.split(messages[..., :-1], 4, axis=-1)
        rows = (gate * pooled).sum(axis=1) / (1 + gate.sum(axis=1))
        columns = (gate * pooled).sum(axis=0) / (1 + gate.sum(axis=0))
        overall = jnp.broadcast_to(rows.mean(axis=0, keepdims=True), rows.shape)
        as_cause, as_effect = jnp.split(self.nodes(jnp.concatenate([rows, columns, overall], -1)), 2, -1)
        paths = jnp.einsum("ikc,kjc->ijc", gate * first, gate * second)
        paths *= jax.lax.rsqrt(1 + jnp.mean(paths * paths, axis=-1, keepdims=True))

        x += as_cause[:, None] + as_effect[None]
        joined = jnp.concatenate([x, reverse.swapaxes(0, 1), 2 * paths], axis=-1)
        return pairs + self.output(jax.nn.relu(self.hidden(joined)))


class PairNetwork(eqx.Module):
    embed: Dense
    project: Dense
    layers: PairLayer
    """Stacked along a first axis and scanned, so that compile time does not grow with depth."""
    head: Dense

    def __init__(self, inputs: int, width: int, depth: int, key: jax.Array) -> None:
        keys = jax.random.split(key, 4)
        self.embed = Dense(2 * inputs, 2 * width, keys[0])
        self.project = Dense(2 * width, width, keys[1])
        self.layers = jax.vmap(lambda k: PairLayer(width, k))(jax.random.split(keys[2], depth))
        self.head = Dense(width, 2, keys[3], gain=0.1)

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """(d, d, inputs) -> (d, d) logits, whose probabilities for i -> j and j -> i sum to under 1."""
        return exclusive_logits(self.against_no_edge(inputs))

    def against_no_edge(self, inputs: jax.Array) -> jax.Array:
        """(d, d): the log-odds of i -> j against no edge between the two."""
        both_ways = jnp.concatenate([inputs, inputs.swapaxes(0, 1)], axis=-1)
        pairs = self.project(jax.nn.relu(self.embed(both_ways)))
        pairs, _ = jax.lax.scan(lambda pairs, layer: (layer(pairs), None), pairs, self.layers)
        votes = 2 * self.head(_normalise(pairs))
        return votes[..., 0] + votes[..., 1].T


def exclusive_logits(against_no_edge: jax.Array) -> jax.Array:
    """Each direction's logit in the three-way choice among i -> j, j -> i and no edge."""
    return against_no_edge - jax.nn.softplus(against_no_edge.T)
