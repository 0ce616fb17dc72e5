"""The paper's Table 9: TACTIC's training on supergraphs of the truth, which fit as well but are denser."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools
from tactic.errors import InputError
from tactic.fitting.fitter import Fitter
from tactic.fitting.sampling import Generator
from tactic.graphs.dag import reachability
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import discovery_of
from tactic.methods.discovery import Discovery, Method
from tactic.methods.tactic import Tactic
from tactic.methods.tactic_network import init_files
from tactic.networks.backbone import Backbone
from tactic.search.refinement import Refined
from tactic.search.score import Alignment, JointScore, NodeAlignment
from tactic.tables.table import Table
from tactic.training.settings import Training


@dataclass(frozen=True)
class Supergraphs:
    """This refiner does not search, but adds random edges to the seed graph (appendix E.2)."""

    graphs: int
    extra_edges: int
    fixed: bool = False
    """Whether all graphs are the same. Otherwise the edges that they share give the seed away."""

    def __call__(
        self, seed: Bools, alignment: NodeAlignment, knowledge: Knowledge, rng: np.random.Generator
    ) -> Refined:
        """Return supergraphs of `seed`. Their score is the AD alone."""
        drawn = [self._grown(seed, knowledge.allowed, rng) for _ in range(1 if self.fixed else self.graphs)]
        graphs = np.stack(drawn * self.graphs if self.fixed else drawn)
        ad = np.array(list(map(JointScore(alignment, len(seed), sparsity=0.0), graphs)))
        diagnostics = {"ad": float(ad.mean()), "sparsity": float(graphs.sum() / len(graphs))}
        return Refined(graphs, ad, graphs[ad.argmax()], np.zeros((1, 0)), np.zeros((1, 0)), diagnostics)

    def _grown(self, seed: Bools, allowed: Bools, rng: np.random.Generator) -> Bools:
        """Each edge is drawn evenly from those that keep the graph acyclic, while there are any."""
        graph = seed.copy()
        for _ in range(self.extra_edges):
            free = np.flatnonzero(allowed & ~graph & ~reachability(graph).T)
            if len(free):
                graph.flat[rng.choice(free)] = True
        return graph


@dataclass(frozen=True)
class _GivenGraph(Method):
    graph: Bools

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        return discovery_of(self.graph)


@dataclass(frozen=True)
class SupergraphStudy(Method):
    """This study is told the true graph, and trains TACTIC's network on that graph with extra edges."""

    extra_edges: int
    graphs: int
    fitter: Fitter
    ad: Alignment
    generate: Generator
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
        """Refuse to run, since only `with_truth` gives a method that can."""
        raise InputError("method=supergraph starts from the true graph, so only `tactic run` can use it")

    def with_truth(self, truth: Bools) -> Tactic:
        """Return TACTIC with `truth` as its seed, and with supergraphs in place of its search."""
        seed, grow = _GivenGraph(truth), Supergraphs(self.graphs, self.extra_edges, self.fixed)
        return Tactic(seed, self.fitter, self.ad, grow, self.generate, self.backbone, self.train, self.init)

    def input_files(self) -> list[Path]:
        """Return the checkpoint that the network starts from."""
        return init_files(self.backbone, self.init)
