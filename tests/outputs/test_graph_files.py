import csv
import io
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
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
