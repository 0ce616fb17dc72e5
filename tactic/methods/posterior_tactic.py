"""Test-time training of a static network, on graphs from the search of TACTIC+ in place of the paper's."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy.special import expit

from tactic.errors import InputError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.plus.adaptation import Adaptation
from tactic.methods.plus.search import Search
from tactic.methods.tactic_network import choose_graph, init_files, starting_network
from tactic.networks.backbone import Backbone
from tactic.progress import Stopwatch
from tactic.tables.prepared import Prepared
from tactic.tables.table import Table
from tactic.training.loop import predict

DOUBT = 0.03
"""The least chance of an edge. Under shift a network is sure and wrong, and would name too few candidates."""


@dataclass(frozen=True)
class PosteriorTactic(Method):
    """The static network names the candidate parents, so no network of TACTIC+ has a say."""

    search: Search
    adaptation: Adaptation
    backbone: Backbone
    init: str = "shipped"
    max_rows: int = 1000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(10, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Search among the static network's candidates, and fine-tune the network on the graphs found."""
        clock, values = Stopwatch(), table.values
        with clock.stage("compile"):
            backbone, network, warnings = starting_network(self.backbone, self.init, rng)
        if table.n > self.max_rows:
            values = rng.choice(values, self.max_rows, replace=False)
            warnings += (f"The method read a random {self.max_rows} of the {table.n} rows.",)
        static = expit(predict(backbone, network, values, clock))
        if static.ndim != 2:
            raise InputError(
                "method=posterior_tactic needs directed edges, which this backbone does not give"
            )
        with clock.stage("refine"):
            prior = knowledge.impose(DOUBT + (1 - DOUBT) * static)
            searched = self.search(Prepared.plain(values), prior, knowledge, rng)
        adapted = self.adaptation(backbone, network, searched, None, rng, clock)
        return Discovery(
            *choose_graph(expit(adapted.logits), knowledge),
            stages={"static": knowledge.impose(static), "frequency": adapted.graphs.mean(axis=0)},
            traces={"loss": adapted.losses},
            seconds=clock.seconds,
            warnings=warnings,
            searched=adapted.graphs,
        )

    def input_files(self) -> list[Path]:
        """Return the checkpoint that the network starts from."""
        return init_files(self.backbone, self.init)
