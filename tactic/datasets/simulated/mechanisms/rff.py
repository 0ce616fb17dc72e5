"""Random Fourier features: approximate draws from a Gaussian process, joint in all parents."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError


@dataclass(frozen=True)
class RandomFourier:
    """This draws from a squared-exponential kernel, whose two scales are uniform in their ranges."""

    length_scale: tuple[float, float] = (7.0, 10.0)
    output_scale: tuple[float, float] = (10.0, 20.0)
    features: int = 100
    noise_scale: tuple[float, float] = (0.2, 2.0)
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.features < 1 or min(self.length_scale) <= 0:
            raise InputError("mechanism.features and mechanism.length_scale must be positive")

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw the features, and apply them to the (n, p) `parents`."""
        length, size = rng.uniform(*self.length_scale), rng.uniform(*self.output_scale)
        frequencies = rng.normal(0, 1 / length, (parents.shape[1], self.features))
        phases = rng.uniform(0, 2 * np.pi, self.features)
        amplitudes = size * np.sqrt(2 / self.features) * rng.normal(size=self.features)
        # The cosines are most of the cost, and NumPy vectorises them only in single precision.
        return np.cos(parents @ frequencies + phases, dtype=np.float32) @ amplitudes
