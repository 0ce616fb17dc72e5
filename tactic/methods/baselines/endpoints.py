"""Read causal-learn's graphs."""

from typing import Any

import numpy as np

from tactic.arrays import Bools

TAIL, ARROW, CIRCLE = -1, 1, 2


def from_causal_learn(graph: Any) -> Bools:
    """`graph.graph[i, j]` is the mark at i's end of its edge to j. An undecided edge goes both ways."""
    marks = np.asarray(graph.graph)
    return (marks == TAIL) | ((marks == ARROW) & (marks.T == ARROW))
