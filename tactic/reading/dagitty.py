"""The text format of dagitty, for which no Python library has a reader."""

import re
from itertools import product

import networkx as nx

_QUOTED = r'"(?:\\"|[^"])*+"'
_OPTIONS = rf'\[(?:{_QUOTED}|[^\]"])*+\]'
_NAME = r'(?:[^\s;,{}\[\]"<>=@-]|-(?=\w))+'
_TOKEN = re.compile(rf"{_OPTIONS}|{_QUOTED}|{_NAME}|[<@]?-+[>@]?|[^\s;,]")
_LAG = re.compile(r'[\[,;\s]lag\s*=\s*"?([^\s,;"\]]*)')
_ARROWS = ("->", "<-", "<->")


def parse_dagitty(text: str) -> nx.MultiDiGraph:
    """Read nodes, chains such as `a -> b <- c` and groups such as `{a b} -> c`.

    A node marked `latent` or `unobserved` has the attribute `latent`, as has a new one for each `a <-> b`.
    An edge followed by `[lag=2]` has the attribute `lag`.

    Raises:
        ValueError: The text is not a graph whose edges all have directions.
    """
    graph = nx.MultiDiGraph()
    _read_group(_TOKEN.findall(text.partition("{")[2])[::-1], graph)
    return graph


def _read_group(tokens: list[str], graph: nx.MultiDiGraph) -> list[str]:
    """Take tokens from the end of the list up to the group's closing brace, and return the group's nodes."""
    members, previous, arrow, in_chain = list[str](), list[str](), None, False
    joined: list[tuple[str, str, int]] = []
    while (token := _next(tokens)) != "}":
        if tokens[-1:] == ["="]:
            del tokens[-2:]  # a setting of the whole graph, such as its bounding box
        elif token.startswith("["):
            if in_chain and (lag := _LAG.search(token)):
                nx.set_edge_attributes(graph, dict.fromkeys(joined, lag[1]), "lag")
            if not in_chain and re.search(r"\b(latent|unobserved)\b", re.sub(_QUOTED, "", token)):
                graph.add_nodes_from(previous, latent=True)
        elif token in _ARROWS and previous and not arrow:
            arrow = token
        elif token[0] in "<>-@]=" or token == '"':
            raise ValueError(f"{token} is no name and no arrow between names; the arrows are ->, <- and <->")
        else:
            nodes = _read_group(tokens, graph) if token == "{" else [_unquoted(token)]
            graph.add_nodes_from(nodes)
            pairs = product(previous if arrow else [], nodes)
            joined = [edge for left, right in pairs for edge in _join(graph, left, arrow, right)]
            members, previous, in_chain, arrow = members + nodes, nodes, arrow is not None, None
    if arrow:
        raise ValueError(f"the arrow {arrow} leads to no name")
    return members


def _next(tokens: list[str]) -> str:
    if not tokens:
        raise ValueError("a closing brace is missing")
    return tokens.pop()


def _join(graph: nx.MultiDiGraph, left: str, arrow: str | None, right: str) -> list[tuple[str, str, int]]:
    """Add what an arrow stands for, and return the new edges with their keys."""
    if arrow == "<->":
        hidden = f"{left} <-> {right}"
        graph.add_node(hidden, latent=True)
        edges = [(hidden, left), (hidden, right)]
    else:
        edges = [(left, right) if arrow == "->" else (right, left)]
    return [(source, target, graph.add_edge(source, target)) for source, target in edges]


def _unquoted(token: str) -> str:
    return token[1:-1].replace("\\\n", "").replace('\\"', '"') if token.startswith('"') else token
