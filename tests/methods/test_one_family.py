"""The networks that have seen one family alone, and their training at test time."""

from dataclasses import replace

import numpy as np
import pytest

from tactic.errors import InputError
from tactic.evaluation.metrics import evaluate_instance
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose, resolved
from tactic.harness.parts import build
from tactic.networks.checkpoint_header import SHIPPED
from tactic.tables.table import Table

pytestmark = pytest.mark.usefixtures("unoptimised")
HOMES = {
    "stand_in": "mechanism=rff",
    "linear_only": "mechanism=linear noise=uniform",
    "chebyshev_only": "mechanism=chebyshev",
}
SMALL = (
    "method=posterior_tactic backbone=pair backbone.width=8 backbone.depth=1 init=scratch refine.graphs=14"
)


def method(text):
    return build_method(compose(text.split()))


def test_each_family_is_read_best_by_the_network_that_has_seen_it():
    networks = [method(f"method=pretrained backbone=pair init={name}") for name in HOMES]
    rng = np.random.default_rng(0)
    for home, family in enumerate(HOMES.values()):
        source, totals = build(resolved(compose(family.split()), "data"), "data"), np.zeros(len(HOMES))
        for instance in (source(rng) for _ in range(8)):
            answers = (network(instance.table, Knowledge.none(10), rng) for network in networks)
            totals += [evaluate_instance(instance, found.scores, found.graph)["auroc"] for found in answers]
        assert totals.argmax() == home


def test_they_serve_only_where_init_names_them():
    for init, name in (("shipped", "pair"), ("chebyshev_only", "chebyshev_only")):
        assert method(f"method=tactic backbone=pair init={init}").input_files() == [
            SHIPPED / f"{name}.safetensors"
        ]
    table = Table.unnamed(np.random.default_rng(0).random((30, 3)))
    with pytest.raises(InputError, match="init=stand_in holds the backbone Pair, not Avici"):
        method("method=pretrained init=stand_in")(table, Knowledge.none(3), np.random.default_rng(0))


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ("method=tactic backbone=avici", ["avici"]),
        ("method=tactic", ["deep_avici"]),
        ("method=tactic backbone=deep_avici scale=paper", []),
        ("method=pretrained backbone=deep_avici", ["deep_avici"]),
        ("method=pretrained scale=paper", ["avici"]),
    ],
)
def test_each_size_of_avici_starts_from_its_own_checkpoint(settings, names):
    assert [path.stem for path in method(settings).input_files()] == names


def test_the_deeper_avici_reads_its_own_family_better_than_the_small_one():
    networks = [method(f"method=pretrained init={name}") for name in ("shipped", "deep_avici")]
    source, rng = build(resolved(compose(["mechanism=rff"]), "data"), "data"), np.random.default_rng(0)
    scores = []
    for instance in (source(rng) for _ in range(12)):
        answers = (network(instance.table, Knowledge.none(10), rng) for network in networks)
        scores.append([evaluate_instance(instance, found.scores, found.graph)["auroc"] for found in answers])
    small, deep = np.mean(scores, axis=0)
    assert deep > small + 0.02


def test_the_shipped_weights_stay_under_8_mb():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 8e6


def test_the_posterior_teaches_a_chain_to_an_untrained_network_and_obeys_knowledge():
    rng = np.random.default_rng(0)
    values = rng.uniform(-1, 1, (300, 4))
    values[:, 1] = 0.3 * values[:, 1] + values[:, 0] ** 2 + values[:, 0]
    values[:, 2] = 0.3 * values[:, 2] + np.sin(2 * values[:, 1])
    tactic = method(f"{SMALL} train.steps=100 train.learning_rate=0.01 generate.max_rows=200")
    found = tactic(Table.unnamed(values), Knowledge.none(4), rng)
    for scores in (found.stages["frequency"], found.scores):
        assert np.argwhere(scores >= np.sort(scores, axis=None)[-2]).tolist() == [[0, 1], [1, 2]]
    assert found.stages["static"][0, 1] < 0.5 < found.scores[0, 1]
    assert found.warnings == ("The method read a random 200 of the 300 rows.",)

    ruled = tactic(Table.unnamed(values), replace(Knowledge.none(4), forbidden=np.eye(4, k=1) > 0), rng)
    assert not ruled.searched[:, 0, 1].any() and ruled.scores[0, 1] == 0
