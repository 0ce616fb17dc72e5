"""Simulated training examples, kept on disk in shards so that making them resumes and can be shared."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import TypeAlias

import filelock
import joblib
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


@dataclass(frozen=True)
class Shard:
    """A shard is `count` instances of one source, drawn from the training stream `seed`."""

    source: DataSource
    count: int
    seed: int


class Examples:
    """These are the examples of one size. They stay on disk, since memory may not hold them."""

    def __init__(self, counts: Mapping[Path, int]) -> None:
        self._paths, self._firsts = list(counts), np.cumsum([0, *counts.values()])

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def read(self, starts: Iterable[int], count: int) -> tuple[Floats, Bools]:
        """Return the inputs and labels of `count` consecutive examples from each start, in one array each.

        The first example follows the last.
        """
        inputs, labels = [], []
        for start in starts:
            position = start
            while position < start + count:
                shard = int(np.searchsorted(self._firsts, position % len(self), side="right")) - 1
                first, held = position % len(self) - self._firsts[shard], np.diff(self._firsts)[shard]
                part = slice(int(first), int(min(first + start + count - position, held)))
                with safetensors.safe_open(self._paths[shard], "numpy") as file:
                    inputs.append(file.get_slice("inputs")[part])
                    labels.append(file.get_slice("graphs")[part])
                position += part.stop - part.start
        return np.concatenate(inputs), np.concatenate(labels)


def encoder_of(backbone: Backbone) -> Encoder:
    """Return the function that encodes an instance's table for `backbone`."""
    return lambda instance, _: backbone.encode(instance.table.values[None])[0]


def work_name(description: str) -> str:
    """Return a file name for work in progress, from all that the work depends on."""
    return hashlib.sha256(description.encode()).hexdigest()[:12]


def make_examples(
    folder: Path, shards: Sequence[Shard], encode: Encoder, label: Labeller = attrgetter("truth")
) -> dict[int, Examples]:
    """Make the missing shards, and return their examples by number of variables.

    `label` gives an instance's (d, d) labels, which are its true graph by default. The work is divided among
    the workers that `joblib.parallel_config` allows, and with other processes that share `folder`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{work_name(repr(shard))}.safetensors" for shard in shards]
    missing = [(path, shard) for path, shard in zip(paths, shards, strict=True) if not path.exists()]
    attempts = joblib.Parallel(return_as="generator")(
        joblib.delayed(_make_unless_held)(path, shard, encode, label) for path, shard in missing
    )
    for _ in zip(track(missing, f"Simulating {folder.name}"), attempts, strict=True):
        pass
    for path, shard in missing:
        _make_unless_held(path, shard, encode, label, wait=True)
    return examples_in(paths)


def examples_in(paths: Sequence[Path]) -> dict[int, Examples]:
    """Return the examples of finished shards, by number of variables."""
    counts: dict[int, dict[Path, int]] = {}
    for path in paths:
        with safetensors.safe_open(path, "numpy") as file:
            count, d, _ = file.get_slice("graphs").get_shape()
        counts.setdefault(d, {})[path] = count
    return {d: Examples(counts[d]) for d in sorted(counts)}


def shared_out(paths: Sequence[Path]) -> Iterator[int]:
    """Yield the index of each of the `paths` once, while no other process works on that one.

    Those that others hold come last, when they are done with them.
    """
    waiting = []
    for index in track(range(len(paths)), "Training"):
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


def _make_unless_held(path: Path, shard: Shard, encode: Encoder, label: Labeller, wait: bool = False) -> None:
    """Write a missing shard. If another process is at work on it, `wait` for that one, or else leave it."""
    lock = filelock.FileLock(path.with_suffix(".lock"), timeout=-1 if wait else 0)
    with suppress(filelock.Timeout), lock:
        if not path.exists():
            write_atomically(path, _simulate(shard, encode, label))


def _simulate(shard: Shard, encode: Encoder, label: Labeller) -> bytes:
    rng = instance_rng("train", shard.seed)
    instances = [shard.source(rng) for _ in range(shard.count)]
    inputs = np.stack([encode(instance, rng) for instance in instances]).astype(np.float16, order="C")
    graphs = np.ascontiguousarray([label(instance) for instance in instances])
    return bytes(safetensors.numpy.save({"inputs": inputs, "graphs": graphs}, {"format_version": "1"}))
