import logging
import random
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.stats import f_oneway, rankdata, spearmanr

from tactic.errors import InputError, UnavailableError
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.additive.cam import CAM, _AdditiveModel, _compressed
from tactic.methods.baselines.additive.nogam import NoGAM
from tactic.methods.baselines.additive.resit import RESIT
from tactic.methods.baselines.additive.score import SCORE
from tactic.methods.baselines.controls import EmptyGraph, RandomGraph, Spearman
from tactic.methods.baselines.direct_lingam import DirectLiNGAM
from tactic.methods.baselines.equivalence.boss import BOSS
from tactic.methods.baselines.equivalence.categorical_ges import CategoricalGES, bdeu
from tactic.methods.baselines.equivalence.fci import FCI
from tactic.methods.baselines.equivalence.flop import FLOP
from tactic.methods.baselines.equivalence.ges import GES
from tactic.methods.baselines.equivalence.gies import GIES
from tactic.methods.baselines.equivalence.pc import PC, ChiSquarePC, MissingValuePC
from tactic.methods.baselines.gcastle import GCastle
from tactic.methods.baselines.sort_regress import SortRegress
from tactic.tables.table import Environments, Table

LINEAR = [PC(), GES(), BOSS(), FCI(), GIES(), DirectLiNGAM(), SortRegress("variance"), SortRegress("r2")]
CATEGORICAL = [ChiSquarePC(), CategoricalGES()]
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


@pytest.mark.parametrize("method", [PC(), MissingValuePC(), GES(), GIES(), SortRegress("variance")], ids=repr)
def test_recovers_a_linear_gaussian_model(method):
    found = run(method, linear_gaussian())
    assert (found.graph == TRUTH).all() and (found.scores == TRUTH).all()


@pytest.mark.parametrize("method", [BOSS(), FLOP(), SortRegress("r2")], ids=repr)
def test_recovers_a_collider(method):
    """With the collider's child too, order searches stop at a local optimum, and R2 falls along an edge."""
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


@pytest.mark.parametrize("method", [PC(), GES(), BOSS(), FCI(), GIES(), FLOP(), ChiSquarePC()], ids=repr)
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


@pytest.mark.parametrize(
    "method", [*LINEAR[1:], FLOP(), CategoricalGES(), *ADDITIVE, *CONTROLS, GCastle("PC")], ids=repr
)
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


@pytest.mark.parametrize(
    "method", [*LINEAR, FLOP(), MissingValuePC(), *CATEGORICAL, *ADDITIVE, *CONTROLS], ids=repr
)
@pytest.mark.parametrize(("n", "unit"), [(12, 1.0), (80, 1e-6), (80, 1e6)])
def test_awkward_tables_are_answered_reproducibly_without_side_effects(method, n, unit):
    values = linear_gaussian().values[:n]
    values[:, 1], values[:, 2] = np.arange(n) % 5 == 0, values[:, 2].round()
    values = unit * values
    values.flags.writeable = False
    state = random.getstate()
    first, second = (run(method, Table.unnamed(values)) for _ in range(2))
    assert not first.graph.diagonal().any()
    if not isinstance(method, FLOP):  # Its package cannot be seeded.
        np.testing.assert_array_equal(first.scores, second.scores)
    assert random.getstate() == state


@pytest.mark.parametrize("kind", [SCORE, NoGAM, RESIT])
def test_a_sample_of_rows_is_disclosed(kind):
    [warning] = run(kind(max_rows=50), linear_gaussian()).warnings
    assert "50 of the 500 rows" in warning


def test_flop_names_the_cause_of_a_singular_covariance():
    values = linear_gaussian().values
    with pytest.raises(InputError, match="at least 42 rows"):
        run(FLOP(), Table.unnamed(values.reshape(-1, 40)[:5]))


def three_levels():
    """TRUTH, in which only the middle level of a column acts, so that no correlation shows an edge."""
    rng = np.random.default_rng(0)
    values = np.resize(np.indices((3, 3)).reshape(2, -1).T, (2700, 2))[:, [0, 0, 1, 1]]
    for child, chance in ((0, lambda: (values[:, [1, 3]] == 1).mean(axis=1)), (2, lambda: values[:, 0] == 1)):
        values[:, child] = np.where(rng.random(2700) < 0.1 + 0.8 * chance(), 1, rng.choice([0, 2], 2700))
    return replace(Table.unnamed(values), kinds=("unordered",) * 4)


@pytest.mark.parametrize("method", [ChiSquarePC(alpha=0.001), CategoricalGES()], ids=repr)
def test_categorical_methods_recover_a_model_of_levels(method):
    assert (run(method, three_levels()).graph == TRUTH).all()


def test_the_rank_correlation_of_a_category_is_the_correlation_ratio():
    table = replace(three_levels(), kinds=("unordered", "continuous", "continuous", "continuous"))
    table.values[:, 2] = table.values[:, 2] == 1
    ranks = rankdata(table.values[:, 2])
    ratio = f_oneway(*(ranks[table.values[:, 0] == level] for level in range(3))).statistic * 2 / (2700 - 3)
    assert run(Spearman(), table).scores[2, 0] == pytest.approx(np.sqrt(ratio / (1 + ratio)))


@pytest.mark.parametrize("correction", [False, True])
def test_pc_uses_the_rows_that_each_test_has(correction):
    values, method = linear_gaussian().values, MissingValuePC(alpha=0.001, correction=correction)
    values[:100, 0] = values[100:200, 1] = np.nan
    assert (run(method, Table.unnamed(values)).graph == TRUTH).all()
    values[100:, 1] = np.nan
    with pytest.raises(InputError, match="too few rows"):
        run(method, Table.unnamed(values))


def test_fci_marks_a_hidden_cause(capsys):
    """In 0 -> 1 <- 4 -> 2 <- 3, with 4 hidden, the middle edge has two arrowheads."""
    values = np.random.default_rng(0).normal(size=(1000, 5))
    values[:, [1, 2]] += values[:, [0, 3]] + values[:, [4]]
    found = run(FCI(alpha=0.001), Table.unnamed(values[:, :4]))
    assert (found.graph == edges((0, 1), (3, 2))).all()
    above = edges((1, 2)) + 0.5 * edges((0, 1), (2, 3))
    assert (found.confounded == above + above.T).all() and not capsys.readouterr().out


@pytest.mark.parametrize("target", [0, 1])
def test_gies_orients_a_pair_by_an_intervention_on_either(target):
    values, acted_on = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) >= 100
    values[acted_on, target] += 2
    values[:, 1] += values[:, 0] * ~(acted_on & (target == 1))
    design = Environments(acted_on.astype(int), ("control", "drug"), edges((1, target), d=2))
    table = replace(Table.unnamed(values), environments=design)
    assert (run(GIES(), table).graph == edges((0, 1), d=2)).all()
    assert "pooled" in run(GIES(), replace(table, environments=replace(design, targets=None))).warnings[0]
    with pytest.raises(InputError, match=f"'x{target}' was not acted on"):
        run(GIES(), table.select_rows(acted_on))


def test_bdeu_gains_what_causal_learns_does():
    from causallearn.score.LocalScoreFunction import local_score_BDeu

    levels = np.random.default_rng(0).integers(0, [2, 3, 4, 5], (40, 4))
    gaps = [bdeu(levels, 1, of) - local_score_BDeu(levels, 1, list(of)) for of in ((), (0,), (0, 2, 3))]
    assert np.ptp(gaps) < 1e-9


def test_cams_span_stays_orthonormal_on_nearly_collinear_columns():
    """Otherwise the next Cholesky factor can fail."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 1)) + rng.normal(size=(300, 12)) * 3e-5
    targets, bases = _compressed(np.column_stack([np.sin(3 * values[:, 0]), values]), 10)
    model = _AdditiveModel(targets[:, 0], bases, 300)
    for parent in range(1, 13):
        model.add(parent)
    assert np.abs(model.span.T @ model.span - np.eye(model.span.shape[1])).max() < 1e-13
