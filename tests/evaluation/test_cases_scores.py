from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score

from tactic.datasets.instance import Instance
from tactic.errors import InputError
from tactic.evaluation.by_source import reliability, score_by_source
from tactic.evaluation.metrics import evaluate_instance
from tactic.tables.table import Table

OFFDIAG = ~np.eye(3, dtype=bool)
SCORES = np.array([[0, 0.95, 0.2], [0.05, 0, 0.15], [0.1, 0.45, 0]])
CHAIN = Instance(Table.unnamed(np.eye(3)), np.eye(3, k=1, dtype=bool), OFFDIAG)


def of(instance, scores=SCORES, **more):
    return evaluate_instance(instance, scores, scores > 0.5, **more)


def test_a_complete_case():
    found = of(CHAIN)
    assert found["direction_accuracy"] == 0.5
    assert found["direction_bits"] == pytest.approx(-np.log2([0.95, 0.25]).mean())
    assert (found["sure_edges"], found["sure_true_edges"], found["graph_f1"]) == (1, 1, 2 / 3)


def test_a_partly_known_graph_is_scored_only_where_it_is_known():
    """0 -> 1 is there and 0 -> 2 and 1 -> 2 are not, so the links of 2 can only run from it."""
    truth, known = CHAIN.truth & (SCORES > 0.9), np.triu(OFFDIAG)
    found = of(replace(CHAIN, truth=truth, known=known))
    assert found["auroc_offdiag"] == 1 and not {"auroc", "graph_f1", "sure_edges"} & found.keys()
    assert found["direction_bits"] == pytest.approx(-np.log2([0.95, 0.75]).mean())
    assert found["forced_direction_accuracy"] == pytest.approx(2 / 3)


def test_a_feedback_loop_has_no_direction_and_one_sure_mistake_costs_ten_bits():
    assert "direction_bits" not in of(replace(CHAIN, truth=CHAIN.truth | CHAIN.truth.T))
    assert of(CHAIN, 1.0 * CHAIN.truth.T)["direction_bits"] == pytest.approx(np.log2(1000))


def test_hidden_causes_are_scored_over_pairs():
    rng = np.random.default_rng(0)
    guess, pairs = rng.random((8, 8)), np.triu_indices(8, 1)
    truth = guess + rng.random((8, 8)) > 1.2
    instance = Instance(Table.unnamed(np.eye(8)), np.eye(8, k=1, dtype=bool), confounded=truth)
    found = of(instance, np.zeros((8, 8)), confounded=guess)
    assert found["confounded_auroc"] == pytest.approx(roc_auc_score(truth[pairs], guess[pairs]))


def test_cases_are_averaged_by_source_and_a_refusal_scores_as_no_edges():
    columns = ["method", "data.name", "status", "auroc_offdiag", "graph_f1", "sure_edges", "sure_true_edges"]
    rows = [
        ("a", "uci_wine__red", "finished", 0.9, 0.8, 1, 1),
        ("a", "uci_yacht__hull", "finished", 0.7, 0.4, 3, 0),
        ("a", "jdk__one", "finished", 0.6, None, None, None),
        ("b", "uci_wine__red", "finished", 1.0, 1.0, 2, 2),
        ("b", "uci_yacht__hull", "failed", *[None] * 4),
        ("b", "jdk__one", "timed_out", *[None] * 4),
    ]
    jobs = pd.DataFrame(rows, columns=columns)
    table = score_by_source(jobs)
    shown = ["auroc_offdiag", "graph_f1", "sure_precision", "sure_edges", "unfinished"]
    assert table.loc[("a", "mean"), shown].tolist() == pytest.approx([0.7, 0.6, 0.25, 4, 0])
    assert table.loc[("b", "mean"), shown].tolist() == pytest.approx([0.625, 0.5, 1, 2, 2])
    assert score_by_source(jobs[:3]).equals(table.loc[["a"]])
    with pytest.raises(InputError, match="method=empty"):
        score_by_source(jobs[3:])


def test_reliability_equals_scikit_learns_and_lets_no_large_source_dominate():
    rng = np.random.default_rng(0)
    scores, used = rng.random((30, 30)), ~np.eye(30, dtype=bool)
    truth = rng.random((30, 30)) < scores**2
    rows = [
        ("big", scores, truth, 0),
        ("partly known", scores, ~truth, None),
        ("small", SCORES, CHAIN.truth, 1),
    ]
    jobs = pd.DataFrame(rows, columns=["data.name", "scores", "truth", "sure_edges"])
    curve = reliability(jobs[:2])
    np.testing.assert_allclose(
        [curve["true"], curve["probability"]],
        calibration_curve(truth[used], scores[used], n_bins=10, strategy="uniform"),
    )
    assert curve["count"].sum() == 870
    assert reliability(jobs).at[9, "true"] == pytest.approx((curve.at[9, "true"] + 1) / 2)
    assert reliability(jobs[2:].assign(links=[SCORES + SCORES.T]), links=True)["true"].tolist() == [0, 1, 1]
