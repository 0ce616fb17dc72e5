"""Predictions for each row from scikit-learn's learners, fitted on other rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import StratifiedKFold

from tactic.arrays import Floats, Ints
from tactic.effects.terms import Terms

FOLDS = 3
PENALTIES = np.geomspace(0.1, 1e5, 13)
_LOGISTIC_STRENGTHS = (0.003, 0.03, 0.3, 3.0)
"""The candidates for scikit-learn's `C`, from the strongest penalty to the weakest."""
_CURVE_SCALE = 0.4
"""Curved terms are scaled by this, so that a penalty shrinks them more than straight ones."""
_LEAST_BOOSTED_ROWS, _LEAST_BOOSTED_LEVEL = 100, 30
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


def _boosting(rng: np.random.Generator) -> dict[str, Any]:
    """Return the settings of shallow trees that are added for as long as they help."""
    return {
        "learning_rate": 0.15,
        "max_iter": 150,
        "max_depth": 3,
        "max_bins": 63,
        "early_stopping": True,
        "validation_fraction": 0.15,
        "n_iter_no_change": 8,
        "random_state": rng.integers(2**31),
    }


def boosted_trees(columns: Floats, target: Floats, rng: np.random.Generator) -> Callable[[Floats], Floats]:
    """Fit boosted trees, and return their predictor. With too few rows it predicts 0."""
    if len(target) < _LEAST_BOOSTED_ROWS:
        return lambda wanted: np.zeros(len(wanted))
    return HistGradientBoostingRegressor(**_boosting(rng)).fit(columns, target).predict


def level_chances(
    terms: Terms, levels: Ints, splits: Sequence[Sequence[Fold]], rng: np.random.Generator
) -> Floats:
    """Return each row's (n, levels) probabilities, averaged over `splits` of the rows.

    They come from a logistic regression, joined by boosted trees if those predict better, and are then
    calibrated. The first split decides on the trees, and on the regression's penalty.
    """
    joined = features(terms).clip(-_EXTREME, _EXTREME)

    def cross_fitted(model: Any, inputs: Floats, split: Sequence[Fold]) -> Floats:
        chances = np.zeros((len(levels), levels.max() + 1))
        for known, wanted in split:
            model.fit(inputs[known], levels[known])
            chances[np.ix_(wanted, model.classes_)] = model.predict_proba(inputs[wanted])
        return chances

    def loss(chances: Floats) -> float:
        return -float(np.log(chances[np.arange(len(levels)), levels] + 1e-6).mean())

    def averaged(model: Any, inputs: Floats, first: Floats) -> Floats:
        return np.mean([first, *(cross_fitted(model, inputs, split) for split in splits[1:])], axis=0)

    best, *weaker = (LogisticRegression(C=c, solver="newton-cg", tol=1e-3) for c in _LOGISTIC_STRENGTHS)
    smooth = cross_fitted(best, joined, splits[0])
    for model in weaker:
        if loss(chances := cross_fitted(model, joined, splits[0])) >= loss(smooth):
            break
        best, smooth = model, chances
    parts = [averaged(best, joined, smooth)]
    if np.bincount(levels).min() >= _LEAST_BOOSTED_LEVEL and len(levels) >= 2 * _LEAST_BOOSTED_ROWS:
        trees = HistGradientBoostingClassifier(**_boosting(rng))
        if loss(stepped := cross_fitted(trees, terms.straight, splits[0])) < loss(smooth):
            parts.append(averaged(trees, terms.straight, stepped))
    # Penalties and early stopping pull chances towards the middle, which would hide poor overlap.
    evidence = np.log(np.hstack(parts).clip(1e-6))
    return LogisticRegression(solver="newton-cg", tol=1e-5).fit(evidence, levels).predict_proba(evidence)
