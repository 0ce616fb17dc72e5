import numpy as np
import pytest

from tactic.fitting.bayes import JITTER, LINEAR, BayesFits, Model
from tactic.fitting.subset_walk import one_by_one


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(120, 4))
    values[:, 3] = np.sin(values[:, 0]) + values[:, 1] * values[:, 2] + 0.2 * values[:, 3]
    return 5 + 30 * values


def test_the_evidence_is_that_of_the_equivalent_gaussian_process(data):
    n, model = len(data), Model(1.0, 0.5, 0.3, 0.1)
    fits = BayesFits(data, (LINEAR._replace(weight=1e-300), model))
    regressions = fits.regress(3, [0, 1, 2], one_by_one(3))
    linear, other, y = regressions.design[:3].T, regressions.design[3:].T, fits.columns[3]
    covariance = np.eye(n) + other @ np.diag(np.repeat(model[1:], [18, 3, 6])) @ other.T
    precision = np.linalg.inv(covariance)
    residual = y - linear @ np.linalg.solve(linear.T @ precision @ linear, linear.T @ precision @ y)
    volumes = [
        np.linalg.slogdet(m)[1] for m in (covariance, linear.T @ precision @ linear, linear.T @ linear)
    ]
    misfit = (n - 1) * np.log(residual @ precision @ residual / n + JITTER)
    expected = -(misfit + volumes[0] + volumes[1] - volumes[2] + 3 * np.log(n)) / 2
    assert regressions.averaged[-1] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("parents", [(), (1,), (0, 1, 2)])
def test_predictions_and_residuals_add_up_to_the_column(data, parents):
    fitted = BayesFits(data).fit(3, parents)
    np.testing.assert_allclose(fitted.predict(data[:, list(parents)]) + fitted.residuals, data[:, 3])


def test_an_interaction_is_fitted_down_to_the_noise(data):
    assert BayesFits(data).fit(3, (0, 1, 2)).scale == pytest.approx(30 * 0.2, rel=0.25)


def test_copies_and_more_parents_than_rows_keep_a_finite_fit():
    data = np.random.default_rng(0).normal(size=(12, 16))
    data[:, 1] = data[:, 15] = data[:, 0]
    assert np.isfinite(BayesFits(data).regress(15, list(range(15)), one_by_one(15)).averaged).all()
