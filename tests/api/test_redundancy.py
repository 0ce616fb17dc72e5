from dataclasses import replace

import numpy as np
import pytest

from tactic.api.redundancy import find_redundancy
from tactic.graphs.knowledge import Knowledge
from tactic.tables.table import Table


def found(table):
    """The names that are set aside, and the edges from parts to totals."""
    redundancy = find_redundancy(table, Knowledge.none(table.d))
    edges = {(table.names[part], table.names[total]) for part, total in np.argwhere(redundancy.parts)}
    return {table.names[column] for column in redundancy.set_aside}, edges


@pytest.mark.parametrize(
    ("rows", "columns", "gaps"), [(200, 8, 0), (300, 8, 0.1), (400, 30, 0.2), (80, 150, 0)]
)
def test_totals_keep_their_parts_in_any_order(rows, columns, gaps):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns)) * rng.uniform(1, 2, (1, columns)) + 5
    values[:, 0], values[:, 4] = values[:, 1:4].sum(axis=1), values[:, 5:7].mean(axis=1)
    values[:, 7] = rng.integers(3, size=rows)
    table = Table.unnamed(np.where(rng.random(values.shape) < gaps, np.nan, values))
    table = replace(table, kinds=(*table.kinds[:7], "unordered", *table.kinds[8:]))
    edges = {("x1", "x0"), ("x2", "x0"), ("x3", "x0"), ("x5", "x4"), ("x6", "x4")}
    for _ in range(3):
        assert found(table.select(rng.permutation(columns))) == ({"x0", "x4"}, edges)


def test_subtotals_and_their_total_are_all_set_aside():
    parts = np.random.default_rng(0).normal(size=(100, 4))
    sums = np.column_stack([parts[:, :2].sum(axis=1), parts[:, 2:].sum(axis=1), parts.sum(axis=1)])
    assert found(Table.unnamed(np.hstack([sums, parts])))[0] == {"x0", "x1", "x2"}


def test_a_sum_that_may_be_a_difference_gets_no_edges():
    revenue, cost = np.random.default_rng(0).normal(size=(2, 100))
    assert found(Table.unnamed(np.column_stack([revenue - cost, revenue, cost]))) == ({"x1"}, set())


def test_the_codes_of_categories_are_not_numbers():
    first, second = np.random.default_rng(0).integers(3, size=(2, 100))
    values = np.column_stack([first, second, first + second, (first + 1) % 3]).astype(float)
    assert found(replace(Table.unnamed(values), kinds=("unordered",) * 4)) == ({"x3"}, set())


def test_near_collinearity_is_only_named_and_noise_is_not_collinear():
    rng = np.random.default_rng(0)
    parts = rng.normal(size=(200, 3))
    rounded = Table.unnamed(np.column_stack([(parts[:, 0] + parts[:, 2]).round(2), parts]))
    redundancy = find_redundancy(rounded, Knowledge.none(4))
    assert len(redundancy.kept) == 4
    assert "Nearly collinear: 'x0' (with 'x1', 'x3')." in redundancy.warnings[0]
    for shape in ((12, 40), (46, 40), (30, 300)):
        assert find_redundancy(Table.unnamed(rng.normal(size=shape)), Knowledge.none(shape[1])).warnings == ()
