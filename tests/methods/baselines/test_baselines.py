import logging
import random
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.stats import spearmanr

from tactic.errors import InputError, UnavailableError
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.additive.cam import CAM
from tactic.methods.baselines.additive.nogam import NoGAM
from tactic.methods.baselines.additive.resit import RESIT
from tactic.methods.baselines.additive.score import SCORE
from tactic.methods.baselines.controls import EmptyGraph, RandomGraph, Spearman
from tactic.methods.baselines.direct_lingam import DirectLiNGAM
from tactic.methods.baselines.equivalence.boss import BOSS
from tactic.methods.baselines.equivalence.ges import GES
from tactic.methods.baselines.equivalence.pc import PC
from tactic.methods.baselines.gcastle import GCastle
from tactic.methods.baselines.sort_regress import SortRegress
from tactic.tables.table import Table

LINEAR = [PC(), GES(), BOSS(), DirectLiNGAM(), SortRegress("variance"), SortRegress("r2")]
ADDITIVE = [CAM(), RESIT(), SCORE(), NoGAM()]
CONTROLS = [Spearman(), EmptyGraph(), RandomGraph()]
needs_gcastle = pytest.mark.skipif(not find_spec("castle"), reason="the gcastle extra is not installed")


def edges(*pairs, d=4):
    graph = np.zeros((d, d), dtype=bool)
    for pair in pairs:
        graph[pair] = True
    return graph


# A collider and its child, so that every direction is identifiable, with the columns out of order.
TRUTH = edges((3, 0), (1, 0), (0, 2))


def simulate(effect, noise, n=500):
    values = noise(np.random.default_rng(1), (n, 4))
    # Without chance correlations, no test at the 5% level can fail by bad luck.
    values = values @ np.linalg.inv(np.linalg.cholesky(np.corrcoef(values.T))).T
    values[:, 0] += effect(values[:, 3]) - effect(values[:, 1])
    values[:, 2] += effect(values[:, 0])
    return Table.unnamed(values)


def linear_gaussian():
    return simulate(lambda x: 1.5 * x, lambda rng, size: rng.normal(size=size))


def run(method, table, knowledge=None, seed=0):
    return method(table, knowledge or Knowledge.none(table.d), np.random.default_rng(seed))


@pytest.mark.parametrize("method", [PC(), GES(), SortRegress("variance")], ids=repr)
def test_recovers_a_linear_gaussian_model(method):
    found = run(method, linear_gaussian())
    assert (found.graph == TRUTH).all() and (found.scores == TRUTH).all()


@pytest.mark.parametrize("method", [BOSS(), SortRegress("r2")], ids=repr)
def test_recovers_a_collider(method):
    """With the collider's child too, BOSS stops at a local optimum, and R2 does not rise along every edge."""
    table = linear_gaussian().select(np.array([0, 1, 3]))
    assert (run(method, table).graph == edges((1, 0), (2, 0), d=3)).all()


def test_direct_lingam_recovers_a_linear_model_with_uniform_noise():
    table = simulate(lambda x: 0.8 * x, lambda rng, size: rng.uniform(-1, 1, size))
    assert (run(DirectLiNGAM(), table).graph == TRUTH).all()


@pytest.mark.parametrize("method", [CAM(), RESIT(), SCORE(alpha=0.001), NoGAM(alpha=0.001)], ids=repr)
def test_recovers_a_nonlinear_additive_model(method):
    table = simulate(lambda x: 2 * np.sin(x) + 0.3 * x**2, lambda rng, size: rng.normal(size=size))
    assert (run(method, table).graph == TRUTH).all()


@needs_gcastle
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "method",
    [
        *map(GCastle, ["Notears", "NotearsNonlinear", "PC", "GES"]),
        GCastle("GOLEM", {"num_iter": 3000, "learning_rate": 0.01}),
    ],
    ids=lambda method: method.algorithm,
)
def test_gcastle_recovers_a_linear_gaussian_model_and_leaves_no_trace(method):
    import torch

    level = logging.getLogger().level
    assert (run(method, linear_gaussian()).graph == TRUTH).all()
    assert (logging.getLogger().level, torch.get_default_dtype()) == (level, torch.float32)


def test_gcastle_is_unavailable_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UnavailableError, match=r"tactic-scl\[gcastle\]"):
        run(GCastle("PC"), linear_gaussian())


@pytest.mark.parametrize("method", [PC(), GES(), BOSS()], ids=repr)
def test_an_undecided_edge_goes_both_ways(method):
    assert (run(method, linear_gaussian().select(np.array([0, 2]))).graph == ~np.eye(2, dtype=bool)).all()


def test_the_controls():
    table = linear_gaussian()
    expected = np.abs(spearmanr(table.values).statistic) - np.eye(4)
    np.testing.assert_allclose(run(Spearman(), table).scores, expected, atol=1e-12)
    assert not run(EmptyGraph(), table).scores.any()
    first, second = (run(RandomGraph(), table, seed=seed).graph for seed in (0, 1))
    assert is_dag(first) and (first != second).any()


@pytest.mark.parametrize("seed", range(10))
def test_pc_obeys_knowledge_even_against_the_data(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(4)
    required = np.less.outer(order, order) & (rng.random((4, 4)) < 0.3)
    forbidden = ~required & (rng.random((4, 4)) < 0.3)
    graph = run(PC(), linear_gaussian(), Knowledge(required, forbidden)).graph
    assert graph[required].all() and not graph[forbidden | required.T].any()
    assert is_dag(graph & ~graph.T)


def test_pc_carries_knowledge_along_a_chain():
    chain = linear_gaussian().select(np.array([3, 0, 2]))
    graph = run(PC(), chain, Knowledge(edges(d=3), edges((1, 0), d=3))).graph
    assert (graph == edges((0, 1), (1, 2), d=3)).all()


@pytest.mark.parametrize("method", [*LINEAR[1:], *ADDITIVE, *CONTROLS, GCastle("PC")], ids=repr)
def test_the_others_refuse_knowledge(method):
    with pytest.raises(InputError, match="cannot obey"):
        run(method, linear_gaussian(), Knowledge(TRUTH, edges()))


@pytest.mark.parametrize("method", LINEAR, ids=repr)
def test_a_column_that_others_determine_is_named(method):
    values = linear_gaussian().values
    with pytest.raises(InputError, match="'x4'"):
        run(method, Table.unnamed(np.column_stack([values, values[:, 0] + values[:, 1]])))
    with pytest.raises(InputError, match="at least 6 rows"):
        run(method, Table.unnamed(values[:4]))


@pytest.mark.parametrize("method", [*LINEAR, *ADDITIVE, *CONTROLS], ids=repr)
@pytest.mark.parametrize(("n", "unit"), [(12, 1.0), (80, 1e-6), (80, 1e6)])
def test_awkward_tables_are_answered_reproducibly_without_side_effects(method, n, unit):
    values = linear_gaussian().values[:n]
    values[:, 1], values[:, 2] = np.arange(n) % 5 == 0, values[:, 2].round()
    values = unit * values
    values.flags.writeable = False
    state = random.getstate()
    first, second = (run(method, Table.unnamed(values)) for _ in range(2))
    assert (first.scores == second.scores).all() and not first.graph.diagonal().any()
    assert random.getstate() == state


@pytest.mark.parametrize("kind", [SCORE, NoGAM, RESIT])
def test_a_sample_of_rows_is_disclosed(kind):
    [warning] = run(kind(max_rows=50), linear_gaussian()).warnings
    assert "50 of the 500 rows" in warning
