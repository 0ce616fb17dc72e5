import numpy as np
import pandas as pd
import pytest

from tactic.errors import InputError
from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table


def cases(d, n=60):
    rng = np.random.default_rng(d)
    return pd.DataFrame(
        rng.normal(size=(n, d)) @ rng.normal(size=(d, d)), columns=[f"v{i}" for i in range(d)]
    )


def lower(matrix, diagonal=0):
    return matrix.where(np.tri(len(matrix), k=diagonal, dtype=bool))


def ragged(matrix):
    return "\n".join(" ".join(map(str, row[: place + 1])) for place, row in enumerate(matrix.to_numpy()))


def with_p_values(matrix):
    rows = {"r": matrix, "p": matrix.abs() / 7 + np.arange(len(matrix)) / 100, "N": matrix * 0 + 60}
    return pd.concat(rows).swaplevel().loc[matrix.index]


MATRICES = {
    "correlations": lambda f: f.corr().round(2).to_csv(),
    "covariances": lambda f: f.cov().to_csv(index=False, sep=";", decimal=","),
    "bare": lambda f: f.corr().to_csv(index=False, header=False),
    "lower triangle": lambda f: lower(f.corr()).round(3).to_csv(),
    "upper triangle of covariances, with zeros": lambda f: lower(f.cov()).T.fillna(0).to_csv(),
    "no diagonal": lambda f: lower(f.corr(), -1).round(3).to_csv(),
    "typeset": lambda f: lower(f.corr(), -1).round(2).to_csv().replace("-", "\u2212"),
    "two kinds": lambda f: lower(f.corr()).fillna(f.corr("spearman")).to_csv(),
    "with means": lambda f: pd.concat([f.corr(), f.agg(["mean", "std", "count"])]).to_csv(),
    "as in a paper": lambda f: (
        "Table 1\n"
        + pd.concat([f.agg(["mean", "std"]).T, lower(f.corr(), -1)], axis=1).to_csv(float_format="%.2f**")
    ),
    "Tetrad's": lambda f: f"60\n{' '.join(f)}\n{ragged(f.cov().round(4))}",
    "SPSS's": lambda f: with_p_values(f.corr()).round(3).to_csv(),
}


@pytest.mark.parametrize("form", MATRICES)
def test_a_matrix_is_refused_as_one(form, read):
    for d in (5, 12, 50):
        with pytest.raises(InputError, match=r"(correlation|covariance) matrix.*needs rows of cases"):
            read(MATRICES[form](cases(d)))


def test_a_matrix_in_memory_is_refused_too():
    for data in (cases(12).corr(), cases(12).cov().to_numpy()):
        with pytest.raises(InputError, match="needs rows of cases"):
            read_table(data)


def test_square_tables_of_cases_are_no_matrices():
    rng = np.random.default_rng(0)
    for n, d in [(10, 3), (12, 5), (12, 12), (20, 20), (40, 15)] * 4:
        gaps = np.where(rng.random((n, d)) < 0.15, np.nan, rng.uniform(-1, 1, (n, d)))
        for values in (gaps, rng.integers(1, 6, (n, d)), rng.poisson(0.3, (n, d)), rng.random((n, d)) < 0.5):
            assert read_table(values).table.d == d


def by_samples(names, heading=None):
    rng = np.random.default_rng(0)
    values = (rng.normal(8, 2, (15, 1)) + rng.normal(size=(15, len(names)))).round(3)
    return pd.DataFrame(values, pd.Index([f"TP{row}" for row in range(15)], name=heading), names)


@pytest.mark.parametrize(
    ("names", "heading"),
    [
        ([f"sample{i}" for i in range(24)], None),
        ([f"GSM10{i}" for i in range(24)], "ID_REF"),
        ([f"ctrl_rep{i}" for i in range(12)], "name"),
        ([f"S{i}" for i in range(24)], "Gene symbol"),
    ],
)
def test_variables_in_rows_are_refused_until_the_table_is_turned(names, heading, read, assert_same):
    frame = by_samples(names, heading)
    for load in (
        lambda **options: read(frame.to_csv(), **options),
        lambda **options: read("Expression\n" + frame.to_csv(sep="\t"), **options),
        lambda **options: read_table(frame, ReadOptions(**options)),
        lambda **options: read_table(frame.reset_index(), ReadOptions(**options)),
    ):
        with pytest.raises(InputError, match=r"variables seem to be in rows.*--transpose"):
            load()
        assert_same(load(transpose=True), frame.T)
        assert_same(load(transpose=False), frame)


def test_numbers_alone_only_warn_of_variables_in_rows(read):
    assert "--transpose" in " ".join(read(by_samples(list("abcdefghijkl")).to_csv()).warnings)


def test_the_names_of_genes_show_variables_in_rows_whatever_their_values(read):
    frame = cases(30, n=15).add_prefix("S")
    with pytest.raises(InputError, match="--transpose"):
        read(frame.set_axis([f"ENSG000{row}" for row in range(15)]).to_csv())


def test_a_turned_table_may_hold_words_and_r_s_row_names(read):
    frame = pd.DataFrame(
        {"age": np.arange(30.0, 50), "sex": ["f", "m"] * 10}, [f"Patient {i}" for i in range(20)]
    )
    table = read(frame.T.to_csv(index_label=False), transpose=True).table
    assert (table.names, table.n, table.levels) == (("age", "sex"), 20, {"sex": ("f", "m")})


def test_named_cases_in_rows_are_left_alone(read):
    rng = np.random.default_rng(0)
    measures = pd.DataFrame(
        rng.lognormal(size=(60, 4)) * [1, 10, 100, 5], columns=["length", "gc", "exons", "tpm"]
    )
    items = pd.DataFrame(rng.integers(1, 4, (60, 1)) + rng.integers(3, size=(60, 6))).add_prefix("Q")
    for frame, heading in ((measures, "gene"), (items, "name"), (items, None)):
        labelled = frame.set_axis(pd.Index([f"A{row}x" for row in range(60)], name=heading))
        assert "transpose" not in " ".join(read(labelled.to_csv()).warnings)


@pytest.mark.parametrize("levels", [[2, 2, 2, 2], [2, 3, 4, 2, 5], [3, 2]])
def test_a_first_row_of_level_counts_is_no_case(levels, load, assert_same):
    frame = pd.DataFrame(np.random.default_rng(0).integers(levels, size=(90, len(levels)))).add_prefix("v")
    reading = load(pd.DataFrame([levels, *frame.to_numpy()], columns=frame.columns))
    assert_same(reading, frame)
    assert "number of levels" in reading.warnings[0]
    highest_first = frame.sort_values(list(frame), ascending=False)
    assert_same(load(highest_first), highest_first)
