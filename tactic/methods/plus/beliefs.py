"""Turn the networks' log-odds into probabilities. A pair has three outcomes: i -> j, j -> i, or no edge.

Log-odds have the shape (d, d, answers), in the order of `search_catalogue.ANSWERS`. Networks that were
trained without the later answers give only the first one or two.
"""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.graphs.knowledge import Knowledge
from tactic.networks.pair.layers import EDGE, FACTOR, HIDDEN, exclusive_logits

TINY = 1e-6


def edge_probabilities(log_odds: Floats) -> Floats:
    """Return the (d, d) probability of each edge."""
    return expit(exclusive_logits(log_odds[..., EDGE])) * (1 - np.eye(len(log_odds)))


def link_and_direction(log_odds: Floats) -> tuple[Floats, Floats]:
    """Return the (d, d) log-odds of an edge either way against none, and those of i -> j against j -> i."""
    edge = log_odds[..., EDGE]
    return np.logaddexp(edge, edge.T), edge - edge.T


def probabilities_of(answer: int, log_odds: Floats) -> Floats:
    """Return the (d, d) probabilities of one further `answer`, which are 0 if the network gives none."""
    if log_odds.shape[-1] <= answer:
        return np.zeros(log_odds.shape[:2])
    return expit(log_odds[..., answer]) * (1 - np.eye(len(log_odds)))


def any_hidden_cause(log_odds: Floats) -> Floats:
    """Return the (d, d) probability that a pair has a hidden common cause, of few columns or of many."""
    return 1 - (1 - probabilities_of(HIDDEN, log_odds)) * (1 - probabilities_of(FACTOR, log_odds))


def log_odds_of_logits(logits: Floats) -> Floats:
    """Turn (d, d) logits of single edges into (d, d) log-odds against no edge between the two."""
    edge = expit(logits)
    neither = np.maximum(expit(-logits) - edge.T, 0)
    return np.log((edge + TINY) / (neither + TINY))


def apply_knowledge(knowledge: Knowledge, probabilities: Floats) -> Floats:
    """Make (d, d) `probabilities` obey `knowledge`.

    A direction that is ruled out passes its share to the other.
    """
    from_the_reverse = np.where(knowledge.allowed.T, 0, probabilities.T)
    return knowledge.impose(probabilities + from_the_reverse).clip(0, 1)
