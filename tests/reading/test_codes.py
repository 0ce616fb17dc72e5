import numpy as np
import pandas as pd
import pytest

from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table

N = 400
COLUMNS = {
    "normal": lambda rng: rng.normal(10, 2, N).round(2),
    "signed": lambda rng: rng.normal(0, 5, N).round(1),
    "age": lambda rng: rng.integers(18, 81, N),
    "grade": lambda rng: rng.integers(1, 6, N),
    "flag": lambda rng: rng.integers(0, 2, N),
    "income": lambda rng: rng.lognormal(10, 1, N).round(),
    "glucose": lambda rng: rng.lognormal(4.8, 0.4, N).round(),
    "counts": lambda rng: rng.negative_binomial(1, 0.08, N),
    "few counts": lambda rng: rng.poisson(3, N),
    "hours": lambda rng: rng.choice([0, 1, 2, 4, 8, 24], N),
    "doses": lambda rng: rng.choice([1, 3], N),
    "wide counts": lambda rng: rng.poisson(100, N),
    "capped": lambda rng: rng.normal(85, 10, N).round().clip(0, 99),
    "price": lambda rng: rng.choice([49, 199, 299, 499], N),
    "balance": lambda rng: rng.normal(0, 600, N).round(),
}


def with_cells(kind, values, seed=0):
    rng = np.random.default_rng(seed)
    column = COLUMNS[kind](rng).astype(float)
    column[: len(values)] = values
    return pd.DataFrame({"a": rng.permutation(column), "b": rng.normal(size=N)})


@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        ("normal", [-999] * 20),
        ("normal", [-999]),
        ("normal", [999, 999, -999, -999, -999]),
        ("normal", [-200] * 5),
        ("normal", [-9] * 5),
        ("signed", [-99] * 200),
        ("signed", [9999]),
        ("signed", [np.float32(-999.9)] * 3),
        ("age", [999]),
        ("age", [99] * 12),
        ("age", [-1] * 9),
        ("grade", [99]),
        ("grade", [9] * 9),
        ("grade", [97, 98, 98, 99, 99]),
        ("flag", [-99] * 9),
        ("income", [-999] * 9),
        ("income", [9_999_999] * 9),
        ("glucose", [999] * 9),
    ],
)
def test_a_code_that_stands_apart_is_missing_unless_it_is_kept(kind, codes):
    for seed in range(3):
        frame = with_cells(kind, codes, seed)
        reading = read_table(frame)
        np.testing.assert_array_equal(reading.table.missing[:, 0], frame["a"].isin(codes))
        assert any(f"--keep-values={round(float(codes[0]), 1):.10g}" in a for a in reading.warnings)
    kept = read_table(frame, ReadOptions(keep_values=[f"{code:.2f}" for code in codes]))
    np.testing.assert_array_equal(kept.table.values, frame)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("counts", [99]),
        ("counts", [99, 99]),
        ("few counts", [99]),
        ("few counts", [-1] * 9),
        ("doses", [9] * 90),
        ("hours", [96] * 50),
        ("flag", [8] * 50),
        ("wide counts", [99]),
        ("age", [99]),
        ("capped", [99]),
        ("price", [999] * 50),
        ("income", [999, 9999]),
        ("balance", [-999, 999]),
        ("signed", [-9] * 5),
    ],
)
def test_a_true_value_stays_even_where_another_column_has_it_as_a_code(kind, values):
    for seed in range(5):
        frame = with_cells(kind, values, seed).assign(c=with_cells("grade", [99] * 9)["a"])
        assert read_table(frame).table.missing.sum(axis=0).tolist() == [0, 0, 9]


def test_a_code_that_one_column_shows_is_known_where_it_piles_up_in_another(load):
    frame = with_cells("balance", [-999] * 30).assign(c=with_cells("normal", [-999] * 5)["a"])
    assert load(frame).table.missing.sum(axis=0).tolist() == [30, 0, 5]


def test_a_doubtful_code_is_named_and_can_be_declared(load):
    frame = with_cells("normal", [-9])
    assert "-9 stands apart in 'a', and was used as a number" in load(frame).warnings[0]
    assert load(frame, missing_values=["-9"]).table.missing.sum() == 1


def test_a_code_among_words_is_no_level(load):
    frame = with_cells("normal", []).assign(smoker=np.resize(["yes", "no", "no", "yes", "-99"], N))
    assert load(frame).table.levels == {"smoker": ("no", "yes")}
    assert len(load(frame, keep_values=["-99"]).table.levels["smoker"]) == 3
