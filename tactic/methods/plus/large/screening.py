"""Each column's likely neighbours among very many, by stepwise additive regressions of all at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Floats, Ints
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.row_order import innovations
from tactic.tables.table import standardise

ROUNDS, CURVES = 7, 4
TYPICAL_STRAIGHT, TYPICAL_CURVED = 0.08, 0.015
"""Prior variances of an edge's correlations: of its straight part, and of each curve."""
CONTEXT = 3
"""This many of a column's strongest associations are its neighbours, even if others explain them."""


@dataclass(frozen=True, eq=False)
class Screened:
    neighbours: list[Ints]
    """For each column, the strongest first."""
    dependent: Floats
    """(d, d), symmetric: the probability of any dependence, allowing for the number of pairs looked at."""
    hints: Floats
    """(d, d), symmetric: the probability that a pair adds something to the regressions."""


def screen(table: Prepared) -> Screened:
    first, (n, d) = table.completions[0], table.missing.shape
    places = quantiles(innovations(first.values) if table.serial else first.values)
    functions = legendre(places, CURVES).copy()
    functions[..., 0] = normal_scores(places)
    functions = _orthonormal(with_contrasts(functions, first.contrasts))
    rows, residuals = n * table.seen_together, functions[:, 0].copy()

    chosen: list[list[int]] = [[] for _ in range(d)]
    active, strength = np.arange(d), np.full((d, d), -np.inf)
    added = np.zeros((d, d))
    for step in range(ROUNDS):
        added[active] = _log_bayes_factors(residuals[active], functions, rows[active])
        np.fill_diagonal(added, -np.inf)
        if step == 0:
            spread = _log_bayes_factors(functions[:, 1], functions, rows) - 3
            marginal = np.maximum(added, np.where(np.eye(d, dtype=bool), -np.inf, spread))
        for node in active:
            added[node, chosen[node]] = -np.inf
        best = added[active].argmax(axis=1)
        worthwhile = added[active, best] > np.log(d) / 2
        active, best = active[worthwhile], best[worthwhile]
        for node, other in zip(active, best, strict=True):
            chosen[node].append(other)
            strength[node, other] = added[node, other]
            design = functions[chosen[node]].reshape(-1, n)
            gram = design @ design.T + np.eye(len(design), dtype=np.float32)
            residual = functions[node, 0] - np.linalg.solve(gram, design @ functions[node, 0]) @ design
            residuals[node] = standardise(residual[:, None])[:, 0]

    strength, marginal = np.maximum(strength, strength.T), np.maximum(marginal, marginal.T)
    prior = logit(_density(strength))
    neighbours = []
    for own, associations in zip(strength, marginal, strict=True):
        picked = np.argsort(-own, kind="stable")[: np.isfinite(own).sum()]
        context = np.argsort(-associations, kind="stable")[:CONTEXT]
        neighbours.append(
            np.array([*dict.fromkeys([*picked, *context[associations[context] + prior > 0]])], dtype=int)
        )
    hints = np.maximum(strength, np.maximum(added, added.T))
    return Screened(neighbours, expit(np.maximum(strength, marginal) + prior), expit(hints + prior))


def _orthonormal(functions: Floats) -> Floats:
    """(n, d, k) -> (d, k, n) float32. Functions that a column of few values cannot tell apart become 0."""
    rows = functions.transpose(1, 2, 0)
    gram = rows @ rows.mT / rows.shape[-1] + 1e-4 * np.eye(rows.shape[1])[None]
    return (np.linalg.inv(np.linalg.cholesky(gram)) @ rows).astype(np.float32)


def _log_bayes_factors(targets: Floats, functions: Floats, rows: Floats) -> Floats:
    """(targets, d): for a straight or a curved effect of each column, against none."""
    d, k, n = functions.shape
    squares = np.square(targets @ functions.reshape(-1, n).T / n).reshape(len(targets), d, k)
    straight, curved = rows * TYPICAL_STRAIGHT, rows * TYPICAL_CURVED
    line = (rows * squares[..., 0] * straight / (1 + straight) - np.log1p(straight)) / 2
    bend = (rows * squares[..., 1:].sum(axis=-1) * curved / (1 + curved) - (k - 1) * np.log1p(curved)) / 2
    return np.logaddexp(line, bend + np.logaddexp(line, -1)) - np.log(2.4)


def _density(strength: Floats) -> float:
    """The share of pairs that are linked, by expectation maximisation over the chosen ones."""
    factors, density = strength[np.isfinite(strength)], 1 / len(strength)
    for _ in range(30):
        density = (expit(factors + logit(density)).sum() + 2) / strength.size
    return float(density)
