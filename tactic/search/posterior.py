"""Posteriors over DAGs, given weights for each subset of each node's candidate parents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.graphs.dag import greedy_dag, reachability
from tactic.search.orders import ExactOrders, sample_orders, sum_over_subsets

IMPOSSIBLE = -1e9
"""The log weight of a parent set that lacks a required parent. It is finite, so that differences are too."""


@dataclass(frozen=True)
class OrderSearch:
    exact_up_to: int = 12
    chains: int = 4
    sweeps: int = 24

    def __post_init__(self) -> None:
        if self.exact_up_to > 20 or self.chains < 2 or self.sweeps < 8:
            raise InputError(f"the search needs exact_up_to <= 20, chains >= 2 and sweeps >= 8, got {self}")


class Posteriors:
    """One for each of several views. All orders are equally likely beforehand.

    `weights[j]` is (views, masks): log weights of the bit masks of `candidates[j]`. Chains start from orders
    that agree with the likelier edges of the (d, d) probabilities `guess`, or else from random ones.
    """

    def __init__(
        self,
        candidates: Sequence[list[int]],
        weights: Sequence[Floats],
        search: OrderSearch,
        rng: np.random.Generator,
        guess: Floats | None = None,
    ) -> None:
        views, d, width = len(weights[0]), len(candidates), max(row.shape[1] for row in weights)
        self.candidates, self._nodes, self._masks = candidates, np.arange(d), np.arange(width)
        self._bit = np.zeros((d, d), dtype=np.int64)
        self._weights = np.full((views, d, width), 2 * IMPOSSIBLE)
        for node, (parents, row) in enumerate(zip(candidates, weights, strict=True)):
            self._bit[parents, node] = 1 << np.arange(len(parents))
            self._weights[:, node, : row.shape[1]] = row
        self._reach = sum_over_subsets(self._weights)

        self._orders = ExactOrders(self._reach, self._bit) if d <= search.exact_up_to else None
        self.traces: Floats | None = None
        """(views, chains, sweeps): the log weight of each chain's order, where orders were sampled."""
        self.disagreement = np.zeros(views)
        """The standard error between chains of the edge probabilities, summed and per expected edge."""
        if self._orders:
            self._before = self._orders.before
            self.parent_sets = self._parent_sets(self._before)
            """(views, d, masks): the probability of each parent set."""
        else:
            self._run_chains(search, np.zeros((d, d)) if guess is None else guess, rng)

    @property
    def exact(self) -> bool:
        return self._orders is not None

    @property
    def edges(self) -> Floats:
        """(views, d, d): the probability of each edge."""
        return self._marginals(self.parent_sets)

    @property
    def precedence(self) -> Floats:
        """(views, d, d): the probability that i comes before j, where i is a candidate of j."""
        return self._marginals(self._before)

    def sample(self, view: int, count: int, rng: np.random.Generator) -> Bools:
        """(count, d, d) DAGs."""
        allowed = (
            self._orders.draw(view, count, rng) if self._orders else rng.choice(self._visited[view], count)
        )
        graphs = np.zeros((count, *self._bit.shape), dtype=bool)
        for graph, before in zip(graphs, allowed, strict=True):
            weights = np.where(self._masks[None] & ~before[:, None], -np.inf, self._weights[view])
            graph[:] = self._bit & (weights + rng.gumbel(size=weights.shape)).argmax(axis=1)[None]
        return graphs

    def _run_chains(self, search: OrderSearch, guess: Floats, rng: np.random.Generator) -> None:
        (views, d, _), warm_up = self._reach.shape, search.sweeps // 2
        required = self._bit & (self._weights[0] > IMPOSSIBLE / 2).argmax(axis=1)[None] > 0
        drawn = rng.random((search.chains, d, d)) < guess[None]
        depths = np.stack([reachability(greedy_dag(guess, edges, required)).sum(axis=0) for edges in drawn])
        ranks = (depths[None] + rng.random((views, search.chains, d))).argsort(axis=-1).argsort(axis=-1)
        # The longer the chains, the hotter they can afford to start.
        heats = (search.sweeps / 4) ** np.clip(1 - np.arange(search.sweeps) / (0.85 * warm_up), 0, 1)
        visited = sample_orders(self._reach, self._bit, ranks, heats, rng)
        cells = visited + np.arange(views * d).reshape(views, 1, 1, d) * len(self._masks)
        self.traces = self._reach.take(cells).sum(axis=-1)
        self._visited = visited[:, :, warm_up:].reshape(views, -1, d)

        halves = [
            np.bincount(half.ravel(), minlength=self._reach.size).reshape(self._reach.shape) / half.shape[1]
            for half in np.array_split(cells[:, :, warm_up:].reshape(views, -1, d), 2, axis=1)
        ]
        parent_sets = [self._parent_sets(half) for half in halves]
        first, second = map(self._marginals, parent_sets)
        totals = np.maximum((first + second).sum(axis=(1, 2)), 1)
        self.disagreement = np.abs(first - second).sum(axis=(1, 2)) / totals
        self._before, self.parent_sets = np.mean(halves, axis=0), np.mean(parent_sets, axis=0)

    def _parent_sets(self, before: Floats) -> Floats:
        possible = (before > 0) & (self._reach > IMPOSSIBLE / 2)
        share = np.where(possible, np.log(np.maximum(before, 1e-300)) - self._reach, 2 * IMPOSSIBLE)
        return np.exp(np.maximum(self._weights + sum_over_subsets(share[..., ::-1])[..., ::-1], -100))

    def _marginals(self, by_mask: Floats) -> Floats:
        slots = np.arange(max(len(self._masks).bit_length() - 1, 1))
        by_slot = by_mask @ (self._masks[:, None] >> slots[None] & 1)
        slot_of = np.log2(np.maximum(self._bit, 1)).astype(int)
        return np.clip(by_slot[:, self._nodes[None], slot_of] * (self._bit > 0)[None], 0, 1)
