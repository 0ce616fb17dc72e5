import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import tactic
from tactic.cli.main import main
from tactic.harness.application import planned_jobs
from tactic.harness.running.execution import execute

PARTS = """
from dataclasses import dataclass

import numpy as np

from tactic.parts import Discovery, Instance, Table


@dataclass(frozen=True)
class Mine:
    def __call__(self, table, knowledge, rng):
        from helpers.level import LEVEL

        scores = np.triu(np.full((table.d, table.d), LEVEL), 1)
        return Discovery(scores, scores > 0.5, 0.5)
"""
ONE_LINERS = {
    "method": ("table, knowledge, rng", "Discovery(np.zeros((table.d,) * 2), np.zeros((table.d,) * 2))"),
    "seed_method": ("table, knowledge, rng", "Discovery(np.eye(table.d, k=1), np.eye(table.d, k=1))"),
    "data": ("rng", "Instance(Table.unnamed(rng.normal(size=(30, 3))), np.eye(3, k=1))"),
    "mechanism": ("parents, rng", "np.sin(parents).sum(axis=1)"),
    "graph": ("d, rng", "np.eye(d, k=1)"),
    "noise": ("n, rng", "rng.exponential(size=n)"),
    "ad": ("fits", "lambda node, parents: -fits.fit(node, parents).rss"),
}
BACKBONE = """
from dataclasses import dataclass

import equinox as eqx
import jax
import numpy as np
import optax


class Scaled(eqx.Module):
    weight: jax.Array

    def __call__(self, inputs, key=None):
        return self.weight[0] * inputs + self.weight[1]


@dataclass(frozen=True)
class Tiny:
    start: tuple[float, float]
    reads_rows = False

    def build(self, key):
        return Scaled(jax.numpy.array(self.start))

    def encode(self, data):
        return np.abs([np.corrcoef(table.T) for table in data], dtype=np.float32)

    def view(self, inputs, key):
        return inputs

    def optimiser(self, learning_rate):
        return optax.sgd(learning_rate)
"""
TINY = "method=tactic seed_method=random refine.steps=5 refine.graphs=2 train.steps=0"


def write(name, text):
    path = Path("lab", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def edit(name, old, new):
    """Size and time stay as they were, which is when Python trusts its bytecode."""
    path = Path("lab", name)
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def plug(group, expression=None):
    arguments, usual = ONE_LINERS[group]
    body = f"class Part:\n    def __call__(self, {arguments}):\n        return {expression or usual}\n"
    write(f"my_{group}.py", f"{PARTS.partition('@')[0]}{body}")
    write(f"conf/{group}/own.yaml", f"_target_: my_{group}.Part")


def run(line):
    size = "" if "data=" in line else "data.d=4"
    return main(f"run plugins=lab wandb.mode=disabled {size} {line}".split())


def levels(store="store"):
    frame = tactic.load_results(store, matrices=True)
    return {row.scores[0, 1]: row.outdated for row in frame.itertuples()}


@pytest.fixture(autouse=True)
def lab(workplace, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write("mine.py", PARTS)
    write("helpers/level.py", "LEVEL = 0.25")
    write("conf/method/mine.yaml", "_target_: mine.Mine")
    write("conf/backbone/tiny.yaml", "_target_: tiny.Tiny\nstart: [1, 0]")
    write("tiny.py", BACKBONE)


@pytest.mark.parametrize(
    ("name", "old", "new", "level"),
    [("mine.py", "LEVEL), 1", ".9375), 1", 0.9375), ("helpers/level.py", "25", "75", 0.75)],
)
def test_an_edit_between_two_runs_gives_the_new_result_and_outdates_the_old(name, old, new, level, capsys):
    assert run("method=mine") == 0 and levels() == {0.25: False}
    edit(name, old, new)
    assert levels() == {0.25: True}
    assert run("method=mine") == 0 and levels() == {0.25: True, level: False}
    edit(name, new, old)
    write("plots.py", "print('no part imports this')")
    capsys.readouterr()
    assert run("method=mine") == 0 and "Read from" in capsys.readouterr().out
    Path("away").mkdir()
    assert levels() == levels(shutil.move("store", "away/store")) == {0.25: False, level: True}


def test_a_module_on_the_python_path_without_a_revision_is_keyed_by_its_code(monkeypatch):
    monkeypatch.syspath_prepend("lab")
    for level in ("0.25", "0.5"):
        write("helpers/level.py", f"LEVEL = {level}")
        assert main(["run", "method=empty", "method._target_=mine.Mine", "wandb.mode=disabled"]) == 0
    assert levels() == {0.25: True, 0.5: False}


def test_a_job_runs_the_code_that_it_was_planned_with():
    [job] = planned_jobs(["plugins=lab", "method=mine"])
    edit("helpers/level.py", "25", "75")
    assert (
        tactic.discover(np.eye(20)[:, :3], plugins=Path("lab"), method="mine").probabilities.iloc[0, 1]
        == 0.75
    )
    assert execute(job).record.scores[0][1] == 0.25


def test_a_plug_in_finds_its_own_files_beside_its_module():
    write(
        "helpers/level.py", "import pathlib\nLEVEL = float(pathlib.Path(__file__).with_name('x').read_text())"
    )
    write("helpers/x", "0.625")
    assert run("-m method=mine") == 0 and levels() == {0.625: False}


def test_a_time_limit_does_not_count_the_import_of_a_part():
    write("mine.py", f"import time\ntime.sleep(4)\n{PARTS}")
    assert run("method=mine timeout=3") == 0


def test_an_edit_outdates_shared_stages():
    write("mine.py", PARTS.replace("LEVEL), 1", "stage()), 1") + "from tactic.methods.shared import shared\n")
    with Path("lab/mine.py").open("a") as file:
        file.write("stage = lambda: shared('level', {}, np.ones(1), lambda: np.array(0.125))\n")
    run("method=mine"), edit("mine.py", "125", "375"), run("method=mine")
    assert levels() == {0.125: True, 0.375: False}


def test_workers_get_the_plug_ins_and_a_glob_lists_them():
    plug("noise")
    assert run("-m method=mine noise=glob(*) hydra/launcher=joblib hydra.launcher.n_jobs=1") == 0
    assert set(tactic.load_results("store").noise) == {"gaussian", "laplace", "uniform", "own"}


def test_every_kind_of_part_plugs_in_and_a_backbones_checkpoint_loads(unoptimised, capsys):
    for group in ONE_LINERS:
        plug(group)
    pretrain = "pretrain plugins=lab method=tactic backbone=tiny scale=smoke out=weights"
    assert main(pretrain.split()) == 0
    first = Path("weights/tiny.safetensors").read_bytes()
    own = "mechanism=own graph=own noise=own ad=own seed_method=own backbone=tiny"
    assert run(f"{TINY} {own} init=weights/tiny.safetensors") == 0
    [row] = tactic.load_results("store", matrices=True).to_dict("records")
    assert (row["truth"] == np.eye(4, k=1)).all() and row["stage.seed.auroc"] == 1
    assert "Warning" not in capsys.readouterr().out
    assert run("data=own method=own") == 0

    edit("tiny.py", "np.abs(", "np.cos(")
    assert main(pretrain.split()) == 0 and Path("weights/tiny.safetensors").read_bytes() != first
    assert run("method=pretrained init=weights/tiny.safetensors") == 2
    assert "give plugins= and backbone=" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("group", "expression", "message"),
    [
        ("method", "np.eye(4)", "a ndarray, not a Discovery"),
        ("method", "Discovery(np.eye(3), np.eye(3))", "scores of shape (3, 3), not (4, 4)"),
        ("method", "Discovery(2 * np.eye(4), np.eye(4))", "scores from 0 to 2, not in [0, 1]"),
        ("method", "Discovery(np.eye(4), np.eye(4) / 2)", "graph entries that are neither 0 nor 1"),
        ("seed_method", "Discovery(np.eye(4) * np.nan, np.eye(4))", "scores that are not finite"),
        ("data", "Instance(Table.unnamed(np.eye(3)), np.eye(4))", "entries of truth of shape (4, 4)"),
        ("mechanism", "parents", "values of shape (200, 0), not (200,)"),
        ("graph", "1 - np.eye(d)", "a graph with a cycle"),
        ("noise", "None", "values that are no array of numbers, but a NoneType"),
        ("ad", "lambda node, parents: np.nan", "scores for node 0 with parents"),
    ],
)
def test_a_wrong_output_is_refused_with_the_parts_name(group, expression, message, capsys):
    plug(group, expression)
    method = f"{TINY} backbone=tiny" if group in ("ad", "seed_method") else "method=mine"
    assert run(f"{method} {group}=own") == 2
    assert f"my_{group}.Part returned {message}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mine.py", "def broken(:", "mine.py, line 1"),
        ("mine.py", "\n1 / 0", "mine.py, line 2"),
        ("conf/method/mine.yaml", "_target_: [", "bad YAML"),
        ("conf/method/mine.yaml", "power: 2", "method needs a _target_"),
        ("conf/method/mine.yaml", "_target_: PC", "such as tactic.parts.PC"),
        ("conf/method/mine.yaml", "_target_: mine.Yours", "cannot load mine.Yours"),
        ("conf/method/mine.yaml", "_target_: random.Mine", "another module is called 'random'"),
        ("conf/method/pc.yaml", "_target_: mine.Mine", "TACTIC has its own method=pc"),
        ("tiny.py", BACKBONE.replace("* inputs", "* inputs[0]"), "tiny.Tiny returned a network with logits"),
    ],
)
def test_a_broken_plug_in_gets_one_line(name, text, message, capsys):
    write("random.py", "")
    write(name, text)
    assert run(f"{TINY} backbone=tiny" if name == "tiny.py" else "method=mine") == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_reproduce_finds_plug_ins(capsys):
    plug("ad")
    assert main(["reproduce", "table9", "scale=smoke", "plugins=lab", "ad=own", "--dry-run"]) == 0
    assert "warning" not in capsys.readouterr().err
    assert run("plugins=nowhere") == 2 and "plugins=nowhere is not a folder" in capsys.readouterr().err
