"""What AVICI and SiCL share: a transformer that attends over variables and over rows in turn."""

from dataclasses import dataclass
from typing import Any, ClassVar

import jax
import jax.numpy as jnp
import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError, check_at_least
from tactic.networks.avici.layers import Block
from tactic.tables.table import standardise

# Above this many cells of width, over all blocks, the backward pass recomputes what it cannot afford to keep.
KEPT_CELLS = 2**21


@dataclass(frozen=True)
class RowTransformer:
    """These are the settings of the transformer, and how it reads a data set."""

    blocks: int = 16
    width: int = 128
    heads: int = 8
    head_size: int = 32
    hidden: int = 512
    dropout: float = 0.1
    rows: int | None = None
    """A training step sees this many random rows of each data set, or all of them."""
    reads_rows: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.blocks < 2 or self.blocks % 2:
            raise InputError(f"backbone.blocks must be even and at least 2, not {self.blocks}")
        check_at_least(1, "backbone", width=self.width, heads=self.heads, head_size=self.head_size)
        check_at_least(1, "backbone", hidden=self.hidden, rows=1 if self.rows is None else self.rows)
        if not 0 <= self.dropout < 1:
            raise InputError(f"backbone.dropout must be at least 0 and below 1, not {self.dropout}")

    def new_blocks(self, keys: jax.Array) -> tuple[Block, ...]:
        """Return an untrained block for each key."""
        return tuple(
            Block(self.width, self.heads, self.head_size, self.hidden, self.dropout, k) for k in keys
        )

    def encode(self, data: Floats) -> Floats:
        """Standardise each column of the (K, n, d) data sets."""
        return standardise(data).astype(np.float32)

    def view(self, inputs: jax.Array, key: jax.Array) -> jax.Array:
        """Return the rows that one training step sees."""
        if self.rows is None or self.rows >= len(inputs):
            return inputs
        return jax.random.choice(key, inputs, (self.rows,), replace=False)


def transform(blocks: tuple[Block, ...], z: jax.Array, key: jax.Array | None) -> jax.Array:
    """Pass (rows, d, width) through pairs of blocks, which attend over variables and then over rows."""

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
