"""A method, a mechanism and an acceptance rule of one's own. The files in conf/ name them."""

import math
from dataclasses import dataclass

import numpy as np

from tactic.parts import Discovery, Knowledge, Table


@dataclass(frozen=True)
class PartialCorrelation:
    """Links columns that stay correlated given all others, from the narrower column to the wider."""

    threshold: float = 0.2

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Score each edge, and choose a DAG that obeys `knowledge`."""
        precision = np.linalg.pinv(np.corrcoef(table.values.T))
        scale, spread = np.sqrt(np.diag(precision)), table.values.std(axis=0)
        strength = np.minimum(np.abs(precision) / np.outer(scale, scale), 1)
        scores = knowledge.impose(strength * (spread[:, None] < spread))  # Row causes column.
        return Discovery(scores, knowledge.choose_dag(scores, self.threshold), self.threshold)


@dataclass(frozen=True)
class Saturating:
    """Adds up the parents' effects, each of which levels off at about `height`."""

    height: float = 2.0

    def __call__(self, parents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Draw one function and apply it: (rows, parents) -> (rows,). The data set adds the noise."""
        return np.tanh(parents) @ rng.choice([-self.height, self.height], parents.shape[1])


@dataclass(frozen=True)
class Annealed:
    """Accepts like Metropolis, but begins `start` times as hot and cools down over the chain."""

    start: float = 10.0

    def __call__(self, old: float, new: float, temperature: float, progress: float) -> float:
        """Return the probability of moving from a graph that scores `old` to one that scores `new`."""
        current = temperature * self.start ** (1 - progress)
        return math.exp(min(0.0, (new - old) / current))
