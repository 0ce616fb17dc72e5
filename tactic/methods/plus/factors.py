"""Sort the pairs that seem to have a hidden cause into factors behind many columns, and single pairs."""

import numpy as np

from tactic.arrays import Floats
from tactic.graphs.hidden import FEWEST_IN_FACTOR, pairs_sharing
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.beliefs import any_hidden_cause, probabilities_of
from tactic.networks.pair.layers import FACTOR, HIDDEN

MOST_FACTORS, MOST_ROUNDS = 8, 20


def hidden_causes(log_odds: Floats, knowledge: Knowledge) -> tuple[Floats | None, Floats | None]:
    """Return a discovery's (d, d) `confounded` and its (factors, d) `factors`.

    Both are None if the network says nothing of hidden causes. An exogenous column has none.
    """
    if log_odds.shape[-1] <= HIDDEN:
        return None, None
    may_have = np.ones(len(log_odds)) if knowledge.exogenous is None else 1.0 * ~knowledge.exogenous
    shared = np.outer(may_have, may_have) * any_hidden_cause(log_odds)
    factors = find_factors(shared)
    # A network with only one answer for hidden causes cannot say what a pair shares beyond its factor.
    beyond = probabilities_of(HIDDEN, log_odds) if log_odds.shape[-1] > FACTOR else 0
    return np.where(pairs_sharing(factors > 0.5), beyond, shared), factors


def find_factors(shared: Floats) -> Floats:
    """Find groups of columns in which the average pair more likely than not has a hidden cause.

    `shared` holds those (d, d) probabilities. The result is (factors, d), and gives each column's mean
    probability with the members of each group. A column is a member of at most one.
    """
    factors: list[Floats] = []
    is_free = np.ones(len(shared), dtype=bool)
    while len(factors) < MOST_FACTORS and is_free.any():
        likely = (shared > 0.5) & np.outer(is_free, is_free)
        centre = (shared * likely).sum(axis=0).argmax()
        members = likely[centre] | (np.arange(len(shared)) == centre)
        for _ in range(MOST_ROUNDS):
            belonging = is_free * (shared @ members) / np.maximum(members.sum() - members, 1)
            if np.array_equal(belonging > 0.5, members):
                break
            members = belonging > 0.5
        if members.sum() < FEWEST_IN_FACTOR:
            break
        factors.append(belonging)
        is_free &= ~members
    return np.array(factors).reshape(-1, len(shared))
