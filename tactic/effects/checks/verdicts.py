"""What the data say about each edge of a user's graph."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.effects.checks.independence import Dependence, Tester
from tactic.effects.checks.unexplained import LEVEL

Verdict = Literal["supported", "reversed", "undecided", "unseen"]

MEANINGS: dict[Verdict, str] = {
    "supported": "the data show the link, and favour this direction",
    "reversed": "the data show the link, but favour the reverse",
    "undecided": "the data show the link, but do not say which way it runs",
    "unseen": "the data show no link, which may be too weak to see",
}
SUPPORTING_SHARE, REVERSING_SHARE = 0.8, 0.9
"""A direction is favoured from this share of its link's probability. It takes more to contradict the user."""
_LIKELY = 0.5


@dataclass(frozen=True)
class EdgeVerdict:
    """The verdict on one edge, with its evidence."""

    link: Dependence
    """Of the source `a` and the target `b`, given the target's other parents."""
    probability: float
    reverse_probability: float
    """Both come from a discovery that has not seen the user's graph."""

    @property
    def verdict(self) -> Verdict:
        """One of the keys of `MEANINGS`."""
        linked = self.probability + self.reverse_probability
        if linked <= _LIKELY:
            return "undecided" if self.link.p_value < LEVEL else "unseen"
        if self.probability >= SUPPORTING_SHARE * linked:
            return "supported"
        return "reversed" if self.reverse_probability >= REVERSING_SHARE * linked else "undecided"


def edge_verdicts(test: Tester, graph: Bools, probabilities: Floats) -> list[EdgeVerdict]:
    """Judge each edge of the (d, d) `graph`, given a method's (d, d) `probabilities`."""
    verdicts = []
    for source, target in np.argwhere(graph).tolist():
        others = [parent for parent in np.flatnonzero(graph[:, target]).tolist() if parent != source]
        forward, reverse = float(probabilities[source, target]), float(probabilities[target, source])
        verdicts.append(EdgeVerdict(test(source, target, others), forward, reverse))
    return verdicts
