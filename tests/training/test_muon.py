from dataclasses import dataclass

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from tactic.progress import Stopwatch
from tactic.training.loop import train
from tactic.training.settings import Training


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
