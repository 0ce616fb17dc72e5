"""What the drawn graphs say about one question: whether the cause comes first, and what to adjust for.

Only the order is taken from a graph. A confounder that is too weak to be drawn still biases an estimate, so
every column is adjusted for that does not come after the cause or the outcome. Here the cause is column 0
and the outcome column 1.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.dag import greedy_dag
from tactic.graphs.drawn import draw_dags, known_order
from tactic.graphs.knowledge import Knowledge

DRAWS = 1000
_KEPT_DRAWS, _FEWEST_DRAWS = 400, 40


@dataclass(frozen=True, eq=False)
class Orders:
    """The chance that the cause comes before the outcome, and some graphs in which it does."""

    chance: float
    known: bool
    """Whether the user's knowledge puts the cause first."""
    graphs: Bools
    """(draws, d, d)."""
    adjusted: Bools
    """(draws, d): the columns that come after neither the cause nor the outcome."""
    between: Bools
    """(draws, d): the columns that come after the cause, and before the outcome."""

    @classmethod
    def draw(cls, probabilities: Floats, knowledge: Knowledge, rng: np.random.Generator) -> Self:
        """Draw graphs. One that has no path between the two takes either order, unless one is forbidden."""
        order = known_order(knowledge)
        drawn = draw_dags(probabilities, knowledge, order, _KEPT_DRAWS if order[0, 1] else DRAWS, rng)
        unrelated = ~drawn.before[:, 0, 1] & ~drawn.before[:, 1, 0]
        only_forward = knowledge.forbidden[1, 0] and not knowledge.forbidden[0, 1]
        first = drawn.before[:, 0, 1] | (unrelated & (only_forward | (np.arange(len(unrelated)) % 2 == 0)))
        kept = np.flatnonzero(first)[:_KEPT_DRAWS]
        if len(kept) < _FEWEST_DRAWS:
            supposed = knowledge.required.copy()
            supposed[0, 1] = True
            drawn = draw_dags(
                probabilities, knowledge, greedy_dag(1.0 * order, order, supposed), _KEPT_DRAWS, rng
            )
            kept = np.arange(_KEPT_DRAWS)
        before = drawn.before[kept]
        adjusted, between = ~(before[:, 0] | before[:, 1]), before[:, 0] & before[:, :, 1]
        adjusted[:, :2] = False
        return cls(float(first.mean()), bool(order[0, 1]), drawn.graphs[kept], adjusted, between)

    @property
    def typical(self) -> int:
        """The draw whose adjustment is nearest to those of the others."""
        return int(np.abs(self.adjusted - self.adjusted.mean(axis=0)).sum(axis=1).argmin())
