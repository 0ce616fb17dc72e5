"""Supervised causal learning as it was before TACTIC: one training, on fixed simulations (section 3)."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.shift import Shift
from tactic.datasets.simulated.synthetic import Synthetic
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.shared import workspace
from tactic.methods.tactic_network import choose_graph, predict_table, row_warnings
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import load_checkpoint, read_header, save_checkpoint
from tactic.progress import Stopwatch
from tactic.tables.table import Table
from tactic.training.plateau import LossCurves, Plateau, train_to_plateau
from tactic.training.shards import Shard, encoder_of, make_examples

# The part of the training stream that these tables come from, clear of what other networks train on.
FIRST_SHARD, SHARDS_PER_SEED = 2**41, 2**20


@dataclass(frozen=True)
class StaticTraining:
    """This is all that a static network depends on. Test settings that lead to the same one share it."""

    sources: tuple[Synthetic, ...]
    instances: int
    held_out: int
    backbone: Backbone
    plateau: Plateau
    seed: int
    revision: ClassVar[int] = 1

    def network_in(self, folder: Path) -> tuple[Network, LossCurves]:
        """Return the network in `folder` with its loss curves, after training it there if need be."""
        path, work = self.path_in(folder), folder / "work"
        if not path.exists():
            first = FIRST_SHARD + self.seed * SHARDS_PER_SEED
            examples = self._examples(work / "instances", self.instances, first)
            held_out = self._examples(work / "held_out", self.held_out, first + len(self.sources))
            network, curves = train_to_plateau(
                self.backbone, examples, held_out, self.plateau, self.seed, work / "progress"
            )
            save_checkpoint(path, self.backbone, network, curves=curves)
            shutil.rmtree(work)
        return load_checkpoint(path, self.backbone)[1], LossCurves(*read_header(path)["curves"])

    def export(self, folder: Path, out: Path) -> tuple[Path, Floats]:
        """Train in `folder`, and put a checkpoint into `out`. Returns its path and its training losses."""
        network, curves = self.network_in(folder)
        save_checkpoint(path := out / "static.safetensors", self.backbone, network, curves=curves)
        return path, np.array(curves.training)

    def path_in(self, folder: Path) -> Path:
        """Return where the finished network lies in `folder`."""
        return folder / "static.safetensors"

    def _examples(self, folder: Path, total: int, first_shard: int) -> tuple[Floats, Bools]:
        """`total` tables, shared evenly between the sources."""
        shards = [
            Shard(source, len(range(index, total, len(self.sources))), first_shard + index)
            for index, source in enumerate(self.sources[:total])
        ]
        [examples] = make_examples(folder, shards, encoder_of(self.backbone)).values()
        return examples.read([0], len(examples))


@dataclass(frozen=True)
class Static(Method):
    """A static model is trained once, on simulations that `shift` derives from the test `setting`."""

    setting: Synthetic
    shift: Shift
    instances: int
    held_out: int
    backbone: Backbone
    plateau: Plateau
    seed: int = 0
    max_rows: int = 1000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(1, "method", instances=self.instances, held_out=self.held_out)
        check_at_least(0, "method", seed=self.seed)
        check_at_least(10, "method", max_rows=self.max_rows)
        self.shift(self.setting)

    def training(self, d: int) -> StaticTraining:
        """Return the training that serves tables of `d` columns."""
        sources = self.shift(replace(self.setting, d=d))
        return StaticTraining(sources, self.instances, self.held_out, self.backbone, self.plateau, self.seed)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Read the table with the network, after training it if no other job has done so."""
        clock, training = Stopwatch(), self.training(table.d)
        with workspace("static", training) as folder, clock.stage("train"):
            network, curves = training.network_in(folder)
        probabilities = predict_table(self.backbone, network, table, self.max_rows, rng, clock)
        warnings, reached = row_warnings(table, self.max_rows), self.plateau.reached(curves.validation)
        if not reached:
            warnings += (
                f"Training ended at its limit of {self.plateau.max_epochs} epochs, before a plateau.",
            )
        return Discovery(
            *choose_graph(probabilities, knowledge),
            traces={"loss": np.array(curves.training), "validation_loss": np.array(curves.validation)},
            diagnostics={"epochs": len(curves.validation), "plateau": reached},
            seconds=clock.seconds,
            warnings=warnings,
        )
