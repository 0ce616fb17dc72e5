"""How the checkpoint that TACTIC starts from is made: static training on a fixed mixture of simulations."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tactic.arrays import Floats
from tactic.datasets.simulated.mechanisms.mechanism import Mechanism
from tactic.datasets.simulated.noise import Noise
from tactic.datasets.simulated.synthetic import Synthetic
from tactic.errors import InputError
from tactic.graphs.random import GraphSampler
from tactic.methods.tactic import Tactic
from tactic.networks.checkpoint import named_checkpoint, save_checkpoint
from tactic.training.pretraining import pretrain
from tactic.training.settings import Training
from tactic.training.shards import Shard, encoder_of, make_examples, work_name

# The part of the training stream that these tables come from, clear of what other networks train on.
FIRST_SHARD, SHARDS_PER_SEED = 2**40, 2**20


@dataclass(frozen=True)
class WarmStart:
    """This recipe pretrains on every combination of a graph, a mechanism and a noise equally often."""

    graphs: list[GraphSampler]
    mechanisms: list[Mechanism]
    noises: list[Noise]
    columns: tuple[int, ...]
    tables: tuple[int, ...]
    """For each number of columns, the tables of each combination."""
    rows: int
    training: Training
    start: str | None = None
    """A checkpoint to go on from, as a path or a shipped one's name. It may have fewer layers."""

    def __post_init__(self) -> None:
        if len(self.tables) != len(self.columns) or min(self.tables, default=0) < 1:
            raise InputError("pretraining needs a positive number of tables for each number of columns")
        if not (self.graphs and self.mechanisms and self.noises):
            raise InputError("pretraining needs at least one graph, one mechanism and one noise")

    def follow(self, method: Tactic, seed: int, out: Path) -> Iterator[tuple[Path, Floats]]:
        """Write the checkpoint into `out`, and yield it with its loss curve. A repeated call resumes."""
        backbone, shards = method.backbone, self.shards(seed)
        folder = out / "work" / f"warm-{work_name(repr((shards, type(backbone))))}"
        examples = make_examples(folder, shards, encoder_of(backbone))
        progress = folder / work_name(repr((backbone, self.training)) + (self.start or ""))
        start = named_checkpoint(self.start) if self.start else None
        network, losses = pretrain(backbone, examples, self.training, seed, progress, start)
        path = out / f"{type(backbone).__name__.lower()}.safetensors"
        save_checkpoint(path, backbone, network)
        yield path, losses

    def shards(self, seed: int) -> list[Shard]:
        """Return one shard of training tables for each size and combination."""
        sizes = zip(self.columns, self.tables, strict=True)
        kinds = itertools.product(sizes, self.graphs, self.mechanisms, self.noises)
        return [
            Shard(
                Synthetic(graph, mechanism, noise, d, self.rows),
                count,
                FIRST_SHARD + seed * SHARDS_PER_SEED + i,
            )
            for i, ((d, count), graph, mechanism, noise) in enumerate(kinds)
        ]
