"""Lags, trends, and whether rows depend on each other."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from tactic.tables.between import one_row_each, varies_only_between
from tactic.tables.imputation import complete_by_neighbours
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table, Time, standardise
from tactic.tables.timeline import Timeline, stretches
from tactic.tables.trends import time_basis, without


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("lag", [1, 2, 5])
def test_a_lag_takes_the_last_known_row_of_the_same_subject_as_pandas_does(rng, lag):
    rows = pd.DataFrame(
        [(run, 1.0 * step) for run in range(4) for step in range(15) if rng.random() < 0.6],
        columns=["run", "step"],
    )
    timeline, rows = Timeline(rows.step.to_numpy(), rows.run.to_numpy()), rows.reset_index()
    asked = rows.assign(step=rows.step - lag).sort_values("step")
    found = (
        pd.merge_asof(asked, rows.sort_values("step"), on="step", by="run")
        .sort_values("index_x")
        .index_y.to_numpy()
    )
    assert (timeline.has_past(lag) == ~np.isnan(found)).all()
    assert (timeline.before(lag) == np.where(np.isnan(found), timeline.starts, found)).all()


def test_stretches_span_a_long_series_and_no_lag_crosses_between_them():
    rows = stretches(10_000, 1000)
    timeline = Timeline.regular(10_000).select(rows)
    assert (len(rows), rows[0], rows[-1]) == (1000, 0, 9999)
    assert ((rows - rows[timeline.before(1)])[timeline.has_past(1)] == 1).all()


@pytest.mark.parametrize("period", [4, 7, 23.4, 365])
def test_the_time_basis_takes_a_trend_and_a_season_out_and_leaves_the_noise(rng, period):
    steps, noise = np.sort(rng.choice(900, 700, replace=False)) * 1.0, rng.normal(size=(700, 5))
    values = noise + (3 * np.sin(2 * np.pi * steps / period) + (steps / 300) ** 2)[:, None]
    values -= values.mean(axis=0)[None]
    left = without(time_basis(values, Timeline(steps, np.zeros(700, dtype=int))), values)
    assert np.mean((left - noise) ** 2) < 0.06


@pytest.mark.parametrize("effect", [np.positive, np.square])
def test_a_delay_makes_rows_serial_though_no_column_follows_its_own_past(rng, effect):
    values = rng.normal(size=(400, 4))
    values[17:, 1] += effect(values[:-17, 0])
    assert is_serial(Table.unnamed(values))
    assert not is_serial(replace(Table.unnamed(values), serial=False))
    assert not is_serial(Table.unnamed(rng.permutation(values)))


@pytest.mark.parametrize("visits", [2, 4, 30])
def test_subjects_offsets_are_no_memory_and_rare_events_no_delay(rng, visits):
    subjects = np.arange(600) // visits
    values = rng.normal(size=(600, 1)) + rng.normal(size=(600, 6)) + 3 * rng.normal(size=(300, 6))[subjects]
    assert not is_serial(replace(Table.unnamed(values), subjects=subjects))
    assert not is_serial(Table.unnamed(1.0 * (rng.random((600, 12)) < 0.03)))
    remembering = lfilter([1], [1, -0.8], rng.normal(size=(600, 6)), axis=0)
    assert is_serial(replace(Table.unnamed(remembering), subjects=subjects)) == (visits > 2)


def test_a_shared_trend_is_serial_even_without_dates_but_a_sorted_table_is_not(rng):
    steps = np.arange(200.0)
    trending = Table.unnamed(rng.normal(size=(200, 3)) + steps[:, None] / 100)
    assert is_serial(replace(trending, time=Time(steps, unit="day")))
    assert is_serial(trending)
    values = rng.normal(size=(200, 3)).cumsum(axis=1)
    assert not is_serial(
        replace(Table.unnamed(values[values[:, 0].argsort()]), time=Time(steps, unit="step"))
    )


def test_a_gap_in_a_random_walk_is_filled_near_its_neighbours(rng):
    z, gaps = standardise(rng.normal(size=(500, 3)).cumsum(axis=0)), rng.random((500, 3)) < 0.15
    filled = complete_by_neighbours(
        np.where(gaps, np.nan, z), gaps[0] & False, None, Timeline.regular(500), rng
    )
    assert (filled[0][~gaps] == z[~gaps]).all()
    assert np.median(np.abs(filled[0] - z)[gaps]) < 2 * np.abs(np.diff(z, axis=0)).mean()


def test_a_column_that_is_constant_within_groups_is_judged_on_their_means(rng):
    groups = np.arange(60) // 5
    values = np.column_stack([groups % 4, groups + rng.normal(size=60), rng.normal(size=60)])
    assert varies_only_between(values, groups).tolist() == [True, False, False]
    np.testing.assert_allclose(
        one_row_each(Table.unnamed(values), groups).values, values.reshape(12, 5, 3).mean(axis=1)
    )
