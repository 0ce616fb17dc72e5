"""Everything that is known about one discovery: what the output files are made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.checks.independence import Dependence
from tactic.effects.checks.unexplained import unexplained_dependences
from tactic.effects.direct import DirectEffect, DirectEffects, describe_levels
from tactic.effects.labelled_levels import LabelledLevels, levels_of
from tactic.errors import InputError
from tactic.evaluation.metrics import evaluate, evaluate_scores
from tactic.graphs.dag import dag_of_links, greedy_dag, is_dag, link_probabilities
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs import arrows
from tactic.tables.names import counted
from tactic.tables.table import Table

SAMPLE_ROWS, SAMPLE_CELLS = 5000, 2_000_000
LOWEST_THRESHOLD = 0.01
ALWAYS = 2.0
"""The cutoff of a required edge: above every threshold."""
CLEAR_SHARE = 0.8
"""A direction is clear if it has at least this share of its link's probability."""
_MOST_UNEXPLAINED = 5
WIDE = 300
"""Beyond this many columns, the files leave out digits and arrays that would make them very large."""


@dataclass(frozen=True, eq=False)
class Edge:
    """One edge of a chosen graph, with all that the outputs say about it."""

    source: int
    target: int
    probability: float
    reverse_probability: float
    link_probability: float
    support: float
    """What the threshold applies to: `probability` or `link_probability`."""
    two_way: bool
    clear: bool
    basis: Literal["data", "knowledge", "assumed"]
    """Whether the method chose the direction, knowledge ruled out the other, or a formula suggests it."""
    confounded: float | None
    effect: DirectEffect
    levels: str | None
    """The effect in words, if the source or the target has levels."""
    stability: float | None
    link_stability: float | None

    @property
    def pair(self) -> tuple[int, int]:
        """The source and the target, as an index into a (d, d) matrix."""
        return self.source, self.target

    @property
    def direction(self) -> str:
        """The word for `clear` in edges.csv and the graph files."""
        return "clear" if self.clear else "unsure"

    @property
    def arrow(self) -> arrows.Arrow:
        """The kind of arrow that shows this edge."""
        if self.two_way:
            return arrows.UNDIRECTED
        if self.basis == "data":
            return arrows.CLEAR if self.clear else arrows.UNSURE
        return arrows.KNOWN if self.basis == "knowledge" else arrows.ASSUMED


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
        sample = table.select_rows(_sampled_rows(table.values))
        sample = replace(sample, values=np.asfortranarray(sample.values))
        if discovery.generated is not None:
            discovery = replace(discovery, generated=discovery.generated[_sampled_rows(discovery.generated)])
        if discovery.confounded is not None:
            discovery = replace(discovery, confounded=np.asarray(discovery.confounded, np.float64).round(3))
        if not is_dag(discovery.graph):
            discovery = replace(discovery, warnings=(*discovery.warnings, _no_dag_warning(discovery.graph)))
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

    @cached_property
    def support(self) -> Floats:
        """The (d, d) probabilities that the threshold applies to: of each edge, or of its link."""
        return _support(self.discovery)

    @cached_property
    def cutoffs(self) -> Floats:
        """The (d, d) thresholds below which each edge is chosen."""
        return cutoffs(self.discovery, self.knowledge)

    @cached_property
    def graph(self) -> Bools:
        """The chosen graph, in which an edge without a direction goes both ways."""
        return self.cutoffs > self.threshold

    @cached_property
    def confounded_pairs(self) -> Ints:
        """The (pairs, 2) columns that probably have a hidden common cause, most probable first."""
        confounded = self.discovery.confounded
        if confounded is None:
            return np.empty((0, 2), dtype=int)
        likely = np.triu(confounded > 0.5, 1)
        return np.argwhere(likely)[np.argsort(-confounded[likely], kind="stable")]

    @cached_property
    def unexplained(self) -> list[Dependence]:
        """The strongest dependences in the table that the chosen graph says should not be there."""
        return unexplained_dependences(self.sample, self.graph, _MOST_UNEXPLAINED, self.unchecked)

    @cached_property
    def effects(self) -> DirectEffects:
        """The regressions from which the edges' signs and strengths come."""
        return DirectEffects(self.sample, self.levels)

    @cached_property
    def edges(self) -> list[Edge]:
        """The chosen edges, most probable first."""
        return [self.edge_at(*pair, self.threshold) for pair in self.most_probable_first(self.graph)]

    @property
    def links(self) -> list[Edge]:
        """The chosen edges, with one that goes both ways listed once."""
        return [edge for edge in self.edges if not edge.two_way or edge.source < edge.target]

    def most_probable_first(self, edges: Bools) -> list[tuple[int, int]]:
        """List the (source, target) of each of `edges`, in the order of every output."""
        pairs = np.argwhere(edges)[np.argsort(-self.support[edges], kind="stable")]
        return [(source, target) for source, target in pairs.tolist()]

    def causes_at(self, target: int, threshold: float) -> tuple[int, ...]:
        """List a column's causes in the graph at `threshold`. An edge without a direction gives none."""
        arriving, leaving = self.cutoffs[:, target] > threshold, self.cutoffs[target] > threshold
        return tuple(np.flatnonzero(arriving & ~leaving).tolist())

    def edge_at(self, source: int, target: int, threshold: float) -> Edge:
        """Describe an edge of the graph at `threshold`, where its target's other causes are held fixed."""
        found, two_way = self.discovery, bool(self.cutoffs[target, source] > threshold)
        forward, reverse = float(found.scores[source, target]), float(found.scores[target, source])
        causes = tuple(sorted({source, *self.causes_at(target, threshold)}))
        effect, basis = self.effects.of(target, causes)[source], self._basis(source, target)
        shown_by_data = basis == "data" and forward >= CLEAR_SHARE * (forward + reverse) > 0
        chosen = None
        if self.replicates is not None:
            chosen = self.replicates[:, [source, target], [target, source]] > threshold
        return Edge(
            source,
            target,
            forward,
            reverse,
            link_probability=min(forward + reverse, 1.0),
            support=float(self.support[source, target]),
            two_way=two_way,
            clear=not two_way and (shown_by_data or basis == "knowledge"),
            basis=basis,
            confounded=None if found.confounded is None else float(found.confounded[source, target]),
            effect=effect,
            levels=describe_levels(effect, self.levels[source], self.levels[target]),
            stability=None if chosen is None else float(chosen[:, 0].mean()),
            link_stability=None if chosen is None else float(chosen.any(axis=1).mean()),
        )

    def _basis(self, source: int, target: int) -> Literal["data", "knowledge", "assumed"]:
        if not self._allowed[target, source]:
            return "knowledge"
        return "assumed" if self.assumed is not None and self.assumed[source, target] else "data"

    @cached_property
    def _allowed(self) -> Bools:
        return self.knowledge.allowed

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


def cutoffs(discovery: Discovery, knowledge: Knowledge) -> Floats:
    """Compute (d, d) cutoffs: each edge is chosen at every threshold below its own.

    At the method's threshold that gives the method's graph. A higher one removes its weaker edges, and a
    lower one adds edges, strongest first, unless they close a cycle or go against the knowledge.
    """
    support, graph, threshold = _support(discovery), discovery.graph, float(discovery.threshold)
    if discovery.chosen_by == "link":
        widest = knowledge.choose_links(discovery.scores, LOWEST_THRESHOLD)
        if (graph & ~widest).any():  # the method chose some directions in a way of its own
            widest = dag_of_links(discovery.scores, LOWEST_THRESHOLD, knowledge.allowed, graph)
    else:
        widest = greedy_dag(support, (support > LOWEST_THRESHOLD) & knowledge.allowed, graph)
    result = np.where(widest, np.minimum(support, threshold), 0.0)
    result[graph] = np.maximum(support[graph], np.nextafter(threshold, ALWAYS))
    # Both halves of an edge without a direction go together: no threshold gives it one.
    result = np.where(graph & graph.T, np.maximum(result, result.T), result)
    result[knowledge.required] = ALWAYS
    return result


def _support(discovery: Discovery) -> Floats:
    scores = np.asarray(discovery.scores, np.float64)
    return link_probabilities(scores) if discovery.chosen_by == "link" else scores


def checked_threshold(threshold: object) -> float:
    """Return a user's threshold as a number, or refuse it."""
    if not isinstance(threshold, int | float | np.floating) or not LOWEST_THRESHOLD <= threshold <= 1:
        raise InputError(f"the threshold must be a number from {LOWEST_THRESHOLD} to 1, not {threshold!r}")
    return float(threshold)


def _no_dag_warning(graph: Bools) -> str:
    two_way = np.triu(graph & graph.T).sum()
    fault = f"{counted(two_way, 'edge')} without a direction, listed both ways" if two_way else "a cycle"
    return f"The graph has {fault}, so DoWhy and other tools that need a DAG will reject the exported graph."


def _sampled_rows(values: Floats) -> Ints:
    rows, columns = values.shape
    kept = min(rows, SAMPLE_ROWS, SAMPLE_CELLS // columns)
    return np.sort(np.random.default_rng(0).choice(rows, kept, replace=False))
