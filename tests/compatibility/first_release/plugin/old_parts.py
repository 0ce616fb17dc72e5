"""A user's parts, as the first release stored their jobs, with the imports that the changelog gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.methods.shared import shared
from tactic.parts import Discovery, Fits, Instance, Knowledge, Table
from tactic.search.score import NodeAlignment


@dataclass(frozen=True)
class Correlation:
    power: float = 1.0
    broken: bool = False
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, power=self.power)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        if self.broken:
            raise RuntimeError("broken on purpose")
        z = (table.values - table.values.mean(axis=0)) / table.values.std(axis=0)
        correlation = shared("correlation", {}, z, lambda: z.T @ z / table.n)
        scores = np.triu(np.abs(correlation), 1) ** self.power * knowledge.allowed
        return Discovery(scores, scores > 0.5, 0.5, stages={"rounded": scores.round()})


@dataclass(frozen=True)
class Chain:
    path: str
    revision: ClassVar[int] = 1

    def input_files(self) -> list[Path]:
        return [Path(self.path)]

    def __call__(self, rng: np.random.Generator) -> Instance:
        values = np.loadtxt(self.path, delimiter=",", skiprows=1, usecols=(1, 2, 3))
        return Instance(Table(values, ("rain", "soil", "crop")), np.eye(3, k=1, dtype=bool))


@dataclass(frozen=True)
class Sine:
    noise_scale: tuple[float, float] = (0.2, 0.4)
    revision: ClassVar[int] = 1

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        return np.sin(parents) @ rng.uniform(1, 2, parents.shape[1])


@dataclass(frozen=True)
class AbsoluteError:
    revision: ClassVar[int] = 1

    def __call__(self, fits: Fits) -> NodeAlignment:
        n = len(fits.data)
        return lambda node, parents: -n * np.log(np.abs(fits.fit(node, parents).residuals).mean())
