"""The equation of one column of a series, under each drawn graph and with its sampling error.

The graph sets the order within a step and the prior odds of each lag, and the data choose among the lags.
Whatever the graph, an equation also holds what could confound it too weakly to be drawn.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.background import Background
from tactic.effects.lag_selection import choose_terms, clearest, own_odds
from tactic.effects.past import RUN_FOR_MEMORY, Term
from tactic.effects.total.series.graphs import SeriesGraphs
from tactic.effects.total.series.variables import Variables

FEWEST_ROWS = 15
_RIDGE = 1e-7
_WALKS, _WALK_DEVIATIONS = 100, 2.5
"""A column is no random walk if it reverts this many standard deviations more clearly than simulated ones."""


@dataclass(frozen=True, eq=False)
class Equation:
    """One straight feature as a linear function of the features at each lag."""

    weights: Floats
    """(draws, m, lags)."""
    sources: Bools
    """(draws, d): the columns that act on it, by the drawn graph or by clear evidence."""
    wanders: bool
    """Whether it may be a random walk, which keeps every push for ever."""
    exact: bool
    """Whether enough rows had all the earlier values that it follows."""
    corrected: bool
    """Whether the subjects had enough rows to correct the bias that their levels bring to its memory."""
    rows: int

    @classmethod
    def fit(
        cls,
        variables: Variables,
        feature: int,
        graphs: SeriesGraphs,
        causes_of_cause: Bools,
        luck: Floats,
        rng: np.random.Generator,
    ) -> Self:
        """Fit the equation in each graph.

        Args:
            variables: The series.
            feature: The straight feature to explain.
            graphs: The drawn graphs.
            causes_of_cause: (m, lags): the terms that the cause follows.
            luck: (draws, units): random weights of the units, from which all equations take their errors.
            rng: For the choice of lags.
        """
        owner, lags = variables.owner, variables.max_lag + 1
        column, own = int(owner[feature]), feature * lags
        odds, required = _prior(variables, feature, graphs)
        needed = variables.past.followed(
            column,
            lambda rows: [
                Term(int(owner[at]), lag) for at, lag in _clear_terms(variables, feature, odds, rows)
            ],
        )
        marked, exact = variables.past.narrowed(variables.past.targets(column), needed)
        rows = np.flatnonzero(marked)
        terms, background = variables.terms(rows), variables.background.select_rows(rows)
        evidence = choose_terms(terms, terms[:, own], odds, required, rng)
        used = _with_confounders(evidence > -np.inf, variables, causes_of_cause) & (odds > 0)
        fits = _Fits(terms, own, used.reshape(len(used), -1), background, luck)
        is_memory = (np.arange(terms.shape[1]) // lags == feature) & (odds > 0).any(axis=0).ravel()
        memory, typical = fits.weights @ is_memory, used.mean(axis=0).ravel() >= 0.5
        wanders = _may_wander(terms[:, typical], terms[:, own], is_memory[typical], background, rng)
        corrected = len(rows) >= (RUN_FOR_MEMORY - 1) * len(np.unique(background.groups))
        if corrected:
            memory += _memory_bias(terms[:, typical], terms[:, own], is_memory[typical], background, luck)
        if wanders:
            # Half of the draws are random walks, and the others lie between that and what was fitted.
            memory += np.minimum(rng.uniform(0, 2, len(memory)), 1) * (1 - memory)
            memory = np.minimum(memory, 1)
        is_clear = (evidence > 0).any(axis=2)
        sources = graphs.edges[:, :, column] | (is_clear @ np.eye(owner[-1] + 1)[owner] > 0)
        weights = fits.with_sum(is_memory, memory).reshape(odds.shape)
        return cls(weights, sources, wanders, exact, corrected, len(rows))


def _clear_terms(variables: Variables, feature: int, odds: Floats, rows: Ints) -> list[list[int]]:
    """List the (feature, lag) of the terms that a `feature` clearly follows, given the draws' `odds`."""
    terms, usual = variables.terms(rows), odds.mean(axis=0, keepdims=True)
    return clearest(choose_terms(terms, terms[:, feature * odds.shape[2]], usual, usual < 0)[0])


def causes_of(variables: Variables, graphs: SeriesGraphs) -> Bools:
    """Mark the (m, lags) terms of other columns that the cause clearly follows."""
    odds, _ = _prior(variables, 0, graphs)
    marked = np.zeros(odds.shape[1:], dtype=bool)
    if len(rows := np.flatnonzero(variables.past.targets(0))) >= FEWEST_ROWS:
        for feature, lag in _clear_terms(variables, 0, odds, rows):
            marked[feature, lag] = variables.owner[feature] > 0
    return marked


def _prior(variables: Variables, feature: int, graphs: SeriesGraphs) -> tuple[Floats, Bools]:
    """Return (draws, m, lags): each term's prior odds, and whether the drawn graph says that it is there."""
    owner, lags = variables.owner, np.arange(variables.max_lag + 1)
    column = owner[feature]
    drawn = graphs.edges[:, owner, column]
    favoured = drawn | ((owner == 0) & (column == 1))
    odds = np.where(favoured, 1, 1 / len(owner))[:, :, None] * np.full(len(lags), 1 / len(lags))
    odds *= graphs.allowed[owner, column][:, None]
    odds[:, :, 0] *= graphs.places[:, owner] < graphs.places[:, [column]]
    odds[:, owner == column] = own_odds(variables.max_lag)
    odds[:, ~variables.straight] /= len(lags)
    required = (drawn & variables.straight)[:, :, None] & (graphs.lags[owner, column][:, None] == lags)
    required[:, feature, 1] = True
    return odds, required


def _with_confounders(chosen: Bools, variables: Variables, causes_of_cause: Bools) -> Bools:
    """Add every column at lags 0 and 1, and wherever the cause enters, what it followed at that time."""
    used, lags = chosen.copy(), chosen.shape[2]
    used[:, variables.straight, :2] = True
    entering = np.asarray(used[:, variables.owner == 0].any(axis=1))
    for feature, lag in np.argwhere(causes_of_cause).tolist():
        used[:, feature, lag:] |= entering[:, : lags - lag]
    return used


class _Fits:
    """A least-squares fit on each draw's terms, moved by a draw of its sampling error.

    The error is a wild bootstrap of the units' scores, so it allows for any dependence within a unit.
    """

    def __init__(self, terms: Floats, target: int, used: Bools, background: Background, luck: Floats) -> None:
        self._order = np.argsort(~used, axis=1, kind="stable")[:, : used.sum(axis=1).max()]
        self._is_used, self._shape = np.take_along_axis(used, self._order, axis=1), used.shape
        gram = terms.T @ terms
        both = self._is_used[:, :, None] & self._is_used[:, None, :]
        ridge = _RIDGE * np.eye(self._order.shape[1])
        self._inverse = np.linalg.inv(gram[self._order[:, :, None], self._order[:, None, :]] * both + ridge)
        fitted = self._solved(gram[target])
        residuals = terms[:, target] - terms @ fitted.mean(axis=0)
        taken = used.sum(axis=1).mean() + background.terms.shape[1]
        freedom = len(terms) - background.rank + background.terms.shape[1]
        inflation = np.sqrt(freedom / max(freedom - taken, freedom / 10, 1))
        self.weights = fitted + inflation * self._solved(_errors(terms, residuals, background, luck))

    def with_sum(self, marked: Bools, total: Floats) -> Floats:
        """Return the nearest weights in which the `marked` ones add up to each draw's `total`."""
        direction = self._solved(1.0 * marked)
        return self.weights + direction * ((total - self.weights @ marked) / (direction @ marked))[:, None]

    def _solved(self, moments: Floats) -> Floats:
        chosen = np.take_along_axis(np.broadcast_to(moments, self._shape), self._order, axis=1)
        weights = np.zeros(self._shape)
        solved = self._inverse @ (chosen * self._is_used)[:, :, None]
        np.put_along_axis(weights, self._order, solved[:, :, 0], axis=1)
        return weights


def _errors(terms: Floats, residuals: Floats, background: Background, luck: Floats) -> Floats:
    """Draw (draws, terms) sampling errors of the terms' products with the target."""
    scores = background.unit_sums(terms * residuals[:, None])
    return luck[:, np.unique(background.units)] @ (scores - scores.mean(axis=0))


def _least_squares(terms: Floats, target: Floats, marked: Bools) -> tuple[float, Floats, Floats]:
    """Return the sum of the `marked` weights, how it depends on each term's moment, and the residuals."""
    inverse = np.linalg.inv(terms.T @ terms + _RIDGE * np.eye(terms.shape[1]))
    weights = inverse @ (terms.T @ target)
    return float(weights @ marked), inverse @ marked, target - terms @ weights


def _memory_bias(
    terms: Floats, target: Floats, marked: Bools, background: Background, luck: Floats
) -> Floats:
    """Draw what must be added to a column's memory, which fitting levels and trends makes too short.

    Fitting them to each half doubles that bias, which is Dhaene and Jochmans's (2015) jackknife.
    """
    memories = []
    for fixed in (background, background.halved()):
        left = fixed.remove(terms)
        memory, influence, residuals = _least_squares(left, fixed.remove(target[:, None])[:, 0], marked)
        memories.append(memory + _errors(left, residuals, background, luck) @ influence)
    return memories[0] - memories[1]


def _may_wander(
    terms: Floats, target: Floats, marked: Bools, background: Background, rng: np.random.Generator
) -> bool:
    """Make a Dickey-Fuller test, whose bar is set by random walks with the same levels and trends removed."""
    memory, influence, residuals = _least_squares(terms, target, marked)
    freedom = max(len(target) - background.rank - 1, 1)
    reversion = (1 - memory) / np.sqrt((residuals @ residuals + 1e-12) / freedom * (influence @ marked))
    if reversion > 6 + 2 * np.sqrt(background.rank):
        return False
    pushes = rng.normal(size=(len(target), _WALKS))
    levels, steps = background.remove(pushes.cumsum(axis=0) - pushes), background.remove(pushes)
    pulls = -(levels * steps).sum(axis=0) / np.sqrt((levels * levels).sum(axis=0) + 1e-12)
    by_chance = pulls / np.sqrt(np.maximum((steps * steps).sum(axis=0) - pulls * pulls, 1e-12) / freedom)
    return bool(reversion < by_chance.mean() + _WALK_DEVIATIONS * by_chance.std())
