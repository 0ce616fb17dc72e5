from dataclasses import replace
from itertools import islice

import numpy as np

import tactic
from tactic.cli.main import main
from tactic.harness.config import build_method, compose, resolved
from tactic.harness.parts import build
from tactic.methods.plus.stages import Networks
from tactic.networks.checkpoint import load_checkpoint
from tactic.networks.checkpoint_header import SHIPPED
from tactic.networks.pair.backbone import Pair


def test_pretraining_writes_weights_that_discover_uses_and_repeats_no_work(tmp_path, unoptimised):
    command = ["pretrain", "scale=smoke", f"out={tmp_path}"]
    assert main(command) == 0
    work = {path: path.stat().st_mtime_ns for path in tmp_path.glob("work/*/*") if path.suffix != ".lock"}
    assert len(work) == 4
    assert main(command) == 0
    assert work == {path: path.stat().st_mtime_ns for path in work}

    values = np.random.default_rng(0).random((100, 3)).cumsum(axis=1)
    ours, shipped = (
        tactic.discover(values, effort="fast", overrides=[f"method.weights={weights}"]).probabilities
        for weights in (tmp_path, "shipped")
    )
    assert np.abs(ours - shipped).to_numpy().max() > 0.2


def test_pretraining_needs_a_folder(capsys):
    assert main(["pretrain"]) == 2
    assert "out=DIR" in capsys.readouterr().err


def test_pretraining_writes_a_warm_start_for_tactic(tmp_path, unoptimised):
    small = ["method=tactic", "scale=smoke", "backbone=pair", "backbone.width=4", "backbone.depth=1"]
    assert main(["pretrain", *small, f"out={tmp_path}"]) == 0
    assert load_checkpoint(tmp_path / "pair.safetensors")[0] == Pair(4, 1)


def test_a_warm_start_goes_on_from_a_shipped_checkpoint(tmp_path, unoptimised):
    start = ["+pretrain=warm_start_smoke", "+pretrain.start=avici", "pretrain.training.steps=0"]
    cfg = compose(["method=tactic", "backbone.blocks=6", *start])
    list(build(resolved(cfg, "pretrain"), "pretrain").follow(build_method(cfg), 0, tmp_path))
    shipped, ours = (load_checkpoint(folder / "avici.safetensors")[1] for folder in (SHIPPED, tmp_path))
    assert len(ours.blocks) == 6 and np.array_equal(ours.blocks[3].mix.weight, shipped.blocks[3].mix.weight)


def test_the_cpu_scales_avici_has_a_shipped_checkpoint():
    [path] = build_method(compose(["method=tactic"])).input_files()
    assert path.name == "deep_avici.safetensors"


def test_each_member_goes_on_from_its_own_shipped_network(tmp_path, monkeypatch):
    starts = []

    def record(backbone, examples, training, seed, progress, start, view):
        starts.append(start.name)
        return load_checkpoint(start)[1], np.zeros(1)

    monkeypatch.setattr("tactic.methods.plus.recipe.pretrain", record)
    shipped = [path.name for path in Networks(SHIPPED).members("prior")]
    cfg = compose(["+pretrain=smoke", "pretrain.prior.start=prior"])
    recipe = build(resolved(cfg, "pretrain"), "pretrain")
    recipe = replace(recipe, prior=replace(recipe.prior, further_members=(1,) * len(shipped)))
    list(islice(recipe.follow(build_method(cfg), 0, tmp_path), len(shipped) + 1))
    assert len(shipped) > 1 and starts == [*shipped, shipped[-1]]
