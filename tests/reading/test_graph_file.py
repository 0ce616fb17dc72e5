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


def test_every_form_gives_the_same_lags_and_delayed_edges_may_form_a_cycle(tmp_path):
    triples = [("age", "node", 0), ("age", "node", 3), ("node", "age", 2), ("age", "age", 1)]
    several = nx.MultiDiGraph([(a, b, {"lag": lag}) for a, b, lag in triples])
    texts = ["\n".join(nx.generate_gml(several)), "\n".join(nx.generate_graphml(several))]
    texts.append('dag { age -> node [lag=0] age -> node [beta=1,lag="3"] age <- node [lag=2] }')
    texts.append(pd.DataFrame(triples, columns=["source", "target", "lag"]).to_csv(index=False))
    listed = nx.DiGraph([("age", "node", {"lag": [0, 3]}), ("node", "age", {"lag": 2})])
    forms = [triples, several, listed, pd.DataFrame(triples, columns=["source", "target", "lag"]), *texts]
    for form in forms:
        graph = read_graph(written(tmp_path, form) if isinstance(form, str) else form, ["age", "node"])
        assert graph.lags == {(0, 1): (0, 3), (1, 0): (2,)}
        assert graph.edges.tolist() == [[False, True], [True, False]]


def test_a_series_may_have_a_cycle_without_lags_but_not_one_of_lag_0():
    assert read_graph([("age", "node"), ("node", "age")], NAMES, series=True).lags == {}
    with pytest.raises(InputError, match="has a cycle"):
        read_graph([("age", "node", 0), ("node", "age", 0), ("node", "age", 1)], NAMES, series=True)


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
