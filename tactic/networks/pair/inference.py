"""A stored pair network, run in NumPy: no JAX to import, and nothing to compile."""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import safetensors.numpy

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.networks.checkpoint_header import read_header
from tactic.networks.pair import layers
from tactic.networks.pair.backbone import named
from tactic.networks.pair.statistics import catalogue

_LAYER_PARTS = ("messages", "nodes", "hidden", "output")


class StoredNetwork:
    """This runs the pair network of a checkpoint file in NumPy."""

    def __init__(self, path: Path) -> None:
        self.header = read_header(path)
        self._corrects = self.header.get("backbone") == "Combiner"
        self._statistics = self.header.get("settings", {}).get("statistics", tuple(catalogue.PLAIN))
        arrays = {
            name.removeprefix(".correction"): array
            for name, array in safetensors.numpy.load_file(path).items()
        }

        def dense(name: str, *place: int) -> SimpleNamespace:
            return SimpleNamespace(
                weight=arrays[f".{name}.weight"][place], bias=arrays[f".{name}.bias"][place]
            )

        try:
            self._weights = SimpleNamespace(**{name: dense(name) for name in ("embed", "project", "head")})
            self._weights.layers = [
                SimpleNamespace(**{part: dense(f"layers.{part}", layer) for part in _LAYER_PARTS})
                for layer in range(len(arrays[".layers.output.bias"]))
            ]
        except KeyError as error:
            raise InputError(f"{path} holds no pair network") from error

    def __call__(self, inputs: Floats, names: Sequence[str]) -> Floats:
        """Return the log-odds for (d, d, k) `inputs` with these `names`, of which it reads its own."""
        inputs = named(inputs, names, self._statistics).astype(np.float32, copy=False)
        answers = layers.log_odds(self._weights, inputs, _in_turn)
        return (layers.corrected(answers, inputs) if self._corrects else answers).astype(np.float64)


def _in_turn(each: list[SimpleNamespace], pairs: Floats) -> Floats:
    for layer in each:
        pairs = layers.update_pairs(layer, pairs)
    return pairs
