"""Judge the columns that vary only between subjects or batches on a table with one row for each of those.

Within the groups, where the other columns are judged, such a column is constant and could have no edge.
"""

from dataclasses import replace

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.kept_columns import run_on_kept
from tactic.methods.plus import cautions
from tactic.methods.plus.delays import choose_graph, without_instant_cycles
from tactic.tables.between import one_row_each
from tactic.tables.table import Table

FEWEST_GROUPS = 6


def discover_within_and_between(
    method: Method,
    table: Table,
    knowledge: Knowledge,
    groups: Ints,
    between: Bools,
    threshold: float,
    rng: np.random.Generator,
) -> Discovery:
    """Run `method` within the (n,) `groups`, and between them for the pairs with a column of `between`."""
    found = run_on_kept(method, table, knowledge, np.flatnonzero(~between), rng)
    scores = knowledge.impose(found.scores) if found.delays is None else found.scores
    confounded, means = found.confounded, one_row_each(table, groups)
    concerned, is_judged = between[:, None] | between[None], means.n >= FEWEST_GROUPS
    if is_judged:
        varies = np.nanstd(means.values, axis=0) > 1e-9 * np.nanstd(table.values, axis=0)
        across = run_on_kept(method, means, knowledge, np.flatnonzero(varies), rng)
        scores = np.where(concerned, across.scores, found.scores)
        if across.confounded is not None:
            confounded = np.where(concerned, across.confounded, 0 if confounded is None else confounded)
    scores, delays = np.where(knowledge.required, 1.0, scores), found.delays
    if delays is not None:
        delays = replace(delays, lags=without_instant_cycles(delays.lags, np.ones_like(delays.lags), scores))
    names = [name for name, is_between in zip(table.names, between, strict=True) if is_between]
    kind = "environments" if table.subjects is None else "subjects"
    return replace(
        found,
        scores=scores,
        graph=choose_graph(scores, delays, knowledge, threshold),
        threshold=threshold,
        chosen_by="link",
        confounded=confounded,
        delays=delays,
        generated=None,
        warnings=(*found.warnings, cautions.only_between(names, means.n, kind, is_judged)),
    )
