"""Everything that is known about one discovery: what the output files are made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.evaluation.metrics import evaluate, evaluate_scores
from tactic.graphs.dag import greedy_dag, is_dag, parents_of
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs.effects import Effect, Effects
from tactic.tables.names import counted
from tactic.tables.table import Table

SAMPLE_ROWS = 5000
LOWEST_THRESHOLD = 0.01
ALWAYS = 2.0
"""The cutoff of a required edge: above every threshold."""


@dataclass(frozen=True, eq=False)
class Edge:
    source: int
    target: int
    probability: float
    reverse_probability: float
    effect: Effect
    stability: float | None


@dataclass(frozen=True, eq=False)
class Findings:
    sample: Table
    """At most SAMPLE_ROWS of the rows. Effects come from these, so a saved result can explain any edge."""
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
    levels: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The words behind 0 and 1 in each two-valued column of text."""
    notes: tuple[str, ...] = ()
    table_warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Table, discovery: Discovery, knowledge: Knowledge | None = None, **more: Any) -> Self:
        """`more` are the optional fields, by name."""
        sample = Table(_sample(table.values), table.names)
        if discovery.generated is not None:
            discovery = replace(discovery, generated=_sample(discovery.generated))
        if not is_dag(discovery.graph):
            discovery = replace(discovery, warnings=(*discovery.warnings, _no_dag_warning(discovery.graph)))
        knowledge = knowledge or Knowledge.none(table.d)
        return cls(sample, table.n, discovery, knowledge, float(discovery.threshold), **more)

    def with_threshold(self, threshold: float) -> Self:
        return replace(self, threshold=checked_threshold(threshold))

    @property
    def names(self) -> tuple[str, ...]:
        return self.sample.names

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.table_warnings, *self.discovery.warnings)

    @cached_property
    def binary(self) -> Bools:
        return self.sample.binary

    @cached_property
    def cutoffs(self) -> Floats:
        return cutoffs(self.discovery, self.knowledge)

    @property
    def graph(self) -> Bools:
        return self.cutoffs > self.threshold

    @cached_property
    def effects(self) -> Effects:
        return Effects(self.sample.values)

    @cached_property
    def edges(self) -> list[Edge]:
        """The chosen edges, most probable first."""
        return self.explain(self.graph)

    @property
    def links(self) -> list[tuple[Edge, bool]]:
        """Each chosen edge and whether it has a direction. One that goes both ways is listed once."""
        graph = self.graph
        edges = [(edge, not graph[edge.target, edge.source]) for edge in self.edges]
        return [(edge, directed) for edge, directed in edges if directed or edge.source < edge.target]

    def explain(self, edges: Bools) -> list[Edge]:
        """Each of `edges`, with its effect when the target's other chosen causes are held fixed."""
        scores, graph, result = self.discovery.scores, self.graph, []
        stability = None if self.replicates is None else (self.replicates > self.threshold).mean(axis=0)
        for source, target in np.argwhere(edges)[np.argsort(-scores[edges], kind="stable")].tolist():
            causes = tuple(sorted({source, *parents_of(graph, target)}))
            result.append(
                Edge(
                    source,
                    target,
                    float(scores[source, target]),
                    float(scores[target, source]),
                    self.effects.of(target, causes)[source],
                    None if stability is None else float(stability[source, target]),
                )
            )
        return result

    @cached_property
    def metrics(self) -> dict[str, float]:
        return {} if self.truth is None else evaluate(self.discovery.scores, self.graph, self.truth)

    @cached_property
    def stage_metrics(self) -> dict[str, dict[str, float]]:
        if self.truth is None:
            return {}
        return {name: evaluate_scores(scores, self.truth) for name, scores in self.discovery.stages.items()}


def cutoffs(discovery: Discovery, knowledge: Knowledge) -> Floats:
    """(d, d): each edge is chosen at every threshold below its cutoff.

    At the method's threshold that gives the method's graph. A higher one removes its weaker edges, and a
    lower one adds edges, strongest first, unless they close a cycle or go against the knowledge.
    """
    scores, graph, threshold = np.asarray(discovery.scores, np.float64), discovery.graph, discovery.threshold
    widest = greedy_dag(scores, (scores > LOWEST_THRESHOLD) & knowledge.allowed, graph)
    chosen = np.maximum(scores, np.nextafter(float(threshold), ALWAYS))
    result = np.where(graph, chosen, np.where(widest, np.minimum(scores, threshold), 0.0))
    return np.where(knowledge.required, ALWAYS, result)


def checked_threshold(threshold: object) -> float:
    if not isinstance(threshold, int | float | np.floating) or not LOWEST_THRESHOLD <= threshold <= 1:
        raise InputError(f"the threshold must be a number from {LOWEST_THRESHOLD} to 1, not {threshold!r}")
    return float(threshold)


def _no_dag_warning(graph: Bools) -> str:
    two_way = np.triu(graph & graph.T).sum()
    fault = f"{counted(two_way, 'edge')} without a direction, listed both ways" if two_way else "a cycle"
    return f"The graph has {fault}, so DoWhy and other tools that need a DAG will reject the exported graph."


def _sample(values: Floats) -> Floats:
    """A copy, stored column by column, which is how it is read."""
    if len(values) > SAMPLE_ROWS:
        values = values[np.sort(np.random.default_rng(0).choice(len(values), SAMPLE_ROWS, replace=False))]
    return np.array(values, order="F")
