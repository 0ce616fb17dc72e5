"""Training data generation (section 4.2, stage 3): forward sampling from fitted mechanisms."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal, Protocol

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import check_at_least
from tactic.fitting.fitter import Fits, FittedCategory, FittedNode
from tactic.tables.table import two_valued

NoiseKind = Literal["standard", "unit", "fitted", "residuals"]
Shape = tuple[int, int]
# Rows predicted at once: few enough to stay in the processor's cache.
CHUNK_ROWS = 8192


def _noise(
    kind: NoiseKind, fitted: FittedNode, column: Floats, shape: Shape, rng: np.random.Generator
) -> Floats:
    """`standard` is the paper's N(0, 1) on the scale of the standardised column; `unit`, in its own units."""
    if kind == "residuals":
        return _residuals(fitted, shape, rng)
    scale = column.std() if kind == "standard" else 1.0 if kind == "unit" else fitted.scale
    return scale * rng.standard_normal(shape)


def _residuals(fitted: FittedNode, shape: Shape, rng: np.random.Generator) -> Floats:
    """Drawn from between the sorted residuals, unless most of them are ties.

    Plain resampling would repeat values in a root alone, a cue to the graph that the table does not have.
    """
    ordered = np.sort(fitted.residuals)
    if 2 * np.count_nonzero(np.diff(ordered)) < len(ordered):
        return rng.choice(ordered, shape)
    # The extremes reach half a gap further, so that each residual has an equal share and none repeats.
    ordered = np.concatenate([[2 * ordered[0] - ordered[1]], ordered, [2 * ordered[-1] - ordered[-2]]])
    places = rng.uniform(0.5, len(ordered) - 1.5, shape)
    below = places.astype(np.intp)
    return ordered[below] + (places - below) * np.diff(ordered)[below]


class Generator(Protocol):
    """A generator makes the training data of stage 3. It is a frozen dataclass of settings."""

    def __call__(self, fits: Fits, graphs: Bools, rng: np.random.Generator) -> Floats:
        """Return one data set for each of the (K, d, d) graphs, as (K, rows, d) in the units of `fits.data`.

        The network then reads the table in parts of as many rows.
        """


@dataclass(frozen=True)
class Generation:
    """The paper's generator samples the fitted mechanisms, with the table's number of rows up to a limit."""

    noise: NoiseKind = "standard"
    max_rows: int = 1000
    revision: ClassVar[int] = 2

    def __post_init__(self) -> None:
        check_at_least(10, "generate", max_rows=self.max_rows)

    def __call__(self, fits: Fits, graphs: Bools, rng: np.random.Generator) -> Floats:
        """Return one data set for each of the (K, d, d) graphs, as (K, rows, d)."""
        return sample_datasets(fits, graphs, min(len(fits.data), self.max_rows), self.noise, rng)


def sample_datasets(
    fits: Fits, graphs: Bools, rows: int, noise: NoiseKind, rng: np.random.Generator
) -> Floats:
    """Sample one data set from each of the (K, d, d) DAGs, as (K, rows, d) in the units of `fits.data`.

    Parents are clamped to their observed range, beyond which a fitted curve says nothing. A two-valued
    column takes its upper value with the fitted probability, whatever the noise.
    """
    data, fit = fits.data, cache(fits.fit)
    low, high, binary = data.min(axis=0), data.max(axis=0), two_valued(data)
    columns, chunk = np.empty((len(graphs), data.shape[1], rows)), max(1, CHUNK_ROWS // rows)
    for (_, node, parents), members in sorted(_batches(graphs).items()):
        fitted, shape = fit(node, parents), (len(members), rows)
        mean, inputs = np.empty(shape), np.array(parents, dtype=int)[:, None]
        if isinstance(fitted, FittedCategory):
            values = columns[members, inputs].reshape(len(inputs), mean.size).clip(low[inputs], high[inputs])
            columns[members, node] = fitted.draw(values.T, rng).reshape(shape)
            continue
        for start in range(0, len(members), chunk):
            part = members[start : start + chunk]
            values = columns[part, inputs].reshape(len(inputs), len(part) * rows)
            values = values.clip(low[inputs], high[inputs], out=values)
            mean[start : start + chunk] = fitted.predict(values.T).reshape(len(part), rows)
        if binary[node]:
            upper = rng.uniform(low[node], high[node], shape) < mean
            columns[members, node] = np.where(upper, high[node], low[node])
        else:
            columns[members, node] = mean + _noise(noise, fitted, data[:, node], shape, rng)
    return np.ascontiguousarray(columns.transpose(0, 2, 1))


def _batches(graphs: Bools) -> dict[tuple[int, int, tuple[int, ...]], list[int]]:
    """The graphs that share each (depth, node, parents). In sorted order, parents precede children."""
    graphs = graphs.astype(bool)
    members = defaultdict(list)
    for index, (graph, depths) in enumerate(zip(graphs, _depths(graphs).tolist(), strict=True)):
        for node, column in enumerate(graph.T):
            members[depths[node], node, tuple(column.nonzero()[0].tolist())].append(index)
    return members


def _depths(graphs: Bools) -> Ints:
    """(K, d): the number of edges on the longest path into each node."""
    depths = np.zeros(graphs.shape[:2], dtype=int)
    deeper = np.ones(graphs.shape[:2], dtype=bool)
    for _ in range(graphs.shape[1]):
        deeper[:] = (graphs & deeper[:, :, None]).any(axis=1)
        if not deeper.any():
            return depths
        depths += deeper
    raise ValueError("cannot sample from a graph with a cycle")
