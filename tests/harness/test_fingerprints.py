"""The store's promise: while a part's settings, files and revisions stay the same, so does its output.

`python tests/harness/test_fingerprints.py [PROBE ...]` refreshes fingerprints.json. It keeps a fingerprint
whose output alone has changed, so that the only way on is to raise a revision.
"""

import functools
import json
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import equinox as eqx
import jax
import numpy as np
import optax
import pytest
from omegaconf import OmegaConf

from tactic.datasets.simulated.synthetic import Synthetic
from tactic.fitting.linear import Linear
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import compose, config_folder, group_options, resolved
from tactic.harness.identity import digest, revision_of
from tactic.harness.part_names import PARTS
from tactic.harness.parts import build, find_target, parts_in
from tactic.methods.discovery import Oracle
from tactic.tables.table import Table

STORED = Path(__file__).with_name("fingerprints.json")
ROUNDING = 1e-3
GROUPS = ("method", "data", "mechanism", "graph", "noise", "shift", "ad", "fitter", "backbone")
SMALL = "scale=smoke refine.steps=40 refine.graphs=4 train.steps=4 seed_method=random"
CHANGES = {
    "method/tactic": "init=scratch",
    "method/supergraph": "init=scratch",
    "method/posterior_tactic": "init=scratch",
    "method/tactic_plus": "method.until=adaptation effort.graphs=2 effort.batch=1 "
    "method.adaptation.training.steps=2",
}
DOWNLOADS = {"Sachs", "SachsConditions", "SynTReN", "Tuebingen"}
UNPROBED = {
    *("Case", "EdgeListFile"),  # They give back a file.
    *("GCastle", "PretrainedAvici"),  # They need PyTorch, or weights from the network.
    *("Recipe", "PretrainingStage", "WarmStart"),  # What they make enters a key by its content.
}
CHAIN = np.eye(4, k=1, dtype=bool)


class Weights(eqx.Module):
    weight: jax.Array

    def __call__(self, inputs, key=None):
        return inputs @ self.weight


@dataclass(frozen=True)
class QuickBackbone:
    """Stands in where a method trains: it compiles at once, and plain descent does not magnify rounding."""

    reads_rows = False

    def build(self, key):
        return Weights(jax.numpy.ones(2))

    def encode(self, data):
        z = (data - data.mean(axis=1, keepdims=True)) / data.std(axis=1, keepdims=True)
        moments = np.einsum("kni,knj,p->kijp", z, z, [1, 0]) + np.einsum("kni,knj,p->kijp", z**2, z, [0, 1])
        return (moments / data.shape[1]).astype(np.float32)

    def view(self, inputs, key):
        return inputs

    def optimiser(self, learning_rate):
        return optax.chain(optax.sgd(learning_rate), optax.scale(100))


def fixed_table():
    values = np.random.default_rng(0).uniform(-1, 1, (120, 4))
    for column in range(1, 4):
        parent = values[:, column - 1]
        values[:, column] = 0.6 * values[:, column] + np.sin(1.5 * parent) + 0.3 * parent**2
    return Table.unnamed(values)


def run_method(method, table, rng):
    if type(method).__name__ in ("Tactic", "Static", "SupergraphStudy", "PosteriorTactic"):
        method = replace(method, backbone=QuickBackbone())
    if isinstance(method, Oracle):
        method = method.with_truth(CHAIN)
    found = method(table, Knowledge.none(table.d), rng)
    return [found.scores, found.graph, found.confounded, *found.stages.values(), found.traces.get("loss")]


def run_source(source, table, rng):
    instance = source(rng)
    return [np.nan_to_num(instance.table.values), instance.truth, instance.confounded]


def run_shift(shift, table, rng):
    test = Synthetic(
        *(build(settings_of(name), "") for name in ("graph/er", "mechanism/rff", "noise/uniform"))
    )
    return [np.concatenate([source(rng).table.values for source in shift(test)])]


def run_fitter(fitter, table, rng):
    node = fitter(table.values).fit(2, (0, 1))
    return [node.residuals, node.scale, node.predict(2 * table.values[:, :2])]


def run_backbone(backbone, table, rng):
    def forward(inputs, key):
        return backbone.build(key)(backbone.view(inputs, key))

    [inputs] = backbone.encode(table.values[None])
    return [inputs, jax.jit(forward)(inputs, jax.random.key(0))]


RUN = {
    "method": run_method,
    "data": run_source,
    "mechanism": lambda part, table, rng: [part(table.values, rng)],
    "graph": lambda part, table, rng: [part(12, rng)],
    "noise": lambda part, table, rng: [part(50, rng)],
    "shift": run_shift,
    "ad": lambda part, table, rng: [part(Linear()(table.values))(2, parents) for parents in ((), (0, 1))],
    "fitter": run_fitter,
    "backbone": run_backbone,
}


def option_file(probe):
    return OmegaConf.load(config_folder() / f"{probe}.yaml")


@functools.cache
def config(*overrides):
    return compose([*SMALL.split(), *overrides])


def settings_of(probe):
    """Composing is slow, so a plain option is only put in its place."""
    group, option = probe.split("/")
    if probe in CHANGES or "defaults" in option_file(probe):
        return resolved(config(f"{group}={option}", *CHANGES.get(probe, "").split()), group)
    base = OmegaConf.to_container(config("method=empty"))
    return resolved(OmegaConf.create(base | {group: option_file(probe)}), group)


def fingerprint(probe):
    """What the output may depend on, and a few sums of each array, scaled to be about 1."""
    settings = settings_of(probe)
    if settings["_target_"] in DOWNLOADS and not os.environ.get("TACTIC_DATA_DIR"):
        pytest.skip("TACTIC_DATA_DIR is not set")
    part = build(settings, probe)
    revisions = {item["_target_"]: revision_of(find_target(item["_target_"])) for item in parts_in(settings)}
    paths = part.input_files() if probe.startswith("method/") and hasattr(part, "input_files") else []
    files = [np.fromfile(path, dtype=np.uint8) for path in paths]
    arrays = RUN[probe.partition("/")[0]](part, fixed_table(), np.random.default_rng(1))
    sums = []
    for array in (np.ravel(array).astype(float) for array in arrays if array is not None):
        size = np.linalg.norm(array)
        waves = np.cos(np.outer([1.0, 2.3], np.arange(1, array.size + 1) ** 1.5))
        sums += [np.log1p(size), *(waves @ array / (1 + size))]
    return {"inputs": digest([settings, revisions, files]), "output": np.round(sums, 5).tolist()}


def same_output(first, second):
    ours, theirs = first["output"], second["output"]
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=0, atol=ROUNDING)


def complaint(probe, now, then):
    refresh = f"run `python tests/harness/test_fingerprints.py {probe}`"
    if then is None or now["inputs"] != then["inputs"]:
        return f"{probe} is new, or has other settings, files or revisions: {refresh}"
    if not same_output(now, then):
        return f"{probe} gives another output: raise the `revision` of the class that changed, and {refresh}"
    return None


PROBES = [
    probe
    for probe in (f"{group}/{option}" for group in GROUPS for option in group_options(group))
    if option_file(probe).get("_target_") not in UNPROBED
]


@pytest.mark.parametrize("probe", PROBES)
def test_an_output_changes_only_with_a_revision(probe, unoptimised):
    assert complaint(probe, fingerprint(probe), json.loads(STORED.read_bytes()).get(probe)) is None


def test_a_silent_change_is_caught_and_a_revision_answers_it(monkeypatch):
    noise, before = find_target("Gaussian"), fingerprint("noise/gaussian")
    monkeypatch.setattr(noise, "__call__", lambda self, n, rng: 1.01 * rng.normal(size=n))
    assert "raise the `revision`" in complaint("", fingerprint("noise/gaussian"), before)
    monkeypatch.setattr(noise, "revision", noise.revision + 1)
    assert "other settings, files or revisions" in complaint("", fingerprint("noise/gaussian"), before)


def test_every_part_has_a_probe():
    probed = {part["_target_"] for probe in PROBES for part in parts_in(settings_of(probe))}
    assert PARTS.keys() - probed - UNPROBED == set()


def refresh(probes):
    stored, refused = json.loads(STORED.read_bytes()), []
    for probe in probes:
        try:
            now, then = fingerprint(probe), stored.get(probe)
        except pytest.skip.Exception:
            continue
        if then is None or now["inputs"] != then["inputs"]:
            stored[probe] = now
        elif not same_output(now, then):
            refused.append(complaint(probe, now, then))
    lines = [f'"{probe}": {json.dumps(stored[probe])}' for probe in PROBES if probe in stored]
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return "\n".join(refused) or None


if __name__ == "__main__":
    sys.exit(refresh(sys.argv[1:] or PROBES))
