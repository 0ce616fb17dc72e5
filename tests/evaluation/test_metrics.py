import numpy as np
import pytest
from scipy.stats import mannwhitneyu
from sklearn import metrics as reference

from tactic.datasets.instance import Instance
from tactic.evaluation.metrics import evaluate, evaluate_instance, evaluate_scores
from tactic.graphs.random import ErdosRenyi
from tactic.tables.table import Table


def graph(d, *edges):
    result = np.zeros((d, d), dtype=bool)
    for edge in edges:
        result[edge] = True
    return result


def of_graph(guess, truth):
    return evaluate(guess.astype(float), guess, truth)


CHAIN = graph(3, (0, 1), (1, 2))


@pytest.mark.parametrize("digits", [0, 1, 8])
def test_ranking_metrics_equal_independent_references_with_and_without_ties(digits):
    rng = np.random.default_rng(digits)
    truth = ErdosRenyi(2)(8, rng)
    scores = (0.7 * rng.random((8, 8)) + 0.3 * truth).round(digits) * (1 - np.eye(8))
    found = evaluate_scores(scores, truth)
    for suffix, cells in (("", np.ones((8, 8), dtype=bool)), ("_offdiag", ~np.eye(8, dtype=bool))):
        labels, guess = truth[cells], scores[cells]
        wins = mannwhitneyu(guess[labels], guess[~labels]).statistic
        precisions = [labels[guess >= score].mean() for score in guess[labels]]
        assert found[f"auroc{suffix}"] == pytest.approx(wins / labels.sum() / (~labels).sum())
        assert found[f"auprc{suffix}"] == pytest.approx(np.mean(precisions))
        assert found[f"f1{suffix}"] == pytest.approx(reference.f1_score(labels, guess > 0.5))
        assert found[f"accuracy{suffix}"] == pytest.approx(reference.accuracy_score(labels, guess > 0.5))


def test_a_case_of_which_no_edge_is_known_has_no_metrics():
    case = Instance(Table.unnamed(np.eye(3)), graph(3), known=graph(3))
    assert evaluate_instance(case, 0.9 * CHAIN, CHAIN) == {}


def test_six_true_and_eight_false_edges_of_nineteen_give_the_papers_sachs_row():
    pairs = [(i, j) for i in range(11) for j in range(i)]
    found = of_graph(graph(11, *pairs[13:27]), graph(11, *pairs[:19]))
    truncated = [int(1000 * found[name]) for name in ("auroc", "accuracy", "f1", "auprc")]
    assert truncated == [618, 826, 363, 242]


def test_a_reversed_chain_is_wrong_as_a_dag_and_right_as_a_class():
    found = of_graph(CHAIN.T, CHAIN)
    assert (found["shd"], found["sid"], found["graph_f1"], found["false_edges"]) == (2, 6, 0, 2)
    assert (found["cpdag_shd"], found["cpdag_f1"], found["skeleton_f1"], found["skeleton_auroc"]) == (
        0,
        1,
        1,
        1,
    )


def test_a_collider_is_another_class_than_a_chain():
    found = of_graph(graph(3, (0, 1), (2, 1)), CHAIN)
    assert (found["shd"], found["cpdag_shd"], found["skeleton_shd"]) == (1, 2, 0)


def test_sid_forgives_an_extra_edge_but_not_a_missing_one():
    complete = CHAIN | graph(3, (0, 2))
    assert of_graph(complete, CHAIN)["sid"] == 0
    assert of_graph(CHAIN, complete)["sid"] > 0


def test_an_undirected_edge_counts_both_ways():
    found = of_graph(CHAIN | CHAIN.T, CHAIN)
    assert (found["true_edges"], found["false_edges"], found["cpdag_shd"], found["sid"]) == (2, 2, 0, 6)


def test_metrics_without_a_value_are_left_out():
    cycle, empty = CHAIN | graph(3, (2, 0)), graph(3)
    assert "sid" not in of_graph(cycle, CHAIN)
    assert not {"sid", "cpdag_f1"} & of_graph(CHAIN, cycle).keys()
    found = of_graph(empty, empty)
    assert not {"auroc", "auprc", "f1"} & found.keys()
    assert (found["accuracy"], found["shd"]) == (1, 0)


def test_an_undecided_direction_does_not_weaken_the_adjacency():
    scores = np.array([[0, 0.5, 0.6], [0.5, 0, 0.9], [0, 0, 0]])
    assert evaluate_scores(scores, CHAIN)["skeleton_auroc"] == 1


def test_calibration_error_tells_honest_probabilities_from_overconfident_ones():
    rng = np.random.default_rng(0)
    probabilities = rng.random((150, 150))
    truth = rng.random((150, 150)) < probabilities
    assert evaluate_scores(probabilities, truth)["calibration_error"] < 0.015
    assert evaluate_scores(probabilities.round(), truth)["calibration_error"] == pytest.approx(0.25, abs=0.02)
