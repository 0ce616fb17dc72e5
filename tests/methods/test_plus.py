import subprocess
import sys

import numpy as np
import pytest

from tactic.datasets.simulated.independent import Independent
from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.errors import InputError
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.harness.config import build_method, compose
from tactic.methods.plus.adaptation import _families
from tactic.methods.plus.canonical import _sorted_rows, canonical
from tactic.tables.table import Table

D = 6
CHAIN = np.eye(D, k=1, dtype=bool)


def method(*overrides):
    found = build_method(compose(["method=tactic_plus", *overrides]))

    def run(values, knowledge=None):
        table = Table.unnamed(values)
        return found(table, knowledge or Knowledge.none(table.d), np.random.default_rng(0))

    return run


def chain(n=300, d=D, draw="uniform"):
    noise = getattr(np.random.default_rng(0), draw)(size=(n, d))
    return noise @ np.linalg.inv(np.eye(d) - 0.8 * np.eye(d, k=1))


@pytest.fixture(scope="module")
def adapting():
    return method("effort.until=adaptation", "effort.graphs=8", "method.adaptation.training.steps=10")


def test_every_stage_finds_a_chain(adapting):
    values = chain()
    found = adapting(values)
    assert (found.graph == CHAIN).all()
    assert set(found.stages) == {"prior", "search", "combined", "adapted"}
    assert all(((scores > 0.5) == CHAIN).all() for scores in found.stages.values())
    np.testing.assert_allclose(np.corrcoef(found.generated.T), np.corrcoef(values.T), atol=0.2)
    np.testing.assert_allclose(found.generated.mean(axis=0), values.mean(axis=0), atol=0.15)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("overrides", [(), ("effort=fast",), ("effort.exact_up_to=0", "method.max_rows=100")])
def test_the_answer_ignores_units_offsets_and_the_order_of_rows_and_columns(seed, overrides):
    rng, run = np.random.default_rng(seed), method(*overrides)
    values, order = np.nan_to_num(Simulator(D, 150, preset="broad")(rng).table.values), rng.permutation(D)
    units = 10.0 ** rng.uniform(-6, 6, (1, D)) * rng.choice([-1, 1], (1, D))
    changed = (rng.permutation(values) + rng.uniform(-1000, 1000, (1, D))) * units
    expected = run(values).scores[np.ix_(order, order)]
    np.testing.assert_allclose(run(changed[:, order]).scores, expected, atol=0.05)


@pytest.mark.parametrize("levels", [2, 10, 1000])
def test_rows_with_ties_and_gaps_are_sorted_alike_from_any_order(levels):
    rng = np.random.default_rng(levels)
    z = np.where(rng.random((200, 4)) < 0.2, np.nan, rng.integers(levels, size=(200, 4)))
    shuffled = rng.permutation(z)
    np.testing.assert_array_equal(shuffled[_sorted_rows(shuffled)], z[_sorted_rows(z)])


def test_a_linear_gaussian_pair_is_joined_but_not_oriented():
    run, rng = method(), np.random.default_rng(0)
    scores = np.mean([run(rng.normal(size=(200, 2)) @ [[1, 1.5], [0, 1]]).scores for _ in range(20)], axis=0)
    assert 0.35 < scores[0, 1] < 0.65
    assert 0.35 < scores[1, 0] < 0.65


@pytest.mark.parametrize("family", ["gaussian", "skewed", "heavy_tailed", "counts"])
def test_independent_columns_give_almost_no_edges(family):
    run, rng = method(), np.random.default_rng(0)
    assert sum(run(Independent(family, D)(rng).table.values).graph.sum() for _ in range(10)) < 2


@pytest.mark.parametrize("effort", ["fast", "default"])
def test_knowledge_is_obeyed_at_every_stage(effort):
    knowledge = Knowledge.none(D)
    knowledge.required[4, 0] = knowledge.forbidden[1, 2] = True
    found = method(f"effort={effort}")(chain(), knowledge)
    for scores in (found.scores, found.graph, *found.stages.values()):
        assert (scores[4, 0], scores[0, 4], scores[1, 2]) == (1, 0, 0)
    assert is_dag(found.graph)


@pytest.mark.parametrize("effort", ["fast", "default"])
def test_tiers_orient_a_chain_that_the_data_cannot(effort):
    knowledge = Knowledge(np.zeros((D, D), dtype=bool), np.tri(D, dtype=bool))
    found = method(f"effort={effort}")(chain(draw="normal"), knowledge)
    assert (found.graph == CHAIN).all()
    assert found.scores[CHAIN].min() > 0.9


def test_a_wide_table_is_sampled_with_diagnostics():
    found = method()(chain(d=24))
    assert (found.graph == np.eye(24, k=1)).all()
    assert found.traces["score"].shape == (4, 24)
    assert not found.diagnostics["search_is_exact"]
    assert found.diagnostics["chain_disagreement"] < 0.15


def test_the_misfit_rises_where_the_fitted_models_miss_the_data(adapting):
    values = chain()
    shared_spread = np.random.default_rng(1).lognormal(0, 1, (len(values), 1))
    missed = adapting((values - values.mean(axis=0)) * shared_spread)
    assert missed.diagnostics["misfit"] > adapting(values).diagnostics["misfit"] + 0.4


def test_a_long_table_is_sampled_openly_and_keeps_a_rare_value():
    values = np.column_stack([chain(2000, D - 1), np.arange(2000) == 7])
    assert np.ptp(
        canonical(Table.unnamed(values), 50, False, np.random.default_rng(0)).originals, axis=0
    ).all()
    assert "of the 2,000 rows" in method("effort=fast", "method.max_rows=50")(values).warnings[0]


@pytest.mark.parametrize("seed", range(10))
def test_training_subsets_have_one_size_and_hold_every_ancestor(seed):
    rng = np.random.default_rng(seed)
    graph = ErdosRenyi(2)(20, rng)
    part = _families(graph, 7, rng)
    assert len(set(part)) == 7
    assert set(graph[:, part].nonzero()[0]) <= set(part)


def test_a_default_discovery_never_imports_jax(tmp_path):
    np.savetxt(tmp_path / "table.csv", chain(50, 3), delimiter=",", header="a,b,c", comments="")
    program = "import sys; from tactic.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "discover", tmp_path / "table.csv", "--out", tmp_path / "out"]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "tactic.methods.plus.search" in modules
    assert (tmp_path / "out" / "report.html").exists()
    assert not modules & {"jax", "scipy.stats", "sklearn"}


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(InputError, match=r"prior\.safetensors"):
        method(f"method.weights={tmp_path}")(chain())
