"""What the rows in which the cause was acted on say by themselves, whatever the graph and hidden causes."""

import numpy as np

from tactic.arrays import Bools
from tactic.effects.total.regression import VAGUE, CauseTerms, Estimates, robust_ridge
from tactic.effects.total.sample import Sample

LEAST_ROWS = 10
ROWS_FOR_CURVE = 150


def experimental_estimates(sample: Sample, adjusted: Bools, cause: CauseTerms, by_level: bool) -> Estimates:
    """Use only the variation that the experiment made: within its rows, and between them and the others.

    The cause's natural variation in the other rows gets terms of its own, which take up any confounding.
    A number's effect is a straight line, unless the experiment gave it many values in many rows.
    """
    natural = ~sample.acted_on
    if not by_level and len(np.unique(sample.cause[sample.acted_on])) < ROWS_FOR_CURVE:
        cause = CauseTerms(cause.rows[:, :1], cause.changes[:, :1])
    columns = np.column_stack([np.ones(sample.n), sample.adjusting(adjusted).straight])
    known = columns[natural]
    weights = np.linalg.solve(known.T @ known + VAGUE * np.eye(known.shape[1]), known.T @ cause.rows[natural])
    surprises = natural[:, None] * (cause.rows - columns @ weights)
    # Acting on the cause cuts it off from the columns, so their slopes may differ in those rows.
    within = sample.acted_on[:, None] * columns[:, 1 + sample.environments.straight.shape[1] :]
    terms = np.hstack([cause.rows, surprises, columns[:, 1:], within])
    return cause.estimates(*robust_ridge(terms, sample.outcome))
