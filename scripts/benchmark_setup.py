"""What the sections of benchmark.py share: how they run a command, and the tables that they give it."""

import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from benchmark_process import measure

from tactic.arrays import Bools
from tactic.datasets.instance import Instance
from tactic.datasets.streams import instance_rng
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi
from tactic.harness.config import build_data, compose
from tactic.harness.running.machine import THREAD_VARIABLES
from tactic.tables.table import Table

ROOT = Path(__file__).resolve().parents[1]
TACTIC = str(Path(sys.executable).with_name("tactic"))
STARTING = "import pandas, matplotlib.figure"
NOT_INHERITED = (*THREAD_VARIABLES, "LOKY_MAX_CPU_COUNT", "JAX_COMPILATION_CACHE_DIR")
"""Commands run without these variables, as they do for most users."""
SMALL_COLUMNS, SMALL_ROWS = 5, 200

Run: TypeAlias = dict[str, Any]
"""A run holds the figures of one measurement, by name."""


@dataclass(frozen=True)
class Bench:
    """A bench runs commands, and keeps their files and caches in `folder`."""

    folder: Path
    small: bool
    """Everything is shrunk, only to show that it runs."""
    gcastle_python: str

    def run(self, *command: object, repeats: int = 1, cache: Path | None = None) -> Run:
        """Return the median run. `{new}` in the command stands for a folder that does not yet exist."""
        cache = cache or self.folder / "cache"
        environment = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        environment |= {"TACTIC_CACHE_DIR": str(cache), "MPLCONFIGDIR": str(cache / "matplotlib")}
        runs = []
        for _ in range(1 if self.small else repeats):
            new = str(self.new_path())
            runs.append(measure([str(word).replace("{new}", new) for word in command], environment))
        return sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]

    def new_path(self, name: str = "new") -> Path:
        """Return a path that nothing else uses."""
        return Path(tempfile.mkdtemp(dir=self.folder)) / name

    @cached_property
    def starting_seconds(self) -> float:
        """Return S, the time that Python takes to start with pandas and Matplotlib."""
        self.run(sys.executable, "-c", STARTING)  # Matplotlib lists the fonts.
        return self.run(sys.executable, "-c", STARTING, repeats=5)["seconds"]

    def simulated(self, d: int, n: int, *overrides: str) -> Instance:
        """Return a validation instance. By default it is of RFF_G, with two edges a node or three at d=10."""
        settings = overrides or (f"graph.edges_per_node={3 if d == 10 and not self.small else 2}",)
        d, n = self._size(d, n)
        return build_data(compose([*settings, f"data.d={d}", f"data.n={n}"]))(instance_rng("validation", 0))

    def with_weak_edges(self, d: int, n: int) -> tuple[Instance, Bools]:
        """Return a linear table with uniform noise, and the half of its edges that weigh 0.015 to 0.04."""
        (d, n), rng = self._size(d, n), instance_rng("validation", 0)
        truth = ErdosRenyi(2)(d, rng)
        weak = truth & (rng.random((d, d)) < 0.5)
        sizes = np.where(weak, rng.uniform(0.015, 0.04, (d, d)), rng.uniform(0.4, 1, (d, d)))
        weights, values = truth * sizes * rng.choice([-1, 1], (d, d)), rng.uniform(-(3**0.5), 3**0.5, (n, d))
        for node in topological_order(truth):
            values[:, node] += values @ weights[:, node]
        return Instance(Table.unnamed(values), truth), weak

    def csv(self, table: Table, is_series: bool = False) -> Path:
        """Write the table to a new file, with six digits. A series gets a first column that counts steps."""
        path, values = self.new_path("table.csv"), table.values
        names: Sequence[str] = table.names
        if is_series:
            names, values = ["time", *names], np.column_stack([np.arange(table.n), values])
        np.savetxt(path, values, "%.6g", ",", header=",".join(names), comments="")
        return path

    def _size(self, d: int, n: int) -> tuple[int, int]:
        return (min(d, SMALL_COLUMNS), min(n, SMALL_ROWS)) if self.small else (d, n)
