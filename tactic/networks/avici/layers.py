"""The layers of AVICI's transformer. Each maps (..., width) to (..., width)."""

from typing import Self

import equinox as eqx
import jax
import jax.numpy as jnp

from tactic.networks.avici.kernels import affine, attention, normalise

# Attention weights held at once for one data set: 32 MB. Longer inputs are worked through in chunks.
ATTENTION_CELLS = 2**23


class Dense(eqx.Module):
    """A dense layer is an affine map of the last axis."""

    weight: jax.Array
    bias: jax.Array

    @classmethod
    def normal(cls, key: jax.Array, inputs: int, outputs: int, gain: float = 2.0) -> Self:
        """Draw the weights from a truncated normal distribution of variance `gain / inputs`."""
        draw = jax.nn.initializers.variance_scaling(gain, "fan_in", "truncated_normal")
        return cls(draw(key, (inputs, outputs)), jnp.zeros(outputs))

    @classmethod
    def uniform(cls, key: jax.Array, inputs: int, outputs: int) -> Self:
        """Draw the weights from He's uniform distribution."""
        return cls(jax.nn.initializers.he_uniform()(key, (inputs, outputs)), jnp.zeros(outputs))

    def __call__(self, z: jax.Array) -> jax.Array:
        """Map (..., inputs) to (..., outputs)."""
        flat = affine(z.reshape(-1, z.shape[-1]), self.weight, self.bias)
        return flat.reshape(*z.shape[:-1], -1)


class Norm(eqx.Module):
    """This is the learnt half of a layer norm."""

    scale: jax.Array
    offset: jax.Array

    def __init__(self, width: int) -> None:
        self.scale, self.offset = jnp.ones(width), jnp.zeros(width)


class NormedDense(eqx.Module):
    """This is a layer norm and then a linear layer, for input that `normalise` has already seen.

    Folding the norm into the weights saves a pass over the input, and lets queries, keys and values
    share one normalisation although each has a norm of its own.
    """

    norm: Norm
    dense: Dense

    def __init__(self, dense: Dense) -> None:
        self.norm, self.dense = Norm(len(dense.weight)), dense

    def __call__(self, normalised: jax.Array) -> jax.Array:
        """Map normalised (..., inputs) to (..., outputs)."""
        weight, bias = self.dense.weight, self.dense.bias
        return Dense(self.norm.scale[:, None] * weight, self.norm.offset @ weight + bias)(normalised)


def attend(query: jax.Array, key: jax.Array, value: jax.Array) -> jax.Array:
    """Compute exact attention on (batch, heads, length, size), in bounded memory."""
    batch, heads, length, size = query.shape
    chunks = min(length, -(-batch * heads * length * key.shape[2] // ATTENTION_CELLS))
    if chunks == 1:
        return attention(query, key, value)
    padded = jnp.pad(query, ((0, 0), (0, 0), (0, -length % chunks), (0, 0)))
    parts = jnp.moveaxis(padded.reshape(batch, heads, chunks, -1, size), 2, 0)
    attended = jax.lax.map(jax.checkpoint(lambda queries: attention(queries, key, value)), parts)
    return jnp.moveaxis(attended, 0, 2).reshape(padded.shape)[:, :, :length]


def drop_out(z: jax.Array, rate: float, key: jax.Array | None) -> jax.Array:
    """Zero a share `rate` of the entries at random, unless there is no key."""
    if key is None or rate == 0:
        return z
    return jnp.where(jax.random.bernoulli(key, 1 - rate, z.shape), z / (1 - rate), 0.0)


class Block(eqx.Module):
    """This is a pre-norm transformer block on (batch, length, width)."""

    query: NormedDense
    key: NormedDense
    value: NormedDense
    mix: Dense
    widen: NormedDense
    narrow: Dense
    heads: int = eqx.field(static=True)
    dropout: float = eqx.field(static=True)

    def __init__(self, width: int, heads: int, head_size: int, hidden: int, dropout: float, key: jax.Array):
        keys = jax.random.split(key, 6)
        self.query, self.key, self.value = (
            NormedDense(Dense.normal(k, width, heads * head_size)) for k in keys[:3]
        )
        self.mix = Dense.normal(keys[3], heads * head_size, width)
        self.widen = NormedDense(Dense.uniform(keys[4], width, hidden))
        self.narrow = Dense.uniform(keys[5], hidden, width)
        self.heads, self.dropout = heads, dropout

    def __call__(self, z: jax.Array, key: jax.Array | None, context: jax.Array | None = None) -> jax.Array:
        """`z` attends to itself, or to a `context` of the same batch and width."""
        first, second = (None, None) if key is None else jax.random.split(key)
        asking = normalise(z)
        asked = asking if context is None else normalise(context)
        parts = (
            part(source).reshape(*source.shape[:2], self.heads, -1).swapaxes(1, 2)
            for part, source in ((self.query, asking), (self.key, asked), (self.value, asked))
        )
        attended = attend(*parts).swapaxes(1, 2).reshape(*z.shape[:2], -1)
        z += drop_out(self.mix(attended), self.dropout, first)
        return z + drop_out(self.narrow(jax.nn.relu(self.widen(normalise(z)))), self.dropout, second)
