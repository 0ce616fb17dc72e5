"""Mean functions of many shapes."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.broad.noise import unit_variance

KINDS = {"linear": 0.34, "monotone": 0.2, "additive": 0.2, "joint": 0.12, "products": 0.09, "index": 0.05}
"""How often each kind of function is drawn."""
FOURIER_FEATURES = 24


def draw_kind(rng: np.random.Generator) -> str:
    """Draw one of the `KINDS` of function."""
    return list(KINDS)[np.searchsorted(np.cumsum(list(KINDS.values())), rng.random())]


def draw_signal(kind: str, parents: Floats, weights: Floats, bend: float, rng: np.random.Generator) -> Floats:
    """Draw a function of this `kind`, and apply it to the (n, p) standardised `parents`.

    `weights` gives each parent's strength. `bend`, which is about 1, is how far from straight the curves are.
    """
    match kind:
        case "linear":
            return parents @ weights
        case "joint":
            return _gaussian_process(parents * np.abs(weights / np.abs(weights).max())[None], bend, rng)
        case "index":
            return _any_curve(unit_variance(parents @ weights), bend, rng)
    curve = _monotone_curve if kind == "monotone" or (kind == "products" and bend < 1) else _any_curve
    terms = np.column_stack([unit_variance(curve(column, bend, rng)) for column in parents.T])
    signal = terms @ weights
    if kind == "products" and len(weights) > 1:
        for _ in range(len(weights) - 1):
            i, j = rng.choice(len(weights), 2, replace=False)
            signal += rng.normal(0, 0.8) * weights[i] * unit_variance(terms[:, i] * terms[:, j])
    return signal


def _gaussian_process(inputs: Floats, bend: float, rng: np.random.Generator) -> Floats:
    frequencies = rng.normal(0, 0.9 * bend / inputs.shape[1] ** 0.25, (inputs.shape[1], FOURIER_FEATURES))
    phases = (inputs @ frequencies + rng.uniform(0, 2 * np.pi, (1, FOURIER_FEATURES))).astype(np.float32)
    return np.cos(phases) @ rng.normal(size=FOURIER_FEATURES)


def _monotone_curve(x: Floats, bend: float, rng: np.random.Generator) -> Floats:
    shifted = bend * (x + rng.normal(0, 0.6))
    side = 1 if rng.random() < 0.5 else -1
    match rng.integers(6):
        case 0 | 1:
            return np.tanh(rng.uniform(0.5, 1.5) * shifted)
        case 2:
            return side * np.exp(np.minimum(side * rng.uniform(0.3, 0.8) * shifted, 4))
        case 3:
            # Saturation of a quantity that starts at zero, as in a dose response.
            dose = (x - x.min() + 0.05) ** rng.uniform(1, 3)
            return dose / (dose + np.median(dose) * np.exp(rng.normal(0, 0.8)))
        case 4:
            return np.sign(shifted) * np.abs(shifted) ** np.exp(rng.uniform(-0.6, 0.9))
    return x


def _any_curve(x: Floats, bend: float, rng: np.random.Generator) -> Floats:
    match rng.integers(6):
        case 0 | 1 | 2:
            return _gaussian_process(x[:, None], 1.2 * bend, rng)
        case 3:
            near = np.clip(x, -4, 4)
            return rng.normal() * x + bend * near * near * (rng.normal(0, 0.6) + rng.normal(0, 0.15) * near)
    return _monotone_curve(x, bend, rng)
