"""What TACTIC+ tells the user about a table, beside the graph."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.knowledge import Knowledge
from tactic.tables.names import listed, quoted
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import normal_scores, quantiles

SERIAL_ROWS = (
    "Each row depends on the rows before it, as in a time series, so the rows count for fewer than their "
    "number and the method also read their changes. If their order means nothing, set method.serial=false."
)
UNSETTLED_CHAINS = "The search's chains disagree on many edges; effort=thorough runs them longer."
WIDESPREAD, FEWEST_COLUMNS = 0.4, 4
"""A hidden cause gets a warning if it is expected in this share of the pairs of this many columns."""
FAVOURED = 0.8
"""Knowledge overrules the data if it forbids an edge that had more than this probability."""


def repeated_rows(kept: int, n: int) -> list[str]:
    """Warn, if only `kept` of the `n` rows were distinct."""
    if kept == n:
        return []
    return [
        f"{n - kept:,} of the {n:,} rows repeat another row, exactly or nearly, and were counted once. "
        "If they are separate observations, set method.repeats=keep."
    ]


def widespread_hidden_cause(table: Prepared, confounded: Floats | None) -> list[str]:
    """Warn, if so many pairs seem confounded that one factor may lie behind the whole table."""
    d = table.missing.shape[1]
    if confounded is None or d < FEWEST_COLUMNS or confounded.sum() < WIDESPREAD * d * (d - 1):
        return []
    ranks = normal_scores(quantiles(table.completions[0].values))
    share = np.linalg.eigvalsh(ranks.T @ ranks / len(ranks))[-1] / d
    return [
        "One unmeasured factor, or a split of the rows into populations, may explain much of this table: one "
        f"direction holds {share:.0%} of its variation, and many pairs seem to have a hidden common cause. "
        "If you can, add it as a column or as the environment."
    ]


def directions_overruled(
    names: list[str], from_data: Floats, graph: Bools, knowledge: Knowledge
) -> list[str]:
    """Warn of the edges of `graph` that knowledge has turned against the probabilities `from_data`."""
    overruled = np.argwhere(graph & ~knowledge.allowed.T & (from_data.T > FAVOURED))
    edges = [f"{quoted(names[cause])} -> {quoted(names[effect])}" for cause, effect in overruled]
    if not edges:
        return []
    return [f"Your knowledge sets the direction of {listed(edges)}; the data favoured the other."]
