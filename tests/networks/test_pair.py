import jax
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.errors import InputError
from tactic.networks.checkpoint import load_checkpoint
from tactic.networks.checkpoint_header import SHIPPED
from tactic.networks.pair.backbone import Pair, Prior
from tactic.networks.pair.inference import StoredNetwork
from tactic.networks.pair.network import grown_from
from tactic.networks.pair.statistics.catalogue import NAMES, PLAIN
from tactic.networks.pair.statistics.plain import N_STATISTICS, pair_statistics
from tactic.progress import Stopwatch
from tactic.tables.ranks import quantiles
from tactic.training.loop import predict, train
from tactic.training.settings import Training

SMALL = Pair(width=8, depth=1)


def test_quantiles_share_ranks_as_scipy_does():
    values = np.random.default_rng(0).poisson(3, (50, 4))
    np.testing.assert_allclose(quantiles(values), (stats.rankdata(values, axis=0) - 0.5) / 50)


@pytest.mark.parametrize("seed", range(8))
def test_statistics_ignore_units_and_row_order_and_follow_the_columns(seed):
    rng = np.random.default_rng(seed)
    values, order = np.nan_to_num(Simulator(6, 150, preset="broad")(rng).table.values), rng.permutation(6)
    changed = (rng.permutation(values) + 3) * 10.0 ** rng.uniform(-6, 6, (1, 6))
    expected = pair_statistics(values)[np.ix_(order, order)]
    np.testing.assert_allclose(pair_statistics(changed[:, order]), expected, atol=0.01)


@pytest.mark.parametrize(("n", "d"), [(10, 2), (10, 30), (200, 5)])
def test_statistics_stay_finite_on_copies_constants_and_wide_tables(n, d):
    values = np.random.default_rng(0).normal(size=(n, d + 3))
    values[:, -1], values[:, -2], values[:, -3] = values[:, 0], 7.0, values[:, 1] > 0
    statistics = pair_statistics(values)
    assert statistics.shape == (d + 3, d + 3, N_STATISTICS)
    assert np.isfinite(statistics).all()


def test_permuting_columns_permutes_the_logits_and_directions_exclude_each_other(unoptimised):
    rng, backbone = np.random.default_rng(0), Pair(width=16, depth=2)
    values, order, network = (
        rng.exponential(size=(80, 5)),
        rng.permutation(5),
        jax.jit(backbone.build)(jax.random.key(0)),
    )
    logits = predict(backbone, network, values, Stopwatch())
    permuted = predict(backbone, network, rng.permutation(values)[:, order], Stopwatch())
    np.testing.assert_allclose(permuted, logits[np.ix_(order, order)], atol=1e-3)
    assert logits.std() > 0.01
    assert (expit(logits) + expit(logits.T) < 1).all()


@pytest.fixture(scope="module")
def task():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(41, 100, 3))
    data[..., 1] += 2 * data[..., 0] ** 2
    graphs = np.zeros((40, 3, 3), dtype=bool)
    graphs[:, 0, 1] = True

    def fit(seed, rate=0.02):
        inputs, network = SMALL.encode(data[:40]), jax.jit(SMALL.build)(jax.random.key(0))
        return train(
            SMALL, network, inputs, graphs, Training(55, 4, rate), np.random.default_rng(seed), Stopwatch()
        )

    return fit, data[40]


def test_it_learns_a_small_task(task):
    fit, unseen = task
    network, losses = fit(0)
    assert len(losses) == 55
    edges = predict(SMALL, network, unseen[:, ::-1], Stopwatch()) > 0
    assert np.argwhere(edges & ~np.eye(3, dtype=bool)).tolist() == [[2, 1]]


def test_the_seed_decides_the_run(task):
    first, again, other = (task[0](seed)[1].tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_divergence_is_an_error_and_not_a_nan_score(task):
    with pytest.raises(InputError, match="diverged"):
        task[0](0, rate=1e30)


@pytest.mark.parametrize("part", ["prior", "combiner"])
def test_numpy_runs_each_shipped_network_as_jax_does(part, unoptimised):
    path = SHIPPED / f"{part}.safetensors"
    backbone, network = load_checkpoint(path)
    inputs = np.random.default_rng(0).normal(0, 0.7, (7, 7, len(backbone.statistics))).astype(np.float32)
    expected = jax.jit(type(network).log_odds)(network, inputs)
    assert expected.std() > 0.1
    np.testing.assert_allclose(
        StoredNetwork(path)(inputs[..., ::-1], backbone.statistics[::-1]), expected, atol=0.01
    )


def test_a_grown_network_starts_with_the_answers_of_the_smaller_one(unoptimised):
    small, data = (
        jax.jit(SMALL.build)(jax.random.key(0)),
        np.random.default_rng(0).exponential(size=(1, 50, 4)),
    )
    prior = Prior(8, 2, NAMES[::-1])
    grown = jax.jit(
        lambda: grown_from(small, prior.build(jax.random.key(1)), tuple(PLAIN), prior.statistics)
    )()
    expected = predict(SMALL, small, data[0], Stopwatch())
    np.testing.assert_allclose(predict(prior, grown, data[0], Stopwatch()), expected, atol=1e-4)
