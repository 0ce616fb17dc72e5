from dataclasses import dataclass

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from tactic.networks.avici.layers import Dense
from tactic.progress import Stopwatch
from tactic.training.loop import train
from tactic.training.muon import muon
from tactic.training.settings import Training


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


@dataclass(frozen=True)
class OneLayer:
    reads_rows = False

    def view(self, inputs, key):
        return inputs

    def optimiser(self, learning_rate):
        return optax.sgd(learning_rate)


class Layer(eqx.Module):
    weight: jax.Array

    def __call__(self, inputs, key=None):
        return inputs @ self.weight


@pytest.mark.parametrize("with_muon", [False, True])
def test_muon_at_test_time_moves_a_matrix_equally_far_in_every_direction(with_muon):
    rng = np.random.default_rng(0)
    inputs, graphs = np.diag(np.float32([1, 2, 5, 10, 20]))[None], np.eye(5, k=1, dtype=bool)[None]
    settings = Training(steps=1, batch=1, learning_rate=0.1, muon=with_muon)
    trained, _ = train(OneLayer(), Layer(jnp.zeros((5, 5))), inputs, graphs, settings, rng, Stopwatch())
    assert (np.linalg.cond(trained.weight) < 2) == with_muon
