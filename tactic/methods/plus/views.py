"""The scores of parent sets that the search compares, each allowing for how the table came about."""

from functools import cached_property

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.fitting.bayes import LINEAR, BayesFits, Model
from tactic.fitting.past import Past
from tactic.search.counts import coarse_codes, count_evidence
from tactic.search.evidence import NodeEvidence, TableEvidence
from tactic.tables.contrasts import FEW_VALUES, can_centre
from tactic.tables.prepared import Prepared
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import skew_signs, standardise

REGRESSION_VIEWS = (*NodeEvidence._fields, "ranks_gaussian", "ranks_uneven_noise")
"""The last two see normal scores. A table with columns of few values has one more view, of counts."""
MAIN = REGRESSION_VIEWS.index("additive_noise")
RANK_MODELS = (LINEAR, Model(0.35, curves=0.1), Model(0.35, curves=0.3, products=0.2))
FEWEST_ROWS = 8
"""A node is scored on part of the rows only if that part has this many."""
LEAST_EFFECTIVE_SHARE = 0.05
CONSTANT = 1e-6
"""A standardised column whose range is below this counts as constant."""


class Views:
    """A view is one set of assumptions under which the parent sets of a table's columns are scored.

    For a time series, the five views of the values themselves use what is left of each column once
    its own past and its delayed causes are allowed for.
    Where environments have known targets, only the views of ranks give each environment its own mean, so that
    the others can follow an intervention's shift down the graph.
    """

    def __init__(self, table: Prepared, past: Past | None = None) -> None:
        self._table, first = table, table.completions[0]
        has_few_values = table.unordered | [
            len(np.unique(column)) <= FEW_VALUES for column in table.filled[0].T
        ]
        groups = table.groups if table.groups is not None and can_centre(table.groups) else None
        batches = groups if table.acted_on is None else None
        values = first.values
        self._has_past = None if past is None else past.rows
        if past is not None:
            # The regressions on the past saw each column with its skew to the right.
            new = past.on_all_rows(standardise(past.on_values.residuals)) * skew_signs(values)[None]
            values = np.where(has_few_values[None] | ~new.any(axis=0), values, new)
        ranks = np.where(table.unordered[None], first.values, normal_scores(quantiles(first.values)))

        self.raw = TableEvidence(values, contrasts=first.contrasts, groups=batches)
        self._ranked = TableEvidence(ranks, RANK_MODELS, first.contrasts, groups)
        self._linear = None if table.acted_on is None else BayesFits(first.values, (LINEAR,), first.contrasts)
        self._codes = coarse_codes(table.filled[0], table.unordered) if has_few_values.any() else None
        self._batches = np.zeros(len(values), dtype=int) if batches is None else batches
        views = len(REGRESSION_VIEWS) if self._codes is None else len(REGRESSION_VIEWS) + 1
        self._effective_share = _effective_share(table, ranks, views)

    @cached_property
    def mechanisms(self) -> BayesFits:
        """Return fits to the values themselves, from which tables like this one can be drawn."""
        first = self._table.completions[0]
        return (
            BayesFits(first.values, contrasts=first.contrasts)
            if self._has_past is not None
            else self.raw.fits
        )

    def of_subsets(self, node: int, candidates: list[int]) -> Floats:
        """Return the evidence that each subset of `candidates` gains over no parents, as (views, bit masks).

        It is in nats. The rows in which the node was intervened on are scored apart from the others.
        """
        left_alone, acted_on = self._split_rows(node)
        ranks = self._ranked.of_subsets(node, candidates, left_alone)
        rows = self._has_past if self._has_past is not None and isinstance(left_alone, slice) else left_alone
        scores = [*self.raw.of_subsets(node, candidates, rows), ranks.gaussian, ranks.uneven_noise]
        if self._codes is not None:
            codes = self._codes[:, left_alone]
            scores.append(count_evidence(codes[node], codes[candidates], self._batches[left_alone]))
        gains = np.stack(scores)
        gains -= gains[:, :1]
        if self._linear and acted_on is not None and acted_on.sum() > FEWEST_ROWS + 2 * len(candidates):
            # An action may cut the node off from its parents, or only change how it follows them.
            soft = self._linear.regress(
                node, candidates, every_subset=True, rows=acted_on, groups=self._table.groups
            ).linear
            gains += np.logaddexp(0, soft - soft[0])[None] - np.log(2)
        return gains * self._effective_share

    def _split_rows(self, node: int) -> tuple[Bools | slice, Bools | None]:
        """Return the rows in which a node was left alone, and the others.

        If the first are too few, all count.
        """
        if self._table.acted_on is not None:
            acted_on, column = self._table.acted_on[:, node], self.raw.fits.columns[node]
            left_alone = ~acted_on
            if acted_on.any() and left_alone.sum() >= FEWEST_ROWS and np.ptp(column[left_alone]) > CONSTANT:
                return left_alone, (acted_on if np.ptp(column[acted_on]) > CONSTANT else None)
        return slice(None), None


def _effective_share(table: Prepared, ranks: Floats, views: int) -> Floats:
    """Return, as (views, 1), the share of its evidence that counts: filled gaps and serial rows tell less."""
    off_diagonal = ~np.eye(ranks.shape[1], dtype=bool)
    share = np.full((views, 1), table.seen_together[off_diagonal].mean())
    if table.timeline is not None:
        # The first views read innovations, which are already independent.
        memory = max(float(np.mean(ranks * table.timeline.lagged(ranks, 1))), 0)
        share[len(NodeEvidence._fields) :] *= max((1 - memory**2) / (1 + memory**2), LEAST_EFFECTIVE_SHARE)
    return share
