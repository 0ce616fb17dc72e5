from dataclasses import replace

import pytest

from tactic.cli.main import main
from tactic.harness.application import planned_jobs
from tactic.harness.record import Record
from tactic.studies.definition_files import load_experiments
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.measurements import StoredResults
from tactic.studies.report import table_files


@pytest.fixture(autouse=True)
def define(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(rows="[pc]", columns="[rff_g_er]", more=""):
        (tmp_path / "mine.yaml").write_text(f"columns: {columns}\npanels: [{{rows: {rows}}}]\n{more}")
        return "mine.yaml"

    return write


@pytest.mark.parametrize(
    ("row", "column"),
    [("data.n=50", "data.d=5"), ("seed=0", "method.alpha=0.2 split=validation")],
)
def test_rows_and_columns_may_set_anything(define, row, column):
    path = define(
        f"[{{method: pc, overrides: {row}}}]", f"[{{data: synthetic, overrides: {column}}}]", "instances: 2"
    )
    theirs = planned_jobs(f"-m method=pc {row} {column} seed=0,1".split())
    assert [job.key for job in GridJobs([]).all_jobs(load_experiments([path]))] == [job.key for job in theirs]


def test_an_outdated_record_never_fills_a_users_table(define):
    [mine], grid_jobs = load_experiments([define(more="instances: 1")]), GridJobs([])
    [job] = grid_jobs.all_jobs([mine])
    record = Record(job.key, "finished", job.choices, job.settings, metrics={"auroc": 0.918})
    now, then = (
        table_files(mine, StoredResults(grid_jobs, [stored]))["mine.md"].decode()
        for stored in (record, replace(record, key="of other code"))
    )
    assert "| PC | 91.8 |" in now and "| PC | not run [a] |" in then


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"rows": "[]"}, "mine.yaml: a panel needs `rows:`"),
        ({"rows": "[pc"}, "is not valid YAML"),
        ({"rows": "[{method: pc, lable: x}]"}, "a row has no key 'lable'"),
        ({"rows": "[{method: pc, overrides: [a=1]}]"}, "`overrides` must be one line of text"),
        ({"rows": "[{method: pc, overrides: method.alfa=1}]"}, "unknown setting 'method.alfa'"),
        ({"rows": "[{method: pc, paper: [1, 2]}]"}, "for each of 1 columns"),
        ({"rows": "[{method: pc, paper: [good]}]"}, "values such as 61.1"),
        ({"rows": "[pc, pc]"}, "two rows of a panel are called 'PC'"),
        ({"rows": "[mine]"}, "method has no option 'mine'"),
        ({"columns": "sachs"}, "`columns` must be a list"),
        ({"columns": "[sachs, sachs]"}, "two columns are called 'Sachs'"),
        ({"more": "instances: 0"}, "whole number above 0"),
        ({"more": "kind: shift_figure"}, "kind must be one of table, ablation, claims"),
        ({"more": "notes: [a: b]"}, "in quotes"),
    ],
)
def test_a_faulty_definition_gets_one_line(define, parts, message, capsys):
    assert main(["reproduce", define(**parts), "--dry-run"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(("name", "message"), [("absent.yaml", "cannot read"), ("table2.yaml", "rename")])
def test_a_file_that_cannot_serve_is_named(name, message, capsys):
    assert main(["reproduce", name]) == 2
    assert f"{message} {name}" in capsys.readouterr().err
