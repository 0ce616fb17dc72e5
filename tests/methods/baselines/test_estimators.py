"""The numerical parts of the baselines, against plain references."""

import lingam
import numpy as np
import pytest
from lingam.hsic import hsic_test_gamma
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from tactic.datasets.simulated.stress import Stress
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.additive.hsic import hsic_test
from tactic.methods.baselines.additive.kernel_ridge import held_out_residuals
from tactic.methods.baselines.additive.leaf_ordering import stein_derivatives
from tactic.methods.baselines.additive.pruning import term_p_values
from tactic.methods.baselines.additive.resit import RESIT
from tactic.methods.baselines.additive.splines import spline_basis


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("coupling", [0.0, 0.4])
def test_hsic_equals_lingams(rng, coupling):
    inputs = rng.normal(3, 2, (150, 3))
    residual = rng.normal(size=150) + coupling * np.abs(inputs[:, 0])
    assert hsic_test(residual, inputs) == pytest.approx(hsic_test_gamma(residual, inputs), rel=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_resit_with_straight_lines_equals_lingams(rng, seed):
    table = Stress("neural", d=6, n=120)(np.random.default_rng(seed)).table
    theirs = lingam.RESIT(LinearRegression()).fit(table.values).adjacency_matrix_.T
    assert theirs.any()
    assert (RESIT(splines=2)(table, Knowledge.none(6), rng).graph == theirs).all()


@pytest.mark.parametrize(("columns", "spread"), [(1, 3), (1, 3000), (4, 3)])
def test_held_out_residuals_equal_scikit_learns(rng, columns, spread):
    inputs = rng.normal(0, spread, (123, columns))
    target = np.sin(inputs[:, 0]) + rng.normal(size=123)
    expected = target - cross_val_predict(
        KernelRidge(kernel="rbf", gamma=0.01, alpha=0.01), inputs, target, cv=5
    )
    np.testing.assert_allclose(held_out_residuals(inputs, target, 0.01, 0.01, 5), expected, atol=1e-6)


def test_stein_estimators_follow_their_formulas(rng):
    x = rng.normal(5, 2, (60, 3))
    gaps, width = x[:, None] - x[None], np.median(pdist(x))
    kernel = np.exp(-(gaps**2).sum(axis=2) / (2 * width**2)) / width
    inverse = np.linalg.inv(kernel + 0.001 * np.eye(60))
    gradient = inverse @ -np.einsum("kij,ik->kj", gaps, kernel) / width**2
    hessian = inverse @ np.einsum("kij,ik->kj", gaps**2 / width**4 - 1 / width**2, kernel) - gradient**2
    np.testing.assert_allclose(stein_derivatives(x, 0.001), (gradient, hessian), atol=1e-7)


def test_the_stein_gradient_of_a_gaussian_points_to_its_mean(rng):
    x = rng.normal(size=(400, 2))
    assert np.median(np.abs(stein_derivatives(x, 0.001)[0] + x)) < 0.3


def test_a_spline_basis_is_orthonormal_and_starts_with_its_smoothest_functions(rng):
    x = np.sort(rng.uniform(size=300))
    basis = spline_basis(x, 10)
    np.testing.assert_allclose(basis.T @ basis, np.eye(9), atol=1e-8)
    np.testing.assert_allclose(basis.sum(axis=0), 0, atol=1e-8)
    assert (np.diff(np.sign(basis), axis=0) != 0).sum(axis=0).tolist()[:5] == [1, 2, 3, 4, 5]
    assert spline_basis(x.round(), 10).shape == (300, 1)


def test_term_p_values_come_from_nested_f_tests(rng):
    x = rng.normal(size=(120, 2)).cumsum(axis=1)
    target = np.sin(x[:, 0]) + 0.3 * x[:, 1] ** 2 + 2 * rng.normal(size=120)
    target -= target.mean()
    first, second = (spline_basis(column, 10) for column in x.T)
    squares = {w: np.linalg.lstsq(np.hstack([first[:, :w], second]), target)[1][0] for w in (0, 1, 3, 9)}
    tests = [stats.f.sf((squares[0] - squares[w]) / w / (squares[9] / 101), w, 101) for w in (1, 3, 9)]
    assert term_p_values(target, [first, second])[0] == pytest.approx(3 * min(tests))


def test_pruning_keeps_its_level_on_noise(rng):
    terms = [spline_basis(column, 10) for column in rng.normal(size=(5, 200))]
    p_values = [term_p_values(noise - noise.mean(), terms) for noise in rng.normal(size=(200, 200))]
    assert 0.02 < np.mean(np.array(p_values) < 0.05) < 0.06
