"""The one simulator that TACTIC+ is pretrained on."""

import numpy as np
import pandas as pd
import pytest
import yaml

from tactic.datasets.simulated.pretraining.distribution import SHIPPED, draw
from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.errors import InputError
from tactic.graphs.dag import is_dag, reachability
from tactic.harness.config import build_data, compose

DECLARED = yaml.safe_load(SHIPPED.read_text(encoding="utf-8"))
PLAIN = {
    "graph": {"shape": "random", "edges_per_node": 1, "unmeasured": 0},
    "mechanisms": {"curves": {"linear": 1}, "strength": 1.5, "strength_spread": 0, "weight_spread": 0},
    "noise": {"kinds": {"gaussian": 1}, "uneven": 0},
    "time": {"run": 0, "memory": 0, "echoes": 0, "trend": 0, "season": 0, "missed": 0},
    "recording": dict.fromkeys(DECLARED["usual"]["recording"], 0),
}


@pytest.fixture
def own(tmp_path):
    """Return a simulator of plain linear tables, with some settings changed in a file of the user's own."""

    def simulator(**changes):
        field = {name: PLAIN.get(name, {}) | changes.get(name, {}) for name in PLAIN | changes}
        (path := tmp_path / "own.yaml").write_text(
            yaml.safe_dump(DECLARED | {"fields": DECLARED["fields"] | {"own": field}})
        )
        return Simulator(6, 1000, field="own", distribution=path)

    return simulator


@pytest.mark.parametrize("field", DECLARED["fields"])
def test_every_field_gives_usable_and_seeded_instances_with_true_knowledge(field):
    sources = [Simulator(7, 60, field=field)] * 3 + [
        Simulator(2, 20, field=field),
        Simulator(25, 30, field=field),
    ]
    instances = [
        source(np.random.default_rng(seed)) for source, seed in zip(sources, (0, 0, 1, 2, 3), strict=True)
    ]
    for source, instance in zip(sources, instances, strict=True):
        assert instance.table.d == len(instance.truth) == source.d
        assert (np.nanstd(instance.table.values, axis=0) > 0).all()
        if instance.lags is not None:
            assert (instance.lags.any(axis=-1) == instance.truth).all()
        if known := instance.knowledge:
            assert (
                not (known.forbidden & instance.truth).any() and not (known.required & ~instance.truth).any()
            )
    first, again, other = (instance.table.values.tobytes() for instance in instances[:3])
    assert first == again != other


@pytest.mark.parametrize(
    "field", ["tidy", "untidy", "groups", "diagnoses", "apparatus", "people", "monitored"]
)
def test_columns_depend_on_each_other_only_through_the_graph_or_a_declared_hidden_cause(field):
    """Changes from row to row are compared, since unrelated series correlate by chance."""
    rng, linked, apart = np.random.default_rng(0), [], []
    for instance in (Simulator(8, 800, field=field)(rng) for _ in range(15)):
        origins = reachability(instance.truth) + np.eye(8)
        sizes = pd.DataFrame(instance.table.values).diff().corr("spearman").abs().to_numpy()
        linked.extend(sizes[instance.truth])
        apart.extend(sizes[origins.T @ (np.eye(8) + instance.confounded) @ origins == 0])
    assert np.nanquantile(apart, 0.8) < 0.08 and np.nanquantile(linked, 0.7) > 0.15


@pytest.mark.parametrize("law", ["scaled", "dynamic"])
def test_an_edge_is_strongest_at_the_lag_that_labels_it(own, law):
    time = {"serial": True, "delayed": 1, "lag": 4, "same_lag": False}
    simulator, rng, hits = (
        own(time=time, mechanisms={"law": law, "weight": 0.5, "bend": 0.1}),
        np.random.default_rng(0),
        [],
    )
    for instance in (simulator(rng) for _ in range(8)):
        frame = pd.DataFrame(instance.table.values)
        for cause, effect, lag in np.argwhere(instance.lags):
            hits.append(np.argmax([abs(frame[effect].corr(frame[cause].shift(k))) for k in range(23)]) == lag)
    assert len(hits) > 20 and np.mean(hits) > 0.9


def test_feedback_makes_cycles_and_a_factor_is_labelled_with_its_columns(own):
    rng = np.random.default_rng(0)
    assert not is_dag(own(graph={"feedback": 1}, mechanisms={"law": "linear"})(rng).truth)
    simulator = own(graph={"shape": "empty"}, hidden={"factors": 1, "factor_strength": 2})
    instance = next(one for one in (simulator(rng) for _ in range(20)) if len(one.factors))
    sizes = np.abs(np.corrcoef(instance.table.values.T)) * (1 - np.eye(6))
    assert sizes[instance.confounded].min() > 0.15 > sizes[~instance.confounded].max()


@pytest.mark.parametrize(
    ("declared", "mean"),
    [
        ({"chance": 0.3}, 0.3),
        ({"uniform": [1, 2]}, 1.5),
        ({"integers": [1, 2]}, 1.5),
        ({"lognormal": [2, 0.5]}, 2 * np.exp(0.125)),
        ({"sometimes": [0.25, {"uniform": [3, 5]}]}, 1),
        ({"one_of": [0, {"uniform": [3, 5]}], "weights": [3, 1]}, 1),
    ],
)
def test_a_declared_distribution_has_its_mean(declared, mean):
    rng = np.random.default_rng(0)
    assert np.mean([draw(declared, rng) for _ in range(3000)]) == pytest.approx(mean, rel=0.1)


@pytest.mark.parametrize("preset", ["broad", "untidy", "domains", "pretraining"])
def test_each_preset_is_a_data_option(preset):
    assert build_data(compose([f"data={preset}", "data.d=4"])) == Simulator(4, preset=preset)


def test_a_misspelt_setting_or_field_is_named(own):
    with pytest.raises(InputError, match=r"time\.lagg"):
        own(time={"lagg": 2})
    with pytest.raises(InputError, match="apparatus"):
        Simulator(field="aparatus")
