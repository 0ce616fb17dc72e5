"""Posteriors over causal orders, for several scores at once: exact, or sampled by annealed Gibbs chains.

A mask is a subset of a node's candidate parents, and `bit[i, j]` is i's bit in j's masks, or 0.
`weight_within[view, j, mask]` is the log of the summed weight of j's parent sets within `mask`. An order's
weight is the product of those, each at the candidates before its node (Friedman and Koller, 2003;
Koivisto and Sood, 2004).
"""

import numpy as np

from tactic.arrays import Floats, Ints


def sum_over_subsets(table: Floats) -> Floats:
    """Replace each log-weight in (..., 2 ** k) by the log of the sum over all subsets of its bit mask."""
    sums = table.copy()
    for bit in range(table.shape[-1].bit_length() - 1):
        halves = sums.reshape(-1, 2, 1 << bit)
        np.logaddexp(halves[:, 1], halves[:, 0], out=halves[:, 1])
    return sums


def _log_sum(terms: Floats) -> Floats:
    """Sum log-weights over the middle of three axes."""
    top = terms.max(axis=1)
    return top + np.log(np.exp(np.maximum(terms - top[:, None], -40)).sum(axis=1))


class ExactOrders:
    """This sums over all orders, by dynamic programming on the sets of nodes."""

    def __init__(self, weight_within: Floats, bit: Ints) -> None:
        views, d, width = weight_within.shape
        self._weight_within, self._mask_of_set = weight_within, np.zeros((d, 1), dtype=np.int64)
        # For each node and each set of nodes, this is the mask of the node's candidates in the set.
        for bits in bit:
            self._mask_of_set = np.hstack([self._mask_of_set, self._mask_of_set | bits[:, None]])
        sets, everyone, flat = np.arange(1 << d), (1 << d) - 1, weight_within.reshape(views, -1)
        # The log weight of each set at the start of an order, and at its end.
        self._first, last = np.zeros((2, views, len(sets)))
        for size in range(1, d + 1):
            layer = sets[np.bitwise_count(sets) == size]
            nodes = ((layer[:, None] >> np.arange(d)[None]) & 1).nonzero()[1].reshape(-1, size).T
            rest = layer[None] ^ (1 << nodes)
            for ends, earlier in ((self._first, rest), (last, everyone ^ layer[None])):
                cells = nodes * width + self._mask_of_set[nodes, earlier]
                ends[:, layer] = _log_sum(ends.take(rest, axis=1) + flat.take(cells, axis=1))

        self.before = np.zeros_like(weight_within)
        """(views, d, masks): the probability that just those candidates precede each node."""
        for node, masks in enumerate(self._mask_of_set):
            earlier = sets[(sets & (1 << node)) == 0]
            later = everyone ^ earlier ^ (1 << node)
            weights = self._first.take(earlier, axis=1) + last.take(later, axis=1)
            weights += weight_within[:, node].take(masks[earlier], axis=1) - self._first[:, [everyone]]
            for view, chances in enumerate(np.exp(np.maximum(weights, -100))):
                self.before[view, node] = np.bincount(masks[earlier], chances, width)

    def draw(self, view: int, count: int, rng: np.random.Generator) -> Ints:
        """Draw `count` orders, from the last node back, and return the (count, d) masks before each node."""
        nodes, draws = np.arange(len(self._mask_of_set))[None], np.arange(count)
        left, before = np.full((count, 1), self._first.shape[1] - 1), np.zeros((count, nodes.size), dtype=int)
        for _ in nodes[0]:
            rest = left & ~(1 << nodes)
            masks = self._mask_of_set[nodes, rest]
            weights = np.where(
                rest != left, self._first[view, rest] + self._weight_within[view, nodes, masks], -np.inf
            )
            last = (weights + rng.gumbel(size=weights.shape)).argmax(axis=1)
            before[draws, last], left = masks[draws, last], rest[draws, last, None]
        return before


class _Move:
    """A move puts some nodes back into the order at once, which it can since they share no family.

    A node's place is a number between 0 and 1. Two further nodes, d and d + 1, stay at those ends.
    """

    def __init__(self, nodes: Ints, bit: Ints) -> None:
        d, linked = len(bit) - 2, (bit[nodes] > 0) | (bit.T[nodes] > 0)
        self.nodes, self.others = nodes, np.full((len(nodes), linked.sum(axis=1).max() + 2), d + 1)
        for others, row in zip(self.others, linked, strict=True):
            others[: row.sum() + 1] = [d, *row.nonzero()[0]]
        # `theirs` is each neighbour's bit in the moving node's mask, and `ours` is its bit in theirs.
        self.theirs, self.ours = bit[self.others, nodes[:, None]], bit[nodes[:, None], self.others]

    def make(
        self, weight_within: Floats, cells: Ints, places: Floats, temperature: float, rng: np.random.Generator
    ) -> None:
        """Draw new places for the nodes, and update `cells` and `places`, both (chains, d + 2).

        A cell is the mask of the candidates before a node, as an index into the flattened `weight_within`.
        """
        our_bits, their_places = self.ours[None], places[:, self.others]
        without_us = cells[:, self.others] & ~our_bits
        # `ranked` holds flat indices that put each node's neighbours in their present order.
        order = their_places.argsort(axis=-1)
        ranked = order + np.arange(0, order.size, order.shape[-1]).reshape(*order.shape[:-1], 1)
        bounds = their_places.take(ranked)

        # With each neighbour that the node moves past, it gains a candidate and the neighbour loses one.
        their_change = (weight_within.take(without_us) - weight_within.take(without_us | our_bits)).take(
            ranked
        )
        nothing_before = cells[:, self.nodes] & ~self.theirs.sum(axis=1)[None]
        our_cells = nothing_before[..., None] + self.theirs.take(ranked % self.theirs.size).cumsum(axis=-1)
        weights = (weight_within.take(our_cells) + their_change.cumsum(axis=-1))[..., :-1]

        # An interval between two neighbours is drawn by its weight and width, and then a place within it.
        widths = bounds[..., 1:] - bounds[..., :-1]
        relative = np.exp((weights - weights.max(axis=-1, keepdims=True)) / temperature)
        cumulative = (widths * relative).cumsum(axis=-1)
        picks, within = rng.random((2, *nothing_before.shape))
        interval = (cumulative < (picks * cumulative[..., -1])[..., None]).sum(axis=-1) + ranked.min(axis=-1)
        new_places = bounds.take(interval) * within + bounds.take(interval + 1) * (1 - within)

        places[:, self.nodes], cells[:, self.nodes] = new_places, our_cells.take(interval)
        their_cells = without_us | (our_bits * (new_places[..., None] < their_places))
        affected = self.ours > 0
        cells[:, self.others[affected]] = their_cells[:, affected]


def _independent_sets(bit: Ints) -> list[Ints]:
    """Colour the nodes greedily, so that no two of a colour are in one node's family."""
    families = 1.0 * (bit > 0) + np.eye(len(bit))
    clash, colours = families @ families.T > 0, np.full(len(bit), -1)
    for node in np.argsort(-clash.sum(axis=1), kind="stable"):
        colours[node] = min(set(range(len(bit))) - set(colours[clash[node]].tolist()))
    return [np.flatnonzero(colours == colour) for colour in range(colours.max() + 1)]


def sample_orders(
    weight_within: Floats, bit: Ints, ranks: Ints, temperatures: Floats, rng: np.random.Generator
) -> Ints:
    """Run Gibbs chains from the orders `ranks`, (views, chains, d), for one sweep at each temperature.

    Returns the mask of the candidates before each node, as (views, chains, sweeps, d).
    """
    (views, chains, d), width = ranks.shape, weight_within.shape[-1]
    flat, padded = np.pad(weight_within, ((0, 0), (0, 2), (0, 0))).ravel(), np.pad(bit, (0, 2))
    moves = [_Move(nodes, padded) for nodes in _independent_sets(bit)]
    cells = (np.arange(views * (d + 2)) * width).reshape(views, -1).repeat(chains, axis=0)
    ranks = ranks.reshape(-1, d)
    cells[:, :d] += np.stack([(bit * (rank[:, None] < rank[None])).sum(axis=0) for rank in ranks])
    places, visited = np.tile(np.arange(d + 2.0) - d, (len(ranks), 1)), []
    for temperature in temperatures:
        # Fresh places in the same order, so that no gap stays too narrow to enter.
        places[:, :d] = np.take_along_axis(np.sort(rng.random(ranks.shape), axis=1), ranks, axis=1)
        for move in moves:
            move.make(flat, cells, places, temperature, rng)
        ranks = places[:, :d].argsort(axis=1).argsort(axis=1)
        visited.append(cells[:, :d] % width)
    return np.stack(visited, axis=1).reshape(views, chains, len(temperatures), d)
