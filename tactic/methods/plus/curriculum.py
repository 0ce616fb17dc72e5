"""Which simulated tables each network of TACTIC+ is trained on."""

import math
from dataclasses import replace

from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.training.shards import Shard

SHARD_TABLES = {"prior": 100, "combiner": 25}
"""The tables in a shard, at up to ten columns. They are few, so that an interruption loses only seconds."""
# Parts and seeds draw from separate ranges of the training stream, so no network trains on what another saw.
SHARDS_PER_PART = 1_000_000


def curriculum(part: str, simulator: Simulator, tables: int, sizes: dict[int, int], seed: int) -> list[Shard]:
    """Plan the shards of about `tables` tables for the network `part`, with the sizes interleaved.

    `sizes` gives the relative frequency of each number of columns. Asking for more tables keeps the full
    shards.
    """
    first = (seed * len(SHARD_TABLES) + list(SHARD_TABLES).index(part)) * SHARDS_PER_PART
    placed = []
    for kind, (d, share) in enumerate(sizes.items()):
        count, source = round(tables * share / sum(sizes.values())), replace(simulator, d=d)
        # A table's cost grows with its pairs, so shards beyond ten columns hold fewer tables.
        full = max(SHARD_TABLES[part] * 10**2 // max(d, 10) ** 2, 1)
        for index in range(math.ceil(count / full)):
            shard = Shard(source, min(full, count - index * full), first + index * len(sizes) + kind)
            placed.append((index * full / count, shard))
    return [shard for _, shard in sorted(placed, key=lambda pair: pair[0])]
