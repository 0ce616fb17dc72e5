from pathlib import Path

import jax
import numpy as np
import pytest

from tactic.errors import InputError
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.networks.checkpoint import save_checkpoint
from tactic.tables.table import Table

pytestmark = pytest.mark.usefixtures("unoptimised")
REFERENCE = Path(__file__).parents[1] / "reference"
QUICK = [
    "method=tactic",
    "scale=smoke",
    "init=scratch",
    "seed_method=random",
    "refine.steps=200",
    "refine.graphs=20",
]


def method(*overrides):
    return build_method(compose([*QUICK, *overrides]))


def chain(n=100):
    """0 -> 1 -> 2, and 3 apart, far from the origin."""
    values = np.random.default_rng(0).uniform(-1, 1, size=(n, 4))
    values[:, 1] = 0.2 * values[:, 1] + np.cos(4 * values[:, 0])
    values[:, 2] = 0.2 * values[:, 2] + values[:, 1] ** 2
    return 1000 + 50 * values


def run(values, *overrides, knowledge=None, seed=0):
    table = Table.unnamed(values)
    return method(*overrides)(table, knowledge or Knowledge.none(table.d), np.random.default_rng(seed))


def test_a_run_finds_a_chain_and_reports_every_stage():
    network = ["backbone=pair", "backbone.width=16", "backbone.depth=1", "train.learning_rate=0.01"]
    search = ["refine.chains=2", "refine.sparsity=3", "refine.graphs=60", "generate.noise=residuals"]
    found = run(chain(), *network, *search, "train.steps=100")
    truth = [[0, 1], [1, 2]]
    assert np.argwhere(found.stages["best"]).tolist() == truth
    assert np.argwhere(found.graph & (found.scores >= np.sort(found.scores, axis=None)[-2])).tolist() == truth
    assert set(found.stages) == {"seed", "best", "frequency", "network"}
    assert {"seed", "refine", "generate", "train", "compile"} <= set(found.seconds)
    assert (found.traces["score"].shape, found.traces["loss"].shape) == ((2, 200), (100,))
    assert found.generated.mean(axis=0) == pytest.approx(chain().mean(axis=0), abs=15)


def test_the_seed_decides_the_result():
    first, again, other = (run(chain(), seed=seed) for seed in (0, 0, 1))
    assert (first.scores == again.scores).all()
    assert (first.scores != other.scores).any()


def test_every_stage_obeys_the_knowledge():
    knowledge = Knowledge.none(4)
    knowledge.required[3, 0] = knowledge.forbidden[0, 1] = knowledge.forbidden[1, 2] = True
    found = run(chain(), knowledge=knowledge)
    for scores in (found.scores, found.graph, *found.stages.values()):
        assert [scores[3, 0], scores[0, 3], scores[0, 1], scores[1, 2]] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    "part", ["ad=likelihood", "ad=r2", "ad=nwd", "fitter=linear", "refine.acceptance=ratio"]
)
def test_copied_and_two_valued_columns_in_a_long_table(part):
    values = chain(250)
    values[:, 1], values[:, 2] = values[:, 0], values[:, 0] > 1000
    found = run(values, part, "generate.max_rows=100")
    assert np.isfinite([*found.scores.ravel(), *found.traces["score"].ravel()]).all()
    assert is_dag(found.graph)
    assert set(found.generated[:, 2]) == {0, 1}
    assert found.warnings == ("The network read 250 of the 250 rows, in 3 random parts of 100.",)


@pytest.mark.parametrize("shape", [(10, 2), (10, 100)])
def test_narrow_and_wide_tables(shape):
    found = run(np.random.default_rng(0).normal(size=shape), "train.steps=0")
    assert np.isfinite(
        [*found.scores.ravel(), *found.generated.ravel(), *found.traces["score"].ravel()]
    ).all()
    assert is_dag(found.graph)


def test_avicis_own_checkpoint_is_a_warm_start():
    reference = np.load(REFERENCE / "avici_forward.npz")
    init = f"init='{REFERENCE / 'avici_checkpoint'}'"
    found = run(reference["values"], init, "train.steps=0")
    assert found.stages["network"] == pytest.approx(reference["probabilities"], abs=1e-4)
    assert "blocks=4, width=6" in found.warnings[0]
    assert [path.suffix for path in method(init).input_files()] == [".json", ".pkl"]
    with pytest.raises(InputError, match="needs backbone=avici"):
        run(chain(), init, "backbone=pair")


def test_our_checkpoints_are_warm_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("tactic.networks.checkpoint.SHIPPED", tmp_path)
    assert "from scratch" in run(chain(), "init=shipped").warnings[0]
    backbone, path = method().backbone, tmp_path / "avici.safetensors"
    save_checkpoint(path, backbone, backbone.build(jax.random.key(5)))
    named, shipped = (
        run(chain(), f"init='{init}'", "train.steps=0", seed=seed)
        for seed, init in enumerate([path, "shipped"])
    )
    assert (named.stages["network"] == shipped.stages["network"]).all()
    assert method("init=shipped").input_files() == [path]
    with pytest.raises(InputError, match="holds the backbone Avici, not Pair"):
        run(chain(), f"init='{path}'", "backbone=pair")
