"""Decide which columns a method is shown, where some follow from others."""

from dataclasses import dataclass, field, replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.graphs.dag import reachability
from tactic.graphs.knowledge import Knowledge
from tactic.tables.names import listed, quoted
from tactic.tables.relations.duplicates import constant_or_duplicate, nearly_collinear
from tactic.tables.relations.evidence import CLEAR_LEAD, describe, evidence_of_computing
from tactic.tables.relations.partners import link_costs, tied_through
from tactic.tables.relations.search import Relation, find_relations, holds_in_changes
from tactic.tables.slow_series import has_clock, moves_slowly
from tactic.tables.table import Table

MOST_RERUNS = 2
"""One relation asks for at most this many further runs of the method."""
_HALF_A_LINK = 0.5
_JUDGED_ROWS, _JUDGED_CELLS = 3000, 1_000_000


def _no_columns() -> Ints:
    return np.zeros(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Computed:
    """Describes a column that is taken to be computed from its `sources`."""

    column: int
    sources: Ints
    assumed: bool
    """False if the knowledge leaves no other column of the relation to be the computed one."""
    rivals: tuple[int, ...]
    """The sources that may almost as well be the computed column, likeliest first."""
    inputs: Ints = field(default_factory=_no_columns)
    """The kept columns that it follows from, directly or by way of other computed columns."""
    partners: Ints = field(default_factory=_no_columns)
    """The other kept columns that depend on the sources only by way of this column."""
    followers: Ints = field(default_factory=_no_columns)
    """The partners that could not be a cause of one source instead."""

    @property
    def stand_ins(self) -> list[int]:
        """The inputs to leave out in turn, so that a method is shown this column."""
        likeliest_first = [*self.rivals, *self.sources.tolist(), *self.inputs.tolist()]
        inputs = [column for column in dict.fromkeys(likeliest_first) if column in self.inputs]
        return inputs[: min(len(self.rivals), MOST_RERUNS) or min(len(self.partners), 1)]


@dataclass(frozen=True, eq=False)
class Shares:
    """Describes columns that add up to a constant, of which a method is shown all but `column`."""

    column: int
    members: Ints
    partners: dict[int, Ints]
    """For each other member to leave out in turn, the outside columns whose links are clearest without it."""

    @property
    def stand_ins(self) -> list[int]:
        """The members to leave out in turn, so that a method is shown `column`."""
        return list(self.partners)


@dataclass(frozen=True, eq=False)
class Redundancy:
    """Says which columns of a table vary on their own, and how the others follow from them."""

    kept: Ints
    set_aside: dict[int, str]
    """Each other column, with the reason."""
    computed: tuple[Computed, ...] = ()
    shares: tuple[Shares, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def isolated(self) -> list[int]:
        """The constant and duplicate columns, which get no edges."""
        related = {one.column for one in self.computed} | {one.column for one in self.shares}
        return [column for column in self.set_aside if column not in related]


def find_redundancy(table: Table, knowledge: Knowledge) -> Redundancy:
    """Set aside constant and duplicate columns, and one column of each relation among the others."""
    isolated = constant_or_duplicate(table, knowledge.in_required_edge)
    step = -(-table.n // min(_JUDGED_ROWS, max(_JUDGED_CELLS // table.d, table.d + 100)))
    sample = table.select_rows(np.arange(0, table.n, step))
    is_ordered = bool(table.serial or has_clock(table) or table.subjects is not None or moves_slowly(table))
    choice = _Choice(sample, knowledge, isolated, is_ordered)
    while choice.settle_more():
        pass
    set_aside = isolated | choice.reasons
    kept = np.setdiff1d(np.arange(table.d), list(set_aside))
    outside = kept[~table.unordered[kept]]
    computed = tuple(choice.with_partners(one, outside) for one in choice.computed)
    warnings = [
        f"{quoted(table.names[at])} {why}, so it stays as a node without edges."
        for at, why in sorted(isolated.items())
    ]
    warnings += [_explain(one, set_aside[one.column], table) for one in computed]
    for shares in choice.shares:
        warnings.append(
            f"{listed(quoted(table.names[at]) for at in shares.members)} are shares of a whole, so they get "
            "no edges among themselves. An edge of one share means that it grows at the others' expense."
        )
    if is_ordered:  # a shared trend is no sign that one column was computed from another
        sample = Table(np.diff(sample.values, axis=0), sample.names)
    if len(outside) > 1 and (nearly := list(nearly_collinear(sample.select(outside)))):
        warnings.append(
            f"Nearly collinear: {listed(nearly, 5)}. If one is computed from the others, exclude it."
        )
    return Redundancy(kept, set_aside, computed, tuple(choice.shares), tuple(warnings))


class _Choice:
    """Chooses the column to set aside in one relation after another, the plainest relation first."""

    def __init__(
        self, table: Table, knowledge: Knowledge, isolated: dict[int, str], is_ordered: bool
    ) -> None:
        self._table, self._knowledge, self._is_ordered = table, knowledge, is_ordered
        varies = np.fmax.reduce(table.values) > np.fmin.reduce(table.values)
        self._free = varies & ~table.unordered & ~np.isin(np.arange(table.d), list(isolated))
        self._arrows = knowledge.required.copy()
        self.computed: list[Computed] = []
        self.shares: list[Shares] = []
        self.reasons: dict[int, str] = {}

    def settle_more(self) -> bool:
        """Search the columns that are still free, and say whether any more were set aside."""
        columns, before = np.flatnonzero(self._free), len(self.reasons)
        found = find_relations(self._table.values[:, columns]) if len(columns) > 1 else []
        relations = [replace(relation, columns=columns[relation.columns]) for relation in found]
        if self._is_ordered:
            relations = [one for one in relations if holds_in_changes(one, self._table.values)]
        evidence = {
            one: evidence_of_computing(one, self._table.values, self._table.names) for one in relations
        }
        # What goes into several formulas is more likely a measurement than the result of one of them.
        uses = np.bincount(
            [at for one in relations if one.simple for at in one.columns], minlength=self._table.d
        )
        for one in relations:
            evidence[one] -= 0.5 * (uses[one.columns] - 1).clip(0, 3)
        relations.sort(key=lambda one: (_obscurity(one), len(one.columns), -_lead(evidence[one])))
        for relation in relations:
            # An obscure relation is often a blend of plain ones, and is gone once those are settled.
            if len(self.reasons) > before and _obscurity(relation) > _obscurity(relations[0]):
                break
            if not relation.is_shares:
                self._settle(relation, evidence[relation])
            elif self._free[relation.columns].all():
                self._settle_shares(np.sort(relation.columns))
        return len(self.reasons) > before

    def _settle(self, relation: Relation, evidence: Floats) -> None:
        columns, reach = relation.columns, reachability(self._arrows)
        block = np.ix_(columns, columns)
        possible = self._free[columns] & ~reach[block].any(axis=1)
        if not possible.any() or (relation.kind == "formula" and not self._free[columns[0]]):
            return
        # A computed column has its sources for causes, and no others.
        required = self._knowledge.required[:, columns]
        objections = self._knowledge.forbidden[block].sum(axis=0) + np.delete(required, columns, 0).sum(
            axis=0
        )
        order = [at for at in np.lexsort([-evidence, objections]).tolist() if possible[at]]
        best, column = order[0], int(columns[order[0]])
        close = (
            (objections <= objections[best]) & (evidence > evidence[best] - CLEAR_LEAD) & (columns != column)
        )
        rivals = columns[close][np.argsort(-evidence[close], kind="stable")].tolist()
        sources = np.array([source for source in columns[np.argsort(-evidence)] if source != column])
        ruled_out = (objections > 0) | reachability(self._knowledge.required)[block].any(axis=1)
        assumed = bool(objections[best] or not np.delete(ruled_out, best).all())
        self.computed.append(Computed(column, sources, assumed, tuple(rivals)))
        self.reasons[column] = describe(relation, column, self._table.names)
        self._free[column], self._arrows[sources, column] = False, True

    def with_partners(self, one: Computed, kept: Ints) -> Computed:
        """Complete `one`, now that the `kept` columns of numbers are known."""
        formulas = np.zeros_like(self._arrows)
        for other in self.computed:
            formulas[other.sources, other.column] = True
        inputs, values = kept[reachability(formulas)[kept, one.column]], self._table.values
        outside = np.setdiff1d(kept[~self._knowledge.forbidden[one.column, kept]], inputs)
        if len(one.sources) < 2 or not len(outside):
            return replace(one, inputs=inputs)
        tied, following = tied_through(values[:, one.column], values[:, inputs], values[:, outside])
        return replace(one, inputs=inputs, partners=outside[tied], followers=outside[following])

    def _settle_shares(self, members: Ints) -> None:
        values = self._table.values
        outside = np.setdiff1d(np.flatnonzero(self._free | self._table.unordered), members)
        costs = link_costs(values[:, members], values[:, outside])
        reluctance = 1e6 * self._knowledge.in_required_edge[members]
        left_out = int((costs.sum(axis=1) + reluctance).argmin())
        excess = costs - costs.min(axis=0)
        waiting, partners = excess[left_out] > _HALF_A_LINK, dict[int, Ints]()
        while waiting.any() and len(partners) < MOST_RERUNS:
            other = int((excess[:, waiting] <= _HALF_A_LINK).sum(axis=1).argmax())
            served = waiting & (excess[other] <= _HALF_A_LINK)
            partners[int(members[other])], waiting = outside[served], waiting & ~served
        column = int(members[left_out])
        self.shares.append(Shares(column, members, partners))
        self.reasons[column], self._free[column] = "is the rest of a whole", False


def _obscurity(relation: Relation) -> int:
    """Rank a relation: plain sums and products, means, powers and formulas, shares, and any other weights."""
    if not relation.simple:
        return 4
    if relation.is_shares:
        return 3
    if relation.kind != "formula" and np.abs(relation.weights).max() == 1:
        return 0
    return 1 if relation.kind == "sum" else 2


def _lead(evidence: Floats) -> float:
    second, first = np.sort(evidence)[-2:]
    return float(min(first - second, CLEAR_LEAD))


def _explain(one: Computed, reason: str, table: Table) -> str:
    name = quoted(table.names[one.column])
    sentences = [f"{name} {reason}, so it is drawn as {'their' if len(one.sources) > 1 else 'its'} effect."]
    if one.assumed:
        sentences.append("That is assumed; if another was computed, give that a later tier in --knowledge.")
    if one.rivals:
        sentences.append(f"As {name} may well be measured, it also gets the links that it would have then.")
    if len(unclear := np.setdiff1d(one.partners, one.followers)):
        others = listed(quoted(table.names[column]) for column in unclear)
        sentences.append(f"Their link with {others} runs by way of {name}, so its direction is hard to tell.")
    return " ".join(sentences)
