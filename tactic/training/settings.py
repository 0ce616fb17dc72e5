"""The length and the rates of a training."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError


@dataclass(frozen=True)
class Training:
    """A training takes `steps` steps of `batch` examples each, at a rate that peaks at `learning_rate`."""

    steps: int
    batch: int
    learning_rate: float
    muon: bool = field(default=False, repr=False)
    """Whether Muon replaces the backbone's own optimiser at test time, as it always does in pretraining."""
    revision: ClassVar[int] = 0

    def __post_init__(self) -> None:
        if not (isinstance(self.steps, int) and isinstance(self.batch, int)):
            raise InputError(f"training steps and batch must be whole numbers, got {self}")
        if self.steps < 0 or self.batch < 1 or not self.learning_rate > 0:
            raise InputError(f"training needs steps >= 0, batch >= 1 and learning_rate > 0, got {self}")

    def learning_rates(self) -> Floats:
        """Return each step's rate: a linear warm-up over the first 5%, then a cosine decay."""
        done = (np.arange(self.steps) + 0.5) / max(self.steps, 1)
        rates = self.learning_rate * np.minimum(done / 0.05, 1) * (1 + np.cos(np.pi * done)) / 2
        return rates.astype(np.float32)
