from dataclasses import replace

import numpy as np
import pytest

from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs.findings import SAMPLE_ROWS, Findings
from tactic.outputs.summary import describe_edges, describe_metrics
from tactic.tables.table import Table


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("chosen_by", "choose"), [("edge", Knowledge.choose_dag), ("link", Knowledge.choose_links)]
)
def test_another_threshold_gives_the_dag_that_the_method_would_have_chosen(chosen_by, choose, seed):
    rng = np.random.default_rng(seed)
    knowledge = Knowledge(np.triu(rng.random((8, 8)) < 0.1, 1), np.tril(rng.random((8, 8)) < 0.3))
    scores = knowledge.impose(rng.random((8, 8)) ** 2)
    discovery = Discovery(scores, choose(knowledge, scores, 0.45), 0.45, chosen_by=chosen_by)
    findings = Findings.of(Table.unnamed(rng.normal(size=(20, 8))), discovery, knowledge)
    for threshold in (0.9, 0.01, 1.0, 0.3, 0.5):
        findings = findings.with_threshold(threshold)
        np.testing.assert_array_equal(findings.graph, choose(knowledge, scores, threshold))


def test_a_method_s_own_graph_stands_even_if_its_scores_disagree(findings):
    graph = np.zeros_like(findings.graph)
    graph[[3, 4], [4, 3]] = True
    undirected = replace(findings, discovery=replace(findings.discovery, graph=graph))
    np.testing.assert_array_equal(undirected.graph, graph)
    assert [(edge.undirected, edge.direction) for edge in undirected.links] == [(True, "unsure")]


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


def test_a_sure_link_stays_while_neither_direction_passes_the_threshold(survey):
    def edges(threshold):
        return [(edge.pair, edge.direction) for edge in survey.with_threshold(threshold).edges]

    assert edges(0.5) == edges(0.8) == [((0, 2), "clear"), ((2, 3), "unsure")]
    assert edges(0.85) == [((0, 2), "clear")]
    assert edges(0.29)[2:] == [((1, 2), "clear")]


def test_an_edge_that_gave_way_to_keep_a_dag_is_unsure():
    scores = np.array([[0, 0.99, 0], [0, 0, 0.98], [0.97, 0, 0]])
    discovery = Discovery(scores, Knowledge.none(3).choose_links(scores, 0.5), chosen_by="link")
    edges = Findings.of(Table.unnamed(np.eye(3)), discovery).edges
    assert [(edge.pair, edge.clear) for edge in edges] == [((0, 1), True), ((1, 2), True), ((0, 2), False)]


def test_stability_counts_a_link_and_its_direction_apart(survey):
    replicates = np.stack([survey.cutoffs, survey.cutoffs.T, survey.cutoffs.T, 0 * survey.cutoffs])
    edge = replace(survey, replicates=replicates).edges[0]
    assert (edge.stability, edge.link_stability) == (0.25, 0.75)


def test_the_summary_marks_an_unsure_direction_and_names_hidden_causes(survey):
    lines = [" ".join(line.split()) for line in describe_edges(survey).splitlines()]
    assert lines[2].startswith("region -> income 0.98 0.95 0.03 categorical")
    assert lines[3].startswith("income ?> job 0.82 0.42 0.40")
    assert "?> unsure direction (1)" in lines[4]
    assert "grade and mood" in lines[5] and "grade and mood" in describe_edges(survey.with_threshold(1))


def test_a_long_table_is_explained_from_a_sample():
    table = Table.unnamed(np.random.default_rng(0).normal(size=(3 * SAMPLE_ROWS, 2)))
    findings = Findings.of(table, Discovery(np.zeros((2, 2)), np.zeros((2, 2), dtype=bool)))
    assert (findings.rows, findings.sample.n) == (3 * SAMPLE_ROWS, SAMPLE_ROWS)


def test_the_summary_tells_assumed_and_known_directions_from_those_that_the_data_show(shop):
    lines = [" ".join(line.split()) for line in describe_edges(shop).splitlines()]
    assert lines[2].startswith("revenue ~> profit 1.00 assumed positive")
    assert lines[3].startswith("ads => revenue") and lines[4].startswith("cost -> profit")
    assert "=> direction fixed by your knowledge (1)" in lines[5] and "~> assumed direction" in lines[5]


def test_an_edge_without_a_direction_is_not_held_fixed_as_a_cause():
    x, y, z = np.random.default_rng(0).normal(size=(3, 2000)).cumsum(axis=0)
    graph = np.eye(3, k=1, dtype=bool) | np.eye(3, k=-1, dtype=bool)
    findings = Findings.of(Table.unnamed(np.column_stack([x, y, z])), Discovery(graph * 1.0, graph))
    assert findings.edges[0].pair == (0, 1) and findings.edges[0].effect.slope == pytest.approx(1, abs=0.1)


def test_no_threshold_gives_an_undirected_edge_a_direction():
    scores = np.array([[0, 0.9], [0.6, 0]])
    findings = Findings.of(Table.unnamed(np.eye(2)), Discovery(scores, scores > 0.5))
    assert [edge.undirected for edge in findings.with_threshold(0.7).links] == [True]


def test_the_summary_defines_its_words(findings):
    assert "mixed: the cause raises" in describe_edges(findings)
    scores, *meanings = describe_metrics(replace(findings, truth=findings.graph)).splitlines()
    assert [line.split(":")[0].strip() for line in meanings] == scores.replace(",", "").split()[::2]


def test_each_threshold_s_graph_is_checked_against_the_table(findings):
    assert findings.unexplained == [] and "finds no dependence" in describe_edges(findings)
    strict = findings.with_threshold(0.65)
    assert (strict.unexplained[0].a, strict.unexplained[0].b) in {(0, 3), (1, 3)}
    assert "\n  <script> and p44/42: partial correlation 0." in describe_edges(strict)
    assert findings.unexplained == strict.with_threshold(0.5).unexplained == []
