"""The Tübingen cause-effect pairs (Mooij et al., 2016)."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.real.archives import Archive
from tactic.errors import InputError
from tactic.tables.table import Table

SOURCE = "https://raw.githubusercontent.com/aleximmer/loci/da61b8cdf95cbbc00fc42d351f89e64410f535f4/data/Tuebingen/"
CHECKSUMS = Path(__file__).with_suffix(".sha256")
PAIRS = 102


@dataclass(frozen=True)
class Tuebingen:
    """This gives one of the two-column pairs, counted as published, with its columns in random order."""

    number: int = 1
    shuffle_rows: bool = False
    """Some pairs are published sorted, or in order of time. Shuffling hides that from a method."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 1 <= self.number <= PAIRS:
            raise InputError(f"data.number must lie from 1 to {PAIRS}, not {self.number}")

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Read the pair, and put its two columns in a random order."""
        # A row is: pair, the cause's first and last column, the effect's first and last, weight.
        meta = np.loadtxt(_fetch("pairmeta.txt"))
        two_columns = (meta[:, 1] == meta[:, 2]) & (meta[:, 3] == meta[:, 4])
        pair, cause, _, effect, _, weight = meta[two_columns][self.number - 1]
        values = np.loadtxt(_fetch(f"pair{pair:04.0f}.txt"), usecols=(int(cause) - 1, int(effect) - 1))
        # Every pair has the same truth before this draw, so it must differ between the pairs of one seed.
        swap = rng.random(PAIRS)[self.number - 1] < 0.5
        if self.shuffle_rows:
            values = rng.permutation(values)
        truth, known = np.eye(2, k=-1 if swap else 1, dtype=bool), ~np.eye(2, dtype=bool)
        return Instance(
            Table.unnamed(values[:, ::-1].copy() if swap else values), truth, known, weight=weight
        )


def _fetch(name: str) -> Path:
    checksums = {file: digest for digest, file in map(str.split, CHECKSUMS.read_text("ascii").splitlines())}
    return Archive(SOURCE + name, checksums[name], "tuebingen").fetch()
