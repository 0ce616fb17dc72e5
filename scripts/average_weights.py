"""Move the networks of TACTIC+ part of the way back to those that their pretraining started from.

    python scripts/average_weights.py TRAINED START OUT [--share 0.3]

A short training forgets some of what its start had learnt, and an average of the two keeps more of it
(Wortsman et al., 2022). Weights for statistics and answers that the start lacked stay as they were trained.
"""

import argparse
from pathlib import Path
from typing import Any

import jax
import numpy as np

from tactic.methods.plus.stages import INPUT_NAMES, Networks
from tactic.networks.checkpoint import load_checkpoint, save_checkpoint
from tactic.networks.pair.network import grown_from


def average(trained: Path, start: Path, out: Path, share: float) -> None:
    """Write the network in `trained` to `out`, with this `share` of each weight taken from `start`."""
    new: Any = load_checkpoint(trained)
    old: Any = load_checkpoint(start)
    (backbone, network), (earlier, started) = new, old
    grown = grown_from(started, network, earlier.statistics, backbone.statistics)

    def mixed(before: jax.Array, after: jax.Array) -> np.ndarray:
        return np.where(before == 0, after, share * before + (1 - share) * after)

    save_checkpoint(out, backbone, jax.tree.map(mixed, grown, network))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("trained", "start", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--share", type=float, default=0.3)
    options = parser.parse_args()
    for part in INPUT_NAMES:
        for path in Networks(options.trained).members(part):
            average(path, options.start / path.name, options.out / path.name, options.share)
