import numpy as np
import pytest

from tactic.fitting.bayes import JITTER, LINEAR, BayesFits, Model
from tactic.fitting.sampling import sample_datasets
from tactic.fitting.subsets import regress_on_subsets
from tactic.tables.prepared import Prepared


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(120, 4))
    values[:, 3] = np.sin(values[:, 0]) + values[:, 1] * values[:, 2] + 0.2 * values[:, 3]
    return 5 + 30 * values


def test_the_evidence_is_that_of_the_equivalent_gaussian_process(data):
    n, model = len(data), Model(1.0, 0.5, 0.3, 0.1)
    fits = BayesFits(data, (LINEAR._replace(weight=1e-300), model))
    regressions = fits.regress(3, [0, 1, 2])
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
    assert np.isfinite(BayesFits(data).regress(15, list(range(15))).averaged).all()


def test_every_subset_is_fitted_as_a_direct_solve_fits_it():
    rng = np.random.default_rng(0)
    columns, ridge = rng.normal(size=(40, 9)), rng.uniform(0.1, 3, (2, 7))
    owner, needs = np.array([0, 0, 1, 1, 2, 2, 2]), np.array([0, 0, 0, 1, 0, 1, 2])
    fits = regress_on_subsets(columns.T @ columns, ridge, [2, 2, 3], needs)
    for model, mask in np.ndindex(2, 8):
        used = np.flatnonzero((mask >> owner & 1 == 1) & (mask & needs == needs))
        x, y, penalty = columns[:, used], columns[:, 7:], np.diag(ridge[model, used])
        expected = np.zeros((7, 2))
        expected[used] = np.linalg.solve(x.T @ x + penalty, x.T @ y)
        np.testing.assert_allclose(fits.coefficients[model, mask], expected, atol=1e-9)
        np.testing.assert_allclose(fits.rss[model, mask], (y * (y - columns[:, :7] @ expected)).sum(axis=0))
        volume = np.linalg.slogdet(x.T @ x + penalty)[1] - np.linalg.slogdet(penalty)[1]
        assert fits.log_volume[model, mask] == pytest.approx(volume)


@pytest.mark.parametrize("cause", [0, 1])
def test_a_category_is_generated_with_its_levels_and_their_means(cause):
    rng = np.random.default_rng(0)
    codes = rng.choice(3, 3000, p=[0.5, 0.3, 0.2])
    values = np.column_stack([codes, np.array([0, 2.0, -1])[codes] + rng.normal(size=3000)])
    form = Prepared.plain(values, np.array([True, False])).completions[0]
    graph = np.array([[[0, 1 - cause], [cause, 0]]], dtype=bool)
    drawn = sample_datasets(BayesFits(form.values, contrasts=form.contrasts), graph, 3000, "residuals", rng)[
        0
    ]
    assert set(drawn[:, 0]) == set(form.values[:, 0])
    for level in set(drawn[:, 0]):
        ours, theirs = (table[table[:, 0] == level, 1] for table in (drawn, form.values))
        assert len(ours) == pytest.approx(len(theirs), rel=0.15)
        assert ours.mean() == pytest.approx(theirs.mean(), abs=0.12)
