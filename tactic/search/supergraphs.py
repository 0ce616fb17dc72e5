"""In place of a search: the seed graph with random extra edges (appendix E.2)."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.dag import reachability
from tactic.graphs.knowledge import Knowledge
from tactic.search.refinement import Refined
from tactic.search.score import JointScore, NodeAlignment


@dataclass(frozen=True)
class Supergraphs:
    graphs: int
    extra_edges: int
    fixed: bool = False
    """Whether all graphs are the same. Otherwise the edges that they share give the seed away."""

    def __call__(
        self, seed: Bools, alignment: NodeAlignment, knowledge: Knowledge, rng: np.random.Generator
    ) -> Refined:
        drawn = [self._grown(seed, knowledge.allowed, rng) for _ in range(1 if self.fixed else self.graphs)]
        graphs = np.stack(drawn * self.graphs if self.fixed else drawn)
        ad = np.array(list(map(JointScore(alignment, len(seed), sparsity=0.0), graphs)))
        diagnostics = {"ad": float(ad.mean()), "sparsity": float(graphs.sum() / len(graphs))}
        return Refined(graphs, graphs[ad.argmax()], np.zeros((1, 0)), np.zeros((1, 0)), diagnostics)

    def _grown(self, seed: Bools, allowed: Bools, rng: np.random.Generator) -> Bools:
        """Each edge is drawn evenly from those that keep the graph acyclic, while there are any."""
        graph = seed.copy()
        for _ in range(self.extra_edges):
            free = np.flatnonzero(allowed & ~graph & ~reachability(graph).T)
            if len(free):
                graph.flat[rng.choice(free)] = True
        return graph
