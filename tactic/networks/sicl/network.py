"""The SiCL backbone (Zhang et al., 2025). It learns what data can identify: a skeleton and v-structures."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import equinox as eqx
import jax
import jax.numpy as jnp
import optax

from tactic.errors import check_at_least
from tactic.networks.avici.kernels import normalise
from tactic.networks.avici.layers import Block, Dense, NormedDense
from tactic.networks.avici.row_transformer import RowTransformer, transform
from tactic.networks.losses import collider_loss, edge_loss

# Cells of the pair features held at once for one data set: 32 MB. More rows are worked through in chunks.
PAIR_CELLS = 2**23


@dataclass(frozen=True)
class Sicl(RowTransformer):
    """These are the settings of SiCL, whose defaults are the published network."""

    blocks: int = 12
    head_size: int = 16
    pair_width: int = 128
    pair_hidden: int = 512
    """The two sizes of the layers on pairs. Each row has d * d pairs, so these dominate the cost."""
    target: Literal["cpdag", "skeleton"] = "cpdag"
    pooling: Literal["max", "mean"] = "max"
    """How a pair's features are pooled over the rows. A small network learns far faster from their mean."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_at_least(1, "backbone", pair_width=self.pair_width, pair_hidden=self.pair_hidden)

    def build(self, key: jax.Array) -> "SiclNetwork":
        """Return an untrained network."""
        return SiclNetwork(self, key)

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        """Return Adam, with clipped gradients."""
        return optax.chain(optax.clip_by_global_norm(1.0), optax.adam(learning_rate))


class Joined(eqx.Module):
    """This is a two-layer perceptron on two features side by side.

    Its first layer is applied to each feature before they are broadcast against each other, which gives the
    same sum at a fraction of the cost.
    """

    left: Dense
    right: Dense
    output: Dense

    def __init__(self, left: int, right: int, hidden: int, outputs: int, key: jax.Array) -> None:
        keys = jax.random.split(key, 3)
        self.left = Dense.normal(keys[0], left, hidden, gain=1.0)
        self.right = Dense.normal(keys[1], right, hidden, gain=1.0)
        self.output = Dense.normal(keys[2], hidden, outputs)

    def __call__(self, left: jax.Array, right: jax.Array) -> jax.Array:
        """Join two features whose leading axes broadcast against each other."""
        return self.output(jax.nn.relu(self.left(left) + self.right(right)))


class SiclNetwork(eqx.Module):
    """SiCL encodes the nodes of each row, then their pairs, and pools those over the rows."""

    embed: Dense
    blocks: tuple[Block, ...]
    pair_up: Joined
    context: Dense | None
    """Brings the nodes to the width of the pairs, where the two differ."""
    pair_block: Block
    after_mean: Dense | None
    """This layer follows mean pooling, since a dependence of either sign has to count as a link."""
    skeleton: NormedDense
    colliders: Joined | None

    def __init__(self, size: Sicl, key: jax.Array) -> None:
        keys, width, pair_width = jax.random.split(key, 6 + size.blocks), size.width, size.pair_width
        bias_key = jax.random.fold_in(keys[0], 1)
        # With no bias, the first layer norm would leave only the sign of each value.
        self.embed = Dense(
            Dense.normal(keys[0], 1, width, gain=1.0).weight, jax.random.normal(bias_key, (width,))
        )
        self.blocks = size.new_blocks(keys[6:])
        self.pair_up = Joined(width, width, size.pair_hidden, pair_width, keys[1])
        self.context = None if pair_width == width else Dense.normal(keys[2], width, pair_width)
        head_size = min(size.head_size, pair_width)
        self.pair_block = Block(pair_width, size.heads, head_size, size.pair_hidden, size.dropout, keys[3])
        if size.pooling == "mean":
            features = size.pair_hidden
            self.after_mean = Dense.normal(jax.random.fold_in(keys[0], 2), pair_width, features)
        else:
            features, self.after_mean = pair_width, None
        self.skeleton = NormedDense(Dense.normal(keys[4], features, 1, gain=0.1))
        wanted = size.target == "cpdag"
        self.colliders = Joined(features, width, size.pair_hidden, 1, keys[5]) if wanted else None

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """(rows, d) standardised values -> (d, d, 1 + d) logits, or (d, d, 1). Both are symmetric in i, j."""
        node_key, pair_key = (None, None) if key is None else jax.random.split(key)
        nodes = normalise(transform(self.blocks, self.embed(inputs[..., None]), node_key))
        pairs = self._pooled_pairs(nodes, pair_key)
        logits = self.skeleton(pairs)
        if self.colliders is not None:
            colliders = self.colliders(pairs[:, :, None], nodes.max(axis=0)[None, None])
            logits = jnp.concatenate([logits, colliders[..., 0]], axis=-1)
        return jnp.maximum(logits, logits.swapaxes(0, 1))

    def _pooled_pairs(self, nodes: jax.Array, key: jax.Array | None) -> jax.Array:
        """(rows, d, width) -> (d, d, features): in each row the pairs attend to the nodes."""
        rows, d, _ = nodes.shape

        def pooled(some: jax.Array, shares: jax.Array, key: jax.Array | None) -> jax.Array:
            pairs = self.pair_up(some[:, :, None], some[:, None]).reshape(len(some), d * d, -1)
            pairs = self.pair_block(pairs, key, some if self.context is None else self.context(some))
            if self.after_mean is None:
                return normalise(pairs).max(axis=0).reshape(d, d, -1)
            return (shares @ pairs.reshape(len(some), -1)).reshape(d, d, -1)

        chunks = min(rows, -(-rows * d * d * len(self.pair_up.left.bias) // PAIR_CELLS))
        # Rows repeat to fill the last chunk. That leaves their maximum as it is, and they count 0 in a mean.
        shares = jnp.pad(jnp.full(rows, 1 / rows), (0, -rows % chunks))
        if chunks == 1:
            by_chunk = pooled(nodes, shares, key)[None]
        else:
            padded = jnp.pad(nodes, ((0, -rows % chunks), (0, 0), (0, 0)), "wrap")
            keys = None if key is None else jax.random.split(key, chunks)
            parts = padded.reshape(chunks, -1, *nodes.shape[1:]), shares.reshape(chunks, -1), keys
            by_chunk = jax.lax.map(jax.checkpoint(lambda part: pooled(*part)), parts)
        if self.after_mean is None:
            return by_chunk.max(axis=0)
        return normalise(jax.nn.relu(self.after_mean(by_chunk.sum(axis=0))))

    def loss(self, logits: jax.Array, graph: jax.Array) -> jax.Array:
        """Return the cross-entropy of the skeleton, plus that of the v-structures if they are learnt."""
        skeleton = edge_loss(logits[..., 0], graph | graph.T)
        return skeleton if self.colliders is None else skeleton + collider_loss(logits[..., 1:], graph)
