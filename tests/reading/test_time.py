import io

import numpy as np
import pandas as pd
import pytest

from tactic.errors import InputError
from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table

N = 60
RNG = np.random.default_rng(0)
DAYS = pd.date_range("2023-12-01", periods=N)
MONTHS = pd.date_range("2015-01-01", periods=N, freq="MS")
QUARTERS = pd.period_range("1980Q1", periods=N, freq="Q")
HOURS = pd.date_range("2024-03-30", periods=N, freq="h")
VALUES = pd.DataFrame(RNG.normal(size=(N, 2)).round(3), columns=["a", "b"])
CLOCKS = {
    "typed": ({"when": DAYS}, 1, "day"),
    "day first": ({"Date": DAYS.strftime("%d/%m/%Y")}, 1, "day"),
    "month first": ({"Date": DAYS.strftime("%m/%d/%y")}, 1, "day"),
    "dotted": ({"Datum": DAYS.strftime("%d.%m.%y")}, 1, "day"),
    "short year first": ({"Date": DAYS.strftime("%y-%m-%d")}, 1, "day"),
    "in words": ({"Date": DAYS.strftime("%A, %B %d, %Y")}, 1, "day"),
    "as in Stata": ({"Date": DAYS.strftime("%d%b%Y")}, 1, "day"),
    "digits": ({"date": DAYS.strftime("%Y%m%d").astype(int)}, 1, "day"),
    "serial days": ({"date": 45_000 + 7 * np.arange(N)}, 1, "week"),
    "epoch": ({"ts": 1_700_000_000 + 300 * np.arange(N)}, 5, "minute"),
    "epoch in ms": ({"timestamp": 1_700_000_000_000 + 20 * np.arange(N)}, 20, "millisecond"),
    "summer time": ({"at": pd.date_range("2024-03-30", periods=N, freq="h", tz="Europe/Paris")}, 1, "hour"),
    "local days": ({"at": pd.date_range("2024-03-01", periods=N, tz="Europe/Paris")}, 1, "day"),
    "twelve hours": ({"at": HOURS.strftime("%m/%d/%Y %I:%M %p")}, 1, "hour"),
    "date and clock": ({"Date": HOURS.strftime("%Y-%m-%d"), "Time": HOURS.strftime("%H:%M")}, 1, "hour"),
    "date and hour": ({"Date": HOURS.strftime("%Y-%m-%d"), "hour": HOURS.hour}, 1, "hour"),
    "firsts of months": ({"Date": MONTHS.strftime("%d/%m/%Y")}, 1, "month"),
    "firsts, month first": ({"Date": MONTHS.strftime("%m/%d/%Y")}, 1, "month"),
    "ends of months": ({"Date": pd.date_range("2015-01-01", periods=N, freq="BME")}, 1, "month"),
    "as in Excel": ({"Month": MONTHS.strftime("%b-%y")}, 1, "month"),
    "months as digits": ({"month": MONTHS.strftime("%Y%m").astype(int)}, 1, "month"),
    "periods": ({"period": QUARTERS}, 1, "quarter"),
    "quarter first": ({"when": QUARTERS.strftime("Q%q %Y")}, 1, "quarter"),
    "weeks": ({"when": pd.date_range("2020-06-01", periods=N, freq="7D").strftime("%G-W%V")}, 1, "week"),
    "business days": ({"Date": pd.bdate_range("2024-01-03", periods=N)}, 1, "business day"),
    "year": ({"Year": 1950 + np.arange(N)}, 1, "year"),
    "year and quarter": ({"year": QUARTERS.year, "quarter": QUARTERS.quarter}, 1, "quarter"),
    "year and Q": ({"year": QUARTERS.year, "qtr": QUARTERS.strftime("Q%q")}, 1, "quarter"),
    "year and month": ({"Month": MONTHS.strftime("%B"), "Year": MONTHS.year}, 1, "month"),
    "three parts": ({"year": DAYS.year, "month": DAYS.month, "day": DAYS.day}, 1, "day"),
    "date and its year": ({"year": MONTHS.year, "date": MONTHS}, 1, "month"),
    "day": ({"day": 1 + np.arange(N)}, 1, "day"),
    "t": ({"t": np.arange(N)}, 1, "step"),
    "seconds": ({"Time (s)": (0.1 * np.arange(N)).round(1)}, 0.1, "second"),
}


@pytest.mark.parametrize("form", CLOCKS)
def test_a_time_is_found_and_puts_shuffled_rows_in_order(form, load, assert_same):
    columns, step, unit = CLOCKS[form]
    reading = load(VALUES.assign(**columns).sample(frac=1, random_state=0))
    table = reading.table
    assert_same(reading, VALUES)
    np.testing.assert_array_equal(table.time.of_row, np.arange(N))
    assert (table.time.step, table.time.unit, table.serial, table.subjects) == (step, unit, None, None)
    assert set(reading.left_out) == set(columns)
    assert any("is the time" in note and "--time" in note for note in reading.notes)
    assert reading.warnings == ()


def test_typed_times_of_an_index_a_workbook_and_parquet(read, assert_same):
    book, dated = io.BytesIO(), VALUES.assign(when=DAYS)[::-1]
    dated.to_excel(book, index=False)
    readings = [read(book.getvalue(), "a.xlsx"), read(dated.set_index("when").to_parquet(), "a.parquet")]
    for index in (DAYS, QUARTERS, DAYS - DAYS[0], pd.Index(1950 + np.arange(N), name="year")):
        readings.append(read_table(VALUES.set_axis(index)[::-1]))
    for reading in readings:
        assert_same(reading, VALUES)
        np.testing.assert_array_equal(reading.table.time.of_row, np.arange(N))


def test_a_row_of_units_may_give_the_form_of_the_dates(read, assert_same):
    names, rows = VALUES.assign(date=DAYS).to_csv(index=False).split("\n", 1)
    assert_same(read(f"{names}\nscore,$,yyyy-mm-dd\n{rows}"), VALUES)


def test_missing_dates_and_dropped_rows_leave_gaps(load):
    kept = np.delete(np.arange(N), [3, 20, 21, 22])
    np.testing.assert_array_equal(load(VALUES.assign(date=DAYS).iloc[kept]).table.time.of_row, kept)
    holed = VALUES.assign(a=VALUES["a"].iloc[kept])
    assert load(holed).table.time is None
    for frame in (holed, holed.assign(date=DAYS)):
        np.testing.assert_array_equal(load(frame, missing="drop").table.time.of_row, kept)


MEASUREMENTS = {
    "age": {"age": 20 + np.arange(N)},
    "dose": {"dose": 1 + np.arange(N)},
    "a duration": {"time": RNG.exponential(100, N).round(1)},
    "a sorted duration": {"time": np.sort(RNG.exponential(100, N).round(1))},
    "whole days": {"days": RNG.poisson(8, N)},
    "a model year": {"year": 2010 + np.arange(N) // 6},
    "a season": {"month": 1 + np.arange(N) % 12},
    "scattered months": {"year": RNG.integers(1940, 2000, N), "month": RNG.integers(1, 13, N)},
}


@pytest.mark.parametrize("case", MEASUREMENTS)
def test_measurements_that_sound_like_a_time_stay_nodes(case, load, assert_same):
    frame = VALUES.assign(**MEASUREMENTS[case])
    reading = load(frame)
    assert_same(reading, frame)
    assert (reading.table.time, reading.table.subjects) == (None, None)


def test_birthdays_and_the_dates_of_transactions_are_no_time(load, assert_same):
    born = load(VALUES.assign(birth_date=DAYS[::-1]))
    sales = load(VALUES.assign(date=DAYS[RNG.integers(9, size=N)]))
    for reading in (born, sales):
        assert_same(reading, VALUES)
        assert reading.table.time is None
    assert any("'date' repeats" in note and "--subject" in note for note in sales.notes)


def test_of_several_dates_the_even_one_is_the_time(load, assert_same):
    reading = load(VALUES.assign(due=DAYS[0] + pd.to_timedelta(RNG.permutation(900)[:N], "D"), seen=DAYS))
    assert_same(reading, VALUES)
    assert reading.warnings == ("Left out 'due' (dates or times).",)


def test_dates_that_read_both_ways_are_never_guessed(load, assert_same):
    dates = [f"{a}/{b}/2020" for a, b in 1 + np.argwhere(np.ones((12, 12)))[RNG.permutation(144)[:N]]]
    reading = load(VALUES.assign(date=dates))
    assert_same(reading, VALUES)
    assert any("day or the month first" in warning for warning in reading.warnings)
    with pytest.raises(InputError, match="day or the month first"):
        load(VALUES.assign(date=dates), time=["date"])


def test_the_options_overrule(load, assert_same):
    frame = VALUES.assign(year=2050 - np.arange(N))
    unordered = load(frame, time=["none"])
    assert_same(unordered, frame)
    assert (unordered.table.serial, unordered.table.time) == (False, None)
    assert_same(load(frame, columns=["a,b,year"]), frame)
    assert_same(load(frame, columns=["a,b"]), VALUES[::-1])
    assert_same(load(frame, exclude=["year"]), VALUES)
    for options, serial, max_lag in [
        ({"time": ["year"]}, True, None),
        ({"max_lag": 4}, True, 4),
        ({"max_lag": 0}, None, 0),
        ({"max_lag": "none"}, None, 0),
    ]:
        table = load(frame, **options).table
        assert (table.serial, table.max_lag) == (serial, max_lag)
    parts = VALUES.assign(quarter=QUARTERS.quarter, year=QUARTERS.year)[::-1]
    assert_same(load(parts, time=["year,quarter"]), VALUES)
    depth = np.cumsum(RNG.exponential(size=N))
    assert_same(load(VALUES.assign(depth=depth)[::-1], time=["depth"]), VALUES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": ["word"]}, "row 1 of 'word' cannot be read as a time"),
        ({"time": ["typo"]}, "row 8 of 'typo' cannot be read as a time"),
        ({"time": ["twice"]}, "'twice' repeats, as in rows 1 and 2; .* --subject"),
        ({"time": ["a,b"]}, "do not make one time"),
        ({"time": ["dat"]}, "no column 'dat'"),
        ({"time": ["a"], "subject": ["a"]}, "named by both --time and --subject"),
        ({"max_lag": 21, "exclude": ["typo"]}, "too long, since the table has 60 rows; give at most 20"),
        ({"max_lag": -1}, "whole number of steps"),
        ({"max_lag": 2, "time": ["none"]}, "cannot go with it"),
    ],
)
def test_a_bad_time_or_lag_is_refused(options, message):
    typo = DAYS.strftime("%Y-%m-%d").where(np.arange(N) != 7, "2023-13-45")
    frame = VALUES.assign(word=RNG.choice(["x", "y", "z"], N), typo=typo, twice=np.arange(N) // 2)
    with pytest.raises(InputError, match=message):
        read_table(frame, ReadOptions(**options))


def test_a_few_flawed_dates_are_named_by_row_and_totals_are_still_found(read):
    frame = VALUES.abs().assign(date=DAYS.strftime("%Y-%m-%d"))[::-1].reset_index(drop=True)
    frame.loc[4, "date"], frame.loc[10, "date"] = "", frame.loc[9, "date"]
    frame.loc[N] = [frame["a"].sum(), frame["b"].sum(), ""]
    reading = read(frame.to_csv(index=False))
    assert reading.table.n == N - 1
    repeated, totals, blank = reading.warnings
    assert "as in rows 11 and 12" in repeated
    assert totals.startswith("Left out row 62: it holds the totals")
    assert blank.startswith("Left out row 6, whose time")


def test_a_pile_at_a_limit_is_noted_but_not_in_counts_grades_or_amounts(load):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "cut": rng.normal(20, 2, 300).round(2).clip(19.5),
            "count": 1 + rng.negative_binomial(0.2, 0.02, 300),
            "grade": rng.integers(1, 9, 300).clip(4),
            "spent": rng.normal(size=300).clip(0),
        }
    )
    [note] = [note for note in load(frame).notes if "piles up at a limit" in note]
    assert note.startswith("'cut'")
    assert "lowest value, 19.5" in note
