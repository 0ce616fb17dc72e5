import itertools
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import tactic
from tactic.cli.main import main
from tactic.harness.application import planned_jobs
from tactic.harness.record import Record
from tactic.harness.store import Store
from tactic.studies.comparing.comparison import Question, compare_jobs
from tactic.studies.comparing.curves import mean_curves
from tactic.studies.printing import interval_plot
from tactic.studies.statistics import Measurement, holm


def sweep(seeds=6, **settings):
    """Rows as `load_results` gives them, shuffled, for every combination of the settings."""
    settings = {"method": ["a", "b", "c"], "data": ["synthetic"], "seed": range(seeds)} | {
        key.replace("__", "."): values for key, values in settings.items()
    }
    jobs = pd.DataFrame(itertools.product(*settings.values()), columns=list(settings))
    rng = np.random.default_rng(0)
    auroc = 0.5 + 0.03 * jobs.seed + 0.02 * pd.factorize(jobs.method)[0] + rng.normal(0, 0.02, len(jobs))
    jobs = jobs.assign(key=jobs.index.astype(str), status="finished", outdated=False, auroc=auroc)
    return jobs.sample(frac=1, random_state=0)


def percent(jobs, condition, order=("seed",)):
    return 100 * jobs.query(condition).sort_values(list(order)).auroc.to_numpy()


def test_intervals_and_p_values_are_scipys():
    jobs = sweep(data__n=[1000, 50], graph=["er", "sf"])
    summary = tactic.compare(jobs, "method", against="b", x="data.n", pool="graph")
    assert summary[["method", "data.n"]].to_numpy().tolist() == [[m, n] for n in (50, 1000) for m in "abc"]
    for _, row in summary.iterrows():
        own, reference = (
            percent(jobs, f"method == '{name}' and `data.n` == {row['data.n']}", ("seed", "graph"))
            for name in (row.method, "b")
        )
        assert (row["mean"], row.sd, row.runs) == pytest.approx((own.mean(), stats.tstd(own), 12))
        assert (row.low_95, row.high_95) == pytest.approx(stats.ttest_1samp(own, 0).confidence_interval())
        if row.method == "b":
            assert np.isnan([row.difference, row.p, row.p_holm]).all()
            continue
        test = stats.ttest_rel(own, reference)
        assert (row.difference_low_95, row.difference_high_95) == pytest.approx(test.confidence_interval())
        assert (row.p, row.pairs) == pytest.approx((test.pvalue, 12))
    assert summary.p_holm.min() == pytest.approx(4 * summary.p.min())


@pytest.mark.parametrize("seed", range(3))
def test_holms_correction_is_statsmodels(seed):
    multitest = pytest.importorskip("statsmodels.stats.multitest")
    p_values = np.random.default_rng(seed).random(9).round(1) ** 3
    corrected = holm(np.insert(p_values, 4, np.nan))
    assert np.isnan(corrected[4])
    assert np.delete(corrected, 4) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])


def test_differences_without_spread():
    assert Measurement(np.zeros(4)).p_value == 1 and Measurement(np.ones(4)).p_value == 0
    assert np.isnan(Measurement(np.ones(1)).p_value)


def test_failed_and_missing_jobs_are_counted_and_outdated_ones_left_out():
    jobs = sweep().query("not (method == 'a' and seed == 0)").copy()
    jobs.loc[(jobs.method == "a") & (jobs.seed == 1), ["status", "auroc"]] = "timed_out", np.nan
    jobs.loc[jobs.method == "c", "outdated"] = True
    stale = jobs.query("method == 'b'").assign(outdated=True, auroc=0.0, key=lambda old: "old" + old.key)
    summary = tactic.compare(pd.concat([stale, jobs]), "method", against="b")
    assert summary[["method", "runs", "failed", "missing"]].to_numpy().tolist() == [
        ["a", 4, 1, 1],
        ["b", 6, 0, 0],
    ]
    pairs = (percent(jobs, f"method == '{name}' and seed > 1") for name in "ab")
    assert summary.p[0] == pytest.approx(stats.ttest_rel(*pairs).pvalue)
    assert summary["mean"][1] == pytest.approx(percent(jobs, "method == 'b'").mean())
    assert "12 outdated jobs (method: b, c)" in summary.attrs["notes"][0]


def test_a_methods_own_setting_is_chosen_or_averaged_within_each_instance():
    jobs = pd.concat(
        [sweep(method=["a"], method__alpha=[0.01, 0.05]), sweep(method=["b"]).assign(key=list("uvwxyz"))]
    )
    with pytest.raises(
        tactic.InputError, match=r"differ in method.alpha \(0.01, 0.05\).*--pool method.alpha"
    ):
        tactic.compare(jobs, "method")
    chosen = tactic.compare(jobs, "method", where={"method.alpha": "1e-2"})
    assert chosen.runs.tolist() == [6, 6]
    assert chosen["mean"][0] == pytest.approx(percent(jobs, "`method.alpha` == 0.01").mean())
    averaged = tactic.compare(jobs, "method", pool="method.alpha")
    by_seed = 100 * jobs.query("method == 'a'").groupby("seed").auroc.mean()
    assert (averaged.runs[0], averaged.sd[0]) == pytest.approx((6, by_seed.std()))


def test_data_settings_pair_by_seed_and_bring_the_settings_that_follow_from_them():
    jobs = sweep(method=["a"], mechanism=["linear", "rff"])
    jobs["data.mechanism.weight"] = jobs.mechanism.map({"linear": (1, 3)})
    summary = tactic.compare(jobs, "mechanism", against="rff")
    pairs = (percent(jobs, f"mechanism == '{name}'") for name in ("linear", "rff"))
    assert summary.p[0] == pytest.approx(stats.ttest_rel(*pairs).pvalue)
    assert tactic.compare(jobs, "method", pool="mechanism").runs[0] == 12
    assert tactic.compare(jobs, "method", where={"data.mechanism.weight": (1, 3)}).runs[0] == 6


JOBS = sweep(method=["a", "b"], data__n=[50, 100])
APART = JOBS[(JOBS.method == "a") == (JOBS["data.n"] == 50)]


@pytest.mark.parametrize(
    ("jobs", "options", "message"),
    [
        (JOBS, {}, r"differ in data.n \(100, 50\): choose with --where data.n=100"),
        (APART, {}, "differ in data.n"),
        (APART, {"by": "data.n"}, "differ in method"),
        (pd.concat([JOBS, JOBS.assign(key="other" + JOBS.key)]), {"x": "data.n"}, "24 jobs ran again"),
        (JOBS.assign(outdated=True), {}, "all outdated"),
        (JOBS.assign(status="failed"), {}, "no finished job"),
        (JOBS.assign(sid=np.nan), {"metric": "sid"}, "none of these jobs has a value of sid"),
        (JOBS, {"x": "n"}, "did you mean data.n"),
        (JOBS, {"x": "method"}, "must differ"),
        (JOBS, {"by": ["method", "data.n", "data"]}, "one key or two"),
        (JOBS, {"x": "data.n", "against": ["a", 50]}, "at most one value for each key"),
        (JOBS, {"curves": True}, "name its folder with --out"),
        (JOBS, {"metric": "status"}, "must be a number"),
        (JOBS, {"x": "data.n", "against": "z"}, "no job has method=z; choose from a, b"),
        (JOBS, {"where": {"data.n": 70}}, "no job has data.n=70"),
        (APART, {"where": {"data.n": 50, "method": "b"}}, "no job has all of data.n=50 method=b"),
        (JOBS, {"wandb": "offline"}, "together with out"),
    ],
)
def test_what_cannot_be_compared_is_refused(jobs, options, message):
    with pytest.raises(tactic.InputError, match=message):
        tactic.compare(jobs, **{"by": "method"} | options)


def test_two_keys_are_compared_within_the_second_or_against_one_group(tmp_path):
    jobs = sweep(method=["a", "b"], mechanism=["linear", "rff"])
    within = tactic.compare(jobs, ["method", "mechanism"], against="a", out=tmp_path)
    against_one = tactic.compare(jobs, ["method", "mechanism"], against=["a", "linear"])
    assert (within.method + " " + within.mechanism).tolist() == ["a linear", "a rff", "b linear", "b rff"]
    own, same, other = (
        percent(jobs, f"method == '{method}' and mechanism == '{mechanism}'")
        for method, mechanism in [("b", "rff"), ("a", "rff"), ("a", "linear")]
    )
    assert within.p[:2].isna().all() and within.p[3] == pytest.approx(stats.ttest_rel(own, same).pvalue)
    assert against_one.p[3] == pytest.approx(stats.ttest_rel(own, other).pvalue)
    unpaired = jobs.query("not (method == 'a' and mechanism == 'rff')")
    summary = tactic.compare(unpaired, ["method", "mechanism"], against="a", out=tmp_path)
    assert summary.pairs.tolist() == [0, 6, 0]


def test_curves_are_averaged_over_the_instances_that_all_groups_have(tmp_path):
    jobs = sweep(seeds=3).query("not (method == 'b' and seed == 2)").copy()
    steps = {0: [0, 10], 1: [0, 5, 10, 20], 2: [0, 10]}
    jobs["curves"] = [
        {"score": pd.Series(100.0 * job.seed + np.array(steps[job.seed]), steps[job.seed])}
        if job.method != "c"
        else np.nan
        for job in jobs.itertuples()
    ]
    curves = mean_curves(compare_jobs(jobs, Question(["method"], [], None, {}, [], "auroc")), "score")
    assert {name: curve.to_dict() for name, curve in curves.items()} == {
        name: {0: 50, 5: 55, 10: 60} for name in "ab"
    }
    tactic.compare(jobs, "method", curves=True, out=tmp_path)
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(tactic.InputError, match="none of these jobs has a score or loss curve"):
        tactic.compare(sweep(), "method", curves=True, out=tmp_path)


def test_the_axis_of_a_rate_stays_within_0_and_100(tmp_path, monkeypatch):
    figure = Figure()
    monkeypatch.setattr(interval_plot, "figure_files", lambda height, draw: draw(figure) or {})
    jobs = sweep(seeds=2).assign(auroc=lambda jobs: 0.2 + 0.7 * jobs.seed)
    assert tactic.compare(jobs, "method", out=tmp_path).high_95.min() > 100
    assert figure.axes[0].get_ylim() == (0, 100)


def test_the_command_writes_its_files_from_a_store(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for job in planned_jobs(["-m", "method=empty,spearman,random", "seed=range(3)"]):
        record = Record.unfinished(job, "failed", "no memory")
        if job.choices["method"] != "random":
            shd = 10 + job.seed * (1 + 2 * (job.choices["method"] == "empty"))
            record = replace(record, key=job.key, status="finished", metrics={"shd": shd})
        Store(job.store).save(job, record)
    line = "compare store --by method --against empty --metric shd --where method=spearman,random,empty --out"
    assert main([*line.split()[:-1], "--by", "data"]) == 0
    assert "-2.0 [-7.0, +3.0]" in capsys.readouterr().out and not (tmp_path / "out").exists()
    assert main([*line.split(), "out"]) == 0
    files = {"summary.csv", "summary.md", "summary.tex", "plot.png", "plot.pdf"}
    assert {path.name for path in (tmp_path / "out").iterdir()} == files
    text = (tmp_path / "out/summary.md").read_text()
    assert (
        "| spearman | 11.0 [8.5, 13.5] | 3 | 0 | 0 | -2.0 [-7.0, +3.0] | 3 | 0.225 |\n"
        "| random | no value | 0 | 3 |" in text
    )
    assert "-2.0 [-7.0, +3.0]" in capsys.readouterr().out
    where = {"method": ["spearman", "random", "empty"]}
    same = tactic.compare("store", "method", against="empty", metric="shd", where=where)
    pd.testing.assert_frame_equal(pd.read_csv("out/summary.csv"), same)
    assert main([*line.split(), "out", "--where", "method"]) == 2
    assert "--where needs KEY=VALUE" in capsys.readouterr().err


def test_odd_labels_stay_text(tmp_path):
    odd = "=1 $x^$ _a|b\n<i>"
    jobs = sweep(method=[odd, "_b"], mechanism=["$", "rff"])
    tactic.compare(jobs, "method", against="_b", x="mechanism", out=tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv").method[0] == f"'{odd}"
    assert r"| =1 $x^$ \_a\|b \<i> | $ |" in (tmp_path / "summary.md").read_text()


def test_the_table_and_the_plot_are_one_wandb_run_unless_that_is_disabled(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    tactic.compare(sweep(), "method", out=tmp_path, wandb="offline")
    assert not (tmp_path / "wandb").exists()
    monkeypatch.setenv("WANDB_MODE", "offline")
    summary = tactic.compare(sweep(), "method", against="a", out=tmp_path, wandb="offline")
    [run] = tmp_path.glob("wandb/offline-run-*")
    [table], [plot] = run.rglob("*.table.json"), run.rglob("*.png")
    logged = json.loads(table.read_bytes())
    pd.testing.assert_frame_equal(pd.DataFrame(logged["data"], columns=logged["columns"]), summary)
    assert plot.read_bytes() == (tmp_path / "plot.png").read_bytes()
