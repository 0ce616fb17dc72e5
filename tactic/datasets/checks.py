"""Hold a user's own data source, graph, mechanism or noise to what its protocol promises."""

from dataclasses import replace
from typing import Any

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.datasets.instance import DataSource, Instance
from tactic.graphs.dag import is_dag
from tactic.graphs.random import GraphSampler
from tactic.returned import edges, fault, is_plugin, numbers
from tactic.tables.table import Table, Time


def checked_instance(source: DataSource, rng: np.random.Generator) -> Instance:
    """Draw an instance from `source`, and check it if the source is a plug-in."""
    instance = source(rng)
    if not is_plugin(source):
        return instance
    if not isinstance(instance, Instance):
        raise fault(source, f"a {type(instance).__name__}, not an Instance")
    table = instance.table
    if not isinstance(table, Table):
        raise fault(source, f"a {type(table).__name__} as the table: use Table.unnamed(values)")
    values, d = np.asarray(table.values), len(table.names)
    if values.dtype.kind not in "biuf" or values.shape[1:] != (d,) or np.isinf(values).any():
        raise fault(source, f"a table that is not (rows, {d}) numbers, each finite or NaN")
    matrices: dict[str, Any] = {
        name: edges(source, f"entries of {name}", matrix, d)
        for name in ("truth", "known", "confounded")
        if (matrix := getattr(instance, name)) is not None or name == "truth"
    }
    if instance.lags is not None:
        matrices["lags"] = _checked_lags(source, instance.lags, matrices["truth"])
    if instance.factors is not None:
        matrices["factors"] = _checked_flags(source, "factors", instance.factors)
        if matrices["factors"].shape[1:] != (d,):
            raise fault(source, f"factors of shape {matrices['factors'].shape}, not (factors, {d})")
    table = replace(table, values=values.astype(np.float64))
    if table.subjects is not None:
        table = replace(table, subjects=_checked_subjects(source, table))
    if table.time is not None:
        table = replace(table, time=_checked_time(source, table))
    return replace(instance, table=table, **matrices)


def _checked_flags(source: DataSource, what: str, given: object) -> Bools:
    flags = numbers(source, what, given)
    if not np.isin(flags, (0, 1)).all():
        raise fault(source, f"{what} that are neither 0 nor 1")
    return flags.astype(bool)


def _checked_lags(source: DataSource, given: object, truth: Bools) -> Bools:
    shape, d = numbers(source, "lags", given).shape, len(truth)
    if len(shape) != 3 or shape[:2] != (d, d):
        raise fault(source, f"lags of shape {shape}, not ({d}, {d}, longest lag + 1)")
    lags = _checked_flags(source, "entries of lags", given)
    if (lags.any(axis=-1) & ~truth).any():
        raise fault(source, "a lag for an edge that is not in the truth")
    return lags


def _checked_subjects(source: DataSource, table: Table) -> Ints:
    subjects = numbers(source, "subjects", table.subjects, (table.n,))
    if (subjects < 0).any() or (subjects % 1).any():
        raise fault(source, "subjects that are not whole numbers from 0")
    if np.count_nonzero(np.diff(subjects)) >= len(np.unique(subjects)):
        raise fault(source, "a subject whose rows do not lie together")
    return subjects.astype(int)


def _checked_time(source: DataSource, table: Table) -> Time:
    if not isinstance(table.time, Time):
        raise fault(source, f"a {type(table.time).__name__} as the time: use Time(steps)")
    steps = numbers(source, "times", table.time.of_row, (table.n,))
    same_subject = True if table.subjects is None else np.diff(table.subjects) == 0
    if ((np.diff(steps) < 0) & same_subject).any():
        raise fault(source, "rows that are not in order of time within each subject")
    return replace(table.time, of_row=steps)


def checked_dag(sampler: GraphSampler, d: int, rng: np.random.Generator) -> Bools:
    """Draw a graph of `d` nodes from `sampler`, and check that it is a DAG if the sampler is a plug-in."""
    graph = sampler(d, rng)
    if is_plugin(sampler) and not is_dag(graph := edges(sampler, "graph entries", graph, d)):
        raise fault(sampler, "a graph with a cycle")
    return graph


def checked_column(part: object, values: Floats, n: int) -> Floats:
    """Return the `n` values that a mechanism or a noise gave, checked if `part` is a plug-in."""
    return numbers(part, "values", values, (n,)) if is_plugin(part) else values
