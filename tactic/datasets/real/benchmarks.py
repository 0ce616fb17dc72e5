"""The real and pseudo-real sets of the paper. docs/datasets.md credits their sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance
from tactic.datasets.real.archives import SACHS, SYNTREN
from tactic.datasets.simulated.mechanisms.mechanism import Mechanism
from tactic.datasets.simulated.noise import Noise
from tactic.datasets.simulated.synthetic import Variant, check_rows, simulate
from tactic.errors import InputError
from tactic.tables.table import Table, standardise

SACHS_19 = (
    "Raf>Mek Mek>Erk Plcg>PIP2 Plcg>PKC PIP2>PKC PIP3>Plcg PIP3>PIP2 PIP3>Akt Erk>Akt PKA>Mek PKA>Erk "
    "PKA>Akt PKA>P38 PKA>Jnk PKC>Raf PKC>Mek PKC>PKA PKC>P38 PKC>Jnk"
)
NETWORKS = {
    "asia": "asia>tub smoke>lung smoke>bronc lung>either tub>either either>xray bronc>dysp either>dysp",
    "cancer": "Pollution>Cancer Smoker>Cancer Cancer>Xray Cancer>Dyspnoea",
    "earthquake": "Burglary>Alarm Earthquake>Alarm Alarm>JohnCalls Alarm>MaryCalls",
    "survey": "A>E S>E E>O E>R O>T R>T",
}
MeasuredVariant = Literal["raw", "standardised"]


@dataclass(frozen=True)
class Sachs:
    """This gives Sachs et al.'s 853 observational cells, with the usual 17 edges or the paper's 19."""

    edges: Literal[17, 19] = 19
    variant: MeasuredVariant = "raw"
    revision: ClassVar[int] = 1

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Read the cells and their graph. Nothing is drawn."""
        values, usual, header = SACHS.arrays(
            "sachs/continuous/data1.npy", "sachs/continuous/DAG1.npy", "sachs/sachs-header.npy"
        )
        names = tuple(header.tolist())
        truth = usual != 0 if self.edges == 17 else graph_of_text(SACHS_19, names)
        return Instance(Table(_in_variant(values, self.variant), names), truth)


@dataclass(frozen=True)
class SynTReN:
    """This gives one of ten simulated gene expression sets, each of 500 rows and 20 genes."""

    number: int = 7
    variant: MeasuredVariant = "raw"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 1 <= self.number <= 10:
            raise InputError(f"data.number must lie from 1 to 10, not {self.number}")

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Read the chosen set and its graph. Nothing is drawn."""
        values, truth = SYNTREN.arrays(f"syntren/data{self.number}.npy", f"syntren/DAG{self.number}.npy")
        return Instance(Table.unnamed(_in_variant(values, self.variant)), truth != 0)


@dataclass(frozen=True)
class ExpertNetwork:
    """This simulates mechanisms on a structure from the bnlearn repository."""

    name: Literal["asia", "cancer", "earthquake", "survey"]
    mechanism: Mechanism
    noise: Noise
    n: int = 200
    variant: Variant = "raw"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_rows(self.n)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw mechanisms for the structure, and `n` rows from them."""
        edges = NETWORKS[self.name]
        # Shuffled, since the lists above run from causes to effects.
        names = tuple(rng.permutation(sorted(set(edges.replace(">", " ").split()))).tolist())
        truth = graph_of_text(edges, names)
        values = simulate(truth, self.mechanism, self.noise, self.n, rng, self.variant)
        return Instance(Table(values, names), truth)


def graph_of_text(edges: str, names: Sequence[str]) -> Bools:
    """Turn edges written as "a>b b>c" into a matrix whose nodes are in the order of `names`."""
    graph = np.zeros((len(names), len(names)), dtype=bool)
    for edge in edges.split():
        source, target = edge.split(">")
        graph[names.index(source), names.index(target)] = True
    return graph


def _in_variant(values: Floats, variant: MeasuredVariant) -> Floats:
    return standardise(values) if variant == "standardised" else values.astype(np.float64)
