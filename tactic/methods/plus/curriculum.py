"""Which simulated tables each network of TACTIC+ is trained on."""

import math

from tactic.datasets.instance import DataSource
from tactic.datasets.simulated.broad.simulator import Broad
from tactic.datasets.simulated.domains.simulator import Domains
from tactic.datasets.simulated.untidy.simulator import Untidy
from tactic.training.shards import Shard

SHARD_TABLES = {"prior": 100, "combiner": 25, "blend": 5}
"""The tables in a shard, at up to ten columns. They are few, so that an interruption loses only seconds."""
# Parts and seeds draw from separate ranges of the training stream, so no network trains on what another saw.
SHARDS_PER_PART = 1_000_000


def sources(d: int) -> dict[DataSource, float]:
    """Return the simulators of `d` columns, each with its share of the training tables.

    They give untidy tables, tables shaped like those of a field of work, tidy tables, and the paper's.
    """
    return {
        Untidy(d): 0.43,
        Domains(d): 0.29,
        Broad(d, paper_share=0.0): 0.17,
        Broad(d, paper_share=1.0): 0.11,
    }


def curriculum(part: str, tables: int, sizes: dict[int, int], seed: int) -> list[Shard]:
    """Plan the shards of about `tables` tables for the network `part`, with the simulators interleaved.

    `sizes` gives the relative frequency of each number of columns. Asking for more tables keeps the full
    shards.
    """
    first = (seed * len(SHARD_TABLES) + list(SHARD_TABLES).index(part)) * SHARDS_PER_PART
    kinds = [(d, source, share) for d in sizes for source, share in sources(d).items()]
    placed = []
    for kind, (d, source, share) in enumerate(kinds):
        count = round(tables * share * sizes[d] / sum(sizes.values()))
        # A table's cost grows with its pairs, so shards beyond ten columns hold fewer tables.
        full = max(SHARD_TABLES[part] * 10**2 // max(d, 10) ** 2, 1)
        for index in range(math.ceil(count / full)):
            shard = Shard(source, min(full, count - index * full), first + index * len(kinds) + kind)
            placed.append((index * full / count, shard))
    return [shard for _, shard in sorted(placed, key=lambda pair: pair[0])]
