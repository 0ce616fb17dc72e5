"""Long training on examples of many sizes. A run that is stopped and resumed gives the same network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.networks.avici.network import AviciNetwork, deepened
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import load_arrays, load_checkpoint, save_arrays
from tactic.networks.checkpoint_header import read_header
from tactic.networks.pair.backbone import Pair, statistics_of
from tactic.networks.pair.network import grown_from
from tactic.networks.runtime import keep_compiled_programs
from tactic.progress import track
from tactic.training.loop import SCAN_STEPS, begin, take_steps
from tactic.training.muon import WithMuon
from tactic.training.settings import Training
from tactic.training.shards import Examples

SCANS_BETWEEN_SAVES = 50


@dataclass(frozen=True)
class _WithView:
    """This is a backbone that sees its stored examples through another `view`."""

    backbone: Backbone
    view: Callable[[jax.Array, jax.Array], jax.Array]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.backbone, name)


def pretrain(
    backbone: Backbone,
    examples: Mapping[int, Examples],
    settings: Training,
    seed: int,
    progress: Path,
    start: Path | None = None,
    view: Callable[[jax.Array, jax.Array], jax.Array] | None = None,
) -> tuple[Network, Floats]:
    """Train from scratch or from the network in `start`, or go on from the file `progress`.

    Returns the mean loss of each scan too. `settings.batch` holds at ten variables. Other sizes get about
    as many pairs in a step, and each example is seen equally often. `view` replaces the backbone's own.
    """
    keep_compiled_programs()
    viewed: Any = backbone if view is None else _WithView(backbone, view)
    trainee: Any = WithMuon(viewed)
    network: Any = backbone.build(jax.random.key(seed))
    if start:
        network = _started_from(start, backbone, network)
    state, losses = begin(trainee, network), []
    if progress.exists():
        state, losses = load_arrays(progress, state), read_header(progress)["losses"]

    batch_at = {d: int(np.clip(round(settings.batch * 100 / d**2), 1, 3 * settings.batch)) for d in examples}
    shares = np.array([len(examples[d]) / batch_at[d] for d in examples])
    rates = np.pad(settings.learning_rates(), (0, -settings.steps % SCAN_STEPS)).reshape(-1, SCAN_STEPS)
    unsaved: list[jax.Array] = []
    for scan in track(range(len(losses), len(rates)), "Pretraining"):
        rng = np.random.default_rng([seed, scan])
        d = int(rng.choice(list(examples), p=shares / shares.sum()))
        # Consecutive examples are quick to read, but may be alike, so each step takes one from each run.
        inputs, graphs = examples[d].read(rng.integers(len(examples[d]), size=batch_at[d]), SCAN_STEPS)
        batches = np.arange(len(graphs)).reshape(-1, SCAN_STEPS).T
        seeds = rng.integers(2**31, size=SCAN_STEPS)
        # The last scan has run while these examples were read. Waiting for it keeps them from piling up.
        jax.block_until_ready(unsaved[-1:])
        state, loss = take_steps(trainee, state, inputs, graphs, batches, rates[scan], seeds)
        unsaved.append(loss)
        if len(unsaved) == SCANS_BETWEEN_SAVES or scan == len(rates) - 1:
            losses += [round(float(np.mean(scan_losses)), 4) for scan_losses in jax.device_get(unsaved)]
            save_arrays(progress, state, {"losses": losses})
            unsaved.clear()
    return state.network, np.array(losses)


def _started_from(start: Path, backbone: Backbone, fresh: Any) -> Any:
    """Return the `fresh` network of `backbone`, made to answer as the one in the checkpoint `start` does."""
    earlier, trained = load_checkpoint(start)
    if isinstance(fresh, AviciNetwork):
        return deepened(trained, fresh)
    if not (isinstance(earlier, Pair) and isinstance(backbone, Pair)):
        raise InputError("pretraining can start only from a pair network of the same kind")
    return grown_from(trained, fresh, statistics_of(earlier), statistics_of(backbone))
