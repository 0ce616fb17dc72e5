"""The posterior over DAGs, given a weight for each subset of each node's candidate parents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import InputError
from tactic.graphs.dag import reachability
from tactic.search.orders import sum_over_orders, sum_over_subsets, sweep_orders

IMPOSSIBLE = -1e9
"""The log weight of a parent set that lacks a required parent. It is finite, so that differences are too."""


@dataclass(frozen=True)
class OrderSearch:
    exact_up_to: int = 14
    chains: int = 8
    sweeps: int = 160

    def __post_init__(self) -> None:
        if self.exact_up_to > 20 or self.chains < 2 or self.sweeps < 8:
            raise InputError(f"the search needs exact_up_to <= 20, chains >= 2 and sweeps >= 8, got {self}")


class Posterior:
    """`weights[j]` holds a log weight for each bit mask of `candidates[j]`. All orders are equally likely."""

    def __init__(
        self,
        candidates: Sequence[list[int]],
        weights: Sequence[Floats],
        search: OrderSearch,
        rng: np.random.Generator,
    ) -> None:
        d, width = len(candidates), max(map(len, weights))
        self.candidates, self._nodes, self._masks = candidates, np.arange(d), np.arange(width)
        self._bit, self._weights = np.zeros((d, d), dtype=np.int64), np.full((d, width), 2 * IMPOSSIBLE)
        for node, (parents, row) in enumerate(zip(candidates, weights, strict=True)):
            self._bit[parents, node] = 1 << np.arange(len(parents))
            self._weights[node, : len(row)] = row
        self._reach = self._weights.copy()
        sum_over_subsets(self._reach)

        self.exact = d <= search.exact_up_to
        self.trace: Floats | None = None
        """(chains, sweeps): the log weight of each chain's order, where orders were sampled."""
        self.disagreement = 0.0
        """The standard error between chains of the edge probabilities, summed and per expected edge."""
        self._before = self._sum_orders() if self.exact else self._sample_orders(search, rng)
        self.parent_sets = self._parent_sets(self._before)
        """(d, masks): the probability of each parent set."""

    @property
    def edges(self) -> Floats:
        """(d, d): the probability of each edge."""
        return self._marginals(self.parent_sets)

    @property
    def precedence(self) -> Floats:
        """(d, d): the probability that i comes before j, where i is a candidate of j."""
        return self._marginals(self._before)

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        """(count, d, d) DAGs."""
        allowed = self._draw_orders(count, rng) if self.exact else rng.choice(self._visited, count)
        graphs = np.zeros((count, *self._bit.shape), dtype=bool)
        for graph, before in zip(graphs, allowed, strict=True):
            weights = np.where(self._masks[None] & ~before[:, None], -np.inf, self._weights)
            graph[:] = self._bit & (weights + rng.gumbel(size=weights.shape)).argmax(axis=1)[None]
        return graphs

    def _sum_orders(self) -> Floats:
        self._mask_of_set = np.zeros((len(self._bit), 1), dtype=np.int64)
        for bits in self._bit:
            self._mask_of_set = np.hstack([self._mask_of_set, self._mask_of_set | bits[:, None]])
        self._ends, before = np.zeros((2, self._mask_of_set.shape[1])), np.zeros_like(self._reach)
        sum_over_orders(self._reach, self._mask_of_set, self._ends, before)
        return before

    def _draw_orders(self, count: int, rng: np.random.Generator) -> Ints:
        """(count, d) masks of the candidates before each node. Orders are drawn from the last node back."""
        nodes, draws = self._nodes[None], np.arange(count)
        left, before = np.full((count, 1), self._ends.shape[1] - 1), np.zeros((count, nodes.size), dtype=int)
        for _ in self._nodes:
            rest = left & ~(1 << nodes)
            masks = self._mask_of_set[nodes, rest]
            weights = np.where(rest != left, self._ends[0, rest] + self._reach[nodes, masks], -np.inf)
            last = (weights + rng.gumbel(size=weights.shape)).argmax(axis=1)
            before[draws, last], left = masks[draws, last], rest[draws, last, None]
        return before

    def _sample_orders(self, search: OrderSearch, rng: np.random.Generator) -> Floats:
        d, warm_up = len(self._bit), search.sweeps * 5 // 8
        # Start as hot as a typical node gains from its parents, so that chains forget where they began.
        possible = np.where(self._weights > IMPOSSIBLE / 2, self._weights, np.inf)
        hottest = max(float(np.mean(self._reach[:, -1] - possible.min(axis=1))) / 4, 2.0)
        heats = hottest ** np.clip(1 - np.arange(search.sweeps) / (0.85 * warm_up), 0, 1)
        visited = np.zeros((search.chains, search.sweeps, d), dtype=np.int64)
        required = self._bit & np.isfinite(possible).argmax(axis=1)[None] > 0
        depth = reachability(required).sum(axis=0)
        for chain in visited:
            order = np.lexsort([rng.random(d), depth])
            place = np.argsort(order)
            masks = (self._bit * (place[:, None] < place[None])).sum(axis=0)
            sweep_orders(self._reach, self._bit, order, masks, heats, rng.random(chain.shape), chain)
        self.trace = self._reach[self._nodes[None, None], visited].sum(axis=2)
        self._visited = visited[:, warm_up:].reshape(-1, d)

        halves = [self._frequencies(half) for half in np.array_split(self._visited, 2)]
        first, second = (self._marginals(self._parent_sets(half)) for half in halves)
        self.disagreement = float(np.abs(first - second).sum() / max((first + second).sum(), 1))
        return (halves[0] + halves[1]) / 2

    def _frequencies(self, visited: Ints) -> Floats:
        cells = visited + self._nodes[None] * len(self._masks)
        return np.bincount(cells.ravel(), minlength=self._reach.size).reshape(self._reach.shape) / len(
            visited
        )

    def _parent_sets(self, before: Floats) -> Floats:
        possible = (before > 0) & (self._reach > IMPOSSIBLE / 2)
        share = np.where(possible, np.log(np.maximum(before, 1e-300)) - self._reach, 2 * IMPOSSIBLE)
        supersets = np.ascontiguousarray(share[:, ::-1])
        sum_over_subsets(supersets)
        return np.exp(np.maximum(self._weights + supersets[:, ::-1], -100))

    def _marginals(self, by_mask: Floats) -> Floats:
        slots = np.arange(max(len(self._masks).bit_length() - 1, 1))
        by_slot = by_mask @ (self._masks[:, None] >> slots[None] & 1)
        slot_of = np.log2(np.maximum(self._bit, 1)).astype(int)
        return np.clip(np.where(self._bit > 0, by_slot[self._nodes[None], slot_of], 0), 0, 1)
