"""Ridge regressions on every subset of some blocks of columns, sharing their work by elimination."""

from typing import NamedTuple

import numpy as np

from tactic.arrays import Floats, Ints


class SubsetFits(NamedTuple):
    """By model, and by the bit mask of the blocks in use."""

    rss: Floats
    """(models, masks, targets): the penalised residual sum of squares."""
    volume: Floats
    """(models, masks): the log-determinant, relative to the ridge's."""
    coefficients: Floats
    """(models, masks, columns, targets)."""


def regress_on_subsets(gram: Floats, ridge: Floats, sizes: list[int], needs: Ints) -> SubsetFits:
    """`gram` has blocks of the given `sizes`, and then the targets. `ridge` is (models, columns).

    A column is used only together with the earlier blocks in its bit mask, `needs`.
    """
    models, columns = ridge.shape
    targets, starts = len(gram) - columns, np.cumsum([0, *sizes])
    left, volume = np.tile(gram, (models, 1, 1, 1)), np.zeros((models, 1))
    slopes = []
    # Each block doubles the subsets: `left` holds what each one leaves over of the later columns.
    for start, size in zip(starts, sizes, strict=False):
        block, penalty = slice(start, start + size), ridge[:, None, start : start + size]
        own, links, rest = left[..., :size, :size], left[..., :size, size:], left[..., size:, size:]
        if needs[block].any():
            used = (~np.arange(left.shape[1])[:, None] & needs[None, block] == 0)[None, ..., None]
            own, links = own * (used & used.mT), links * used
        own = own + penalty[..., None] * np.eye(size)[None, None]
        pivots = np.linalg.cholesky(own).diagonal(axis1=-2, axis2=-1)
        slopes.append(np.linalg.solve(own, links))
        volume = np.concatenate([volume, volume + np.log(pivots * pivots / penalty).sum(axis=-1)], axis=1)
        left = np.concatenate([rest, rest - links.mT @ slopes[-1]], axis=1)

    weights = np.zeros((*volume.shape, len(gram), targets))
    weights[:, :, columns:] = -np.eye(targets)
    for level in reversed(range(len(sizes))):
        start, end = starts[level : level + 2]
        chosen = weights.reshape(models, -1, 2, 1 << level, len(gram), targets)[:, :, 1]
        chosen[..., start:end, :] = -slopes[level][:, None] @ chosen[..., end:, :]
    return SubsetFits(left.diagonal(axis1=-2, axis2=-1), volume, weights[:, :, :columns])
