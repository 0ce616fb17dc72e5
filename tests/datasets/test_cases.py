import json
import shutil

import numpy as np
import pytest

import tactic
from tactic.cli.main import main
from tactic.datasets.real.cases import Case
from tactic.errors import InputError
from tactic.harness.application import planned_jobs

DATA = """dose,blood type,smoker,pain,environment
1.5,A,no,3,control
2.5,NA,yes,NA,control
,None,no,1,drug
4,A,yes,2,drug
"""
TRUTH = "cause,effect\ndose,pain\npain,dose\nblood type,pain\n"


def write(folder, name="mine", data=DATA, truth=TRUTH, absent=None, about=None):
    (folder / name).mkdir(parents=True)
    about = json.dumps(about) if isinstance(about, dict) else about
    for file, text in {
        "data.csv": data,
        "truth.csv": truth,
        "absent.csv": absent,
        "about.json": about,
    }.items():
        if text is not None:
            (folder / name / file).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Case(folder, name)


def draw(case, seed=0):
    return case(np.random.default_rng(seed))


def pairs(instance, matrix):
    return {tuple(instance.table.names[node] for node in pair) for pair in np.argwhere(matrix)}


def test_columns_are_shuffled_with_all_that_is_known_of_them(tmp_path):
    case = write(tmp_path, absent="cause,effect\npain,smoker\n", about={"targets": {"drug": ["dose"]}})
    instances = [draw(case, seed) for seed in range(4)]
    assert len({instance.table.names for instance in instances}) > 1
    for instance in instances:
        table, place = instance.table, instance.table.names.index
        assert pairs(instance, instance.truth) == {("dose", "pain"), ("pain", "dose"), ("blood type", "pain")}
        assert pairs(instance, instance.known & ~instance.truth) == {("pain", "smoker")}
        assert np.argwhere(table.acted_on).tolist() == [[2, place("dose")], [3, place("dose")]]
        assert {tuple(cell) for cell in np.argwhere(table.missing)} == {
            (2, place("dose")),
            (1, place("pain")),
        }
        assert table.levels == {"blood type": ("A", "NA", "None"), "smoker": ("no", "yes")}
        assert table.values[:, place("blood type")].tolist() == [0, 1, 2, 0]
        kinds = [table.kinds[place(name)] for name in ("dose", "blood type", "smoker")]
        assert kinds == ["continuous", "unordered", "ordered"]


def test_a_graph_is_complete_unless_absent_edges_are_listed_or_it_says_so(tmp_path):
    assert draw(write(tmp_path, "a")).known.sum() == 12
    assert draw(write(tmp_path, "b", about={"complete": False})).known.sum() == 3
    assert draw(Case(tmp_path, "a", environments=False)).table.environments is None


def test_a_series_keeps_its_rows_in_order_with_their_subjects_and_lags(tmp_path):
    data = "a,subject,b,c\n1,z,5,2\n3,z,4,2\n2,10,7,1\n0,10,1,3\n"
    case = write(tmp_path, data=data, truth="cause,effect,lag\na,b,2\na,b,0\nb,a,1\nc,b,1\n")
    for instance in (draw(case, seed) for seed in range(3)):
        table, names = instance.table, instance.table.names
        assert sorted(names) == ["a", "b", "c"] and table.subjects.tolist() == [0, 0, 1, 1]
        assert table.values[:, names.index("a")].tolist() == [1, 3, 2, 0]
        assert table.time is None and table.serial is None
        lags = {(names[cause], names[effect], lag) for cause, effect, lag in np.argwhere(instance.lags)}
        assert lags == {("a", "b", 2), ("a", "b", 0), ("b", "a", 1), ("c", "b", 1)}
        assert (instance.lags.any(axis=2) == instance.truth).all()
    plain = draw(write(tmp_path, "plain"))
    assert plain.lags is None and plain.table.subjects is None


def test_a_spreadsheets_csv_reads_like_a_clean_one(tmp_path):
    saved = "\ufeff" + DATA.replace(",", ", ").replace("\n", "\r\n") + ",,,,\r\n"
    clean, other = draw(write(tmp_path, "a")).table, draw(write(tmp_path, "b", saved)).table
    np.testing.assert_array_equal(other.values, clean.values)
    assert (other.names, other.levels) == (clean.names, clean.levels)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"data": DATA.replace(",", ";")}, "commas"),
        ({"data": DATA.replace("dose", "µg").encode("cp1252")}, "UTF-8"),
        ({"data": DATA + "1,2,3,4,5,6\n"}, "line 6"),
        ({"data": ""}, "mine/data.csv"),
        ({"data": "a,b\n"}, "at least 2 more"),
        ({"data": DATA.replace("dose", "")}, "column 1 needs a name"),
        ({"data": DATA.replace("pain", "dose")}, "column 4 needs a name"),
        ({"data": DATA.replace("yes", "no")}, "'smoker' does not vary"),
        ({"data": DATA.replace("1.5", "inf")}, "'dose' holds an infinite"),
        ({"data": DATA.replace("2,drug", "2,")}, "blank cell"),
        ({"data": "a,b\n<0.1,0\n" + "".join(f"{x},{x}\n" for x in range(40))}, "'<0.1' is not a number"),
        ({"data": "subject,a,b\nx,1,2\ny,2,1\nx,3,3\n"}, "data row 3 returns to an earlier subject"),
        ({"data": "subject,a,b\nx,1,2\n,2,1\n"}, "'subject' has a blank cell"),
        ({"truth": "cause,effect,lag\ndose,pain,-1\n"}, "whole number"),
        ({"truth": "cause,effect,lag\ndose,pain,9\n"}, "too long for 4 rows"),
        ({"truth": None}, "no truth.csv"),
        ({"truth": "cause,effect\ndoze,pain\n"}, "doze"),
        ({"absent": "cause,effect\ndose,pain\n"}, "in both"),
        ({"about": "{"}, "not JSON"),
        ({"about": {"complete": "yes"}}, "true or false"),
        ({"about": {"targets": {"drug": "dose"}}}, "a list of columns"),
        ({"about": {"targets": {"placebo": []}}}, "no row has the environment 'placebo'"),
        ({"about": {"targets": {"drug": ["doze"]}}}, "doze"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        draw(write(tmp_path, **files))


def test_a_sweep_of_cases_is_found_again_wherever_they_lie(tmp_path):
    def sweep(folder):
        return ["data=cases", f"data.path={tmp_path / folder}", "data.name=glob(*)", "method=empty"]

    def keys(folder):
        return [job.key for job in planned_jobs(["-m", *sweep(folder)])]

    write(tmp_path / "here", "2024", absent="cause,effect\npain,smoker\n")
    write(tmp_path / "here", "trial 2, é")
    assert main(["run", "-m", *sweep("here"), f"store={tmp_path / 'store'}", "wandb.mode=disabled"]) == 0
    jobs = tactic.load_results(tmp_path / "store").set_index("data.name").sort_index()
    assert jobs["auroc_offdiag"].to_dict() == {"2024": 0.5, "trial 2, é": 0.5}
    assert jobs["graph_f1"].isna().tolist() == [True, False]
    assert not any(tmp_path.name in file.read_text() for file in (tmp_path / "store/jobs").iterdir())

    shutil.move(tmp_path / "here", tmp_path / "there")
    assert keys("there") == jobs["key"].tolist()
    (tmp_path / "there/2024/truth.csv").write_text("cause,effect\ndose,pain\n")
    assert (keys("there") == jobs["key"]).tolist() == [False, True]
    with pytest.raises(InputError, match="has none"):
        keys("here")
    with pytest.raises(InputError, match=r"unknown setting 'data\.name'"):
        planned_jobs(["-m", "data.name=glob(*)"])
