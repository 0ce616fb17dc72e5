import numpy as np
import pytest
from pygam import LinearGAM

from tactic.errors import InputError
from tactic.fitting import additive
from tactic.fitting.gam import Gam
from tactic.fitting.linear import Linear
from tactic.fitting.real_pygam import PyGam
from tactic.search.likelihood import Likelihood


def curved_table(n=200, seed=0):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(n, 6))
    data[:, 1] = 50 * rng.exponential(size=n)
    data[:, 2] = rng.integers(2, size=n)
    data[:, 5] += 3 + np.sin(2 * data[:, 0]) + np.sqrt(data[:, 1]) / 5 + data[:, 2]
    return data


@pytest.mark.parametrize("parents", [(0,), (2,), (0, 1), (0, 1, 2, 3, 4)])
def test_matches_pygam(parents):
    data = curved_table()
    inputs, fits = data[:, list(parents)], Gam()(data)
    ours, theirs = fits.fit(5, parents), LinearGAM().fit(inputs, data[:, 5])
    inside_and_beyond = np.vstack([inputs, np.where(np.equal(parents, 2), inputs, 1.5 * inputs - 0.2)])
    assert ours.predict(inside_and_beyond) == pytest.approx(theirs.predict(inside_and_beyond), abs=1e-6)
    assert ours.scale == pytest.approx(theirs.statistics_["scale"], abs=1e-6)
    assert Likelihood()(fits)(5, parents) == pytest.approx(theirs.statistics_["loglikelihood"], abs=1e-6)


def test_other_settings_match_pygam():
    data = curved_table()
    theirs = LinearGAM(n_splines=7, lam=3.0).fit(data[:, :2], data[:, 5])
    assert Gam(7, 3.0)(data).fit(5, (0, 1)).residuals == pytest.approx(
        data[:, 5] - theirs.predict(data[:, :2]), abs=1e-6
    )


@pytest.mark.parametrize("parents", [(), (0, 1)])
def test_the_pygam_fitter_is_the_same_model_even_far_from_zero(parents):
    data = curved_table() + 1e7
    ours, theirs = Gam()(data).fit(5, parents), PyGam()(data).fit(5, parents)
    assert ours.residuals == pytest.approx(theirs.residuals, abs=1e-6)
    assert (ours.rss, ours.scale) == pytest.approx((theirs.rss, theirs.scale), rel=1e-6)


def test_linear_is_least_squares():
    data = curved_table()
    design = np.column_stack([np.ones(200), data[:, :3]])
    residuals = data[:, 5] - design @ np.linalg.lstsq(design, data[:, 5])[0]
    fitted = Linear()(data).fit(5, (0, 1, 2))
    assert fitted.residuals == pytest.approx(residuals, abs=1e-6)
    assert fitted.scale == pytest.approx(np.sqrt(residuals @ residuals / 196))


def test_more_coefficients_than_rows_solves_the_penalised_problem():
    data = curved_table(n=30)
    model = LinearGAM().fit(data[:, :4], data[:, 5])
    design = model._modelmat(data[:, :4]).toarray()
    normal = design.T @ design + model._P().toarray() + additive.PYGAM_RIDGE * np.eye(81)
    hat = design @ np.linalg.solve(normal, design.T)
    residuals = data[:, 5] - hat @ data[:, 5]
    fitted = Gam()(data).fit(5, (0, 1, 2, 3))
    assert fitted.residuals == pytest.approx(residuals, abs=1e-5)
    assert fitted.scale == pytest.approx(np.sqrt(residuals @ residuals / (30 - hat.trace())), rel=1e-5)


@pytest.mark.parametrize("fitter", [Gam(), Linear()])
def test_a_fit_through_every_row_earns_no_credit(fitter):
    data = np.random.default_rng(0).normal(size=(8, 12))
    assert fitter(data).fit(0, tuple(range(1, 12))).scale == pytest.approx(data[:, 0].std())


@pytest.mark.parametrize("fitter", [Gam(), Linear()])
@pytest.mark.parametrize("n", [40, 20_000])
@pytest.mark.parametrize("gap", [0, 1e-9, 1e-6, 1e-3])
def test_collinear_parents_leave_the_fit_sound(fitter, n, gap):
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, n))
    copies = np.column_stack([a, 1e6 * a, -a, b, a + b, a > 0, a <= 0])
    copies[:, :5] += gap * rng.normal(size=(n, 5))
    fits = fitter(np.column_stack([copies, a + noise]))
    fitted = fits.fit(7, tuple(range(7)))
    assert fitted.rss == pytest.approx(fitted.residuals @ fitted.residuals, rel=1e-5)
    assert fitted.scale == pytest.approx(1, abs=2 / np.sqrt(n))
    assert 0.9e-4 * a.std() < fits.fit(0, (1, 2)).scale < 2e-3


def test_a_block_that_rounding_made_indefinite_still_has_a_root():
    root = Linear()(curved_table())._inverse_root(np.diag([4.0, -1e-13]))
    assert root.T @ root == pytest.approx(np.diag([0.25, 1 / additive.PYGAM_RIDGE]))


def test_neither_chunks_nor_eviction_change_a_fit(monkeypatch):
    data = curved_table()
    expected = Gam()(data).fit(5, (0, 1, 3))
    monkeypatch.setattr(additive, "CHUNK_CELLS", 1000)
    monkeypatch.setattr(additive, "FACTOR_CACHE_BYTES", 5000)
    fits = Gam()(data)
    fits.fit(2, (0, 1, 4))
    assert fits.fit(5, (0, 1, 3)).residuals == pytest.approx(expected.residuals, abs=1e-9)


@pytest.mark.parametrize("settings", [{"splines": 3}, {"smoothing": 0.0}])
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Gam(**settings)
