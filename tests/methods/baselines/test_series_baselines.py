import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from tactic.datasets.simulated.series.suite import Series
from tactic.errors import InputError, UnavailableError
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.least_squares import significance
from tactic.methods.baselines.series.granger import Granger
from tactic.methods.baselines.series.pcmci import PCMCI
from tactic.methods.baselines.series.var_lingam import VarLiNGAM
from tactic.methods.plain_table import run_method
from tactic.tables.table import Table, Time, standardise

needs_tigramite = pytest.mark.skipif(not find_spec("tigramite"), reason="the pcmci extra is not installed")
METHODS = [
    pytest.param(Granger(alpha=0.001), id="granger"),
    pytest.param(VarLiNGAM(), id="var_lingam"),
    pytest.param(PCMCI(alpha=0.001), id="pcmci", marks=needs_tigramite),
]
LAGS = {(0, 1): 2, (1, 0): 1, (1, 2): 3}


def run(method, table, knowledge=None):
    return run_method(method, table, knowledge or Knowledge.none(table.d), np.random.default_rng(0))


def lags_of(found):
    return {(cause, effect): found.delays.lags[cause, effect] for cause, effect in np.argwhere(found.graph)}


def looped(n=400):
    """The edges of LAGS, of which the last has a negative weight."""
    values = np.random.default_rng(0).uniform(-1, 1, (n, 3))
    for step in range(3, n):
        for ((cause, effect), lag), weight in zip(LAGS.items(), (0.6, 0.5, -0.7), strict=True):
            values[step, effect] += weight * values[step - lag, cause]
    return Table.unnamed(values)


@pytest.mark.parametrize("method", METHODS)
def test_feedback_is_found_with_its_lags_and_signs(method):
    found = run(method, looped())
    assert lags_of(found) == LAGS and found.warnings == ()
    assert np.argwhere(found.delays.feedback > 0.5).tolist() == [[0, 1], [1, 0]]
    assert found.delays.strengths[1, 2, 3] < -0.4 < 0.4 < found.delays.strengths[0, 1, 2]


@pytest.mark.parametrize("method", METHODS)
def test_no_lag_crosses_from_one_subject_to_the_next(method):
    """Each subject's first value of x1 is a copy of the large last value of x0 in the subject before."""
    values = np.random.default_rng(1).uniform(-1, 1, (300, 2))
    values[9::10, 0] *= 5
    values[10::10, 1] = values[9:-1:10, 0]
    table = replace(Table.unnamed(values), max_lag=1)
    assert lags_of(run(method, table)) == {(0, 1): 1}
    assert lags_of(run(method, replace(table, subjects=np.arange(300) // 10))) == {}


@pytest.mark.parametrize("method", METHODS)
def test_a_gap_does_not_shift_the_lags(method):
    table = looped()
    table.values[::15, 2] = np.nan
    found = run(method, table)
    assert lags_of(found).items() >= LAGS.items() and "last value seen in 27 gaps" in found.warnings[0]


@pytest.mark.parametrize("method", METHODS)
def test_what_cannot_be_done_is_refused(method):
    table, nothing = looped(), np.zeros((3, 3), dtype=bool)
    with pytest.raises(InputError, match="cannot obey"):
        run(method, table, Knowledge(nothing, np.eye(3, k=1, dtype=bool)))
    for change, message in [
        ({"serial": False}, "follow each other in time"),
        ({"max_lag": 0}, "at least 1"),
        ({"max_lag": 200}, "with 200 lags needs"),
        ({"subjects": np.arange(400)}, "and has 0"),
    ]:
        with pytest.raises(InputError, match=message):
            run(method, replace(table, **change))


def test_the_number_of_lags_follows_the_length_the_setting_and_the_table():
    runs = [(Granger(), looped()), (Granger(), looped(50)), (Granger(lags=5), looped())]
    runs.append((Granger(lags=5), replace(looped(), max_lag=7)))
    assert [run(method, table).delays.max_lag for method, table in runs] == [3, 1, 5, 7]


def test_granger_counts_lags_in_steps_and_not_in_rows():
    kept = np.flatnonzero(np.arange(1200) % 7 < 5)
    values = np.random.default_rng(0).normal(size=(1200, 2))
    values[3:, 1] += values[:-3, 0]
    table = replace(Table.unnamed(values[kept]), time=Time(1.0 * kept))
    assert lags_of(run(Granger(alpha=0.001), table))[0, 1] == 3


def test_granger_has_the_p_values_of_statsmodels():
    from statsmodels.api import OLS
    from statsmodels.tsa.tsatools import add_trend, lagmat

    table = Series("autoregressive", d=4, n=120)(np.random.default_rng(0)).table
    found = run(Granger(), table)
    past, present = lagmat(table.values, 3, trim="both", original="sep")
    for cause, effect in np.argwhere(~np.eye(4, dtype=bool)):
        fit = OLS(present[:, effect], add_trend(past, "c")).fit()
        p_value = fit.f_test(np.eye(13)[cause:12:4]).pvalue
        assert found.scores[cause, effect] == pytest.approx(significance(p_value, 0.05))
        assert found.graph[cause, effect] == (p_value < 0.05)
        t = fit.tvalues[cause:12:4]
        np.testing.assert_allclose(
            found.delays.strengths[cause, effect, 1:], t / np.sqrt(t**2 + fit.df_resid)
        )


def test_granger_answers_although_a_columns_lags_are_collinear():
    values = np.column_stack([looped().values, np.arange(400)])
    found = run(Granger(alpha=0.001), Table.unnamed(values))
    assert lags_of(found) == LAGS


def test_var_lingam_keeps_the_weights_that_lingams_class_keeps():
    from lingam import VARLiNGAM

    table = Series("autoregressive", d=5, n=200)(np.random.default_rng(0)).table
    found = run(VarLiNGAM(), table)
    theirs = VARLiNGAM(lags=3, criterion=None).fit(standardise(table.values)).adjacency_matrices_.T
    between = ~np.eye(5, dtype=bool)
    assert (np.sign(found.delays.strengths[between]) == np.sign(theirs[between])).all()
    at_once = found.graph & (found.delays.lags == 0)
    assert at_once.any() and is_dag(at_once)


def test_pcmci_is_unavailable_without_its_extra_and_refuses_a_wide_table(monkeypatch):
    monkeypatch.setitem(sys.modules, "tigramite.pcmci", None)
    with pytest.raises(UnavailableError, match=r"tactic-scl\[pcmci\]"):
        run(PCMCI(), looped())
    with pytest.raises(InputError, match="max_columns is 2"):
        run(PCMCI(max_columns=2), looped())


@needs_tigramite
def test_pcmci_says_that_it_ignores_uneven_steps():
    even, uneven = (replace(looped(100), time=Time(np.arange(100.0) ** power)) for power in (1, 1.2))
    assert run(PCMCI(), even).warnings == () and "uneven steps" in run(PCMCI(), uneven).warnings[0]
