from dataclasses import replace

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from tactic.errors import InputError
from tactic.networks.avici import layers, row_transformer
from tactic.networks.avici.network import Avici, deepened, spectral_radius
from tactic.networks.checkpoint import load_checkpoint, save_checkpoint
from tactic.progress import Stopwatch
from tactic.training.loop import predict, train
from tactic.training.settings import Training

pytestmark = pytest.mark.usefixtures("unoptimised")
TINY = Avici(blocks=2, width=16, heads=2, head_size=8, hidden=16, dropout=0.1, acyclicity=0.01, rows=32)


@pytest.fixture(scope="module")
def network():
    return TINY.build(jax.random.key(0))


def logits(network, values):
    return predict(TINY, network, values, Stopwatch())


def test_the_published_size_has_the_published_parameters():
    shapes = eqx.filter_eval_shape(Avici().build, jax.random.key(0))
    assert sum(leaf.size for leaf in jax.tree.leaves(shapes)) == 4_269_442


def test_columns_permute_the_logits_while_rows_and_units_do_not_matter(network):
    rng = np.random.default_rng(0)
    values, columns = rng.exponential(size=(40, 4)), np.array([2, 0, 3, 1])
    expected = logits(network, values)
    assert expected.std() > 0.01
    changed = 1e6 + 30 * values[rng.permutation(40)][:, columns]
    assert logits(network, changed) == pytest.approx(expected[np.ix_(columns, columns)], abs=1e-4)


def test_a_checkpoint_comes_back_whole(network, tmp_path):
    save_checkpoint(tmp_path / "avici.safetensors", TINY, network)
    backbone, loaded = load_checkpoint(tmp_path / "avici.safetensors")
    assert backbone == TINY
    assert eqx.tree_equal(loaded, network)


def test_a_deepened_network_starts_with_the_answers_of_the_shallow_one(network):
    deep = replace(TINY, blocks=4, dropout=0.0, acyclicity=0.0)
    fresh = deep.build(jax.random.key(1))
    grown, values = deepened(network, fresh), np.random.default_rng(0).exponential(size=(40, 4))
    assert jax.tree.structure(grown) == jax.tree.structure(fresh)
    assert predict(deep, grown, values, Stopwatch()) == pytest.approx(logits(network, values), abs=1e-4)
    with pytest.raises(InputError, match="no more blocks"):
        deepened(fresh, network)


@pytest.mark.parametrize("change", [{"width": 8}, {"hidden": 8}, {"heads": 1, "head_size": 16}])
def test_a_network_of_other_widths_cannot_be_deepened(network, change):
    with pytest.raises(InputError, match="same widths"):
        deepened(network, eqx.filter_eval_shape(replace(TINY, **change).build, jax.random.key(0)))


def test_it_learns_a_small_task(network):
    """One skewed column causes a second, and two columns are noise."""
    rng = np.random.default_rng(0)
    data, graphs = rng.normal(size=(140, 40, 4)), np.zeros((140, 4, 4), dtype=bool)
    for values, graph in zip(data, graphs, strict=True):
        cause, effect = rng.permutation(4)[:2]
        values[:, cause] = rng.exponential(size=40) ** 2
        values[:, effect] = -np.sqrt(values[:, cause]) + 0.1 * values[:, effect]
        graph[cause, effect] = True
    settings = Training(steps=150, batch=4, learning_rate=0.02)
    trained, _ = train(TINY, network, TINY.encode(data[20:]), graphs[20:], settings, rng, Stopwatch())
    guesses = np.array([logits(trained, values) for values in data[:20]])
    guesses[:, range(4), range(4)] = -np.inf
    assert (guesses.reshape(20, -1).argmax(axis=1) == graphs[:20].reshape(20, -1).argmax(axis=1)).sum() >= 18


def test_chunked_attention_has_the_values_and_gradients_of_jaxs_own(monkeypatch):
    monkeypatch.setattr(layers, "ATTENTION_CELLS", 300)
    parts = list(np.random.default_rng(0).normal(size=(3, 2, 3, 11, 4)).astype(np.float32))

    def theirs(*parts):
        return jax.nn.dot_product_attention(*(part.swapaxes(1, 2) for part in parts)).swapaxes(1, 2)

    def with_gradient(attend):
        values, pull_back = jax.vjp(attend, *parts)
        return jnp.stack([values, *pull_back(values)])

    ours, expected = (
        np.asarray(jax.jit(with_gradient, static_argnums=0)(f)) for f in (layers.attend, theirs)
    )
    assert ours == pytest.approx(expected, abs=1e-5)


def test_recomputation_changes_no_logit(monkeypatch):
    network = Avici(blocks=4, width=16, heads=2, head_size=8, hidden=16).build(jax.random.key(0))
    inputs = np.random.default_rng(0).normal(size=(12, 3)).astype(np.float32)
    kept = np.asarray(jax.jit(lambda x: network(x, jax.random.key(1)))(inputs))
    monkeypatch.setattr(row_transformer, "KEPT_CELLS", 0)
    assert np.asarray(jax.jit(lambda x: network(x, jax.random.key(1)))(inputs)) == pytest.approx(
        kept, abs=1e-4
    )


def test_the_full_networks_gradient_at_sachs_size_needs_under_a_gigabyte():
    shapes = eqx.filter_eval_shape(Avici().build, jax.random.key(0))
    inputs = jax.ShapeDtypeStruct((853, 11), jnp.float32)
    step = jax.jit(jax.grad(lambda network, inputs: network(inputs, jax.random.key(0)).sum()))
    assert step.lower(shapes, inputs).compile().memory_analysis().temp_size_in_bytes < 1e9


def test_dropout_keeps_the_mean_and_needs_a_key():
    ones = jnp.ones(20_000)
    dropped = np.asarray(layers.drop_out(ones, 0.1, jax.random.key(0)))
    assert ((dropped == 0).mean(), dropped.mean()) == pytest.approx((0.1, 1), abs=0.01)
    assert layers.drop_out(ones, 0.1, None) is ones


def test_the_spectral_radius_is_numpys_and_zero_for_a_dag():
    weights, radius = np.random.default_rng(0).random((5, 5)), jax.jit(spectral_radius)
    assert float(radius(weights)) == pytest.approx(np.abs(np.linalg.eigvals(weights)).max(), rel=1e-4)
    assert float(radius(np.triu(weights, 1))) == 0


@pytest.mark.parametrize("settings", [{"blocks": 3}, {"rows": 0}, {"dropout": 1.0}, {"acyclicity": -1.0}])
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=f"backbone.{next(iter(settings))}"):
        Avici(**settings)
