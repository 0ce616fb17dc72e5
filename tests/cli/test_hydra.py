"""What a user of Hydra already knows works here too."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import tactic
from tactic.cli.main import main
from tactic.harness.application import planned_jobs

QUICK = "method=spearman data.d=8 wandb.mode=disabled"
OPTUNA = (
    f"-m {QUICK} hydra/sweeper=optuna hydra.sweeper.n_trials=3 hydra.sweeper.sampler.seed=0 split=validation"
)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def printed(capsys):
    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    return run


def test_cfg_prints_the_config_and_runs_nothing(printed):
    job = yaml.safe_load(printed("run method=pc --cfg job method.alpha=0.2"))
    assert job["method"] == {"_target_": "tactic.parts.PC", "alpha": 0.2} and "hydra" not in job
    data = yaml.safe_load(printed("run --cfg=job --resolve --package data graph=sf"))
    assert data["graph"]["_target_"] == "tactic.parts.ScaleFree"
    assert yaml.safe_load(printed("run --cfg hydra"))["hydra"]["launcher"]["n_jobs"] == -1
    assert list(Path().iterdir()) == []


def test_info_works_through_python_m():
    command = [sys.executable, "-m", "tactic", "run", "--info", "method=pc"]
    text = subprocess.check_output(command, text=True)
    assert "WorkerLauncher" in text and "method/pc" in text and "Config search path" in text


def test_help_lists_the_groups_and_the_flags_of_both_kinds(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["run", "--help"])
    text = capsys.readouterr().out
    assert all(
        word in text for word in ("--dry-run", "--config-dir", "experiment: as_written", "tactic_plus")
    )


def test_a_config_dir_adds_options_and_a_primary_config(printed):
    Path("lab/method").mkdir(parents=True)
    Path("lab/method/strict.yaml").write_text("defaults: [pc, _self_]\nalpha: 0.01")
    Path("lab/mine.yaml").write_text("defaults: [config, _self_]\nseed: 7")
    shown = yaml.safe_load(printed("run --config-dir lab --config-name mine method=strict --show"))
    assert (shown["method"]["alpha"], shown["seed"]) == (0.01, 7)
    assert "method=strict" in printed("run -m -cd lab method=glob(str*) --dry-run")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tactic re", "reproduce report"),
        ("tactic run method=tac", "method=tactic method=tactic_plus"),
        ("tactic run --dry-run -m +experiment=as", "+experiment=as_written"),
        ("tactic run method=pc method.al", "method.alpha="),
        ("tactic discover tab", ""),
    ],
)
def test_tab_completion(line, words, printed, monkeypatch):
    assert "hydra_bash_completion tactic" in printed("run -sc install=bash")
    monkeypatch.setenv("COMP_LINE", line)
    assert printed("-sc query=bash").split() == words.split()


def test_a_job_and_a_sweep_leave_nothing_but_the_store(printed):
    printed(f"run {QUICK}"), printed(f"run -m {QUICK} seed=0,1")
    assert {path.name for path in Path().iterdir()} == {"store"} and not Path("store/sweeps").exists()


@pytest.mark.parametrize("name", ["${hydra:job.override_dirname}", "${hydra.job.override_dirname}"])
def test_a_swept_preset_may_name_each_job_by_its_overrides(name):
    Path("lab/experiment").mkdir(parents=True)
    Path("lab/experiment/named.yaml").write_text(f"# @package _global_\nstudy: {name}")
    Path("lab/experiment/plain.yaml").write_text("# @package _global_\nsplit: validation")
    jobs = planned_jobs(["-m", "-cd", "lab", "method=empty", "+experiment=plain,named", "seed=0,1"])
    named = [(seed, f"+experiment=named,method=empty,seed={seed}") for seed in (0, 1)]
    assert [(job.seed, job.tracking.study) for job in jobs] == [(0, "default"), (1, "default"), *named]


def test_a_users_callback_hears_of_every_job(printed, monkeypatch):
    Path("listener.py").write_text(
        "from hydra.experimental.callback import Callback\n"
        "class Listener(Callback):\n"
        "    def on_job_end(self, config, job_return, **_):\n"
        "        print('heard', config.hydra.overrides.task[-2], job_return.return_value)\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    text = printed(f"run -m {QUICK} seed=0,1 objective=shd +hydra.callbacks.mine._target_=listener.Listener")
    shd = tactic.load_results("store").set_index("seed").shd
    assert [line for line in text.splitlines() if "heard" in line] == [
        f"heard seed={s} {shd[s]:.1f}" for s in (0, 1)
    ]


@pytest.mark.filterwarnings("ignore:::optuna", "ignore:::sqlalchemy")
class TestOptuna:
    @pytest.fixture(autouse=True)
    def extra(self):
        pytest.importorskip("optuna")

    @pytest.mark.parametrize(("objective", "best"), [("graph_f1", max), ("shd", min)])
    def test_three_trials_end_with_the_best_mean(self, printed, objective, best):
        printed(f"run {OPTUNA} method.threshold=interval(0,1) instances=2 objective={objective}")
        means = tactic.load_results("store").groupby("method.threshold")[objective].mean()
        [path] = Path("store/sweeps").glob("*/optimization_results.yaml")
        found = yaml.safe_load(path.read_text())
        assert len(means) == 3 and means.nunique() > 1
        assert found["best_value"] == pytest.approx(best(means))
        assert means[found["best_params"]["method.threshold"]] == best(means)

    def test_a_failed_job_costs_one_trial(self, capsys, monkeypatch, tmp_path):
        monkeypatch.setenv("TACTIC_DATA_DIR", str(tmp_path))
        line = OPTUNA.replace("data.d=8", "data=sachs,cancer hydra.sweeper.n_trials=5")
        assert main(["run", *line.split()]) == 1
        assert sorted(tactic.load_results("store").status) == ["finished", "unavailable"]
        assert "Best parameters: {'data': 'cancer'}" in capsys.readouterr().out

    def test_an_unknown_objective_is_refused(self, capsys):
        assert main(f"run {OPTUNA} method.threshold=interval(0,1) objective=aurok".split()) == 2
        assert "objective=aurok is no metric; choose from" in capsys.readouterr().err


def test_the_published_sizes_say_what_they_would_cost_on_a_cpu(capsys, monkeypatch):
    for gpus, warned in (("", True), ("0", False)):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpus)
        assert main(["run", "method=tactic", "scale=paper", "--dry-run"]) == 0
        assert ("core-hours" in capsys.readouterr().err) == warned


def test_hydras_own_joblib_plug_in_may_be_installed_too():
    """It was a dependency of earlier releases. Hydra merges its settings into our option of the same name."""
    code = """if True:
        from dataclasses import make_dataclass
        from hydra.core.config_store import ConfigStore
        from tactic.cli.main import main
        theirs = make_dataclass("Conf", [("_target_", str, "x"), ("n_jobs", int, -1), ("timeout", int, 0)])
        ConfigStore.instance().store("joblib", theirs, "hydra/launcher")
        exit(main("run -m method=empty hydra/launcher=joblib --dry-run".split()))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "to run" in done.stdout
