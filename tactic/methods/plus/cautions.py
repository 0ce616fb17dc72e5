"""What TACTIC+ tells the user about a table, beside the graph."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.knowledge import Knowledge
from tactic.tables.names import listed, quoted

SERIAL_ROWS = (
    "The rows depend on the rows before them, so they were read as a series, in which effects may be delayed "
    "and may feed back. If their order means nothing, give --time none or method.serial=false."
)
UNSETTLED_CHAINS = "The search's chains disagree on many edges; effort=thorough runs them longer."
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


def only_between(names: list[str], count: int, kind: str, is_judged: bool) -> str:
    """Say what became of the columns `names`, which vary only between `count` subjects or environments."""
    verb = "varies" if len(names) == 1 else "vary"
    columns = f"{listed(map(quoted, names))} {verb} only between the {count:,} {kind}"
    if is_judged:
        return (
            f"{columns}, so those links were judged on one row for each. Other differences between the "
            f"{kind} may explain such a link."
        )
    return (
        f"{columns}, which are too few to tell an effect from their other differences. That no edge is drawn "
        "says nothing about it."
    )


def directions_overruled(
    names: list[str], from_data: Floats, graph: Bools, knowledge: Knowledge
) -> list[str]:
    """Warn of the edges of `graph` that knowledge has turned against the probabilities `from_data`."""
    overruled = np.argwhere(graph & ~knowledge.allowed.T & (from_data.T > FAVOURED))
    edges = [f"{quoted(names[cause])} -> {quoted(names[effect])}" for cause, effect in overruled]
    if not edges:
        return []
    return [f"Your knowledge sets the direction of {listed(edges)}; the data favoured the other."]
