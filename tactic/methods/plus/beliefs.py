"""Turn the networks' log-odds into probabilities. A pair has three outcomes: i -> j, j -> i, or no edge.

Log-odds have the shape (d, d, answers). The first answer is for i -> j against no edge, and the second, if
there is one, is for a hidden common cause.
"""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.graphs.knowledge import Knowledge
from tactic.networks.pair.layers import exclusive_logits

TINY = 1e-6


def edge_probabilities(log_odds: Floats) -> Floats:
    """Return the (d, d) probability of each edge."""
    return expit(exclusive_logits(log_odds[..., 0])) * (1 - np.eye(len(log_odds)))


def link_and_direction(log_odds: Floats) -> tuple[Floats, Floats]:
    """Return the (d, d) log-odds of an edge either way against none, and those of i -> j against j -> i."""
    edge = log_odds[..., 0]
    return np.logaddexp(edge, edge.T), edge - edge.T


def hidden_cause_probabilities(log_odds: Floats) -> Floats | None:
    """Return the (d, d) probability of a hidden common cause, or None if the network gives no such answer."""
    if log_odds.shape[-1] == 1:
        return None
    return expit(log_odds[..., 1]) * (1 - np.eye(len(log_odds)))


def log_odds_of_logits(logits: Floats) -> Floats:
    """Turn (d, d) logits of single edges into (d, d, 1) log-odds against no edge between the two."""
    edge = expit(logits)
    neither = np.maximum(expit(-logits) - edge.T, 0)
    return np.log((edge + TINY) / (neither + TINY))[..., None]


def apply_knowledge(knowledge: Knowledge, probabilities: Floats) -> Floats:
    """Make (d, d) `probabilities` obey `knowledge`.

    A direction that is ruled out passes its share to the other.
    """
    from_the_reverse = np.where(knowledge.allowed.T, 0, probabilities.T)
    return knowledge.impose(probabilities + from_the_reverse).clip(0, 1)
