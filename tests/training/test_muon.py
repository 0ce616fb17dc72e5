import jax
import numpy as np
import pytest

from tactic.networks.avici.layers import Dense
from tactic.training.muon import muon


def test_updates_made_in_stacks_are_those_made_array_by_array():
    rng = np.random.default_rng(0)

    def tree():
        layers = [
            Dense(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in [(5, 4), (5, 4), (4, 2)]
        ]
        return jax.tree.map(np.float32, (layers, rng.normal(size=(5, 4)), rng.normal(size=())))

    def two_updates(optimiser):
        _, state = optimiser.update(first, optimiser.init(weights), weights)
        return jax.tree.leaves(optimiser.update(second, state, weights)[0])

    weights, first, second = tree(), tree(), tree()
    stacked, apart = jax.jit(lambda: [two_updates(muon(1.0, in_stacks)) for in_stacks in (True, False)])()
    for found, expected in zip(stacked, apart, strict=True):
        assert np.asarray(found) == pytest.approx(np.asarray(expected), abs=1e-3)
