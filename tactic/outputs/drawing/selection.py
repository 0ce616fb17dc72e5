"""Which columns a drawing has room for."""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Ints
from tactic.outputs.findings import Findings

MOST_COLUMNS = 120
_CORE_COLUMNS = 40


def overview(findings: Findings) -> Ints:
    """Choose all columns; if they are too many, those with edges; failing that, a well-connected core."""
    if findings.sample.d <= MOST_COLUMNS:
        return np.arange(findings.sample.d)
    linked = findings.graph | findings.graph.T
    degree = linked.sum(axis=0)
    if 0 < np.count_nonzero(degree) <= MOST_COLUMNS:
        return np.flatnonzero(degree)
    # Each next column is the one with most edges to those taken, and then with most edges in all.
    priority, core = degree / len(degree), []
    for _ in range(_CORE_COLUMNS):
        core.append(priority.argmax())
        priority += linked[core[-1]]
        priority[core[-1]] = -np.inf
    return np.sort(core)


def neighbourhood(findings: Findings, centres: Sequence[int], steps: int) -> Ints:
    """List the columns at most `steps` edges from `centres`: nearest first, then most probably linked."""
    columns = np.unique(centres)
    for _ in range(min(steps, findings.sample.d)):
        cutoff = np.maximum(findings.cutoffs[columns].max(axis=0), findings.cutoffs[:, columns].max(axis=1))
        cutoff[columns] = 0
        if not (count := np.count_nonzero(cutoff > findings.threshold)):
            break
        columns = np.append(columns, np.argsort(-cutoff, kind="stable")[:count])
    return columns
