import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.reader import read_table

HIDDEN_ROW = '</table:table-row><table:table-row table:visibility="filter">'


def rows_of(frame):
    return [list(frame.columns), *frame.to_numpy().tolist()]


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_xlsx_with_a_title_a_margin_and_a_sheet_of_notes(frame, read, assert_same):
    rows = [["Trial 7"], [], *([None, *row] for row in rows_of(frame)), [], [None, "Source: the lab"]]
    reading = read(xlsx(About=[["Read me"]], Data=rows), "table.xlsx")
    assert_same(reading, frame)
    assert "The table is on the sheet 'Data', and not 'About'." in reading.notes
    assert "The names are in row 3." in reading.notes


def test_two_sheets_of_data_need_a_choice(frame, read, assert_same):
    content = xlsx(Spring=rows_of(frame[:20]), Autumn=rows_of(frame[20:50]))
    with pytest.raises(InputError, match="'Spring', 'Autumn'; choose with --sheet"):
        read(content)
    assert_same(read(content, sheet="Autumn"), frame[20:50])
    assert_same(read(content, sheet=1), frame[:20])
    with pytest.raises(InputError, match="no sheet 'Winter'"):
        read(content, sheet="Winter")


def test_a_workbook_s_numbers_are_never_ambiguous(read, assert_same):
    frame = pd.DataFrame(
        np.random.default_rng(0).integers(1001, 9999, (30, 3)) / 1000, columns=[400.5, 410.25, 433]
    )
    assert_same(read(xlsx(Data=rows_of(frame)), decimal=","), frame, ["400.5", "410.25", "433"])


def test_merged_cells_fill_their_range_and_hidden_rows_are_mentioned(frame, read, assert_same):
    frame = frame[:40].assign(**{"heart rate": np.repeat([60, 75, 90, 80], 10)})
    book, file = (
        openpyxl.load_workbook(io.BytesIO(xlsx(About=[], Data=[["Trial"], *rows_of(frame)]))),
        io.BytesIO(),
    )
    for cells in ("A1:C1", "C3:C12", "C13:C22", "C23:C32", "C33:C42"):
        book["Data"].merge_cells(cells)
    book["Data"].row_dimensions[5].hidden = book["Data"].row_dimensions[9].hidden = True
    book.save(file)
    reading = read(file.getvalue())
    assert_same(reading, frame)
    assert reading.warnings[0].startswith("Read 2 rows that the sheet hides")


def test_xls_with_hidden_rows_and_a_stray_cell(frame, read, assert_same):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for number, row in enumerate(rows_of(frame)):
        for place, value in enumerate(row):
            sheet.write(number, place, value)
    sheet.row(4).hidden = sheet.row(8).hidden = True
    sheet.write(65_535, 1, 7)
    book.save(file)
    reading = read(file.getvalue(), "table.xls")
    assert_same(reading, frame)
    assert reading.warnings == (
        "Left out what lies far from the table: row 65536.",
        "Read 2 rows that the sheet hides or filters out.",
    )


@pytest.mark.parametrize("cells", [["Z1048576"], ["XFD1"], ["B70000", "XFD1048576"]])
def test_stray_cells_are_dropped_before_the_sheet_is_laid_out(cells, frame, read, assert_same):
    book, file = openpyxl.load_workbook(io.BytesIO(xlsx(Data=rows_of(frame[:50])))), io.BytesIO()
    for cell in cells:
        book["Data"][cell] = " " if cell[0] == "Z" else 1
    book.save(file)
    reading = read(file.getvalue())
    assert_same(reading, frame[:50])
    assert reading.warnings == (f"Left out what lies far from the table: cell {', cell '.join(cells)}.",)


def test_a_sheet_of_answers_in_words_is_a_table_and_a_codebook_is_not(read):
    answers = pd.DataFrame(
        np.random.default_rng(0).choice(["Agree", "Disagree"], (300, 3)), columns=list("abc")
    )
    summary = [["Question", "Count", "Percent"], *([f"Q{row}", row, row / 3] for row in range(20))]
    codebook = [
        ["Name", "Meaning", "Type"],
        *([f"Q{row}", f"Question {row}", "ab"[row % 2]] for row in range(400)),
    ]
    assert read(xlsx(Codebook=codebook, Responses=rows_of(answers))).table.n == 300
    with pytest.raises(InputError, match="'Summary', 'Responses'; choose with --sheet"):
        read(xlsx(Summary=summary, Responses=rows_of(answers)))


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_with_value_labels(version, read):
    rng, file = np.random.default_rng(0), io.BytesIO()
    codes = pd.DataFrame(
        {"region": [1, 2, 3, 9] * 15, "mood": [1, 2, 3, 4, 5, 8] * 10, "x": rng.normal(size=60)}
    )
    labels = {
        "region": {1: "West", 2: "East", 3: "North", 9: "Refused"},
        "mood": {1: "Very bad", 5: "Very good", 8: "Don't know"},
    }
    codes.to_stata(file, write_index=False, value_labels=labels, version=version)
    table = read(file.getvalue(), "table.dta").table
    assert table.levels == {"region": ("West", "East", "North")}
    assert table.kinds == ("unordered", "continuous", "continuous")
    expected = codes.assign(
        region=codes["region"].replace(9, np.nan) - 1, mood=codes["mood"].replace(8, np.nan)
    )
    np.testing.assert_array_equal(table.values, expected)


def test_spss_with_its_grades_and_missing_values_and_sas_with_its_zeros(tmp_path):
    frame = pd.DataFrame({"grade": [3.0, 1, 2] * 20, "x": [0, 1.5, -4, 7] * 15})
    pyreadstat.write_sav(
        frame,
        tmp_path / "table.sav",
        variable_value_labels={"grade": {1: "bronze", 2: "silver", 3: "gold"}},
        variable_measure={"grade": "ordinal"},
        missing_ranges={"x": [7]},
    )
    table = read_table(tmp_path / "table.sav").table
    assert (table.kinds[0], table.levels) == ("ordered", {"grade": ("bronze", "silver", "gold")})
    np.testing.assert_array_equal(table.values, frame.replace(7, np.nan) - [1, 0])
    pyreadstat.write_xport(frame, tmp_path / "table.xpt")
    np.testing.assert_array_equal(read_table(tmp_path / "table.xpt").table.values, frame)


def test_ods(frame, read, assert_same):
    def cell(value):
        kind, attribute = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{attribute}="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows_of(frame))
    rows = rows.replace("</table:table-row><table:table-row>", HIDDEN_ROW, 1)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    reading = read(file.getvalue(), "table.ods")
    assert_same(reading, frame)
    assert reading.warnings == ("Read 1 row that the sheet hides or filters out.",)


def test_text_that_calls_itself_xls(frame, read, assert_same):
    assert_same(read(frame.to_csv(sep="\t", index=False), "export.xls"), frame)


def test_parquet_npy_and_objects(frame, read, assert_same):
    assert_same(read(frame.to_parquet(), "table.parquet"), frame)
    file = io.BytesIO()
    np.save(file, frame.to_numpy())
    for reading in (
        read(file.getvalue(), "table.npy"),
        read_table(frame.to_numpy()),
        read_table(frame.to_numpy().tolist()),
    ):
        assert_same(reading, frame, ["x0", "x1", "x2"])
    for data in (
        frame,
        frame.to_dict("list"),
        frame.to_records(index=False),
        frame.convert_dtypes(),
        frame.astype(object),
        frame.astype(str),
    ):
        assert_same(read_table(data), frame)


def test_pickled_arrays_are_not_loaded(read):
    file = io.BytesIO()
    np.save(file, np.array([[{}, {}]] * 20, dtype=object))
    with pytest.raises(InputError, match="Object arrays cannot be loaded"):
        read(file.getvalue())


def test_masked_cells_are_missing(frame):
    masked = np.ma.masked_array(frame.to_numpy(), np.eye(len(frame), 3, dtype=bool))
    np.testing.assert_array_equal(read_table(masked).table.missing, masked.mask)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.zeros(30), r"shape \(30,\)"),
        (np.zeros((3, 30, 2)), "shape"),
        (np.zeros((0, 2)), "0 rows"),
        (np.ones((30, 2), dtype=complex), "complex"),
        (pd.DataFrame(), "0 rows"),
        ([[1, 2], [3]], "not a table"),
        (None, "give a path, a DataFrame"),
    ],
)
def test_what_is_not_a_table_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


def test_an_archive_that_unpacks_past_the_limit_is_not_opened(read, monkeypatch):
    monkeypatch.setitem(limits.MOST, "bytes", 10_000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "0" * 20_000)
    for content in (file.getvalue(), gzip.compress(b"0" * 20_000)):
        with pytest.raises(InputError, match=r"20,000 bytes and the limit"):
            read(content)
