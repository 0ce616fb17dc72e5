"""Posteriors over causal orders: exact by dynamic programming, or sampled by annealed Gibbs chains.

`reach[j, mask]` is the log of the summed weight of node j's parent sets within `mask`, a subset of its
candidates, and `bit[i, j]` is i's bit in that mask, or 0. An order's weight is the product of each
node's `reach` at the candidates before it (Friedman and Koller, 2003; Koivisto and Sood, 2004).
"""

import math

import numba
import numpy as np

from tactic.arrays import Floats, Ints

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")


@kernel
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + math.log1p(math.exp(low - high)) if low - high > -25 else high


@kernel
def sum_over_subsets(table: Floats) -> None:
    """In place and in logs: each entry of (d, 2 ** k) becomes the sum over the subsets of its mask."""
    for row in range(len(table)):
        bit = 1
        while bit < table.shape[1]:
            for mask in range(table.shape[1]):
                if mask & bit:
                    table[row, mask] = _log_add(table[row, mask], table[row, mask ^ bit])
            bit *= 2


@kernel
def sum_over_orders(reach: Floats, masks: Ints, ends: Floats, before: Floats) -> None:
    """`masks[j, s]` is the set of nodes s as a mask of j's candidates.

    Fills `ends[0, s]` and `ends[1, s]` with the log weight of s at the start and at the end of an
    order, and adds to `before[j, mask]` the probability that just those candidates precede j.
    """
    d, everyone = len(reach), ends.shape[1] - 1
    for nodes in range(1, everyone + 1):
        first, last = -np.inf, -np.inf
        for j in range(d):
            if nodes >> j & 1:
                rest = nodes ^ (1 << j)
                first = _log_add(first, ends[0, rest] + reach[j, masks[j, rest]])
                last = _log_add(last, ends[1, rest] + reach[j, masks[j, everyone ^ nodes]])
        ends[0, nodes], ends[1, nodes] = first, last
    for nodes in range(everyone):
        for j in range(d):
            if not nodes >> j & 1:
                mask = masks[j, nodes]
                weight = ends[0, nodes] + reach[j, mask] + ends[1, everyone ^ nodes ^ (1 << j)]
                before[j, mask] += math.exp(max(weight - ends[0, everyone], -100.0))


@kernel
def sweep_orders(
    reach: Floats, bit: Ints, order: Ints, masks: Ints, heats: Floats, uniforms: Floats, visited: Ints
) -> None:
    """One sweep per entry of `heats`: each node in turn is put back at a place drawn from its conditional.

    `order` and its `masks` change in place. Row s of `visited` gets the masks after sweep s.
    """
    d = len(order)
    weights = np.empty(d)
    for sweep in range(len(heats)):
        for node in range(d):
            count = 0
            for place in range(d):
                other = order[place]
                if other != node:
                    masks[other] &= ~bit[node, other]
                    order[count] = other
                    count += 1
            own, others, best = 0, 0.0, reach[node, 0]
            weights[0] = best
            for place in range(d - 1):
                other = order[place]
                own |= bit[other, node]
                others += reach[other, masks[other]] - reach[other, masks[other] | bit[node, other]]
                weights[place + 1] = reach[node, own] + others
                best = max(best, weights[place + 1])
            total, last, weight = 0.0, np.inf, 0.0
            for place in range(d):
                if weights[place] != last:
                    last = weights[place]
                    weight = math.exp(max((last - best) / heats[sweep], -100.0))
                total += weight
                weights[place] = total
            place, masks[node] = d - 1, own
            while place > 0 and weights[place - 1] > uniforms[sweep, node] * total:
                other = order[place] = order[place - 1]
                masks[other] |= bit[node, other]
                masks[node] &= ~bit[other, node]
                place -= 1
            order[place] = node
        for node in range(d):
            visited[sweep, node] = masks[node]
