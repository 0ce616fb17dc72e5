"""Long training on examples of many sizes. A run that is stopped and resumed gives the same network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax

from tactic.arrays import Floats
from tactic.networks.avici.network import AviciNetwork, deepened
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import load_arrays, load_checkpoint, save_arrays
from tactic.networks.checkpoint_header import read_header
from tactic.networks.pair.network import grown_from
from tactic.networks.runtime import keep_compiled_programs
from tactic.progress import track
from tactic.training.loop import SCAN_STEPS, begin, take_steps
from tactic.training.settings import Training
from tactic.training.shards import Examples

SCANS_BETWEEN_SAVES = 50


@dataclass(frozen=True)
class WithMuon:
    """A backbone under the Muon optimiser: it learns more per step than Adam, but takes longer to compile."""

    backbone: Backbone

    def __getattr__(self, name: str) -> Any:
        return getattr(self.backbone, name)

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        def axes(path: Any, leaf: jax.Array) -> Any:
            is_matrix = jax.tree_util.keystr(path).endswith("weight") and leaf.ndim > 1 and leaf.shape[-1] > 3
            return optax.contrib.MuonDimensionNumbers(leaf.ndim - 2, leaf.ndim - 1) if is_matrix else None

        muon = optax.contrib.muon(
            learning_rate,
            weight_decay=0.05,
            consistent_rms=0.2,
            muon_weight_dimension_numbers=lambda weights: jax.tree.map_with_path(axes, weights),
        )
        return optax.chain(optax.clip_by_global_norm(1.0), muon)


def pretrain(
    backbone: Backbone,
    examples: Examples,
    settings: Training,
    seed: int,
    progress: Path,
    start: Path | None = None,
) -> tuple[Network, Floats]:
    """Train from scratch or from the network in `start`, or go on from the file `progress`.

    Returns the mean loss of each scan too. `settings.batch` holds at ten variables. Other sizes get about
    as many pairs in a step, and each example is seen equally often.
    """
    keep_compiled_programs()
    trainee: Any = WithMuon(backbone)
    network: Any = backbone.build(jax.random.key(seed))
    if start:
        grow = deepened if isinstance(network, AviciNetwork) else grown_from
        network = grow(load_checkpoint(start)[1], network)
    state, losses = begin(trainee, network), []
    if progress.exists():
        state, losses = load_arrays(progress, state), read_header(progress)["losses"]

    batch_at = {d: int(np.clip(round(settings.batch * 100 / d**2), 1, 3 * settings.batch)) for d in examples}
    shares = np.array([len(graphs) / batch_at[d] for d, (_, graphs) in examples.items()])
    rates = np.pad(settings.learning_rates(), (0, -settings.steps % SCAN_STEPS)).reshape(-1, SCAN_STEPS)
    for scan in track(range(len(losses), len(rates)), "Pretraining"):
        rng = np.random.default_rng([seed, scan])
        d = int(rng.choice(list(examples), p=shares / shares.sum()))
        inputs, graphs = examples[d]
        chosen = rng.integers(len(graphs), size=SCAN_STEPS * batch_at[d])
        batches = np.arange(len(chosen)).reshape(SCAN_STEPS, -1)
        seeds = rng.integers(2**31, size=SCAN_STEPS)
        state, loss = take_steps(trainee, state, inputs[chosen], graphs[chosen], batches, rates[scan], seeds)
        losses.append(round(float(loss.mean()), 4))
        if len(losses) % SCANS_BETWEEN_SAVES == 0 or len(losses) == len(rates):
            save_arrays(progress, state, {"losses": losses})
    return state.network, np.array(losses)
