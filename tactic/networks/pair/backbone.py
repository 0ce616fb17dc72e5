"""The pair backbones: networks over pair statistics, whose cost does not depend on the number of rows.

TACTIC+ holds these settings without training anything, so JAX is imported only where it is used.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.plain import N_STATISTICS, pair_statistics
from tactic.networks.pair.statistics.search_catalogue import ANSWERS
from tactic.networks.pair.statistics.table import table_statistics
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
    """The prior is the first network of TACTIC+. It reads any of the statistics, and gives more answers."""

    statistics: tuple[str, ...] = catalogue.NAMES
    answers: int = len(ANSWERS)
    """How many of `search_catalogue.ANSWERS` it gives."""

    def build(self, key: "jax.Array") -> "Network":
        """Return an untrained network."""
        from tactic.networks.pair.network import PairNetwork

        return PairNetwork(len(self.statistics), self.width, self.depth, key, self.answers)

    def encode(self, data: Floats) -> Floats:
        """Turn (K, n, d) complete data sets into the (K, d, d, k) statistics that the network reads."""
        every = np.stack([table_statistics(Prepared.plain(values)) for values in data])
        return named(every, catalogue.NAMES, self.statistics)


@dataclass(frozen=True)
class Combiner(Prior):
    """A combiner corrects the prior's answers by the search, so it cannot encode a data set by itself.

    Its `statistics` begin with the prior's answer for edges, and end with the prior's other answers.
    """

    def build(self, key: "jax.Array") -> "Network":
        """Return an untrained network, whose correction starts near 0."""
        from tactic.networks.pair.network import CombinerNetwork, PairNetwork

        return CombinerNetwork(PairNetwork(len(self.statistics), self.width, self.depth, key, self.answers))


def statistics_of(backbone: Pair) -> tuple[str, ...]:
    """Return the names of the statistics that a pair backbone reads."""
    return backbone.statistics if isinstance(backbone, Prior) else tuple(catalogue.PLAIN)


def named(inputs: Floats, names: Sequence[str], wanted: Sequence[str]) -> Floats:
    """Take the `wanted` statistics from `inputs`, whose last axis has these `names`."""
    places = {name: place for place, name in enumerate(names)}
    if unknown := [name for name in wanted if name not in places]:
        raise InputError(f"the network reads the statistic {unknown[0]!r}, which is unknown: upgrade TACTIC")
    return inputs.take([places[name] for name in wanted], axis=-1)
