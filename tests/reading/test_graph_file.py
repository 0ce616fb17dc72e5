"""A user's own graph, in each of its forms."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tactic.errors import InputError
from tactic.reading.graph_file import read_graph

NAMES = ["age", "blood pressure", "é-score", "node"]
EDGES = [("age", "blood pressure"), ("é-score", "blood pressure"), ("blood pressure", "node")]
DAGITTY = """dag {
bb="0,0,1,1"
age [exposure,pos="-1.2,0.5"]
node_ [label="node"]
{age é-score} -> "blood pressure" [pos="0,1"]; node_ <- "blood pressure"
}"""


def named_edges(graph):
    return {(NAMES[graph.columns[a]], NAMES[graph.columns[b]]) for a, b in np.argwhere(graph.edges)}


def written(tmp_path, text):
    (tmp_path / "graph.txt").write_text(text, encoding="utf-8")
    return tmp_path / "graph.txt"


def test_every_form_gives_the_same_graph(tmp_path):
    digraph = nx.DiGraph(EDGES)
    numbered = nx.convert_node_labels_to_integers(digraph, label_attribute="label")
    for graph in (EDGES, digraph, pd.DataFrame(EDGES, columns=["source", "target"])):
        assert named_edges(read_graph(graph, NAMES)) == set(EDGES)
    texts = [nx.generate_gml(digraph), nx.generate_graphml(digraph), nx.generate_graphml(numbered)]
    for text in (*map("\n".join, texts), DAGITTY, "from,to\n" + "\n".join(map(",".join, EDGES))):
        assert named_edges(read_graph(written(tmp_path, text), NAMES)) == set(EDGES)


def test_pairs_are_about_every_column_and_a_digraph_about_its_nodes():
    assert read_graph(EDGES[:1], NAMES).columns.tolist() == [0, 1, 2, 3]
    assert read_graph(nx.DiGraph(EDGES[1:]), NAMES).columns.tolist() == [1, 2, 3]


def test_dagitty_s_hidden_causes_follow_the_columns(tmp_path):
    graph = read_graph(written(tmp_path, "dag{U [latent] U->age U->node age<->é-score}"), NAMES)
    assert graph.columns.tolist() == [0, 2, 3]
    assert np.argwhere(graph.edges).tolist() == [[3, 0], [3, 2], [4, 0], [4, 1]]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([*EDGES, ("node", "age")], "has a cycle, 'age' -> 'blood pressure' -> 'node' -> 'age'"),
        ([("age", "age")], "has a cycle"),
        ([("Age", "node")], "no column 'Age'; did you mean 'age'"),
        ([("id", "node")], "'id', which was left out"),
        (["ab"], "but it holds 'ab'"),
        ({"age": ["node"]}, "not a dict"),
        (nx.Graph(EDGES), "without directions"),
        ("pdag { age -- node }", "-- is no name and no arrow"),
        ("dag { age -> node", "closing brace"),
        ("dag { age -> }", "leads to no name"),
        ("graph [ directed 1 node [", "cannot read the graph"),
        ("<graphml><graph", "cannot read the graph"),
    ],
)
def test_a_bad_graph_gets_one_clear_message(graph, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_graph(written(tmp_path, graph) if isinstance(graph, str) else graph, NAMES, ["id"])
