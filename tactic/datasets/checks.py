"""Hold a user's own data source, graph, mechanism or noise to what its protocol promises."""

from dataclasses import replace
from typing import Any

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import DataSource, Instance
from tactic.graphs.dag import is_dag
from tactic.graphs.random import GraphSampler
from tactic.returned import edges, fault, is_plugin, numbers
from tactic.tables.table import Table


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
    return replace(instance, table=replace(table, values=values.astype(np.float64)), **matrices)


def checked_dag(sampler: GraphSampler, d: int, rng: np.random.Generator) -> Bools:
    """Draw a graph of `d` nodes from `sampler`, and check that it is a DAG if the sampler is a plug-in."""
    graph = sampler(d, rng)
    if is_plugin(sampler) and not is_dag(graph := edges(sampler, "graph entries", graph, d)):
        raise fault(sampler, "a graph with a cycle")
    return graph


def checked_column(part: object, values: Floats, n: int) -> Floats:
    """Return the `n` values that a mechanism or a noise gave, checked if `part` is a plug-in."""
    return numbers(part, "values", values, (n,)) if is_plugin(part) else values
