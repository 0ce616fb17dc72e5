import pytest

from tactic.cli.main import main
from tactic.harness.application import planned_jobs
from tactic.harness.parts import build
from tactic.studies.definition_files import load_experiments
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.schedule import schedule


def cell(name, row, column, *overrides):
    [experiment], grid_jobs = load_experiments([name]), GridJobs(overrides)
    return grid_jobs.jobs(experiment.panels[0].rows[row], experiment.columns[column]), grid_jobs


@pytest.mark.parametrize(
    ("place", "sweep"),
    [
        (
            ("table3", 1, 1),
            "+experiment=no_sparsity mechanism=linear noise=uniform seed=range(15) graph=er,sf",
        ),
        (("table11", 0, 0), "method=pc data=asia seed=range(10)"),
        (
            ("table6", 3, 1),
            "method=static shift=mechanism backbone=sicl backbone.target=skeleton graph=sf seed=range(30)",
        ),
    ],
)
def test_a_cell_has_the_jobs_of_the_plain_sweep(place, sweep):
    ours, theirs = cell(*place)[0], planned_jobs(["-m", *sweep.split()])
    assert [(job.key, job.choices) for job in ours] == [(job.key, job.choices) for job in theirs]


def test_a_cells_jobs_depend_neither_on_the_cells_before_it_nor_on_the_process_that_composes(monkeypatch):
    [experiment] = load_experiments(["table3"])
    given = ["scale.reproduce.instances=2", "refine.chains=2"]
    cells = list(experiment.cells())
    in_turn = GridJobs(given)
    expected = [[job.key for job in in_turn.jobs(*cell)] for cell in cells]
    monkeypatch.setattr("tactic.harness.running.side_by_side.cpu_count", lambda: 2)
    monkeypatch.setattr("tactic.studies.cell_configs.COMPOSITIONS_A_PROCESS", 1)
    backwards = GridJobs(given)
    monkeypatch.delattr("tactic.studies.cell_configs.compose")  # Only the other processes can compose now.
    with backwards.composing([experiment]):
        assert [[job.key for job in backwards.jobs(*cell)] for cell in cells[::-1]] == expected[::-1]


def test_overrides_apply_where_they_fit_and_never_undo_the_definition():
    given = ["refine.sparsity=7", "refine.chains=2", "data.n=50", "method.alpha=0.1", "seed=3"]
    jobs, grid_jobs = cell("table3", 1, 0, *given, "scale.reproduce.instances=3")
    assert [job.seed for job in jobs] == [3, 3, 4]
    refine = jobs[0].method["refine"]
    assert (refine["sparsity"], refine["chains"], jobs[0].data["n"]) == (0, 2, 50)
    assert grid_jobs.warning() == "No effect on these experiments: refine.sparsity=7 method.alpha=0.1"


@pytest.mark.parametrize(("given", "fixed"), [("seed=0", True), ("+method.fixed=false", False)])
def test_an_added_setting_reaches_the_method(given, fixed):
    [job, *_], _ = cell("table9", 1, 0, given)
    assert build(job.method, "method").with_truth(job.instance().truth).refine.fixed == fixed


def test_every_published_row_has_a_value_for_each_column():
    rows = [
        (e, row) for e in load_experiments(["all"]) for panel in e.panels for row in panel.rows if row.paper
    ]
    assert {e.name for e, _ in rows} >= {f"table{number}" for number in range(1, 12)}
    assert all(len(row.paper) == len(e.columns) for e, row in rows)


def test_a_dry_run_lists_the_jobs_with_an_estimate_and_writes_nothing(tmp_path, capsys):
    assert main(["reproduce", "table9", "--dry-run", f"store={tmp_path / 'store'}"]) == 0
    *jobs, total = capsys.readouterr().out.splitlines()
    assert len(jobs) == 30 and "method.extra_edges=11" in jobs[-1]
    assert total.startswith("30 jobs at scale=cpu: 0 stored, 30 to run, in about ")
    assert list(tmp_path.iterdir()) == []


def test_a_backbone_without_a_known_cost_is_estimated_as_the_slowest(tmp_path):
    [job, *_] = GridJobs([f"store={tmp_path}"]).all_jobs(load_experiments(["table9"]))
    [step] = schedule([job], {"test_time": {"sicl": 40, "pair": 8}})
    assert job.choices["backbone"] == "avici" and step.seconds == 40


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("reproduce", "name what to reproduce"),
        ("reproduce table12", "no experiment 'table12'; choose from all"),
        ("reproduce table2 method=pc", "each table chooses its methods"),
        ("reproduce table9 refine.graphs=1,2", "lists several values"),
        ("reproduce table9 refine.graphs=many", "must be a whole number"),
        ("reproduce table9 refine.grafs=3", "unknown setting 'refine.grafs'"),
        ("reproduce table9 scale.reproduce.instances=0", "at least 1"),
        ("report --store nowhere --out out", "nowhere holds no records"),
    ],
)
def test_bad_input_gets_one_line(command, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line and list(tmp_path.iterdir()) == []


def test_a_definitions_defaults_yield_to_the_user():
    [usual, *_], _ = cell("ablation_lambda", 0, 0)
    [changed, *_], _ = cell("ablation_lambda", 0, 0, "split=test", "refine.chains=3")
    assert (usual.split, usual.method["refine"]["chains"]) == ("validation", "auto")
    assert (changed.split, changed.method["refine"]["chains"]) == ("test", 3)


@pytest.mark.parametrize(
    ("given", "main", "other"),
    [("seed=0", 30, 10), ("scale.reproduce.instances=2", 2, 2), ("scale.reproduce.main_instances=4", 4, 10)],
)
def test_the_main_tables_have_more_instances_unless_the_user_sets_one_number(given, main, other):
    assert [len(cell(name, 0, 0, given)[0]) for name in ("table2", "table11")] == [main, other]
