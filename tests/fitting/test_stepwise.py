import numpy as np
import pytest
import statsmodels.api as sm

from tactic.fitting.past import past_of
from tactic.fitting.stepwise import stepwise
from tactic.tables.prepared import Prepared
from tactic.tables.table import standardise
from tactic.tables.timeline import Timeline


@pytest.mark.parametrize("seed", range(3))
def test_choices_partial_correlations_and_residuals_agree_with_statsmodels(seed):
    rng, n = np.random.default_rng(seed), 400
    candidates = standardise(rng.normal(size=(n, 8)) + 0.5 * rng.normal(size=(n, 1)))
    causes = [[0, 3, 5], [1], [2, 7]]
    targets = standardise(
        np.column_stack([candidates[:, own].sum(axis=1) + rng.normal(size=n) for own in causes])
    )
    barred = np.zeros((8, 3), dtype=bool)
    barred[7, 2] = True
    fit = stepwise(candidates, targets, np.array([[0, 1, 2]]), np.full(8, 25), barred, rounds=5)
    for target, chosen in enumerate([[0, 3, 5], [1], [2]]):
        assert np.flatnonzero(fit.entry[:, target]).tolist() == chosen[1:]
        residuals = sm.OLS(targets[:, target], candidates[:, chosen]).fit().resid
        np.testing.assert_allclose(fit.residuals[:, target], residuals, atol=1e-5)
        for candidate in np.flatnonzero(~barred[:, target]):
            ols = sm.OLS(targets[:, target], candidates[:, list(dict.fromkeys([candidate, *chosen]))]).fit()
            expected = ols.tvalues[0] / np.sqrt(ols.tvalues[0] ** 2 + ols.df_resid)
            assert fit.partial[candidate, target] == pytest.approx(expected, abs=1e-5)
    assert fit.partial[7, 2] == 0


@pytest.mark.parametrize("lag", [1, 8, 25])
def test_the_longest_delay_is_found_from_the_data(lag):
    values = np.random.default_rng(0).normal(size=(600, 3))
    values[lag:, 1] += values[:-lag, 0]
    gaps = np.zeros(values.shape, dtype=bool)
    past = past_of(Prepared(values[None], gaps, gaps[0], timeline=Timeline.regular(600)))
    assert past.max_lag == max(lag + 1, 3)
    assert np.argwhere(np.abs(past.on_scores.lines) > 0.3).tolist() == [[0, 1, lag]]
