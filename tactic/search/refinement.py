"""Stochastic graph refinement (section 4.2, stage 2)."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.progress import track
from tactic.search.acceptance import ACCEPTANCE_RULES, Acceptance
from tactic.search.checks import checked_acceptance, checked_proposal, checked_selection
from tactic.search.moves import PROPOSALS, ParentSets, Proposal, Propose, matrix, moved, parent_sets
from tactic.search.named_parts import named_part
from tactic.search.score import JointScore, NodeAlignment
from tactic.search.selection import SELECTIONS, Selection


@dataclass(frozen=True, eq=False)
class Refined:
    """This is what a search found, and how it went."""

    graphs: Bools
    """(K, d, d): the training graphs."""
    graph_scores: Floats
    """(K,): the score of each training graph."""
    best: Bools
    """(d, d): the highest-scoring graph that any chain met, the seed included."""
    scores: Floats
    """(chains, steps): the score after each step."""
    edges: Floats
    """(chains, steps): the number of edges after each step."""
    diagnostics: dict[str, float]
    """`ad`, `sparsity` and `score` are means over the K graphs, as in the paper's Table 8."""


class Refiner(Protocol):
    """A refiner is the whole of stage 2: it turns the seed graph into the training graphs."""

    def __call__(
        self, seed: Bools, alignment: NodeAlignment, knowledge: Knowledge, rng: np.random.Generator
    ) -> Refined:
        """Return the training graphs, which obey `knowledge` as the DAG `seed` does."""


class _Chain(NamedTuple):
    states: list[ParentSets]
    scores: list[float]
    edges: list[int]
    accepted: int


@dataclass(frozen=True)
class Refinement:
    """The paper's search walks from the seed graph by proposing a change and accepting or rejecting it."""

    steps: int = 2000
    graphs: int = 200
    chains: int | Literal["auto"] = 1
    """`auto` is one chain for every ten graphs."""
    sparsity: float = 1.0
    acceptance: str | Acceptance = "metropolis"
    temperature: float = 1.0
    selection: str | Selection = "last"
    proposal: str | Proposal = "single_edge"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(1, "refine", steps=self.steps, graphs=self.graphs, chains=self.chain_count)
        if self.chain_count > self.graphs:
            raise InputError(f"refine.chains ({self.chains}) must not exceed refine.graphs ({self.graphs})")
        if not 0 <= self.sparsity < math.inf:
            raise InputError(f"refine.sparsity must be 0 or a positive number, not {self.sparsity}")
        if not 0 < self.temperature < math.inf:
            raise InputError(f"refine.temperature must be a positive number, not {self.temperature}")
        self._parts()

    @property
    def chain_count(self) -> int:
        """Return the number of chains, with `auto` resolved."""
        return math.ceil(self.graphs / 10) if self.chains == "auto" else self.chains

    def __call__(
        self, seed: Bools, alignment: NodeAlignment, knowledge: Knowledge, rng: np.random.Generator
    ) -> Refined:
        """Walk from the DAG `seed`, which must obey `knowledge`. The chains share their node scores."""
        proposal, acceptance, selection = self._parts()
        score, accept = JointScore(alignment, len(seed), self.sparsity), checked_acceptance(acceptance)
        chains = [
            self._walk(seed, score, checked_proposal(proposal, knowledge, stream), accept, stream)
            for stream in rng.spawn(self.chain_count)
        ]
        met = {parent_sets(seed): score(seed)}
        for chain in chains:
            met.update(zip(chain.states, chain.scores, strict=True))
        chosen = checked_selection(selection, [chain.states for chain in chains], met, self.graphs)
        matrices = {state: matrix(state) for state in set(chosen)}
        graphs = np.stack([matrices[state] for state in chosen])
        graph_scores = np.array([met[state] for state in chosen])
        mean_score, mean_edges = graph_scores.mean(), graphs.sum() / len(graphs)
        return Refined(
            graphs,
            graph_scores,
            best=matrix(max(met, key=met.__getitem__)),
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

    def _parts(self) -> tuple[Proposal, Acceptance, Selection]:
        return (
            named_part("refine.proposal", self.proposal, PROPOSALS),
            named_part("refine.acceptance", self.acceptance, ACCEPTANCE_RULES),
            named_part("refine.selection", self.selection, SELECTIONS),
        )

    def _walk(
        self, seed: Bools, score: JointScore, propose: Propose, accept: Acceptance, rng: np.random.Generator
    ) -> _Chain:
        state = parent_sets(seed)
        shares = [score.share(node, parents) for node, parents in enumerate(state)]
        total, edge_total, accepted = sum(shares), int(seed.sum()), 0
        states, scores, edges = [], [], []
        for step, uniform in enumerate(track(rng.random(self.steps).tolist(), "Refining")):
            move, new_shares = propose(state), shares.copy()
            for node, parents in move:
                new_shares[node] = score.share(node, parents)
            new_total = sum(new_shares)
            if move and uniform < accept(total, new_total, self.temperature, step / self.steps):
                state, shares, total = moved(state, move), new_shares, new_total
                edge_total, accepted = sum(map(len, state)), accepted + 1
            states.append(state)
            scores.append(total)
            edges.append(edge_total)
        return _Chain(states, scores, edges, accepted)
