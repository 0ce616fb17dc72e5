"""TACTIC+ on series and panels, from the user's table to the edges."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import tactic
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.methods.plus.delays import without_instant_cycles
from tactic.tables.table import Table

NAMES = list("abcde")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def edges(result):
    return {(edge.source, edge.target): edge.lag for edge in result.edges.itertuples()}


def dated(values):
    return pd.DataFrame(values, columns=NAMES).assign(Date=pd.date_range("2020-01-01", periods=len(values)))


def test_subjects_offsets_make_no_edges(rng):
    patient, visit = np.divmod(np.arange(300), 10)
    values = rng.normal(size=(300, 5)) + 2 * rng.normal(size=(30, 5))[patient]
    frame = pd.DataFrame(values, columns=NAMES).assign(PatientID=101 + patient, visit=1 + visit)
    result = tactic.discover(frame.sort_values("visit"))
    assert result.names == tuple(NAMES) and not edges(result)


def test_a_category_called_subject_explains_what_it_drives(rng):
    codes = rng.integers(4, size=300)
    frame = pd.DataFrame(rng.normal(size=(300, 4)) + 2.5 * rng.normal(size=(4, 4))[codes], columns=NAMES[:4])
    found = edges(
        tactic.discover(frame.assign(Subject=np.array(["Art", "Biology", "History", "Music"])[codes]))
    )
    assert all("Subject" in pair for pair in found)


def test_random_walks_give_one_answer_in_any_order_of_their_dates(rng):
    frame = dated(rng.normal(size=(300, 5)).cumsum(axis=0))
    in_order, shuffled = tactic.discover(frame), tactic.discover(frame.sample(frac=1, random_state=0))
    assert len(edges(in_order)) <= 1
    pd.testing.assert_frame_equal(shuffled.probabilities, in_order.probabilities, atol=0.01)


@pytest.mark.parametrize(
    "course", [lambda day: day / 40, lambda day: 2 * np.sin(day / 8)], ids=["trend", "season"]
)
def test_a_shared_trend_or_season_makes_no_edges(rng, course):
    day = np.arange(1, 241)
    frame = pd.DataFrame(rng.normal(size=(240, 5)) + course(day)[:, None], columns=NAMES).assign(day=day)
    assert not edges(tactic.discover(frame))
    assert not edges(tactic.discover(frame.drop(columns="day")))


def test_year_and_quarter_are_the_time_and_no_nodes(rng):
    year, quarter = np.divmod(np.arange(160), 4)
    frame = pd.DataFrame((0.5 + rng.normal(size=(160, 3))).cumsum(axis=0), columns=NAMES[:3])
    result = tactic.discover(frame.assign(year=1980 + year, quarter=1 + quarter))
    assert result.names == tuple(NAMES[:3]) and not edges(result)


@pytest.mark.parametrize("lag", [1, 8, 20])
def test_a_delay_is_found_with_its_lag_though_dates_are_missing(rng, lag):
    values = rng.normal(size=(500, 5))
    values[lag:, 1] -= 0.8 * values[:-lag, 0]
    assert edges(tactic.discover(dated(values)[rng.random(500) > 0.1])) == {("a", "b"): lag}


def test_max_lag_bounds_the_delays_and_none_switches_time_off(rng):
    values = rng.normal(size=(400, 5))
    values[6:, 1] += values[:-6, 0]
    assert not edges(tactic.discover(dated(values), max_lag=3))
    assert not edges(tactic.discover(dated(values), time="none"))


def test_feedback_runs_both_ways_beside_an_instant_edge_and_knowledge_binds(rng):
    values = rng.uniform(-1.7, 1.7, (800, 5))
    for row in range(3, 800):
        values[row, :2] += 0.6 * values[row - 3, 1], -0.6 * values[row - 1, 0]
    values[:, 3] += values[:, 2]
    frame = pd.DataFrame(values, columns=NAMES)
    assert edges(tactic.discover(frame)) == {("a", "b"): 1, ("b", "a"): 3, ("c", "d"): 0}
    ruled = tactic.discover(frame, knowledge={"forbidden": [["b", "a"]]})
    assert ("a", "b") in edges(ruled) and ruled.probabilities.loc["b", "a"] == 0


def test_a_long_series_is_read_to_its_end(rng):
    values = lfilter([1], [1, -0.5], rng.normal(size=(3000, 4)), axis=0)
    values[:, 0] = (np.arange(3000) > 1500) * rng.integers(2, size=3000)
    values[:, 1] += 2 * values[:, 0]
    result = tactic.discover(pd.DataFrame(values, columns=NAMES[:4]), overrides=["method.max_rows=1000"])
    assert [set(pair) for pair in edges(result)] == [{"a", "b"}]


@pytest.mark.parametrize("batches", [12, 3])
def test_a_cause_that_varies_only_between_batches_is_judged_between_them_or_named(rng, batches):
    batch = np.arange(360) % batches
    setpoint, pressure = np.linspace(150, 200, batches)[batch], rng.normal(size=360)
    result = tactic.discover(
        pd.DataFrame(
            {
                "batch": batch,
                "setpoint": setpoint,
                "pressure": pressure,
                "yield": 0.3 * setpoint + pressure + rng.normal(size=360),
            }
        ),
        environment="batch",
    )
    assert {frozenset(pair) - {"yield"} for pair in edges(result)} == {
        frozenset([name]) for name in ["pressure", "setpoint"][: 1 + (batches > 3)]
    }
    assert any(
        f"'setpoint' varies only between the {batches} environments" in text for text in result.warnings
    )


def test_no_name_of_a_subject_is_in_any_file(rng, tmp_path):
    names = [f"Surname{letter} Forename{letter}" for letter in "ABCDEFGHIJKL"]
    frame = pd.DataFrame(rng.normal(size=(96, 2)), columns=["viral_load", "cd4"]).assign(
        Name=np.repeat(names, 8)
    )
    tactic.discover(frame).save(tmp_path / "out")
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert len(files) > 5 and not any(b"Surname" in path.read_bytes() for path in files)


def test_a_wide_series_has_its_delays(rng):
    values = rng.normal(size=(250, 124))
    values[4:, 1:40:2] += values[:-4, 0:40:2]
    found = edges(tactic.discover(values))
    assert (
        sum(found.get((f"x{cause}", f"x{cause + 1}")) == 4 for cause in range(0, 40, 2))
        >= 19
        >= len(found) - 4
    )


@pytest.mark.parametrize("seed", range(5))
def test_edges_without_a_delay_form_a_dag(seed):
    rng = np.random.default_rng(seed)
    scores, lags = rng.random((8, 8)) * (1 - np.eye(8)), rng.integers(2, size=(8, 8))
    kept = without_instant_cycles(lags, np.full((8, 8), 2), scores)
    assert (kept == 0).any() and is_dag(kept == 0)
    assert (kept[lags > 0] == lags[lags > 0]).all()


@pytest.mark.parametrize("signs", [(1, 1), (1, -1), (-1, -1)])
def test_the_strength_at_a_lag_has_the_sign_of_the_tables_own_columns(rng, signs):
    values = rng.exponential(size=(300, 2))
    values[4:, 1] += values[:-4, 0]
    found = build_method(compose(["effort=fast"]))(Table.unnamed(values * [signs]), Knowledge.none(2), rng)
    assert found.delays.strengths[0, 1, 4] * np.prod(signs) > 0.5


def test_a_panel_in_which_few_subjects_return_is_not_read_as_a_series(rng):
    frame = pd.DataFrame(rng.normal(size=(80, 3)), columns=NAMES[:3])
    frame = frame.assign(patient=np.r_[:76, :4], day=np.repeat([1, 2], [76, 4]))
    assert not edges(tactic.discover(frame, time="day", subject="patient"))


@pytest.mark.parametrize("days", [[0], range(5), range(200, 205)], ids=["first", "opening", "later"])
def test_a_flag_for_a_few_days_gets_no_edge(rng, days):
    values = lfilter([1], [1, -0.7], rng.normal(size=(300, 5)), axis=0)
    values[:, 1] += np.roll(values[:, 0], 1)
    values[:, 4] = np.isin(np.arange(300), days)
    found = edges(tactic.discover(dated(values)))
    assert ("a", "b") in found and not any("e" in pair for pair in found)
