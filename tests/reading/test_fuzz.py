"""Seeded property tests: a well-formed table reads back, and bad bytes cause nothing but an InputError."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tactic.errors import InputError
from tactic.reading.numbers import spell

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
NAMES = [
    "<script>",
    "=1+1",
    'a"b',
    "p44/42",
    "$x_1$",
    "größe",
    "a,b",
    "a;b",
    "dose (mg)",
    "it's",
    "x y z",
    "Na",
    "T2",
]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = draw(st.sampled_from([12, 60, 320])), len(names)
    values = (rng.normal(size=shape) * 10.0 ** rng.integers(0, 7, len(names))).round(
        draw(st.sampled_from([2, 4]))
    )
    marks = draw(st.sampled_from([",.", ".,", " ,", "'."]))
    grouping = draw(st.sampled_from(["", ","]))
    file = io.StringIO()
    writer = csv.writer(
        file,
        delimiter=draw(st.sampled_from(",;\t| ")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    writer.writerows(draw(st.sampled_from([[], [["Results"]], [["Trial 7"], []]])))
    writer.writerow(names)
    writer.writerows(
        [f"{value:{grouping}.4f}".translate(str.maketrans(",.", marks)) for value in row] for row in values
    )
    writer.writerows([[]] * draw(st.integers(0, 2)))
    return (
        names,
        values,
        file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))),
    )


@seeded
@given(table=tables())
def test_any_dialect_reads_back_exactly(table, read):
    names, values, content = table
    found = read(content).table
    assert list(found.names) == names
    np.testing.assert_array_equal(found.values, values)


def assert_usable_or_refused(read, content):
    with suppress(InputError):
        table = read(content).table
        assert not np.isinf(table.values).any()
        assert len(set(table.names)) == table.d >= 2


@seeded
@given(table=tables(), data=st.data())
def test_a_damaged_file_gives_a_table_or_a_message(table, data, read):
    content = table[2]
    pieces = st.sampled_from(
        [b'"', b"\n", b",", b";", b"\0", b"\xff", b"e", b"-", b"#", b"NA", b" "]
    ) | st.binary(max_size=4)
    for _ in range(data.draw(st.integers(1, 5))):
        at = data.draw(st.integers(0, len(content)))
        content = content[:at] + data.draw(pieces) + content[at + data.draw(st.sampled_from([0, 1, 9])) :]
    assert_usable_or_refused(read, content)


CELLS = [
    "",
    "1",
    "0",
    "2.5",
    "1,5",
    "1.234",
    "-3",
    "(4)",
    "5-",
    "1e400",
    "inf",
    "NA",
    "-",
    "yes",
    "no",
    "5 kg",
    "$3",
    "Total",
    "2024-01-31",
    "\uff11",
    "#",
    "id",
    "1 000",
    "\u221e",
]


@seeded
@given(
    columns=st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), min_size=1, max_size=4),
    seed=st.integers(0, 99),
    delimiter=st.sampled_from(";\t, "),
)
def test_any_mixture_of_cells_gives_a_table_or_a_message(columns, seed, delimiter, read):
    rng = np.random.default_rng(seed)
    rows = [
        [rng.choice(CELLS if row < seed % 3 else cells) for cells in columns]
        for row in range(rng.integers(1, 30))
    ]
    assert_usable_or_refused(read, "\n".join(delimiter.join(row) for row in rows))


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_typed_number_is_spelt_exactly_and_without_a_mark(value):
    assert float(spell(value)) == pytest.approx(value, rel=0, abs=0)
    assert not set(spell(value)) & set(".,")
