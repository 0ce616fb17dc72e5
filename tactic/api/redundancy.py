"""Constant, duplicate and derived columns, which no method should see: set aside, then put back."""

from dataclasses import dataclass, replace

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.plain_table import run_method
from tactic.tables import relations
from tactic.tables.names import listed, quoted
from tactic.tables.relations import EXACT, SPARE_ROWS
from tactic.tables.table import Table, standardise

_NEARLY = 1e-4
"""The share of a column's variance that the others leave unexplained, below which it is named."""


@dataclass(frozen=True, eq=False)
class Redundancy:
    kept: Ints
    set_aside: dict[int, str]
    """Each other column, with the reason."""
    parts: Bools
    """(d, d): the edges from its parts to each total, as far as knowledge allows them."""
    warnings: tuple[str, ...]


def find_redundancy(table: Table, knowledge: Knowledge) -> Redundancy:
    """Keep the first of duplicates and the parts of a total, unless another has a required edge."""
    search = _Search(table, knowledge)
    search.set_aside_duplicates()
    search.set_aside_derived()
    warnings = [
        f"{search.names[column]} {reason}, so "
        + (
            "it is drawn as their effect, and they stand in for it as causes. If another of these is the "
            "computed one, exclude that."
            if search.parts[:, column].any()
            else "it stays as a node without edges."
        )
        for column, reason in sorted(search.set_aside.items())
    ]
    if search.nearly:
        warnings.append(
            f"Nearly collinear: {listed(search.nearly, 5)}. If one is computed from the others, exclude it."
        )
    kept = np.setdiff1d(np.arange(table.d), list(search.set_aside))
    return Redundancy(kept, search.set_aside, search.parts, tuple(warnings))


class _Search:
    def __init__(self, table: Table, knowledge: Knowledge) -> None:
        self._table, self._forbidden, self.names = table, knowledge.forbidden, list(map(quoted, table.names))
        self._needed = (knowledge.required | knowledge.required.T).sum(axis=0) > 0
        low, high = np.fmin.reduce(table.values), np.fmax.reduce(table.values)
        varies = high - low > 1e-14 * np.maximum(np.abs(low), np.abs(high))
        self.set_aside = dict.fromkeys(np.flatnonzero(~varies).tolist(), "is constant")
        self.parts, self.nearly = np.zeros((table.d, table.d), dtype=bool), list[str]()
        self._z = _standardised(table.values) * (varies & ~table.unordered)[None]
        self._correlation, self._rows = relations.correlations(self._z)

    def set_aside_duplicates(self) -> None:
        table, cells = self._table, self._rows.diagonal()
        enough = self._rows >= np.maximum(np.minimum.outer(cells, cells) / 2, SPARE_ROWS)
        unexplained = np.where(enough, 1 - self._correlation**2, 1)
        kept, partitions = np.zeros(table.d, dtype=bool), dict[bytes, int]()
        for column in np.lexsort([-cells, ~self._needed]).tolist():
            if column in self.set_aside:
                continue
            if table.kinds[column] == "unordered":
                twin = partitions.setdefault(_partition(table.values[:, column]), column)
                if twin != column:
                    self.set_aside[column] = f"duplicates {self.names[twin]}"
            elif (twins := kept & (unexplained[column] < EXACT)).any():
                twin = int(twins.argmax())
                same = not np.nan_to_num(table.values[:, column] - table.values[:, twin]).any()
                self.set_aside[column] = f"{'duplicates' if same else 'is collinear with'} {self.names[twin]}"
            else:
                kept[column] = True
        # By name, so that what is left to a tie does not follow the order of the columns.
        self._numeric = np.array(sorted(np.flatnonzero(kept), key=table.names.__getitem__), dtype=int)

    def set_aside_derived(self) -> None:
        columns = self._numeric
        if len(columns) < 2:
            return
        z, correlation = self._z[:, columns], self._correlation[np.ix_(columns, columns)]
        complete = np.isnan(z).sum(axis=1) == 0
        if complete.sum() < len(columns) + SPARE_ROWS:
            space = relations.sparse_null_space(z, correlation)
            for first, second in columns[np.argwhere(np.triu(1 - correlation**2 < _NEARLY, 1))].tolist():
                if self._rows[first, second] >= 2 * SPARE_ROWS:
                    self.nearly.append(f"{self.names[second]} (with {self.names[first]})")
        else:
            if not complete.all():
                correlation = np.cov(z[complete].T, bias=True)
            inverse = relations.precision(correlation)
            space = relations.null_space(correlation, inverse)
        derived = relations.derived_columns(space, np.where(self._needed[columns], 1e9, 1.0))
        for place, weights in derived.items():
            self._set_aside_if_exact(int(columns[place]), columns[weights != 0], weights[weights != 0])
        if complete.sum() >= len(columns) + SPARE_ROWS:
            if derived:
                rest = np.setdiff1d(np.arange(len(columns)), list(derived))
                columns, inverse = columns[rest], relations.precision(correlation[np.ix_(rest, rest)])
            self._name_near_relations(columns, inverse, 1 - len(columns) / complete.sum())

    def _set_aside_if_exact(self, column: int, sources: Ints, weights: Floats) -> None:
        """A relation in the complete rows must hold in all the rows that have its columns."""
        if len(sources) < 2 or np.nanvar(self._z[:, sources] @ weights - self._z[:, column]) > 100 * EXACT:
            return
        others = listed(self.names[source] for source in np.sort(sources))
        if (weights < 0).any():
            self.set_aside[column] = f"is collinear with {others}"
            return
        factors = (
            weights
            * np.nanstd(self._table.values[:, column])
            / np.nanstd(self._table.values[:, sources], axis=0)
        )
        self.set_aside[column] = f"is {'the' if np.allclose(factors, 1) else 'a weighted'} sum of {others}"
        # Where a part varies more than the total, that part may as well be the difference of the others.
        if weights.max() < 1 and not self._forbidden[sources, column].any():
            self.parts[sources, column] = True

    def _name_near_relations(self, columns: Ints, inverse: Floats, freedom: float) -> None:
        unexplained, named = 1 / np.abs(inverse.diagonal()), np.zeros(len(columns), dtype=bool)
        for place in np.argsort(unexplained)[: np.count_nonzero(unexplained < _NEARLY * freedom)]:
            sources = np.abs(inverse[place]) * unexplained[place] >= max(
                0.01, 3 * np.sqrt(unexplained[place])
            )
            sources[place] = False
            if sources.any() and not named[place]:
                others = listed(self.names[source] for source in np.sort(columns[sources]))
                self.nearly.append(f"{self.names[columns[place]]} (with {others})")
                named |= sources


def _standardised(values: Floats) -> Floats:
    """As `standardise`, over the cells that are there."""
    gaps = np.isnan(values)
    if not gaps.any():
        return standardise(values)
    cells = np.maximum((~gaps).sum(axis=0), 1)
    filled = np.where(gaps, (np.nansum(values, axis=0) / cells)[None], values)
    return np.where(gaps, np.nan, standardise(filled) * np.sqrt(cells / len(values))[None])


def _partition(codes: Floats) -> bytes:
    """The same for two categories that differ only in their labels."""
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return first[places].tobytes()


def run_on_kept(
    method: Method, table: Table, knowledge: Knowledge, kept: Ints, rng: np.random.Generator
) -> Discovery:
    """`method`'s result for the `kept` columns, among all the columns of `table`."""
    if len(kept) == table.d:
        return run_method(method, table, knowledge, rng)
    found = run_method(method, table.select(kept), knowledge.select(kept), rng)

    def widened(matrices: np.ndarray) -> np.ndarray:
        whole = np.zeros((*matrices.shape[:-2], table.d, table.d), dtype=matrices.dtype)
        whole[..., kept[:, None], kept[None, :]] = matrices
        return whole

    generated = None
    if found.generated is not None:
        generated = np.full((len(found.generated), table.d), np.nan)
        generated[:, kept] = found.generated
    return replace(
        found,
        scores=widened(found.scores),
        graph=widened(found.graph),
        stages={name: widened(scores) for name, scores in found.stages.items()},
        confounded=None if found.confounded is None else widened(found.confounded),
        searched=None if found.searched is None else widened(found.searched),
        generated=generated,
    )


def overruled(found: Discovery, present: Bools, absent: Bools) -> Discovery:
    """`found`, with the edges that the table's own structure settles."""

    def settled(scores: Floats) -> Floats:
        return np.where(present, 1.0, np.where(absent, 0.0, scores))

    if not (present.any() or absent.any()):
        return found
    return replace(
        found,
        scores=settled(found.scores),
        graph=(found.graph.astype(bool) & ~absent) | present,
        stages={name: settled(scores) for name, scores in found.stages.items()},
        confounded=None if found.confounded is None else found.confounded * ~absent,
    )
