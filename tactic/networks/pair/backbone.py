"""The pair backbones: networks over pair statistics, whose cost does not depend on the number of rows.

TACTIC+ holds these settings without training anything, so JAX is imported only where it is used.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.networks.pair.statistics.plain import N_STATISTICS, pair_statistics
from tactic.networks.pair.statistics.table import N_TABLE_STATISTICS, table_statistics
from tactic.tables.prepared import Prepared

if TYPE_CHECKING:
    import jax
    import optax

    from tactic.networks.backbone import Network


@dataclass(frozen=True)
class Pair:
    """The pair backbone has `depth` layers, which keep `width` numbers for each ordered pair of columns."""

    width: int = 64
    depth: int = 5
    reads_rows: ClassVar[bool] = False
    revision: ClassVar[int] = 0

    def __post_init__(self) -> None:
        if self.width < 4 or self.depth < 1:
            raise InputError(f"the pair backbone needs width >= 4 and depth >= 1, got {self}")

    def build(self, key: "jax.Array") -> "Network":
        """Return an untrained network."""
        from tactic.networks.pair.network import PairNetwork

        return PairNetwork(N_STATISTICS, self.width, self.depth, key)

    def encode(self, data: Floats) -> Floats:
        """Turn (K, n, d) data sets into their (K, d, d, N_STATISTICS) pair statistics."""
        return np.stack([pair_statistics(values) for values in data])

    def view(self, inputs: "jax.Array", key: "jax.Array") -> "jax.Array":
        """Return `inputs` whole, since statistics have no rows to sample."""
        return inputs

    def optimiser(self, learning_rate: "optax.Schedule") -> "optax.GradientTransformation":
        """Return AdamW with clipped gradients."""
        import optax

        return optax.chain(
            optax.clip_by_global_norm(1.0), optax.adamw(learning_rate, b2=0.98, weight_decay=0.02)
        )


@dataclass(frozen=True)
class Prior(Pair):
    """The prior is the first network of TACTIC+.

    It reads every statistic, and also predicts hidden causes.
    """

    def build(self, key: "jax.Array") -> "Network":
        """Return an untrained network with an answer for hidden causes."""
        from tactic.networks.pair.network import PairNetwork

        return PairNetwork(N_TABLE_STATISTICS, self.width, self.depth, key, hidden_causes=True)

    def encode(self, data: Floats) -> Floats:
        """Turn (K, n, d) complete data sets into all their statistics, as (K, d, d, N_TABLE_STATISTICS)."""
        return np.stack([table_statistics(Prepared.plain(values)) for values in data])


@dataclass(frozen=True)
class Combiner(Pair):
    """A combiner corrects another network's log-odds by a search or by a fine-tuned network.

    Its `inputs` statistics come from those stages, so it cannot encode a data set by itself.
    """

    inputs: int = 1
    hidden_causes: bool = False

    def build(self, key: "jax.Array") -> "Network":
        """Return an untrained network, whose correction starts near 0."""
        from tactic.networks.pair.network import CombinerNetwork, PairNetwork

        return CombinerNetwork(PairNetwork(self.inputs, self.width, self.depth, key, self.hidden_causes))
