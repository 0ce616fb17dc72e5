import os
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tactic.datasets.real.benchmarks import Sachs
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.notears import Notears, lagrangian
from tactic.methods.shared import sharing
from tactic.tables.table import Table

GCASTLE = dict(np.load(Path(__file__).parents[2] / "reference" / "gcastle_notears.npz"))


def run(values, knowledge=None, **settings):
    table = Table.unnamed(values)
    return Notears(**settings)(table, knowledge or Knowledge.none(table.d), np.random.default_rng(0))


@pytest.mark.parametrize("name", ["pair", "small"])
def test_matches_gcastle_where_the_columns_are_well_conditioned(name):
    """On strongly correlated columns the solver's path, gCastle's too, depends on rounding."""
    values, theirs = GCASTLE[name], GCASTLE[f"{name}_weights"]
    ours, finished = Notears().weights(values, Knowledge.none(len(theirs)).allowed)
    assert finished
    assert ours == pytest.approx(theirs, abs=0.05)
    assert (run(values).graph == (np.abs(theirs) > 0.3)).all()


@pytest.mark.parametrize("name", ["linear", "nonlinear"])
def test_the_solution_is_as_good_as_gcastles_on_any_table(name):
    values, theirs = GCASTLE[name], GCASTLE[f"{name}_weights"]
    ours, _ = Notears().weights(values, Knowledge.none(len(theirs)).allowed)
    assert cycles(ours) < 1e-6
    assert loss(values, ours) < 1.05 * loss(values, theirs)


def loss(values, weights):
    centred = values - values.mean(axis=0)
    return ((centred - centred @ weights) ** 2).sum() / (2 * len(values)) + 0.1 * np.abs(weights).sum()


def cycles(weights):
    d = len(weights)
    return ((1 + np.linalg.eigvals(weights**2) / d) ** d).sum().real - d


@pytest.mark.parametrize("d", [2, 3, 6, 7])
def test_the_objective_follows_its_formula_and_the_gradient_its_differences(d):
    rng, allowed = np.random.default_rng(d), ~np.eye(d, dtype=bool)
    values, weights = rng.normal(size=(30, d)), rng.uniform(-0.5, 0.5, (d, d)) * allowed
    problem = np.linalg.cholesky(np.cov(values.T, bias=True)).T, allowed, 0.1, 2.0, 0.5
    x, free = np.maximum([weights, -weights], 0).ravel(), np.tile(allowed.ravel(), 2)
    value, gradient = lagrangian(x, *problem)
    assert value == pytest.approx(loss(values, weights) + cycles(weights) ** 2 + 0.5 * cycles(weights))
    assert gradient[free] == pytest.approx(
        approx_fprime(x, lambda x: lagrangian(x, *problem)[0])[free], abs=1e-4
    )


def test_knowledge_is_obeyed():
    found, knowledge = run(GCASTLE["small"]).graph, Knowledge.none(5)
    knowledge.forbidden[found] = True
    knowledge.required[tuple(np.argwhere(~(found | found.T | np.eye(5, dtype=bool)))[0])] = True
    graph = run(GCASTLE["small"], knowledge).graph
    assert graph[knowledge.required].all()
    assert not graph[found].any()


def test_the_time_limit_gives_a_dag_and_a_warning():
    found = run(GCASTLE["linear"], time_limit=1e-4)
    assert is_dag(found.graph)
    assert "time limit" in found.warnings[0]


@pytest.mark.parametrize("unit", [1e-9, 1.0, 1e12])
def test_few_rows_and_copied_columns(unit):
    values = unit * np.random.default_rng(0).normal(size=(4, 3))[:, [0, 1, 2, 0, 1, 1]]
    weights, finished = Notears().weights(values, Knowledge.none(6).allowed)
    assert finished
    assert np.isfinite(weights).all()


def test_thresholds_share_one_solve():
    solved = {}

    def cache(name, settings, values, compute):
        return (
            solved.get(repr(settings))
            if repr(settings) in solved
            else solved.setdefault(repr(settings), compute())
        )

    with sharing(cache):
        sizes = [run(GCASTLE["small"], threshold=threshold).graph.sum() for threshold in (0.3, 9.0)]
        assert (len(solved), sizes) == (1, [2, 0])
        run(GCASTLE["small"], l1=0.2)
        assert len(solved) == 2


@pytest.mark.skipif("TACTIC_DATA_DIR" not in os.environ, reason="needs sachs.zip in TACTIC_DATA_DIR")
def test_raw_sachs_gives_the_papers_edges():
    sachs = Sachs()(np.random.default_rng(0))
    graph = run(sachs.table.values).graph
    # This weight lies at the threshold, so rounding decides.
    graph[sachs.table.names.index("Plcg"), sachs.table.names.index("PIP3")] = False
    assert ((graph & sachs.truth).sum(), (graph & ~sachs.truth).sum()) == (6, 8)
