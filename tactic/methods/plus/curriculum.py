"""Which simulated tables each network of TACTIC+ is trained on."""

import math

from tactic.datasets.instance import DataSource
from tactic.datasets.simulated.broad.simulator import Broad
from tactic.datasets.simulated.domains.simulator import Domains
from tactic.datasets.simulated.untidy.simulator import Untidy
from tactic.training.shards import Shard

SHARD_TABLES = {"prior": 100, "combiner": 25, "blend": 5}
"""At up to ten columns. Fewer where a table takes longer, so that an interruption loses seconds of work."""
# Parts and seeds draw from separate ranges of the training stream, so no network trains on what another saw.
SHARDS_PER_PART = 1_000_000


def sources(d: int) -> dict[DataSource, float]:
    """The simulators and their shares: untidy tables, those of fields of work, tidy ones, and the paper's."""
    return {
        Untidy(d): 0.43,
        Domains(d): 0.29,
        Broad(d, paper_share=0.0): 0.17,
        Broad(d, paper_share=1.0): 0.11,
    }


def curriculum(part: str, tables: int, sizes: dict[int, int], seed: int) -> list[Shard]:
    """About `tables` tables, with the kinds interleaved. Asking for more keeps the full shards."""
    first = (seed * len(SHARD_TABLES) + list(SHARD_TABLES).index(part)) * SHARDS_PER_PART
    kinds = [(d, source, share) for d in sizes for source, share in sources(d).items()]
    placed = []
    for kind, (d, source, share) in enumerate(kinds):
        count = round(tables * share * sizes[d] / sum(sizes.values()))
        full = max(SHARD_TABLES[part] * 100 // max(d * d, 100), 1)
        for index in range(math.ceil(count / full)):
            shard = Shard(source, min(full, count - index * full), first + index * len(kinds) + kind)
            placed.append((index * full / count, shard))
    return [shard for _, shard in sorted(placed, key=lambda pair: pair[0])]
