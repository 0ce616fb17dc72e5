"""Simulated training examples, kept on disk in shards so that making them resumes and can be shared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import filelock
import numpy as np
import safetensors.numpy

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import DataSource, Instance
from tactic.datasets.streams import instance_rng
from tactic.files import write_atomically
from tactic.networks.backbone import Backbone
from tactic.progress import track

Encoder: TypeAlias = Callable[[Instance, np.random.Generator], Floats]
Examples: TypeAlias = dict[int, tuple[Floats, Bools]]
"""By number of variables: (K, ...) inputs and (K, d, d) graphs."""


@dataclass(frozen=True)
class Shard:
    source: DataSource
    count: int
    seed: int


def encoder_of(backbone: Backbone) -> Encoder:
    return lambda instance, _: backbone.encode(instance.table.values[None])[0]


def make_examples(folder: Path, shards: Sequence[Shard], encode: Encoder) -> Examples:
    """Make the missing shards and load them all. Processes that share `folder` divide the work."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{shard.seed}-{shard.count}.safetensors" for shard in shards]
    # The first pass skips what others are making; the second waits for them.
    for patience in (0, -1):
        for shard, path in track(list(zip(shards, paths, strict=True)), f"Simulating {folder.name}"):
            try:
                with filelock.FileLock(path.with_suffix(".lock"), timeout=patience):
                    if not path.exists():
                        write_atomically(path, _simulate(shard, encode))
            except filelock.Timeout:
                continue
    stored = [safetensors.numpy.load_file(path) for path in paths]
    examples = {}
    for d in sorted({arrays["graphs"].shape[1] for arrays in stored}):
        alike = [arrays for arrays in stored if arrays["graphs"].shape[1] == d]
        examples[d] = (
            np.concatenate([a["inputs"] for a in alike]),
            np.concatenate([a["graphs"] for a in alike]),
        )
    return examples


def _simulate(shard: Shard, encode: Encoder) -> bytes:
    rng = instance_rng("train", shard.seed)
    instances = [shard.source(rng) for _ in range(shard.count)]
    inputs = np.stack([encode(instance, rng) for instance in instances]).astype(np.float16, order="C")
    graphs = np.stack([instance.truth for instance in instances]).astype(bool, order="C")
    return bytes(safetensors.numpy.save({"inputs": inputs, "graphs": graphs}, {"format_version": "1"}))
