"""Stochastic graph refinement (section 4.2, stage 2)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.progress import track
from tactic.search.moves import ParentSets, Proposer, matrix, parent_sets
from tactic.search.score import JointScore, NodeAlignment


@dataclass(frozen=True, eq=False)
class Refined:
    graphs: Bools
    """(K, d, d): the training graphs."""
    best: Bools
    """(d, d): the highest-scoring graph that any chain met, the seed included."""
    scores: Floats
    """(chains, steps): the score after each step."""
    edges: Floats
    """(chains, steps): the number of edges after each step."""
    diagnostics: dict[str, float]
    """`ad`, `sparsity` and `score` are means over the K graphs, as in the paper's Table 8."""


class Refiner(Protocol):
    def __call__(
        self, seed: Bools, alignment: NodeAlignment, knowledge: Knowledge, rng: np.random.Generator
    ) -> Refined: ...


class _Chain(NamedTuple):
    states: list[ParentSets]
    scores: list[float]
    edges: list[int]
    accepted: int


@dataclass(frozen=True)
class Refinement:
    steps: int = 2000
    graphs: int = 200
    chains: int | Literal["auto"] = 1
    """`auto` is one chain for every ten graphs."""
    sparsity: float = 1.0
    acceptance: Literal["metropolis", "ratio"] = "metropolis"
    temperature: float = 1.0
    selection: Literal["last", "thinned", "best"] = "last"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(1, "refine", steps=self.steps, graphs=self.graphs, chains=self.chain_count)
        if self.chain_count > self.graphs:
            raise InputError(f"refine.chains ({self.chains}) must not exceed refine.graphs ({self.graphs})")
        if not 0 <= self.sparsity < math.inf:
            raise InputError(f"refine.sparsity must be 0 or a positive number, not {self.sparsity}")
        if not 0 < self.temperature < math.inf:
            raise InputError(f"refine.temperature must be a positive number, not {self.temperature}")

    @property
    def chain_count(self) -> int:
        return math.ceil(self.graphs / 10) if self.chains == "auto" else self.chains

    def __call__(
        self, seed: Bools, alignment: NodeAlignment, knowledge: Knowledge, rng: np.random.Generator
    ) -> Refined:
        """Walk from the DAG `seed`, which must obey `knowledge`. The chains share their node scores."""
        score = JointScore(alignment, len(seed), self.sparsity)
        chains = [self._walk(seed, score, knowledge, stream) for stream in rng.spawn(self.chain_count)]
        met = {parent_sets(seed): score(seed)}
        for chain in chains:
            met.update(zip(chain.states, chain.scores, strict=True))
        ranked = sorted(met, key=met.__getitem__, reverse=True)
        chosen = self._select(chains, ranked)
        matrices = {state: matrix(state) for state in set(chosen)}
        graphs = np.stack([matrices[state] for state in chosen])
        mean_score, mean_edges = np.mean([met[state] for state in chosen]), graphs.sum() / len(graphs)
        return Refined(
            graphs,
            best=matrix(ranked[0]),
            scores=np.array([chain.scores for chain in chains]),
            edges=np.array([chain.edges for chain in chains], dtype=float),
            diagnostics={
                "ad": float(mean_score + self.sparsity * mean_edges),
                "sparsity": float(mean_edges),
                "score": float(mean_score),
                "acceptance_rate": sum(chain.accepted for chain in chains) / (len(chains) * self.steps),
                "distinct_graphs": float(len(matrices)),
            },
        )

    def _walk(self, seed: Bools, score: JointScore, knowledge: Knowledge, rng: np.random.Generator) -> _Chain:
        propose, state = Proposer(knowledge, rng), parent_sets(seed)
        shares = [score.share(node, parents) for node, parents in enumerate(state)]
        total, edge_total, accepted = sum(shares), int(seed.sum()), 0
        states, scores, edges = [], [], []
        for uniform in track(rng.random(self.steps).tolist(), "Refining"):
            move, new_shares = propose(state), shares.copy()
            for node, parents in move:
                new_shares[node] = score.share(node, parents)
            if move and uniform < self._chance(total, new_total := sum(new_shares)):
                changed = list(state)
                for node, parents in move:
                    changed[node] = parents
                state, shares, total = tuple(changed), new_shares, new_total
                edge_total, accepted = sum(map(len, state)), accepted + 1
            states.append(state)
            scores.append(total)
            edges.append(edge_total)
        return _Chain(states, scores, edges, accepted)

    def _chance(self, old: float, new: float) -> float:
        if self.acceptance == "ratio":
            return new / old if old else 1.0
        return math.exp(min(0.0, (new - old) / self.temperature))

    def _select(self, chains: Sequence[_Chain], ranked: Sequence[ParentSets]) -> list[ParentSets]:
        """K states. Where fewer are on offer, they repeat."""
        if self.selection == "best":
            return [ranked[k % len(ranked)] for k in range(self.graphs)]
        chosen = []
        for index, chain in enumerate(chains):
            count = len(range(index, self.graphs, len(chains)))
            stride = 1 if self.selection == "last" else max(1, self.steps // 2 // count)
            chosen += [chain.states[-1 - k * stride % self.steps] for k in reversed(range(count))]
        return chosen
