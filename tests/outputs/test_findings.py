from dataclasses import replace

import numpy as np
import pytest

from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs.effects import Effects
from tactic.outputs.findings import SAMPLE_ROWS, Findings
from tactic.tables.table import Table


@pytest.mark.parametrize("seed", range(10))
def test_another_threshold_gives_the_dag_that_the_method_would_have_chosen(seed):
    rng = np.random.default_rng(seed)
    knowledge = Knowledge(np.triu(rng.random((8, 8)) < 0.1, 1), np.tril(rng.random((8, 8)) < 0.3))
    scores = knowledge.impose(rng.random((8, 8)))
    discovery = Discovery(scores, knowledge.choose_dag(scores, 0.5))
    findings = Findings.of(Table.unnamed(rng.normal(size=(20, 8))), discovery, knowledge)
    for threshold in (0.9, 0.01, 1.0, 0.3, 0.5):
        findings = findings.with_threshold(threshold)
        np.testing.assert_array_equal(findings.graph, knowledge.choose_dag(scores, threshold))


def test_a_method_s_own_graph_stands_even_if_its_scores_disagree(findings):
    graph = np.zeros_like(findings.graph)
    graph[[3, 4], [4, 3]] = True
    undirected = replace(findings, discovery=replace(findings.discovery, graph=graph))
    np.testing.assert_array_equal(undirected.graph, graph)
    assert [directed for _, directed in undirected.links] == [False]


@pytest.mark.parametrize(("back", "words"), [((1, 0), "1 edge without a direction"), ((2, 0), "a cycle")])
def test_a_graph_that_is_no_dag_gets_a_warning(back, words, findings):
    graph = findings.graph
    graph[back] = True
    *others, warning = Findings.of(findings.sample, replace(findings.discovery, graph=graph)).warnings
    assert tuple(others) == findings.warnings
    assert words in warning and "DoWhy" in warning


@pytest.mark.parametrize("threshold", [-1, 0, 1.5, np.nan, "high"])
def test_a_bad_threshold_is_refused(threshold, findings):
    with pytest.raises(InputError, match="threshold must be"):
        findings.with_threshold(threshold)


def test_each_edge_is_explained(findings):
    assert [
        (e.source, e.target, e.probability, e.reverse_probability, e.effect.sign) for e in findings.edges
    ] == [
        (0, 1, 0.9, 0.1, "positive"),
        (1, 2, 0.7, 0.0, "negative"),
        (0, 3, 0.6, 0.0, "mixed"),
    ]


def test_linear_effects_match_least_squares_with_the_other_causes_held_fixed():
    rng = np.random.default_rng(0)
    first = rng.normal(50, 10, 4000)
    second = (first + rng.normal(0, 10, 4000) > 50).astype(float)
    target = 0.3 * first - 2 * second + rng.normal(size=4000)
    causes = np.column_stack([first, second])
    slopes = np.linalg.lstsq(np.column_stack([causes, np.ones(4000)]), target)[0][:2]
    effects = Effects(np.column_stack([causes, target])).of(2, (0, 1))
    assert np.corrcoef(second, target)[0, 1] > 0
    assert [effects[cause].sign for cause in (0, 1)] == ["positive", "negative"]
    np.testing.assert_allclose([effects[cause].slope for cause in (0, 1)], slopes, rtol=0.02)
    np.testing.assert_allclose(
        [effects[cause].strength for cause in (0, 1)],
        abs(slopes) * causes.std(axis=0) / target.std(),
        rtol=0.02,
    )


def test_the_curve_follows_a_bent_effect():
    rng = np.random.default_rng(0)
    cause = rng.uniform(-3, 3, 2000)
    effect = Effects(np.column_stack([cause, np.sin(cause) + rng.normal(0, 0.3, 2000)])).of(1, (0,))[0]
    np.testing.assert_allclose(effect.curve, np.sin(effect.grid), atol=0.1)


def test_more_causes_than_rows_and_a_constant_cause_give_finite_effects():
    values = np.random.default_rng(0).normal(size=(10, 15))
    values[:, 1] = 3
    effects = Effects(values).of(0, tuple(range(1, 15)))
    assert np.isfinite([[effect.slope, effect.strength] for effect in effects.values()]).all()
    assert effects[1].sign == "none"


def test_a_long_table_is_explained_from_a_sample():
    table = Table.unnamed(np.random.default_rng(0).normal(size=(3 * SAMPLE_ROWS, 2)))
    findings = Findings.of(table, Discovery(np.zeros((2, 2)), np.zeros((2, 2), dtype=bool)))
    assert (findings.rows, findings.sample.n) == (3 * SAMPLE_ROWS, SAMPLE_ROWS)
