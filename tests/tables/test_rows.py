import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import rankdata

from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.tables.imputation import complete, filled_in
from tactic.tables.ranks import ranks
from tactic.tables.repeats import distinct_rows
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table


@pytest.mark.parametrize("seed", range(25))
def test_independent_rows_are_neither_serial_nor_repeated_however_they_are_sorted(seed):
    rng = np.random.default_rng(seed)
    values = np.nan_to_num(Simulator(6, 300, preset="broad")(rng).table.values)
    coarse = np.column_stack(
        [np.digitize(values[:, 0], np.quantile(values[:, 0], [0.3, 0.6])), values[:, 1:]]
    )
    for table in (
        values,
        values[values[:, 2].argsort()[::-1]],
        coarse[np.lexsort([coarse[:, 1], coarse[:, 0]])],
    ):
        assert not is_serial(Table.unnamed(table))
        assert len(distinct_rows(Table.unnamed(table))) == 300


@pytest.mark.parametrize("memory", [0.5, 0.9, 1.0])
def test_a_series_is_serial_until_it_is_shuffled(memory):
    rng = np.random.default_rng(0)
    values = lfilter([1], [1, -memory], rng.normal(size=(300, 4)), axis=0)
    assert is_serial(Table.unnamed(values))
    assert not is_serial(Table.unnamed(rng.permutation(values)))


def test_running_totals_are_a_series_and_no_sorted_table():
    assert is_serial(Table.unnamed(np.random.default_rng(0).poisson(0.5, (200, 3)).cumsum(axis=0)))


@pytest.mark.parametrize("jitter", [0, 0.01])
def test_pasted_rows_count_once(jitter):
    rng = np.random.default_rng(0)
    origin = rng.permutation(np.concatenate([np.arange(100), np.arange(70), np.arange(30)]))
    values = rng.normal(size=(100, 5))[origin] + jitter * rng.normal(size=(200, 5))
    assert sorted(origin[distinct_rows(Table.unnamed(values))]) == list(range(100))


@pytest.mark.parametrize("jitter", [0.002, 0.02])
def test_the_screen_of_a_long_table_lets_its_near_copies_through(jitter, monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(4000, 6))[np.arange(5000) % 4000] + jitter * rng.normal(size=(5000, 6))
    unscreened = distinct_rows(Table.unnamed(values))
    monkeypatch.setattr("tactic.tables.repeats.SCREENED_ROWS", 1000)
    assert len(unscreened) < 4100
    np.testing.assert_array_equal(distinct_rows(Table.unnamed(values)), unscreened)


def test_the_search_for_repeats_needs_memory_for_only_a_few_copies_of_the_table():
    table = Table.unnamed(np.random.default_rng(0).normal(size=(150_000, 10)).round(3))
    tracemalloc.start()
    try:
        assert len(distinct_rows(table)) == table.n
        assert tracemalloc.get_traced_memory()[1] < 6 * table.values.nbytes
    finally:
        tracemalloc.stop()


def test_categories_keep_their_natural_ties_and_lose_a_pasted_copy():
    values = 1.0 * np.random.default_rng(0).integers(3, size=(400, 4))
    assert len(distinct_rows(Table.unnamed(values))) == 400
    assert len(distinct_rows(Table.unnamed(np.tile(values, (2, 1))))) == 400


def test_completions_keep_a_curve_and_invent_no_dependence():
    rng = np.random.default_rng(0)
    x, noise, stranger = rng.normal(size=(3, 1000))
    values = np.column_stack([x, (x**2 - 1) / 1.5 + 0.3 * noise, stranger])
    gaps = rng.random(values.shape) < 0.25
    for filled in complete(np.where(gaps, np.nan, values), np.zeros(3, dtype=bool), None, rng):
        assert (filled[~gaps] == values[~gaps]).all()
        assert np.corrcoef(filled[:, 0] ** 2, filled[:, 1])[0, 1] > 0.8
        assert np.abs(np.corrcoef(filled.T)[2, :2]).max() < 0.15


def test_filling_in_keeps_units_dependence_and_two_valued_columns():
    rng = np.random.default_rng(0)
    cause, first, second = rng.normal(size=(3, 3000))
    whole = np.column_stack([1e6 + cause, 1e-4 * (cause + first), cause + second > 0])
    gaps = rng.random(whole.shape) < 0.25
    filled = filled_in(Table.unnamed(np.where(gaps, np.nan, whole))).values
    np.testing.assert_array_equal(filled[~gaps], whole[~gaps])
    np.testing.assert_allclose(np.corrcoef(filled.T), np.corrcoef(whole.T), atol=0.05)
    assert all(np.isin(filled[:, column], whole[~gaps[:, column], column]).all() for column in range(3))


def test_filling_in_ignores_the_numbers_of_levels_and_bears_a_constant_column():
    rng = np.random.default_rng(0)
    site = rng.integers(4, size=200)
    values = np.column_stack([site, site % 2 + rng.normal(size=200), np.ones(200)])
    values[rng.random(values.shape) < 0.25] = np.nan
    table = replace(Table.unnamed(values), kinds=("unordered", "continuous", "continuous"))

    def renumbered(values):
        return np.column_stack([(values[:, 0] + 1) % 4, values[:, 1:]])

    filled = filled_in(table).values
    assert np.isfinite(filled).all()
    np.testing.assert_array_equal(
        filled_in(replace(table, values=renumbered(values))).values, renumbered(filled)
    )


def test_ranks_equal_scipys_with_ties_gaps_and_infinities():
    values = np.random.default_rng(0).choice([-np.inf, 0, 1, 1 + 1e-15, 2.5, np.inf, np.nan], (40, 3))
    np.testing.assert_array_equal(ranks(values), rankdata(values, axis=0, nan_policy="omit"))
