from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from tactic.graphs.knowledge import Knowledge
from tactic.tables.relations.redundancy import find_redundancy
from tactic.tables.repeats import distinct_rows
from tactic.tables.row_samples import keeping_rows, subsample
from tactic.tables.table import Table, Time

N = 600
PLACES = Table.unnamed(np.column_stack([np.arange(N), np.zeros(N)]))


def dated(values):
    return replace(Table.unnamed(values), time=Time(np.arange(float(len(values))), unit="day"))


def test_dropped_rows_leave_gaps_within_each_subject():
    table = replace(PLACES, subjects=np.arange(N) // 10)
    rows = np.flatnonzero(np.arange(N) % 7)
    np.testing.assert_array_equal(keeping_rows(table, rows).time.of_row, rows % 10)
    assert keeping_rows(table, np.arange(N)).time is None


@pytest.mark.parametrize("seed", range(5))
def test_a_subsample_takes_stretches_of_a_series_and_whole_subjects_of_a_panel(seed):
    rng = np.random.default_rng(seed)
    series = subsample(PLACES, 379, True, rng)
    np.testing.assert_array_equal(series.time.of_row, series.values[:, 0])
    assert 379 <= series.n < 440
    assert np.count_nonzero(np.diff(series.time.of_row) > 1) <= 4
    panel = subsample(replace(PLACES, subjects=np.arange(N) // 10), 379, True, rng)
    assert np.unique(panel.subjects, return_counts=True)[1].tolist() == [10] * 38
    few = subsample(replace(PLACES, subjects=np.arange(N) // 300), 379, True, rng)
    assert np.bincount(few.subjects).min() > 180


def test_close_rows_of_a_series_or_a_subject_are_no_repeats():
    rng = np.random.default_rng(0)
    clustered = np.repeat(rng.normal(size=(N // 4, 4)), 4, axis=0) + 0.01 * rng.normal(size=(N, 4))
    assert len(distinct_rows(Table.unnamed(clustered))) == N // 4
    assert len(distinct_rows(replace(Table.unnamed(clustered), subjects=np.arange(N) // 4))) == N
    assert len(distinct_rows(dated(clustered))) == N
    slow = (100 * gaussian_filter1d(rng.normal(size=(N, 3)), 25, axis=0)).round(1)
    assert len(np.unique(slow, axis=0)) < N
    assert len(distinct_rows(Table.unnamed(slow))) == N
    assert len(distinct_rows(dated(slow).select_rows(np.repeat(np.arange(N), 2)))) == N


def test_a_shared_trend_is_no_relation_but_a_formula_on_a_series_is():
    rng, steps = np.random.default_rng(0), np.arange(N)[:, None]
    trending = (steps * [0.3, 0.13, 0.07] + 0.03 * rng.normal(size=(N, 3))).round()
    for table in (dated(trending), Table.unnamed(trending)):
        redundancy = find_redundancy(table, Knowledge.none(3))
        assert (redundancy.set_aside, redundancy.warnings) == ({}, ())
    a, b = rng.normal(size=(2, N)).cumsum(axis=1).round(1)
    computed = dated(np.column_stack([a, b, a + b, (1.8 * a + 32).round(1)]))
    assert len(find_redundancy(computed, Knowledge.none(4)).computed) == 2
