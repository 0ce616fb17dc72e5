"""AVICI as its authors trained it, with no training at test time."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import refuse_knowledge
from tactic.methods.discovery import Discovery
from tactic.methods.tactic_network import edge_probabilities, row_warnings
from tactic.networks.avici.importing import HUB_MODEL, files_to_identify, import_avici
from tactic.networks.avici.network import Avici
from tactic.progress import Stopwatch
from tactic.tables.table import Table


@dataclass(frozen=True)
class PretrainedAvici:
    """As in AVICI itself, the graph is every edge above 0.5, and may have cycles."""

    checkpoint: str = HUB_MODEL
    """`scm-v0`, from Hugging Face, or a folder with `kwargs.json` and a `.pkl` file."""
    max_rows: int = 2000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(10, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        refuse_knowledge("Pretrained AVICI", knowledge)
        clock = Stopwatch()
        backbone, network = import_avici(self.checkpoint, like=Avici())
        scores = edge_probabilities(backbone, network, table, self.max_rows, rng, clock)
        np.fill_diagonal(scores, 0.0)
        return Discovery(
            scores, scores > 0.5, seconds=clock.seconds, warnings=row_warnings(table, self.max_rows)
        )

    def input_files(self) -> list[Path]:
        return files_to_identify(self.checkpoint)
