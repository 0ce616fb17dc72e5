"""Measure how often the check rejects a true graph, and how often it names a strong edge that was deleted.

    python scripts/benchmark_check.py

It runs on test seeds, and writes results/effects/checks.csv.
"""

from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from tactic.arrays import Bools
from tactic.datasets.instance import DataSource
from tactic.datasets.simulated.interventions import Interventions
from tactic.datasets.simulated.known_effects import KnownEffects
from tactic.datasets.simulated.mixed import Mixed
from tactic.datasets.simulated.stress import SEALED, Stress
from tactic.datasets.streams import instance_rng
from tactic.effects.checks.review import Review
from tactic.tables.table import Table

STORED = Path(__file__).resolve().parents[1] / "results" / "effects" / "checks.csv"
GRAPHS = 20
STRONG = 0.3
"""An edge is strong from this partial correlation of ranks, given its target's other parents."""
SOURCES: dict[str, list[DataSource]] = {
    "Linear Gaussian": [KnownEffects("linear_gaussian", questions=1)],
    "Curved": [KnownEffects("curved", questions=1)],
    "Curved, 5,000 rows": [KnownEffects("curved", n=5000, questions=1)],
    "Interacting": [KnownEffects("interacting", questions=1)],
    "Binary and graded": [KnownEffects("mixed", questions=1)],
    "Categories": [Mixed(d=8, n=600)],
    "Experiments": [Interventions(d=8, n=600)],
    "Stress, sealed half": [Stress(family.__name__, d=8, n=600) for family in SEALED],
}


def is_strong(table: Table, graph: Bools, source: int, target: int) -> bool:
    """Judge an edge by a measure that the check itself does not use."""
    others = [parent for parent in np.flatnonzero(graph[:, target]).tolist() if parent != source]
    precision = np.linalg.pinv(pd.DataFrame(table.values[:, [source, target, *others]]).corr("spearman"))
    return bool(abs(precision[0, 1]) >= STRONG * np.sqrt(precision[0, 0] * precision[1, 1]))


def counts(source: DataSource, seed: int) -> dict[str, int]:
    """Check one true graph, and then the same graph less a random strong edge."""
    rng = instance_rng("test", seed)
    instance = source(rng)
    table, graph, no_directions = instance.table, instance.truth.copy(), np.zeros(instance.truth.shape)
    found = {"graphs": 1, "rejected": int(Review.of(table, graph, no_directions).rejected)}
    strong = [edge for edge in np.argwhere(graph).tolist() if is_strong(table, graph, *edge)]
    if not strong:
        return found
    a, b = strong[rng.integers(len(strong))]
    graph[a, b] = False
    named = [{one.a, one.b} for one in Review.of(table, graph, no_directions).violations]
    return found | {"deleted": 1, "named": int({a, b} in named), "named_first": int(named[:1] == [{a, b}])}


def main() -> None:
    """Count for each kind of table, and store and print the counts."""
    seeds = count()  # Sources that shared a seed would share much of their graph and noise.
    totals = {
        kind: pd.DataFrame(counts(source, next(seeds)) for source in sources for _ in range(GRAPHS)).sum()
        for kind, sources in SOURCES.items()
    }
    table = pd.DataFrame(totals).T.astype(int)
    table.loc["All"] = table.sum()
    STORED.parent.mkdir(exist_ok=True)
    table.to_csv(STORED, index_label="tables")
    print(table)


if __name__ == "__main__":
    main()
