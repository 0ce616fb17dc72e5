"""Yes/no columns that together code one category, as `pandas.get_dummies` makes them."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tactic.arrays import Floats
from tactic.tables.table import Table

_NAMED, _UNNAMED = 3, 10
"""How many rows should have two of the columns by chance, for their having none to mean something."""


def indicator_groups(table: Table) -> list[list[int]]:
    """Find groups of columns of which no row has two. Their names begin alike, or they stand together."""
    columns = np.flatnonzero(table.binary)
    values = table.values[:, columns]
    chosen = (values == np.fmax.reduce(values, axis=0)[None]).astype(np.float32)
    together = chosen.T @ chosen
    counts, names = together.diagonal(), [table.names[column] for column in columns]
    groups: list[list[int]] = []
    for group in sorted([*_by_prefix(names), *_side_by_side(together)], key=len, reverse=True):
        by_chance = (counts[group].sum() ** 2 - (counts[group] ** 2).sum()) / 2 / table.n
        named = len({names[place][:2] for place in group}) == 1
        exclusive = not np.triu(together[np.ix_(group, group)], 1).any()
        plain = by_chance >= _NAMED if named else len(group) > 2 and by_chance >= _UNNAMED
        if exclusive and plain and not any(set(group) & set(other) for other in groups):
            groups.append(group)
    return [columns[group].tolist() for group in groups]


def _by_prefix(names: list[str]) -> list[list[int]]:
    groups = defaultdict(list)
    for place, name in enumerate(names):
        for separator in re.finditer(r"[\W_]", name):
            groups[name[: separator.end()]].append(place)
    return [group for group in groups.values() if len(group) > 1]


def _side_by_side(together: Floats) -> Iterator[list[int]]:
    run: list[int] = []
    for place in range(len(together)):
        if together[place, run].any():
            yield run
            run = []
        run.append(place)
    if run:
        yield run
