"""What the data say about each edge of a user's graph."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.effects.checks.independence import LEVEL, Dependence, Tester
from tactic.effects.checks.series import SeriesTester
from tactic.effects.checks.unexplained import corrected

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
    feedback: float = 0.0
    """The part of both in which each of the pair causes the other."""
    stated_lag: bool = False
    """Whether the link was tested at a lag that the user gave, in a series."""

    @property
    def verdict(self) -> Verdict:
        """One of the keys of `MEANINGS`."""
        only_reverse, shown = self.reverse_probability - self.feedback, self.link.p_value < LEVEL
        linked = self.probability + only_reverse
        if linked <= _LIKELY:
            return "undecided" if shown else "unseen"
        if only_reverse >= REVERSING_SHARE * linked:
            return "undecided" if shown and self.link.lag else "reversed"
        if self.stated_lag and not shown:
            return "unseen"
        return "supported" if self.probability >= SUPPORTING_SHARE * linked else "undecided"


def edge_verdicts(test: Tester, graph: Bools, probabilities: Floats) -> list[EdgeVerdict]:
    """Judge each edge of the (d, d) `graph`, given a method's (d, d) `probabilities`."""
    verdicts = []
    for source, target in np.argwhere(graph).tolist():
        others = [parent for parent in np.flatnonzero(graph[:, target]).tolist() if parent != source]
        forward, reverse = float(probabilities[source, target]), float(probabilities[target, source])
        verdicts.append(EdgeVerdict(test(source, target, others), forward, reverse))
    return verdicts


def series_verdicts(
    test: SeriesTester, graph: Bools, probabilities: Floats, feedback: Floats
) -> list[EdgeVerdict]:
    """Judge each edge of a series at each lag that it states, or else at the lag that the data favour."""
    verdicts = []
    for source, target in np.argwhere(graph).tolist():
        stated = test.lags.get((source, target), ())
        links = [test(source, target, lag) for lag in stated]
        if not stated:
            lag = test.likeliest_lag(source, target)
            links = [corrected(test(source, target, 1 if lag is None else lag), test.max_lag + 1)]
        forward, reverse = float(probabilities[source, target]), float(probabilities[target, source])
        both = float(feedback[source, target])
        verdicts += [EdgeVerdict(link, forward, reverse, both, bool(stated)) for link in links]
    return verdicts
