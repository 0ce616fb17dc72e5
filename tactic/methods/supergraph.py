"""The paper's Table 9: TACTIC's training on supergraphs of the truth, which fit as well but are denser."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools
from tactic.errors import InputError
from tactic.fitting.fitter import Fitter
from tactic.fitting.sampling import Generation
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import discovery_of
from tactic.methods.discovery import Discovery
from tactic.methods.tactic import Tactic
from tactic.methods.tactic_network import init_files
from tactic.networks.backbone import Backbone
from tactic.search.score import Alignment
from tactic.search.supergraphs import Supergraphs
from tactic.tables.table import Table
from tactic.training.settings import Training


@dataclass(frozen=True)
class SupergraphStudy:
    extra_edges: int
    graphs: int
    fitter: Fitter
    ad: Alignment
    generate: Generation
    backbone: Backbone
    train: Training
    init: str = "shipped"
    fixed: bool = False
    """Whether one supergraph serves all the data sets."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.extra_edges < 0 or self.graphs < 1:
            raise InputError("the supergraph study needs method.extra_edges >= 0 and method.graphs >= 1")

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        raise InputError("method=supergraph starts from the true graph, so only `tactic run` can use it")

    def with_truth(self, truth: Bools) -> Tactic:
        def seed(table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
            return discovery_of(truth)

        grow = Supergraphs(self.graphs, self.extra_edges, self.fixed)
        return Tactic(seed, self.fitter, self.ad, grow, self.generate, self.backbone, self.train, self.init)

    def input_files(self) -> list[Path]:
        return init_files(self.backbone, self.init)
