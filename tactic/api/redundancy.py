"""Constant, duplicate and collinear columns, which no method should see: set aside, then put back."""

from dataclasses import dataclass, replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.plain_table import run_method
from tactic.tables.names import listed, quoted
from tactic.tables.table import Table, standardise

_EXACT = 1e-11
_NEARLY = 1e-4
"""Both are the share of a column's variance that the columns before it leave unexplained."""


@dataclass(frozen=True, eq=False)
class Redundancy:
    kept: Ints
    set_aside: dict[int, str]
    """Each other column, with the reason."""
    warnings: tuple[str, ...]


def find_redundancy(table: Table, knowledge: Knowledge) -> Redundancy:
    """Of columns that determine each other the first is kept, unless a later one has a required edge."""
    names = [quoted(name) for name in table.names]
    scaled = standardise(table.values)
    correlation = scaled.T @ scaled / table.n
    low, high = table.values.min(axis=0), table.values.max(axis=0)
    constant = high - low <= 1e-14 * np.maximum(np.abs(low), np.abs(high))
    set_aside = {int(column): "is constant" for column in np.flatnonzero(constant)}
    needed = (knowledge.required | knowledge.required.T).any(axis=0)
    kept: list[int] = []
    nearly = []
    for column in np.argsort(~needed, kind="stable").tolist():
        if constant[column]:
            continue
        sources, unexplained = _explain(correlation, column, kept, table.n)
        others = listed(names[source] for source in sources)
        if unexplained < _EXACT:
            same = np.array_equal(table.values[:, column], table.values[:, sources[0]])
            relation = "duplicates" if same else "is collinear with"
            set_aside[column] = f"{relation} {others}"
            continue
        if unexplained < _NEARLY:
            nearly.append(f"{names[column]} (with {others})")
        kept.append(column)
    warnings = [
        f"{names[column]} {reason}, so it stays as a node without edges."
        for column, reason in sorted(set_aside.items())
    ]
    if nearly:
        warnings.append(
            f"Nearly collinear: {listed(nearly, 5)}. If one is computed from the others, exclude it."
        )
    return Redundancy(np.array(sorted(kept), dtype=int), set_aside, tuple(warnings))


def _explain(correlation: Floats, column: int, kept: list[int], rows: int) -> tuple[list[int], float]:
    """The columns of `kept` that predict `column` linearly, and the share of its variance that they leave."""
    if not kept:
        return [], 1.0
    links = correlation[kept, column]
    closest = int(np.argmax(np.abs(links)))
    alone = 1 - float(links[closest]) ** 2
    # With about as many columns as rows, any column is a combination of the others.
    if alone < _EXACT or len(kept) > rows - 6:
        return [kept[closest]], alone
    weights = np.linalg.solve(correlation[np.ix_(kept, kept)], links)
    unexplained = 1 - float(weights @ links)
    matters = np.abs(weights) >= min(np.abs(weights).max(), max(1e-4, 3 * np.sqrt(max(unexplained, 0))))
    return [kept[place] for place in np.flatnonzero(matters)], unexplained


def run_on_kept(
    method: Method, table: Table, knowledge: Knowledge, kept: Ints, rng: np.random.Generator
) -> Discovery:
    """`method`'s result for the `kept` columns, among all the columns of `table`."""
    if len(kept) == table.d:
        return run_method(method, table, knowledge, rng)
    found = run_method(method, table.select(kept), knowledge.select(kept), rng)

    def widened(matrix: np.ndarray) -> np.ndarray:
        whole = np.zeros((table.d, table.d), dtype=matrix.dtype)
        whole[np.ix_(kept, kept)] = matrix
        return whole

    generated = None
    if found.generated is not None:
        generated = np.full((len(found.generated), table.d), np.nan)
        generated[:, kept] = found.generated
    stages = {name: widened(scores) for name, scores in found.stages.items()}
    return replace(
        found, scores=widened(found.scores), graph=widened(found.graph), stages=stages, generated=generated
    )
