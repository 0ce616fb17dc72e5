import networkx as nx
import numpy as np
import pandas as pd
import pytest

import tactic

N = 400


def edges_of(frame, **keywords):
    result = tactic.discover(frame, **{"effort": "fast"} | keywords)
    return result.edges.set_index(["source", "target"]).sort_index()


def links(edges):
    return {frozenset(pair) for pair in edges.index}


def trial():
    rng = np.random.default_rng(0)
    drug, pre = rng.integers(2, size=N), rng.normal(140, 10, N).round()
    post = (pre - 8 * drug + rng.normal(0, 5, N)).round()
    return pd.DataFrame({"drug": drug, "pre": pre, "post": post, "change": post - pre})


def shop():
    rng = np.random.default_rng(0)
    ads, cost = rng.integers(50, size=N), rng.integers(50, 150, N)
    revenue = (160 + 2 * ads + cost / 2 + rng.normal(0, 25, N)).round()
    return pd.DataFrame({"ads": ads, "revenue": revenue, "cost": cost, "profit": revenue - cost})


def test_a_change_score_leaves_its_measurements_their_links():
    edges = edges_of(trial())
    assert links(edges) == {
        *map(frozenset, [("drug", "post"), ("pre", "post"), ("pre", "change"), ("post", "change")])
    }
    assert edges.loc[[("pre", "change"), ("post", "change")], "basis"].tolist() == ["assumed"] * 2
    known = edges_of(trial(), knowledge={"tiers": [["drug", "pre"], ["post"], ["change"]]})
    assert links(known) == links(edges)
    assert known.loc[("post", "change"), ["basis", "probability"]].tolist() == ["knowledge", 1]


def test_profit_is_an_assumed_effect_and_causes_nothing():
    edges = edges_of(shop())
    assert frozenset(("ads", "revenue")) in links(edges)
    assert "profit" not in edges.index.get_level_values("source")
    into = edges.xs("profit", level="target")
    assert (list(into.index), set(into["basis"]), set(into["direction"])) == (
        ["cost", "revenue"],
        {"assumed"},
        {"unsure"},
    )


@pytest.mark.parametrize("order", [[0, 3, 2, 1], [1, 3, 0, 2], [3, 1, 2, 0]])
def test_a_measured_column_keeps_its_link_even_if_it_is_taken_for_the_computed_one(order):
    edges = edges_of(shop().set_axis(list("abcd"), axis=1).iloc[:, order])
    assert frozenset("ab") in links(edges)
    assert "clear" not in set(edges.query("source == 'd' and target != 'a'")["direction"])
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(edges.index)))


def test_a_rounded_ratio_causes_none_of_its_inputs():
    rng = np.random.default_rng(0)
    height = rng.normal(170, 9, N).round()
    weight = (height**2 * rng.normal(26e-4, 4e-4, N)).round(1)
    frame = pd.DataFrame({"height": height, "weight": weight, "bmi": (1e4 * weight / height**2).round(1)})
    edges = edges_of(frame.assign(bp=(100 + frame["bmi"] + rng.normal(0, 4, N)).round()))
    assert {("height", "bmi"), ("weight", "bmi")} <= set(edges.index)
    assert frozenset(("weight", "bp")) in links(edges)
    assert "clear" not in set(edges.query("source == 'bp'")["direction"])


def test_a_total_keeps_what_it_causes_and_what_knowledge_requires():
    a, b, first, second = np.random.default_rng(1).normal(size=(4, N))
    frame = pd.DataFrame({"a": a, "b": b, "total": a + b, "y": a + b + first, "z": second})
    edges = edges_of(frame, knowledge={"required": [["total", "z"]]}, bootstrap=1)
    assert set(edges.index) == {("a", "total"), ("b", "total"), ("total", "y"), ("total", "z")}


@pytest.mark.parametrize("causes", ["a", "b", "c", "abc"])
def test_a_cause_among_shares_keeps_its_link_whichever_it_is(causes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(100 * rng.dirichlet([4, 3, 5], N), columns=list("abc")).round()
    for cause in causes:
        frame[cause.upper()] = frame[cause] / 10 + rng.normal(size=N)
    edges = edges_of(frame, method="pc", overrides=["method.alpha=0.001"])
    assert links(edges) == {frozenset((cause, cause.upper())) for cause in causes}


def test_a_column_and_its_conversion_are_a_graph():
    celsius = np.random.default_rng(0).normal(20, 5, N).round(1)
    edges = edges_of(pd.DataFrame({"c": celsius, "f": (1.8 * celsius + 32).round(1)}))
    assert edges["basis"].to_dict() == {("c", "f"): "assumed"}
