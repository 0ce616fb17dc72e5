"""The interface that every backbone has."""

from typing import TYPE_CHECKING, ClassVar, Protocol

from tactic.arrays import Floats

if TYPE_CHECKING:
    import jax
    import optax


class Network(Protocol):
    """An Equinox module. It may have its own `loss(logits, graph)` or `loss_on(inputs, labels)`."""

    def __call__(self, inputs: "jax.Array", key: "jax.Array | None" = None) -> "jax.Array":
        """One encoded data set -> (d, d) edge logits. A key switches dropout on.

        A network for equivalence classes gives (d, d, 1 + d): the logit that i and j are adjacent, then
        that of i -> k <- j for each k. One for skeletons gives only the first, as (d, d, 1).
        """


class Backbone(Protocol):
    """A frozen dataclass of plain settings, which a checkpoint stores beside the weights."""

    reads_rows: ClassVar[bool]
    """Whether the network works on the rows themselves, which takes far more memory than their summary."""

    def __hash__(self) -> int: ...

    def build(self, key: "jax.Array") -> Network:
        """An untrained network."""

    def encode(self, data: Floats) -> Floats:
        """(K, n, d) data sets in any units -> (K, ...) float32 inputs of the network."""

    def view(self, inputs: "jax.Array", key: "jax.Array") -> "jax.Array":
        """What one training step sees of one encoded data set, such as a sample of its rows."""

    def optimiser(self, learning_rate: "optax.Schedule") -> "optax.GradientTransformation": ...
