"""What a network's logits are held to."""

import jax
import jax.numpy as jnp
import optax


def edge_loss(logits: jax.Array, graph: jax.Array) -> jax.Array:
    """Return the mean cross-entropy over the off-diagonal cells."""
    return masked_loss(logits, graph, ~jnp.eye(len(graph), dtype=bool))


def three_way_loss(against_no_edge: jax.Array, graph: jax.Array) -> jax.Array:
    """Return the mean cross-entropy among i -> j, j -> i and no edge. Two opposite edges count half each."""
    shares = graph / jnp.maximum(graph + graph.T, 1)
    total = jnp.logaddexp(0, jnp.logaddexp(against_no_edge, against_no_edge.T))
    losses = (total / 2 - shares * against_no_edge) * (1 - jnp.eye(len(graph)))
    return 2 * losses.sum() / (graph.size - len(graph))


def collider_loss(logits: jax.Array, graph: jax.Array) -> jax.Array:
    """Return the mean cross-entropy of `logits[i, j, k]`, for i -> k <- j, over unshielded triples."""
    adjacent = graph | graph.T
    apart = ~adjacent & ~jnp.eye(len(graph), dtype=bool)
    unshielded = apart[:, :, None] & adjacent[:, None] & adjacent[None]
    return masked_loss(logits, graph[:, None] & graph[None], unshielded)


def masked_loss(logits: jax.Array, labels: jax.Array, counted: jax.Array) -> jax.Array:
    """Return the mean cross-entropy over the cells that are `counted`."""
    losses = optax.sigmoid_binary_cross_entropy(logits, labels.astype(logits.dtype))
    return jnp.where(counted, losses, 0.0).sum() / jnp.maximum(counted.sum(), 1)
