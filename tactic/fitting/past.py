"""Each column of a series regressed on its own past, and on the lags of other columns that add to that."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.stepwise import stepwise
from tactic.tables.contrasts import can_centre, centred_within
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import skew_signs, standardise
from tactic.tables.timeline import Timeline
from tactic.tables.trends import time_basis, without

OWN_LAGS = 3
"""Every column is regressed on this many of its own last values, and delays this long are always allowed."""
ROUNDS, ROWS_PER_ROUND = 10, 10
MOST_COLUMNS_IN_PRODUCTS = 50
FEWEST_ROWS_IN_PRODUCTS = 20
"""A column must leave its usual value this often, or its products would fit those few rows exactly."""
LARGEST_SCORE = 6
BASE_PRICE, CURVE_PRICE = 3, 3
"""A term enters if its chi-square beats this, and twice the logarithm of the number of its rivals."""


class LaggedFit(NamedTuple):
    """These are the regressions of all columns on the past. Cell (i, j) is about the cause i of j."""

    lines: Floats
    """(d, d, lags): the partial correlation of j with i at each lag from 0, given the terms chosen for j."""
    squares: Floats
    """The same for the square of i."""
    products: Floats
    """(d, d): the largest for a product of i's last value with another column's."""
    entry: Floats
    """(d, d): the sum of the chi-squares with which the delayed terms of i entered."""
    terms: Floats
    """(d, d): how many of them did."""
    residuals: Floats
    """(rows, d), for the rows that have a past."""


class Past:
    """This holds what the past says of a series' present, beyond trends, seasons and subjects' means."""

    def __init__(self, table: Prepared, timeline: Timeline) -> None:
        self.timeline, self._given_max_lag = timeline, table.max_lag
        self.values = table.completions[0].values * skew_signs(table.completions[0].values)[None]
        self.scores = normal_scores(quantiles(self.values))
        self.rows = timeline.has_past(1)
        """(n,): the rows that are regressed, which are all but the first of each run."""
        centres = table.groups is not None and table.acted_on is None and can_centre(table.groups)
        self._groups = table.groups[self.rows] if centres and table.groups is not None else None
        self.time_basis = time_basis(self.scores, timeline)
        self._basis = self._centred(self.time_basis[self.rows])
        self._own_lags = int(np.clip(timeline.run_length // 4, 1, OWN_LAGS))
        self.horizon = timeline.horizon if table.max_lag is None else table.max_lag
        """The longest delay that is looked at."""

    @cached_property
    def innovations(self) -> Floats:
        """The standardised (n, d) part of each column's normal scores that its own past does not predict.

        It is 0 in the rows without a past.
        """
        lags = range(1, self._own_lags + 1)
        now = self.adjusted(self.scores)
        past = np.stack([self.adjusted(self.scores[self.timeline.before(lag)]) for lag in lags], axis=-1)
        gram = np.einsum("nda,ndb->dab", past, past) + 1e-6 * len(now) * np.eye(len(lags))[None]
        weights = np.linalg.solve(gram, np.einsum("nda,nd->da", past, now)[..., None])[..., 0]
        return self.on_all_rows(standardise(now - np.einsum("nda,da->nd", past, weights)))

    @cached_property
    def echoes(self) -> tuple[Floats, Floats]:
        """Correlate j's innovation with i's, and with its square, at each lag from 0 to the horizon.

        Each is (d, d, lags). No third column is allowed for.
        """
        new, d = self.innovations.astype(np.float32), self.scores.shape[1]
        causes = np.concatenate([new, standardise(np.minimum(new**2, 9)).astype(np.float32)], axis=1)
        by_lag = [self.timeline.lagged(causes, lag).T @ new for lag in range(self.horizon + 1)]
        correlations = np.stack(by_lag, axis=-1) / self.rows.sum()
        return correlations[:d], correlations[d:]

    @cached_property
    def max_lag(self) -> int:
        """The longest delay that the regressions allow: one beyond the last at which a pair echoes."""
        if self._given_max_lag is not None:
            return self._given_max_lag
        d = self.scores.shape[1]
        sizes = np.maximum(*map(np.square, self.echoes))[~np.eye(d, dtype=bool)].max(axis=0)
        echoing = np.flatnonzero(self.rows.sum() * sizes > 2 * np.log(2 * d * d * self.horizon) + 3)
        return int(min(max(echoing.max(initial=0) + 1, OWN_LAGS), self.horizon))

    @cached_property
    def on_scores(self) -> LaggedFit:
        """Regress the columns' normal scores on the past."""
        return self._regress(self.scores, with_present=False)

    @cached_property
    def on_values(self) -> LaggedFit:
        """Regress the values themselves on the past."""
        return self._regress(self.values, with_present=False)

    @cached_property
    def with_present(self) -> LaggedFit:
        """Regress the normal scores on the past, and on the other columns in the same row."""
        return self._regress(self.scores, with_present=True)

    def adjusted(self, columns: Floats) -> Floats:
        """Return the regressed rows of (n, k) `columns`, less their groups' means, trends and seasons."""
        return without(self._basis, self._centred(columns[self.rows]))

    def on_all_rows(self, residuals: Floats) -> Floats:
        """Widen what was found for the regressed rows to all n, with 0 in the others."""
        whole = np.zeros((len(self.rows), residuals.shape[1]))
        whole[self.rows] = residuals
        return whole

    def _centred(self, columns: Floats) -> Floats:
        return centred_within(
            columns, np.zeros(len(columns), dtype=int) if self._groups is None else self._groups
        )

    def _regress(self, z: Floats, with_present: bool) -> LaggedFit:
        d, lags = z.shape[1], np.arange(max(self.max_lag, self._own_lags) + 1)
        bounded = z.clip(-LARGEST_SCORE, LARGEST_SCORE)
        curves = np.concatenate([z, standardise(bounded**2)], axis=1)
        has_products = not with_present and d <= MOST_COLUMNS_IN_PRODUCTS and self.max_lag > 0
        last = bounded[self.timeline.before(1)]
        varies = (last != np.median(last, axis=0)[None]).sum(axis=0) >= FEWEST_ROWS_IN_PRODUCTS
        first, second = np.nonzero(np.triu(np.outer(varies, varies), 1) & has_products)
        # The candidates are, for each lag, every column and then every square. The products come last.
        blocks = [curves[self.timeline.before(lag)] for lag in lags.tolist()] + [
            last[:, first] * last[:, second]
        ]
        candidates = self.adjusted(np.concatenate(blocks, axis=1))

        is_own = np.eye(d, dtype=bool)[None]
        barred = ~is_own & (lags > self.max_lag)[:, None, None]
        barred[0] = is_own[0] if with_present else True
        barred = np.append(np.tile(barred, (1, 2, 1)).reshape(-1, d), np.zeros((len(first), d), bool), axis=0)
        rivals = 2 * np.log(d * np.maximum(lags, 1))[:, None] + np.repeat([0, CURVE_PRICE], d)[None]
        prices = BASE_PRICE + np.append(rivals, np.full(len(first), 4 * np.log(d)))
        forced = 2 * d * np.arange(1, self._own_lags + 1)[:, None] + np.arange(d)[None]
        rounds = min(ROUNDS, len(candidates) // ROWS_PER_ROUND)
        fit = stepwise(candidates, self.adjusted(z), forced, prices, barred, rounds)

        def by_lag(array: Floats) -> Floats:
            """Arrange the terms of single columns as (line or square, d, d, lags)."""
            return array[: 2 * d * len(lags)].reshape(len(lags), 2, d, d).transpose(1, 2, 3, 0)

        (lines, squares), entry = by_lag(fit.partial)[..., : self.max_lag + 1], by_lag(fit.entry)[..., 1:]
        entered, terms, products = entry.sum(axis=(0, 3)), (entry > 0).sum(axis=(0, 3)), np.zeros((d, d))
        for factor in (first, second):
            np.maximum.at(products, factor, np.abs(fit.partial[2 * d * len(lags) :]))
            np.add.at(entered, factor, fit.entry[2 * d * len(lags) :])
            np.add.at(terms, factor, fit.entry[2 * d * len(lags) :] > 0)
        return LaggedFit(lines, squares, products, entered, 1.0 * terms, fit.residuals)


def past_of(table: Prepared) -> Past | None:
    """Return the regressions on the past of `table`, or None if its rows are independent."""
    return None if table.timeline is None else Past(table, table.timeline)
