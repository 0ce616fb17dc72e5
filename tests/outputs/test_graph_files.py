import csv
import io
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tactic.outputs import graph_files, sheets
from tactic.tables.names import spreadsheet_text


@pytest.mark.parametrize(
    ("write", "parse"), [(graph_files.to_graphml, nx.parse_graphml), (graph_files.to_gml, nx.parse_gml)]
)
def test_graph_files_read_back_with_every_node_and_attribute(write, parse, findings):
    graph = parse(write(findings))
    assert graph.is_directed()
    assert tuple(graph.nodes) == findings.names
    assert sorted(graph.edges(data=True)) == sorted(graph_files.to_networkx(findings).edges(data=True))
    assert graph.edges["<script>", "=1+1"]["probability"] == 0.9


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_every_name_as_it_is(findings):
    svg = subprocess.run(
        ["dot", "-Tsvg"], input=graph_files.to_dot(findings).encode(), capture_output=True, check=True
    ).stdout
    texts = [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    assert sorted(texts) == sorted([*findings.names, "0.90", "0.70", "0.60"])


def test_dagitty(findings):
    text = graph_files.to_dagitty(findings)
    assert text.startswith('dag {\n"<script>"\n"=1+1"\n"a\\"b"\n"p44/42"\n"$x_1$"\n')
    assert text.endswith('"<script>" -> "=1+1"\n"=1+1" -> "a\\"b"\n"<script>" -> "p44/42"\n}\n')


def test_a_name_that_dagitty_reserves_becomes_the_label_of_a_free_one(findings):
    names = ("node", "graph", "constructor", "node_", "__proto__", "Node", "edge")
    lines = graph_files.to_dagitty(
        replace(findings, sample=replace(findings.sample, names=names))
    ).splitlines()
    assert lines[1:3] == ['"node__" [label="node"]', '"graph_" [label="graph"]']
    assert lines[4:8] == ['"node_"', '"__proto___" [label="__proto__"]', '"Node"', '"edge"']
    assert lines[8:11] == ['"node__" -> "graph_"', '"graph_" -> "constructor_"', '"node__" -> "node_"']


def test_an_edge_without_direction_is_written_once(findings):
    both_ways = replace(
        findings, discovery=replace(findings.discovery, graph=findings.graph | findings.graph.T)
    )
    assert graph_files.to_dagitty(both_ways).startswith("pdag")
    assert (
        graph_files.to_dagitty(both_ways).count(" -- ")
        == graph_files.to_dot(both_ways).count("dir=none")
        == 3
    )


@pytest.mark.parametrize(
    ("write", "parse"), [(graph_files.to_graphml, nx.parse_graphml), (graph_files.to_gml, nx.parse_gml)]
)
def test_levels_and_tiny_numbers_read_back(write, parse, survey):
    scores = np.where(survey.discovery.scores == 0.03, 1e-20, survey.discovery.scores)
    graph = parse(write(replace(survey, discovery=replace(survey.discovery, scores=scores))))
    clear, unsure = graph.edges["region", "income"], graph.edges["income", "job"]
    assert all(label in clear["levels"] for label in survey.sample.levels["region"])
    assert (clear["reverse_probability"], clear["direction"]) == (1e-20, "clear") and "slope" not in clear
    assert (unsure["direction"], unsure["confounded"]) == ("unsure", 0.25)
    assert nx.is_directed_acyclic_graph(graph)


def test_dot_and_dagitty_mark_an_unsure_direction(survey):
    clear, unsure = (line for line in graph_files.to_dot(survey).splitlines() if "->" in line)
    assert "dashed" not in clear and "style=dashed, arrowhead=empty" in unsure
    text = graph_files.to_dagitty(survey)
    assert text.startswith("dag {")
    assert text.endswith('"region" -> "income"\n"income" -> "job" [direction="unsure"]\n}\n')


def test_edges_csv_gives_link_direction_and_hidden_cause_apart(survey, findings):
    edges, plain = (pd.read_csv(io.StringIO(sheets.edges_csv(found))) for found in (survey, findings))
    assert edges.link_probability.tolist() == pytest.approx([0.98, 0.82])
    assert (edges.direction.tolist(), edges.confounded.tolist()) == (["clear", "unsure"], [0, 0.25])
    assert edges.slope.isna().all() and edges.levels.str.match("mean|share of").all()
    assert plain[["confounded", "levels"]].isna().all(axis=None)


def test_a_wide_table_s_probabilities_have_four_decimals(wide):
    matrix = pd.read_csv(io.StringIO(sheets.probabilities_csv(wide)), index_col=0)
    assert tuple(matrix.index) == tuple(matrix.columns) == wide.names
    np.testing.assert_allclose(matrix, wide.discovery.scores.round(4))


def test_no_cell_of_a_csv_is_a_formula(findings):
    matrix, edges = (
        list(csv.reader(io.StringIO(write(findings))))
        for write in (sheets.probabilities_csv, sheets.edges_csv)
    )
    names = [name.replace("=1+1", "'=1+1") for name in findings.names]
    assert matrix[0][1:] == [row[0] for row in matrix[1:]] == names
    assert edges[0][:3] == ["source", "target", "probability"]
    assert edges[2][:3] == ["'=1+1", 'a"b', "0.7"]
    assert [spreadsheet_text(name) for name in ("+a", "-a", "@a", " =a", "-1.5", "a=b")] == [
        "'+a",
        "'-a",
        "'@a",
        "' =a",
        "-1.5",
        "a=b",
    ]


def test_names_that_gml_gives_a_meaning_to_read_back(findings, tmp_path):
    names = ("[]", "()", "[] ", "Größe", "体重", "# 1", "NAN")
    renamed = replace(findings, sample=replace(findings.sample, names=names))
    (tmp_path / "graph.gml").write_text(graph_files.to_gml(renamed), encoding="ascii")
    graph = nx.read_gml(tmp_path / "graph.gml")
    assert tuple(graph) == ("[]  ", "() ", *names[2:]) and graph.has_edge("[]  ", "Größe")
    assert tuple(nx.parse_graphml(graph_files.to_graphml(renamed))) == names


def test_every_file_tells_assumed_and_known_directions_from_those_that_the_data_show(shop):
    expected = {
        ("revenue", "profit"): ("unsure", "assumed"),
        ("ads", "revenue"): ("clear", "knowledge"),
        ("cost", "profit"): ("clear", "data"),
    }
    sheet = nx.from_pandas_edgelist(
        pd.read_csv(io.StringIO(sheets.edges_csv(shop))), edge_attr=True, create_using=nx.DiGraph
    )
    for graph in (
        sheet,
        nx.parse_gml(graph_files.to_gml(shop)),
        nx.parse_graphml(graph_files.to_graphml(shop)),
    ):
        assert {pair: (edge["direction"], edge["basis"]) for pair, edge in graph.edges.items()} == expected
    assumed, known, clear = (line for line in graph_files.to_dot(shop).splitlines() if "->" in line)
    assert 'label="assumed"' in assumed and "dashed" in assumed
    assert "normalnormal" in known and "arrowhead" not in clear
    assert graph_files.to_dagitty(shop).splitlines()[-4:-1] == [
        '"revenue" -> "profit" [direction="unsure",basis="assumed"]',
        '"ads" -> "revenue" [basis="knowledge"]',
        '"cost" -> "profit"',
    ]
