"""A wide table, read as many overlapping tables of neighbouring columns."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats, Ints
from tactic.cores import usable_cores
from tactic.fitting.past import Past
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.beliefs import any_hidden_cause, edge_probabilities, link_and_direction
from tactic.methods.plus.large.screening import Screening
from tactic.networks.pair.layers import EDGE, FACTOR, FEEDBACK, HIDDEN
from tactic.networks.pair.statistics.search_catalogue import ANSWERS
from tactic.progress import track
from tactic.tables.prepared import Prepared

WIDEST = 120
"""A table of more columns is read in neighbourhoods."""
SMALLEST_GROUP, MOST_NEIGHBOURS = 26, 16
"""A group may always have `SMALLEST_GROUP` columns, of which one centre brings at most `MOST_NEIGHBOURS`."""
HINT_WEIGHT = 0.01
"""An edge that no network read gets the screening's hint, times this, as its probability."""
NOT_ANSWERED = -5.0
"""The log-odds of an answer that the networks do not give."""
LEAST_PROBABILITY, MOST_PROBABILITY = 1e-12, 1 - 1e-6


def group_size(d: int) -> int:
    """Return the most columns in a group of a table that has `d`.

    Just beyond `WIDEST` a group holds nearly the whole table, so that one more column changes little. Groups
    then shrink, since the time for a table grows with its columns times those of a group.
    """
    return max(WIDEST**2 // d, SMALLEST_GROUP)


def cover(neighbours: Mapping[int, Ints], size: int) -> list[tuple[Ints, Ints]]:
    """Form groups of at most `size` columns, and return each with its centres.

    A centre is a column whose neighbours are all in the group, and every column is a centre of one group.
    """
    families = {node: {node, *others[:MOST_NEIGHBOURS].tolist()} for node, others in neighbours.items()}
    waiting, groups = dict.fromkeys(sorted(families, key=lambda node: -len(families[node]))), []
    while waiting:
        members: set[int] = set()
        centres = []
        while waiting:
            inside = sorted(members & waiting.keys()) or [next(iter(waiting))]
            # The next centre is the member that brings the fewest new columns.
            node = min(inside, key=lambda node: len(families[node] - members))
            if len(members | families[node]) > size:
                break
            members |= families[node]
            centres.append(node)
            del waiting[node]
        groups.append((np.array(sorted(members)), np.array(centres)))
    return [(columns, centres) for columns, centres in groups if len(columns) > 1]


def read_in_neighbourhoods(
    table: Prepared,
    past: Past | None,
    answer: Callable[[Ints, np.random.Generator], Floats],
    rng: np.random.Generator,
) -> Floats:
    """Join the log-odds that `answer` gives for some columns into those of the whole table.

    A pair counts only in the groups where one of the two is a centre, since there the columns that could
    explain their dependence are at hand.
    """
    screening, d = Screening(table, past), table.missing.shape[1]
    totals, counts = np.zeros((d, d, len(ANSWERS))), np.zeros((d, d))

    def read(neighbours: Mapping[int, Ints]) -> Floats:
        groups = cover(neighbours, group_size(d))
        with threadpool_limits(1), ThreadPoolExecutor(len(usable_cores())) as pool:
            answers = pool.map(answer, [members for members, _ in groups], rng.spawn(len(groups)))
            for (members, centres), log_odds in zip(
                track(groups, "Reading neighbourhoods"), answers, strict=True
            ):
                is_centre, block = np.isin(members, centres).astype(float), np.ix_(members, members)
                weights = is_centre[:, None] + is_centre[None]
                totals[block] += weights[..., None] * np.pad(
                    log_odds,
                    ((0, 0), (0, 0), (0, len(ANSWERS) - log_odds.shape[-1])),
                    constant_values=NOT_ANSWERED,
                )
                counts[block] += weights
        return _discounted(totals / np.maximum(counts, 1)[..., None], counts > 0, screening)

    # The second pass reads the dependence that the first pass's graph leaves unexplained.
    first = Knowledge.none(d).choose_links(edge_probabilities(read(screening.neighbours())), 0.5)
    further_causes = screening.further_causes(first)
    log_odds = read(screening.overlooked(first, further_causes, counts > 0))
    hints = HINT_WEIGHT * screening.hints(first, further_causes)[counts == 0]
    log_odds[counts == 0, EDGE] = logit(hints.clip(LEAST_PROBABILITY))
    return log_odds


def _discounted(log_odds: Floats, read: Bools, screening: Screening) -> Floats:
    """Discount each pair by the screening's doubt, since the networks do not know how many were screened.

    No group shows all the columns of a factor, so any hidden cause is reported for its pairs.
    """
    (link, direction), dependent = link_and_direction(log_odds), screening.dependent()
    link = read * expit(link) * dependent
    hidden, log_odds = read * any_hidden_cause(log_odds) * dependent, log_odds.copy()
    log_odds[..., EDGE] = logit(link.clip(LEAST_PROBABILITY, MOST_PROBABILITY)) - np.logaddexp(0, -direction)
    log_odds[..., HIDDEN] = logit(hidden.clip(LEAST_PROBABILITY, MOST_PROBABILITY))
    log_odds[..., FACTOR] = logit(LEAST_PROBABILITY)
    log_odds[~read, FEEDBACK] = logit(LEAST_PROBABILITY)
    return log_odds
