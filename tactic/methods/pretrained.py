"""Checkpoints with no training at test time: TACTIC's warm start, and AVICI as its authors trained it."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.errors import InputError, UnavailableError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import refuse_knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.tactic_network import (
    choose_graph,
    init_files,
    predict_table,
    row_warnings,
    starting_network,
)
from tactic.networks.avici.importing import HUB_MODEL, files_to_identify, import_avici
from tactic.networks.avici.network import Avici
from tactic.networks.backbone import Backbone
from tactic.networks.checkpoint import shipped_checkpoint
from tactic.progress import Stopwatch
from tactic.tables.table import Table


@dataclass(frozen=True)
class Pretrained(Method):
    """This method applies one of our checkpoints to the table as it is."""

    backbone: Backbone
    init: str = "shipped"
    max_rows: int = 1000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.init == "scratch":
            raise InputError("method=pretrained needs a checkpoint, and init=scratch names none")
        check_at_least(10, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Read the table with the checkpoint, and choose a graph that obeys `knowledge`."""
        clock = Stopwatch()
        backbone, network, warnings = starting_network(self.backbone, self._checkpoint(), rng)
        probabilities = predict_table(backbone, network, table, self.max_rows, rng, clock)
        warnings += row_warnings(table, self.max_rows)
        return Discovery(*choose_graph(probabilities, knowledge), seconds=clock.seconds, warnings=warnings)

    def input_files(self) -> list[Path]:
        """Return the files of the checkpoint."""
        return [Path(self._checkpoint())] if self.init == "shipped" else init_files(self.backbone, self.init)

    def _checkpoint(self) -> str:
        """Random weights would say nothing, so a shipped checkpoint of another size is better than none."""
        if self.init != "shipped":
            return self.init
        if path := shipped_checkpoint(self.backbone, any_size=True):
            return str(path)
        raise UnavailableError("no checkpoint is shipped for this backbone: name one with init=FILE")


@dataclass(frozen=True)
class PretrainedAvici(Method):
    """This is AVICI with its authors' weights. Its graph is every edge above 0.5, and may have cycles."""

    checkpoint: str = HUB_MODEL
    """`scm-v0`, from Hugging Face, or a folder with `kwargs.json` and a `.pkl` file."""
    max_rows: int = 2000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(10, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Read the table with the authors' network, which cannot obey any knowledge."""
        refuse_knowledge("Pretrained AVICI", knowledge)
        clock = Stopwatch()
        backbone, network = import_avici(self.checkpoint, like=Avici())
        scores = predict_table(backbone, network, table, self.max_rows, rng, clock)
        np.fill_diagonal(scores, 0.0)
        return Discovery(
            scores, scores > 0.5, seconds=clock.seconds, warnings=row_warnings(table, self.max_rows)
        )

    def input_files(self) -> list[Path]:
        """Return the files of the checkpoint."""
        return files_to_identify(self.checkpoint)
