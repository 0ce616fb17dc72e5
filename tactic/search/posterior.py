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
MOST_EXACT = 20
COOLING_SHARE = 0.85
"""The chains reach the temperature 1 after this share of their warm-up."""


@dataclass(frozen=True)
class OrderSearch:
    """These settings say how the sum over causal orders is taken."""

    exact_up_to: int = 12
    """The most nodes for which the sum is exact. Beyond, `chains` chains make `sweeps` sweeps each."""
    chains: int = 4
    sweeps: int = 24

    def __post_init__(self) -> None:
        if self.exact_up_to > MOST_EXACT or self.chains < 2 or self.sweeps < 8:
            raise InputError(
                f"the search needs exact_up_to <= {MOST_EXACT}, chains >= 2 and sweeps >= 8, got {self}"
            )


class Posteriors:
    """This holds one posterior over DAGs for each view. All causal orders are equally likely beforehand.

    `weights[j]` is (views, masks), and holds the log weight of each subset of `candidates[j]`. Chains start
    from orders that agree with the likelier edges of the (d, d) probabilities `guess`, or else from random
    ones.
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
        self._weight_within = sum_over_subsets(self._weights)

        self._orders = ExactOrders(self._weight_within, self._bit) if d <= search.exact_up_to else None
        self.traces: Floats | None = None
        """(views, chains, sweeps): the log weight of each chain's order, where orders were sampled."""
        self.disagreement = np.zeros(views)
        """How far the edge probabilities of two halves of the chains differ, over their total."""
        if self._orders:
            self._before = self._orders.before
            self.parent_sets = self._parent_sets(self._before)
            """(views, d, masks): the probability of each parent set."""
        else:
            self._run_chains(search, np.zeros((d, d)) if guess is None else guess, rng)

    @property
    def exact(self) -> bool:
        """Return whether all orders were summed, and none sampled."""
        return self._orders is not None

    @property
    def edges(self) -> Floats:
        """Return the (views, d, d) probability of each edge."""
        return self._marginals(self.parent_sets)

    @property
    def precedence(self) -> Floats:
        """Return the (views, d, d) probability that i comes before j, where i is a candidate of j."""
        return self._marginals(self._before)

    def sample(self, view: int, count: int, rng: np.random.Generator) -> Bools:
        """Draw (count, d, d) DAGs from the posterior of one view."""
        allowed = (
            self._orders.draw(view, count, rng) if self._orders else rng.choice(self._visited[view], count)
        )
        graphs = np.zeros((count, *self._bit.shape), dtype=bool)
        for graph, before in zip(graphs, allowed, strict=True):
            weights = np.where(self._masks[None] & ~before[:, None], -np.inf, self._weights[view])
            graph[:] = self._bit & (weights + rng.gumbel(size=weights.shape)).argmax(axis=1)[None]
        return graphs

    def _run_chains(self, search: OrderSearch, guess: Floats, rng: np.random.Generator) -> None:
        (views, d, _), warm_up = self._weight_within.shape, search.sweeps // 2
        # A node's first possible parent set holds just its required parents.
        smallest_mask = (self._weights[0] > IMPOSSIBLE / 2).argmax(axis=1)
        required = (self._bit & smallest_mask[None]) > 0
        drawn = rng.random((search.chains, d, d)) < guess[None]
        depths = np.stack([reachability(greedy_dag(guess, edges, required)).sum(axis=0) for edges in drawn])
        ranks = (depths[None] + rng.random((views, search.chains, d))).argsort(axis=-1).argsort(axis=-1)
        # The longer the chains, the hotter they can afford to start.
        temperatures = (search.sweeps / 4) ** np.clip(
            1 - np.arange(search.sweeps) / (COOLING_SHARE * warm_up), 0, 1
        )
        visited = sample_orders(self._weight_within, self._bit, ranks, temperatures, rng)
        cells = visited + np.arange(views * d).reshape(views, 1, 1, d) * len(self._masks)
        self.traces = self._weight_within.take(cells).sum(axis=-1)
        self._visited = visited[:, :, warm_up:].reshape(views, -1, d)

        halves = [
            np.bincount(half.ravel(), minlength=self._weight_within.size).reshape(self._weight_within.shape)
            / half.shape[1]
            for half in np.array_split(cells[:, :, warm_up:].reshape(views, -1, d), 2, axis=1)
        ]
        parent_sets = [self._parent_sets(half) for half in halves]
        first, second = map(self._marginals, parent_sets)
        totals = np.maximum((first + second).sum(axis=(1, 2)), 1)
        self.disagreement = np.abs(first - second).sum(axis=(1, 2)) / totals
        self._before, self.parent_sets = np.mean(halves, axis=0), np.mean(parent_sets, axis=0)

    def _parent_sets(self, before: Floats) -> Floats:
        """Turn the probability of each mask being before a node into that of each parent set."""
        possible = (before > 0) & (self._weight_within > IMPOSSIBLE / 2)
        share = np.where(possible, np.log(np.maximum(before, 1e-300)) - self._weight_within, 2 * IMPOSSIBLE)
        # Reversing the masks complements them, which turns the sum into one over supersets.
        over_supersets = sum_over_subsets(share[..., ::-1])[..., ::-1]
        return np.exp(np.maximum(self._weights + over_supersets, -100))

    def _marginals(self, by_mask: Floats) -> Floats:
        """Sum (views, d, masks) probabilities over the masks that hold each candidate, as (views, d, d)."""
        slots = np.arange(max(len(self._masks).bit_length() - 1, 1))
        by_slot = by_mask @ ((self._masks[:, None] >> slots[None]) & 1)
        slot_of = np.log2(np.maximum(self._bit, 1)).astype(int)
        return np.clip(by_slot[:, self._nodes[None], slot_of] * (self._bit > 0)[None], 0, 1)
