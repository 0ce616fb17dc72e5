import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.reader import read_table


def text(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def spelt(frame, marks, **options):
    """With thousands separators; `marks` replace the comma and the point."""
    return text(frame.map(lambda value: f"{value:,}".translate(str.maketrans(",.", marks))), **options)


def aligned(frame):
    rows = [frame.columns, *frame.astype(str).to_numpy()]
    return "".join("".join(f"{cell:>20}" for cell in row) + "\n" for row in rows)


def with_line(frame, line, number):
    lines = text(frame).splitlines(keepends=True)
    return "".join([*lines[:number], line + "\n", *lines[number:]])


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


IMPORT_ID = '"{""ImportId"":""QID1"",""timeZone"":""Z""}"'
FORMS = {
    "comma": text,
    "tab": lambda f: text(f, sep="\t"),
    "semicolon": lambda f: text(f, sep=";"),
    "pipe": lambda f: text(f, sep="|"),
    "space, names quoted": lambda f: text(f, sep=" "),
    "space, aligned": aligned,
    "space after comma": lambda f: text(f, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "all quoted": lambda f: text(f, quoting=csv.QUOTE_ALL),
    "decimal comma": lambda f: text(f, sep=";", decimal=","),
    "decimal comma, tab": lambda f: text(f, sep="\t", decimal=","),
    "decimal comma, space": lambda f: text(f, sep=" ", decimal=","),
    "decimal comma, quoted": lambda f: text(f, decimal=","),
    "thousands comma": lambda f: spelt(f, ",."),
    "thousands comma, tab": lambda f: spelt(f, ",.", sep="\t"),
    "thousands point": lambda f: spelt(f, ".,", sep=";"),
    "thousands space": lambda f: spelt(f, " ,", sep=";"),
    "thousands narrow space": lambda f: spelt(f, "\u202f,", sep=";"),
    "thousands apostrophe": lambda f: spelt(f, "'.", sep=";"),
    "typographic minus": lambda f: text(f).replace("-", "\u2212"),
    "brackets for minus": lambda f: text(f.map(lambda value: f"({-value})" if value < 0 else value)),
    "units in cells": lambda f: text(f.astype(str) + np.array([" °C", "%", " bpm"], dtype=object)),
    "currency": lambda f: text(f.assign(**{"p44/42": f["p44/42"].map("${:,}".format)})),
    "utf-8 mark": lambda f: text(f).encode("utf-8-sig"),
    "utf-16": lambda f: text(f, sep="\t").encode("utf-16"),
    "utf-16 without mark": lambda f: text(f).encode("utf-16-le"),
    "utf-16 big-endian": lambda f: text(f).encode("utf-16-be"),
    "windows western": lambda f: text(f).encode("cp1252"),
    "decomposed accents": lambda f: text(f).replace("é", "e\u0301"),
    "crlf": lambda f: text(f, lineterminator="\r\n"),
    "cr": lambda f: text(f, lineterminator="\r"),
    "no last line end": lambda f: text(f).rstrip(),
    "title": lambda f: "Trial 7, spring 2024\n\n" + text(f),
    "title, padded": lambda f: "Trial 7;;\n;;\n" + text(f, sep=";"),
    "export details": lambda f: "Exported:,2024-01-31\nRows:,400\nBy:,the lab\n" + text(f),
    "comments": lambda f: "# one\n# two, three\n" + with_line(f, "# a remark", 200),
    "sep line": lambda f: "sep=;\n" + text(f, sep=";"),
    "units row": lambda f: with_line(f, "°C,ng/ml,bpm", 1),
    "sparse units row": lambda f: with_line(f, ",,[1/min]", 1),
    "group row": lambda f: "Vitals,Lab,\n" + text(f),
    "header repeated": lambda f: with_line(f, ",".join(f.columns), 30),
    "empty row": lambda f: with_line(f, ",,", 350),
    "empty line": lambda f: with_line(f, "", 350),
    "trailing rows": lambda f: text(f) + ",,\n,,\n\n  \n",
    "trailing columns": lambda f: text(f).replace("\n", ",,\n"),
    "trailing comma in data only": lambda f: text(f[:0]) + text(f, header=False).replace("\n", ",\n"),
    "footer": lambda f: text(f) + "\nTotal,1,2\nMean,3,4\nSource: the lab\n",
    "wide notes": lambda f: text(f) + "\nNotes:,in mg,see appendix\nSource:,a survey,2021\n",
    "totals without label": lambda f: text(f) + ",".join(map(str, f.sum().round(2))),
    "pandas index": lambda f: text(f, index=True),
    "R row names": lambda f: text(f, index=True, index_label=False, sep=" "),
    "names lined up by tabs": lambda f: text(f, sep="\t").replace("\t", "\t\t", 1),
    "space, long title": lambda f: "Results of the spring trial\n\n" + aligned(f),
    "qualtrics": lambda f: with_line(f, "How warm?,The level?,Your pulse?\n" + ",".join([IMPORT_ID] * 3), 1),
    "import ids alone": lambda f: with_line(f, ",".join([IMPORT_ID] * 3), 1),
    "gzip": lambda f: gzip.compress(text(f).encode()),
    "bzip2": lambda f: bz2.compress(text(f, sep=";", decimal=",").encode("cp1252")),
    "xz": lambda f: lzma.compress(text(f).encode()),
    "zstd": lambda f: pa.compress(text(f).encode(), "zstd", asbytes=True),
    "zip": lambda f: zipped({"data/table.csv": text(f), "__MACOSX/._table.csv": "", "README.txt": "Notes"}),
    "numpy header": lambda f: "# " + text(f),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_file_reads_like_the_clean_one(form, frame, read, assert_same):
    for rows in (25, 400):
        assert_same(read(FORMS[form](frame[:rows])), frame[:rows])


@pytest.mark.parametrize("names", [["µg", "°C", "niño"], ["a", "b", "T (°C)"], ["Größe", "b", "£"]])
def test_western_windows_text_is_read_and_called_a_guess(names, frame, read, assert_same):
    reading = read(text(frame, header=names).encode("cp1252"))
    assert_same(reading, frame, names)
    assert any("--encoding" in note for note in reading.notes)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp932", ["高", "中", "低"]),
        ("cp932", ["あい", "ああ", "あいう"]),
        ("cp932", ["イ", "ツ", "ア"]),
        ("cp1251", ["да", "нет", "иногда"]),
        ("cp1250", ["mały", "średni", "duży"]),
        ("gbk", ["男", "女", "其他"]),
        ("cp949", ["상", "중", "하"]),
    ],
)
def test_another_code_page_keeps_its_rows_and_levels_or_asks_for_its_name(encoding, labels, frame, read):
    frame = frame.set_axis(["a", "b", "c"], axis=1).assign(group=np.resize(labels, len(frame)))
    content = text(frame).encode(encoding)
    assert sorted(read(content, encoding=encoding).table.levels["group"]) == sorted(labels)
    try:
        reading = read(content)
    except InputError as error:
        assert "--encoding" in str(error)
    else:
        assert (reading.table.n, len(reading.table.levels["group"])) == (len(frame), 3)
        assert any("--encoding" in note for note in reading.notes)


@pytest.mark.parametrize("name", ["µg", "é", "Δt", "体重", "€", "≥65", "✓"])
def test_utf_8_is_never_taken_for_a_code_page(name, read):
    reading = read(f"a,{name}\n" + "-1.5,?\n0.25,-\n" + "".join(f"{i / 7:.2f},{i % 3}\n" for i in range(30)))
    assert reading.table.names == ("a", name)


@pytest.mark.parametrize("options", [{}, {"sep": " "}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("title", ["", "Results\n", "Results of the spring trial\n\n"])
def test_no_header(options, title, frame, read, assert_same):
    assert_same(read(title + text(frame, header=False, **options)), frame, ["x0", "x1", "x2"])


@pytest.mark.parametrize(
    "names", [["0", "1", "2"], ["2019", "2020", "2021"], ["400.5", "410.2", "433"], ["a", "450", "500"]]
)
def test_a_header_of_numbers(names, read, assert_same):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)), columns=names)
    assert_same(read(text(frame)), frame)
    assert_same(read(text(frame, index=True)), frame)


def test_a_first_row_that_could_be_either_is_refused(read, assert_same):
    frame = pd.DataFrame(np.random.default_rng(0).poisson(2, (50, 3)))
    with pytest.raises(InputError, match=r"could be column names or data.*--header 1 or none"):
        read(text(frame))
    assert_same(read(text(frame), header=1), frame, ["0", "1", "2"])
    assert read(text(frame), header="none").table.n == 51


def test_names_under_groups_take_the_group(frame, read):
    reading = read("Before,,After\n" + text(frame, header=["mean", "sd", "mean"]))
    assert reading.table.names == ("Before mean", "Before sd", "After mean")


def test_repeated_and_blank_names_are_told_apart(frame, read):
    reading = read(text(frame, header=["a", "a", ""]))
    assert reading.table.names == ("a", "a (2)", "x2")
    assert "repeats the name 'a'" in reading.warnings[0]


def test_a_last_row_called_max_is_a_summary_only_beside_others(frame, read, assert_same):
    named = text(frame[:30].set_axis([*(f"p{row}" for row in range(29)), "Max"]), index=True)
    assert_same(read(named), frame[:30])
    assert_same(read(named.replace("Max", "Ann") + "Min,1,2,3\nMax,4,5,6\n"), frame[:30])


def test_a_table_of_words_only(read):
    frame = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (30, 3)), columns=list("abc"))
    assert read(text(frame)).table.names == ("a", "b", "c")
    assert read(text(frame, header=False)).table.n == 30


@pytest.mark.parametrize("mark", ".,")
def test_three_digits_after_a_mark_are_ambiguous_until_settled(mark, read):
    values = np.random.default_rng(0).integers(1000, 9999, (30, 2))
    content = "a;b\n" + "".join(f"{a:,};{b:,}\n" for a, b in values).replace(",", mark)
    with pytest.raises(InputError, match=r"column 'a'.*decimals or thousands.*--decimal"):
        read(content)
    np.testing.assert_array_equal(read(content, decimal=mark).table.values, values / 1000)
    np.testing.assert_array_equal(read(content, decimal=".,".replace(mark, "")).table.values, values)


def test_other_cells_settle_an_ambiguous_column(read):
    values = np.random.default_rng(0).integers(1000, 9999, 30)
    beside_decimals = "a;b\n" + "".join(f"{a // 1000}.{a % 1000:03};{a % 7},5\n" for a in values)
    np.testing.assert_array_equal(read(beside_decimals).table.values[:, 0], values)
    below_a_thousand = "a\tb\n" + "".join(f"{a // 4:,}\t{a % 7}\n" for a in values)
    np.testing.assert_array_equal(read(below_a_thousand).table.values[:, 0], values // 4)


def test_one_decimal_among_whole_numbers_is_not_taken_for_thousands(read):
    content = "a\tb\n285.485\t1\n" + "".join(f"{200 + 7 * i}\t{i % 7}\n" for i in range(30))
    with pytest.raises(InputError, match="--decimal"):
        read(content)
    assert read(content, decimal=".").table.values[0, 0] == 285.485


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_very_long_cell_is_only_text(quote, frame, read, assert_same):
    notes = [f"note {row}" for row in range(30)]
    notes[25] = "long"
    content = text(frame[:30].assign(note=notes)).replace("long", quote + "word " * 40_000 + quote)
    assert_same(read(content), frame[:30])


@pytest.mark.parametrize("sep", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    ("comment", "every"),
    [("Three children.\nThey are 4, 7, 9", 50), ("1;2;3\n\n4\t5\t6 7\n" * 200, 99), ('a "b"\n1, 2, 3, 4', 1)],
)
def test_a_quoted_cell_may_hold_any_number_of_lines(sep, comment, every, frame, read, assert_same):
    comments = [f"{comment} {row}" if row % every == every // 2 else f"note {row}" for row in range(100)]
    reading = read(text(frame[:100].assign(comment=comments), sep=sep))
    assert_same(reading, frame[:100])
    assert len(reading.warnings) == 1


def test_quotes_that_take_in_rows_are_obeyed_and_named(read):
    rows = [f"{row / 7:.2f},{row % 5},note {row}" for row in range(40)]
    rows[10], rows[15] = '1.5,2,"tall', '2.5,3,about 6"'
    reading = read("a,b,note\n" + "\n".join(rows))
    assert reading.table.n == 35
    assert any("row 12 takes in 5 more lines" in warning for warning in reading.warnings)


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("answers", [[1, 2, 3, 4], ["Agree", "Disagree", "Neutral"]])
@pytest.mark.parametrize("header", [None, 1])
def test_a_survey_s_questions_are_neither_names_nor_data(ids, answers, header, read):
    frame = pd.DataFrame(np.random.default_rng(0).choice(answers, (120, 3)), columns=["Finished", "Q1", "Q2"])
    lines = [
        "Finished,What is your age?,Rate - your sleep at night",
        *([",".join([IMPORT_ID] * 3)] if ids else []),
    ]
    table = read(with_line(frame, "\n".join(lines), 1), header=header).table
    assert (table.names, table.n, table.missing.any()) == (("Finished", "Q1", "Q2"), 120, False)


def test_dropped_rows_are_counted(frame, read):
    reading = read(with_line(frame, "NA,NA,NA\n" * 3 + ",,\n" * 6 + ",,", 50))
    assert "Left out 7 rows (54, 55, 56, 57, 58 and 2 more): empty." in reading.notes
    assert "Dropped 3 of 403 rows, in which every cell is missing." in reading.notes


def test_a_stray_quote_among_words_is_named(read):
    with pytest.raises(InputError, match="row 22 opens a quote"):
        read("a,b\n" + "yes,no\nno,yes\n" * 10 + 'yes,"no\n' + "no,no\n" * 40)


@pytest.mark.parametrize("row", [5, 350])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1,5,2,5,70", "row {} has 5 fields, but row 1 has 3"),
        ("1.5,<0.1,70", "row {}, column 'p44/42': '<0.1' is not a number.*--missing-values"),
        ('1.5,"2,5",70', "row {}, column 'p44/42': '2,5' is not written like the other numbers"),
        ("1.5,-inf,70", "row {}, column 'p44/42': -inf is infinite"),
        ("1.5,1e200,70", "row {}, column 'p44/42': 1e.200 is too large"),
        ('1.5,2.5,"70', "row {} opens a quote"),
        ("low,high,unknown", "row {}, column 'Température .*'low' is not a number"),
    ],
)
def test_a_bad_row_is_named(row, line, cause, frame, read):
    with pytest.raises(InputError, match=cause.format(row + 1)):
        read(with_line(frame, line, row))


@pytest.mark.parametrize("row", [1, 2])
@pytest.mark.parametrize(
    "line", ["<0.1,<0.2,70", "<LOD,<LOD,<LOD", "n.d.,n.d.,n.d.", "err,x,70", "ND,BDL,LOW"]
)
def test_words_in_the_first_records_are_not_taken_for_names(row, line, frame, read):
    with pytest.raises(InputError, match=f"row {row + 1}, column 'Temp.* is not a number"):
        read(with_line(frame, line, row))


def test_a_first_record_of_labels_and_a_stray_word_is_not_taken_for_names(read):
    rows = "".join(f"{'North' if i % 3 else 'South'},{'yes' if i % 2 else 'no'},{i / 7}\n" for i in range(30))
    with pytest.raises(InputError, match="row 2, column 'weight': 'heavy' is not a number"):
        read("region,smoker,weight\nNorth,no,heavy\n" + rows)


def test_numbers_above_the_names_are_not_skipped_quietly(frame, read, assert_same):
    reading = read("a,b,c\n1,2,3\n\n" + text(frame))
    assert_same(reading, frame)
    assert reading.warnings == ("Left out rows 1, 2, above the data.",)


def test_a_short_row_is_reported_and_never_shifted(frame, read, assert_same):
    reading = read(with_line(frame, "1.5,2.5", 350), missing="drop")
    assert_same(reading, frame)
    assert "Too few fields in row 351" in reading.warnings[0]
    with pytest.raises(InputError, match="row 402 has 2 fields"):
        read(text(frame, sep=" ") + "1.5 2.5\n")


def test_unquoted_decimal_commas_between_commas_are_refused(frame, read):
    with pytest.raises(InputError, match="row 2 has 5 fields, but row 1 has 3"):
        read(text(frame).replace(".", ","))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff \n\n", "is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1.5,2\n3,4.5\n", "has 2 rows.*at least 10"),
        ("a\n" + "1.5\n2.5\n" * 10, "needs two columns.*only 'a'"),
        ("a\n" + "1,5\n2,25\n" * 10, "2 fields, but row 1 has 1|needs two columns"),
        ("a,b\n" + "".join(f"{i / 7},<LOD\n{i / 3},<LOD\n1,{i / 9}\n" for i in range(9)), "'<LOD' is not a"),
        ("# note\n" * 400 + "a,b\n", "lines of comments"),
        ("a" + ",1.5" * 20 + "\nb" + ",2.5" * 20, "transpose"),
        ('[{"a": 1}]', "holds JSON"),
        (gzip.compress(b"a,b", mtime=0)[:-9], "damaged"),
        (b"7z\xbc\xaf", "unpack it first"),
        (bytes(range(256)) * 9, "is not text|--encoding"),
        pytest.param(zipped({"a.csv": "", "b.csv": ""}), "holds 'a.csv', 'b.csv'; unpack", id="two files"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0broken", "damaged"),
        (b"PAR1\x15broken", "damaged.*Parquet"),
        (b"\x93NUMPYbroken", "damaged"),
    ],
)
def test_a_file_without_a_table_is_refused_by_cause(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    "option",
    [
        {"header": 0},
        {"header": 900},
        {"decimal": ";"},
        {"delimiter": "ab"},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"sheet": "A"},
    ],
)
def test_a_bad_option_is_named(option, frame, read):
    with pytest.raises(InputError, match=next(iter(option))):
        read(text(frame), **option)


def test_an_unusual_delimiter_can_be_given(frame, read, assert_same):
    assert_same(read(text(frame, sep=":"), delimiter=":"), frame)


def test_limits_are_refused_with_a_way_forward(tmp_path, read):
    wide = io.StringIO()
    np.savetxt(wide, np.random.default_rng(0).random((12, limits.MOST_COLUMNS + 1)), "%.4f", ",")
    with pytest.raises(InputError, match=r"301 columns and the limit is 300.*--columns"):
        read(wide.getvalue())
    assert read(wide.getvalue(), columns=("x0,x300",)).table.names == ("x0", "x300")
    assert read_table(tmp_path / "table.csv", handles=["wide"]).table.d == 301
    with pytest.raises(InputError, match="2,001 columns and the limit is 2,000"):
        read_table(np.zeros((12, 2001)), handles=["wide"])
    with pytest.raises(InputError, match=r"limit is 5,000,000; use fewer rows"):
        read(b"1,2\n" * (limits.MOST["rows"] + 1000))
    with pytest.raises(InputError, match="limit is 5,000,000"):
        read_table(np.broadcast_to(0.0, (limits.MOST["rows"] + 1, 2)))
    with (tmp_path / "sparse.csv").open("wb") as file:
        file.truncate(limits.MOST["bytes"] + 1)
    with pytest.raises(InputError, match="bytes and the limit is 1,500,000,000"):
        read_table(tmp_path / "sparse.csv")
