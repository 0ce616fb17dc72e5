"""Ridge regressions on many parent sets, each grown from the one before by extending a Cholesky factor."""

import functools

import numba
import numpy as np

from tactic.arrays import Floats, Ints


@functools.cache
def every_subset(count: int) -> tuple[Ints, Ints]:
    """Steps that visit each subset of `count` parents, and the bit mask of each, the empty set first."""
    subsets = sorted(tuple(p for p in range(count) if mask >> p & 1) for mask in range(1 << count))
    steps = np.array([(len(subset) - 1, subset[-1]) for subset in subsets[1:]], dtype=np.int64)
    return steps.reshape(-1, 2), np.array([sum(1 << p for p in subset) for subset in subsets])


def one_by_one(count: int) -> Ints:
    """Steps that end at the set of all `count` parents."""
    return np.repeat(np.arange(count, dtype=np.int64), 2).reshape(-1, 2)


@numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def walk(
    gram: Floats, ridge: Floats, own: Ints, shared: Ints, steps: Ints, fits: Floats, coefficients: Floats
) -> None:
    """A step (keep, parent) keeps the first `keep` parents of the last set and adds one.

    `gram` has the target last. `own[p]` are parent p's columns in it, and `shared[p, q]` are those
    of the pair p < q. Row 1 + step of `fits` gets the penalised residual sum of squares and
    the log-determinant relative to the ridge; that of `coefficients` gets the posterior mean.
    """
    size = len(gram) - 1
    factor, work = np.empty((size, size)), np.empty((3, size))
    solved, inverse, remainder = work[0], work[1], work[2]
    columns = np.empty(size, np.int64)
    stack = np.zeros((3, len(own) + 1), np.int64)
    parents, ends, rows = stack[0], stack[1], stack[2]
    fits[0, 0], fits[0, 1] = gram[size, size], 0.0

    for step in range(len(steps)):
        keep, parent = steps[step, 0], steps[step, 1]
        end = ends[keep]
        for k in range(own.shape[1]):
            columns[end] = own[parent, k]
            end += 1
        for i in range(keep):
            for k in range(shared.shape[2]):
                columns[end] = shared[parents[i], parent, k]
                end += 1
        rss, volume, growth = fits[rows[keep], 0], fits[rows[keep], 1], 1.0
        for i in range(ends[keep], end):
            column, row = columns[i], factor[i]
            pivot, along = gram[column, column] + ridge[column], gram[column, size]
            for j in range(i):
                value, earlier = gram[column, columns[j]], factor[j]
                for k in range(j):
                    value -= row[k] * earlier[k]
                value *= inverse[j]
                row[j] = value
                pivot -= value * value
                along -= value * solved[j]
            inverse[i] = 1 / np.sqrt(pivot)
            solved[i] = along * inverse[i]
            rss -= solved[i] * solved[i]
            growth *= pivot / ridge[column]
            if growth > 1e200:
                volume, growth = volume + np.log(growth), 1.0
        fits[step + 1, 0], fits[step + 1, 1] = rss, volume + np.log(growth)
        parents[keep], ends[keep + 1], rows[keep + 1] = parent, end, step + 1

        for i in range(end):
            remainder[i] = solved[i]
        for i in range(end - 1, -1, -1):
            value, row = remainder[i] * inverse[i], factor[i]
            coefficients[step + 1, columns[i]] = value
            for k in range(i):
                remainder[k] -= value * row[k]
