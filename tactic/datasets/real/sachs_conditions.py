"""Sachs et al.'s (2005) protein measurements under all nine conditions."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.real.archives import Archive
from tactic.datasets.real.benchmarks import graph_of_text
from tactic.tables.table import Environments, Table

FILE = Archive(
    "https://raw.githubusercontent.com/cmu-phil/example-causal-datasets/a23adc349a23fc34d258193b45c60522ca6355b4"
    "/real/sachs/data/sachs.2005.continuous.discrete.experimental.mixed.maximum.2.txt",
    "c1c4b12bdbb2c5411f7410fa65792a3191500e4b5276df2f7d1bf35a41a42c71",
)
PROTEINS = 11
EDGES = (
    "erk>akt mek>erk pip2>pkc pip3>akt pip3>pip2 pip3>plc pka>akt pka>erk pka>jnk pka>mek pka>p38 pka>raf "
    "pkc>jnk pkc>mek pkc>p38 pkc>pka pkc>raf plc>pip2 plc>pkc raf>mek"
)
TARGETS = {
    "aktinhib": "akt",
    "g0076": "pkc",
    "psitect": "pip2",
    "u0126": "mek",
    "ly": "pip3",
    "pma": "pkc",
    "b2camp": "pka",
}
"""Model-labelled from the reagents. The other two, cd3_cd28 and icam2, act on no measured column."""


@dataclass(frozen=True)
class SachsConditions:
    """This gives all rows, as log(x + 10) in shuffled columns. A condition is a combination of reagents."""

    environments: bool = True
    """False pools the rows of all conditions."""
    revision: ClassVar[int] = 1

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Read the table with its conditions, and shuffle its columns."""
        header, *lines = FILE.fetch().read_text("ascii").splitlines()
        names, reagents = tuple(header.split()[:PROTEINS]), np.array(header.split()[PROTEINS:])
        values, given = np.hsplit(np.loadtxt(lines), [PROTEINS])
        combinations, of_row = np.unique(given == 1, axis=0, return_inverse=True)
        conditions = [reagents[combination] for combination in combinations]
        targets = np.array([np.isin(names, [TARGETS.get(one, "") for one in used]) for used in conditions])
        environments = Environments(of_row.ravel(), tuple(map("+".join, conditions)), targets)
        table = Table(values, names, environments=environments if self.environments else None)
        return Instance(table, graph_of_text(EDGES, names), ~np.eye(PROTEINS, dtype=bool)).shuffled(rng)
