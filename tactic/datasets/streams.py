"""Random streams. The split is part of the seed, so training, validation and test never share a draw."""

import numpy as np

from tactic.errors import InputError

SPLITS = ("train", "validation", "test")


def instance_rng(split: str, seed: int) -> np.random.Generator:
    """Return the generator that draws the instance `seed` of `split`."""
    return _stream(split, seed, purpose=0)


def method_rng(split: str, seed: int) -> np.random.Generator:
    """Return the generator for the method that runs on that instance, independent of the instance's own."""
    return _stream(split, seed, purpose=1)


def _stream(split: str, seed: int, purpose: int) -> np.random.Generator:
    if split not in SPLITS:
        raise InputError(f"split must be one of {', '.join(SPLITS)}, not {split!r}")
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed must be a whole number of at least 0, not {seed!r}")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(SPLITS.index(split), purpose)))
