"""The AVICI backbone (Lorch et al., 2022): a transformer that attends over variables and rows in turn."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import equinox as eqx
import jax
import jax.numpy as jnp
import optax

from tactic.errors import InputError
from tactic.networks.avici.kernels import normalise
from tactic.networks.avici.layers import Block, Dense, Norm, NormedDense
from tactic.networks.avici.row_transformer import RowTransformer, transform
from tactic.networks.losses import edge_loss

POWER_ITERATIONS = 10


@dataclass(frozen=True)
class Avici(RowTransformer):
    """These are the settings of AVICI, whose defaults give the published 4,269,442 parameters."""

    acyclicity: float = 0.0
    """The weight in the loss of the edge probabilities' spectral radius."""
    update: Literal["lamb", "adam"] = "lamb"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.acyclicity < math.inf:
            raise InputError(f"backbone.acyclicity must be 0 or a positive number, not {self.acyclicity}")

    def build(self, key: jax.Array) -> "AviciNetwork":
        """Return an untrained network."""
        return AviciNetwork(self, key)

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        """Return LAMB or Adam, with clipped gradients."""
        update = optax.lamb if self.update == "lamb" else optax.adam
        return optax.chain(optax.clip_by_global_norm(1.0), update(learning_rate))


class AviciNetwork(eqx.Module):
    """AVICI encodes each cell, pools over the rows, and scores an edge by its two nodes' inner product."""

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
        self.blocks = size.new_blocks(keys[3:])
        self.norm = Norm(size.width)
        self.cause, self.effect = (NormedDense(Dense.uniform(k, size.width, size.width)) for k in keys[1:3])
        self.log_temperature, self.bias = jnp.float32(2.0), jnp.float32(-3.0)
        self.acyclicity = size.acyclicity

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """(rows, d) standardised values -> (d, d) edge logits."""
        # The second input flags an intervention, and our tables have none.
        z = self.embed(jnp.stack([inputs, jnp.zeros_like(inputs)], axis=-1))
        z = transform(self.blocks, z, key)
        nodes = (normalise(z) * self.norm.scale[None, None]).max(axis=0) + self.norm.offset[None]
        cause, effect = (_unit(head(normalise(nodes))) for head in (self.cause, self.effect))
        return jnp.exp(self.log_temperature) * cause @ effect.T + self.bias

    def loss(self, logits: jax.Array, graph: jax.Array) -> jax.Array:
        """Return the cross-entropy of the edges, plus the penalty on cycles if it is switched on."""
        if not self.acyclicity:
            return edge_loss(logits, graph)
        cycles = spectral_radius(jax.nn.sigmoid(logits) * (1 - jnp.eye(len(logits))))
        return edge_loss(logits, graph) + self.acyclicity * cycles


def deepened(trained: Any, fresh: AviciNetwork) -> AviciNetwork:
    """Return `fresh`, made to answer as `trained` does. Its further blocks come last, and start idle."""

    def shapes(block: Block) -> Any:
        return block.heads, [leaf.shape for leaf in jax.tree.leaves(block)]

    if not (
        isinstance(trained, AviciNetwork)
        and len(trained.blocks) <= len(fresh.blocks)
        and shapes(trained.blocks[0]) == shapes(fresh.blocks[0])
    ):
        raise InputError("pretraining can start only from an AVICI with the same widths and no more blocks")
    idle = [
        eqx.tree_at(lambda b: (b.mix.weight, b.narrow.weight), block, replace_fn=jnp.zeros_like)
        for block in fresh.blocks[len(trained.blocks) :]
    ]
    grown = eqx.tree_at(lambda n: n.blocks, trained, (*trained.blocks, *idle))
    # Dropout and the acyclicity weight are no arrays, and stay those of `fresh`.
    return jax.tree.unflatten(jax.tree.structure(fresh), jax.tree.leaves(grown))


def spectral_radius(weights: jax.Array) -> jax.Array:
    """Return a non-negative matrix's spectral radius, which is 0 exactly when its graph has no cycle."""
    left = right = jnp.ones(len(weights))
    fixed = jax.lax.stop_gradient(weights)
    for _ in range(POWER_ITERATIONS):
        left, right = _unit(left @ fixed), _unit(fixed @ right)
    return left @ weights @ right / (left @ right + 1e-12)


def _unit(vectors: jax.Array) -> jax.Array:
    return vectors * jax.lax.rsqrt(jnp.square(vectors).sum(axis=-1, keepdims=True) + 1e-24)
