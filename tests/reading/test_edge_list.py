import numpy as np
import pytest

from tactic.errors import InputError
from tactic.reading.edge_list import read_edge_list, read_listed_edges

NAMES = ["gene 1", "=1+1", "é,"]


@pytest.fixture
def edges(tmp_path):
    def edges(content):
        (tmp_path / "edges.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return np.argwhere(read_edge_list(tmp_path / "edges.csv", NAMES)).tolist()

    return edges


@pytest.mark.parametrize(
    "content",
    [
        'source,target\ngene 1,=1+1\n"é,",gene 1\n',
        'gene 1,=1+1\n\n"e\u0301,", gene 1',
        'source,target,probability\ngene 1,\'=1+1,0.75\n"é,",gene 1,0.5\n',
        "Target;Source\r\n=1+1;gene 1\r\ngene 1;é,\r\n".encode("cp1252"),
        'Node 1,Node 2,sign\ngene 1,=1+1,+\n"é,",gene 1,-\n',
        '# by hand\n,lag,a,b\n0,1,gene 1,=1+1\n1,2,"é,",gene 1\n',
        'weight,Target gene,Regulator\n0.5,=1+1,gene 1\n1,gene 1,"é,"\n',
        '1.,gene 1,-->,=1+1\n2.,"é,",-->,gene 1\n',
        "From\tTo\ngene 1\t=1+1\né,\tgene 1\n".encode("utf-16"),
    ],
)
def test_forms_of_one_graph(content, edges):
    assert edges(content) == [[0, 1], [2, 0]]


@pytest.mark.parametrize("header", ["", "source,target\n"])
def test_names_that_end_in_numbers_do_not_make_spaces_the_delimiter(header, tmp_path):
    (tmp_path / "edges.csv").write_text(header + "gene 1,gene 2\ngene 2,gene 3\n")
    graph = read_edge_list(tmp_path / "edges.csv", ["gene 1", "gene 2", "gene 3"])
    assert np.argwhere(graph).tolist() == [[0, 1], [1, 2]]


def test_rows_give_a_pair_several_lags_or_none_and_own_pasts_are_passed_over(tmp_path):
    (tmp_path / "edges.csv").write_text("cause,effect,Lag\na,b,1\na,b,3.0\nb,a,\na,a,1\nb,c\n")
    listed = read_listed_edges(tmp_path / "edges.csv", ["a", "b", "c"])
    assert listed == [(0, 1, 1), (0, 1, 3), (1, 0, None), (1, 2, None)]


def test_a_header_alone_is_the_empty_graph(edges):
    assert edges("source,target\n") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("source,target\ngene1,=1+1\n", "row 2: there is no column 'gene1'; did you mean 'gene 1'"),
        ("gene1,=1+1\ngene 1,=1+1\n", "row 1: there is no column 'gene1'"),
        ("gene 1,<--,=1+1\n", "'<--' is no arrow from the first"),
        ("source,target\n=1+1\n", "row 2: expected source,target"),
        ("source,target\n=1+1,=1+1\n", "cannot cause itself"),
        ("source,target,lag\n=1+1,=1+1,0\n", "cannot cause itself"),
        ("source,target,lag\ngene 1,=1+1,-1\n", "row 2: a lag is a whole number of steps from 0, not '-1'"),
        ("source,target,lag\ngene 1,=1+1,2 days\n", "not '2 days'"),
    ],
)
def test_a_bad_list_is_refused_by_cause(content, cause, edges):
    with pytest.raises(InputError, match=cause):
        edges(content)
