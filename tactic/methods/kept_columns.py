"""Run a method on the columns that vary on their own, and put the others back into its answer."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import product

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.cpdag import skeleton
from tactic.graphs.dag import greedy_dag, is_dag
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.plain_table import run_method
from tactic.tables.relations.duplicates import constant_or_duplicate
from tactic.tables.relations.redundancy import MOST_RERUNS, Computed, Redundancy, Shares
from tactic.tables.table import Table

ASSUMED_SHARE = 0.75
"""An assumed direction gets this share of its link, which is too little to count as clear."""
_BARELY = 0.55
_HABIT = 0.25
"""How much of a link's direction is put down to the way in which people lay out their tables."""


def discover_with_redundancy(
    method: Method,
    table: Table,
    knowledge: Knowledge,
    redundancy: Redundancy,
    unlinked: Bools,
    rng: np.random.Generator,
) -> tuple[Discovery, Bools]:
    """Return the answer for all columns, and the (d, d) arrows in it that are assumed.

    The method never sees a whole relation. Where the column that it was not shown may have links of its own,
    it runs again with that column in place of another. The `unlinked` pairs get no edge. They are not
    forbidden to the method, which would explain their dependence by false paths.
    """
    first = run_on_kept(method, table, knowledge, redundancy.kept, rng)
    if not (redundancy.computed or redundancy.shares or unlinked.any()):
        return first, np.zeros_like(unlinked)
    answer = _Answer(first, knowledge, table.binary)
    for kept, swaps in _reruns(redundancy):
        again = run_on_kept(method, table, knowledge, kept, rng)
        answer.add_rerun(again, np.setdiff1d(kept, redundancy.kept))
        outside = np.intersect1d(kept, redundancy.kept)
        for one, left_out in swaps:
            if isinstance(one, Shares):
                answer.take_links(again, one.members, np.intersect1d(one.partners[left_out], outside))
            else:
                answer.add_links_of_computed(again, one, np.setdiff1d(outside, one.inputs))
    absent = unlinked.copy()
    for shares in redundancy.shares:
        absent[np.ix_(shares.members, shares.members)] = True
    answer.remove(absent)
    for one in redundancy.computed:
        answer.add_sources(one)
    return answer.finished()


def run_on_kept(
    method: Method, table: Table, knowledge: Knowledge, kept: Ints, rng: np.random.Generator
) -> Discovery:
    """Return `method`'s result for the `kept` columns, among all the columns of `table`."""
    if len(kept) == table.d:
        return run_method(method, table, knowledge, rng)
    if len(kept) < 2:
        return Discovery(1.0 * knowledge.required, knowledge.required)
    found = run_method(method, table.select(kept), knowledge.select(kept), rng)

    def widened(matrices: np.ndarray) -> np.ndarray:
        whole = np.zeros((*matrices.shape[:-2], table.d, table.d), dtype=matrices.dtype)
        whole[..., kept[:, None], kept[None, :]] = matrices
        return whole

    generated = None
    if found.generated is not None:
        generated = np.full((len(found.generated), table.d), np.nan)
        generated[:, kept] = found.generated
    delays, factors = found.delays, None
    if delays is not None:
        strengths = np.moveaxis(widened(np.moveaxis(delays.strengths, -1, 0)), 0, -1)
        delays = Delays(widened(delays.lags), widened(delays.feedback), strengths)
    if found.factors is not None:
        factors = np.zeros((len(found.factors), table.d))
        factors[:, kept] = found.factors
    return replace(
        found,
        delays=delays,
        factors=factors,
        scores=widened(found.scores),
        graph=widened(found.graph),
        stages={name: widened(scores) for name, scores in found.stages.items()},
        confounded=None if found.confounded is None else widened(found.confounded),
        searched=None if found.searched is None else widened(found.searched),
        generated=generated,
    )


def within_rows(redundancy: Redundancy, table: Table, knowledge: Knowledge) -> Redundancy:
    """Adapt `redundancy` to some of its table's rows, in which a rare column may be constant."""
    lost = list(constant_or_duplicate(table, knowledge.in_required_edge))
    computed = tuple(one for one in redundancy.computed if one.column not in lost)
    shares = tuple(one for one in redundancy.shares if one.column not in lost)
    return replace(redundancy, kept=np.setdiff1d(redundancy.kept, lost), computed=computed, shares=shares)


def _reruns(redundancy: Redundancy) -> Iterator[tuple[Ints, list[tuple[Computed | Shares, int]]]]:
    """Yield the columns of each further run, and the relations that it serves with the column left out."""
    relations: list[Computed | Shares] = [*redundancy.shares, *redundancy.computed]
    waiting = [
        (one, left_out) for one in relations for left_out in one.stand_ins if left_out in redundancy.kept
    ]
    for _ in range(MOST_RERUNS + 1):
        kept, busy, swaps = set(redundancy.kept.tolist()), set[int](), []
        for one, left_out in waiting:
            members = {one.column, *(one.members if isinstance(one, Shares) else one.inputs).tolist()}
            # Two swaps among the same columns could bring a whole relation together again.
            if not members & busy:
                kept, busy = kept - {left_out} | {one.column}, busy | members
                swaps.append((one, left_out))
        if swaps:
            yield np.array(sorted(kept)), swaps
        waiting = [swap for swap in waiting if swap not in swaps]


class _Answer:
    """Holds a discovery while the columns that were set aside are put back into it."""

    def __init__(self, first: Discovery, knowledge: Knowledge, binary: Bools) -> None:
        self._binary = binary
        self._first, self._required, self._allowed = first, knowledge.required, knowledge.allowed
        self._scores, self._graph = np.array(first.scores, dtype=np.float64), first.graph.astype(bool)
        self._confounded = None if first.confounded is None else np.array(first.confounded)
        self._formulas, self._assumed = np.zeros_like(self._graph), np.zeros_like(self._graph)
        self._settled, self._seconds = np.zeros_like(self._graph), dict(first.seconds)
        self._delays = deepcopy(first.delays)

    def add_rerun(self, again: Discovery, newcomers: Ints) -> None:
        """Count a further run's time, and take from it the delays of the columns that the first lacked."""
        everyone = np.arange(len(self._graph))
        self._take_delays(again, np.ix_(newcomers, everyone))
        self._take_delays(again, np.ix_(everyone, newcomers))
        for stage, seconds in again.seconds.items():
            self._seconds[stage] = self._seconds.get(stage, 0.0) + seconds

    def take_links(self, again: Discovery, members: Ints, partners: Ints) -> None:
        """Replace all that is known of the pairs between `members` and `partners` by what `again` found."""
        for block in (np.ix_(members, partners), np.ix_(partners, members)):
            self._scores[block], self._graph[block] = again.scores[block], again.graph[block]
            if self._confounded is not None and again.confounded is not None:
                self._confounded[block] = again.confounded[block]
            self._take_delays(again, block)

    def _take_delays(self, again: Discovery, block: tuple[Ints, ...]) -> None:
        self._clear_delays(block)
        if (ours := self._delays) is None or (theirs := again.delays) is None:
            return
        # Each run finds its own longest lag.
        width = max(ours.max_lag, theirs.max_lag)
        strengths = np.pad(ours.strengths, ((0, 0), (0, 0), (0, width - ours.max_lag)))
        strengths[..., : theirs.max_lag + 1][block] = theirs.strengths[block]
        ours.lags[block], ours.feedback[block] = theirs.lags[block], theirs.feedback[block]
        self._delays = replace(ours, strengths=strengths)

    def _clear_delays(self, edges: Bools | tuple[Ints, ...]) -> None:
        """Make these edges act at once, and without feedback."""
        if self._delays is not None:
            self._delays.lags[edges] = self._delays.feedback[edges] = self._delays.strengths[edges] = 0

    def _delayed(self) -> Bools:
        """Mark the chosen edges that have a delay, and so may lie on a cycle."""
        return np.zeros_like(self._graph) if self._delays is None else self._graph & (self._delays.lags > 0)

    def add_links_of_computed(self, again: Discovery, one: Computed, outside: Ints) -> None:
        """Give a computed column the links that `again` found for it, where they can be its own."""
        column, members = one.column, np.append(one.inputs, one.column)
        before, after = (skeleton(run.graph.astype(bool)) for run in (self._first, again))
        for other in outside[after[column, outside] & ~skeleton(self._graph)[column, outside]].tolist():
            linked = one.inputs[before[one.inputs, other]]
            outward = _share_of(again.scores, [column], other), _share_of(self._first.scores, linked, other)
            link = min(again.scores[column, other] + again.scores[other, column], 1.0)
            if other in one.followers and min(outward) >= 0.5:
                self.take_links(again, members, np.array([other]))
                if one.rivals:
                    self._assume(column, other, link)
            elif other in one.partners and self._weigh_directions(column, linked, other, sum(outward) / 2):
                self._assume(column, other, link)
            elif one.rivals and after[members, other].sum() <= max(len(linked), 1):
                if self._allowed[other, column] and (outward[1] < 0.5 or not self._allowed[column, other]):
                    self._assume(other, column, link)
                else:
                    self._assume(column, other, link)

    def _weigh_directions(self, column: int, linked: Ints, partner: int, outward: float) -> bool:
        """Direct a partner's links with the `linked` inputs, and say whether it is taken for their effect.

        An effect of the computed column looks like a cause of one input, so the method's view, `outward`,
        is joined by the habit of listing effects after their causes, and by that of having two arms in a
        trial. The direction stays unsure.
        """
        outward += _HABIT if partner > column and not self._binary[partner] else -_HABIT
        is_effect = outward >= 0.5 or not self._allowed[partner, linked].all()
        if is_effect and not self._allowed[linked, partner].all():
            return False
        for source in linked.tolist():
            if is_effect:
                self._direct(source, partner, min(max(outward, _BARELY), ASSUMED_SHARE))
            else:
                self._direct(partner, source, min(max(1 - outward, _BARELY), ASSUMED_SHARE))
        return is_effect

    def add_sources(self, one: Computed) -> None:
        """Draw the arrows into a computed column, as far as the knowledge allows them."""
        for source in one.sources[self._allowed[one.sources, one.column]].tolist():
            self._scores[source, one.column], self._scores[one.column, source] = 1.0, 0.0
            self._graph[source, one.column], self._graph[one.column, source] = True, False
            self._formulas[source, one.column] = True
            self._settled[source, one.column] = self._settled[one.column, source] = True
            if one.assumed:
                self._assume(source, one.column, 1.0)
        self._clear_delays(self._settled)
        # Were a rival the computed column, it could not be the cause of another source.
        for rival, source in product(one.rivals, one.sources.tolist()):
            if (
                self._graph[rival, source]
                and not self._graph[source, rival]
                and not self._formulas[rival, source]
            ):
                self._direct(rival, source, min(_share_of(self._scores, [rival], source), ASSUMED_SHARE))

    def remove(self, pairs: Bools) -> None:
        self._scores[pairs], self._graph[pairs] = 0.0, False
        self._settled |= pairs
        self._clear_delays(pairs)
        if self._confounded is not None:
            self._confounded[pairs] = 0

    def _assume(self, source: int, target: int, link: float) -> None:
        self._scores[source, target], self._scores[target, source] = link, 0.0
        self._direct(source, target, ASSUMED_SHARE)
        self._assumed[source, target] = True

    def _direct(self, source: int, target: int, share: float) -> None:
        """Draw a pair's edge this way, with this share of its link unless the other way is ruled out.

        A delay shows the direction better than any assumption, so such a pair stays as it is.
        """
        if skeleton(self._delayed())[source, target]:
            return
        if self._delays is not None:
            self._delays.feedback[[source, target], [target, source]] = 0
        link = min(self._scores[source, target] + self._scores[target, source], 1.0)
        share = share if self._allowed[target, source] else 1.0
        self._scores[source, target], self._scores[target, source] = share * link, (1 - share) * link
        self._graph[source, target], self._graph[target, source] = True, False

    def finished(self) -> tuple[Discovery, Bools]:
        """Return the discovery, with the required edges and without new cycles, and its assumed arrows."""
        first, scores = self._first, np.where(self._required, 1.0, np.where(self._allowed, self._scores, 0.0))
        delayed = self._delayed() & self._allowed
        graph = (self._graph & self._allowed | self._required) & ~delayed
        undirected, at_once = graph & graph.T, first.graph.astype(bool)
        if first.delays is not None:
            at_once &= first.delays.lags == 0
        if not is_dag(graph & ~undirected) and is_dag(at_once & ~at_once.T):
            directed = greedy_dag(scores + self._formulas, graph & ~undirected, self._required & ~delayed)
            # An edge that would close a cycle is turned, so that its columns keep their link.
            turned = (graph & ~undirected & ~directed).T & self._allowed & ~delayed
            graph = greedy_dag(scores.T, turned, directed) | undirected
            scores = np.where(turned | turned.T, (scores + scores.T) / 2, scores)
            self._clear_delays(turned | turned.T)
        graph = graph | delayed
        stages = {name: np.where(self._settled, scores, stage) for name, stage in first.stages.items()}
        found = replace(first, scores=scores, graph=graph, stages=stages, confounded=self._confounded)
        return replace(
            found, seconds=self._seconds, delays=self._delays
        ), self._assumed & graph & ~self._required


def _share_of(scores: Floats, sources: Ints | list[int], target: int) -> float:
    """Return the share of the links between `sources` and `target` that points to the target."""
    towards, back = scores[sources, target].sum(), scores[target, sources].sum()
    return float(towards / (towards + back)) if towards + back else 0.5
