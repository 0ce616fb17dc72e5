from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tactic.graphs.knowledge import Knowledge
from tactic.reading.knowledge.rules import Rules
from tactic.tables.relations.redundancy import find_redundancy
from tactic.tables.table import Table


def found(table, knowledge=None):
    """Each computed column with its sources."""
    redundancy = find_redundancy(table, knowledge or Knowledge.none(table.d))
    return {table.names[one.column]: {table.names[at] for at in one.sources} for one in redundancy.computed}


def table_of(frame):
    return Table(frame.to_numpy(dtype=float), tuple(frame))


def measured(n, seed):
    rng = np.random.default_rng(seed)
    height, pre = rng.normal(170, 9, n).round(), rng.normal(140, 12, n)
    return pd.DataFrame(
        {
            "height": height,
            "weight": (height**2 * rng.normal(26e-4, 4e-4, n)).round(1),
            "pre": pre.round(1),
            "post": (pre + rng.normal(-3, 8, n)).round(1),
            "items": rng.poisson(3, n),
            "price": rng.lognormal(2, 0.5, n).round(2),
            "treated": rng.integers(2, size=n),
        }
    )


def digits(values, count):
    return values.map(lambda value: float(f"{value:.{count}g}"))


FORMULAS = {
    "change": (lambda f: f.post - f.pre, "is 'post' - 'pre'"),
    "drop": (lambda f: (f.pre - f.post).round(), "is 'pre' - 'post', rounded"),
    "mean": (lambda f: ((f.pre + f.post) / 2).round(1), "is the mean of 'pre', 'post', rounded"),
    "score": (
        lambda f: (0.3 * f.height + 0.7 * f.pre).round(1),
        "is a weighted sum of 'height', 'pre', rounded",
    ),
    "map": (lambda f: ((f.pre + 2 * f.post) / 3).round(), "is a weighted sum of 'pre', 'post', rounded"),
    "bmi": (
        lambda f: (1e4 * f.weight / f.height**2).round(1),
        "is proportional to 'weight' / 'height'^2, rounded",
    ),
    "total": (lambda f: f["items"] * f.price, "is 'items' * 'price'"),
    "ratio": (lambda f: digits(f.price / f.weight, 3), "is 'price' / 'weight', rounded"),
    "pct": (lambda f: (100 * (f.post - f.pre) / f.pre).round(1), "is 100 * 'post' / 'pre' - 100, rounded"),
    "share": (lambda f: (f.price / (f.price + f.pre)).round(4), "is 'price' / ('price' + 'pre'), rounded"),
    "product": (lambda f: f.treated * f.weight, "is 'weight' * 'treated'"),
    "pounds": (lambda f: (2.20462 * f.weight).round(), "is a conversion of 'weight', rounded"),
}


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize(("rows", "gaps"), [(80, 0), (500, 0.08)])
def test_a_formula_is_found_and_spelt_out(name, rows, gaps):
    compute, formula = FORMULAS[name]
    frame = measured(rows, seed=0).assign(**{name: compute})
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < gaps)
    assert find_redundancy(table_of(frame), Knowledge.none(8)).set_aside == {7: formula}


@pytest.mark.parametrize("name", ["change", "drop", "bmi", "total", "pct", "share", "product"])
def test_signs_and_digits_show_the_computed_column_under_any_name_and_in_any_place(name):
    for seed in range(3):
        values = measured(300, seed).assign(result=FORMULAS[name][0]).to_numpy(dtype=float)
        assert list(found(Table.unnamed(values).select(np.random.default_rng(seed).permutation(8)))) == ["x7"]


def test_single_precision_and_a_few_mistyped_rows_hide_nothing():
    frame = measured(400, 0).astype(np.float32).assign(change=FORMULAS["change"][0])
    frame.loc[:2, "change"] += 10
    assert found(table_of(frame)) == {"change": {"pre", "post"}}


@pytest.mark.parametrize(
    ("rows", "columns", "gaps"), [(200, 8, 0), (300, 8, 0.1), (400, 30, 0.2), (80, 150, 0)]
)
def test_totals_keep_their_parts_in_any_order(rows, columns, gaps):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns)) * rng.uniform(1, 2, (1, columns)) + 9
    values[:, 0], values[:, 4] = values[:, 1:4].sum(axis=1), values[:, 5:7].mean(axis=1)
    values[:, 7] = rng.integers(3, size=rows)
    table = Table.unnamed(np.where(rng.random(values.shape) < gaps, np.nan, values))
    table = replace(table, kinds=(*table.kinds[:7], "unordered", *table.kinds[8:]))
    for _ in range(3):
        assert found(table.select(rng.permutation(columns))) == {"x0": {"x1", "x2", "x3"}, "x4": {"x5", "x6"}}


def test_subtotals_and_a_total_of_many_items_are_all_set_aside():
    items = np.random.default_rng(0).integers(1, 6, (300, 40))
    sums = np.column_stack([items[:, :3].sum(axis=1), items[:, 3:].sum(axis=1), items.sum(axis=1)])
    assert set(found(Table.unnamed(np.hstack([sums, items])))) == {"x0", "x1", "x2"}


@pytest.mark.parametrize(
    ("knowledge", "computed", "assumed"),
    [
        ({}, "change", True),
        ({"tiers": [["pre"], ["post"], ["change"]]}, "change", False),
        ({"tiers": [["pre", "change"], ["post"]]}, "post", False),
        ({"exogenous": ["change"], "required": [["pre", "post"]]}, "post", False),
        ({"required": [["treated", "change"]]}, "post", True),
        ({"required": [["change", "price"]]}, "change", True),
    ],
)
def test_knowledge_decides_which_column_is_computed(knowledge, computed, assumed):
    table = table_of(measured(200, 0).assign(change=FORMULAS["change"][0]))
    (one,) = find_redundancy(table, Rules(knowledge, table.names).knowledge()).computed
    assert (table.names[one.column], one.assumed) == (computed, assumed)


def test_the_codes_of_categories_are_not_numbers():
    first, second = np.random.default_rng(0).integers(3, size=(2, 100))
    values = np.column_stack([first, second, first + second, (first + 1) % 3]).astype(float)
    table = replace(Table.unnamed(values), kinds=("unordered",) * 4)
    assert find_redundancy(table, Knowledge.none(4)).set_aside == {3: "duplicates 'x0'"}


def test_a_tight_relation_with_noise_beyond_its_rounding_is_only_named():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    table = Table.unnamed(np.column_stack([a + b + 0.005 * noise, a, b]).round(3))
    redundancy = find_redundancy(table, Knowledge.none(3))
    assert len(redundancy.kept) == 3
    assert "Nearly collinear: 'x0' (with 'x1', 'x2')." in redundancy.warnings[0]


@pytest.mark.parametrize("shape", [(12, 30), (30, 24), (30, 40), (300, 10)])
def test_ordinary_columns_are_not_computed(shape):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=shape)
    arms = rng.integers(2, size=shape)
    for values in (
        noise,
        (3 + noise + rng.normal(size=(shape[0], 1))).round().clip(1, 5),
        (50 + 5 * noise.cumsum(axis=1)).round(),
        np.exp(0.3 * noise.cumsum(axis=1)).round(2),
        np.hstack([arms, 10 * arms + noise]).round(1),
        rng.poisson(0.1, shape),
    ):
        redundancy = find_redundancy(Table.unnamed(values), Knowledge.none(values.shape[1]))
        assert redundancy.computed == redundancy.shares == ()
