"""Mean functions of many shapes."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.pretraining.noise import unit_variance
from tactic.errors import InputError

FOURIER_FEATURES = 24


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
        case "powers":
            powers = rng.choice([1, 1, 2, 0.5, -1, -0.5], len(weights)) / max(len(weights) / 3, 1)
            return np.exp(np.log(_positive(parents, rng)) @ powers)
        case "gain":
            # The first parent scales the sum of the others.
            gain = _positive(draw_signal("additive", parents[:, :1], weights[:1], 1.0, rng)[:, None], rng)[
                :, 0
            ]
            return gain * (_positive(parents[:, 1:], rng) @ np.abs(weights[1:])) if len(weights) > 1 else gain
    if kind not in ("monotone", "additive", "products"):
        raise InputError(f"the distribution names the unknown kind of curve {kind!r}")
    curve = _monotone_curve if kind == "monotone" or (kind == "products" and bend < 1) else _any_curve
    terms = np.column_stack([unit_variance(curve(column, bend, rng)) for column in parents.T])
    signal = terms @ weights
    if kind == "products" and len(weights) > 1:
        for _ in range(len(weights) - 1):
            i, j = rng.choice(len(weights), 2, replace=False)
            signal += rng.normal(0, 0.8) * weights[i] * unit_variance(terms[:, i] * terms[:, j])
    return signal


def draw_formula(parents: Floats, rng: np.random.Generator) -> Floats:
    """Return a sum, product or ratio of positive quantities, with no more noise than rounding leaves."""
    positive, p = _positive(parents, rng), parents.shape[1]
    if rng.random() < 0.5:
        exact = positive @ rng.lognormal(0, 0.5, p)
    else:
        exact = np.exp(np.log(positive) @ rng.choice([1, 1, -1], p))
    return unit_variance(exact) + rng.lognormal(-2.8, 0.9) * rng.normal(size=len(exact))


def _positive(parents: Floats, rng: np.random.Generator) -> Floats:
    return parents - parents.min(axis=0, keepdims=True) + rng.lognormal(0.1, 0.85, (1, parents.shape[1]))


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
