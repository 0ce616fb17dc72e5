import jax
import numpy as np
import pytest

from tactic.methods.plus.recipe import SomeStatistics


def test_dropout_hides_whole_statistics_but_never_the_priors_answer_and_keeps_the_mean():
    inputs = np.broadcast_to(np.array([1.0, 2.0, 3.0], dtype=np.float32), (4, 4, 3))
    view = SomeStatistics(("a", "prior.edge", "b"), reads=("prior.edge", "b"), dropout=0.25)
    keys = jax.random.split(jax.random.key(0), 2000)
    seen = np.asarray(jax.vmap(lambda key: view(jax.numpy.asarray(inputs), key))(keys))

    assert (seen == seen[:, :1, :1]).all()
    assert (seen[..., 0] == 2).all()
    assert (seen[..., 1] == 0).mean() == pytest.approx(0.25, abs=0.03)
    assert seen[..., 1].mean() == pytest.approx(3, abs=0.12)
