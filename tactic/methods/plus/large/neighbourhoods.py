"""A wide table, read as many overlapping tables of neighbouring columns."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats, Ints
from tactic.cores import usable_cores
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.beliefs import edge_probabilities, link_and_direction
from tactic.methods.plus.large.screening import Screening
from tactic.progress import track
from tactic.tables.prepared import Prepared

SIZE, MOST_NEIGHBOURS = 26, 16
UNREAD = 0.05
"""What the screening's hint is worth, for a pair that no network read."""
NO_HIDDEN_CAUSE = -5.0


def cover(neighbours: Mapping[int, Ints]) -> list[tuple[Ints, Ints]]:
    """Groups of at most `SIZE` columns, and their centres. Each column is a centre among its neighbours."""
    families = {node: {node, *others[:MOST_NEIGHBOURS].tolist()} for node, others in neighbours.items()}
    waiting, groups = dict.fromkeys(sorted(families, key=lambda node: -len(families[node]))), []
    while waiting:
        members: set[int] = set()
        centres = []
        while waiting:
            inside = sorted(members & waiting.keys()) or [next(iter(waiting))]
            node = min(inside, key=lambda node: len(families[node] - members))
            if len(members | families[node]) > SIZE:
                break
            members |= families[node]
            centres.append(node)
            del waiting[node]
        groups.append((np.array(sorted(members)), np.array(centres)))
    return [group for group in groups if len(group[0]) > 1]


def read_in_neighbourhoods(
    table: Prepared, answer: Callable[[Ints, np.random.Generator], Floats], rng: np.random.Generator
) -> Floats:
    """Join the log-odds that `answer` gives for some columns into those of the whole table, (d, d, 2).

    A pair counts only in the groups where one of the two is a centre, since there the columns that could
    explain their dependence are at hand.
    """
    screening, d = Screening(table), table.missing.shape[1]
    totals, counts = np.zeros((d, d, 2)), np.zeros((d, d))

    def read(neighbours: Mapping[int, Ints]) -> Floats:
        groups = cover(neighbours)
        with threadpool_limits(1), ThreadPoolExecutor(len(usable_cores())) as pool:
            answers = pool.map(answer, [members for members, _ in groups], rng.spawn(len(groups)))
            for (members, centres), log_odds in zip(
                track(groups, "Reading neighbourhoods"), answers, strict=True
            ):
                central, block = 1.0 * np.isin(members, centres), np.ix_(members, members)
                weights = central[:, None] + central[None]
                hidden = (
                    log_odds[..., 1] if log_odds.shape[-1] > 1 else np.full(weights.shape, NO_HIDDEN_CAUSE)
                )
                totals[block] += weights[..., None] * np.stack([log_odds[..., 0], hidden], axis=-1)
                counts[block] += weights
        return _discounted(totals / np.maximum(counts, 1)[..., None], counts > 0, screening)

    first = Knowledge.none(d).choose_links(edge_probabilities(read(screening.neighbours())), 0.5)
    return read(screening.overlooked(first, counts > 0))


def _discounted(log_odds: Floats, read: Bools, screening: Screening) -> Floats:
    """The networks do not know from how many pairs theirs were picked. The screening does."""
    (link, direction), dependent = link_and_direction(log_odds), screening.dependent()
    link = np.where(read, expit(link) * dependent, UNREAD * screening.hints())
    edge = logit(link.clip(1e-12, 1 - 1e-6)) - np.logaddexp(0, -direction)
    hidden = expit(np.where(read, log_odds[..., 1], NO_HIDDEN_CAUSE)) * dependent
    return np.stack([edge, logit(hidden.clip(1e-12, 1 - 1e-6))], axis=-1)
