"""Experiments and batches: which rows were acted on, and how."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings
from tactic.tables.table import Environments


@dataclass(frozen=True, eq=False)
class Actions:
    """A node that would have had the standardised value z has `kept * z + added`. Both are (n, nodes)."""

    kept: Floats
    added: Floats
    environments: Environments | None = None
    """What the table's reader is told, which leaves out the effects beside the target."""
    perturbed: Bools | None = None
    """(n,): given for knockouts, which multiply a node's own value by `kept`. Other rows have no noise."""

    def on(self, node: int, values: Floats) -> Floats:
        """Return what becomes of the (n,) `values` that `node` would have had."""
        if self.environments is None:
            return values
        if self.perturbed is not None:
            return self.kept[:, node] * values
        mean = values.mean()
        return mean + self.kept[:, node] * (values - mean) + self.added[:, node] * values.std()

    def on_levels(self, node: int, codes: Floats, rng: Rng) -> Floats:
        """Move some rows that are acted on to the first or last level. A stronger action moves more."""
        if self.environments is None:
            return codes
        added = self.added[:, node]
        moved = rng.random(len(codes)) > self.kept[:, node] * 2 * expit(-np.abs(added))
        return np.where(moved, np.where(added > 0, codes.max(), codes.min()), codes)


def draw_actions(n: int, d: int, nodes: int, settings: Settings, rng: Rng) -> Actions:
    """Draw what the section `experiments` asks for. Only the first `d` nodes can be targets."""
    if settings.kind == "none":
        return Actions(np.ones((n, nodes)), np.zeros((n, nodes)))
    if settings.kind == "knockouts":
        return _knockouts(n, d, nodes, rng)
    return _shifts(n, d, nodes, settings.kind == "batches", settings.known_targets, rng)


def _shifts(n: int, d: int, nodes: int, batches: bool, known_targets: bool, rng: Rng) -> Actions:
    """Draw experiments that set or shift their targets, or batches that shift many nodes."""
    if batches:
        count = min(int(rng.choice([2, 2, 3, 4, 6, 12, 25])), max(n // 5, 2))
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
    known = known_targets and not batches
    labels = tuple(map(str, range(len(targets))))
    return Actions(kept[of_row], added, Environments(of_row, labels, targets[:, :d] if known else None))


def _knockouts(n: int, d: int, nodes: int, rng: Rng) -> Actions:
    """Draw environments that each halve or stop one gene, a control, and one that perturbs all genes."""
    genes = rng.permutation(d)[: max(min(rng.choice([d, d, d // 2]), n // 3), 1)]
    depths = [[0.0], [0.0, 0.5], [0.25]][rng.integers(3)]
    hit = np.tile(np.eye(nodes, dtype=bool)[genes], (len(depths), 1))
    rates = np.concatenate([np.where(hit, np.repeat(depths, len(genes))[:, None], 1), np.ones((2, nodes))])
    each = max(int(n * rng.uniform(0.3, 0.8) / len(hit)), 1)
    rest = len(hit) + (rng.random(n - each * len(hit)) < rng.choice([0, 0.65]))
    of_row = np.concatenate([np.repeat(np.arange(len(hit)), each), np.sort(rest)])
    targets = np.concatenate([hit[:, :d], [[False] * d, [True] * d]])
    environments = Environments(of_row, tuple(map(str, range(len(targets)))), targets)
    perturbed = (of_row == len(hit) + 1) | (rng.random() < 0.25)
    return Actions(rates[of_row], np.zeros((n, nodes)), environments, perturbed)
