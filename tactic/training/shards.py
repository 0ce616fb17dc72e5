"""Simulated training examples, kept on disk in shards so that making them resumes and can be shared."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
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
Labeller: TypeAlias = Callable[[Instance], np.ndarray]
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
    folder: Path, shards: Sequence[Shard], encode: Encoder, label: Labeller = attrgetter("truth")
) -> Examples:
    """Make the missing shards and load them all. Processes that share `folder` divide the work.

    `label` gives an instance's (d, d) labels, which are its true graph by default.
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{work_name(repr(shard))}.safetensors" for shard in shards]
    for index in shared_out(paths, f"Simulating {folder.name}"):
        if not paths[index].exists():
            write_atomically(paths[index], _simulate(shards[index], encode, label))
    return _load(paths)


def shared_out(paths: Sequence[Path], doing: str = "Training") -> Iterator[int]:
    """Yield the index of each of the `paths` once, while no other process works on that one.

    Those that others hold come last, when they are done with them.
    """
    waiting = []
    for index in track(range(len(paths)), doing):
        lock = filelock.FileLock(paths[index].with_suffix(".lock"))
        try:
            held = lock.acquire(timeout=0)
        except filelock.Timeout:
            waiting.append((index, lock))
            continue
        with held:
            yield index
    for index, lock in waiting:
        with lock:
            yield index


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


def _simulate(shard: Shard, encode: Encoder, label: Labeller) -> bytes:
    rng = instance_rng("train", shard.seed)
    instances = [shard.source(rng) for _ in range(shard.count)]
    inputs = np.stack([encode(instance, rng) for instance in instances]).astype(np.float16, order="C")
    graphs = np.ascontiguousarray([label(instance) for instance in instances])
    return bytes(safetensors.numpy.save({"inputs": inputs, "graphs": graphs}, {"format_version": "1"}))
