import numpy as np
import pandas as pd
import pytest

from tactic.errors import InputError
from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table

N = 400
RNG = np.random.default_rng(1)
DAYS = pd.date_range("2024-01-01", periods=N)
LABELS = {
    "n": (np.arange(1, N + 1), "a row index"),
    "Unnamed: 0": (np.arange(N) * 2, "a row index"),
    "PatientID": (RNG.permutation(N) + 1000, "an identifier"),
    "sample_id": ([f"S{i}" if i % 9 == 0 else str(i) for i in range(N)], "an identifier"),
    "born": (DAYS.strftime("%b %d, %Y"), "dates"),
    "date": (RNG.integers(45000, 45040, N), "dates"),
    "created_at": (RNG.integers(1_700_000_000, 1_700_000_050, N), "dates"),
    "comment": ([f'he said "no, {i}"\nand left' for i in range(N)], "free text"),
    "rare": (np.where(np.arange(N) < 4, RNG.normal(size=N), np.nan), "almost all gaps"),
    "unused": (np.full(N, np.nan), "empty"),
}


@pytest.mark.parametrize("name", LABELS)
def test_labels_are_left_out_by_name(name, frame, load, assert_same):
    values, reason = LABELS[name]
    reading = load(pd.concat([pd.DataFrame({name: values}), frame], axis=1))
    assert_same(reading, frame)
    assert reading.left_out == (name,)
    assert reading.warnings[0].startswith(f"Left out '{name}' ({reason}")


@pytest.mark.parametrize("name", ["lipid", "ID", "time", "NO", "index", "Na"])
def test_measurements_with_suspicious_names_stay(name, frame, load, assert_same):
    frame[name] = np.random.default_rng(0).normal(size=N)
    assert_same(load(frame), frame)


def test_whole_numbers_that_only_resemble_an_index_stay(frame, load, assert_same):
    frame = frame.assign(age=np.arange(20, N + 20), NO=RNG.permutation(3 * N)[:N])
    assert_same(load(frame), frame)


def test_columns_and_exclude_override(frame, load):
    frame = frame.assign(id=np.arange(N), day=DAYS, **{"a, b": frame["p44/42"] ** 2})
    chosen = load(frame, columns=("id,day", "a, b")).table
    assert chosen.names == ("id", "day", "a, b")
    np.testing.assert_array_equal(np.diff(chosen.values[:, :2], axis=0), 1)
    assert load(frame, exclude=("p44/42, heart rate",)).table.names == ("Température (°C)", "a, b")
    with pytest.raises(InputError, match=r"--exclude: .*'heartrate'; did you mean 'heart rate'"):
        load(frame, exclude=("heartrate",))


def test_free_text_is_refused_on_request(frame, load):
    with pytest.raises(InputError, match=r"'note' \(free text.*cannot be modelled"):
        load(frame.assign(note=LABELS["comment"][0]), columns=("p44/42", "note"))


@pytest.mark.parametrize(
    "words", [("no", "yes"), (False, True), ("F", "M"), ("None", "Mild"), ("-", "+"), ("low", "high")]
)
def test_two_values_become_binary(words, frame, load):
    answers = np.random.default_rng(0).integers(2, size=N)
    table = load(frame.assign(answer=np.array(words)[answers])).table
    np.testing.assert_array_equal(table.values[:, -1], answers)
    assert table.binary.tolist() == [False, False, False, True]


def test_case_and_spaces_do_not_make_a_third_value(frame, load):
    reading = load(frame.assign(smoker=["Yes", "no", " yes", "NO"] * (N // 4)))
    assert reading.table.levels == {"smoker": ("no", "Yes")}
    assert reading.table.values[:4, -1].tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("mark", [np.nan, "", "NA", "n/a", "#DIV/0!", "-", ".", "*"])
def test_missing_cells_are_kept_and_counted(mark, frame, load, assert_same):
    holed = frame.astype(object)
    holed.iloc[:3, 1] = mark
    reading = load(holed)
    assert_same(reading, frame.mask(holed.ne(frame)))
    assert "The table has 3 missing cells ('p44/42' 3)." in reading.notes
    assert reading.warnings == ()


def test_the_other_policies_drop_fill_or_refuse(frame, load, assert_same):
    holed = frame.astype(float)
    holed.iloc[:100, 0] = holed.iloc[90:120, 2] = np.nan
    with pytest.raises(InputError, match=r"120 of 400 .*\(°C\)' 100, 'heart rate' 30\); choose missing=drop"):
        load(holed, missing="error")
    assert_same(load(holed, missing="drop"), frame[120:])
    filled = load(holed, missing="impute").table.values
    assert np.isfinite(filled).all()
    np.testing.assert_array_equal(np.where(holed.isna(), np.nan, filled), holed)


def test_too_many_cells_are_not_imputed(frame, load, monkeypatch):
    monkeypatch.setattr("tactic.reading.limits.MOST_IMPUTED", N)
    with pytest.raises(
        InputError, match="takes up to 400 cells, and the table has 1,200; choose missing=auto"
    ):
        load(frame.mask(frame < -9), missing="impute")


def test_columns_never_seen_together_are_named_and_dropping_is_not_advised(frame, load):
    holed = frame.astype(float)
    holed.iloc[::2, 0] = holed.iloc[1::2, 1] = np.nan
    reading = load(holed)
    assert np.argwhere(reading.unlinked).tolist() == [[0, 1], [1, 0]]
    assert "never seen in the same row: 'Température (°C)' with 'p44/42'" in reading.warnings[0]
    with pytest.raises(InputError, match="choose missing=auto"):
        load(holed, missing="error")


def test_absence_is_called_predicted_only_if_it_is(frame):
    frame["site"] = RNG.choice(["north", "south", "east"], N)
    for seed in range(10):
        assert read_table(frame.mask(np.random.default_rng(seed).random(frame.shape) < 0.25)).warnings == ()
    for rule, cause in ((frame["heart rate"] > 100, "'heart rate'"), (frame["site"] == "east", "'site'")):
        holed = frame.assign(**{"p44/42": frame["p44/42"].mask(rule)})
        assert f"predicted by other columns: 'p44/42' (by {cause})" in read_table(holed).warnings[0]
    assert "(by the environment)" in read_table(holed, ReadOptions(environment="site")).warnings[0]


def test_words_and_infinities_can_be_declared_missing(frame, load, assert_same):
    holed = frame.astype(object)
    holed.iloc[0, 0], holed.iloc[1, 1] = "<LOD", np.inf
    assert_same(load(holed, missing_values=("<LOD", "inf"), missing="drop"), frame[2:])


def test_doubts_are_raised_only_with_cause(frame, load):
    assert load(frame).warnings == ()
    assert load(frame.sort_values("p44/42")).warnings == ()
    assert load(frame.assign(age=np.random.default_rng(0).integers(60, 100, N))).warnings == ()
    assert "20 rows are few for 3 columns" in load(frame[:20]).warnings[0]
    assert "time series" in load(frame.rolling(5).mean().dropna()).warnings[0]
