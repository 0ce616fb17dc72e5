"""Statistics that tell direct links from shared factors and indirect paths, and that see levels and tails."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.plain import in_order, significance, squash
from tactic.tables.contrasts import can_centre, centred_within, functions_of, level_codes
from tactic.tables.table import standardise

SELECTION_STEPS = 6
MOST_LEVELS = 30


def factors(gaussian: Floats) -> tuple[Floats, Floats, Floats]:
    """Look for common factors in (n, d) normal scores.

    Returns statistics of the pairs (d, d, 9), of the nodes (d, 3) and of the whole table (4,).
    """
    n, d = gaussian.shape
    correlation = gaussian.T @ gaussian / n * (1 - 1e-4)
    np.fill_diagonal(correlation, 1)
    eigenvalues, axes = np.linalg.eigh(correlation)
    eigenvalues = np.maximum(eigenvalues, 0)
    noise_floor = 0.9 * np.median(eigenvalues[: max(d - 2, 1)]).clip(0, eigenvalues[-2])
    # The eigenvalues rise, so the leading factor is the last.
    loadings = axes[:, -2:] * np.sqrt(eigenvalues[None, -2:] - noise_floor)
    common = np.outer(loadings[:, 1], loadings[:, 1])
    lightly_shrunk, heavily_shrunk = (
        _normalised(-axes / (eigenvalues + ridge)[None] @ axes.T) for ridge in (0.05, 0.5)
    )

    size = np.abs(correlation) * (1 - np.eye(d))
    unusual = (size - size.sum(axis=0, keepdims=True) / (d - 1)) / (size.std(axis=0, keepdims=True) + 0.02)
    best_detour = np.max([np.minimum.outer(row, row) for row in size], axis=0)
    pairs = {
        "explained": squash(common),
        "beyond_one": squash(_normalised(correlation - common)),
        "beyond_two": squash(_normalised(correlation - loadings @ loadings.T)),
        "partial_light_ridge": squash(lightly_shrunk),
        "partial_heavy_ridge": squash(heavily_shrunk),
        "unusual": unusual / 2,
        "beyond_detour": np.arcsinh(5 * (np.arctanh(size) - np.arctanh(best_detour))),
        "stronger_rivals": np.log1p((size[None] > size[:, None] + 1e-9).sum(axis=1)) - 1,
        "log_significance": np.log(np.abs(correlation) * np.sqrt(n) + 0.02) / 2,
    }
    nodes = [*(2 * np.abs(loadings.T)), 3 * size.sum(axis=0) / (d - 1)]
    score = standardise(gaussian @ axes[:, -1:])
    overall = [
        *(2 * eigenvalues[-2:] / d),
        np.log(np.mean(score**4) / 3 + 0.01) * 2,
        np.abs(np.mean(score**3)),
    ]
    return in_order(catalogue.FACTORS, pairs), np.stack(nodes, axis=-1), np.array(overall)


def _normalised(matrix: Floats) -> Floats:
    root = np.sqrt(np.abs(matrix.diagonal()) + 1e-3)
    return matrix / np.outer(root, root)


def forward_selection(gaussian: Floats) -> Floats:
    """Say when i enters a stepwise regression of j, and what it adds then or at the end, as (d, d, 3)."""
    n, d = gaussian.shape
    correlation, nodes = gaussian.T @ gaussian / n, np.arange(d)
    # Row j holds the covariances with j, and the variances, of what the columns chosen for j leave over.
    covariances, left, taken = correlation.copy(), np.ones((d, d)), np.zeros((0, d, d))
    entered, added = np.zeros((d, d)), np.zeros((d, d))
    for step in range(SELECTION_STEPS + 1):
        partial = covariances / np.sqrt((left + 1e-4) * (left.diagonal()[:, None] + 1e-4)) * (1 - np.eye(d))
        added = np.where(entered > 0, added, partial)
        best = np.abs(partial * (entered == 0)).argmax(axis=1)
        # A column enters if its chi-square beats what the best of d would reach by chance.
        worthwhile = (n * partial[nodes, best] ** 2 > 2 + 2 * np.log(d)) & (entered[nodes, best] == 0)
        if step == SELECTION_STEPS or not worthwhile.any():
            break
        entered[nodes[worthwhile], best[worthwhile]] = 1 / (1 + step / 2)
        new = correlation[best] - np.einsum("sj,sji->ji", taken[:, nodes, best], taken)
        new *= (worthwhile / np.sqrt(left[nodes, best] + 1e-4))[:, None]
        covariances, left = covariances - new * new.diagonal()[:, None], np.maximum(left - new**2, 0)
        taken = np.concatenate([taken, new[None]])
    measures = {
        "entry": 2 * entered.T,
        "partial_correlation": squash(added.T),
        "significance": significance(added.T, n),
    }
    return in_order(catalogue.STEPWISE, measures)


def tails(places: Floats) -> Floats:
    """Say where j stands when i is highest or lowest, and how often it is extreme too, as (d, d, 4)."""
    n = len(places)
    measures = []
    for side in (places, 1 - places):
        cut = np.sort(side, axis=0)[-max(int(n**0.5), 2)]
        in_tail = (side >= cut[None]) & (side > 0.5)
        extreme = (in_tail | (side == side.max(axis=0, keepdims=True))).astype(float)
        shares = extreme / extreme.sum(axis=0, keepdims=True)
        measures += [4 * (shares.T @ side - 0.5), 2 * shares.T @ extreme]
    return np.stack(measures, axis=-1)


def levels(values: Floats, unordered: Bools) -> Floats:
    """Say whether each column is unordered, how many levels it has and how even they are, as (d, 5)."""
    n, measures = len(values), []
    for column, is_unordered in zip(values.T, unordered, strict=True):
        counts = np.unique(column, return_counts=True)[1]
        shares, has_few = counts / n, len(counts) <= MOST_LEVELS and 2 * len(counts) < n
        unevenness = len(counts) * counts.var() / counts.mean() / max(len(counts) - 1, 1)
        measures.append(
            [
                2 * is_unordered,
                np.log(len(counts)) / 2 - 1.5,
                2 * shares.max(),
                has_few * shares @ np.log(shares),
                has_few * np.log(unevenness + 0.05) / 2,
            ]
        )
    return np.array(measures)


def block_dependence(values: Floats, unordered: Bools, groups: Ints | None) -> Floats:
    """Measure the dependence between all levels or curves of two columns, as (d, d, 5).

    It is measured alone and given all other columns, within the `groups`, and against what chance gives for
    that many levels.
    """
    n = len(values)
    blocks = [
        functions_of(column, is_unordered, 2)
        for column, is_unordered in zip(values.T, unordered, strict=True)
    ]
    joined, sizes = np.concatenate(blocks, axis=1), np.array([block.shape[1] for block in blocks])
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    own = owner[:, None] == owner[None]
    if groups is not None and can_centre(groups):
        joined, n = centred_within(joined, level_codes(groups)), n - groups.max()
    gram = joined.T @ joined / len(joined)
    whiten = np.linalg.inv(np.linalg.cholesky(gram * own + 1e-3 * np.eye(len(gram))))
    gram = whiten @ gram @ whiten.T
    freedom = np.maximum(np.add.reduceat(gram.diagonal(), starts), 0.5)
    precision = np.linalg.inv(gram + (0.003 + (len(gram) / n) ** 2) * np.eye(len(gram)))
    whiten = np.linalg.inv(np.linalg.cholesky(precision * own))

    measures = []
    for matrix in (gram, whiten @ precision @ whiten.T):
        total = np.add.reduceat(np.add.reduceat(matrix**2, starts, axis=0), starts, axis=1)
        expected = np.outer(freedom, freedom)
        # Wilson and Hilferty's normal form of a chi-square.
        z = (np.cbrt(n * total / expected) - 1 + 2 / (9 * expected)) * np.sqrt(4.5 * expected)
        measures += [np.arcsinh(z / 2), 2 * np.sqrt(total / freedom[None])]
    return np.stack([*measures, np.log(expected) / 2], axis=-1)
