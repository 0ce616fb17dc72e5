import re
from pathlib import Path

import pytest

from tactic.errors import InputError
from tactic.harness.application import planned_jobs, run_application


def jobs(line):
    return planned_jobs(["-m", *line.split()])


def key(line):
    [job] = jobs(line)
    return job.key


def test_a_key_holds_what_affects_the_result_and_nothing_else():
    assert len(jobs("method=pc method.alpha=0.05,0.1 seed=0,1 split=test,validation data.n=50,60")) == 16
    assert len(jobs("method=pc data=sachs mechanism=rff,linear refine.steps=5 study=a,b timeout=5")) == 1
    assert key("method=ges method.penalty=1") == key("method=ges method.penalty=1.0 store=elsewhere")


def test_the_key_of_a_job_stays_the_same_everywhere():
    """Committed stores are found by their keys."""
    assert key("method=empty") == "8ce2a677f5ad570c9887"


def test_a_new_revision_of_any_part_changes_the_key(monkeypatch):
    before = key("method=pc")
    monkeypatch.setattr("tactic.datasets.simulated.noise.Gaussian.revision", 2)
    assert key("method=pc") != before


def test_a_file_enters_the_key_by_its_content():
    for name, edge in (("a", "x0,x1"), ("b", "x0,x1"), ("c", "x1,x0")):
        Path(name).write_text(f"source,target\n{edge}\n")
    line = f"method=tactic init=scratch seed_method=file seed_method.path={Path('a').absolute()},b,c"
    assert [job.method_identity.shown["seed_method"]["path"][:2] for job in jobs(line)] == ["a@", "c@"]


def test_a_folder_that_happens_to_be_called_scratch_is_ignored():
    before = key("method=tactic init=scratch")
    Path("scratch").mkdir()
    Path("scratch/notes").write_text("unrelated")
    assert key("method=tactic init=scratch") == before


def test_jobs_of_a_sweep_equal_the_same_jobs_planned_alone():
    sweep = jobs("data.d=range(3,5) mechanism=rff,linear method=pc method.alpha=0.1,0.2")
    assert [job.key for job in sweep[1::3]] == [key(f"method=pc {job.label}") for job in sweep[1::3]]


def test_a_sweep_takes_globs_and_unusual_names():
    found = {(job.choices["graph"], job.store.name) for job in jobs("method=pc graph=glob(*) store=été,b")}
    assert found == {(graph, store) for graph in ("er", "sf") for store in ("été", "b")}


def test_a_sweep_has_one_time_and_hydras_values():
    [store] = {job.store for job in jobs("method=pc,empty seed=0,1 store=${hydra:runtime.cwd}/at-${now:%f}")}
    assert store.parent == Path.cwd() and re.fullmatch(r"at-\d{6}", store.name)
    assert len({job.store for job in jobs("method=pc,empty store=${now:%f}")}) == 1


def test_a_yaml_file_can_hold_the_sweep_and_the_command_line_wins():
    Path("conf/study_of").mkdir(parents=True)
    params = "{seed: 'range(3)', data.n: '50,60'}"
    Path("conf/study_of/n.yaml").write_text(f"# @package _global_\nhydra: {{sweeper: {{params: {params}}}}}")
    found = jobs("plugins=. +study_of=n method=pc seed=7")
    assert [(job.seed, job.data["n"]) for job in found] == [(7, 50), (7, 60)]


def test_a_job_lists_only_the_groups_that_it_uses():
    assert jobs("method=pc data=sachs")[0].choices == {"method": "pc", "data": "sachs"}
    assert jobs("method=pc data=asia mechanism=linear")[0].choices["mechanism"] == "chebyshev"
    assert {"ad": "r2", "scale": "cpu"}.items() <= jobs("method=tactic ad=r2")[0].choices.items()


def test_an_override_that_no_job_uses_gets_a_warning():
    def warnings(line):
        found = []
        run_application(line.split(), lambda batch: found.extend(batch.warnings))
        return found

    line = "ad=r2 refine.steps=5 init=scratch noise=laplace wandb.mode=disabled seed=1"
    [warning] = warnings(f"method=pc {line}")
    assert ": ad=r2 refine.steps=5 init=scratch." in warning and "add method=tactic" in warning
    assert warnings(f"-m method=pc,tactic {line}") == []


def test_an_added_key_counts_as_read_where_a_setting_refers_to_it():
    assert [job.data["d"] for job in jobs("method=pc +size=4,5 data.d=${size}")] == [4, 5]


def test_a_dictionary_is_swept_beside_plain_keys():
    found = jobs("method=pc data={n:100,d:4},{n:300} data.variant=raw,standardised")
    assert [(job.data["n"], job.data["d"]) for job in found] == [(100, 4)] * 2 + [(300, 10)] * 2


def test_a_setting_may_follow_the_seed_or_the_jobs_number_and_overrides():
    assert [job.data["d"] for job in jobs("method=pc seed=3,4 instances=2 data.d=${seed}")] == [3, 4, 5]
    found = jobs("method=pc seed=5,6 store=${hydra:job.num} study=${hydra:job.override_dirname}")
    assert [job.store.name for job in found] == ["0", "1"]
    assert ["seed=6" in job.tracking.study for job in found] == [False, True]


def test_a_preset_gives_the_job_of_its_overrides_and_presets_can_be_swept():
    found = jobs("+experiment=no_sparsity,random_seed")
    assert [job.key for job in found] == [
        key("method=tactic refine.sparsity=0"),
        key("method=tactic seed_method=random"),
    ]
    assert [job.choices["experiment"] for job in found] == ["no_sparsity", "random_seed"]


def test_presets_that_hold_sweeps_of_their_own_cannot_be_swept_over():
    Path("conf/experiment").mkdir(parents=True)
    for name, seeds in (("few", "0,1"), ("more", "2,3,4")):
        preset = f"# @package _global_\nhydra: {{mode: MULTIRUN, sweeper: {{params: {{seed: '{seeds}'}}}}}}"
        Path(f"conf/experiment/{name}.yaml").write_text(preset)
    assert [job.seed for job in planned_jobs(["--config-dir", "conf", "+experiment=more"])] == [2, 3, 4]
    with pytest.raises(InputError, match=r"\+experiment=few sets hydra.sweeper.params"):
        jobs("+experiment=few,more --config-dir conf")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("seed=0,-1", "seed must be"),
        ("split=dev", "split must be"),
        ("data.d=5,many", "data.d must be"),
        ("timeout=0", "timeout must be"),
        ("wandb.mode=loud", "wandb.mode must be"),
        ("store=null", "store must be"),
        ("seed=interval(0,1)", "cannot sweep"),
        ("seed=range(0)", "empty"),
        ("plugins=a,b", "cannot sweep"),
        ("out=a,b", "cannot sweep"),
        ("instances=0", "instances must be at least 1"),
        ("data={n:100},{n:300} data={d:5},{d:7}", "data is given twice"),
        ("data={n:100} data={d:5}", "data is given twice"),
        ("+experiment=table2", "run `tactic reproduce table2`"),
        ("+experiment=nothing", "choose from .*as_written"),
        ("experiment=as_written", r"write \+experiment=NAME"),
        ("+sede=1", r"nothing reads \+sede=1"),
        ("+wandb.tags=a", "nothing reads"),
        ("method=tactic +scale.steps=1", "nothing reads"),
        ("+refine.stepz=1", "nothing reads .* add method=tactic"),
    ],
)
def test_one_bad_job_stops_the_sweep_before_it_starts(line, message):
    with pytest.raises(InputError, match=message):
        jobs(f"method=pc {line}")
