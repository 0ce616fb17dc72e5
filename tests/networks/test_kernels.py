import jax
import jax.numpy as jnp
import numpy as np
import pytest

from tactic.networks.avici.kernels import affine, normalise


@pytest.mark.parametrize(
    ("ours", "plain", "shapes"),
    [
        (affine, lambda x, weight, bias: x @ weight + bias[None], [(7, 3), (3, 5), (5,)]),
        (normalise, lambda z: jax.nn.standardize(z, epsilon=1e-5), [(2, 4, 6)]),
    ],
)
def test_values_and_gradients_are_those_that_jax_derives(ours, plain, shapes):
    rng = np.random.default_rng(0)
    arguments = [rng.normal(1, 2, shape).astype(np.float32) for shape in shapes]

    def with_gradients(function):
        values, pull_back = jax.vjp(function, *arguments)
        return jnp.concatenate([part.ravel() for part in (values, *pull_back(jnp.cos(values)))])

    found, expected = jax.jit(lambda: (with_gradients(ours), with_gradients(plain)))()
    assert np.asarray(found) == pytest.approx(np.asarray(expected), abs=1e-4)
