import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hydra
import numpy as np
import pytest

import tactic
from tactic.cli.main import main
from tactic.errors import InputError
from tactic.evaluation.metrics import evaluate
from tactic.harness.application import planned_jobs
from tactic.harness.parts import parts_in
from tactic.harness.record import Record
from tactic.harness.running.executors import in_this_process
from tactic.harness.store import Store
from tactic.harness.stored_names import LATER_SETTINGS, as_current, as_keyed
from tactic.methods.discovery import Discovery
from tactic.methods.tactic import Tactic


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


def test_each_stage_counts_its_true_reversed_and_false_edges(run):
    run()
    row = tactic.load_results("store", matrices=True).iloc[0]
    true = {tuple(edge) for edge in np.argwhere(row.truth)}
    for prefix, graph in (("", row.chosen), ("stage.seed.", row.scores > 0.5)):
        found = {tuple(edge) for edge in np.argwhere(graph)}
        expected = [len(found & true), len({(b, a) for a, b in found} & true), len(found - true)]
        assert [row[f"{prefix}{kind}_edges"] for kind in ("true", "reversed", "false")] == expected
        assert min(expected) > 0


def test_every_target_of_a_record_can_be_imported_by_hydra():
    assert main(["run", "method=pc", "data=gaps", "data.source.d=3", "wandb.mode=disabled"]) == 0
    [path] = Path("store/jobs").iterdir()
    targets = [part["_target_"] for part in parts_in(json.loads(path.read_bytes())["settings"])]
    assert [hydra.utils.get_class(target).__name__ for target in targets] == ["PC", "Gaps", "Stress"]


def test_a_setting_that_a_part_gained_leaves_its_stored_jobs_current(monkeypatch):
    monkeypatch.setitem(LATER_SETTINGS, "PC", {"depth": None})
    then = {"_target_": "tactic.methods.baselines.pc.PC", "alpha": 0.05}
    now = {"_target_": "tactic.parts.PC", "alpha": 0.05, "depth": None}
    assert json.loads(json.dumps(then), object_hook=as_current) == now and as_keyed(now) == then
    assert as_keyed(now | {"depth": 2}) == then | {"depth": 2}


def test_the_brief_table_is_the_whole_one_without_its_matrices(run):
    run(), run("+method.names=[a]")
    brief, whole = (tactic.load_results("store", matrices=matrices) for matrices in (False, True))
    matrices = ["names", "scores", "links", "chosen", "truth", "confounded", "curves"]
    assert brief.equals(whole.drop(columns=matrices))
    assert brief.auroc.notna().tolist() == [True, True]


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
    assert len(journal()) == 2 and sorted(tactic.load_results("store").outdated) == [False, True]


def test_a_rerun_redoes_each_job_and_shared_stage_once(run, journal):
    run("+method.action=share")
    sweep = ["method._target_=toy_methods.Toy,toy_methods.Twin", "+method.action=share", "rerun=true"]
    jobs = planned_jobs(["-m", "method=empty", "wandb.mode=disabled", *sweep])
    assert [outcome.reused for outcome in in_this_process(jobs * 2)] == [False, False, True, True]
    assert (len(journal("job")), len(journal("stage")), len(tactic.load_results("store"))) == (3, 2, 2)
    for rerun, kept in ((None, False), ("first", False), ("first", True), (None, True), ("second", False)):
        with Store(Path("store"), rerun).workspace("training", {}) as folder:
            assert folder.exists() == kept
            folder.mkdir(exist_ok=True)


def test_details_are_kept_on_request_and_a_record_without_them_is_made_again(run, journal):
    run(), run("details=true"), run()
    [row] = tactic.load_results("store", matrices=True).itertuples()
    assert len(journal()) == 2 and np.array_equal(row.traces["score"], np.arange(2000).reshape(2, 1000))
    assert np.array_equal(row.searched, [np.triu(row.scores > level) for level in (0.2, 0.8)])
    found = next(Store(Path("store")).records()).discovery()
    assert found.chosen_by == "link" and found.generated.tolist() == [[0.5] * 10] * 200
    assert found.confounded == pytest.approx((row.scores + row.scores.T) / 2, abs=1e-3)


def test_a_record_holds_the_commit_where_there_is_one(run, monkeypatch):
    def git(line):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *line.split()]
        return subprocess.check_output(command, text=True).strip()

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))
    run("seed=0")
    git("init -q"), git("commit -q --allow-empty -m First")
    run("seed=1")
    commits = tactic.load_results("store").set_index("seed").commit
    assert commits.isna()[0] and commits[1] == git("rev-parse HEAD")


def test_a_baseline_loads_no_jax_and_an_old_name_is_judged_by_todays_revision():
    main(["run", "method=empty", "wandb.mode=disabled"])
    [path] = Path("store/jobs").iterdir()
    record = json.loads(path.read_bytes())
    for key, revision in (("current", Tactic.revision), ("old", Tactic.revision - 1)):
        record["settings"]["method"] = {"_target_": "Tactic", "_revision_": revision}
        path.with_stem(key).write_text(json.dumps(record | {"key": key}))
    code = """if True:
        import sys
        from tactic.cli.main import main
        assert main(["run", "method=spearman", "wandb.mode=disabled"]) == 0
        assert not {"jax", "numba"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert tactic.load_results("store").query("outdated").key.tolist() == ["old"]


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
    [job] = planned_jobs(["method=empty", "data.d=3"])
    scores = np.array([[0, 1 - 1e-9, 1 - 2e-9], [1e-12, 0, 2e-12], [0.123456, 1, 0]])
    record = Record.finished(job, job.instance(), Discovery(scores, scores > 0.5), 1.0, {})
    stored = Record.parse(record.encode(), "record")
    assert stored == record
    assert (np.argsort(stored.scores, axis=None) == np.argsort(scores, axis=None)).all()


@pytest.mark.parametrize(("content", "message"), [('{"format_version": 5}', "upgrade"), ("[", "delete it")])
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
