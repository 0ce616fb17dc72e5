"""From the networks' log-odds to probabilities. A pair has three outcomes: i -> j, j -> i, or no edge."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.graphs.knowledge import Knowledge
from tactic.networks.pair.layers import exclusive_logits


def edge_probabilities(log_odds: Floats) -> Floats:
    """(d, d, answers) -> (d, d)."""
    return expit(exclusive_logits(log_odds[..., 0])) * (1 - np.eye(len(log_odds)))


def link_and_direction(log_odds: Floats) -> tuple[Floats, Floats]:
    """(d, d) each: the log-odds of an edge either way against none, and of i -> j against j -> i."""
    edge = log_odds[..., 0]
    return np.logaddexp(edge, edge.T), edge - edge.T


def hidden_cause_probabilities(log_odds: Floats) -> Floats | None:
    return expit(log_odds[..., 1]) * (1 - np.eye(len(log_odds))) if log_odds.shape[-1] > 1 else None


def log_odds_of_logits(logits: Floats) -> Floats:
    """(d, d) logits of edges -> (d, d, 1) log-odds against no edge between the two."""
    edge = expit(logits)
    neither = np.maximum(expit(-logits) - edge.T, 0)
    return np.log((edge + 1e-6) / (neither + 1e-6))[..., None]


def given(knowledge: Knowledge, probabilities: Floats) -> Floats:
    """Where knowledge rules out one direction, the link's whole probability goes to the other."""
    return knowledge.impose(probabilities + probabilities.T * ~knowledge.allowed.T).clip(0, 1)
