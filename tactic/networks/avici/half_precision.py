"""The operations of `kernels.py` in bfloat16, for training on a GPU, where moving memory takes the time.

Weights, the optimiser and every prediction stay in float32.
"""

import jax
import jax.numpy as jnp

HALF = jnp.bfloat16
# cuDNN's attention never stores its weights. It takes these head sizes, and pays from this length on.
FUSED_SIZES, FUSED_LENGTH = range(8, 129, 8), 64


def is_native() -> bool:
    """Whether JAX computes on an NVIDIA card of the Ampere generation or later."""
    device = jax.devices()[0]
    return "cuda" in device.client.platform_version.lower() and float(device.compute_capability) >= 8


def affine(inputs: jax.Array, weight: jax.Array, bias: jax.Array) -> jax.Array:
    return inputs @ weight.astype(HALF) + bias.astype(HALF)[None]


def normalise(z: jax.Array) -> jax.Array:
    return jax.nn.standardize(z.astype(jnp.float32), epsilon=1e-5).astype(HALF)


def attention(query: jax.Array, key: jax.Array, value: jax.Array) -> jax.Array:
    """On (batch, heads, length, size)."""
    parts = (part.swapaxes(1, 2) for part in (query, key, value))
    return jax.nn.dot_product_attention(*parts, implementation="cudnn" if is_fused(key) else "xla").swapaxes(
        1, 2
    )


def is_fused(key: jax.Array) -> bool:
    return key.dtype == HALF and key.shape[2] >= FUSED_LENGTH and key.shape[3] in FUSED_SIZES and is_native()
