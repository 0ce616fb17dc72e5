"""The three operations that a transformer's training step spends its time in, with their gradients.

JAX can derive these gradients, but XLA runs the derived ones slowly on a CPU: it multiplies by a transposed
matrix in place, and fuses reductions into matrix products. The forms below avoid both.
"""

import math
from typing import TypeAlias

import jax
import jax.numpy as jnp

Arrays: TypeAlias = tuple[jax.Array, ...]


def _total(z: jax.Array) -> jax.Array:
    """The sum over the last axis, which is kept."""
    flat = jnp.matmul(z.reshape(-1, z.shape[-1]), jnp.ones(z.shape[-1], z.dtype), precision="highest")
    return flat.reshape(*z.shape[:-1], 1)


def _transposed(z: jax.Array) -> jax.Array:
    """A real copy, which XLA may not fold into the product that follows."""
    return jax.lax.optimization_barrier(z.mT)


@jax.custom_vjp
def affine(inputs: jax.Array, weight: jax.Array, bias: jax.Array) -> jax.Array:
    """Map (count, inputs) to (count, outputs) by a weight matrix and a bias."""
    return inputs @ weight + bias[None]


def _affine_forward(inputs: jax.Array, weight: jax.Array, bias: jax.Array) -> tuple[jax.Array, Arrays]:
    return affine(inputs, weight, bias), (inputs, weight)


def _affine_backward(kept: Arrays, gradient: jax.Array) -> Arrays:
    inputs, weight = kept
    return gradient @ weight.T, _transposed(inputs) @ gradient, gradient.sum(axis=0)


@jax.custom_vjp
def normalise(z: jax.Array) -> jax.Array:
    """Normalise to mean 0 and variance 1 along the last axis."""
    return _normalise_forward(z)[0]


def _normalise_forward(z: jax.Array) -> tuple[jax.Array, Arrays]:
    centred = z - _total(z) / z.shape[-1]
    scale = jax.lax.rsqrt(_total(jnp.square(centred)) / z.shape[-1] + 1e-5)
    return centred * scale, (centred * scale, scale)


def _normalise_backward(kept: Arrays, gradient: jax.Array) -> Arrays:
    output, scale = kept
    return (scale * (gradient - (_total(gradient) + output * _total(gradient * output)) / output.shape[-1]),)


@jax.custom_vjp
def attention(query: jax.Array, key: jax.Array, value: jax.Array) -> jax.Array:
    """Compute scaled dot-product attention on (..., length, size)."""
    return _attention_forward(query, key, value)[0]


def _attention_forward(query: jax.Array, key: jax.Array, value: jax.Array) -> tuple[jax.Array, Arrays]:
    query /= math.sqrt(query.shape[-1])
    logits = query @ key.mT
    weights = jnp.exp(logits - logits.max(axis=-1, keepdims=True))
    # Dividing after the product, not before as a softmax does, spares several passes over the weights.
    share = 1 / _total(weights)
    output = weights @ value * share
    return output, (query, key, value, weights, share, output)


def _attention_backward(kept: Arrays, gradient: jax.Array) -> Arrays:
    query, key, value, weights, share, output = kept
    gradient *= share
    by_logit = weights * (gradient @ value.mT - _total(gradient * output))
    return (
        by_logit @ key / math.sqrt(query.shape[-1]),
        (_transposed(query) @ by_logit).mT,
        (_transposed(gradient) @ weights).mT,
    )


affine.defvjp(_affine_forward, _affine_backward)
normalise.defvjp(_normalise_forward, _normalise_backward)
attention.defvjp(_attention_forward, _attention_backward)
