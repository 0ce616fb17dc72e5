from dataclasses import dataclass, replace

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from tactic.errors import InputError
from tactic.progress import Stopwatch
from tactic.training.loop import train
from tactic.training.plateau import Plateau, train_to_plateau
from tactic.training.settings import Training


class Line(eqx.Module):
    slope: jax.Array
    offset: jax.Array

    def __call__(self, inputs, key=None):
        return self.slope * inputs + self.offset


@dataclass(frozen=True)
class Logistic:
    reads_rows: bool = False

    def build(self, key):
        return Line(jnp.zeros(()), jnp.zeros(()))

    def view(self, inputs, key):
        return inputs

    def optimiser(self, learning_rate):
        return optax.sgd(learning_rate)


def examples(count, seed, slope=2):
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(count, 4, 4)).astype(np.float32)
    return inputs, rng.random(inputs.shape) < expit(slope * inputs - 1)


SETTINGS = Plateau(batch=4, learning_rate=0.5, patience=2, min_gain=0.001, muon=False)


@pytest.mark.parametrize(
    ("losses", "stalls"),
    [
        ([10, 8, 6, 4], 0),
        ([10, 9.5, 9.2], 1),
        ([10, 9.5, 8.9, 8.5], 0),
        ([10, 11, 12, 5, 6, 7, 8], 2),
    ],
)
def test_small_gains_add_up_and_each_stall_counts_once(losses, stalls):
    assert Plateau(1, 1.0, patience=2, min_gain=0.1).stalls(losses) == stalls


def test_training_stops_by_itself_at_the_maximum_likelihood(tmp_path):
    inputs, graphs = examples(200, 0)
    line, curves = train_to_plateau(
        Logistic(), (inputs, graphs), examples(200, 1), SETTINGS, 0, tmp_path / "p"
    )
    cells = ~np.eye(4, dtype=bool)
    best = LogisticRegression().fit(inputs[:, cells].reshape(-1, 1), graphs[:, cells].ravel())
    assert (line.slope, line.offset) == pytest.approx((best.coef_[0, 0], best.intercept_[0]), abs=0.15)
    assert SETTINGS.reached(curves.validation) and not SETTINGS.reached(curves.validation[:-1])


def test_a_resumed_training_ends_as_an_unbroken_one_with_its_best_epoch(tmp_path):
    # The held-out set wants the opposite slope, so the first epoch is the best.
    data = examples(200, 0), examples(200, 1, slope=-2)
    first, _ = train_to_plateau(Logistic(), *data, replace(SETTINGS, max_epochs=1), 0, tmp_path / "stopped")
    resumed, unbroken = (
        train_to_plateau(Logistic(), *data, SETTINGS, 0, tmp_path / name) for name in ("stopped", "whole")
    )
    assert resumed[1] == unbroken[1] and len(resumed[1].training) == 7
    assert resumed[0].slope == unbroken[0].slope == first.slope


def test_examples_in_turn_train_as_a_batch_does():
    def trained(backbone):
        settings, rng = Training(steps=3, batch=5, learning_rate=1.0), np.random.default_rng(0)
        line, losses = train(backbone, backbone.build(None), *examples(20, 0), settings, rng, Stopwatch())
        return np.array([line.slope, line.offset, *losses])

    assert trained(Logistic(reads_rows=True)) == pytest.approx(trained(Logistic()), rel=1e-5)


@pytest.mark.parametrize("change", [{"patience": 0}, {"drops": -1}, {"min_gain": 1.0}, {"learning_rate": 0}])
def test_bad_settings_are_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        replace(SETTINGS, **change)
