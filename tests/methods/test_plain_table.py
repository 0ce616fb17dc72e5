from dataclasses import dataclass, replace

import numpy as np
import pytest

from tactic.graphs.knowledge import Knowledge
from tactic.input_files import input_files_of
from tactic.methods.discovery import Discovery, Method, handled_by
from tactic.methods.plain_table import run_method
from tactic.tables.table import Environments, Table, Time


@pytest.fixture
def table():
    """The level numbered 1 is the highest, and that numbered 2 lies between."""
    rng = np.random.default_rng(0)
    site = rng.integers(3, size=200)
    effects = np.array([0, 4, 2])[site, None] + rng.normal(size=(200, 2))
    kinds = ("unordered", "continuous", "continuous")
    return Table(np.column_stack([site, effects]), ("site", "a", "b"), kinds, {"site": ("x", "y", "z")})


def given(table, *handles):
    """The table that a method gets, and the result."""
    seen = []

    def method(table, knowledge, rng):
        seen.append(table)
        return Discovery(np.zeros((3, 3)), np.zeros((3, 3), bool), warnings=("own",), generated=table.values)

    method.handles = handles
    found = run_method(method, table, Knowledge.none(3), np.random.default_rng(0))
    return seen[0], found


def with_gaps(table, share):
    gaps = np.random.default_rng(1).random(table.values.shape) < share
    return replace(table, values=np.where(gaps, np.nan, table.values))


def test_what_a_method_handles_reaches_it_untouched(table):
    table = replace(with_gaps(table, 0.2), environments=Environments(np.arange(200) % 2, ("p", "q")))
    seen, found = given(table, "categories", "missing", "environments")
    assert seen is table
    assert found.warnings == ("own",)
    seen, found = given(table)
    assert not (seen.unordered.any() or seen.missing.any() or seen.environments)
    assert [warning.split(",")[0].split("use ")[-1] for warning in found.warnings] == [
        "categories",
        "missing cells",
        "environments",
        "own",
    ]


@pytest.mark.parametrize("base", [object, Method])
def test_a_method_has_the_protocols_defaults_whether_or_not_it_inherits_them(base, tmp_path):
    @dataclass(frozen=True)
    class Bare(base):
        pass

    @dataclass(frozen=True)
    class Full(base):
        handles = ("missing",)

        def input_files(self):
            return [str(tmp_path)]

    assert (handled_by(Bare()), input_files_of(Bare())) == ((), [])
    assert (handled_by(Full()), input_files_of(Full())) == (("missing",), [tmp_path])


def test_levels_become_grades_whatever_their_numbers(table):
    seen, found = given(table)
    assert seen.levels["site"][1] == "z"
    np.testing.assert_array_equal(found.generated, table.values)
    renumbered = table.values.copy()
    renumbered[:, 0] = (renumbered[:, 0] + 1) % 3
    np.testing.assert_array_equal(given(replace(table, values=renumbered))[0].values, seen.values)


def test_a_few_incomplete_rows_are_dropped_and_many_are_filled(table):
    few, many = with_gaps(table, 0.01), with_gaps(table, 0.2)
    np.testing.assert_array_equal(given(few, "categories")[0].values, few.values[~few.missing.any(axis=1)])
    filled = given(many, "categories")[0].values
    np.testing.assert_array_equal(np.where(many.missing, np.nan, filled), many.values)
    assert (filled == table.values)[many.missing[:, 0], 0].mean() > 0.55


def test_subjects_are_pooled_and_time_is_ignored_with_a_warning(table):
    table = replace(table, subjects=np.arange(200) // 10, time=Time(np.arange(200.0) % 10), serial=True)
    assert given(table, "categories", "subjects", "rows")[0] is table
    seen, found = given(table, "categories")
    assert (seen.subjects, seen.time) == (None, None)
    assert "the rows of all 20 were pooled" in found.warnings[0]
    assert "cannot use time" in found.warnings[1]


def test_a_series_keeps_the_places_of_its_dropped_rows(table):
    holed = with_gaps(table, 0.01)
    seen, _ = given(holed, "categories", "rows")
    np.testing.assert_array_equal(seen.time.of_row, np.flatnonzero(~holed.missing.any(axis=1)))
