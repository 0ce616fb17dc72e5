"""The store's promise: while a part's settings, files and revisions stay the same, so does its output.

A probe is an option of a config group, such as `method/pc`. A probe such as `method/tactic_plus:gaps` runs
that option in one of the `CASES`, to reach code that the plain table and the smallest settings do not.

`python tests/harness/test_fingerprints.py [PROBE ...]` records those probes and their cases again, or all of
them. It keeps a fingerprint whose output alone has changed, so that the only way on is to raise a revision.
"""

import functools
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import equinox as eqx
import jax
import numpy as np
import optax
import pytest
from omegaconf import OmegaConf
from scipy.signal import lfilter
from scipy.special import logit

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.series.suite import FAMILIES
from tactic.datasets.simulated.synthetic import Synthetic
from tactic.fitting.linear import Linear
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import compose, config_folder, group_options, resolved
from tactic.harness.identity import digest, revision_of
from tactic.harness.parts import build, find_target, parts_in
from tactic.harness.steps import STEP_REVISIONS
from tactic.harness.stored_names import PREFIX
from tactic.input_files import input_files_of
from tactic.methods import plain_table
from tactic.methods.discovery import Oracle
from tactic.methods.true_tiers import TrueTiers
from tactic.parts import BUILT_IN
from tactic.tables.table import Environments, Table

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
    *("GCastle", "PCMCI", "PretrainedAvici"),  # They need an extra, or weights from the network.
    "TierRegression",  # It needs tiers, so the probe of TrueTiers runs it.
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


def noise(n=120, d=4):
    return np.random.default_rng(0).uniform(-1, 1, (n, d))


def chain_of(values):
    for column in range(1, values.shape[1]):
        parent = values[:, column - 1]
        values[:, column] = 0.6 * values[:, column] + np.sin(1.5 * parent) + 0.3 * parent**2
    return Table.unnamed(values)


def fixed_table():
    return chain_of(noise())


def with_gaps():
    values = fixed_table().values
    return Table.unnamed(np.where(np.random.default_rng(2).random(values.shape) < 0.15, np.nan, values))


def with_categories():
    table = fixed_table()
    table.values[:, 1] = np.array([2, 0, 3, 1])[np.digitize(table.values[:, 1], [-0.5, 0.1, 0.8])]
    table.values[:, 3] = table.values[:, 3] > 0
    return replace(table, kinds=("continuous", "unordered", "continuous", "ordered"))


def series():
    return chain_of(lfilter([0.6], [1, -0.8], noise(), axis=0))


def experiments():
    """The second and third of three environments each shift one column."""
    of_row, targets = np.arange(120) % 3, np.diag([False, True, True, False])[:3]
    return replace(chain_of(noise() + targets[of_row]), environments=Environments(of_row, (*"abc",), targets))


def batches():
    table = experiments()
    return replace(table, environments=replace(table.environments, targets=None))


def with_repeats():
    """Some rows come again exactly, and all come again with a little noise."""
    values = fixed_table().values
    jittered = values + 1e-3 * np.random.default_rng(2).normal(size=values.shape)
    return Table.unnamed(np.concatenate([values, values[:30], jittered]))


def wide_table():
    return Table.unnamed(np.hstack([fixed_table().values, np.random.default_rng(2).normal(size=(120, 118))]))


def long_table():
    """The last column depends on the first too weakly for a hundred rows to show it."""
    values = chain_of(noise(4000)).values
    weak = 0.15 * values[:, 0] + np.random.default_rng(2).normal(size=4000)
    return Table.unnamed(np.column_stack([values, weak]))


@dataclass(frozen=True)
class Case:
    """A table and settings for a probe, and a function that the plain probe would never call."""

    table: Callable[[], Table] = fixed_table
    overrides: str = ""
    reaches: str | None = None
    step: str | None = None
    """The step outside the part that the case is there for, whose revision may answer a change."""


STATISTICS = "tactic.networks.pair.statistics.circumstances"
CASES = {
    "method/tactic_plus:gaps": Case(with_gaps, reaches=f"{STATISTICS}.gaps"),
    "method/tactic_plus:categories": Case(with_categories, reaches="tactic.search.evidence.level_credit"),
    "method/tactic_plus:series": Case(series, reaches="tactic.networks.pair.statistics.series.whole_past"),
    "method/tactic_plus:experiments": Case(experiments, reaches=f"{STATISTICS}.experiments"),
    "method/tactic_plus:batches": Case(batches, reaches=f"{STATISTICS}.batches"),
    "method/tactic_plus:repeats": Case(with_repeats, reaches="scipy.spatial.KDTree"),
    "method/tactic_plus:wide": Case(wide_table, reaches="tactic.methods.plus.large.neighbourhoods.cover"),
    "method/tactic_plus:long": Case(
        long_table, "method.max_rows=100", "tactic.methods.plus.method.with_weak_links"
    ),
    "method/tactic_plus:sampled_orders": Case(
        overrides="effort.exact_up_to=0", reaches="tactic.search.posterior.sample_orders"
    ),
    # A baseline gets the table adapted, by steps that have revisions of their own.
    "method/spearman:gaps": Case(with_gaps, reaches="tactic.methods.plain_table.filled_in", step="missing"),
    "method/ges:categories": Case(
        with_categories, reaches="tactic.methods.plain_table.graded", step="categories"
    ),
    **{
        f"data/series:{family}": Case(overrides=f"data.family={family} data.n=50")
        for family in list(FAMILIES)[1:]
    },
    **{
        f"data/independent:{family}": Case(overrides=f"data.family={family}")
        for family in ("random_walks", "shared_season", "shared_trend", "subject_offsets")
    },
    # The smoke scale has no deeper AVICI, and gives the plain one in its place.
    "method/pretrained:deep_avici": Case(overrides="scale=cpu backbone=deep_avici"),
    "backbone/deep_avici:full_depth": Case(overrides="scale=cpu"),
}


def run_method(method, table, rng):
    if type(method).__name__ in ("Tactic", "Static", "SupergraphStudy", "PosteriorTactic"):
        method = replace(method, backbone=QuickBackbone())
    if isinstance(method, Oracle):
        method = method.with_truth(CHAIN)
    knowledge = Knowledge.none(table.d)
    if isinstance(method, TrueTiers):
        method, knowledge = method.inner, method.knowledge_of(Instance(table, CHAIN))
    found = method(table, knowledge, rng)
    return [found.scores, found.graph, found.confounded, *found.stages.values(), found.traces.get("loss")]


def run_case(method, table, rng):
    """Return log-odds too, which still move where the probabilities have settled at 0 or 1."""
    found = plain_table.run_method(method, table, Knowledge.none(table.d), rng)
    return [found.scores, logit(found.scores.clip(1e-5, 1 - 1e-5)), found.confounded, *found.stages.values()]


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


def name_of(settings):
    return settings.get("_target_", "").removeprefix(PREFIX)


def option_of(probe):
    return probe.partition(":")[0]


def option_file(probe):
    return OmegaConf.load(config_folder() / f"{option_of(probe)}.yaml")


@functools.cache
def config(*overrides):
    return compose([*SMALL.split(), *overrides])


def settings_of(probe):
    """Composing is slow, so a plain option is only put in its place."""
    group, option = option_of(probe).split("/")
    if probe in CASES:
        return resolved(config(f"{group}={option}", *CASES[probe].overrides.split()), group)
    if probe in CHANGES or "defaults" in option_file(probe):
        return resolved(config(f"{group}={option}", *CHANGES.get(probe, "").split()), group)
    base = OmegaConf.to_container(config("method=empty"))
    return resolved(OmegaConf.create(base | {group: option_file(probe)}), group)


def fingerprint(probe):
    """What the output may depend on, and a few sums of each array, scaled to be about 1."""
    settings = settings_of(probe)
    if name_of(settings) in DOWNLOADS and not os.environ.get("TACTIC_DATA_DIR"):
        pytest.skip("TACTIC_DATA_DIR is not set")
    part = build(settings, probe)
    revisions = {item["_target_"]: revision_of(find_target(item["_target_"])) for item in parts_in(settings)}
    if step := CASES.get(probe, Case()).step:
        revisions[step] = STEP_REVISIONS[step]
    paths = input_files_of(part) if probe.startswith("method/") else []
    files = [np.fromfile(path, dtype=np.uint8) for path in paths]
    group = probe.partition("/")[0]
    run = run_case if probe in CASES and group == "method" else RUN[group]
    arrays = run(part, CASES.get(probe, Case()).table(), np.random.default_rng(1))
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
        cure = "raise the `revision` of the class that changed, or of the step in harness/steps.py"
        return f"{probe} gives another output: {cure}, and {refresh}"
    return None


PROBES = [
    probe
    for probe in (f"{group}/{option}" for group in GROUPS for option in group_options(group))
    if name_of(option_file(probe)) not in UNPROBED
] + list(CASES)


@pytest.mark.parametrize("probe", PROBES)
def test_an_output_changes_only_with_a_revision(probe, unoptimised):
    assert complaint(probe, fingerprint(probe), json.loads(STORED.read_bytes()).get(probe)) is None


def test_a_silent_change_is_caught_and_a_revision_answers_it(monkeypatch):
    noise, before = find_target(f"{PREFIX}Gaussian"), fingerprint("noise/gaussian")
    monkeypatch.setattr(noise, "__call__", lambda self, n, rng: 1.01 * rng.normal(size=n))
    assert "raise the `revision`" in complaint("", fingerprint("noise/gaussian"), before)
    monkeypatch.setattr(noise, "revision", noise.revision + 1)
    assert "other settings, files or revisions" in complaint("", fingerprint("noise/gaussian"), before)


@pytest.mark.parametrize("probe", [probe for probe, case in CASES.items() if case.reaches])
def test_a_case_reaches_the_code_that_it_is_there_for(probe, monkeypatch):
    def broken(*arguments):
        raise NotImplementedError

    monkeypatch.setattr(CASES[probe].reaches, broken)
    with pytest.raises(NotImplementedError):
        fingerprint(probe)


def test_the_deeper_avici_is_probed_at_its_own_depth():
    shallow = resolved(config("backbone=avici", "scale=cpu"), "backbone")["blocks"]
    assert settings_of("backbone/deep_avici:full_depth")["blocks"] > shallow
    [path] = build(settings_of("method/pretrained:deep_avici"), "method").input_files()
    assert path.name == "deep_avici.safetensors"


def test_every_part_has_a_probe():
    probed = {name_of(part) for probe in PROBES for part in parts_in(settings_of(probe))}
    assert set(BUILT_IN) - probed - UNPROBED == set()


def refresh(probes):
    stored, refused = json.loads(STORED.read_bytes()), []
    for probe in probes:
        try:
            now, then = fingerprint(probe), stored.get(probe)
        except pytest.skip.Exception:
            continue
        if then is not None and same_output(now, then):
            stored[probe] = then | {"inputs": now["inputs"]}
        elif then is None or now["inputs"] != then["inputs"]:
            stored[probe] = now
        else:
            refused.append(complaint(probe, now, then))
    lines = [f'"{probe}": {json.dumps(stored[probe])}' for probe in PROBES if probe in stored]
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return "\n".join(refused) or None


if __name__ == "__main__":
    wanted = set(sys.argv[1:] or PROBES)
    if unknown := wanted - set(PROBES):
        sys.exit(f"there is no probe {', '.join(sorted(unknown))}")
    sys.exit(refresh([probe for probe in PROBES if wanted & {probe, option_of(probe)}]))
