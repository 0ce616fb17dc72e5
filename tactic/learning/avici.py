"""The AVICI backbone (Lorch et al., 2022): a transformer that attends over variables and rows in turn."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax

from tactic.arrays import Floats
from tactic.data.table import standardise
from tactic.errors import InputError
from tactic.learning.avici_layers import Block, Dense, Norm, NormedDense, normalise

# Above this many cells of width, over all blocks, the backward pass recomputes what it cannot afford to keep.
KEPT_CELLS = 2**21
POWER_ITERATIONS = 10


@dataclass(frozen=True)
class Avici:
    """The defaults are the published network, with its 4,269,442 parameters."""

    blocks: int = 16
    width: int = 128
    heads: int = 8
    head_size: int = 32
    hidden: int = 512
    dropout: float = 0.1
    acyclicity: float = 0.0
    """The weight in the loss of the edge probabilities' spectral radius."""
    rows: int | None = None
    """A training step sees this many random rows of each data set, or all of them."""
    update: Literal["lamb", "adam"] = "lamb"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.blocks < 2 or self.blocks % 2:
            raise InputError(f"backbone.blocks must be even and at least 2, not {self.blocks}")
        for name in ("width", "heads", "head_size", "hidden", "rows"):
            if (size := getattr(self, name)) is not None and size < 1:
                raise InputError(f"backbone.{name} must be at least 1, not {size}")
        if not 0 <= self.dropout < 1:
            raise InputError(f"backbone.dropout must be at least 0 and below 1, not {self.dropout}")
        if not 0 <= self.acyclicity < math.inf:
            raise InputError(f"backbone.acyclicity must be 0 or a positive number, not {self.acyclicity}")

    def build(self, key: jax.Array) -> "AviciNetwork":
        return AviciNetwork(self, key)

    def encode(self, data: Floats) -> Floats:
        return standardise(data).astype(np.float32)

    def view(self, inputs: jax.Array, key: jax.Array) -> jax.Array:
        if self.rows is None or self.rows >= len(inputs):
            return inputs
        return jax.random.choice(key, inputs, (self.rows,), replace=False)

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        update = optax.lamb if self.update == "lamb" else optax.adam
        return optax.chain(optax.clip_by_global_norm(1.0), update(learning_rate))


class AviciNetwork(eqx.Module):
    embed: Dense
    blocks: tuple[Block, ...]
    norm: Norm
    cause: NormedDense
    effect: NormedDense
    log_temperature: jax.Array
    bias: jax.Array
    acyclicity: float = eqx.field(static=True)

    def __init__(self, size: Avici, key: jax.Array) -> None:
        keys = jax.random.split(key, 3 + size.blocks)
        self.embed = Dense.normal(keys[0], 2, size.width, gain=1.0)
        self.blocks = tuple(
            Block(size.width, size.heads, size.head_size, size.hidden, size.dropout, k) for k in keys[3:]
        )
        self.norm = Norm.identity(size.width)
        self.cause, self.effect = (
            NormedDense.after_identity(Dense.uniform(k, size.width, size.width)) for k in keys[1:3]
        )
        self.log_temperature, self.bias = jnp.float32(2.0), jnp.float32(-3.0)
        self.acyclicity = size.acyclicity

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """(rows, d) standardised values -> (d, d) edge logits."""
        # The second input flags an intervention, and our tables have none.
        z = self.embed(jnp.stack([inputs, jnp.zeros_like(inputs)], axis=-1))
        z = _transform(self.blocks, z, key)
        nodes = (normalise(z) * self.norm.scale[None, None]).max(axis=0) + self.norm.offset[None]
        cause, effect = (_unit(head(normalise(nodes))) for head in (self.cause, self.effect))
        return jnp.exp(self.log_temperature) * cause @ effect.T + self.bias

    def penalty(self, logits: jax.Array) -> jax.Array:
        if not self.acyclicity:
            return jnp.zeros(())
        return self.acyclicity * spectral_radius(jax.nn.sigmoid(logits) * (1 - jnp.eye(len(logits))))


def _transform(blocks: tuple[Block, ...], z: jax.Array, key: jax.Array | None) -> jax.Array:
    """(rows, d, width) through pairs of blocks: the first attends over variables, the second over rows."""

    def run(z: jax.Array, pair: Any) -> tuple[jax.Array, None]:
        for block, index in pair:
            z = block(z, None if key is None else jax.random.fold_in(key, index)).swapaxes(0, 1)
        return z, None

    pairs = [((blocks[i], i), (blocks[i + 1], i + 1)) for i in range(0, len(blocks), 2)]
    if z.size * len(blocks) > KEPT_CELLS:
        # In a scan, XLA cannot undo the recomputation, and compiles one pair for all.
        stacked = jax.tree.map(lambda *leaves: jnp.stack(leaves), *pairs)
        return jax.lax.scan(jax.checkpoint(run), z, stacked)[0]
    for pair in pairs:
        z, _ = run(z, pair)
    return z


def spectral_radius(weights: jax.Array) -> jax.Array:
    """Of a non-negative matrix, by power iteration. It is 0 exactly when the matrix's graph has no cycle."""
    left = right = jnp.ones(len(weights))
    fixed = jax.lax.stop_gradient(weights)
    for _ in range(POWER_ITERATIONS):
        left, right = _unit(left @ fixed), _unit(fixed @ right)
    return left @ weights @ right / (left @ right + 1e-12)


def _unit(vectors: jax.Array) -> jax.Array:
    return vectors * jax.lax.rsqrt(jnp.square(vectors).sum(axis=-1, keepdims=True) + 1e-24)
