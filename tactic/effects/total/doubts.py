"""What could change an answer: the directions that are unsure, and a hidden common cause."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats
from tactic.effects.total.orders import Orders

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


def greatest_doubts(orders: Orders, effects: Floats, error: float) -> list[Doubt]:
    """Find the directions that explain most of the variance of the (draws,) `effects`.

    One that moves the effect by less than its standard `error`, or by no more than chance, does not count.
    """
    found, chance = [], orders.chance
    if _LEAST_SHARE <= chance <= 1 - _LEAST_SHARE and abs(effects.mean()) > error:
        order = Doubt(0, 1, chance, float(effects.mean()), 0.0, of_order=True)
        found.append((chance * (1 - chance) * order.effect**2, order))
    shares = orders.graphs.mean(axis=0)
    for a, b in np.argwhere(np.triu(np.minimum(shares, shares.T) >= _LEAST_SHARE)).tolist():
        source, target = (a, b) if shares[a, b] >= shares[b, a] else (b, a)
        one, other = effects[orders.graphs[:, source, target]], effects[orders.graphs[:, target, source]]
        difference = abs(one.mean() - other.mean())
        if difference > max(error, 3.5 * np.sqrt(one.var() / len(one) + other.var() / len(other))):
            share = len(one) / (len(one) + len(other))
            variance = chance * share * len(other) / len(effects) * difference**2
            found.append((variance, Doubt(source, target, share, float(one.mean()), float(other.mean()))))
    return [doubt for _, doubt in sorted(found, key=lambda item: -item[0])[:_MOST_DOUBTS]]


def robustness_value(effect: float, error: float, degrees_of_freedom: float) -> float:
    """Return how strong a hidden common cause must be to remove an effect (Cinelli and Hazlett, 2020).

    It is the share that it must explain of what is left of the variance of both the cause and the outcome.
    `error` is the classical standard error of a regression with the same adjustment.
    """
    f_squared = (effect / error) ** 2 / degrees_of_freedom
    return float(2 / (1 + np.sqrt(1 + 4 / f_squared))) if f_squared else 0.0
