import numpy as np
import pandas as pd
import pytest

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Remarks
from tactic.reading.knowledge.rules import Rules
from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table

N = 400


def drawn(labels):
    return np.array(labels, dtype=object)[np.random.default_rng(0).integers(len(labels), size=N)]


def last(reading):
    """The last column's kind, levels, and cells as labels."""
    table = reading.table
    levels = table.levels[table.names[-1]]
    return table.kinds[-1], levels, [None if np.isnan(at) else levels[int(at)] for at in table.values[:, -1]]


@pytest.mark.parametrize(
    "labels",
    [
        ("east", "north", "south"),
        ("Complete", "Mild", "None", "Transp."),
        ("AA", "Aa", "aa"),
        ("AS", "EU", "NA"),
        ("1 - North", "2 - East", "3 - South"),
    ],
)
def test_labels_become_one_unordered_node(labels, frame, load):
    kind, levels, cells = last(load(frame.assign(group=drawn(labels))))
    assert (kind, sorted(levels), cells) == ("unordered", sorted(labels), list(drawn(labels)))


@pytest.mark.parametrize(
    "labels",
    [
        ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"),
        ("1 - very dissatisfied", "2 - neutral", "3 - very satisfied"),
        ("ZERO", "LOW", "NORMAL", "HIGH"),
        ("none", "mild", "severe"),
        ("never", "sometimes", "always"),
        ("<5", "5-12", "12+"),
        ("0-3_days", "4-10_days", "11-30_days"),
        ("under 18", "18 to 64", "65 or older"),
        ("(-10.5, -2]", "(-2,100]", "(100, inf]"),
        ("1", "2", "3", "4+"),
        ("1st", "2nd", "10th"),
        ("<7.5", ">=7.5"),
        ("disagree", "agree"),
    ],
)
def test_usual_scales_and_ranges_are_grades(labels, frame, load):
    assert last(load(frame.assign(answer=drawn(labels)))) == ("ordered", labels, list(drawn(labels)))


def test_what_is_off_a_scale_is_missing(frame, load):
    answers = drawn(["low", "high", "medium", "Don't know"])
    answers[0] = "hihg"
    reading = load(frame.assign(answer=answers))
    assert last(reading)[:2] == ("ordered", ("low", "medium", "high"))
    assert reading.table.missing[:, -1].tolist() == [cell in ("hihg", "Don't know") for cell in answers]
    assert "'hihg' (1 cell)" in reading.warnings[0]


@pytest.mark.parametrize("edges", [[5, 10, 20], [5, 10, 15, 20]])
def test_a_declared_order_beats_the_alphabet(edges, frame):
    cut = pd.cut(np.random.default_rng(0).uniform(5, 20, N), edges)
    for column in (cut, cut.rename_categories(list("zyx")[: len(edges) - 1])):
        np.testing.assert_array_equal(read_table(frame.assign(cut=column)).table.values[:, -1], cut.codes)


def test_numbers_are_categories_or_grades_on_request(frame, load):
    frame = frame.assign(ward_id=drawn([10, 2, 7, -9]).astype(int))
    reading = load(frame, categorical=["ward_id"], missing_values=["-9"])
    assert last(reading)[:2] == ("unordered", ("2", "7", "10"))
    assert load(frame, ordinal=["ward_id"]).table.kinds[-1] == "ordered"
    assert (
        last(read_table(frame.rename(columns={"ward_id": "ward"}).astype({"ward": "category"})))[0]
        == "unordered"
    )
    assert last(load(frame.assign(x=drawn(["low", "mid", "high"])), categorical=["x"]))[0] == "unordered"


def test_an_order_that_the_labels_do_not_show_must_be_given(frame, load):
    frame = frame.assign(medal=drawn(["gold", "bronze", "silver"]))
    for given in (["medal=none<bronze<Silver<gold"], {"medal": ["bronze", "silver", "gold"]}):
        assert last(load(frame, ordinal=given))[:2] == ("ordered", ("bronze", "silver", "gold"))
    for options, cause in (
        ({"ordinal": ["medal"]}, 'is unclear.*--ordinal "medal=first<'),
        ({"ordinal": ["medal=bronze<gold"]}, "lacks 'silver'"),
        ({"ordinal": ["medal"], "categorical": ["medal"]}, "named by both"),
        ({"categorical": ["medals"]}, "--categorical: .*did you mean 'medal'"),
        ({"categorical": ["p44/42"]}, "400 different values"),
    ):
        with pytest.raises(InputError, match=cause):
            load(frame, **options)


def test_rare_levels_are_pooled_and_one_seen_once_is_missing(frame, load):
    sites = drawn(["north", "south", "east"])
    sites[0] = "nroth"
    reading = load(frame.assign(where=sites))
    assert last(reading)[2] == [None, *sites[1:]]
    assert "too rare for a level: 'nroth' (1 cell)" in reading.warnings[0]
    sites[1:7] = ["up", "down"] * 3
    assert last(load(frame.assign(where=sites)))[2] == ["(other)"] * 7 + list(sites[7:])
    many = np.repeat([f"town{chr(256 + 2 * place)}" for place in range(36)], [20] * 10 + [8] * 18 + [7] * 8)
    assert len(last(load(frame.assign(where=many), categorical=["where"]))[1]) == 29
    assert "only once" in load(frame.assign(died=["yes"] + ["no"] * (N - 1))).warnings[0]


@pytest.mark.parametrize("options", [{}, {"drop_first": True}, {"prefix": "", "prefix_sep": ""}])
def test_the_indicators_of_a_category_are_unlinked_and_other_binary_columns_are_not(options, frame, load):
    flags = pd.DataFrame(np.random.default_rng(1).random((N, 2)) < 0.3, columns=["has_a", "has_b"])
    dummies = pd.get_dummies(pd.DataFrame({"city": drawn(["New_York", "Oslo", "Rome"])}), **options)
    reading = load(pd.concat([frame, flags, dummies], axis=1))
    assert [reading.table.names[at] for at in np.flatnonzero(reading.unlinked.any(axis=0))] == list(dummies)


def with_targets(reading, interventions):
    rules, remarks = Rules({"interventions": interventions}, reading.table.names, reading.left_out), Remarks()
    return rules.with_targets(reading.table, remarks), " ".join(remarks.notes + remarks.warnings)


@pytest.mark.parametrize("labels", [("control", "Drug A", "none"), (0.0, 1.0, 2.5)])
def test_an_environment_is_no_node_and_takes_targets(labels, frame, load, assert_same):
    arms = drawn(labels)
    reading = load(frame.assign(arm=arms), environment="arm")
    assert_same(reading, frame)
    table, said = with_targets(reading, {labels[0]: None, labels[1]: "heart rate"})
    np.testing.assert_array_equal(table.acted_on, np.outer(arms == labels[1], [False, False, True]))
    assert f"act on nothing: '{labels[2]}'" in said
    assert "Acted on in every row" in with_targets(reading, dict.fromkeys(labels, "p44*"))[1]


def test_bad_experiments_are_named(frame):
    frame = frame.assign(arm=drawn(["control", "drug"]), fixed=1)
    reading = read_table(frame, ReadOptions(environment="arm"))
    for interventions, cause in (
        ({"durg": ["p44/42"]}, "no row has 'durg'; the labels are 'control', 'drug'"),
        ({"drug": ["p44"]}, "there is no column 'p44'"),
        (["drug"], "a list of columns for each environment"),
    ):
        with pytest.raises(InputError, match=cause):
            with_targets(reading, interventions)
    with pytest.raises(InputError, match="with --environment"):
        with_targets(read_table(frame), {"drug": ["p44/42"]})
    with pytest.raises(InputError, match="same in every row"):
        read_table(frame, ReadOptions(environment="fixed"))
    frame = frame.astype(object)
    frame.loc[:1, "arm"] = [None, "pilot"]
    frame.loc[frame["arm"] == "drug", ["p44/42", "heart rate", "fixed", "Température (°C)"]] = None
    frame.loc[frame.index[frame["arm"] == "drug"][:20], "fixed"] = 1
    said = " ".join(read_table(frame, ReadOptions(environment="arm")).warnings)
    for part in ("blank in 1 row", "all of 'pilot'", "Almost all gaps: the environment 'drug'"):
        assert part in said


def test_a_category_counts_towards_the_limit_of_cells_once_for_each_level(frame, load, monkeypatch):
    monkeypatch.setitem(limits.MOST, "cells", 6 * N)
    assert load(frame.assign(where=drawn(["north", "south", "east"]))).table.d == 4
    with pytest.raises(InputError, match="for each level of its categories, the table has 2,800 cells"):
        load(frame.assign(where=drawn(["north", "south", "east", "west"])))
