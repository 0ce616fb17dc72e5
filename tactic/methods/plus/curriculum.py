"""Which simulated tables each network of TACTIC+ is trained on."""

import math

from tactic.datasets.simulated.broad.simulator import Broad
from tactic.methods.plus.stages import PARTS
from tactic.training.shards import Shard

PAPER_SHARE = 0.25
SHARD_TABLES = {"prior": 100, "combiner": 50, "blend": 5}
"""Fewer where a table takes longer, so that an interruption loses seconds of work."""
# Parts and seeds draw from separate ranges of the training stream, so no network trains on what another saw.
SHARDS_PER_PART = 1_000_000


def curriculum(part: str, tables: int, sizes: dict[int, int], seed: int) -> list[Shard]:
    """About `tables` tables. Asking for more keeps the full shards and adds others."""
    first, full = (seed * len(PARTS) + PARTS.index(part)) * SHARDS_PER_PART, SHARD_TABLES[part]
    kinds = [(d, from_paper) for from_paper in (False, True) for d in sizes]
    shards = []
    for kind, (d, from_paper) in enumerate(kinds):
        count = round(
            tables * sizes[d] / sum(sizes.values()) * (PAPER_SHARE if from_paper else 1 - PAPER_SHARE)
        )
        source = Broad(d, paper_share=float(from_paper))
        for index in range(math.ceil(count / full)):
            shards.append(Shard(source, min(full, count - index * full), first + index * len(kinds) + kind))
    return shards
