"""Each column's likely neighbours among very many, by stepwise additive regressions of all at once."""

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import reachability
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.row_order import innovations
from tactic.tables.table import column_means, standardise

ROUNDS, CURVES, NEAR_GAUSSIAN = 8, 4, 0.9
TYPICAL_STRAIGHT, TYPICAL_CURVED = 0.08, 0.015
"""Prior variances of an edge's correlations: of its straight part, and of each curve."""
CONTEXT = 3
"""This many of a column's strongest associations are its neighbours, even if others explain them."""


class Screening:
    """Matrices hold log Bayes factors. The number of pairs enters through the share that is linked."""

    def __init__(self, table: Prepared) -> None:
        first, (n, d) = table.completions[0], table.missing.shape
        values = innovations(first.values) if table.serial else first.values
        places = quantiles(values)
        functions, gaussian = legendre(places, CURVES).copy(), normal_scores(places)
        # Ranks bend a sum, so they replace only the columns that are far from Gaussian.
        functions[..., 0] = np.where(column_means(values * gaussian)[None] > NEAR_GAUSSIAN, values, gaussian)
        self._functions = _orthonormal(with_contrasts(functions, first.contrasts))
        self._rows, self._worthwhile = n * table.seen_together, np.log(d) / 2

        self._added = self._factors(self._functions[:, 0], np.arange(d))
        marginal = np.maximum(self._added, self._factors(self._functions[:, 1], np.arange(d)) - 3)
        self._marginal, self._picked = np.maximum(marginal, marginal.T), np.full((d, d), -np.inf)
        self._pick(np.zeros((d, d), dtype=bool), np.eye(d, dtype=bool), self._added, ROUNDS)
        self._prior = logit(_density(np.maximum(self._picked, self._picked.T)))

    def neighbours(self) -> dict[int, Ints]:
        """Of each column, the strongest first."""
        found = {}
        for node, picked in enumerate(np.maximum(self._picked, self._picked.T)):
            context = _largest(self._marginal[node], -self._prior)[:CONTEXT]
            found[node] = np.array([*dict.fromkeys([*_largest(picked, -np.inf), *context])], dtype=int)
        return found

    def overlooked(self, graph: Bools, read: Bools) -> dict[int, Ints]:
        """New neighbours for the columns whose parents in `graph` leave a dependence on one not yet `read`.

        The first regressions take a column's effects too, which can hide its causes.
        """
        nodes, barred = np.arange(len(graph)), reachability(graph) | np.eye(len(graph), dtype=bool)
        added = self._factors(self._residuals(nodes, graph.T), nodes)
        new = self._pick(graph.T, barred, added, 3) & ~graph.T
        return {
            node: np.concatenate([row.nonzero()[0] for row in (new[node], graph[:, node], graph[node])])
            for node in np.flatnonzero((new & ~read).any(axis=1)).tolist()
        }

    def dependent(self) -> Floats:
        """(d, d), symmetric: the probability of any dependence."""
        return expit(np.maximum(np.maximum(self._picked, self._picked.T), self._marginal) + self._prior)

    def hints(self) -> Floats:
        """(d, d), symmetric: a ranking, by what each pair adds to the regressions and by its dependence."""
        return expit(np.maximum(self._added, self._added.T) + self._prior) * np.sqrt(self.dependent())

    def _pick(self, chosen: Bools, barred: Bools, added: Floats, rounds: int) -> Bools:
        """Grow each row of `chosen`. `added` holds what each column adds to it, and is kept up to date."""
        chosen, active = chosen.copy(), np.arange(len(chosen))
        for _ in range(rounds):
            offers = np.where(chosen[active] | barred[active], -np.inf, added[active])
            worthwhile = offers.max(axis=1) > self._worthwhile
            active, best = active[worthwhile], offers.argmax(axis=1)[worthwhile]
            if not len(active):
                break
            chosen[active, best] = True
            self._picked[active, best] = np.maximum(self._picked[active, best], added[active, best])
            added[active] = self._factors(self._residuals(active, chosen), active)
        return chosen

    def _residuals(self, nodes: Ints, chosen: Bools) -> Floats:
        residuals = self._functions[nodes, 0]
        for residual, given in zip(residuals, chosen[nodes], strict=True):
            design = self._functions[given].reshape(-1, len(residual))
            gram = design @ design.T + 0.1 * np.eye(len(design))
            residual -= np.linalg.solve(gram, design @ residual) @ design
        return standardise(residuals.T).T.astype(np.float32)

    def _factors(self, targets: Floats, nodes: Ints) -> Floats:
        """(nodes, d): for a straight or a curved effect of each column on the `targets`, against none."""
        (d, k, n), rows = self._functions.shape, self._rows[nodes]
        squares = np.square(targets @ self._functions.reshape(-1, n).T / n).reshape(len(targets), d, k)
        straight, curved = rows * TYPICAL_STRAIGHT, rows * TYPICAL_CURVED
        line = (rows * squares[..., 0] * straight / (1 + straight) - np.log1p(straight)) / 2
        bend = (rows * squares[..., 1:].sum(axis=-1) * curved / (1 + curved) - (k - 1) * np.log1p(curved)) / 2
        factors = np.logaddexp(line, bend + np.logaddexp(line, -1)) - np.log(2.4)
        factors[np.arange(len(nodes)), nodes] = -np.inf
        return factors


def _largest(values: Floats, floor: float) -> Ints:
    above = np.flatnonzero(values > floor)
    return above[np.argsort(-values[above], kind="stable")]


def _orthonormal(functions: Floats) -> Floats:
    """(n, d, k) -> (d, k, n) float32. Functions that a column of few values cannot tell apart become 0."""
    rows = functions.transpose(1, 2, 0)
    gram = rows @ rows.mT / rows.shape[-1] + 1e-4 * np.eye(rows.shape[1])[None]
    return (np.linalg.inv(np.linalg.cholesky(gram)) @ rows).astype(np.float32)


def _density(strength: Floats) -> float:
    """The share of pairs that are linked, by expectation maximisation over the chosen ones."""
    factors, density = strength[np.isfinite(strength)], 1 / len(strength)
    for _ in range(30):
        density = (expit(factors + logit(density)).sum() + 2) / strength.size
    return float(density)
