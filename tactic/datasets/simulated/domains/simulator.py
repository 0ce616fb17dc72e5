"""One instance from one of the fields of work."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.broad.noise import sometimes
from tactic.datasets.simulated.broad.simulator import draw_row_count
from tactic.datasets.simulated.domains.apparatus import apparatus
from tactic.datasets.simulated.domains.diagnoses import diagnoses
from tactic.datasets.simulated.domains.levels import by_level
from tactic.datasets.simulated.domains.people import people
from tactic.datasets.simulated.domains.series import monitored, rivers
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.datasets.simulated.untidy import recording
from tactic.datasets.simulated.untidy.simulator import is_usable
from tactic.graphs.hidden import among_measured
from tactic.tables.table import Kind, Table

FAMILIES = {by_level: 0.22, diagnoses: 0.1, apparatus: 0.2, people: 0.2, monitored: 0.22, rivers: 0.06}
"""How often each field of work is drawn."""
MEDIAN_ROWS = 650
UNMEASURED_SHARE = 0.2
"""How often some nodes of the graph are left out of the table."""
ATTEMPTS = 8
"""A family gets this many tries at a table whose columns all vary, since rare findings need many rows."""


@dataclass(frozen=True)
class Domains:
    """This simulates the pretraining tables that are shaped like those of one field of work."""

    d: int = 10
    n: int | None = None
    """None draws the number of rows, from 20 to 5000."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        if self.n is not None:
            check_rows(self.n)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw a field of work, and a usable instance of it."""
        while True:
            family = int(rng.choice(len(FAMILIES), p=list(FAMILIES.values())))
            for _ in range(ATTEMPTS):
                instance = self._draw(family, rng)
                if is_usable(instance.table):
                    return instance

    def _draw(self, family: int, rng: np.random.Generator) -> Instance:
        d, simulate = self.d, list(FAMILIES)[family]
        nodes = d + int(sometimes(int(rng.integers(1, 2 + d // 3)), UNMEASURED_SHARE, rng))
        graph, values, unordered, shared = simulate(nodes, self.n or draw_row_count(rng, MEDIAN_ROWS), rng)
        values, coded = values[:, :d], np.zeros(d, dtype=bool) if unordered is None else unordered[:d]
        if simulate is monitored and rng.random() < 0.5:
            values = recording.record(values, 1.0, rng)
        if rng.random() < (0.25 if simulate is people else 0.04):
            values = recording.with_gaps(values, rng)
        kinds: tuple[Kind, ...] = tuple("unordered" if is_coded else "continuous" for is_coded in coded)
        outside = np.zeros((0, nodes), dtype=bool) if shared is None else shared
        truth, confounded = among_measured(graph, outside, d)
        return Instance(replace(Table.unnamed(values), kinds=kinds), truth, confounded=confounded)
