"""Experiments and batches: which rows were acted on, and how."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats
from tactic.tables.table import Environments

Rng = np.random.Generator
BATCH_SHARE = 0.22
"""How often the environments are batches, and not experiments."""
KNOWN_TARGET_SHARE = 0.87


@dataclass(frozen=True, eq=False)
class Actions:
    """A node that would have had the standardised value z has `kept * z + added`. Both are (n, nodes)."""

    kept: Floats
    added: Floats
    environments: Environments | None = None
    """What the table's reader is told, which leaves out the effects beside the target."""

    def on(self, node: int, z: Floats) -> Floats:
        """Return the values that `node` takes under these actions, where it would have had the (n,) `z`."""
        return self.kept[:, node] * z + self.added[:, node]


def no_actions(n: int, nodes: int) -> Actions:
    """Return the actions of a purely observational table, which change nothing."""
    return Actions(np.ones((n, nodes)), np.zeros((n, nodes)))


def draw_actions(n: int, d: int, nodes: int, rng: Rng) -> Actions:
    """Draw experiments on the first `d` nodes, with known or unknown targets, or batches that shift many."""
    batches = rng.random() < BATCH_SHARE
    if batches:
        count = min(int(rng.choice([2, 2, 3, 4, 6, 12, 25])), n // 5)
        targets = np.zeros((count, nodes), dtype=bool)
    else:
        order = rng.permutation(d)[: rng.choice([d, int(rng.integers(1, d + 1))])][: n // 2]
        targets = np.eye(nodes, dtype=bool)[order]
        targets[:, :d] |= rng.random((len(order), d)) < rng.choice([0, 0, 0, 0.7 / d])
        targets = np.concatenate([np.zeros((rng.choice([1, 1, 2]), nodes), dtype=bool), targets])
    shape = targets.shape
    shares = rng.dirichlet(np.full(len(targets), rng.choice([3.0, 100.0])))
    shares[0] *= 1 if batches else rng.choice([1, 1, len(targets), 8 * len(targets)])
    drawn = rng.choice(len(targets), n - len(targets), p=shares / shares.sum())
    of_row = np.sort(np.concatenate([np.arange(len(targets)), drawn]))

    hard = targets & (rng.random(shape) < rng.choice([1, 1, 0.5, 0]))
    size = rng.choice([0.3, 1, 2, 2, 3, 5]) * rng.lognormal(0, 0.4, shape)
    shift = size * np.where(rng.random(shape) < rng.choice([0, 0.5, 0.5, 1]), -1, 1)
    off_target = rng.random(shape) < (
        rng.choice([0.4, 1, 1]) if batches else rng.choice([0, 0, 0, 0.1, 0.3, 1])
    )
    shift = np.where(
        targets, shift, off_target * rng.normal(0, rng.lognormal(0.2 if batches else -0.7, 0.6), shape)
    )
    kept = np.where(targets, ~hard * rng.uniform(rng.choice([0.3, 1]), 1, shape), 1.0)
    kept *= np.where(off_target, rng.lognormal(0, rng.choice([0, 0.3]), shape), 1)
    scatter = hard * rng.choice([0.1, 0.5, 1, 1, 2]) * rng.lognormal(0, 0.3, shape)
    added = shift[of_row] + scatter[of_row] * rng.normal(size=(n, nodes))
    known = not batches and rng.random() < KNOWN_TARGET_SHARE
    labels = tuple(map(str, range(len(targets))))
    return Actions(kept[of_row], added, Environments(of_row, labels, targets[:, :d] if known else None))
