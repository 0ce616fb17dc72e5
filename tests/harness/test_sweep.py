import os
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import tactic
from tactic.cli.main import main
from tactic.cores import usable_cores
from tactic.errors import InputError
from tactic.harness.application import planned_jobs
from tactic.harness.running.backlog import Backlog
from tactic.harness.running.execution import load_libraries
from tactic.harness.running.executors import Workers
from tactic.harness.running.machine import GPU_MEMORY, NEWER_GPU_MEMORY, Share, divide_machine
from tactic.harness.running.worker import Worker

SWEEP = ["-m", "seed=range(6)"]
# A shell starts its background jobs with SIGINT ignored, and that would be inherited.
COMMAND = """
import signal, sys
from tactic.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""


def results(store):
    frame = tactic.load_results(store, matrices=True).drop(columns=["store", "seconds.total", "curves"])
    return frame.assign(
        **{
            name: frame[name].map(lambda x: x.tolist())
            for name in ("scores", "chosen", "truth", "confounded")
        }
    )


def start(*arguments, **environment):
    command = [sys.executable, "-c", COMMAND, "run", *arguments]
    return subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.DEVNULL)


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize(("stop", "exit_code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_sweep_resumes_with_the_missing_jobs_and_ends_the_same(toy, run, journal, stop, exit_code):
    with start(*toy, *SWEEP, TOY_HANGS_AT="4") as sweep:
        try:
            wait_until(lambda: len(journal()) == 4)
        finally:
            sweep.send_signal(stop)
    assert sweep.returncode == exit_code
    wait_until(lambda: not is_running(journal()[0][1]))
    assert tactic.load_results("store").status.tolist() == ["finished"] * 3
    assert run(*SWEEP) == 0
    tables = [line[-1] for line in journal()]
    assert len(tables) == 7 and tables[3] == tables[4] and len(set(tables)) == 6
    assert run(*SWEEP, "store=unbroken") == 0
    pd.testing.assert_frame_equal(results("store"), results("unbroken"))


def test_two_sweeps_on_one_store_run_each_job_once(toy, journal):
    with start(*toy, "-m", "seed=range(30)") as first, start(*toy, "-m", "seed=range(30)") as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert len(journal()) == len(tactic.load_results("store")) == 30


def test_serial_joblib_and_submitit_agree(run):
    pytest.importorskip("submitit")
    launchers = {
        "serial": ["hydra.launcher.n_jobs=1"],
        "joblib": ["hydra.launcher.n_jobs=2"],
        "submitit": ["hydra/launcher=submitit_local", "jobs_per_task=4"],
    }
    for name, launcher in launchers.items():
        assert run(*SWEEP, f"store={name}", *launcher) == 0
        pd.testing.assert_frame_equal(results(name), results("serial"))


def test_every_failure_is_recorded_and_listed_while_the_sweep_goes_on(run, capsys):
    assert run("-m", "+method.action=raise,exit,crash,spoil,read,answer") == 1
    summary = capsys.readouterr().out
    frame = tactic.load_results("store").set_index("method.action")
    expected = {
        "raise": ("failed", "RuntimeError: told to"),
        "exit": ("failed", "SystemExit: 3"),
        "crash": ("failed", "SIGKILL"),
        "spoil": ("failed", "not finite"),
        "read": ("unavailable", "weights are missing"),
    }
    for action, (status, cause) in expected.items():
        assert frame.status[action] == status and cause in frame.cause[action]
        assert f"{status}: +method.action={action}: {frame.cause[action]}" in summary
    assert frame.status["answer"] == "finished"
    assert any("told to" in log.read_text() for log in Path("store/logs").iterdir())


def test_a_job_past_its_limit_is_stopped_and_tried_again_next_time(run, capsys, monkeypatch):
    monkeypatch.setenv("TOY_HANGS_AT", "1")
    assert run("timeout=0.5") == 1
    assert "timed out" in capsys.readouterr().err
    assert tactic.load_results("store").status.tolist() == ["timed_out"]
    monkeypatch.delenv("TOY_HANGS_AT")
    assert run() == 0
    assert tactic.load_results("store").status.tolist() == ["finished"]


def test_a_baselines_library_is_loaded_before_its_time_starts():
    [job], worker = planned_jobs(["method=pc"]), Worker(Share(tuple(usable_cores()), {}))
    try:
        worker.call(None, load_libraries, job)
        assert worker.call(None, eval, "'causallearn' in __import__('sys').modules")
    finally:
        worker.close(kill=True)


def test_a_submitit_task_outlives_slurms_signals_and_keeps_its_gpu_and_variables(run, journal, monkeypatch):
    pytest.importorskip("submitit")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3")
    launcher = ["hydra/launcher=submitit_local", "jobs_per_task=2", "study=mine"]
    hydra = ["hydra.launcher.submitit_folder=logs-${study}", "+hydra.job.env_set.TOY=${study}"]
    assert run("-m", "+method.action=signal,look", *launcher, *hydra) == 0
    assert journal("sees") == [["sees", "3", "mine"]] and any(Path("logs-mine").iterdir())


def test_the_users_squeue_variables_hide_no_task(monkeypatch):
    cluster = pytest.importorskip("tactic.harness.running.cluster")
    Path("squeue").write_text('#!/bin/sh\n[ -n "$SQUEUE_STATES" ] || echo 7_0')
    Path("squeue").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    monkeypatch.setenv("SQUEUE_STATES", "RUNNING")
    assert cluster._queued() == {"7_0"}


def test_a_sweep_runs_over_the_groups_of_the_data(run):
    assert run("-m", "mechanism=rff,linear", "graph=er,sf", "noise=gaussian,uniform") == 0
    frame = tactic.load_results("store")
    assert len(frame.drop_duplicates(["mechanism", "graph", "noise"])) == len(frame) == 8


def test_a_sweep_runs_over_the_groups_of_the_papers_method(unoptimised):
    small = "method=tactic scale=smoke data.d=3 data.n=30 refine.steps=10 refine.graphs=4 wandb.mode=disabled"
    groups = "backbone=avici,pair seed_method=random,pc ad=likelihood,r2"
    assert main(["run", "-m", *small.split(), *groups.split()]) == 0
    frame = tactic.load_results("store")
    assert len(frame.drop_duplicates(["backbone", "seed_method", "ad"])) == len(frame) == 8
    stages = ["auroc", "stage.seed.auroc", "stage.best.auroc", "stage.frequency.auroc"]
    assert frame[stages].notna().all(axis=None)


def test_workers_divide_cores_and_gpu_memory(monkeypatch):
    monkeypatch.delenv(GPU_MEMORY, raising=False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5")
    shares = divide_machine(3, range(8))
    assert [share.cores for share in shares] == [(0, 1), (2, 3, 4), (5, 6, 7)]
    settings = [
        [s.environment[k] for k in ("OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES", GPU_MEMORY)] for s in shares
    ]
    assert settings == [["2", "4", "0.3750"], ["3", "5", "0.3750"], ["3", "4", "0.3750"]]
    assert [share.cores for share in divide_machine(3, [6, 7])] == [(6,), (6,), (7,)]
    monkeypatch.setenv(NEWER_GPU_MEMORY, "0.5")
    environment = divide_machine(4, [0])[0].environment
    assert environment[NEWER_GPU_MEMORY] == "0.2500" and GPU_MEMORY not in environment


def test_by_default_each_training_has_a_gpu_to_itself_and_baselines_have_every_core(monkeypatch):
    monkeypatch.setattr("tactic.harness.running.executors.cpu_count", lambda: 8)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=32 * 10**9))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5")
    methods = ("tactic", "pc", "tactic_plus")
    jobs = {method: planned_jobs([f"method={method}", "instances=9"]) for method in methods}
    assert [Workers(-1).count(jobs[method]) for method in methods] == [2, 8, 8]
    assert Workers(4).count(jobs["tactic"]) == 4
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert Workers(-2).count(jobs["tactic"]) == 7
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=3 * 10**9))
    assert [Workers(wanted).count(jobs["tactic"]) for wanted in (-1, 5)] == [3, 5]


@pytest.mark.parametrize("command", ["run -m method=empty seed=0,1", "reproduce table9"])
def test_the_obvious_commands_ask_for_a_worker_on_each_core(command, monkeypatch):
    def refuse(jobs, shares):
        raise InputError(f"{len(shares)} workers")

    monkeypatch.setattr("tactic.harness.running.executors.cpu_count", lambda: 2)
    monkeypatch.setattr("tactic.harness.running.executors.run_jobs", refuse)
    name, *arguments = command.split()
    with pytest.raises(InputError, match="2 workers"):
        import_module(f"tactic.cli.{name}").main(arguments)


def test_two_workers_run_at_once_and_only_one_compiles_the_program_that_both_need(run, journal, monkeypatch):
    monkeypatch.setattr("tactic.harness.running.executors.cpu_count", lambda: 2)
    monkeypatch.setenv("TACTIC_CACHE_DIR", "empty")
    monkeypatch.delenv("JAX_COMPILATION_CACHE_DIR", raising=False)
    assert run("-m", "+method.action=compile", "seed=0,1") == 0
    assert (len(journal("cache_misses")), len(journal("cache_hits"))) == (1, 1)


@pytest.mark.parametrize(
    ("sweep", "second"),
    [
        ("seed=0,1 method=pc,ges", 2),
        ("method=pc,ges seed=0,1", 1),
        ("method=static shift=iid,noise seed=0,1", 2),
    ],
)
def test_a_worker_passes_over_a_job_that_would_wait_for_a_running_one(sweep, second):
    jobs = planned_jobs(["-m", *sweep.split()])
    backlog = Backlog(jobs)
    with backlog.next_job() as one, backlog.next_job() as two, backlog.next_job() as three:
        taken = [one, two, three]
    with backlog.next_job() as last:
        assert [jobs.index(job) for job in (*taken, last)] == [0, second, 3 - second, 3]


def test_a_worker_lives_within_its_share():
    core = usable_cores()[-1]
    worker = Worker(Share((core,), {GPU_MEMORY: "0.25"}))
    try:
        assert worker.call(None, os.getenv, GPU_MEMORY) == "0.25"
        if hasattr(os, "sched_getaffinity"):
            assert worker.call(None, usable_cores) == [core]
        worker.set_environment({"TOY": "set"})
        assert worker.call(None, os.getenv, "TOY") == "set"
    finally:
        worker.close(kill=False)


def test_a_worker_that_grows_is_not_replaced():
    grow = "import sys, time; sys.ballast = b'x' * 400_000_000; time.sleep(1.1)"
    worker = Worker(Share(tuple(usable_cores()), {}))
    try:
        first = worker.call(60, os.getpid)
        worker.call(60, exec, grow)
        assert worker.call(60, os.getpid) == first
    finally:
        worker.close(kill=True)
