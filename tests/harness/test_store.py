import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import tactic
from tactic.errors import InputError
from tactic.evaluation.metrics import evaluate
from tactic.harness.planning import plan
from tactic.harness.record import Record
from tactic.harness.store import Store
from tactic.methods.discovery import Discovery


def test_a_finished_job_is_not_run_again(run, journal, capsys):
    assert run() == 0
    first = capsys.readouterr().out
    assert run() == 0
    assert capsys.readouterr().out == first.replace("Stored in", "Read from")
    assert len(journal()) == 1


def test_a_record_is_small_and_names_no_folder(run, tmp_path):
    run()
    [path] = Path("store/jobs").iterdir()
    assert path.stat().st_size < 6000 and str(tmp_path) not in path.read_text()
    trace = json.loads(path.read_text())["traces"]["score"]
    assert trace["steps"][-1] == 999 and trace["chains"][1] == [1000 + step for step in trace["steps"]]


def test_the_table_has_a_row_for_each_job_and_what_a_new_metric_needs(run):
    run("seed=3"), run("+method.action=raise")
    frame = tactic.load_results("store", matrices=True)
    assert frame.status.tolist() == ["finished", "failed"] and frame.auroc.isna().tolist() == [False, True]
    row = frame.iloc[0]
    assert (row.seed, row.method, row.mechanism, row["data.n"], row.d) == (3, "empty", "rff", 200, 10)
    assert row["stage.seed.auroc"] != row.auroc and 0 <= row.var_sortability <= 1
    for name, value in evaluate(row.scores, row.chosen, row.truth).items():
        assert row[name] == pytest.approx(value, rel=1e-5)
    assert tactic.load_results(".").store.tolist() == ["store", "store"]


def test_a_changed_algorithm_runs_again_and_marks_the_old_record(run, journal, monkeypatch):
    run()
    monkeypatch.setattr("toy_methods.Toy.revision", 2)
    run()
    assert len(journal()) == 2
    assert sorted(tactic.load_results("store").outdated) == [False, True]


def test_a_job_is_unavailable_until_its_weights_arrive_and_runs_again_when_they_change(run, journal, capsys):
    assert run("+method.action=read") == 2
    assert capsys.readouterr().err == "tactic: error: the weights are missing\n"
    assert tactic.load_results("store").status.tolist() == ["unavailable"]
    for content in ("first", "first", "second"):
        Path("weights").write_text(content)
        assert run("+method.action=read") == 0
    assert tactic.load_results("store").status.tolist() == ["finished", "finished"]
    assert len(journal()) == 2


def test_jobs_share_a_stage_only_on_the_same_table(run, journal):
    for overrides in ([], ["method._target_=toy_methods.Twin"], ["seed=1"]):
        assert run("+method.action=share", *overrides) == 0
    assert (len(journal("job")), len(journal("stage"))) == (3, 2)


def test_concurrent_jobs_compute_a_stage_once():
    calls = []

    def ask(settings):
        return Store(Path("store")).stage(
            "toy", settings, np.ones(2), lambda: calls.append(1) or np.arange(3.0)
        )

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(ask, [1, 2] * 8))
    assert len(calls) == 2 and all(answer.tolist() == [0, 1, 2] for answer in answers)


def test_rounding_keeps_confident_scores_apart():
    [job] = plan(["method=empty", "data.d=3"]).jobs
    scores = np.array([[0, 1 - 1e-9, 1 - 2e-9], [1e-12, 0, 2e-12], [0.123456, 1, 0]])
    record = Record.finished(job, job.instance(), Discovery(scores, scores > 0.5), 1.0)
    stored = Record.parse(record.encode(), "record")
    assert stored == record
    assert (np.argsort(stored.scores, axis=None) == np.argsort(scores, axis=None)).all()


@pytest.mark.parametrize(("content", "message"), [('{"format_version": 3}', "upgrade"), ("[", "delete it")])
def test_a_newer_or_damaged_record_is_refused_and_kept(run, capsys, content, message):
    run()
    [path] = Path("store/jobs").iterdir()
    path.write_text(content)
    assert run() == 2 and message in capsys.readouterr().err
    with pytest.raises(InputError, match=message):
        tactic.load_results("store")
    assert path.read_text() == content


def test_a_store_that_cannot_be_used_is_refused_before_any_work(run, journal, capsys):
    Path("store").write_text("a file")
    assert run() == 2 and "as the store" in capsys.readouterr().err
    assert not journal()
    with pytest.raises(InputError, match="not a result store"):
        tactic.load_results("elsewhere")


def test_a_packed_store_holds_the_same_records_and_grows_on(run, journal):
    run("-m", "seed=0,1")
    store = Store(Path("store"))
    before = list(store.records())
    assert store.pack() == 2
    assert [path.name for path in Path("store/jobs").iterdir()] == ["packed.jsonl.gz"]
    assert list(store.records()) == before
    run("seed=1"), run("seed=2")
    assert len(journal()) == len(tactic.load_results("store")) == store.pack() == 3


def test_a_damaged_pack_is_named(run):
    run()
    Store(Path("store")).pack()
    path = Path("store/jobs/packed.jsonl.gz")
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"cannot read .*packed.jsonl.gz"):
        tactic.load_results("store")
