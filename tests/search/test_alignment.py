import numpy as np
import pytest
from scipy.stats import bernoulli, wasserstein_distance
from sklearn.metrics import r2_score

from tactic.fitting.gam import Gam
from tactic.search.likelihood import Likelihood
from tactic.search.r2 import R2
from tactic.search.score import JointScore
from tactic.search.wasserstein import Wasserstein, nwd


@pytest.fixture(scope="module")
def fits():
    data = np.random.default_rng(0).normal(size=(200, 3))
    data[:, 1] = 10 * (data[:, 0] ** 2 + 0.3 * data[:, 1])
    return Gam()(data)


def test_r2_is_scikit_learns_times_half_the_rows(fits):
    predicted = fits.fit(1, (0,)).predict(fits.data[:, :1])
    assert R2()(fits)(1, (0,)) == pytest.approx(100 * r2_score(fits.data[:, 1], predicted))


def test_nwd_is_scipys_distance_over_the_joint_range():
    first, second = np.random.default_rng(0).normal([[0], [1]], size=(2, 50))
    assert nwd(first, second) == pytest.approx(
        1 - wasserstein_distance(first, second) / np.ptp([first, second])
    )


@pytest.mark.parametrize("ad", [R2(0.3), Wasserstein(0.3)])
def test_perfect_fits_beat_the_empty_graph_by_the_weight(ad):
    column = np.random.default_rng(0).normal(size=100)
    alignment = ad(Gam()(np.column_stack([column, 3 * column])))
    assert alignment(1, (0,)) - alignment(1, ()) == pytest.approx(30, rel=1e-4)


@pytest.mark.parametrize("ad", [Likelihood(), R2(), Wasserstein()])
def test_the_true_graph_beats_the_empty_and_the_reversed_one(ad, fits):
    score, truth = JointScore(ad(fits), 3, sparsity=1.0), np.zeros((3, 3), dtype=bool)
    empty = score(truth)
    truth[0, 1] = True
    assert score(truth) > max(empty, score(truth.T))


def test_the_likelihood_is_in_the_datas_own_units(fits):
    rescaled = Likelihood()(Gam()(1000 * fits.data))(1, (0,))
    assert rescaled == pytest.approx(Likelihood()(fits)(1, (0,)) - 200 * np.log(1000))


def test_a_two_valued_node_has_a_bernoulli_likelihood():
    cause = np.repeat([0, 1], 50)
    effect = np.arange(100) % 50 < np.where(cause, 45, 10)
    alignment = Likelihood()(Gam()(np.column_stack([cause, 5.0 + 3 * effect, cause])))
    assert alignment(1, (0,)) == pytest.approx(bernoulli.logpmf(effect, np.where(cause, 0.9, 0.2)).sum())
    assert -1 < alignment(2, (0,)) < 0
