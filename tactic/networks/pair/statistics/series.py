"""Statistics of a series: what is new in each row, and what each cause's past says of each effect."""

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.past import LaggedFit, Past
from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.plain import (
    assemble,
    cross_moments,
    in_order,
    linear_dependence,
    log_evidence,
    significance,
    squash,
    with_leading,
)
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import standardise
from tactic.tables.timeline import Timeline
from tactic.tables.trends import trend_basis, without

LAGS, LAG_WEIGHTS = (1, 2, 4, 8), (1, 1.5, 3, 8)
"""Autocorrelations are measured at these lags, and each stands for this many of the lags around it."""
LEVEL_ROWS = 8
"""A column's level is its mean over this many rows."""


def last_row(z: Floats, gaussian: Floats, timeline: Timeline) -> Floats:
    """Compute `catalogue.TIME`: the dependence between what is new in each row, and on the row before."""
    n, d = z.shape
    new_in_ranks, new_in_values = timeline.innovations(gaussian), timeline.innovations(z)
    memory = _memory(gaussian, timeline)
    before = timeline.lagged(np.concatenate([gaussian, new_in_ranks], axis=1), 1)
    precision = np.linalg.inv(before.T @ before / n + (0.02 + d / n) * np.eye(2 * d))
    lagged = precision @ before.T @ new_in_ranks / n / np.sqrt(precision.diagonal())[:, None]
    following = before[:, d:].T @ new_in_ranks / n
    measures = {
        "inflation": np.log(_inflation(memory)) + 0.5,
        "significance": significance(gaussian.T @ gaussian / n, n / _inflation(memory)),
        "memory": 2 * memory[:1],
        "following": squash(following),
        "following_significance": significance(following, n),
        "lagged_value": squash(lagged[:d]),
        "lagged_innovation": squash(lagged[d:]),
    }
    shapes = legendre(quantiles(new_in_values), 2)
    of_innovations = [linear_dependence(new_in_ranks)[0], squash(cross_moments(shapes, shapes))]
    return with_leading(catalogue.TIME, np.concatenate(of_innovations, axis=-1), measures)


def whole_past(past: Past) -> Floats:
    """Compute `catalogue.PAST`, as (d, d, statistics)."""
    rows, detrended = int(past.rows.sum()), past.on_all_rows(standardise(past.adjusted(past.scores)))
    memory, present = _memory(detrended, past.timeline), past.with_present
    same_row = {
        "partial_correlation": squash(present.lines[..., 0]),
        "significance": significance(present.lines[..., 0], rows),
        "curved_significance": significance(present.squares[..., 0], rows),
    }
    pairs = [
        *(_delayed_terms(fit, rows) for fit in (past.on_scores, past.on_values, present)),
        in_order(catalogue.SAME_ROW, same_row),
        _echoes(past, rows),
        linear_dependence(standardise(past.on_scores.residuals))[0],
        _levels(detrended, memory, past.timeline),
    ]
    overall = {
        "run_length": np.log(past.timeline.run_length / 50) / 2,
        "max_lag": np.log1p(past.max_lag),
        "uneven": 4 * np.mean(np.abs(np.diff(past.timeline.steps)[past.rows[1:]] - 1) > 0.2),
        "regressors": past.time_basis.shape[1] / 10,
    }
    return assemble(pairs, [_courses(past, memory)], in_order(catalogue.CLOCK, overall))


def _memory(z: Floats, timeline: Timeline) -> Floats:
    """Return each standardised column's autocorrelations at the `LAGS`, as (lags, d)."""
    counts = [max(timeline.has_past(lag).sum(), 1) for lag in LAGS]
    return np.stack([(z * timeline.lagged(z, lag)).sum(axis=0) for lag in LAGS]) / np.array(counts)[:, None]


def _inflation(memory: Floats) -> Floats:
    """Return Bartlett's (d, d) factor, by which a correlation's variance exceeds that of independent rows."""
    return np.maximum(1 + 2 * (memory.T * [LAG_WEIGHTS]) @ memory, 1)


def _delayed(by_lag: Floats) -> Floats:
    """Drop lag 0 from (d, d, lags), and fill up with zeros to at least three lags."""
    return np.pad(by_lag[..., 1:], ((0, 0), (0, 0), (0, max(4 - by_lag.shape[-1], 0))))


def _over_lags(lines: Floats, squares: Floats, rows: int) -> dict[str, Floats]:
    """Sum up (d, d, lags) correlations with a cause and with its square, over the lags from 1."""
    count, lines, squares = lines.shape[-1] - 1, _delayed(lines), _delayed(squares)
    best = np.abs(lines).argmax(axis=-1)
    strongest = np.take_along_axis(lines, best[..., None], axis=-1)[..., 0]
    chi_squares = rows * np.square(lines[~np.eye(len(lines), dtype=bool)])
    by_lag = np.clip(chi_squares - 4, 0, 20).sum(axis=0)
    usual = by_lag.argmax()
    return {
        "at_usual_lag": significance(lines[..., usual], rows),
        "curved_at_usual_lag": significance(squares[..., usual], rows),
        "usual_lag_share": 3 * by_lag[usual] / (by_lag.sum() + 20),
        "strongest": squash(strongest),
        "significance": significance(strongest, rows),
        "lag": np.log1p(best),
        "all_lags": log_evidence(np.maximum(rows * np.square(lines).sum(axis=-1) - count + 1, 0)),
        "first": squash(lines[..., 0]),
        "second": squash(lines[..., 1]),
        "curved_significance": significance(np.abs(squares).max(axis=-1), rows),
    }


def _delayed_terms(fit: LaggedFit, rows: int) -> Floats:
    measures = _over_lags(fit.lines, fit.squares, rows) | {
        "product_significance": significance(fit.products, rows),
        "entry": log_evidence(fit.entry) + 1,
        "terms": np.sqrt(fit.terms),
        "explained": -np.log(fit.residuals.var(axis=0) + 1e-6)[None] / 2,
    }
    return in_order(catalogue.DELAYED_TERMS, measures)


def _echoes(past: Past, rows: int) -> Floats:
    (lines, squares), sizes = past.echoes, standardise(np.abs(past.innovations))
    measures = _over_lags(lines, squares, rows) | {
        "same_row": squash(lines[..., 0]),
        "first_three": squash(_delayed(lines)[..., :3].sum(axis=-1)),
        "size": squash(past.timeline.lagged(sizes, 1).T @ sizes / rows),
    }
    return in_order(catalogue.ECHOES, measures)


def _levels(detrended: Floats, memory: Floats, timeline: Timeline) -> Floats:
    n = len(detrended)
    level = standardise(np.mean([detrended[timeline.before(lag)] for lag in range(LEVEL_ROWS)], axis=0))

    def lead(z: Floats, lag: int) -> Floats:
        following = timeline.lagged(z, lag).T @ z / n
        return squash(2 * (following - following.T))

    measures = {
        "significance": significance(detrended.T @ detrended / n, n / _inflation(memory)),
        "slow_correlation": squash(level.T @ level / n),
        "lead": lead(detrended, 1),
        "later_lead": lead(detrended, 3),
        "slow_lead": lead(level, LEVEL_ROWS // 2),
    }
    return in_order(catalogue.LEVELS, measures)


def _courses(past: Past, memory: Floats) -> Floats:
    """Describe each column's own course through time, as (d, statistics)."""
    steps = (past.values - past.values[past.timeline.before(1)])[past.rows]
    beyond_trend = without(trend_basis(past.timeline), past.scores).var(axis=0) + 1e-4
    measures = {
        "trend": -np.log(beyond_trend),
        "season": np.log(beyond_trend / (without(past.time_basis, past.scores).var(axis=0) + 1e-4)),
        **{f"memory_{lag}": 2 * own for lag, own in zip(LAGS, memory, strict=True)},
        "unchanged": 3 * (np.abs(steps) < 1e-9).mean(axis=0),
        "one_way": 3 * np.abs(np.sign(steps).mean(axis=0)),
        "step_skew": np.arcsinh((standardise(steps) ** 3).mean(axis=0)),
    }
    return in_order(catalogue.COURSES, measures)
