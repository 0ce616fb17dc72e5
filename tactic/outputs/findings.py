"""Everything that is known about one discovery: what the output files are made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.checks.independence import Dependence
from tactic.effects.checks.unexplained import unexplained_dependences
from tactic.effects.direct import DirectEffects, describe_levels
from tactic.effects.labelled_levels import LabelledLevels, levels_of
from tactic.effects.past import usual_max_lag
from tactic.effects.rows import sampled, sampled_rows
from tactic.effects.stretches import in_stretches
from tactic.errors import InputError
from tactic.evaluation.metrics import evaluate, evaluate_scores
from tactic.graphs.dag import dag_of_links, greedy_dag, is_dag, link_probabilities
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs.edge import CLEAR_SHARE, Edge, Grounds
from tactic.outputs.factors import Factor, named_factors
from tactic.outputs.time_units import TimeUnits
from tactic.tables.names import counted
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table

SAMPLE_ROWS, SAMPLE_CELLS = 5000, 2_000_000
LOWEST_THRESHOLD = 0.01
ALWAYS = 2.0
"""The cutoff of a required edge: above every threshold."""
_MOST_UNEXPLAINED = 5
WIDE = 300
"""Beyond this many columns, the files leave out digits and arrays that would make them very large."""


@dataclass(frozen=True, eq=False)
class Findings:
    """A discovery with its table, its knowledge and a threshold, from which the chosen graph follows."""

    sample: Table
    """Some or all of the rows. Effects come from these, so a saved result can explain any edge."""
    rows: int
    discovery: Discovery
    knowledge: Knowledge
    threshold: float
    """The method's own, until the user chooses another."""
    run: Mapping[str, Any] = field(default_factory=dict)
    """Plain data for run.json: `config`, `versions` and `device`."""
    truth: Bools | None = None
    replicates: Floats | None = None
    """(bootstrap, d, d): the `cutoffs` found on each resampled table."""
    source: str = "the table"
    notes: tuple[str, ...] = ()
    table_warnings: tuple[str, ...] = ()
    assumed: Bools | None = None
    """(d, d): the arrows into computed columns, where it is a guess which column was computed."""
    unchecked: Bools | None = None
    """(d, d): the pairs that depend on each other by construction and get no edge, such as a duplicate's."""

    @classmethod
    def of(cls, table: Table, discovery: Discovery, knowledge: Knowledge | None = None, **more: Any) -> Self:
        """Sample the table's rows. `more` are the optional fields, by name."""
        most_rows = min(SAMPLE_ROWS, SAMPLE_CELLS // table.d)
        sample = _sample(table, most_rows, discovery.delays)
        sample = replace(sample, values=np.array(sample.values, order="F"))
        if (generated := discovery.generated) is not None:
            discovery = replace(discovery, generated=generated[sampled_rows(len(generated), most_rows)])
        if discovery.confounded is not None:
            discovery = replace(discovery, confounded=np.asarray(discovery.confounded, np.float64).round(3))
        if discovery.factors is not None:
            discovery = replace(discovery, factors=np.asarray(discovery.factors, np.float64).round(3))
        instant = discovery.graph & _without_delay(discovery)
        if not is_dag(instant):
            discovery = replace(discovery, warnings=(*discovery.warnings, _no_dag_warning(instant)))
        knowledge = knowledge or Knowledge.none(table.d)
        return cls(sample, table.n, discovery, knowledge, float(discovery.threshold), **more)

    def with_threshold(self, threshold: float) -> Self:
        """Choose the graph again at another threshold. All that depends on the graph follows."""
        return replace(self, threshold=checked_threshold(threshold))

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the columns."""
        return self.sample.names

    @property
    def warnings(self) -> tuple[str, ...]:
        """The warnings about the table, and then the method's."""
        return (*self.table_warnings, *self.discovery.warnings)

    @cached_property
    def levels(self) -> list[LabelledLevels | None]:
        """The levels of each column, or None for one that is shown as a number."""
        return [levels_of(self.sample, column) for column in range(self.sample.d)]

    @property
    def lags(self) -> Ints | None:
        """The (d, d) delays of the edges in steps, if the rows were read as a series."""
        return self.discovery.delays.lags if self.discovery.delays else None

    @property
    def time_units(self) -> TimeUnits:
        """How a lag is told in the table's own units."""
        return TimeUnits.of(self.sample)

    @cached_property
    def link_probabilities(self) -> Floats:
        """The symmetric (d, d) probability of an edge in either direction, or in both."""
        return self.discovery.links

    @cached_property
    def support(self) -> Floats:
        """The (d, d) probabilities that the threshold applies to: of each edge, its link or its feedback."""
        return _support(self.discovery)

    @cached_property
    def cutoffs(self) -> Floats:
        """The (d, d) thresholds below which each edge is chosen."""
        return cutoffs(self.discovery, self.knowledge)

    @cached_property
    def graph(self) -> Bools:
        """The chosen graph, in which feedback and an edge without a direction both go both ways."""
        return self.cutoffs > self.threshold

    @cached_property
    def can_feed_back(self) -> Bools:
        """The (d, d) pairs for which two opposite edges are feedback, since at least one has a delay."""
        instant = _without_delay(self.discovery)
        return ~(instant & instant.T)

    @cached_property
    def undirected(self) -> Bools:
        """The (d, d) edges of the chosen graph that have no direction."""
        return self.graph & self.graph.T & ~self.can_feed_back

    @cached_property
    def factors(self) -> list[Factor]:
        """The hidden causes that each probably drive several columns."""
        return named_factors(self.discovery.factors, self.names)

    @cached_property
    def share_a_factor(self) -> Bools:
        """The (d, d) pairs of columns that one of the `factors` drives both of."""
        pairs = np.zeros((self.sample.d, self.sample.d), dtype=bool)
        for factor in self.factors:
            pairs[np.ix_(factor.columns, factor.columns)] = True
        return pairs

    @cached_property
    def confounded_pairs(self) -> Ints:
        """The (pairs, 2) columns with a likely hidden cause other than a factor, most probable first."""
        confounded = self.discovery.confounded
        if confounded is None:
            return np.empty((0, 2), dtype=int)
        likely = np.triu((confounded > 0.5) & ~self.share_a_factor, 1)
        return np.argwhere(likely)[np.argsort(-confounded[likely], kind="stable")]

    @cached_property
    def unexplained(self) -> list[Dependence]:
        """The strongest dependences in the table that the chosen graph says should not be there."""
        skipped = self.share_a_factor if self.unchecked is None else self.share_a_factor | self.unchecked
        return unexplained_dependences(self.sample, self.graph, _MOST_UNEXPLAINED, skipped, self.lags)

    @cached_property
    def effects(self) -> DirectEffects:
        """The regressions from which the edges' signs and strengths come."""
        return DirectEffects(self.sample, self.levels, self.lags)

    @cached_property
    def edges(self) -> list[Edge]:
        """The chosen edges, most probable first."""
        return [self.edge_at(*pair, self.threshold) for pair in self.most_probable_first(self.graph)]

    @property
    def links(self) -> list[Edge]:
        """The chosen edges, with one that has no direction listed once."""
        return [edge for edge in self.edges if not edge.undirected or edge.source < edge.target]

    def most_probable_first(self, edges: Bools) -> list[tuple[int, int]]:
        """List the (source, target) of each of `edges`, in the order of every output."""
        pairs = np.argwhere(edges)[np.argsort(-self.support[edges], kind="stable")]
        return [(source, target) for source, target in pairs.tolist()]

    def causes_at(self, target: int, threshold: float) -> tuple[int, ...]:
        """List a column's causes in the graph at `threshold`. An edge without a direction gives none."""
        arriving, leaving = self.cutoffs[:, target] > threshold, self.cutoffs[target] > threshold
        return tuple(np.flatnonzero(arriving & (self.can_feed_back[target] | ~leaving)).tolist())

    def edge_at(self, source: int, target: int, threshold: float) -> Edge:
        """Describe an edge of the graph at `threshold`, where its target's other causes are held fixed."""
        found, pair = self.discovery, (source, target)
        both_ways, can_feed_back = (
            bool(self.cutoffs[target, source] > threshold),
            bool(self.can_feed_back[pair]),
        )
        forward, reverse = float(found.scores[pair]), float(found.scores[target, source])
        feedback = float(found.delays.feedback[pair]) if found.delays else None
        causes = tuple(sorted({source, *self.causes_at(target, threshold)}))
        effect = self.effects.of(target, causes)[source]
        chosen = None
        if self.replicates is not None:
            chosen = self.replicates[:, [source, target], [target, source]] > threshold
        return Edge(
            source,
            target,
            forward,
            reverse,
            link_probability=float(self.link_probabilities[pair]),
            feedback_probability=feedback,
            support=float(self.support[pair]),
            lag=int(found.delays.lags[pair]) if found.delays else 0,
            undirected=both_ways and not can_feed_back,
            in_feedback=both_ways and can_feed_back,
            leads=forward >= CLEAR_SHARE * (forward + reverse - (feedback or 0)) > 0,
            basis=self._basis(source, target),
            confounded=None if found.confounded is None else float(found.confounded[pair]),
            effect=effect,
            levels=describe_levels(effect, self.levels[source], self.levels[target]),
            stability=None if chosen is None else float(chosen[:, 0].mean()),
            link_stability=None if chosen is None else float(chosen.any(axis=1).mean()),
        )

    def _basis(self, source: int, target: int) -> Grounds:
        if self.knowledge.required[source, target] or not self._allowed[target, source]:
            return "knowledge"
        return "assumed" if self.assumed is not None and self.assumed[source, target] else "data"

    @cached_property
    def _allowed(self) -> Bools:
        return _allowed(self.discovery, self.knowledge)

    @cached_property
    def metrics(self) -> dict[str, float]:
        """The scores against the true graph, if that was given."""
        return {} if self.truth is None else evaluate(self.discovery.scores, self.graph, self.truth)

    @cached_property
    def stage_metrics(self) -> dict[str, dict[str, float]]:
        """The scores of each of the method's stages against the true graph, if that was given."""
        if self.truth is None:
            return {}
        return {name: evaluate_scores(scores, self.truth) for name, scores in self.discovery.stages.items()}


def _sample(table: Table, most_rows: int, delays: Delays | None) -> Table:
    """Take stretches of a series or a panel, whose rows belong together, and single rows of other tables."""
    if table.n <= most_rows:
        return table
    if delays or is_serial(table):
        return in_stretches(table, most_rows, delays.max_lag if delays else usual_max_lag(table))
    return sampled(table, most_rows) if table.subjects is None else in_stretches(table, most_rows)


def cutoffs(discovery: Discovery, knowledge: Knowledge) -> Floats:
    """Compute (d, d) cutoffs: each edge is chosen at every threshold below its own.

    At the method's threshold that gives the method's graph. A higher one removes its weaker edges, and a
    lower one adds edges, strongest first, unless they go against the knowledge or, outside a series, close a
    cycle.
    """
    support, graph, threshold = _support(discovery), discovery.graph, float(discovery.threshold)
    if discovery.delays:
        widest = _allowed(discovery, knowledge)
    elif discovery.chosen_by == "link":
        widest = knowledge.choose_links(discovery.scores, LOWEST_THRESHOLD)
        if (graph & ~widest).any():  # the method chose some directions in a way of its own
            widest = dag_of_links(discovery.scores, LOWEST_THRESHOLD, knowledge.allowed, graph)
    else:
        widest = greedy_dag(support, (support > LOWEST_THRESHOLD) & knowledge.allowed, graph)
    result = np.where(widest, np.minimum(support, threshold), 0.0)
    result[graph] = np.maximum(support[graph], np.nextafter(threshold, ALWAYS))
    # Both halves of an edge without a direction go together: no threshold gives it one.
    instant = graph & _without_delay(discovery)
    result = np.where(instant & instant.T, np.maximum(result, result.T), result)
    result[knowledge.required] = ALWAYS
    return result


def _support(discovery: Discovery) -> Floats:
    scores = np.asarray(discovery.scores, np.float64)
    if discovery.chosen_by == "edge":
        return scores
    return discovery.delays.cutoffs(scores) if discovery.delays else link_probabilities(scores)


def _without_delay(discovery: Discovery) -> Bools:
    """Mark the (d, d) edges that would have a lag of 0. Outside a series, that is all of them."""
    return discovery.delays.lags == 0 if discovery.delays else np.ones(discovery.scores.shape, dtype=bool)


def _allowed(discovery: Discovery, knowledge: Knowledge) -> Bools:
    """Mark the (d, d) edges that knowledge allows. In a series, a required edge leaves its reverse open."""
    if discovery.delays:
        return ~(knowledge.forbidden | np.eye(len(knowledge.forbidden), dtype=bool))
    return knowledge.allowed


def checked_threshold(threshold: object) -> float:
    """Return a user's threshold as a number, or refuse it."""
    if not isinstance(threshold, int | float | np.floating) or not LOWEST_THRESHOLD <= threshold <= 1:
        raise InputError(f"the threshold must be a number from {LOWEST_THRESHOLD} to 1, not {threshold!r}")
    return float(threshold)


def _no_dag_warning(graph: Bools) -> str:
    two_way = np.triu(graph & graph.T).sum()
    fault = f"{counted(two_way, 'edge')} without a direction, listed both ways" if two_way else "a cycle"
    return f"The graph has {fault}, so DoWhy and other tools that need a DAG will reject the exported graph."
