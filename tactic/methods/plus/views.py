"""The scores of parent sets that the search compares, each allowing for how the table came about."""

from functools import cached_property

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.fitting.bayes import LINEAR, BayesFits, Model
from tactic.search.counts import coarse_codes, count_evidence
from tactic.search.evidence import NodeEvidence, TableEvidence
from tactic.tables.contrasts import FEW_VALUES
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.row_order import innovations

REGRESSION_VIEWS = (*NodeEvidence._fields, "ranks_gaussian", "ranks_uneven_noise")
"""The last two see normal scores. A table with columns of few values has one more view, of counts."""
MAIN = REGRESSION_VIEWS.index("additive_noise")
RANK_MODELS = (LINEAR, Model(0.35, 0.1), Model(0.35, 0.3, 0.2))
FEWEST_ROWS = 8


class Views:
    """Where rows follow each other in time, the first five views read their innovations.

    Where environments have known targets, only the ranks' views give each its own mean, so that the others
    can follow a shift down the graph.
    """

    def __init__(self, table: Prepared) -> None:
        self._table, (n, d), first = table, table.missing.shape, table.completions[0]
        few = table.unordered | [len(np.unique(column)) <= FEW_VALUES for column in table.filled[0].T]
        groups = table.groups if table.groups is not None and 3 * table.groups.max() < n else None
        batches = groups if table.acted_on is None else None
        fresh = np.where(few[None], first.values, innovations(first.values)) if table.serial else first.values
        ranks = np.where(table.unordered[None], first.values, normal_scores(quantiles(first.values)))
        self.raw = TableEvidence(fresh, contrasts=first.contrasts, groups=batches)
        self._ranked = TableEvidence(ranks, RANK_MODELS, first.contrasts, groups)
        self._straight = (
            BayesFits(first.values, (LINEAR,), first.contrasts) if table.acted_on is not None else None
        )
        self._codes = coarse_codes(table.filled[0], table.unordered) if few.any() else None
        self._batches = np.zeros(n, dtype=int) if batches is None else batches

        # Filled gaps and serial rows carry less evidence than their number suggests.
        memory = max(float(np.mean(ranks[1:] * ranks[:-1])), 0) if table.serial else 0
        self._worth = np.full(
            (len(REGRESSION_VIEWS) + few.any(), 1), table.seen_together[~np.eye(d, dtype=bool)].mean()
        )
        self._worth[len(NodeEvidence._fields) :] *= max((1 - memory**2) / (1 + memory**2), 0.05)

    @cached_property
    def mechanisms(self) -> BayesFits:
        """Fits to the values themselves, from which tables like this one can be drawn."""
        first = self._table.completions[0]
        return BayesFits(first.values, contrasts=first.contrasts) if self._table.serial else self.raw.fits

    def of_subsets(self, node: int, candidates: list[int]) -> Floats:
        """(views, bit masks) in nats. The rows in which the node was acted on are scored apart."""
        free, acted_on = self._split_rows(node)
        ranks = self._ranked.of_subsets(node, candidates, free)
        scores = [*self.raw.of_subsets(node, candidates, free), ranks.gaussian, ranks.uneven_noise]
        if self._codes is not None:
            codes = self._codes[:, free]
            scores.append(count_evidence(codes[node], codes[candidates], self._batches[free]))
        gains = np.stack(scores)
        gains -= gains[:, :1]
        if self._straight and acted_on is not None and acted_on.sum() > FEWEST_ROWS + 2 * len(candidates):
            # An action may cut the node off from its parents, or only change how it follows them.
            soft = self._straight.regress(node, candidates, True, acted_on, self._table.groups).linear
            gains += np.logaddexp(0, soft - soft[0])[None] - np.log(2)
        return gains * self._worth

    def _split_rows(self, node: int) -> tuple[Bools | slice, Bools | None]:
        """The rows in which a node was left alone, and the others. If the first tell nothing, all rows."""
        if self._table.acted_on is not None:
            acted_on, column = self._table.acted_on[:, node], self.raw.fits.columns[node]
            if acted_on.any() and (~acted_on).sum() >= FEWEST_ROWS and np.ptp(column[~acted_on]) > 1e-6:
                return ~acted_on, acted_on if np.ptp(column[acted_on]) > 1e-6 else None
        return slice(None), None
