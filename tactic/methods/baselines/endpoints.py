"""Read causal-learn's graphs."""

from typing import Any

import numpy as np

from tactic.arrays import Bools

TAIL, ARROW, CIRCLE = -1, 1, 2


def from_causal_learn(graph: Any) -> Bools:
    """Turn a causal-learn graph into a (d, d) matrix, in which an undecided edge goes both ways.

    In causal-learn, `graph.graph[i, j]` is the mark at i's end of its edge to j.
    """
    marks = np.asarray(graph.graph)
    return (marks == TAIL) | ((marks == ARROW) & (marks.T == ARROW))
