import numpy as np
import pytest

import tactic
from tactic.cli.main import main
from tactic.datasets.simulated.shift import setting_name
from tactic.errors import InputError
from tactic.harness.config import build_method, compose

pytestmark = pytest.mark.usefixtures("unoptimised")


def training(*overrides):
    return build_method(compose(["method=static", *overrides])).training(10)


def test_a_shift_changes_one_component_and_keeps_the_settings_of_the_others():
    changed = ["mechanism=linear", "mechanism.weight=[0.5,1]", "graph.edges_per_node=2"]
    [source] = training("shift=graph", *changed).sources
    assert (setting_name(source), source.mechanism.weight, source.graph.edges_per_node) == (
        "Linear_G_SF",
        (0.5, 1),
        2,
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("method=static shift=noise shift.train_on.G=Cauchy", "'Cauchy' is no noise; choose from G, U, L"),
        ("method=static shift=mixed shift.settings=[RFF]", "names such as RFF_G_ER"),
        ("method=static method.instances=0", "method.instances must be at least 1"),
        ("method=tactic_plus backbone=sicl", "goes with method=tactic"),
    ],
)
def test_bad_settings_are_named(overrides, message):
    with pytest.raises(InputError, match=message):
        build_method(compose(overrides.split()))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "supergraph"}, "starts from the true graph"),
        ({"method": "pretrained", "backbone": "sicl"}, "no checkpoint is shipped"),
    ],
)
def test_what_cannot_run_on_a_users_table_says_why(settings, message):
    with pytest.raises(InputError, match=message):
        tactic.discover(np.random.default_rng(0).random((30, 3)), **settings)


def test_a_pretrained_static_checkpoint_scores_as_the_static_method(tmp_path):
    common, store = ["scale=smoke", "shift=mixed"], [f"store={tmp_path / 'store'}", "wandb.mode=disabled"]
    assert main(["pretrain", "method=static", *common, f"out={tmp_path}"]) == 0
    assert main(["run", "method=static", *common, *store]) == 0
    assert (
        main(["run", "method=pretrained", "scale=smoke", f"init={tmp_path}/static.safetensors", *store]) == 0
    )
    first, second = tactic.load_results(tmp_path / "store", matrices=True).scores
    assert first.std() > 0 and (first == second).all()
