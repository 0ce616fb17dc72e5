"""A checkpoint with no training at test time: what TACTIC's network knows before it starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.errors import InputError, UnavailableError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.methods.tactic_network import (
    choose_graph,
    edge_probabilities,
    init_files,
    row_warnings,
    starting_network,
)
from tactic.networks.backbone import Backbone
from tactic.networks.checkpoint import shipped_checkpoint
from tactic.progress import Stopwatch
from tactic.tables.table import Table


@dataclass(frozen=True)
class Pretrained:
    backbone: Backbone
    init: str = "shipped"
    max_rows: int = 1000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.init == "scratch":
            raise InputError("method=pretrained needs a checkpoint, and init=scratch names none")
        check_at_least(10, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        clock = Stopwatch()
        backbone, network, warnings = starting_network(self.backbone, self._checkpoint(), rng)
        probabilities = edge_probabilities(backbone, network, table, self.max_rows, rng, clock)
        warnings += row_warnings(table, self.max_rows)
        return Discovery(*choose_graph(probabilities, knowledge), seconds=clock.seconds, warnings=warnings)

    def input_files(self) -> list[Path]:
        return [Path(self._checkpoint())] if self.init == "shipped" else init_files(self.backbone, self.init)

    def _checkpoint(self) -> str:
        """Random weights would say nothing, so a shipped checkpoint of another size is better than none."""
        if self.init != "shipped":
            return self.init
        if path := shipped_checkpoint(self.backbone, any_size=True):
            return str(path)
        raise UnavailableError("no checkpoint is shipped for this backbone: name one with init=FILE")
