"""Predictions for each row from scikit-learn's learners, fitted on other rows."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import StratifiedKFold

from tactic.arrays import Floats, Ints
from tactic.effects.terms import Terms

FOLDS = 3
PENALTIES = np.geomspace(0.1, 1e5, 13)
_LOGISTIC_STRENGTHS = (0.003, 0.03, 0.3, 3.0, 30.0)
"""The candidates for scikit-learn's `C`, from the strongest penalty to the weakest."""
_CURVE_SCALE = 0.4
"""Curved terms are scaled by this, so that a penalty shrinks them more than straight ones."""
_LEAST_BOOSTED_ROWS = 100
_EXTREME = 6.0

Fold = tuple[Ints, Ints]
"""The rows to fit on, and the rows to predict."""


def features(terms: Terms) -> Floats:
    """Join straight and curved terms for a penalised regression."""
    return np.hstack([terms.straight, _CURVE_SCALE * terms.curved])


def folds(strata: Ints, rng: np.random.Generator) -> list[Fold]:
    """Split the rows at random, so that each of the (n,) `strata` is spread evenly."""
    return list(StratifiedKFold(FOLDS, shuffle=True, random_state=rng.integers(2**31)).split(strata, strata))


def ridge(terms: Floats, target: Floats) -> Callable[[Floats], Floats]:
    """Fit a ridge regression, with the penalty that best predicts rows left out, and return its predictor."""
    return RidgeCV(PENALTIES).fit(terms, target).predict


def boosted_trees(columns: Floats, target: Floats, rng: np.random.Generator) -> Callable[[Floats], Floats]:
    """Add shallow trees for as long as they help, and return their predictor. With few rows it predicts 0."""
    if len(target) < _LEAST_BOOSTED_ROWS:
        return lambda wanted: np.zeros(len(wanted))
    trees = HistGradientBoostingRegressor(
        learning_rate=0.15,
        max_iter=150,
        max_depth=3,
        max_bins=63,
        early_stopping=True,
        validation_fraction=0.15,
        n_iter_no_change=8,
        random_state=rng.integers(2**31),
    )
    return trees.fit(columns, target).predict


def level_chances(terms: Terms, levels: Ints, splits: Sequence[Sequence[Fold]]) -> Floats:
    """Return each row's (n, levels) probabilities by logistic regression, averaged over `splits` of the rows.

    The penalty is weakened for as long as that predicts the first split's rows better.
    """
    joined = features(terms).clip(-_EXTREME, _EXTREME)

    def cross_fitted(strength: float, split: Sequence[Fold]) -> Floats:
        model = LogisticRegression(solver="newton-cg", tol=1e-3)
        # scikit-learn 1.10, which Python 3.11 cannot have, replaces C by its inverse.
        model.set_params(**({"alpha": 1 / strength} if "alpha" in model.get_params() else {"C": strength}))
        chances = np.zeros((len(levels), levels.max() + 1))
        for known, wanted in split:
            model.fit(joined[known], levels[known])
            chances[np.ix_(wanted, model.classes_)] = model.predict_proba(joined[wanted])
        return chances

    def loss(chances: Floats) -> float:
        return -float(np.log(chances[np.arange(len(levels)), levels] + 1e-6).mean())

    best, chances = _LOGISTIC_STRENGTHS[0], cross_fitted(_LOGISTIC_STRENGTHS[0], splits[0])
    for strength in _LOGISTIC_STRENGTHS[1:]:
        if loss(weaker := cross_fitted(strength, splits[0])) >= loss(chances):
            break
        best, chances = strength, weaker
    return np.mean([chances, *(cross_fitted(best, split) for split in splits[1:])], axis=0)
