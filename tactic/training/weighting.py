"""How much each generated example counts in test-time training."""

from typing import Protocol

import numpy as np

from tactic.arrays import Bools, Floats, Ints


class Weighting(Protocol):
    """A weighting gives each training example a weight, and training draws it in proportion to that."""

    def __call__(self, observed: Floats, datasets: Floats, graphs: Bools, scores: Floats) -> Floats:
        """Return (K,) weights of at least 0, whose scale does not matter.

        `observed` is the (n, d) table, `datasets` are the (K, rows, d) generated data sets, `graphs` are
        their (K, d, d) graphs, and `scores` are the (K,) scores of those graphs.
        """


def equal(observed: Floats, datasets: Floats, graphs: Bools, scores: Floats) -> Floats:
    """Give every example the same weight, as the paper does."""
    return np.ones(len(graphs))


WEIGHTINGS: dict[str, Weighting] = {"equal": equal}


def draw_examples(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Return the indices of `count` examples in training order, each as often as its weight says.

    Under equal weights an epoch holds every example once. Otherwise it is a systematic resample.
    """
    size, epochs = len(weights), []
    for _ in range(-(-count // size)):
        if np.ptp(weights) == 0:
            members = np.arange(size)
        else:
            places = (np.arange(size) + rng.random()) / size
            members = np.searchsorted(np.cumsum(weights)[:-1] / weights.sum(), places, side="right")
        epochs.append(members[rng.permutation(size)])
    return np.concatenate(epochs)[:count]
