"""Turn the answer for a series into edges that may run both ways, each with its likeliest delay."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.fitting.past import Past
from tactic.graphs.dag import greedy_dag
from tactic.graphs.delays import Delays, likelier_directions
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.beliefs import probabilities_of
from tactic.networks.pair.layers import DELAYED, FEEDBACK

LEAST_LINK = 0.01
"""No threshold is lower than this, so the lag of a less probable link is never shown."""


def with_feedback(probabilities: Floats, log_odds: Floats, knowledge: Knowledge) -> tuple[Floats, Floats]:
    """Return the (d, d) probabilities that each column causes each other at some lag, and that both do.

    In `probabilities`, which obey `knowledge`, a pair's two directions share its link, and feedback counts
    half for each.
    """
    link = probabilities + probabilities.T
    feedback = link * probabilities_of(FEEDBACK, log_odds) * ~(knowledge.forbidden | knowledge.forbidden.T)
    return feedback + np.clip(probabilities - feedback / 2, 0, link - feedback), feedback


def with_delays(
    probabilities: Floats, log_odds: Floats, past: Past, knowledge: Knowledge, is_wide: bool
) -> tuple[Floats, Delays]:
    """Return the scores of `with_feedback`, and their delays.

    A wide table is too large for regressions on all its columns, so its lags come from pairs alone.
    """
    scores, feedback = with_feedback(probabilities, log_odds, knowledge)
    if is_wide:
        lines, squares = (by_lag[..., : past.max_lag + 1] for by_lag in past.echoes)
        evidence = np.maximum(lines**2, squares**2)
    else:
        lines, fits = past.with_present.lines, (past.with_present, past.on_scores, past.on_values)
        evidence = np.sum([np.maximum(fit.lines**2, fit.squares**2) for fit in fits], axis=0)
    if log_odds.shape[-1] > DELAYED:
        is_delayed = probabilities_of(DELAYED, log_odds) > 0.5
    else:
        is_delayed = np.abs(lines).argmax(axis=-1) > 0
    delays = 1 + evidence[..., 1:].argmax(axis=-1)
    lags = without_instant_cycles(np.where(is_delayed, delays, 0), delays, scores)
    return scores, Delays(lags, feedback, lines * (1 - np.eye(len(lines)))[..., None])


def without_instant_cycles(lags: Ints, otherwise: Ints, scores: Floats) -> Ints:
    """Give the delay `otherwise` to each edge of lag 0 that is the least sure on a cycle of such edges.

    A loop takes time, so the weaker direction of a pair always has a delay.
    """
    instant = (lags == 0) & likelier_directions(scores) & (scores + scores.T > LEAST_LINK)
    return np.where(greedy_dag(scores, instant), 0, np.where(lags == 0, otherwise, lags))


def choose_graph(scores: Floats, delays: Delays | None, knowledge: Knowledge, threshold: float) -> Bools:
    """Choose the links above `threshold`: as a DAG, or for a series with its feedback."""
    if delays is None:
        return knowledge.choose_links(scores, threshold)
    return (delays.cutoffs(scores) > threshold) & ~knowledge.forbidden | knowledge.required
