import os
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import Bounds, approx_fprime, minimize

from tactic.evaluation.metrics import evaluate
from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_data, build_method, compose
from tactic.methods.baselines.notears.method import Notears
from tactic.methods.baselines.notears.objective import Lagrangian
from tactic.methods.baselines.notears.objective import evaluate as evaluate_lagrangian
from tactic.methods.baselines.notears.solver import minimise
from tactic.methods.shared import sharing
from tactic.tables.table import Table

GCASTLE = dict(np.load(Path(__file__).parents[1] / "reference" / "gcastle_notears.npz"))


def run(values, knowledge=None, **settings):
    table = Table.unnamed(values)
    return Notears(**settings)(table, knowledge or Knowledge.none(table.d), np.random.default_rng(0))


@pytest.mark.parametrize("name", ["pair", "small", "linear", "nonlinear"])
def test_matches_gcastle(name):
    values, theirs = GCASTLE[name], GCASTLE[f"{name}_weights"]
    ours, finished = Notears().weights(values, Knowledge.none(len(theirs)).allowed)
    assert finished
    assert ours == pytest.approx(theirs, abs=0.08)
    # Rounding alone moves gCastle's own weights by a few hundredths.
    clear = np.abs(np.abs(theirs) - 0.3) > 0.02
    assert (run(values).graph == (np.abs(theirs) > 0.3))[clear].all()


@pytest.mark.parametrize("d", [2, 3, 6, 7])
def test_the_gradient_and_the_minimum_match_scipy(d):
    rng = np.random.default_rng(d)
    problem = Lagrangian(np.triu(rng.normal(size=(d, d))), ~np.eye(d, dtype=bool), 0.1, 2.0, 0.5)

    def objective(x):
        gradient = np.empty_like(x)
        return evaluate_lagrangian(problem, x, gradient)[0], gradient

    free = np.tile(problem.allowed.ravel(), 2)
    x = rng.uniform(0, 0.5, 2 * d * d) * free
    assert objective(x)[1][free] == pytest.approx(approx_fprime(x, lambda x: objective(x)[0])[free], abs=1e-4)
    theirs = minimize(objective, 0 * x, jac=True, method="L-BFGS-B", bounds=Bounds(0, np.inf))
    assert objective(minimise(problem, 0 * x, 2.2e-9, np.inf)[0])[0] == pytest.approx(theirs.fun, rel=1e-5)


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
def test_raw_sachs_gives_the_papers_row():
    cfg, rng = compose(["data=sachs", "method=notears"]), np.random.default_rng(0)
    instance = build_data(cfg)(rng)
    found = build_method(cfg)(instance.table, Knowledge.none(11), rng)
    metrics = evaluate(found.scores, found.graph, instance.truth)
    assert (metrics["true_edges"], metrics["false_edges"]) == (6, 8)
    assert [int(1000 * metrics[name]) for name in ("auroc", "accuracy", "f1", "auprc")] == [
        618,
        826,
        363,
        242,
    ]
