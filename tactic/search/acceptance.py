"""The rules by which a chain accepts or rejects a proposed graph (section 4.2, stage 2)."""

import math
from typing import Protocol


class Acceptance(Protocol):
    """An acceptance rule decides how likely a chain is to move to a proposed graph."""

    def __call__(self, old: float, new: float, temperature: float, progress: float) -> float:
        """Return the probability of moving from a graph that scores `old` to one that scores `new`.

        `temperature` is the setting `refine.temperature`, and `progress` is the share of the chain's steps
        that lie behind it. A value above 1 counts as 1.
        """


def metropolis(old: float, new: float, temperature: float, progress: float) -> float:
    """Accept every better graph, and a worse one with a chance that falls exponentially with the loss."""
    return math.exp(min(0.0, (new - old) / temperature))


def ratio(old: float, new: float, temperature: float, progress: float) -> float:
    """Accept by the ratio of the scores, which passes every worse graph when the scores are negative."""
    return new / old if old else 1.0


ACCEPTANCE_RULES: dict[str, Acceptance] = {"metropolis": metropolis, "ratio": ratio}
