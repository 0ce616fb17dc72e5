"""The interface that every backbone has."""

from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from tactic.arrays import Floats

if TYPE_CHECKING:
    import jax
    import optax


class Network(Protocol):
    """A network is an Equinox module that maps one encoded data set to edge logits.

    It is trained on the cross-entropy of its logits, unless it fits one of the next two protocols.
    """

    def __call__(self, inputs: "jax.Array", key: "jax.Array | None" = None) -> "jax.Array":
        """Return the (d, d) edge logits of one encoded data set. A key switches dropout on.

        A network for equivalence classes gives (d, d, 1 + d): the logit that i and j are adjacent, then
        that of i -> k <- j for each k. One for skeletons gives only the first, as (d, d, 1).
        """


@runtime_checkable
class NetworkWithLoss(Network, Protocol):
    """Such a network holds its logits to a loss of its own."""

    def loss(self, logits: "jax.Array", graph: "jax.Array") -> "jax.Array":
        """Return the scalar loss of the network's `logits` against the (d, d) `graph`."""


@runtime_checkable
class NetworkWithInputLoss(Network, Protocol):
    """Such a network computes its training loss from its inputs, since that needs more than its logits."""

    def loss_on(self, inputs: "jax.Array", labels: "jax.Array") -> "jax.Array":
        """Return the scalar loss. The (d, d) `labels` are odd for an edge. Other bits are other answers."""


class Backbone(Protocol):
    """A backbone is a frozen dataclass of plain settings, which a checkpoint stores beside the weights."""

    reads_rows: ClassVar[bool]
    """Whether the network works on the rows themselves, which takes far more memory than their summary."""

    def __hash__(self) -> int: ...

    def build(self, key: "jax.Array") -> Network:
        """Return an untrained network."""

    def encode(self, data: Floats) -> Floats:
        """Turn (K, n, d) data sets in any units into the network's (K, ...) float32 inputs."""

    def view(self, inputs: "jax.Array", key: "jax.Array") -> "jax.Array":
        """Return what one training step sees of one encoded data set, such as a sample of its rows."""

    def optimiser(self, learning_rate: "optax.Schedule") -> "optax.GradientTransformation":
        """Return the optimiser that trains the network at the given rate."""
