"""Long training on examples of many sizes. A run that is stopped and resumed gives the same network."""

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
        network = _started_from(start, backbone, network)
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


def _started_from(start: Path, backbone: Backbone, fresh: Any) -> Any:
    """Return the `fresh` network of `backbone`, made to answer as the one in the checkpoint `start` does."""
    earlier, trained = load_checkpoint(start)
    if isinstance(fresh, AviciNetwork):
        return deepened(trained, fresh)
    if not (isinstance(earlier, Pair) and isinstance(backbone, Pair)):
        raise InputError("pretraining can start only from a pair network of the same kind")
    return grown_from(trained, fresh, statistics_of(earlier), statistics_of(backbone))
