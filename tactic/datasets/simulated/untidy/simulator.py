"""One instance of the untidy half of the pretraining distribution."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.broad.noise import sometimes
from tactic.datasets.simulated.broad.simulator import Broad, draw_row_count
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.datasets.simulated.untidy import equilibria, graphs, recording
from tactic.datasets.simulated.untidy.background import Time, draw_background
from tactic.datasets.simulated.untidy.experiments import draw_actions, no_actions
from tactic.datasets.simulated.untidy.structural import Structural
from tactic.graphs.hidden import among_measured
from tactic.tables.table import Kind, Table

Rng = np.random.Generator
FAMILIES = {"structural": 0.58, "linear": 0.17, "accumulating": 0.1, "regulatory": 0.1, "broad": 0.05}
"""How often each family is drawn. The `broad` tables are tidy but for their gaps."""
UNTIDINESS = {0: 0.25, 0.5: 0.3, 1: 0.45}
"""How often a table has each degree of untidiness, which scales the chances of its complications."""
MEDIAN_ROWS, MEDIAN_ROWS_OF_GENES = 420, 110
GAP_SHARE = 0.1
FEEDBACK_SHARES = {"linear": 0.35, "regulatory": 0.5}
FEWEST_VALUES = 8


@dataclass(frozen=True)
class Untidy:
    """This simulates the pretraining tables with hidden causes, dependent rows, categories or experiments."""

    d: int = 10
    n: int | None = None
    """None draws the number of rows, from 20 to 5000. Selection may drop a third of them."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        if self.n is not None:
            check_rows(self.n)

    def __call__(self, rng: Rng) -> Instance:
        """Draw a family, and a usable instance of it."""
        family = str(rng.choice(list(FAMILIES), p=list(FAMILIES.values())))
        while True:
            n = self.n or draw_row_count(rng, MEDIAN_ROWS_OF_GENES if family == "regulatory" else MEDIAN_ROWS)
            instance = Broad(self.d, n)(rng) if family == "broad" else _draw(family, self.d, n, rng)
            table = instance.table
            if family == "broad" or rng.random() < GAP_SHARE:
                table = replace(table, values=recording.with_gaps(table.values, rng))
            if is_usable(table):
                return replace(instance, table=table)


def _draw(family: str, d: int, n: int, rng: Rng) -> Instance:
    untidiness = float(rng.choice(list(UNTIDINESS), p=list(UNTIDINESS.values())))
    unmeasured = int(sometimes(int(rng.integers(1, 2 + d // 3)), 0.35 * untidiness, rng))
    nodes = d + unmeasured
    graph = _draw_graph(family, nodes, rng)
    experiment = rng.random() < (0.35 if family == "linear" else 0.17)
    if family == "structural":
        is_serial = rng.random() < 0.12 + 0.15 * untidiness
    else:
        is_serial = rng.random() < (0.2 if experiment else 0.4)
    background = draw_background(n, nodes, untidiness, Time.draw(rng) if is_serial else Time(), rng)
    actions = draw_actions(n, d, nodes, rng) if experiment else no_actions(n, nodes)
    environments, shared, unordered = actions.environments, background.shared, np.zeros(nodes, dtype=bool)
    if family == "structural":
        values, unordered = Structural(background, actions, untidiness, rng).simulate(graph)
    elif family == "regulatory":
        values, environments = equilibria.regulatory(graph, n, d, rng.random() < 0.45, rng)
        shared, untidiness = shared[:0], untidiness / 3
    else:
        settle = equilibria.linear if family == "linear" else equilibria.accumulating
        values = settle(graph, background, actions, rng)
        untidiness *= 0.6

    values, unordered = values[:, :d], unordered[:d]
    if not unordered.all():
        values[:, ~unordered] = recording.record(values[:, ~unordered], untidiness, rng)
    kinds: tuple[Kind, ...] = tuple("unordered" if coded else "continuous" for coded in unordered)
    table = replace(Table.unnamed(values), kinds=kinds, environments=environments)
    if n > 40 and rng.random() < 0.12 * untidiness:
        table = table.select_rows(recording.selected_rows(values, rng))
    truth, confounded = among_measured(graph, shared, d)
    return Instance(table, truth, confounded=confounded)


def _draw_graph(family: str, nodes: int, rng: Rng) -> Bools:
    if family == "accumulating" and rng.random() < 0.6:
        return graphs.draw_tree(nodes, rng)
    graph = graphs.draw_dag(nodes, rng)
    if family == "regulatory":
        # Few genes regulate many.
        graph = graph if graph.sum(axis=1).max() > graph.sum(axis=0).max() or rng.random() < 0.2 else graph.T
    cyclic = rng.random() < FEEDBACK_SHARES.get(family, 0)
    return graphs.with_feedback(graph, rng) if cyclic else graph


def is_usable(table: Table) -> bool:
    """Return whether the table is finite, and each of its columns varies and is seen often enough."""
    values = table.values
    varies = np.fmax.reduce(values, axis=0) - np.fmin.reduce(values, axis=0) > 1e-9
    seen = (~table.missing).sum(axis=0) >= FEWEST_VALUES
    return bool(varies.all() and seen.all() and not np.isinf(values).any())
