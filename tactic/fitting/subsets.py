"""Ridge regressions on every subset of some blocks of columns, sharing their work by elimination."""

from typing import NamedTuple

import numpy as np

from tactic.arrays import Floats, Ints


class SubsetFits(NamedTuple):
    """These are the regressions, indexed by model and by the bit mask of the blocks in use."""

    rss: Floats
    """(models, masks, targets): the penalised residual sum of squares."""
    log_volume: Floats
    """(models, masks): the log-determinant, relative to the ridge's."""
    coefficients: Floats
    """(models, masks, columns, targets): the coefficients, which are 0 for a column not in use."""


def regress_on_subsets(gram: Floats, ridge: Floats, sizes: list[int], needs: Ints) -> SubsetFits:
    """Regress the targets on every subset of the blocks, once for each row of the (models, columns) `ridge`.

    `gram` is the Gram matrix of blocks of the given `sizes`, and then of the targets. A column is used only
    together with the earlier blocks in its bit mask, which `needs` holds.
    """
    models, columns = ridge.shape
    targets, starts = len(gram) - columns, np.cumsum([0, *sizes])
    remainder, log_volume = np.tile(gram, (models, 1, 1, 1)), np.zeros((models, 1))
    slopes = []
    # Each block doubles the subsets: `remainder` holds what each one leaves over of the later columns.
    for start, size in zip(starts, sizes, strict=False):
        block, penalty = slice(start, start + size), ridge[:, None, start : start + size]
        own, cross, rest = (
            remainder[..., :size, :size],
            remainder[..., :size, size:],
            remainder[..., size:, size:],
        )
        if needs[block].any():
            masks = np.arange(remainder.shape[1])[:, None]
            used = ((needs[None, block] & ~masks) == 0)[None, ..., None]
            own, cross = own * (used & used.mT), cross * used
        own = own + penalty[..., None] * np.eye(size)[None, None]
        pivots = np.linalg.cholesky(own).diagonal(axis1=-2, axis2=-1)
        slopes.append(np.linalg.solve(own, cross))
        log_volume = np.concatenate(
            [log_volume, log_volume + np.log(pivots * pivots / penalty).sum(axis=-1)], axis=1
        )
        remainder = np.concatenate([rest, rest - cross.mT @ slopes[-1]], axis=1)

    # Back-substitution gives the coefficients, from the last block to the first.
    weights = np.zeros((*log_volume.shape, len(gram), targets))
    weights[:, :, columns:] = -np.eye(targets)
    for level in reversed(range(len(sizes))):
        start, end = starts[level : level + 2]
        chosen = weights.reshape(models, -1, 2, 1 << level, len(gram), targets)[:, :, 1]
        chosen[..., start:end, :] = -slopes[level][:, None] @ chosen[..., end:, :]
    return SubsetFits(remainder.diagonal(axis1=-2, axis2=-1), log_volume, weights[:, :, :columns])
