import io
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd

from tactic import Result
from tactic.outputs import graph_files, sheets
from tactic.outputs.summary import describe_edges
from tactic.reading.dagitty import parse_dagitty

NAME = "hidden factor 2"
"""A column has taken the first name."""
DRIVEN = ["music", "=art", "maths", "hidden factor 1"]


def test_a_factor_is_one_finding_with_the_columns_that_it_drives(exams):
    factors = Result(exams).factors
    assert factors.to_dict("list") == {
        "factor": [NAME] * 4,
        "column": DRIVEN,
        "probability": [0.9, 0.8, 0.7, 0.6],
    }
    assert pd.read_csv(io.StringIO(sheets.factors_csv(exams))).column[1] == "'=art"
    text = describe_edges(exams)
    assert f"({NAME}) probably drives 4 columns: {', '.join(DRIVEN)}." in text
    assert "Another hidden common cause is likely for sleep and mood." in text


def test_a_result_without_factors_has_an_empty_table(findings, exams):
    none = Result(findings).factors
    assert none.empty and none.dtypes.equals(Result(exams).factors.dtypes)


def test_pairs_within_a_factor_are_not_unexplained(exams):
    without = replace(exams, discovery=replace(exams.discovery, factors=None))
    assert any(found.b < 4 for found in without.unexplained)
    assert [(found.a, found.b) for found in exams.unexplained] == [(5, 6)]


def test_only_dagitty_and_dot_give_a_factor_a_node(exams):
    graph = parse_dagitty(graph_files.to_dagitty(exams))
    assert graph.nodes[NAME]["latent"] and list(graph[NAME]) == DRIVEN
    assert graph_files.to_dot(exams).count(f'"{NAME}" -> ') == 4
    for graph in (Result(exams).to_networkx(), nx.parse_gml(graph_files.to_gml(exams))):
        assert tuple(graph) == exams.names


def test_factors_are_saved(exams, tmp_path):
    Result(exams).save(tmp_path)
    assert Result.load(tmp_path).factors.equals(Result(exams).factors)
    np.testing.assert_array_equal(np.load(tmp_path / "result.npz")["factors"], exams.discovery.factors)
