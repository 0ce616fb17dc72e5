"""What a graph over time has beyond its edges: how late each effect arrives, and which pairs feed back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Delays:
    """These go with the (d, d) scores of a series, in which the row causes the column at some lag."""

    lags: Ints
    """(d, d): the likeliest delay of each edge, in steps. Any chosen edges of lag 0 form a DAG."""
    feedback: Floats
    """(d, d), symmetric: the probability that each of a pair causes the other."""
    strengths: Floats
    """(d, d, max_lag + 1): the signed strength of each edge at each lag from 0, as a partial correlation."""

    @property
    def max_lag(self) -> int:
        """The longest delay that was considered."""
        return self.strengths.shape[-1] - 1

    def select(self, nodes: Ints) -> Self:
        """Return the delays among `nodes`, in that order."""
        block = np.ix_(nodes, nodes)
        return type(self)(self.lags[block], self.feedback[block], self.strengths[block])

    def links(self, scores: Floats) -> Floats:
        """Return the symmetric (d, d) probability of an edge in either direction, or in both."""
        return np.clip(scores + scores.T - self.feedback, 0, 1)

    def cutoffs(self, scores: Floats) -> Floats:
        """Return the (d, d) thresholds below which each edge is chosen.

        A pair's likelier direction is chosen with its link, and the other with its feedback.
        """
        return np.where(likelier_directions(scores), self.links(scores), self.feedback)


def likelier_directions(scores: Floats) -> Bools:
    """Mark the direction of each pair that has the higher score. In a tie, the earlier column leads."""
    return (scores > scores.T) | np.triu(scores == scores.T, 1)
