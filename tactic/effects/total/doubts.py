"""What could change an answer: the directions that are unsure, and a hidden common cause."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery

_MOST_DOUBTS = 2
_LEAST_SHARE = 0.05
"""A direction is unsure if each way holds in at least this share of the graphs."""


@dataclass(frozen=True)
class Doubt:
    """An unsure direction between two columns, and the effect either way."""

    source: int
    target: int
    chance: float
    """Of the direction from `source` to `target`, as against the other."""
    effect: float
    reversed_effect: float
    of_order: bool = False
    """Whether these are the cause and the outcome, and the doubt is about which comes first."""

    def among(self, columns: Ints) -> Self:
        """Renumber the two columns, which so far are places among `columns`."""
        return replace(self, source=int(columns[self.source]), target=int(columns[self.target]))


def greatest_doubts(graphs: Bools, chance: float, effects: Floats, error: float) -> list[Doubt]:
    """Find the directions that explain most of the variance of the (draws,) `effects`.

    The (draws, d, d) `graphs` have the cause first, which it is with probability `chance`. A direction
    that moves the effect by less than its standard `error`, or by no more than chance, does not count.
    """
    found = []
    if _LEAST_SHARE <= chance <= 1 - _LEAST_SHARE and abs(effects.mean()) > error:
        order = Doubt(0, 1, chance, float(effects.mean()), 0.0, of_order=True)
        found.append((chance * (1 - chance) * order.effect**2, order))
    shares = graphs.mean(axis=0)
    for a, b in np.argwhere(np.triu(np.minimum(shares, shares.T) >= _LEAST_SHARE)).tolist():
        source, target = (a, b) if shares[a, b] >= shares[b, a] else (b, a)
        one, other = effects[graphs[:, source, target]], effects[graphs[:, target, source]]
        difference = abs(one.mean() - other.mean())
        if difference > max(error, 3.5 * np.sqrt(one.var() / len(one) + other.var() / len(other))):
            share = len(one) / (len(one) + len(other))
            variance = chance * share * len(other) / len(effects) * difference**2
            found.append((variance, Doubt(source, target, share, float(one.mean()), float(other.mean()))))
    return [doubt for _, doubt in sorted(found, key=lambda item: -item[0])[:_MOST_DOUBTS]]


def hidden_cause_chance(found: Discovery, knowledge: Knowledge, cause: int, outcome: int) -> float | None:
    """Return the method's probability that the two share a hidden cause, of their own or of many columns."""
    if found.confounded is None and found.factors is None:
        return None
    if knowledge.exogenous is not None and knowledge.exogenous[cause]:
        return 0.0
    own = 0.0 if found.confounded is None else found.confounded[cause, outcome]
    shared = 0.0 if found.factors is None else found.factors[:, cause] * found.factors[:, outcome]
    return float(1 - (1 - own) * np.prod(1 - shared))


def robustness_value(effect: float, error: float, degrees_of_freedom: float) -> float:
    """Return how strong a hidden common cause must be to remove an effect (Cinelli and Hazlett, 2020).

    It is the share that it must explain of what is left of the variance of both the cause and the outcome.
    `error` is the classical standard error of a regression with the same adjustment.
    """
    f_squared = (effect / error) ** 2 / degrees_of_freedom
    return float(2 / (1 + np.sqrt(1 + 4 / f_squared))) if f_squared else 0.0
