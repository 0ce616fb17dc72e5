"""Rows with missing cells: drop them, fill them in, or stop."""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.remarks import Remarks
from tactic.tables.names import counted, listed, quoted

SMALL_LOSS = 0.1
"""The share of rows that `missing=auto` drops without asking."""
_ROUNDS = 5
_DONORS = 2
"""A filled-in value comes from a row at most this many places away in the order of predictions."""


def complete(values: Floats, names: Sequence[str], policy: str, remarks: Remarks) -> Floats:
    """(n, d) with NaN -> (at most n, d) without."""
    gaps = np.isnan(values)
    incomplete = gaps.any(axis=1)
    if not incomplete.any():
        return values
    per_column = gaps.sum(axis=0)
    worst_first = [place for place in np.argsort(-per_column, kind="stable") if per_column[place]]
    counts = listed((f"{quoted(names[place])} {per_column[place]:,}" for place in worst_first), 20)
    share = f"{incomplete.sum():,} of {len(values):,} rows"
    if policy == "error" or (policy == "auto" and incomplete.mean() > SMALL_LOSS):
        raise InputError(
            f"{share} have missing cells ({counts}); choose missing=drop or missing=impute, or leave out "
            "columns with --exclude"
        )
    if policy == "impute":
        remarks.warnings.append(
            f"Filled in {counted(int(gaps.sum()), 'missing cell')} from similar rows ({counts}). "
            "The probabilities do not allow for that guesswork."
        )
        return impute(values[~gaps.all(axis=1)])
    limits.check_enough_rows(int((~incomplete).sum()), "complete row")
    remarks.warnings.append(f"Dropped {share} for missing cells ({counts}).")
    return values[~incomplete]


def impute(values: Floats) -> Floats:
    """Predictive mean matching: each gap takes the value of a row that a linear regression finds similar.

    Unlike a mean, that keeps the dependence between columns, and a two-valued column stays two-valued.
    The draws are seeded, so that a file always gives the same table.
    """
    rng = np.random.default_rng(0)
    gaps = np.isnan(values)
    centre, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    scaled = np.where(gaps, 0.0, (values - centre) / np.where(spread > 0, spread, 1.0))
    filled = values.copy()
    ridge = (1e-3 + values.shape[1] / len(values) / 10) * np.eye(values.shape[1])
    for _ in range(_ROUNDS):
        precision = np.linalg.inv(scaled.T @ scaled / len(scaled) + ridge)
        for column in np.flatnonzero(gaps.any(axis=0)):
            wanted, known = np.flatnonzero(gaps[:, column]), rng.permutation(np.flatnonzero(~gaps[:, column]))
            weights = -precision[column] / precision[column, column]
            weights[column] = 0
            # The jitter spreads the choice over all rows where predictions tie.
            predicted = scaled @ weights + 1e-6 * rng.standard_normal(len(scaled))
            known = known[np.argsort(predicted[known])]
            near = np.searchsorted(predicted[known], predicted[wanted]) + rng.integers(
                -_DONORS, _DONORS, len(wanted)
            )
            donors = known[near.clip(0, len(known) - 1)]
            scaled[wanted, column], filled[wanted, column] = scaled[donors, column], values[donors, column]
    return filled
