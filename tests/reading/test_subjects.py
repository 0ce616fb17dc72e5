import numpy as np
import pandas as pd
import pytest

from tactic.api.keywords import checked_request
from tactic.cli.table_arguments import TableParser, read_options
from tactic.errors import InputError
from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table

PEOPLE, VISITS = 8, 6
RNG = np.random.default_rng(0)
WHO, VISIT = np.repeat(np.arange(PEOPLE), VISITS), np.tile(np.arange(VISITS), PEOPLE)
NAMES = np.array([f"Secret{letter} Person" for letter in "ABCDEFGH"])[WHO]
WORDS = np.array(["Art", "Biology", "History", "Maths", "Music", "Latin", "Physics", "Drama"])[WHO]
VALUES = pd.DataFrame({"a": WHO + RNG.random(len(WHO)).round(3) / 2, "b": RNG.normal(size=len(WHO)).round(3)})


def assert_panel(table, names=("a", "b")):
    """The whole part of `a` shows whose row it is."""
    assert table.names == names
    np.testing.assert_array_equal(table.subjects, WHO)
    assert not np.ptp(table.values[:, 0].astype(int).reshape(PEOPLE, VISITS), axis=1).any()


PANELS = {
    "patients by visit": {"PatientID": 101 + WHO, "visit": 1 + VISIT},
    "names by labelled visit": {"Name": NAMES, "Visit": [f"V{visit}" for visit in VISIT]},
    "countries by year": {"country": WORDS, "year": 1990 + 5 * VISIT},
    "with their codes": {"country": WORDS, "iso": [f"C{word[:3]}" for word in WORDS], "year": 1990 + VISIT},
    "firms by number": {"firm": WHO, "year": 1990 + VISIT},
    "long identifiers": {"user_id": 10**18 + WHO, "Days": VISIT},
    "within sites": {"site_id": WHO // 2, "subject": WHO, "week": VISIT},
}


@pytest.mark.parametrize("case", PANELS)
def test_a_panel_is_the_same_in_any_order(case, load):
    frame = VALUES.assign(**PANELS[case])
    table, shuffled = (load(rows).table for rows in (frame, frame.sample(frac=1, random_state=0)))
    assert_panel(table)
    np.testing.assert_array_equal(table.time.of_row, VISIT)
    np.testing.assert_array_equal(shuffled.values, table.values)


def test_neither_labels_nor_units_decide_the_order_of_subjects(load):
    first = load(VALUES.assign(patient=WHO, visit=VISIT)).table
    second = load((1 - 3 * VALUES[["b", "a"]]).assign(patient=WORDS, visit=VISIT)).table
    np.testing.assert_allclose(second.values[:, ::-1], 1 - 3 * first.values)


def test_subjects_share_one_clock(load):
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * (WHO + VISIT), "D")
    table = load(VALUES.assign(patient=NAMES, seen=dates)).table
    np.testing.assert_array_equal(table.time.of_row, table.values[:, 0].astype(int) + VISIT)
    assert table.time.unit == "week"


@pytest.mark.parametrize("names", [("who", "when"), (None, None)])
def test_a_multiindex_gives_subject_and_time(names):
    table = read_table(VALUES.set_axis(pd.MultiIndex.from_arrays([WORDS, VISIT], names=names))[::-1]).table
    assert_panel(table)
    np.testing.assert_array_equal(table.time.of_row, VISIT)


def test_a_counter_of_any_name_is_the_time_but_a_dose_or_a_duration_is_not(load):
    assert_panel(load(VALUES.assign(id=WHO, Messung=1 + VISIT)).table)
    for name, values in (("dose", 1 + VISIT), ("time", RNG.exponential(size=len(WHO))), ("age", 30 + VISIT)):
        table = load(VALUES.assign(id=WHO, **{name: values})).table
        assert_panel(table, ("a", "b", name))
        assert table.time is None


def test_a_month_that_starts_over_does_not_put_january_first(load):
    dates = pd.date_range("2023-10-01", periods=VISITS, freq="MS")[VISIT]
    frame = VALUES.assign(b=VISIT**2, patient=NAMES, month=dates.month)
    for rows in (frame, frame.assign(date=dates).sample(frac=1, random_state=0)):
        table = load(rows).table
        assert_panel(table, ("a", "b", "month"))
        np.testing.assert_array_equal(table.values[:, 1], VISIT**2)


def test_without_a_time_each_subjects_rows_keep_their_order(load):
    table = load(VALUES.assign(b=VISIT**2, Name=NAMES).iloc[np.argsort(VISIT, kind="stable")]).table
    assert_panel(table)
    np.testing.assert_array_equal(table.values[:, 1], VISIT**2)


def test_school_subjects_and_flags_are_nodes_but_people_never_are(load):
    for name, labels in (
        ("Subject", WORDS),
        ("student", np.where(WHO % 2, "yes", "no")),
        ("patient", WHO % 2),
    ):
        table = load(VALUES.assign(**{name: labels})).table
        assert (table.names, table.subjects) == (("a", "b", name), None)
    for name, labels in (("Subject", NAMES), ("Name", WORDS), ("patient", np.where(WHO % 2, "Ann", "Bo"))):
        table = load(VALUES.assign(**{name: labels})).table
        assert (table.names, table.subjects is None) == (("a", "b"), False)
        assert load(VALUES.assign(**{name: labels}), subject=["none"]).table.names == ("a", "b")
    assert load(VALUES.assign(Name=WORDS), categorical=["Name"]).table.names == ("a", "b", "Name")


def test_a_label_of_many_even_levels_is_the_subject(load):
    frame = pd.DataFrame(RNG.normal(size=(200, 2)), columns=["a", "b"])
    even = load(frame.assign(farm=[f"F{row % 40}" for row in range(200)])).table
    assert np.bincount(even.subjects).tolist() == [5] * 40
    skewed = load(frame.assign(farm=[f"F{max(row // 2, 60)}" for row in range(200)])).table
    assert (skewed.names[-1], skewed.subjects) == ("farm", None)


def test_an_arm_or_environment_that_tells_series_apart_keeps_its_role(load):
    assert_panel(load(VALUES.assign(arm=WORDS, day=VISIT)).table, ("a", "b", "arm"))
    table = load(VALUES.assign(lot=WORDS, day=VISIT), environment="lot").table
    assert_panel(table)
    assert [table.environments.labels[at] for at in table.environments.of_row] == [
        WORDS[VISITS * int(a)] for a in table.values[:, 0]
    ]


def test_suppliers_that_take_turns_do_not_cut_up_a_series(load, assert_same):
    reading = load(VALUES.assign(supplier_id=RNG.integers(3, size=len(WHO)), day=np.arange(len(WHO))))
    assert_same(reading, VALUES)
    assert reading.table.subjects is None


def test_several_columns_can_name_the_subject(load):
    assert_panel(load(VALUES.assign(site=WHO // 2, cage=WHO % 2, t=VISIT), subject=["site,cage"]).table)


def test_the_flags_and_the_keywords_say_the_same():
    frame = VALUES.assign(cage=WHO, sweep=VISIT)[::-1]
    request = checked_request(
        frame, time="sweep", subject="cage", max_lag=np.int64(2), method="empty", bootstrap=2
    )
    assert_panel(request.reading.table)
    assert "the rows of all 8 were pooled" in request.run().discovery.warnings[0]
    flags = ["table.csv", "--out", "out", "--time", "sweep", "--subject", "cage", "--max-lag", "2"]
    given = read_options(TableParser("discover", "", "", "").parse_args(flags)).given()
    assert given == request.config["reading"] == {"time": ["sweep"], "subject": ["cage"], "max_lag": 2}


def test_repeated_times_are_reported_by_row_and_never_by_label():
    frame = VALUES.assign(Name=NAMES, visit=VISIT // 2)
    found = read_table(frame)
    assert (found.table.names, found.table.time) == (("a", "b", "visit"), None)
    with pytest.raises(InputError, match="repeats within a subject of 'Name', as in rows 1 and 2") as refusal:
        read_table(frame, ReadOptions(time=["visit"]))
    once = read_table(frame.assign(visit=np.where(np.arange(len(WHO)) == 9, 2, VISIT)))
    assert "as in rows 1 and 2" in found.warnings[0]
    assert "as in rows 9 and 10" in once.warnings[0]
    assert "Secret" not in repr([found, once, refusal.value])


def test_subjects_with_one_row_and_too_long_a_lag(load):
    frame = VALUES.assign(who=np.arange(len(WHO))[::-1], t=VISIT)
    reading = load(frame, subject=["who"])
    assert (reading.table.subjects, reading.left_out) == (None, ("who",))
    assert any("has one row" in warning for warning in reading.warnings)
    with pytest.raises(InputError, match="has one row"):
        load(frame, subject=["who"], time=["t"])
    with pytest.raises(InputError, match="the longest subject has 6 rows; give at most 2"):
        load(frame.assign(who=NAMES), max_lag=3)


def test_a_few_words_under_subject_are_shown_only_on_request(load):
    frame = VALUES.assign(Subject=np.array(["Alice", "Bruno", "Chen"])[WHO % 3])
    reading = load(frame)
    assert reading.table.levels == {"Subject": ("group a", "group b", "group c")}
    assert reading.table.kinds[-1] == "unordered"
    assert "Alice" not in " ".join((*reading.notes, *reading.warnings))
    assert load(frame, categorical=["Subject"]).table.levels == {"Subject": ("Alice", "Bruno", "Chen")}
