"""DAGs drawn at random from edge probabilities, each obeying the user's knowledge."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.dag import greedy_dag, link_probabilities, reachability
from tactic.graphs.knowledge import Knowledge


@dataclass(frozen=True, eq=False)
class DrawnDags:
    """Several DAGs over the same columns, each with the order that it implies."""

    graphs: Bools
    """(draws, d, d)."""
    before: Bools
    """(draws, d, d): whether the row comes before the column, by a directed path or by knowledge."""


def earlier_tier(knowledge: Knowledge) -> Bools:
    """Return (d, d): whether the row's tier is earlier than the column's."""
    if knowledge.tiers is None:
        return np.zeros_like(knowledge.required)
    return knowledge.tiers[:, None] < knowledge.tiers[None, :]


def known_order(knowledge: Knowledge) -> Bools:
    """Return (d, d): whether knowledge puts the row before the column.

    It does so by tiers, by required edges, or by allowing a path in only one direction.
    """
    possible, earlier = reachability(knowledge.allowed), earlier_tier(knowledge)
    return reachability(greedy_dag(1.0 * earlier, earlier | (possible & ~possible.T), knowledge.required))


def draw_dags(
    probabilities: Floats, knowledge: Knowledge, order: Bools, draws: int, rng: np.random.Generator
) -> DrawnDags:
    """Draw each pair's link and direction from (d, d) `probabilities`, the surest pairs first.

    An edge is turned round if it is forbidden, would close a cycle or goes against `order`, which is a DAG
    that holds the required edges. It is left out if the other direction is not possible either.
    """
    d, allowed = len(probabilities), knowledge.allowed
    graphs = np.repeat(knowledge.required[None], draws, axis=0)
    reach = _Reach(reachability(order), draws)
    link = link_probabilities(probabilities)
    pairs = np.triu((link > 0) & (allowed | allowed.T) & ~(knowledge.required | knowledge.required.T), 1)
    sureness = np.maximum(probabilities, probabilities.T)[pairs]
    for a, b in np.argwhere(pairs)[np.argsort(-sureness, kind="stable")].tolist():
        linked = np.flatnonzero(rng.random(draws) < link[a, b])
        if not len(linked):
            continue
        can_forward = allowed[a, b] & ~reach.leads(linked, b, a)
        can_reverse = allowed[b, a] & ~reach.leads(linked, a, b)
        share = probabilities[a, b] / (probabilities[a, b] + probabilities[b, a])
        forward = can_forward & (~can_reverse | (rng.random(len(linked)) < share))
        for chosen, source, target in ((linked[forward], a, b), (linked[can_reverse & ~forward], b, a)):
            graphs[chosen, source, target] = True
            reach.add_edge(chosen, source, target)
    return DrawnDags(graphs, reach.unpacked() & ~np.eye(d, dtype=bool))


class _Reach:
    """The nodes that each node leads to in each draw, itself included, at one bit a node."""

    def __init__(self, start: Bools, draws: int) -> None:
        rows = np.packbits(start | np.eye(len(start), dtype=bool), axis=1, bitorder="little")
        self._bits = np.repeat(rows[None], draws, axis=0)

    def leads(self, draws: np.ndarray, source: int | slice, target: int) -> Bools:
        return self._bits[draws, source, target // 8] & (1 << target % 8) > 0

    def add_edge(self, draws: np.ndarray, source: int, target: int) -> None:
        draws = draws[~self.leads(draws, source, target)]
        if len(draws):
            upstream = self.leads(draws, slice(None), source)
            self._bits[draws] |= upstream[:, :, None] * self._bits[draws, target][:, None, :]

    def unpacked(self) -> Bools:
        return np.unpackbits(self._bits, axis=2, count=self._bits.shape[1], bitorder="little").astype(bool)
