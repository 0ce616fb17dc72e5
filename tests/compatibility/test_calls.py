"""The calls and flags that the docs of the last release, e46e46c, show."""

import json
import shlex
import shutil
from pathlib import Path

import hydra
import networkx as nx
import pandas as pd
import pytest
from omegaconf import OmegaConf

import tactic
from tactic.cli.main import main
from tactic.harness.config import config_folder

RELEASE = "first_release"
LAST = Path(__file__).parent / "second_release"


def command(line):
    return main(shlex.split(line))


@pytest.fixture
def table():
    return pd.read_csv("table.csv")


@pytest.fixture
def saved_abroad(table):
    """A file that needs each option of the reader, and the columns that should be left of it."""
    table = table.rename(columns={"crop": "récolte"})
    table.loc[0, "soil"] = -999
    Path("abroad.txt").write_bytes(
        ("Trial\n" + table.to_csv(sep="|", decimal=",", index=False)).encode("cp1252")
    )
    table.to_excel("book.xlsx", sheet_name="Trial", index=False)
    return ("rain", "soil", "récolte")


def test_every_flag_of_discover(saved_abroad):
    reading = (
        "--header 2 --delimiter pipe --decimal , --encoding cp1252 --missing-values=-999 --exclude sprayed"
    )
    assert (
        command(f"discover abroad.txt --out a {reading} method=spearman missing=drop seed=1 effort=fast") == 0
    )
    described = json.loads(Path("a/run.json").read_bytes())
    assert (tuple(described["columns"]), described["rows"]) == (saved_abroad, 59)

    pd.read_csv("table.csv").to_excel("book.xlsx", sheet_name="Trial", index=False)
    given = "--sheet Trial --columns rain,soil --columns crop,sprayed"
    given += " --knowledge knowledge.yaml --truth truth.csv"
    assert command(f"discover book.xlsx --out b {given} --threshold 0.6 method=pc bootstrap=2") == 0
    assert {path.name for path in Path("result").iterdir()} <= {path.name for path in Path("b").iterdir()}
    assert set(pd.read_csv("result/edges.csv")) <= set(pd.read_csv("b/edges.csv"))
    assert tactic.Result.load("b").threshold == 0.6 and "auroc" in tactic.Result.load("b").metrics


def test_every_keyword_of_discover(saved_abroad, table):
    reading = {"header": 2, "delimiter": "|", "decimal": ",", "encoding": "cp1252", "missing_values": [-999]}
    settings = {"method": "spearman", "missing": "impute", "seed": 1, "effort": "fast", "bootstrap": 0}
    assert tactic.discover("abroad.txt", exclude=["sprayed"], **reading, **settings).names == saved_abroad
    assert tactic.discover("book.xlsx", sheet=1, columns=saved_abroad, method="empty").names == saved_abroad
    assert tactic.discover(table[["rain", "soil"]].to_numpy(), method="empty").names == ("x0", "x1")
    with pytest.raises(tactic.InputError) as refusal:
        tactic.discover(table, method="pc", overrides=["method.alpha=often"])
    assert isinstance(refusal.value, ValueError)


def test_every_member_of_a_result(table):
    knowledge = {
        "tiers": [["rain"], ["soil", "crop"]],
        "required": [["rain", "soil"]],
        "forbidden": [["crop", "soil"]],
    }
    result = tactic.discover(table, knowledge=knowledge, truth="truth.csv", method="pc").with_threshold(0.7)
    assert result.probabilities.loc["rain", "soil"] == 1 and result.threshold == 0.7
    assert result.notes and result.warnings and result.metrics["auroc"] > 0.5 and "rain" in str(result)
    for graph in (result.to_networkx(), nx.parse_graphml(result.to_graphml()), nx.parse_gml(result.to_gml())):
        assert tuple(graph) == result.names and graph.has_edge("rain", "soil")
    assert "rain" in result.to_dot() and "rain" in result.to_dagitty() and result.plot().axes
    result.save("saved")
    assert tactic.Result.load("saved").edges.equals(result.edges)


def test_every_flag_of_run(capsys):
    settings = (
        "store=mine study=s timeout=null wandb.mode=disabled wandb.project=p wandb.entity=e jobs_per_task=2"
    )
    assert command(f"run method=spearman data.d=4 seed=1 split=validation out=files {settings}") == 0
    assert tactic.Result.load("files").metrics["auroc"] == pytest.approx(
        tactic.load_results("mine").auroc[0], abs=1e-3
    )
    assert command("run method=pc method.alpha=0.125 --show") == 0
    assert "alpha: 0.125" in capsys.readouterr().out
    sweep = "method=empty,pc graph=glob(*) seed=range(2) hydra/launcher=joblib hydra.launcher.n_jobs=2"
    assert command(f"run -m {sweep} --dry-run") == command(f"run --multirun {sweep} --dry-run") == 0
    assert capsys.readouterr().out.count("to run") >= 16


def test_the_flags_and_keywords_for_categories_grades_and_experiments():
    shutil.copy(LAST / "table.csv", "assay.csv"), shutil.copy(LAST / "knowledge.yaml", "assay.yaml")
    flags = (
        "--environment plot --categorical region --ordinal 'medal=bronze<silver<gold' --knowledge assay.yaml"
    )
    assert command(f"discover assay.csv --out assay {flags} effort=fast") == 0
    assert command("discover assay --out strict --threshold 0.8") == 0
    keywords = {"categorical": ["region"], "ordinal": {"medal": ["bronze", "silver", "gold"]}}
    result = tactic.discover(
        "assay.csv", environment="plot", knowledge="assay.yaml", threshold=0.8, effort="fast", **keywords
    )
    assert result.edges.equals(tactic.Result.load("strict").edges)
    assert result.link_probabilities.shape == result.confounded.shape == (5, 5)
    assert result.plot(around="soil", steps=1).axes and "soil" in result.to_networkx(original_labels=True)


@pytest.mark.parametrize(
    "overrides",
    [
        "data=sachs method=tactic backbone=pair out=outputs/sachs",
        "-m mechanism=rff,linear graph=er,sf method=pc,tactic_plus seed=0,1 store=outputs/mine",
        "method=tactic backbone=pair init=stand_in generate.noise=unit refine.chains=auto train.steps=50",
        "method=tactic backbone=deep_avici train.muon=false +method.exhibit=true backbone.acyclicity=1",
        "method=tactic backbone=avici +train.muon=true refine.acceptance=ratio refine.selection=thinned",
        "method=supergraph +method.fixed=true rerun=true details=true",
        "data=gaps data@data.source=independent method=gcastle_pc +method.options.alpha=0.1",
        "-m seed=0,1 hydra/launcher=submitit_slurm hydra.launcher.partition=gpu jobs_per_task=10",
        "--seed=1 --timeout=None +hydra.job.env_set.A=b study=${now:%Y} store=${hydra:runtime.cwd}/s",
    ],
)
def test_a_documented_run_is_planned(overrides, capsys):
    assert command(f"run {overrides} --dry-run") == 0
    printed = capsys.readouterr()
    assert printed.out.startswith("to run") and printed.err == ""


def test_the_documented_study_of_a_plug_in():
    shutil.copytree(LAST / "plugin", "lab")
    sweep = "plugins=lab method=partial,spearman mechanism=saturating data.n=50,200 'seed=range(2)'"
    assert command(f"run -m {sweep} wandb.mode=disabled store=mine") == 0
    flags = "--by method --against spearman --x data.n --where mechanism=saturating --metric shd"
    assert command(f"compare mine {flags} --out curves") == 0
    assert {"summary.md", "summary.tex", "summary.csv", "plot.png", "plot.pdf"} <= {
        path.name for path in Path("curves").iterdir()
    }
    assert command("compare mine --by method --pool data.n --out pooled") == 0
    summary = tactic.compare("mine", by="method", against="spearman", where={"data.n": [50]})
    assert len(summary) == 2 and summary.attrs
    assert command("reproduce lab/study.yaml plugins=lab out=tables --dry-run") == 0


def test_every_flag_of_reproduce_and_report(capsys):
    assert command("reproduce table9 scale=smoke split=validation store=store out=tables --dry-run") == 0
    assert "3 to run" in capsys.readouterr().out
    assert command("report --store store --out tables table9 scale=smoke refine.chains=2") == 0
    assert {path.name for path in Path("tables").iterdir()} == {
        "table9.md",
        "table9.csv",
        "table9.tex",
        "tables.tex",
    }


def test_every_command_and_experiment_is_listed(capsys):
    assert command("--help") == command("--version") == 0
    assert {"discover", "run", "reproduce", "report", "pretrain"} <= set(capsys.readouterr().out.split())
    with pytest.raises(SystemExit, match="0"):
        command("reproduce --help")
    names = {f"table{number}" for number in range(1, 12)} | {
        "figure2",
        "figure3",
        "all",
        "ablations",
        "claims",
    }
    names |= {
        f"ablation_{name}"
        for name in ("acceptance", "ad", "graphs", "init", "lambda", "noise", "seed", "steps")
    }
    assert names | {"claims_static", "claims_tactic", "claims_transfer"} <= set(
        capsys.readouterr().out.split()
    )


def test_every_option_has_each_of_its_keys():
    keys, options = json.loads((LAST / "config_keys.json").read_bytes()), {}
    for name in sorted(keys.keys() - {"config"}):
        group, option = name.split("/")
        options.setdefault(group, []).append(option)
    missing = []
    with hydra.initialize_config_dir(str(config_folder()), version_base="1.3"):
        while options:  # Composing is slow, so each config tries one option of every group.
            chosen = {group: left.pop() for group, left in options.items()}
            options = {group: left for group, left in options.items() if left}
            cfg = hydra.compose(
                "config", [f"{'+' * (g == 'pretrain')}{g}={option}" for g, option in chosen.items()]
            )
            wanted = [f"{g}.{key}" for g, option in chosen.items() for key in keys[f"{g}/{option}"].split()]
            for key in [*wanted, *keys["config"].split()]:
                parent, _, name = key.rpartition(".")
                missing += [(chosen, key)] * (name not in list(OmegaConf.select(cfg, parent) or ()))
    # No page of the release's docs showed these, and the changelog says what replaces them.
    assert [key for _, key in missing if not key.startswith(("pretrain.blend", "data.paper_share"))] == []
