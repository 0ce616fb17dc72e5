"""The checks and conversions that baselines share."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.tables.contrasts import level_codes
from tactic.tables.ranks import ranks
from tactic.tables.table import Table

COLLINEAR = 1e-10
"""A column is a linear function of others if they leave less than this share of its length."""


def discovery_of(graph: Bools, warnings: tuple[str, ...] = ()) -> Discovery:
    """Score a graph without grades as a matrix of 0 and 1, as in the paper."""
    return Discovery(graph.astype(np.float64), graph, warnings=warnings)


def refuse_knowledge(name: str, knowledge: Knowledge) -> None:
    """Raise InputError if there is any knowledge, since the baseline `name` could not obey it."""
    if not knowledge.is_empty:
        raise InputError(f"{name} cannot obey background knowledge: leave it out, or use the default method")


def require_more_rows_than_columns(name: str, table: Table) -> None:
    """Raise InputError unless the table has at least d + 2 rows."""
    if table.n <= table.d + 1:
        raise InputError(f"{name} needs at least {table.d + 2} rows for {table.d} columns, and has {table.n}")


def require_independent_columns(name: str, table: Table) -> None:
    """Refuse a singular covariance, on which partial correlations and Gaussian likelihoods have no value."""
    require_more_rows_than_columns(name, table)
    centred = table.values - table.values.mean(axis=0)
    unexplained = np.abs(np.diag(np.linalg.qr(centred / np.linalg.norm(centred, axis=0), mode="r")))
    if unexplained.min() < COLLINEAR:
        column = table.names[int(np.argmax(unexplained < COLLINEAR))]
        raise InputError(f"{name} cannot use column {column!r}: it is a linear function of earlier columns")


def as_levels(table: Table, bins: int) -> Ints:
    """Number each column's levels from 0. A continuous one of over `bins` values is cut at its quantiles."""
    codes = []
    for column, kind in zip(table.values.T, table.kinds, strict=True):
        if kind == "continuous" and len(np.unique(column)) > bins:
            # By mid-ranks, so that a value that most rows share does not swallow the others.
            column = (ranks(column[:, None])[:, 0] - 0.5) * bins // table.n
        codes.append(level_codes(column))
    return np.column_stack(codes)


def check_level(alpha: float) -> None:
    """Raise InputError unless `alpha` can be the level of a test."""
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}")


def at_most_rows(limit: int, table: Table, rng: np.random.Generator) -> tuple[Floats, tuple[str, ...]]:
    """Return the rows for a method that builds n x n matrices, and a warning if they are only a sample."""
    if table.n <= limit:
        return table.values, ()
    warning = f"The kernels used a random {limit} of the {table.n} rows; method.max_rows sets the limit."
    return table.values[rng.choice(table.n, limit, replace=False)], (warning,)


@contextmanager
def seeded_globals(rng: np.random.Generator) -> Iterator[int]:
    """Seed the global generators for a library that draws from them, and put them back afterwards."""
    seed = int(rng.integers(2**31))
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield seed
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
