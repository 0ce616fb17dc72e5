"""Simulated training examples, kept on disk in shards so that making them resumes and can be shared."""

import hashlib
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
    """A shard is `count` instances of one source, drawn from the training stream `seed`."""

    source: DataSource
    count: int
    seed: int


def encoder_of(backbone: Backbone) -> Encoder:
    """Return the function that encodes an instance's table for `backbone`."""
    return lambda instance, _: backbone.encode(instance.table.values[None])[0]


def work_name(description: str) -> str:
    """Return a file name for work in progress, from all that the work depends on."""
    return hashlib.sha256(description.encode()).hexdigest()[:12]


def make_examples(
    folder: Path, shards: Sequence[Shard], encode: Encoder, hidden_causes: bool = False
) -> Examples:
    """Make the missing shards and load them all. Processes that share `folder` divide the work.

    With `hidden_causes`, a label is 1 for an edge, plus 2 for a confounded pair.
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{work_name(repr(shard))}.safetensors" for shard in shards]
    # The first pass skips what others are making; the second waits for them.
    for patience in (0, -1):
        for shard, path in track(list(zip(shards, paths, strict=True)), f"Simulating {folder.name}"):
            try:
                with filelock.FileLock(path.with_suffix(".lock"), timeout=patience):
                    if not path.exists():
                        write_atomically(path, _simulate(shard, encode, hidden_causes))
            except filelock.Timeout:
                continue
    return _load(paths)


def _load(paths: Sequence[Path]) -> Examples:
    """Shard by shard into place, since there may be no memory for a second copy."""
    graphs = {}
    for path in paths:
        with safetensors.safe_open(path, "numpy") as file:
            graphs[path] = file.get_tensor("graphs")
    examples = {}
    for d in sorted({part.shape[1] for part in graphs.values()}):
        alike = [path for path in paths if graphs[path].shape[1] == d]
        labels, start = np.concatenate([graphs[path] for path in alike]), 0
        for path in alike:
            part = safetensors.numpy.load_file(path)["inputs"]
            if start == 0:
                inputs = np.empty((len(labels), *part.shape[1:]), dtype=part.dtype)
            inputs[start : start + len(part)] = part
            start += len(part)
        examples[d] = inputs, labels
    return examples


def _simulate(shard: Shard, encode: Encoder, hidden_causes: bool) -> bytes:
    rng = instance_rng("train", shard.seed)
    instances = [shard.source(rng) for _ in range(shard.count)]
    inputs = np.stack([encode(instance, rng) for instance in instances]).astype(np.float16, order="C")
    graphs = np.stack([instance.truth for instance in instances]).astype(
        np.int8 if hidden_causes else bool, order="C"
    )
    for labels, instance in zip(graphs, instances, strict=True):
        if hidden_causes and instance.confounded is not None:
            labels[instance.confounded] += 2
    return bytes(safetensors.numpy.save({"inputs": inputs, "graphs": graphs}, {"format_version": "1"}))
