"""Graphs over time, drawn from a method's probabilities. Each also orders the columns within a step."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.delays import Delays
from tactic.graphs.drawn import draw_dags, earlier_tier, known_order
from tactic.graphs.knowledge import Knowledge


@dataclass(frozen=True, eq=False)
class SeriesGraphs:
    """Several graphs over the same columns, each of which obeys the user's knowledge."""

    edges: Bools
    """(draws, d, d): the edges at any lag, which may form cycles."""
    instant: Bools
    """(draws, d, d): those that act within a step, which form a DAG."""
    places: Floats
    """(draws, d): within a step, a column may act on those with a higher place."""
    allowed: Bools
    """(d, d): the edges that the knowledge does not forbid."""
    lags: Ints
    """(d, d): each edge's likeliest lag."""

    @classmethod
    def draw(
        cls,
        probabilities: Floats,
        delays: Delays | None,
        knowledge: Knowledge,
        draws: int,
        rng: np.random.Generator,
    ) -> Self:
        """Draw the edges of lag 0 as a DAG, and each delayed edge by itself.

        Without `delays`, the probabilities are taken as those of lag 0, and only the data show later ones.
        Two columns that the DAG leaves unordered follow the tiers, the delayed edges, or else chance.
        """
        d = len(probabilities)
        lags = np.zeros((d, d), dtype=int) if delays is None else delays.lags
        allowed = ~(knowledge.forbidden | earlier_tier(knowledge).T | np.eye(d, dtype=bool))
        at_once = replace(knowledge, required=knowledge.required & (lags == 0))
        dags = draw_dags(probabilities * (lags == 0), at_once, known_order(at_once), draws, rng)
        chances = np.where(knowledge.required, 1, probabilities * allowed) * (lags > 0)
        edges = dags.graphs | (rng.random((draws, d, d)) < chances)
        reach = edges | dags.before
        for via in range(d):
            reach |= reach[:, :, [via]] & reach[:, [via], :]
        preferred = (reach & ~reach.transpose(0, 2, 1)).sum(axis=1) + rng.random((draws, d))
        # Each column takes the latest place among itself and its ancestors, and then steps just behind them.
        latest = np.where(dags.before | np.eye(d, dtype=bool), preferred[:, :, None], 0).max(axis=1)
        return cls(edges, dags.graphs, latest + 1e-9 * dags.before.sum(axis=1), allowed, lags)
