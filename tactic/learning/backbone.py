"""The interface that every backbone has."""

from typing import TYPE_CHECKING, Protocol

from tactic.arrays import Floats

if TYPE_CHECKING:
    import jax
    import optax


class Network(Protocol):
    """An Equinox module."""

    def __call__(self, inputs: "jax.Array", key: "jax.Array | None" = None) -> "jax.Array":
        """One encoded data set -> (d, d) edge logits. A key switches dropout on."""


class Backbone(Protocol):
    """A frozen dataclass of plain settings, which a checkpoint stores beside the weights."""

    def build(self, key: "jax.Array") -> Network:
        """An untrained network."""

    def encode(self, data: Floats) -> Floats:
        """(K, n, d) data sets in any units -> (K, ...) float32 inputs of the network."""

    def view(self, inputs: "jax.Array", key: "jax.Array") -> "jax.Array":
        """What one training step sees of one encoded data set, such as a sample of its rows."""

    def optimiser(self, learning_rate: "optax.Schedule") -> "optax.GradientTransformation": ...
