"""The pair backbone: a network over pair statistics, whose cost does not depend on the number of rows."""

from dataclasses import dataclass
from typing import ClassVar

import jax
import numpy as np
import optax

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.networks.pair.network import PairNetwork
from tactic.networks.pair.statistics import N_STATISTICS, pair_statistics


@dataclass(frozen=True)
class Pair:
    width: int = 64
    depth: int = 5
    reads_rows: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.width < 4 or self.depth < 1:
            raise InputError(f"the pair backbone needs width >= 4 and depth >= 1, got {self}")

    def build(self, key: jax.Array) -> PairNetwork:
        return PairNetwork(N_STATISTICS, self.width, self.depth, key)

    def encode(self, data: Floats) -> Floats:
        return np.stack([pair_statistics(values) for values in data])

    def view(self, inputs: jax.Array, key: jax.Array) -> jax.Array:
        return inputs

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        return optax.chain(
            optax.clip_by_global_norm(1.0), optax.adamw(learning_rate, b2=0.98, weight_decay=0.02)
        )
