import equinox as eqx
import jax
import numpy as np
import pytest

from tactic.networks.avici.network import Avici
from tactic.networks.sicl.network import Sicl

SIZE = {"blocks": 2, "width": 16, "heads": 2, "head_size": 8, "hidden": 16, "dropout": 0.0}


@pytest.mark.parametrize("backbone", [Avici(**SIZE), Sicl(**SIZE, pair_width=8, pair_hidden=8)])
def test_training_in_half_precision_follows_the_gradient_and_leaves_predictions_alone(backbone, monkeypatch):
    rng = np.random.default_rng(0)
    shapes = eqx.filter_eval_shape(backbone.build, jax.random.key(0))
    network = jax.tree.map(lambda leaf: rng.normal(0, 0.4, leaf.shape).astype(np.float32), shapes)
    inputs, graph = rng.normal(size=(12, 4)).astype(np.float32), np.triu(rng.random((4, 4)) < 0.6, 1)

    def results(is_native):
        monkeypatch.setattr("tactic.networks.avici.half_precision.is_native", lambda: is_native)
        gradient = jax.jit(jax.grad(lambda net: net.loss(net(inputs, jax.random.key(0)), graph)))(network)
        leaves = [np.ravel(leaf) for leaf in jax.tree.leaves(gradient)]
        return np.concatenate(leaves), str(jax.make_jaxpr(lambda: network(inputs))())

    (half, prediction), (full, _) = results(True), results(False)
    assert half.dtype == np.float32 and "bf16" not in prediction
    assert 1e-5 < np.linalg.norm(half - full) / np.linalg.norm(full) < 0.25
