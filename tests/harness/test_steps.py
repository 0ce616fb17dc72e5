import json

import pytest

import tactic
from tactic.harness.application import planned_jobs
from tactic.harness.record import Record
from tactic.harness.running.execution import execute
from tactic.harness.steps import STEP_REVISIONS
from tactic.harness.store import Store


def test_a_revised_step_outdates_the_jobs_that_took_it_and_no_others(tmp_path, monkeypatch):
    sweep = f"-m data=gaps data.source.d=3 data.source.n=40 method=spearman,empty store={tmp_path}"
    jobs, store = planned_jobs(sweep.split()), Store(tmp_path)
    for job in jobs:
        store.save(job, execute(job).record)
    assert [store.result(job).steps for job in jobs] == [{"missing": STEP_REVISIONS["missing"]}, {}]
    monkeypatch.setitem(STEP_REVISIONS, "missing", STEP_REVISIONS["missing"] + 1)
    assert [store.result(job) is None for job in jobs] == [True, False]
    assert tactic.load_results(tmp_path).query("outdated").method.tolist() == ["spearman"]


@pytest.mark.parametrize(
    ("fields", "steps"),
    [
        ({}, {}),
        (
            {"warnings": ["This method cannot use missing cells, so 2 of 60 rows were dropped."]},
            {"missing": 2},
        ),
        ({"warnings": ["This method cannot use categories, so it got the levels"]}, {"categories": 1}),
        ({"metrics": {"effect_error": 0.1}}, {"effects": 1}),
        ({"names": ["subject", "dose"], "truth": ["00", "00"]}, {"subjects": 0}),
    ],
)
def test_an_earlier_records_steps_are_worked_out_and_survive_packing(fields, steps):
    head = {
        "format_version": 3,
        "key": "k",
        "status": "finished",
        "choices": {"data": "cases"},
        "settings": {"seed": 0},
    }
    content = json.dumps(head | fields).encode()
    record = Record.parse(content, "")
    assert record.steps == Record.parse_brief(content, "").steps == steps
    assert Record.parse(record.encode(), "") == record
