"""Each column's likely neighbours among very many, by stepwise additive regressions of all at once."""

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Bools, Floats, Ints
from tactic.fitting.past import Past
from tactic.graphs.dag import reachability
from tactic.methods.plus.large.correlation_evidence import correlation_evidence
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.table import column_means, standardise

FIRST_ROUNDS, SECOND_ROUNDS = 8, 3
"""The most columns that a stepwise regression takes, in the first pass and in the second."""
DEGREE = 4
NEAR_GAUSSIAN = 0.9
"""A column that correlates this much with its normal scores is used as it is."""
SQUARE_PRICE = 3
"""Dependence that shows only in a column's square must pay this many nats."""
TYPICAL_STRAIGHT, TYPICAL_CURVED = 0.08, 0.015
"""The variances expected of an edge's correlations: that of its straight part, and that of each curve."""
TYPICAL_PRODUCT = 0.003
"""The variance expected of the correlation with a product of two causes."""
CONTEXT = 3
"""This many of a column's strongest associations are its neighbours, even if others explain them."""


class Screening:
    """The screening regresses each column on the others stepwise, and scores pairs by log Bayes factors.

    It allows for the number of pairs by estimating the share of them that is linked.
    """

    def __init__(self, table: Prepared, past: Past | None) -> None:
        first, (n, d) = table.completions[0], table.missing.shape
        values = first.values if past is None else past.innovations
        places = quantiles(values)
        functions, gaussian = legendre(places, DEGREE).copy(), normal_scores(places)
        # Ranks bend a sum, so they replace only the columns that are far from Gaussian.
        functions[..., 0] = np.where(column_means(values * gaussian)[None] > NEAR_GAUSSIAN, values, gaussian)
        self._functions = _orthonormal(with_contrasts(functions, first.contrasts))
        self._rows, self._least_gain = n * table.seen_together, np.log(d) / 2

        # These are (d, d) log Bayes factors: of the pair alone, and of what a column added to a regression
        # when it was picked.
        added = self._log_bayes_factors(self._functions[:, 0], np.arange(d))
        marginal = np.maximum(
            added, self._log_bayes_factors(self._functions[:, 1], np.arange(d)) - SQUARE_PRICE
        )
        self._marginal, self._picked = np.maximum(marginal, marginal.T), np.full((d, d), -np.inf)
        self._pick(np.zeros((d, d), dtype=bool), np.eye(d, dtype=bool), added, FIRST_ROUNDS)
        if past is not None and past.max_lag:
            self._picked = np.maximum(self._picked, self._delayed_causes(past))
        self._log_odds_of_link = logit(_density(np.maximum(self._picked, self._picked.T)))

    def neighbours(self) -> dict[int, Ints]:
        """Return each column's likely neighbours, the strongest first."""
        found = {}
        for node, picked in enumerate(np.maximum(self._picked, self._picked.T)):
            context = _largest(self._marginal[node], -self._log_odds_of_link)[:CONTEXT]
            without_repeats = dict.fromkeys([*_largest(picked, -np.inf), *context])
            found[node] = np.array(list(without_repeats), dtype=int)
        return found

    def further_causes(self, graph: Bools) -> Floats:
        """Return the (d, d) log Bayes factors of i as a cause of j, beside j's parents in `graph`.

        The cause may act by itself, or in products with those parents.
        """
        nodes, straight = np.arange(len(graph)), self._functions[:, 0].copy()
        residuals = self._residuals(nodes, graph.T)
        factors = self._log_bayes_factors(residuals, nodes)
        for node in np.flatnonzero(graph.any(axis=0)):
            # A product with a parent shows in the residual times that parent.
            products = standardise((straight[graph[:, node]] * residuals[node]).T).astype(np.float32)
            squares = np.square(straight @ products / len(products))
            evidence = correlation_evidence(squares, self._rows[node], TYPICAL_PRODUCT)
            factors[node] += np.logaddexp(evidence, 0) - np.log(2)
        return factors.T

    def overlooked(self, graph: Bools, further_causes: Floats, read: Bools) -> dict[int, Ints]:
        """Return new neighbours where the parents in `graph` leave a dependence on a column not yet `read`.

        The first regressions take a column's effects too, which can hide its causes.
        """
        barred = reachability(graph) | np.eye(len(graph), dtype=bool)
        new = self._pick(graph.T, barred, further_causes.T.copy(), SECOND_ROUNDS) & ~graph.T
        return {
            node: np.concatenate([row.nonzero()[0] for row in (new[node], graph[:, node], graph[node])])
            for node in np.flatnonzero((new & ~read).any(axis=1)).tolist()
        }

    def dependent(self) -> Floats:
        """Return the symmetric (d, d) probability that a pair is dependent at all."""
        return expit(
            np.maximum(np.maximum(self._picked, self._picked.T), self._marginal) + self._log_odds_of_link
        )

    def hints(self, graph: Bools, further_causes: Floats) -> Floats:
        """Rank the (d, d) edges by what each adds to the parents in `graph`, and by the pair's dependence.

        The more parents a column has, the less each explains, and the likelier it is that one was missed.
        """
        prior = self._log_odds_of_link + np.log1p(graph.sum(axis=0))
        return expit(further_causes + prior) * np.sqrt(self.dependent())

    def _delayed_causes(self, past: Past) -> Floats:
        """Return the log Bayes factors of each column's few clearest delayed causes, and else -inf."""
        strongest = np.square(past.echoes[0][..., 1 : past.max_lag + 1]).max(axis=-1).T
        factors = (self._rows * strongest - np.log1p(self._rows * TYPICAL_STRAIGHT)) / 2 - np.log(
            past.max_lag
        )
        np.fill_diagonal(factors, -np.inf)
        bar = np.maximum(np.sort(factors, axis=1)[:, -FIRST_ROUNDS], self._least_gain)
        return np.where(factors > bar[:, None], factors, -np.inf)

    def _pick(self, chosen: Bools, barred: Bools, added: Floats, rounds: int) -> Bools:
        """Grow each row of `chosen`. `added` holds what each column adds to it, and is kept up to date."""
        chosen, active = chosen.copy(), np.arange(len(chosen))
        for _ in range(rounds):
            offers = np.where(chosen[active] | barred[active], -np.inf, added[active])
            worthwhile = offers.max(axis=1) > self._least_gain
            active, best = active[worthwhile], offers.argmax(axis=1)[worthwhile]
            if not len(active):
                break
            chosen[active, best] = True
            self._picked[active, best] = np.maximum(self._picked[active, best], added[active, best])
            added[active] = self._log_bayes_factors(self._residuals(active, chosen), active)
        return chosen

    def _residuals(self, nodes: Ints, chosen: Bools) -> Floats:
        residuals = self._functions[nodes, 0]
        for residual, given in zip(residuals, chosen[nodes], strict=True):
            design = self._functions[given].reshape(-1, len(residual))
            gram = design @ design.T + 0.1 * np.eye(len(design))
            residual -= np.linalg.solve(gram, design @ residual) @ design
        return standardise(residuals.T).T.astype(np.float32)

    def _log_bayes_factors(self, targets: Floats, nodes: Ints) -> Floats:
        """Weigh an effect of each column on each of the `targets` against none, as (nodes, d)."""
        (d, k, n), rows = self._functions.shape, self._rows[nodes]
        squares = np.square(targets @ self._functions.reshape(-1, n).T / n).reshape(len(targets), d, k)
        line = correlation_evidence(squares[..., :1], rows, TYPICAL_STRAIGHT)
        bend = correlation_evidence(squares[..., 1:], rows, TYPICAL_CURVED)
        # The effect is a line, a line with a bend, or at 1/e of the weight a bend alone: 2.4 in all.
        factors = np.logaddexp(line, bend + np.logaddexp(line, -1)) - np.log(2.4)
        factors[np.arange(len(nodes)), nodes] = -np.inf
        return factors


def _largest(values: Floats, floor: float) -> Ints:
    above = np.flatnonzero(values > floor)
    return above[np.argsort(-values[above], kind="stable")]


def _orthonormal(functions: Floats) -> Floats:
    """Make each column's (n, d, k) functions orthonormal, as (d, k, n). Redundant ones become 0."""
    rows = functions.transpose(1, 2, 0)
    gram = rows @ rows.mT / rows.shape[-1] + 1e-4 * np.eye(rows.shape[1])[None]
    return (np.linalg.inv(np.linalg.cholesky(gram)) @ rows).astype(np.float32)


def _density(strength: Floats) -> float:
    """Estimate the share of pairs that are linked, by expectation maximisation over the picked ones."""
    factors, density = strength[np.isfinite(strength)], 1 / len(strength)
    for _ in range(30):
        density = (expit(factors + logit(density)).sum() + 2) / strength.size
    return float(density)
